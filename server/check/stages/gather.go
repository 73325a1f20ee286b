package stages

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/scene"
)

// facts are what was seen on each stage, the first being the reference, and after each live resize.
type facts struct {
	fresh, resized []stageLoad
}

// stageLoad is one load of the scene on a stage.
type stageLoad struct {
	stage  int // which of the fresh ones it is, or was resized to
	name   string
	from   string // the stage that it was resized from
	isPage bool
	// toured says that resizing has shown the same as a load of its own, or provably would.
	toured bool
	// outOfStep says that its shots could not be taken at the schedule's own times.
	outOfStep bool
	// doubted says that a shot was not like the reference's, whose telling times may then not be its own.
	doubted bool
	shots   []shot // one for each time of the schedule, or a single one that stands for all
	errors  []string
	missed  *api.Reason // why it was not measured
}

type gatherer struct {
	job      scene.Job
	restMS   float64
	guide    guide
	schedule *schedule // made on the first stage that loads
	resize   bool
	// suspect is the stage at which a tour stopped, as the tour showed it.
	suspect *stageLoad
	pace    pace
	// onward has, by the stage that it went to, what a fresh load showed when it was resized after its own shots.
	onward map[int]stageLoad
}

func (g *gatherer) gather(ctx context.Context, stages []stage) (seen facts, err error) {
	g.onward = map[int]stageLoad{}
	for len(seen.fresh) < len(stages) {
		g.job.Progress(len(seen.fresh), 2*len(stages))
		if seen.fresh, err = g.showNext(ctx, stages, seen.fresh); err != nil {
			return seen, err
		}
	}
	for i, s := range stages {
		from := resizedFrom(stages, seen.fresh, i)
		if !g.resize || from < 0 || seen.fresh[i].toured {
			continue
		}
		g.job.Progress(len(stages)+i, 2*len(stages))
		live, err := g.showResized(ctx, seen.fresh[i], stages[from], s)
		if err != nil {
			return seen, err
		}
		seen.resized = append(seen.resized, live)
	}
	return seen, nil
}

// showNext loads the next stage, and adds it to the fresh ones, with any more that the same load can show.
func (g *gatherer) showNext(ctx context.Context, stages []stage, fresh []stageLoad) ([]stageLoad, error) {
	next := len(fresh)
	shown := stageLoad{stage: next, name: stages[next].name}
	mayStride := false
	err := g.show(ctx, &shown, stages[next].scene, nil, func(c *camera) (err error) {
		if next == 0 {
			g.guide.reference, mayStride = shown.shots, c.rushed && g.schedule.scripted
		}
		var onLast bool
		if fresh, onLast, err = g.tour(ctx, c, stages, append(fresh, shown)); err != nil || !onLast {
			return unlessStagesOwn(ctx, err)
		}
		return g.resizeOnward(ctx, c, stages, fresh)
	})
	if err == nil && shown.missed != nil {
		fresh = append(fresh, shown)
	}
	if err == nil && mayStride && len(stages) > 2 {
		err = g.tryStriding(ctx, stages[0], shown)
	}
	return fresh, err
}

// resizeOnward spares a load: it resizes the last of the fresh ones to the next stage, and looks at the reference's
// telling times. A script's motion is left alone, since it is known only at times that have now gone by.
func (g *gatherer) resizeOnward(ctx context.Context, c *camera, stages []stage, fresh []stageLoad) error {
	from := fresh[len(fresh)-1]
	to := (from.stage + 1) % len(stages)
	if !g.resize || !from.isPage || from.outOfStep || g.schedule.scripted || c.motion.Undeclared || !stages[from.stage].resizesTo(stages[to]) {
		return nil
	}
	live := stageLoad{stage: to, name: stages[to].name, from: from.name}
	c.stage, c.doubted = live.name, false
	err := g.look(ctx, c, &live, &resizing{stages[to].size(), g.schedule.telling(fresh[0])})
	if err == nil {
		g.onward[to] = live
	}
	return unlessStagesOwn(ctx, err)
}

// unlessStagesOwn drops the trouble of a stage that was reached by resizing, since a load of its own will meet it again.
func unlessStagesOwn(ctx context.Context, err error) error {
	if _, isStagesOwn := stagesOwn(ctx, err); isStagesOwn {
		return nil
	}
	return err
}

// showResized looks first at the fresh load's telling times, and at all unless it draws the very same boxes there.
func (g *gatherer) showResized(ctx context.Context, fresh stageLoad, from, to stage) (live stageLoad, err error) {
	live, went := g.onward[fresh.stage]
	went = went && live.from == from.name && !fresh.doubted
	if went && live.matches(fresh) {
		return live, nil
	}
	rounds := []schedule{g.schedule.telling(fresh), *g.schedule}
	if went {
		rounds = rounds[1:]
	}
	for _, times := range rounds {
		live = stageLoad{stage: fresh.stage, name: to.name, from: from.name}
		err = g.show(ctx, &live, from.scene, &resizing{to.size(), times}, func(*camera) error { return nil })
		if err != nil || len(times.passedOver) == 0 || live.missed != nil || live.matches(fresh) {
			break
		}
	}
	return live, err
}

// matches says that the load has the very boxes of another, wherever both were looked at.
func (l stageLoad) matches(other stageLoad) bool {
	differs := func(p pair) bool { return p.want.Solid != p.got.Solid || p.want.All != p.got.All }
	return !slices.ContainsFunc(pairsOf(other.shots, l.shots), differs)
}

// resizing is the size that a page is given once it has settled, and when it is looked at there.
type resizing struct {
	to    api.Size
	times schedule
}

// resizedFrom picks the stage to resize into another: the nearest before it, going round, or -1.
func resizedFrom(stages []stage, fresh []stageLoad, to int) int {
	usable := func(i int) bool { return fresh[i].isPage && fresh[i].missed == nil }
	for back := 1; back < len(stages) && usable(to); back++ {
		if from := (to - back + len(stages)) % len(stages); usable(from) && stages[from].resizesTo(stages[to]) {
			return from
		}
	}
	return -1
}

// stagesOwn gives the reason for trouble that leaves the other stages free to go on.
func stagesOwn(ctx context.Context, err error) (api.Reason, bool) {
	reason, ok := check.ReasonOf(err)
	return reason, ok && ctx.Err() == nil && reason.Code != api.Timeout && reason.Code != api.BrowserCrashed
}

// show fills in a stageLoad, and records there any trouble that is this stage's alone. If there was none, then gets the open scene.
func (g *gatherer) show(ctx context.Context, shown *stageLoad, subject api.Scene, resize *resizing, then func(*camera) error) error {
	open := g.job.Open
	if resize == nil && (shown.stage == 0 || g.suspect != nil) {
		open = g.job.OpenToResize
	}
	opened, err := open(ctx, subject)
	if err == nil {
		defer opened.Close()
		c := &camera{scene: opened, canvas: opened.Canvas(), stage: shown.name, fullCanvas: g.guide.fullCanvas, pace: g.pace}
		c.outOfStep = subject.View.Clock == api.ClockReal
		err = g.settleAndLook(ctx, c, shown, resize)
		switch {
		case errors.Is(err, scene.ErrRushed):
			g.pace = tickByTick
		case err == nil && g.pace == striding && c.doubted: // the strides may be to blame
			g.pace = rushing
		case err == nil:
			return then(c)
		}
		if g.pace != c.pace {
			opened.Close()
			return g.show(ctx, shown, subject, resize, then)
		}
	}
	reason, isStagesOwn := stagesOwn(ctx, err)
	if !isStagesOwn {
		return err
	}
	reason.Message = fmt.Sprintf("The stage %q was not measured: %s", shown.name, reason.Message)
	shown.missed, shown.shots = &reason, nil
	return nil
}

func (g *gatherer) settleAndLook(ctx context.Context, c *camera, shown *stageLoad, resize *resizing) (err error) {
	if err := c.settleFrom(ctx, g.restMS); err != nil {
		return err
	}
	if g.schedule == nil {
		if g.schedule, err = c.plan(ctx); err != nil {
			return err
		}
	}
	return g.look(ctx, c, shown, resize)
}

// look takes the shots of a scene that has settled.
func (g *gatherer) look(ctx context.Context, c *camera, shown *stageLoad, resize *resizing) (err error) {
	page, isPage := c.scene.(scene.Page)
	shown.isPage = isPage
	if g.guide.reference != nil {
		c.guide = &g.guide
	}
	times := *g.schedule
	if resize != nil {
		times = resize.times
		if err := c.resize(ctx, page, resize.to, times); err != nil {
			return err
		}
	}
	shown.shots, err = c.shoot(ctx, times)
	if err != nil || !isPage {
		return err
	}
	shown.outOfStep, shown.doubted = c.outOfStep, c.doubted
	pageFacts, err := page.Facts(ctx)
	shown.errors = pageFacts.Errors
	return err
}
