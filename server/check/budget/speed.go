package budget

import (
	"context"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/states"
	"github.com/vernier/vernier/server/check/timing"
	"github.com/vernier/vernier/server/scene"
)

const (
	// warmMS lets a page that has just loaded compile its scripts and shaders.
	warmMS = 200
	// How long frames are timed for, at rest and in each other state.
	restWatchMS  = 1500
	stateWatchMS = 600
	// fewestFrames is the least of which one slow frame is not the 95th percentile. A page that takes longer than
	// longestWatchMS over them has shown enough.
	fewestFrames   = 20
	longestWatchMS = 3000
)

// stopwatch times frames and inputs in every state, each in a load of its own.
type stopwatch struct {
	job     scene.Job
	subject api.Scene
	sheet   *check.Sheet

	floor map[string]timing.Reading
	slow  bool // a timed rule has failed
}

// bearable is the subject, on the real clock if it has proved slow.
func (w *stopwatch) bearable() api.Scene {
	subject := w.subject
	if w.slow {
		subject.View.Clock = api.ClockReal
	}
	return subject
}

func (w *stopwatch) timeRest(ctx context.Context, restMS float64) (err error) {
	click := states.State{Steps: []api.Step{{Click: api.Point(0, 0)}}}
	w.floor, err = w.try(ctx, timing.Empty(w.subject, ""), click, stateWatchMS/2, false)
	if err != nil || !w.sheet.Rule(frameP95).Wanted() {
		return err
	}
	return w.measure(ctx, states.State{Name: states.Rest, ReadyMS: restMS}, restWatchMS)
}

func (w *stopwatch) timeStates(ctx context.Context, plan states.Plan) error {
	err := plan.Each(func(s states.State) error { return w.measure(ctx, s, stateWatchMS) })
	for _, rule := range []string{frameP95, input} {
		w.sheet.Rule(rule).Omit(plan.Gaps()...)
		if err == nil {
			w.sheet.Rule(rule).Done()
		}
	}
	return err
}

func (w *stopwatch) measure(ctx context.Context, s states.State, watchMS float64) error {
	rule := func(name, message string) timing.Rule {
		return timing.Rule{Gauge: w.sheet.Rule(name), Floor: w.floor[name].Wall, Unit: " ms", Where: s.Where(), Message: message}
	}
	failed, err := timing.Measure(map[string]timing.Rule{
		frameP95: rule(frameP95, "The slowest 5% of frames take "+check.Amount+" or more"),
		input:    rule(input, "An input takes "+check.Amount+" to reach the screen"),
	}, func(traced bool) (map[string]timing.Reading, error) { return w.try(ctx, w.subject, s, watchMS, traced) })
	w.slow = w.slow || failed
	return err
}

func (w *stopwatch) try(ctx context.Context, subject api.Scene, s states.State, watchMS float64, traced bool) (map[string]timing.Reading, error) {
	page, err := timing.Open(ctx, w.job, subject, max(s.ReadyMS, warmMS))
	if err != nil {
		return nil, err
	}
	defer page.Close()
	var inputs, frames []scene.Span
	tasks, err := timing.Record(ctx, page, traced, func() (err error) {
		for _, step := range s.Steps {
			span, err := page.TimeStep(ctx, step)
			if err != nil {
				return states.Missed(err)
			}
			if span != nil {
				inputs = append(inputs, *span)
			}
		}
		if w.sheet.Rule(frameP95).Wanted() {
			frames, err = page.TimeFrames(ctx, func(drawn []scene.Span) (bool, error) { return !enough(drawn, watchMS), nil })
		}
		return err
	})
	readings := map[string]timing.Reading{}
	if len(frames) > 0 {
		readings[frameP95] = timing.Percentile(0.95, frames, tasks)
	}
	if len(inputs) > 0 {
		readings[input] = timing.Percentile(1, inputs, tasks)
	}
	return readings, err
}

func enough(drawn []scene.Span, watchMS float64) bool {
	if len(drawn) < 3 {
		return false
	}
	ms := drawn[len(drawn)-1].ToMS - drawn[0].FromMS
	return ms >= longestWatchMS || (ms >= watchMS && len(drawn) >= fewestFrames)
}
