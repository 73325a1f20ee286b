// Package motion films a scene, and finds what a person should look at: flicker, pops, a seam in its loop and
// controls that do nothing. It is not meant for users.
package motion

import (
	"context"
	"embed"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/states"
	"github.com/vernier/vernier/server/scene"
)

//go:embed proofs
var proofFiles embed.FS

const (
	flicker     = "flicker"
	pop         = "pop"
	seam        = "seam"
	deadControl = "dead-control"
)

// filmed are the rules that are about frames in a row.
var filmed = []string{flicker, pop, seam}

// Check is the motion check.
var Check = check.New(check.Definition[api.MotionRequest]{
	Name:        "motion",
	About:       "Filmed as a strip, the scene has no flicker, pop, seam or dead control. What it finds is for a person to rule on.",
	RuleVersion: 2,
	Misled:      check.EitherWay,
	Proofs:      proofFiles,
	Rules: []check.Rule{
		{Name: flicker, Unit: "%", Limit: check.AtMost(0.25), Review: true,
			About: "The largest area, of the canvas, that goes from A to B and back to A within 140 ms."},
		{Name: pop, Unit: "%", Limit: check.AtMost(0.25), Review: true, About: "The largest area that changes in one step far more than in the steps around it."},
		{Name: seam, Unit: "%", Limit: check.AtMost(0.25), Review: true, About: "The largest area that jumps where a loop's end meets its start."},
		{Name: deadControl, Unit: "count", Limit: check.AtMost(0), Review: true, About: "Controls that change nothing when they are used."},
	},
	View: api.View{Width: 360, Height: 300},
	Validate: func(request *api.MotionRequest, limits api.ServiceLimits) error {
		return states.Validate(request.Exploring, limits)
	},
	Run: examine,
})

func examine(ctx context.Context, job scene.Job, request *api.MotionRequest, sheet *check.Sheet) error {
	opened, err := job.Open(ctx, request.Scene)
	if err != nil {
		return err
	}
	defer opened.Close()
	if clip, ok := opened.(scene.Clip); ok {
		return watchClip(ctx, clip, request.RestMS, sheet)
	}
	if request.View.Clock == api.ClockReal {
		return api.Problemf(api.Unsteady, `on the real clock no moment can be filmed twice; leave view.clock at "virtual"`)
	}
	if err := opened.Seek(ctx, request.RestMS); err != nil {
		return err
	}
	plan, err := states.Survey(ctx, job, request.Scene, opened.(scene.Page), request.Exploring)
	if err != nil {
		return err
	}
	opened.Close()

	pageExaminer := newExaminer(plan, request, sheet)
	if slices.ContainsFunc(filmed, func(rule string) bool { return sheet.Rule(rule).Wanted() }) {
		err = pageExaminer.watchEveryState(ctx, job)
	}
	if gauge := sheet.Rule(deadControl); gauge.Wanted() && request.States == nil && err == nil {
		err = pageExaminer.tryControls(ctx, gauge)
	}
	return err
}
