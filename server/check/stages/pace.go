package stages

import (
	"context"
	"slices"
)

// pace is how a page that moves by script is taken from one shot to the next.
type pace int

const (
	// rushing runs every tick's frame callbacks, with no frames between.
	rushing pace = iota
	// striding runs those of one tick in strideTicks. It is for a page that has been seen to draw by the clock alone.
	striding
	// tickByTick draws every tick, for a page that has done more than paint while it was rushed.
	tickByTick
)

// strideTicks is 100 ms at 60 Hz, so that what a script throws for that long is still met.
const strideTicks = 6

func (p pace) every() int {
	if p == striding {
		return strideTicks
	}
	return 1
}

// tryStriding loads the first stage again, and keeps that pace only if it draws the very same pixels at every time.
func (g *gatherer) tryStriding(ctx context.Context, first stage, reference stageLoad) error {
	trial := *g
	trial.pace, trial.guide.reference = striding, nil
	again := stageLoad{name: first.name}
	err := trial.show(ctx, &again, first.scene, nil, func(*camera) error { return nil })
	if trial.pace == striding && slices.EqualFunc(reference.shots, again.shots, func(a, b shot) bool { return a.digest == b.digest }) {
		g.pace = striding
	}
	return err
}
