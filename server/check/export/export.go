// Package export is the check that an exported file shows what the screen shows. It is not meant for users.
package export

import (
	"context"
	"embed"
	"path"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/colortags"
	"github.com/vernier/vernier/server/scene"
)

//go:embed proofs
var proofFiles embed.FS

// Check makes each export, or takes somebody else's, and compares it with a fresh capture.
var Check = check.New(check.Definition[api.ExportRequest]{
	Name:        "export",
	About:       "The file shows what the screen shows.",
	RuleVersion: 3,
	Misled:      check.EitherWay,
	Rules:       rules(stillBoxLimit),
	Proofs:      proofFiles,
	Validate:    validate,
	RulesFor:    func(request *api.ExportRequest) []check.Rule { return rules(boxLimit(request)) },
	Run:         run,
})

// How far an edge of the ink may move, in percent of the side.
const (
	stillBoxLimit = 1.5
	filmBoxLimit  = 2.25
)

func rules(boxLimit float64) []check.Rule {
	return []check.Rule{
		{Name: "size", Unit: "px", Limit: check.AtMost(0), About: "How far a side is from the size asked for."},
		{Name: "frames", Unit: "count", Limit: check.AtMost(0), About: "Frames too many or too few."},
		{Name: "box", Unit: "%", Limit: check.AtMost(boxLimit), About: "How far an edge of the ink has moved, as a share of the side. Videos may move by 2.25%."},
		{Name: "picture-mean", Unit: "levels", Limit: check.AtMost(6), About: "Mean error of luma."},
		{Name: "picture-pixels", Unit: "%", Limit: check.AtMost(3), About: "Pixels whose luma is over 40 levels off."},
		{Name: "color-mean", Unit: "levels", Limit: check.AtMost(1.5), About: "Mean error of colour over flat areas of ink."},
		{Name: "color-max", Unit: "levels", Limit: check.AtMost(6), About: "Worst error of colour over flat areas of ink."},
		colortags.TagsRule,
		colortags.LayersRule,
		{Name: "alpha", Unit: "%", Limit: check.AtMost(0.05), About: "Pixels that are not as transparent, or as opaque, as on the screen."},
		{Name: "loop-seam", Unit: "ratio", Limit: check.AtMost(2), About: "The step from the last frame of one loop to its first, against the video's own steps."},
		{Name: soundRule, Unit: "%", Limit: check.AtMost(25), About: "With audio or page_audio: how far the sound's spectrum is from that asked for, at its worst."},
		{Name: soundOffsetRule, Unit: "ms", Limit: check.AtMost(10), About: "With audio or page_audio: how early or late the sound comes."},
	}
}

// boxLimit is the films' if the request seems to have one, since a reading has a single limit.
func boxLimit(request *api.ExportRequest) float64 {
	seemsFilm := func(e api.Export) bool {
		extension := strings.ToLower(path.Ext(e.File))
		return isFilm(e) || (e.File != "" && !slices.Contains([]string{".png", ".jpg", ".jpeg", ".webp"}, extension))
	}
	if slices.ContainsFunc(exportsOf(request), seemsFilm) {
		return filmBoxLimit
	}
	return stillBoxLimit
}

func run(ctx context.Context, job scene.Job, request *api.ExportRequest, sheet *check.Sheet) error {
	exports := exportsOf(request)
	for _, asked := range exports {
		// A file that is missing is told of before any work is spent on the others.
		if asked.File != "" {
			if _, err := job.Upload(asked.File); err != nil {
				return err
			}
		}
	}
	verdicts := judge{sheet: sheet, ownBoxLimit: request.Limits["box"].Max != nil}
	for _, asked := range exports {
		if err := gather(ctx, job, request, asked, verdicts); err != nil {
			return err
		}
	}
	return nil
}
