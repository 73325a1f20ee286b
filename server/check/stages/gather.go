package stages

import (
	"context"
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
	// outOfStep says that its shots could not be taken at the schedule's own times.
	outOfStep bool
	shots     []shot // one for each time of the schedule, or a single one that stands for all
	errors    []string
	missed    *api.Reason // why it was not measured
}

type gatherer struct {
	job        scene.Job
	restMS     float64
	fullCanvas bool
	schedule   *schedule // made on the first stage that loads
}

func (g *gatherer) gather(ctx context.Context, stages []stage, resize bool) (seen facts, err error) {
	for i, s := range stages {
		g.job.Progress(i, 2*len(stages))
		shown := stageLoad{stage: i, name: s.name}
		if err := g.show(ctx, &shown, s.scene, nil); err != nil {
			return seen, err
		}
		seen.fresh = append(seen.fresh, shown)
	}
	for i, s := range stages {
		from := resizedFrom(stages, seen.fresh, i)
		if !resize || from < 0 {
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

// showResized looks first at the fresh load's telling times, and at all unless it draws the very same boxes there.
func (g *gatherer) showResized(ctx context.Context, fresh stageLoad, from, to stage) (live stageLoad, err error) {
	for _, times := range []schedule{g.schedule.telling(fresh), *g.schedule} {
		live = stageLoad{stage: fresh.stage, name: to.name, from: from.name}
		err = g.show(ctx, &live, from.scene, &resizing{to.size(), times})
		differs := func(p pair) bool { return p.want.Solid != p.got.Solid || p.want.All != p.got.All }
		if err != nil || len(times.passedOver) == 0 || live.missed != nil || !slices.ContainsFunc(pairsOf(fresh.shots, live.shots), differs) {
			break
		}
	}
	return live, err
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

// show fills in a stageLoad. Trouble that is this stage's alone is recorded there, so that the others go on.
func (g *gatherer) show(ctx context.Context, shown *stageLoad, subject api.Scene, resize *resizing) error {
	err := g.load(ctx, shown, subject, resize)
	reason, ok := check.ReasonOf(err)
	if !ok || ctx.Err() != nil || reason.Code == api.Timeout || reason.Code == api.BrowserCrashed {
		return err
	}
	reason.Message = fmt.Sprintf("The stage %q was not measured: %s", shown.name, reason.Message)
	shown.missed, shown.shots = &reason, nil
	return nil
}

func (g *gatherer) load(ctx context.Context, shown *stageLoad, subject api.Scene, resize *resizing) error {
	opened, err := g.job.Open(ctx, subject)
	if err != nil {
		return err
	}
	defer opened.Close()
	page, isPage := opened.(scene.Page)
	shown.isPage = isPage

	c := camera{scene: opened, stage: shown.name, fullCanvas: g.fullCanvas}
	if err := c.settleFrom(ctx, g.restMS); err != nil {
		return err
	}
	if g.schedule == nil {
		if g.schedule, err = c.plan(ctx); err != nil {
			return err
		}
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
	shown.outOfStep = c.outOfStep || subject.View.Clock == api.ClockReal
	pageFacts, err := page.Facts(ctx)
	shown.errors = pageFacts.Errors
	return err
}
