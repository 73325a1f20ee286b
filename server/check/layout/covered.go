package layout

import (
	"context"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/vernier/vernier/server/check/texts"
)

const (
	// A glyph pixel is lost when a box leaves less than this share of its strength. A veil that leaves more is for contrast to judge.
	lostShare = 0.15
	// A text is covered once it has lost this much of its em square: about half of a letter's ink.
	coveredEm2 = 0.08
)

// cover is the box that hides most of a text. The zero cover is a text that nothing lies over.
type cover struct {
	px2      float64
	box      image.Rectangle // holds the pixels that are lost
	selector string
}

// findCovers draws the texts that boxes meet again, without those boxes, and compares.
func findCovers(
	ctx context.Context, survey *texts.Survey, wanted []*texts.Text, boxes map[*texts.Text][]texts.PaintedBox, shapes map[*texts.Text]shape,
) (map[*texts.Text]cover, error) {
	covers := map[*texts.Text]cover{}
	suspects := slices.DeleteFunc(slices.Clone(wanted), func(t *texts.Text) bool { return len(boxes[t]) == 0 })
	_, err := survey.UncoveredLayers(ctx, suspects, func(layer texts.Layer) {
		for _, t := range layer.Texts {
			covers[t] = coverOf(t, shapes[t], shapeOf(t, layer.Probe, survey.Scale), boxes[t], survey.Scale)
		}
	})
	return covers, err
}

// coverOf blames the smallest of the boxes that account for the most, since a backdrop under the text accounts for as much.
func coverOf(t *texts.Text, seen, whole shape, boxes []texts.PaintedBox, scale float64) (worst cover) {
	smallest := math.Inf(1)
	for _, suspect := range boxes {
		count, box := whole.lostIn(seen, suspect.Edges.Pixels(scale))
		px2 := float64(count) / (scale * scale)
		if px2 >= max(coveredEm2*t.DrawnPx*t.DrawnPx, 3) && (px2 > worst.px2 || (px2 == worst.px2 && suspect.Edges.Area() < smallest)) {
			worst, smallest = cover{px2: px2, box: box, selector: suspect.Selector}, suspect.Edges.Area()
		}
	}
	return worst
}

// lostIn counts the solid pixels within an area that all but vanish in another drawing of the text, and gives their box.
func (s shape) lostIn(seen shape, area image.Rectangle) (count int, box image.Rectangle) {
	area = area.Intersect(s.box)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if s.solid.AlphaAt(x, y).A > 0 && float64(seen.probe.Strength(x, y)) < lostShare*float64(s.probe.Strength(x, y)) {
				count, box = count+1, box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return count, box
}

func (c cover) finding(t *texts.Text, area image.Rectangle) texts.Finding {
	f := texts.Finding{Rule: coveredRule, Value: math.Round(c.px2), Slack: -c.px2, Area: area, Lasting: true, Draw: unmarked}
	if c.px2 > 0 {
		f.Message = fmt.Sprintf("%s is covered by %s, which hides %v px² of its glyphs.", t.Quoted(), c.selector, f.Value)
		f.Draw = func(still *image.NRGBA) *image.NRGBA { return show(still, area, true) }
	}
	return f
}
