package look

import (
	"context"
	"math"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/server/check/states"
	"github.com/vernier/vernier/server/check/texts"
	"github.com/vernier/vernier/server/scene"
)

const (
	// scriptsMS is how long a page is left to run while it has timers or frame callbacks, as smoke leaves it.
	scriptsMS = 3000
	// goingOnMS is how long it is then watched for motion that goes on, and longestLoopMS how long if it declares a loop.
	goingOnMS, longestLoopMS = 700, 10_000
)

// moment is the first screen at a page time.
type moment struct {
	atMS float64
	shot scene.Shot
}

// watchArrival lets a page make its entrance, and shows the watch its first screen once that is over. Where motion goes on it
// shows a few frames, so that text on its way through is not taken for a fault. The last moment is the page as it then stands.
func watchArrival(ctx context.Context, page scene.Page, watch *texts.Watch) (moments []moment, err error) {
	take := func(atMS float64, judged bool) error {
		if err := page.Seek(ctx, atMS); err != nil {
			return err
		}
		var shown scene.Shot
		if judged {
			err = watch.Frame(ctx, page, &states.Frame{Scene: page, Where: api.Where{State: states.Rest, AtMS: &atMS}, Settled: true}, nil)
			shown = decoded(watch.Picture())
		} else {
			shown, err = page.Shoot(ctx)
		}
		if err == nil {
			moments = append(moments, moment{atMS, shown})
		}
		return err
	}
	motion, err := page.Motion(ctx)
	if err != nil {
		return nil, err
	}
	// Most of an entrance happens early.
	var endMS float64
	for _, atMS := range []float64{0, 300, 1100, 2000, scriptsMS} {
		if !motion.Undeclared && motion.SettleMS <= atMS {
			break
		}
		endMS = atMS
		if err = page.Seek(ctx, atMS); err == nil {
			motion, err = page.Motion(ctx)
		}
		if err == nil && atMS <= 300 {
			err = take(atMS, false)
		}
		if err != nil {
			return moments, err
		}
	}
	if endMS, motion, err = states.Settle(ctx, page, endMS); err != nil {
		return moments, err
	}
	if err := take(endMS, true); err != nil || !motion.Endless && !motion.Undeclared {
		return moments, err
	}
	spanMS := float64(goingOnMS)
	if motion.Endless {
		spanMS = min(motion.LoopMS, longestLoopMS)
	}
	// A prime number of steps meets a shorter loop at a new phase each time. It takes them all to tell that a text travels.
	const steps, stepsBetweenFew = 13, 4
	for step := 1; step < steps; step++ {
		if step%stepsBetweenFew != 1 && !watch.TextMoves() {
			continue
		}
		if err := take(endMS+math.Round(spanMS*float64(step)/steps), true); err != nil {
			return moments, err
		}
	}
	return moments, nil
}

// changing keeps a few of the moments that a person could tell from the one before. A page that stands still has none.
func changing(moments []moment) []moment {
	const (
		most   = 6
		levels = 16
		// caretPercent is a little more of a screen than a blinking caret has.
		caretPercent = 0.01
	)
	moments = slices.CompactFunc(slices.Clone(moments), func(a, b moment) bool {
		one, other := pictureOf(a.shot), pictureOf(b.shot)
		area := float64(one.Rect.Dx() * one.Rect.Dy())
		return one == other || one.Rect == other.Rect && 100*float64(measure.Differ(one, other, levels).Pixels) < caretPercent*area
	})
	if len(moments) < 2 {
		return nil
	}
	kept := make([]moment, min(len(moments), most))
	for i := range kept {
		kept[i] = moments[i*(len(moments)-1)/(len(kept)-1)]
	}
	return kept
}
