// Package media is the check of a video, image or audio file on its own. It is not meant for users.
package media

import (
	"context"
	"embed"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/colortags"
	"github.com/vernier/vernier/server/scene"
)

//go:embed proofs
var proofFiles embed.FS

// Check watches every frame of the file, and probes it.
var Check = check.New(check.Definition[api.MediaRequest]{
	Name:        "media",
	About:       "A video, image or audio file is whole, tagged, as specified, and fit to show.",
	RuleVersion: 3,
	Rules:       rules,
	TakesFile:   true,
	Validate:    validate,
	Run:         run,
	Proofs:      proofFiles,
})

var rules = []check.Rule{
	{Name: "complete", Unit: "count", Limit: check.AtMost(0), About: "1 if the file does not decode to its declared end."},
	colortags.TagsRule,
	colortags.LayersRule,
	{Name: "spec", Unit: "count", Limit: check.AtMost(0), About: "Fields of spec that the file does not match."},
	{Name: "blank", Unit: "%", Limit: check.AtMost(5), About: "Frames that have no ink."},
	{
		Name: "frozen", Unit: "levels", Limit: check.AtLeast(12),
		About: "The most that any 8 px square of a video changes from its first frame, beyond what a codec explains.",
	},
	{Name: "silence", Unit: "dBFS", Limit: check.AtLeast(-60), About: "The peak of the sound."},
	{Name: "clipping", Unit: "dBFS", Limit: check.AtMost(3), About: "The peak of the sound, or the least that it was before its tops were cut off."},
	{Name: "flat-tops", Unit: "%", Limit: check.AtMost(1), About: "Samples that are cut off flat at full scale."},
	{Name: "sound-length", Unit: "ms", Limit: check.AtMost(250), About: "How long before the picture the sound ends."},
	{Name: "flash", Unit: "a second", Limit: check.AtMost(3), About: "General or red flashes in the worst second, as WCAG 2.3.1 counts them."},
}

func run(ctx context.Context, job scene.Job, request *api.MediaRequest, sheet *check.Sheet) error {
	if err := scene.ValidateFile(request.Scene); err != nil {
		return err
	}
	if request.Still {
		sheet.Rule("frozen").Skip()
	}
	path, err := job.Upload(request.Source.File)
	if err != nil {
		return err
	}
	found, err := gather(ctx, job, wanted{
		path: path, view: api.View{Background: request.View.Background}, flashes: sheet.Rule("flash").Wanted(),
		pictures: sheet.Rule("blank").Wanted() || sheet.Rule("frozen").Wanted() || sheet.Rule("flash").Wanted(),
	})
	if err != nil {
		return err
	}
	for _, note := range found.probe.Notes {
		job.Note(note)
	}
	judgeFile(sheet, found.probe, request.Spec)
	if found.seen != nil {
		judgePictures(sheet, found.probe, found.seen, found.stopped == nil && found.probe.Complete)
	}
	return found.stopped
}
