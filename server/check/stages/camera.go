package stages

import (
	"context"
	"math"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/check/figure"
	"github.com/vernier/vernier/server/check/states"
	"github.com/vernier/vernier/server/scene"
)

const (
	evenShots     = 7    // few, since most stages are large; prime, so that a turning square shows a new side each time
	momentShots   = 6    // at most so many of the page's own moments besides
	resizeAfterMS = 500  // lets a script do what it does once, soon after loading, before it is resized
	debounceMS    = 1000 // how long a script may take to answer a resize
	keptSide      = 480  // px; the size at which a frame is kept for evidence, which the small pictures of the default stages fit
)

// schedule is the page times at which every stage is looked at.
type schedule struct {
	timesMS []float64
	// periodMS, unless 0, is how much later the scene looks the same again.
	periodMS float64
	// still says that the scene looks the same at any later time.
	still bool
	// scripted says that the scene is known to be the same only at the very same time.
	scripted bool
	// passedOver marks the times, by index, at which no shot is wanted.
	passedOver map[int]bool
}

// telling keeps the times at which the drawing in some shots reaches furthest on each side, and is smallest.
// A script's motion and a real clock need every time, to tell an entrance or a phase.
func (s schedule) telling(shown stageLoad) schedule {
	if s.periodMS == 0 || shown.outOfStep || slices.ContainsFunc(shown.shots, func(s shot) bool { return s.scripted || s.unsettled }) {
		return s
	}
	s.passedOver = map[int]bool{}
	for i := range shown.shots {
		s.passedOver[i] = true
	}
	for _, reach := range []func(figure.Box) float64{
		func(b figure.Box) float64 { return -b.Left }, func(b figure.Box) float64 { return b.Right },
		func(b figure.Box) float64 { return -b.Top }, func(b figure.Box) float64 { return b.Bottom },
		func(b figure.Box) float64 { return -b.Width() * b.Height() },
	} {
		furthest := 0
		for i, taken := range shown.shots {
			if reach(taken.Solid) > reach(shown.shots[furthest].Solid) {
				furthest = i
			}
		}
		delete(s.passedOver, furthest)
	}
	return s
}

// shot is a stage at one time of the schedule.
type shot struct {
	figure.Figure
	// hair is the solid box, widened to hold lines too thin to be solid at this size.
	hair figure.Box
	// pixel is the side of one in the picture that was measured, in vmin.
	pixel float64
	// digest is of a scripted page's ink, where that is at full size and has no guide.
	digest string
	// unsettled says that a one-shot animation was running, or that the time was missed while waiting for one.
	unsettled bool
	// scripted says that the page may move in ways that it does not declare.
	scripted bool
}

// camera looks at one open stage. Its times are page times, which a resize does not set back to 0.
type camera struct {
	scene         scene.Scene
	stage         string
	fullCanvas    bool
	nowMS, zeroMS float64
	motion        scene.Motion
	outOfStep     bool
	pace          pace
	rushed        bool // ticks have gone by without frames

	canvas scene.Canvas // at full size
	guide  *guide       // nil if every shot is to be at full size
	// doubted says that a shot was not like the reference's.
	doubted bool
}

// settleFrom moves on to atMS, and from there to the end of any one-shot motion.
func (c *camera) settleFrom(ctx context.Context, atMS float64) (err error) {
	if err := c.seek(ctx, atMS); err != nil {
		return err
	}
	atMS, c.motion, err = states.Settle(ctx, c.scene, c.nowMS-c.zeroMS)
	c.nowMS = max(c.nowMS, c.zeroMS+atMS)
	return err
}

func (c *camera) seek(ctx context.Context, atMS float64) error {
	if atMS <= c.nowMS {
		return nil
	}
	c.nowMS = atMS
	if page, isPage := c.scene.(scene.Page); isPage && c.motion.Undeclared && c.pace != tickByTick {
		rushed, err := page.Rush(ctx, atMS-c.zeroMS, c.pace.every())
		c.rushed = c.rushed || rushed
		return err
	}
	return c.scene.Seek(ctx, atMS-c.zeroMS)
}

// plan makes the schedule from a scene that has settled.
func (c *camera) plan(ctx context.Context) (*schedule, error) {
	page, isPage := c.scene.(scene.Page)
	var s schedule
	spanMS := 0.0
	switch {
	case !isPage:
		spanMS = max(c.motion.LoopMS-c.nowMS, 0)
	case c.motion.Undeclared:
		spanMS, s.scripted = states.Watched(c.motion), true
	case c.motion.Endless:
		spanMS, s.periodMS = c.motion.LoopMS, c.motion.LoopMS
	}
	if spanMS == 0 {
		return &schedule{timesMS: []float64{c.nowMS}, still: true}, nil
	}
	for i := range evenShots {
		s.timesMS = append(s.timesMS, c.nowMS+math.Floor(spanMS*float64(i)/evenShots))
	}
	if s.periodMS == 0 {
		s.timesMS = append(s.timesMS, c.nowMS+spanMS)
	}
	if isPage && c.motion.Endless {
		moments, _, err := page.Moments(ctx, c.nowMS-c.zeroMS+spanMS)
		if err != nil {
			return nil, err
		}
		count := min(len(moments), momentShots)
		for i := range count {
			s.timesMS = append(s.timesMS, c.zeroMS+moments[(2*i+1)*len(moments)/(2*count)])
		}
	}
	slices.Sort(s.timesMS)
	s.timesMS = slices.Compact(s.timesMS)
	return &s, nil
}

// resize changes the viewport of a page that has settled, and lets it settle again.
func (c *camera) resize(ctx context.Context, page scene.Page, to api.Size, s schedule) error {
	if c.motion.Undeclared {
		if err := c.seek(ctx, c.nowMS+resizeAfterMS); err != nil {
			return err
		}
	}
	c.canvas.Width, c.canvas.Height = float64(to.Width), float64(to.Height)
	c.shrink(shrinkFor(c.canvas)) // the frames that the step draws are never looked at
	if err := page.Do(ctx, api.Step{Resize: &to}); err != nil {
		return err
	}
	c.zeroMS = c.nowMS
	if s.scripted { // waiting on motion that may never let up would miss every time of the schedule
		return c.seek(ctx, c.nowMS+debounceMS)
	}
	return c.settleFrom(ctx, c.nowMS+debounceMS)
}

// shoot takes a shot for each time. A stage that settled late catches up by whole loops where it can.
func (c *camera) shoot(ctx context.Context, s schedule) (shots []shot, err error) {
	lateMS := 0.0
	switch {
	case s.still: // any time will do, so a stage that moves where the reference does not picks its own
		own, err := c.plan(ctx)
		if err != nil {
			return nil, err
		}
		if s = *own; !own.still {
			c.guide = nil
		}
	case s.periodMS > 0:
		lateMS = s.periodMS * math.Ceil(max(c.nowMS-s.timesMS[0], 0)/s.periodMS)
	case c.nowMS > s.timesMS[len(s.timesMS)-1]:
		lateMS, c.outOfStep = math.Ceil(c.nowMS-s.timesMS[0]), true
	}
	for i, atMS := range s.timesMS {
		atMS += lateMS
		if atMS < c.nowMS-1e-6 || s.passedOver[i] {
			shots = append(shots, shot{unsettled: true})
			continue
		}
		if err := c.seek(ctx, atMS); err != nil {
			return nil, err
		}
		taken, err := c.takeCheaply(ctx, i)
		if err != nil {
			return nil, err
		}
		shots = append(shots, taken)
	}
	return shots, nil
}

func (c *camera) take(ctx context.Context) (taken shot, err error) {
	if _, isPage := c.scene.(scene.Page); isPage && c.motion.Undeclared {
		motion, err := c.scene.Motion(ctx)
		if err != nil {
			return taken, err
		}
		taken.scripted, taken.unsettled = true, c.zeroMS+motion.SettleMS > c.nowMS
	}
	ink, err := c.scene.Ink(ctx)
	if err != nil {
		return taken, err
	}
	taken.Figure = figure.Of(ink, c.scene.Canvas().Scale, api.Where{Stage: c.stage, AtMS: new(c.nowMS)})
	taken.hair, taken.pixel = hairBox(ink, taken.Figure), 100/float64(min(ink.Rect.Dx(), ink.Rect.Dy()))
	if taken.scripted && c.guide == nil {
		taken.digest = measure.Hash(ink)
	}
	if c.fullCanvas && taken.Cover < 100 {
		err = taken.AddBackdrop(ctx, c.scene)
	}
	taken.Picture, _ = picture.Thumbnail(taken.Picture, keptSide, keptSide)
	return taken, err
}
