package states

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/vernier/vernier/server/scene"
)

// undeclaredMS is how long a scene is watched when it may move in ways that it does not declare.
const undeclaredMS = 3000

const (
	undeclaredStepMS = 50     // so that what a script shows for 100 ms is seen
	finestStepMS     = 33     // two ticks; the extremes between are among the page's moments
	chainMS          = 10_000 // motion that begins later than this is not followed, or a slideshow would never end
	tickedMS         = 60_000 // the longest film of a page that has to be stepped through tick by tick

	// Even steps to a film. Being prime, they meet a turning square or a shorter loop at a new phase each time.
	restSteps  = 23
	otherSteps = 17
	// A script's motion has no moments to mark its extremes.
	undeclaredSteps = 47
)

// film moves a scene through its motion, stopping at even steps and at the moments of its animations.
type film struct {
	scene scene.Scene
	steps float64
	// onlyDeclared passes over what scripts may do, which would have to be watched tick by tick.
	onlyDeclared bool
	// stop is called at each frame. settled is true where one-shot motion has just ended, or at the last frame.
	stop func(atMS float64, settled bool) error

	fromMS, nowMS, endMS float64
	settleMS, loopMS     float64
	undeclared           bool
	still                bool // nothing is under way or pending, so every later frame is like this one
	moments              []float64
	leftOut              int  // moments past the page's cap
	cut                  bool // the motion goes on past tickedMS
}

// run begins after the frame at fromMS, which the caller has looked at.
func (f *film) run(ctx context.Context, fromMS float64) error {
	if clip, ok := f.scene.(scene.Clip); ok {
		return f.everyFrame(ctx, clip, fromMS)
	}
	f.fromMS, f.nowMS, f.endMS, f.settleMS = fromMS, fromMS, fromMS, fromMS
	if err := f.plan(ctx); err != nil {
		return err
	}
	for f.nowMS < f.endMS {
		f.nowMS = f.next()
		if err := f.scene.Seek(ctx, f.nowMS); err != nil {
			return err
		}
		if f.undeclared || f.nowMS == f.settleMS || f.nowMS == f.endMS {
			if err := f.plan(ctx); err != nil {
				return err
			}
		}
		if err := f.stop(f.nowMS, f.nowMS == f.settleMS || f.nowMS == f.endMS); err != nil {
			return err
		}
	}
	return nil
}

// plan asks how the scene moves from now on, and makes room for any motion that is new.
func (f *film) plan(ctx context.Context) error {
	motion, err := f.scene.Motion(ctx)
	if err != nil {
		return err
	}
	f.undeclared = f.undeclared || (motion.Undeclared && !f.onlyDeclared)
	f.still = !motion.Undeclared && motion.LoopMS == 0 && motion.SettleMS == 0
	if f.nowMS > f.fromMS+chainMS {
		return nil
	}
	if !motion.Endless {
		motion.SettleMS, motion.LoopMS = max(motion.SettleMS, motion.LoopMS), 0
	}
	isNew := motion.SettleMS > max(f.settleMS, f.nowMS) || (motion.Endless && motion.LoopMS != f.loopMS)
	if isNew {
		f.settleMS, f.loopMS = max(f.settleMS, motion.SettleMS), motion.LoopMS
		f.endMS = max(f.endMS, max(f.settleMS, f.nowMS)+f.loopMS)
	}
	if f.undeclared {
		f.cut = f.cut || f.endMS > f.fromMS+tickedMS
		f.endMS = min(max(f.endMS, f.fromMS+undeclaredMS), f.fromMS+tickedMS)
	}
	if page, ok := f.scene.(scene.Page); ok && isNew {
		moments, leftOut, err := page.Moments(ctx, f.endMS)
		f.moments, f.leftOut = append(f.moments, moments...), max(f.leftOut, leftOut)
		slices.Sort(f.moments)
		return err
	}
	return nil
}

func (f *film) next() float64 {
	if f.still {
		return f.endMS
	}
	// Even steps count from the start, so that a moment between two does not shift the rest.
	onGrid := func(step float64) float64 {
		return f.fromMS + step*float64(int((f.nowMS-f.fromMS)/step+1e-6)+1)
	}
	steps := f.steps
	if f.undeclared {
		steps = undeclaredSteps
	}
	next := onGrid(max((f.endMS-f.fromMS)/steps, finestStepMS))
	if f.undeclared && f.nowMS < f.fromMS+undeclaredMS {
		next = onGrid(undeclaredStepMS)
	}
	if i := slices.IndexFunc(f.moments, func(at float64) bool { return at > f.nowMS }); i >= 0 {
		next = min(next, f.moments[i])
	}
	if f.settleMS > f.nowMS {
		next = min(next, f.settleMS)
	}
	return min(next, f.endMS)
}

// everyFrame needs no sampling: a file has to be decoded whole in any case.
func (f *film) everyFrame(ctx context.Context, clip scene.Clip, fromMS float64) error {
	for {
		atMS, err := clip.Next(ctx)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil && atMS > fromMS {
			err = f.stop(atMS, false)
		}
		if err != nil {
			return err
		}
	}
}

// Settle moves a scene from nowMS to where its one-shot motion has ended, following chains of it for a while,
// and gives that time and the motion that is left.
func Settle(ctx context.Context, s scene.Scene, nowMS float64) (float64, scene.Motion, error) {
	for fromMS := nowMS; ; {
		motion, err := s.Motion(ctx)
		tooLong := nowMS > fromMS+chainMS || (motion.Undeclared && motion.SettleMS > fromMS+tickedMS)
		if _, isPage := s.(scene.Page); err != nil || !isPage || motion.SettleMS <= nowMS || tooLong {
			return nowMS, motion, err
		}
		nowMS = max(motion.SettleMS, nowMS+finestStepMS)
		if err := s.Seek(ctx, nowMS); err != nil {
			return nowMS, motion, err
		}
	}
}

// Watched is how long to watch a page that has undeclared motion: its loop, within bounds.
func Watched(motion scene.Motion) float64 {
	if !motion.Endless {
		return undeclaredMS
	}
	return min(max(motion.LoopMS, undeclaredMS), tickedMS)
}
