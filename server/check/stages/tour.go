package stages

import (
	"context"
	"math"
	"slices"

	"github.com/vernier/vernier/server/scene"
)

// tour resizes the last of the fresh loads to each later stage in turn, for as long as the page provably cannot tell that
// from being loaded there, and adds those stages. onLast says that the page still stands on the last that was added.
//
// It stops at the first stage that is past a limit, which is loaded by itself. If that shows the very same, it is trusted from there on.
func (g *gatherer) tour(ctx context.Context, c *camera, stages []stage, fresh []stageLoad) (_ []stageLoad, onLast bool, err error) {
	loaded := fresh[len(fresh)-1]
	trusted := g.suspect != nil && g.suspect.stage == loaded.stage && g.suspect.matches(loaded)
	if trusted {
		fresh[loaded.stage].toured = true
	} else if loaded.stage > 0 {
		return fresh, true, nil
	}
	for to := len(fresh); to < len(stages) && stages[to-1].resizesTo(stages[to]); to++ {
		if ignores, err := c.ignoresSize(ctx); err != nil || !ignores {
			return fresh, true, err
		}
		g.job.Progress(to, 2*len(stages))
		shown := stageLoad{stage: to, name: stages[to].name, toured: true}
		c.stage, c.doubted = shown.name, false
		if err := g.look(ctx, c, &shown, &resizing{stages[to].size(), *g.schedule}); err != nil {
			return fresh, false, err
		}
		if ignores, err := c.ignoresSize(ctx); err != nil || !ignores || len(shown.shots) != len(loaded.shots) {
			return fresh, false, err
		}
		if !trusted && !g.guide.passes(shown.shots) {
			g.suspect = &shown
			return fresh, false, nil
		}
		for i := range shown.shots {
			shown.shots[i].Where.AtMS = loaded.shots[i].Where.AtMS // the same moment of the first loop
		}
		fresh = append(fresh, shown)
	}
	return fresh, true, nil
}

// ignoresSize also asks that every later loop is like the first, which only declared motion with a period promises.
func (c *camera) ignoresSize(ctx context.Context) (bool, error) {
	page, isPage := c.scene.(scene.Page)
	if !isPage || c.motion.Undeclared || (!c.motion.Endless && c.motion.LoopMS != c.motion.SettleMS) {
		return false, nil
	}
	return page.IgnoresSize(ctx)
}

// passes says that a stage's shots are within the tightest limit.
func (g guide) passes(shots []shot) bool {
	if g.fullCanvas {
		return !slices.ContainsFunc(shots, func(s shot) bool { return s.Cover < g.limit })
	}
	pairs := pairsOf(g.reference, shots)
	return !slices.ContainsFunc(measurements, func(m measurement) bool {
		worst, _ := m.worst(pairs, false)
		return math.Abs(m.gap(worst)) > g.limit
	})
}
