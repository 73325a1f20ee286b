package layout

import (
	"context"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/server/check/texts"
)

const (
	// A glyph pixel is solid from this strength. Text under a frosted bar, or a watermark, has none that are.
	solidStrength = 0.35 * 255
	// A glyph pixel shows from this share of its text's opacity.
	shownShare = 0.1
	// Two texts overlap when they share this much of the smaller one's em square: about a fifth of a letter's ink,
	// and more than a descender that touches the line below.
	overlapEm2 = 0.03
)

// shape is where a text's glyphs show, in pixels.
type shape struct {
	box   image.Rectangle
	solid *image.Alpha
	probe measure.Probe
}

func shapeOf(t *texts.Text, probe measure.Probe, scale float64) (s shape) {
	alpha := 1.0
	if t.Color != nil {
		alpha = t.Color[3]
	}
	s.probe = probe
	s.solid = image.NewAlpha(t.Box().Pixels(scale).Intersect(probe.Black.Rect))
	for _, line := range t.Shown() {
		box, strength := probe.Glyphs(line.Pixels(scale))
		// One row or column can be a neighbour's.
		if float64(strength) < shownShare*255*t.Opacity || min(box.Dx(), box.Dy()) < 2 {
			continue
		}
		s.box = s.box.Union(box)
		for y := box.Min.Y; y < box.Max.Y; y++ {
			for x := box.Min.X; x < box.Max.X; x++ {
				if alpha*float64(probe.Strength(x, y)) >= solidStrength {
					s.solid.Pix[s.solid.PixOffset(x, y)] = 255
				}
			}
		}
	}
	return s
}

// shared counts the pixels that are solid in both shapes, and gives their box.
func (s shape) shared(other shape) (count int, box image.Rectangle) {
	both := s.box.Intersect(other.box)
	for y := both.Min.Y; y < both.Max.Y; y++ {
		for x := both.Min.X; x < both.Max.X; x++ {
			if s.solid.AlphaAt(x, y).A > 0 && other.solid.AlphaAt(x, y).A > 0 {
				count, box = count+1, box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return count, box
}

// suspectPairs gives the texts that meet, each pair with the one that answers for it last: the later in the document.
func suspectPairs(all, wanted []*texts.Text) [][2]*texts.Text {
	isWanted := map[*texts.Text]bool{}
	for _, t := range wanted {
		isWanted[t] = true
	}
	return slices.DeleteFunc(texts.Pairs(all), func(pair [2]*texts.Text) bool { return !pair[0].Language || !isWanted[pair[1]] })
}

// linesCollide says whether a text's own lines are set so close that a third of one lies over the next.
func linesCollide(t *texts.Text) bool {
	lines := t.Shown()
	for i := 1; i < len(lines) && t.Upright; i++ {
		if shared := lines[i].Within(lines[i-1]); shared.Width() > t.DrawnPx && shared.Height() > 0.35*t.DrawnPx {
			return true
		}
	}
	return false
}

// overlap is the most that a text shares with another. The zero overlap is a text that stands clear.
type overlap struct {
	px2   float64
	box   image.Rectangle
	other *texts.Text
	name  string
}

func findOverlaps(ctx context.Context, survey *texts.Survey, pairs [][2]*texts.Text, shapes map[*texts.Text]shape) (map[*texts.Text]overlap, error) {
	overlaps := map[*texts.Text]overlap{}
	var others []*texts.Text
	for _, pair := range pairs {
		count, box := shapes[pair[0]].shared(shapes[pair[1]])
		px2, em := float64(count)/(survey.Scale*survey.Scale), min(pair[0].DrawnPx, pair[1].DrawnPx)
		if px2 >= max(overlapEm2*em*em, 3) && px2 > overlaps[pair[1]].px2 {
			overlaps[pair[1]], others = overlap{px2: px2, box: box, other: pair[0]}, append(others, pair[0])
		}
	}
	names, err := survey.Selectors(ctx, others)
	for t, o := range overlaps {
		o.name = names[o.other]
		overlaps[t] = o
	}
	return overlaps, err
}

func (o overlap) finding(t *texts.Text, area image.Rectangle) texts.Finding {
	f := texts.Finding{Rule: overlapRule, Area: area, Draw: func(still *image.NRGBA) *image.NRGBA { return show(still, area.Union(o.box), true) }}
	switch {
	case o.other != nil:
		f.Value, f.Slack = math.Round(o.px2), -o.px2
		f.Message = fmt.Sprintf("%s and %s (%s) are drawn over each other, on %v px².", t.Quoted(), o.other.Quoted(), o.name, f.Value)
	case linesCollide(t):
		f.Value, f.Slack = float64(len(t.Shown())), -1
		f.Message = fmt.Sprintf("The %v lines of %s are drawn over each other; raise its line-height.", f.Value, t.Quoted())
	default:
		f.Draw = unmarked
	}
	return f
}
