package stages

import (
	"image"
	"math"
	"slices"

	"github.com/vernier/vernier/server/check/figure"
)

// hairBox widens the solid box to hold faint ink that is a thin line, and not a glow. A line of 0.1 vmin is
// solid at 1080p and a third of a pixel on a card, and the drawing is no smaller for that.
func hairBox(layer *image.NRGBA, f figure.Figure) figure.Box {
	const reach = 2 // px to either side at which a hairline has ended
	size := layer.Rect.Size()
	alpha := func(x, y int) int {
		if uint(x) >= uint(size.X) || uint(y) >= uint(size.Y) {
			return 0
		}
		return int(layer.Pix[y*layer.Stride+4*x+3])
	}
	solid, all := f.Solid.In(layer), f.All.In(layer)
	hair := solid
	for y := all.Min.Y; y < all.Max.Y; y++ {
		for x := all.Min.X; x < all.Max.X; x++ {
			if image.Pt(x, y).In(solid) {
				x = solid.Max.X - 1
			} else if a := alpha(x, y); a > 24 && 3*min(max(alpha(x-reach, y), alpha(x+reach, y)), max(alpha(x, y-reach), alpha(x, y+reach))) < a {
				hair = hair.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return figure.BoxOf(hair, size)
}

// pair is the drawing at one time, where it is wanted and where it is judged.
type pair struct {
	want, got       shot
	wantBox, gotBox figure.Box
}

// pairOf picks the boxes to compare: solid ink, but for a side where a hairline is solid in only one of the two,
// and all ink where neither has any that is solid.
func pairOf(want, got shot) pair {
	p := pair{want, got, want.Solid, got.Solid}
	switch {
	case want.Solid.Empty() && got.Solid.Empty():
		p.wantBox, p.gotBox = want.All, got.All
	case want.Solid.Empty():
		p.wantBox = want.hair
	case got.Solid.Empty():
		p.gotBox = got.hair
	default:
		nearest(&p.wantBox.Left, &p.gotBox.Left, want.hair.Left, got.hair.Left)
		nearest(&p.wantBox.Top, &p.gotBox.Top, want.hair.Top, got.hair.Top)
		nearest(&p.wantBox.Right, &p.gotBox.Right, want.hair.Right, got.hair.Right)
		nearest(&p.wantBox.Bottom, &p.gotBox.Bottom, want.hair.Bottom, got.hair.Bottom)
	}
	return p
}

// nearest moves one solid side out to its hairline, if the other's solid side is just there.
func nearest(a, b *float64, hairA, hairB float64) {
	const same = 1 // vmin; three pixels of a card
	switch apart := math.Abs(*a - *b); {
	case math.Abs(hairA-*b) < min(apart, same):
		*a = hairA
	case math.Abs(hairB-*a) < min(apart, same):
		*b = hairB
	}
}

// pairsOf sets settled shots beside settled ones. Where motion never lets up, all shots are used.
func pairsOf(want, got []shot) []pair {
	var taken, settled []pair
	from := settledFrom(want)
	if len(want) == 1 {
		from, want = settledFrom(got), slices.Repeat(want, len(got))
	} else if len(got) == 1 {
		got = slices.Repeat(got, len(want))
	}
	for i := from; i < min(len(want), len(got)); i++ {
		if want[i].Picture == nil || got[i].Picture == nil {
			continue
		}
		taken = append(taken, pairOf(want[i], got[i]))
		if !want[i].unsettled && !got[i].unsettled {
			settled = append(settled, pairOf(want[i], got[i]))
		}
	}
	if len(settled) == 0 {
		return taken
	}
	return settled
}

// settledFrom finds the end of an entrance that a script plays, which declares no end: the drawing then holds
// still for the last shots. It gives the index of the first shot to compare.
func settledFrom(shots []shot) int {
	const holding = 3
	if len(shots) <= holding || !shots[0].scripted {
		return 0
	}
	from := len(shots) - holding
	if slices.ContainsFunc(shots[from:], func(s shot) bool { return s.Solid != shots[from].Solid }) {
		return 0
	}
	return len(shots) - 1
}

// measurement is one of the four numbers of a box.
type measurement struct {
	rule       string
	of         func(figure.Box) float64
	less, more string
	isPlace    bool
}

var measurements = []measurement{
	{rule: "height", of: figure.Box.Height, less: "shorter", more: "taller"},
	{rule: "width", of: figure.Box.Width, less: "narrower", more: "wider"},
	{rule: "center-x", of: figure.Box.CenterX, less: "further left", more: "further right", isPlace: true},
	{rule: "center-y", of: figure.Box.CenterY, less: "higher", more: "lower", isPlace: true},
}

func (m measurement) gap(p pair) float64 { return m.of(p.gotBox) - m.of(p.wantBox) }

// worst gives the pair that is furthest apart, and how many could be compared. With anyPhase, the two may be
// out of step, so it is enough that the boxes around all their shots agree.
func (m measurement) worst(pairs []pair, anyPhase bool) (worst pair, examined int) {
	var wantHull, gotHull figure.Box
	for _, p := range pairs {
		wantHull, gotHull = wantHull.Union(p.wantBox), gotHull.Union(p.gotBox)
		if p.wantBox.Empty() && p.gotBox.Empty() || m.isPlace && (p.wantBox.Empty() || p.gotBox.Empty()) {
			continue
		}
		examined++
		if examined == 1 || math.Abs(m.gap(p)) > math.Abs(m.gap(worst)) {
			worst = p
		}
	}
	if hulls := (pair{worst.want, worst.got, wantHull, gotHull}); anyPhase && math.Abs(m.gap(hulls)) < math.Abs(m.gap(worst)) {
		return hulls, examined
	}
	return worst, examined
}
