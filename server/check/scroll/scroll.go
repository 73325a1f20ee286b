// Package scroll checks how a long page loads, and how it behaves when scrolled to its end and back. It is not meant for users.
package scroll

import (
	"context"
	"embed"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/timing"
	"github.com/vernier/vernier/server/scene"
)

//go:embed proofs
var proofFiles embed.FS

const (
	load       = "load"
	frameP95   = "frame-p95"
	longTasks  = "long-tasks"
	heap       = "heap"
	documents  = "documents"
	drift      = "drift"
	pageErrors = "errors"
)

// Check is the scroll check.
var Check = check.New(check.Definition[api.ScrollRequest]{
	Name:             "scroll",
	About:            "A long page loads quickly, scrolls to its end and back smoothly, stays in place and lets go of what it has passed.",
	RuleVersion:      2,
	JudgesExceptions: true,
	Proofs:           proofFiles,
	Rules: []check.Rule{
		{Name: load, Unit: "ms", Limit: check.AtMost(1500), About: "The time from the start of navigation to the end of the load event."},
		{Name: frameP95, Unit: "ms", Limit: check.AtMost(60), About: "The time that 95% of frames are within while it scrolls."},
		{Name: longTasks, Unit: "count", Limit: check.AtMost(8), About: "Tasks of over 50 ms while it scrolls."},
		{Name: heap, Unit: "MB", Limit: check.AtMost(40), About: "The JavaScript heap afterwards, once garbage is collected."},
		{Name: documents, Unit: "count", Limit: check.AtMost(40), About: "The documents alive afterwards, once garbage is collected."},
		{Name: drift, Unit: "px", Limit: check.AtMost(0), About: "How far content moves within the page, or the page scrolls by itself."},
		{Name: pageErrors, Unit: "count", Limit: check.AtMost(0), About: "Uncaught exceptions and rejections."},
	},
	View: api.View{Width: 1280, Height: 900, Clock: api.ClockReal},
	Validate: func(request *api.ScrollRequest, _ api.ServiceLimits) error {
		if request.View.Clock == api.ClockVirtual {
			return api.Problemf(api.Invalid, `view.clock is "virtual", and scroll measures real time; leave it out`)
		}
		return nil
	},
	Timed: timed,
	Run:   run,
})

func timed(request *api.ScrollRequest) bool {
	return slices.ContainsFunc([]string{load, frameP95, longTasks}, func(rule string) bool { return !slices.Contains(request.Skip, rule) })
}

// floorPage has a mark on it, as scrolling what is blank would draw nothing.
const floorPage = `<body style="height: 200vh; border-left: 2px dashed">`

func run(ctx context.Context, job scene.Job, request *api.ScrollRequest, sheet *check.Sheet) error {
	wanted := func(rule string) bool { return sheet.Rule(rule).Wanted() }
	var floor map[string]timing.Reading
	if timed(request) {
		empty := visit{job: job, subject: timing.Empty(request.Scene, floorPage), wanted: wanted}
		var err error
		if floor, err = empty.try(ctx, false); err != nil {
			return err
		}
	}
	rule := func(name, unit, message string) timing.Rule {
		return timing.Rule{Gauge: sheet.Rule(name), Floor: floor[name].Wall, Unit: unit, Message: message}
	}
	v := visit{job: job, subject: request.Scene, scroller: request.Scroller, wanted: wanted, after: &aftermath{}}
	_, err := timing.Measure(map[string]timing.Rule{
		load:      rule(load, " ms", "The page loads in "+check.Amount),
		frameP95:  rule(frameP95, " ms", "While it scrolls, the slowest 5% of frames take "+check.Amount+" or more"),
		longTasks: rule(longTasks, "", "Tasks of over 50 ms while it scrolls: "+check.Amount),
	}, func(traced bool) (map[string]timing.Reading, error) { return v.try(ctx, traced) })
	v.after.judge(sheet)
	return err
}
