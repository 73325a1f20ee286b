// Package budget checks how much a page draws, and how fast. It is not meant for users.
package budget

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
	elements = "elements"
	leak     = "leak"
	frameP95 = "frame-p95"
	input    = "input"
)

// Check is the budget check.
var Check = check.New(check.Definition[api.BudgetRequest]{
	Name:        "budget",
	About:       "The page has few elements, gains none with use, and draws and answers quickly.",
	RuleVersion: 2,
	Proofs:      proofFiles,
	Rules: []check.Rule{
		{Name: elements, Unit: "count", Limit: check.AtMost(250), About: "How many elements the page has at rest."},
		{Name: leak, Unit: "count", Limit: check.AtMost(8), About: "How many it gains from the 5th to the 30th interaction, with animations running or paused."},
		{Name: frameP95, Unit: "ms", Limit: check.AtMost(40), About: "The time that 95% of frames are within, by the real clock."},
		{Name: input, Unit: "ms", Limit: check.AtMost(120), About: "The longest time from an input to the end of the next frame, by the real clock."},
	},
	View: api.View{Width: 340, Height: 280},
	Validate: func(request *api.BudgetRequest, limits api.ServiceLimits) error {
		return states.Validate(request.Exploring, limits)
	},
	Timed: timed,
	Run:   run,
})

func timed(request *api.BudgetRequest) bool {
	return !slices.Contains(request.Skip, frameP95) || !slices.Contains(request.Skip, input)
}

// run times the page first. One that is slow in real time can take minutes over a second of virtual time, so it is
// then counted on the real clock too.
func run(ctx context.Context, job scene.Job, request *api.BudgetRequest, sheet *check.Sheet) error {
	watch := stopwatch{job: job, subject: request.Scene, sheet: sheet}
	if timed(request) {
		if err := watch.timeRest(ctx, request.RestMS); err != nil {
			return err
		}
	}
	plan, err := survey(ctx, job, watch.bearable(), request.Exploring, sheet.Rule(elements))
	if err != nil {
		return err
	}
	// A pointer that rests on the drawing stands for all hovering.
	firstHover := slices.IndexFunc(plan.States, states.State.Hovers)
	if firstHover >= 0 {
		name := plan.States[firstHover].Name
		plan.States = slices.DeleteFunc(plan.States, func(s states.State) bool { return s.Hovers() && s.Name != name })
	}
	if timed(request) {
		if err := watch.timeStates(ctx, *plan); err != nil {
			return err
		}
	}
	if gauge := sheet.Rule(leak); gauge.Wanted() {
		return findLeaks(ctx, job, watch.bearable(), *plan, gauge)
	}
	return nil
}

// survey counts the elements at rest, and finds the page's states.
func survey(ctx context.Context, job scene.Job, subject api.Scene, options api.Exploring, gauge *check.Gauge) (*states.Plan, error) {
	page, err := states.OpenPage(ctx, job, subject, options.RestMS)
	if err != nil {
		return nil, err
	}
	defer page.Close()
	counted, err := takeCensus(ctx, page)
	if err != nil {
		return nil, err
	}
	shown, err := page.Picture(ctx)
	if err != nil {
		return nil, err
	}
	crowd := counted.largestOver(census{})
	gauge.Observe(check.Observation{
		Value: float64(counted.total()), Examined: counted.total(), Where: api.Where{State: states.Rest, AtMS: &options.RestMS, Selector: crowd.Selector},
		Message:  "The page has " + check.Amount + " elements at rest" + crowd.amongThem(),
		Evidence: crowd.drawnOn(shown, page.Canvas()),
	})
	gauge.Done()
	return states.Survey(ctx, job, subject, page, options)
}
