package expect

import (
	"context"
	"math"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/states"
)

// watchLoops measures expectations at every moment of the motion that follows their at_ms. Each such start has a load of its own.
func (g *gatherer) watchLoops(ctx context.Context, wanted []api.Expectation) error {
	for len(wanted) > 0 {
		count := slices.IndexFunc(wanted, func(e api.Expectation) bool { return e.AtMS != wanted[0].AtMS })
		if count < 0 {
			count = len(wanted)
		}
		if err := g.watchLoop(ctx, wanted[:count]); err != nil {
			return err
		}
		wanted = wanted[count:]
	}
	return nil
}

func (g *gatherer) watchLoop(ctx context.Context, wanted []api.Expectation) error {
	// Ink that is away for a moment has no edges then. Only if it never shows is there nothing to go by.
	inkless, measured := map[string]check.Observation{}, map[string]bool{}
	look := func(frame *states.Frame) error {
		if err := checkSource(frame.Scene, wanted); err != nil {
			return err
		}
		full, err := frame.Scene.Picture(ctx)
		if err != nil {
			return err
		}
		shown := newSnapshot(full)
		for _, e := range wanted {
			e.AtMS = *frame.Where.AtMS
			seen, err := g.observe(ctx, frame.Scene, shown, e)
			switch {
			case err != nil:
				if err := g.giveUp(e, err); err != nil {
					return err
				}
			case e.Ink != "" && math.IsNaN(seen.Value):
				inkless[e.Name] = seen
			default:
				measured[e.Name] = true
				g.sheet.Rule(e.Name).Observe(seen)
			}
		}
		return nil
	}
	gaps, err := states.Walk(ctx, g.job, g.subject, api.Exploring{RestMS: wanted[0].AtMS, States: []api.State{}}, states.Visitor{Look: look})
	if err != nil {
		return err
	}
	for _, e := range wanted {
		gauge := g.sheet.Rule(e.Name)
		if seen, wasInkless := inkless[e.Name]; wasInkless && !measured[e.Name] {
			gauge.Observe(seen)
		}
		gauge.Omit(gaps...)
		gauge.Done()
	}
	return nil
}
