// Package smoke checks that a page works at all. It is not meant for users.
package smoke

import (
	"cmp"
	"context"
	"embed"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/scene"
)

//go:embed proofs
var proofFiles embed.FS

const defaultAtMS = 3000.0

// Check is the smoke check.
var Check = check.New(check.Definition[api.SmokeRequest]{
	Name:             "smoke",
	About:            "The page loads, draws, stays in place and throws nothing.",
	RuleVersion:      2,
	JudgesExceptions: true,
	Rules: []check.Rule{
		{Name: "status", Limit: check.AtMost(399), About: "The HTTP status of the main document."},
		{Name: "errors", Unit: "count", Limit: check.AtMost(0), About: "Different uncaught exceptions and rejections."},
		{Name: "console-errors", Unit: "count", Limit: check.AtMost(0), About: "Different errors on the console."},
		{Name: "failed-requests", Unit: "count", Limit: check.AtMost(0), About: "Different requests that got a status of 400 or more, or no answer."},
		{Name: "broken-media", Unit: "count", Limit: check.AtMost(0), About: "Different images and videos that were answered, and do not decode."},
		{Name: "painted", Unit: "%", Limit: check.AtLeast(0.2), About: "Pixels that are unlike the commonest colour."},
		{Name: "scroll", Unit: "px", Limit: check.AtMost(0), About: "How far the document has scrolled, unless a step scrolled it."},
		{Name: "overflow", Unit: "px", Limit: check.AtMost(0), About: "How much wider the document is than the viewport."},
		{Name: "slab", Unit: "%", Limit: check.AtMost(99.5), About: "How much of a canvas over half the viewport is one colour."},
	},
	Proofs: proofFiles,
	View:   api.View{Width: 1600, Height: 1000, Clock: api.ClockReal},
	Validate: func(request *api.SmokeRequest, _ api.ServiceLimits) error {
		_, err := compile(request.Ignore)
		return cmp.Or(err, scene.ValidateTime("at_ms", atMS(request)))
	},
	Run: func(ctx context.Context, job scene.Job, request *api.SmokeRequest, sheet *check.Sheet) error {
		ignored, err := compile(request.Ignore)
		if err != nil {
			return err
		}
		seen, err := gather(ctx, job, request, wantsOf(sheet))
		seen.ownPaintedLimit = request.Limits["painted"].Min != nil
		judge(seen, ignored, sheet)
		return err
	},
})

func atMS(request *api.SmokeRequest) float64 { return *cmp.Or(request.AtMS, new(defaultAtMS)) }
