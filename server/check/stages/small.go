package stages

import (
	"context"
	"math"
	"slices"

	"github.com/vernier/vernier/server/check/figure"
	"github.com/vernier/vernier/server/scene"
)

// leastSmallSide is the shortest side of a small picture, in px. A pixel is then at most 0.4 vmin.
const leastSmallSide = 250

// shrinkFor is how many times smaller a canvas may be drawn: a power of two that divides both its sides, and at most 4,
// at which a solid line of one pixel still counts as ink.
func shrinkFor(canvas scene.Canvas) int {
	width, height := canvas.Width*canvas.Scale, canvas.Height*canvas.Scale
	for _, by := range []float64{4, 2} {
		if math.Mod(width, by) == 0 && math.Mod(height, by) == 0 && min(width, height)/by >= leastSmallSide {
			return int(by)
		}
	}
	return 1
}

// guide is what a small picture must show to be believed. Any other is taken again at full size.
type guide struct {
	reference []shot
	// limit is the tightest of the rules: the most vmin of a gap or, with fullCanvas, the least percent of cover.
	limit      float64
	fullCanvas bool
}

// believes says that the shot at an index of the schedule is as like the reference's as its pixels can tell,
// and that no error of a pixel at either end could take it past a limit.
func (g guide) believes(index int, small shot) bool {
	if g.fullCanvas {
		return small.Cover == 100 && 100-2*small.pixel >= g.limit
	}
	if index >= len(g.reference) || g.reference[index].Solid.Empty() || small.Solid.Empty() {
		return false
	}
	want := g.reference[index]
	slack := min(2*small.pixel, g.limit-2*small.pixel) + 1e-9
	// A hairline that is solid at full size is faint here, so all ink has to agree too.
	return alike(want.Solid, small.Solid, slack) && alike(want.All, small.All, 2*slack)
}

func alike(a, b figure.Box, slack float64) bool {
	return !slices.ContainsFunc(measurements, func(m measurement) bool { return math.Abs(m.of(a)-m.of(b)) > slack })
}

// takeCheaply takes a stage's shots small until one is not believed.
func (c *camera) takeCheaply(ctx context.Context, index int) (shot, error) {
	if c.guide != nil && !c.doubted {
		small := c.shrink(shrinkFor(c.canvas))
		taken, err := c.take(ctx)
		c.doubted = !c.guide.believes(index, taken)
		if err != nil || !small || !c.doubted {
			return taken, err
		}
	}
	c.shrink(1)
	return c.take(ctx)
}

// shrink says whether pictures will be small.
func (c *camera) shrink(by int) bool {
	page, isPage := c.scene.(scene.Page)
	return isPage && page.Shrink(by) && by > 1
}
