package budget

import (
	"cmp"
	"context"
	"image"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/states"
	"github.com/vernier/vernier/server/check/timing"
	"github.com/vernier/vernier/server/scene"
)

const (
	// The interactions between which growth counts. Those before may fill a pool.
	warmedAt = 5
	endAt    = 30

	// The time between interactions is the first, or up to the second if the page's animations take that long.
	briskMS   = 150
	patientMS = 1500

	// drainMS is how long a page is given to remove what it has added.
	drainMS = 12_000
)

func findLeaks(ctx context.Context, job scene.Job, subject api.Scene, plan states.Plan, gauge *check.Gauge) error {
	err := plan.Each(func(s states.State) error {
		if len(s.Steps) == 0 {
			return nil
		}
		for _, paused := range []bool{false, true} {
			r := repetition{state: s, paused: paused, limit: gauge.Limit()}
			if err := r.run(ctx, job, subject); err != nil {
				return err
			}
			gauge.Observe(r.observation())
		}
		return nil
	})
	gauge.Omit(plan.Gaps()...)
	if err == nil {
		gauge.Done()
	}
	return err
}

// repetition is one interaction, done again and again in one load.
type repetition struct {
	state  states.State
	paused bool
	limit  api.Limit

	page scene.Timer
	// spot is where the control was. A user would click there still, though it has changed or been covered.
	spot        *api.Target
	warmed, end census
	counts      []float64 // after each interaction
	shown       *image.NRGBA
	canvas      scene.Canvas
}

func (r *repetition) run(ctx context.Context, job scene.Job, subject api.Scene) error {
	page, err := states.OpenPage(ctx, job, subject, r.state.ReadyMS)
	if err != nil {
		return err
	}
	defer page.Close()
	r.page = page.(scene.Timer)
	if r.paused {
		if err := r.page.PauseAnimations(ctx); err != nil {
			return err
		}
	}
	fresh, err := count(ctx, page)
	if err != nil {
		return err
	}
	if r.warmed, err = r.repeat(ctx, warmedAt, func(now int) bool { return now <= fresh }); err != nil {
		return err
	}
	if r.end, err = r.repeat(ctx, endAt-warmedAt, func(now int) bool { return now <= r.warmed.total() }); err != nil {
		return err
	}
	r.shown, err = page.Picture(ctx)
	r.canvas = page.Canvas()
	return err
}

// repeat interacts some times, and then waits until the page is drained or has nothing pending that could drain it.
func (r *repetition) repeat(ctx context.Context, times int, drained func(count int) bool) (census, error) {
	var now int
	for range times {
		err := r.interact(ctx)
		if err == nil {
			now, err = count(ctx, r.page)
		}
		if err != nil {
			return nil, err
		}
		r.counts = append(r.counts, float64(now))
	}
	const stepMS = 500.0
	for waitedMS := 0.0; !drained(now) && waitedMS < drainMS; waitedMS += stepMS {
		motion, err := r.page.Motion(ctx)
		if err != nil {
			return nil, err
		}
		if !motion.Undeclared && (r.paused || motion.SettleMS == 0) {
			break
		}
		if err = r.page.Do(ctx, api.Step{WaitMS: new(stepMS)}); err == nil {
			now, err = count(ctx, r.page)
		}
		if err != nil {
			return nil, err
		}
	}
	return takeCensus(ctx, r.page)
}

func (r *repetition) interact(ctx context.Context) error {
	if r.state.Hovers() {
		if err := r.page.Unhover(ctx); err != nil {
			return err
		}
	}
	first := r.state.Steps[0]
	if len(r.counts) == 0 && first.Click != nil && !r.state.Own {
		if box, err := r.page.Locate(ctx, r.state.Selector); err == nil {
			r.spot = api.Point(box.X+*cmp.Or(first.Click.X, new(box.Width/2)), box.Y+*cmp.Or(first.Click.Y, new(box.Height/2)))
		}
	}
	err := r.state.Enter(ctx, r.page)
	if states.IsMissed(err) && r.spot != nil && len(r.counts) > 0 {
		r.state.Steps = []api.Step{{Click: r.spot}}
		err = r.state.Enter(ctx, r.page)
	}
	if err != nil {
		return err
	}
	// A control may ignore clicks until its animation has ended.
	motion, err := r.page.Motion(ctx)
	waitMS := float64(briskMS)
	if err == nil && !r.paused {
		waitMS = min(max(motion.SettleMS+50, briskMS), patientMS)
	}
	return cmp.Or(err, r.page.Do(ctx, api.Step{WaitMS: &waitMS}))
}

func (r *repetition) observation() check.Observation {
	gained, crowd := max(0, r.end.total()-r.warmed.total()), r.end.largestOver(r.warmed)
	message := "From the 5th interaction to the 30th the page gains " + check.Amount + " elements"
	if r.paused {
		message = "With animations paused, f" + message[1:]
	}
	if gained > 0 {
		message += crowd.amongThem()
	}
	allowed := float64(r.warmed.total()) + *cmp.Or(r.limit.Max, new(0.0))
	page, growth := crowd.drawnOn(r.shown, r.canvas), timing.Chart(slices.Clone(r.counts), allowed, "elements")
	return check.Observation{
		Value: float64(gained), Where: r.state.Where(), Message: message, Itemize: true,
		Evidence: func() *image.NRGBA { return picture.Row(page(), growth()) },
	}
}
