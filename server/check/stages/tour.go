package stages

import (
	"context"
	"math"
	"slices"

	"github.com/vernier/vernier/server/scene"
)

// tour resizes the first stage's load to each stage in turn, and back, for as long as the page provably cannot tell that
// from being loaded there. It gives the stages that it has shown so. It stops at the first that is past a limit, so
// that a fault is always found in a load of its own. onLast says that the page stands on the last stage that was shown.
func (g *gatherer) tour(ctx context.Context, c *camera, stages []stage, first stageLoad) (toured []stageLoad, onLast bool, err error) {
	for to := 1; to < len(stages) && stages[to-1].resizesTo(stages[to]); to++ {
		if ignores, err := c.ignoresSize(ctx); err != nil || !ignores {
			return toured, true, err
		}
		g.job.Progress(to, 2*len(stages))
		shown := stageLoad{stage: to, name: stages[to].name, toured: true}
		c.stage, c.doubted = shown.name, false
		if err := g.look(ctx, c, &shown, &resizing{stages[to].size(), *g.schedule}); err != nil {
			return toured, false, err
		}
		// A script may have run meanwhile.
		if ignores, err := c.ignoresSize(ctx); err != nil || !ignores || len(shown.shots) != len(first.shots) || !g.guide.passes(shown.shots) {
			return toured, false, err
		}
		for i := range shown.shots {
			shown.shots[i].Where.AtMS = first.shots[i].Where.AtMS // the same moment of the first loop
		}
		toured = append(toured, shown)
	}
	return toured, true, nil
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
