package layout

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/check/texts"
)

// cut is how far a text reaches past its bounds. The zero cut is a text that is whole.
type cut struct {
	px     float64
	side   int
	lost   texts.Edges // holds the characters that are cut
	cutter string
}

// cutOf measures boxes of a text's ink against its bounds.
func cutOf(t *texts.Text, boxes []texts.Edges) (c cut) {
	// A character's box is wider than its ink, and a turned one's much more so.
	forgiven := max(1, 0.1*t.DrawnPx)
	if !t.Upright {
		forgiven = 0.4 * t.DrawnPx
	}
	var lost []texts.Edges
	for _, box := range boxes {
		past := []float64{t.Bounds[0] - box[0], t.Bounds[1] - box[1], box[2] - t.Bounds[2], box[3] - t.Bounds[3]}
		if most := slices.Max(past); most > forgiven {
			lost = append(lost, box)
			if most > c.px {
				c.px, c.side = most, slices.Index(past, most)
			}
		}
	}
	if len(lost) > 0 {
		c.lost = texts.Hull(lost)
	}
	return c
}

// cuts looks at lines first and then at characters, since a line's box can end in spaces.
func (r reader) cuts(ctx context.Context, survey *texts.Survey, wanted []*texts.Text) (map[*texts.Text]cut, error) {
	suspects := slices.DeleteFunc(slices.Clone(wanted), func(t *texts.Text) bool {
		return !r.sheet.Rule(clippedRule).Wanted() || !t.Exact || cutOf(t, t.Lines).px == 0
	})
	characters, charactersErr := survey.Characters(ctx, suspects)
	cutters, err := survey.Cutters(ctx, suspects)
	cuts := map[*texts.Text]cut{}
	for _, t := range suspects {
		if c := cutOf(t, characters[t]); c.px > 0 {
			c.cutter = cmp.Or(cutters[t][c.side], "the viewport")
			cuts[t] = c
		}
	}
	return cuts, cmp.Or(charactersErr, err)
}

func (c cut) finding(t *texts.Text, area image.Rectangle, scale float64) texts.Finding {
	f := texts.Finding{Rule: clippedRule, Value: math.Round(10*c.px) / 10, Slack: -c.px, Area: area, Passing: true, Draw: unmarked}
	if c.px > 0 {
		f.Message = fmt.Sprintf("%s is cut off: it reaches %v px past the %s edge of %s.", t.Quoted(), f.Value, sideNames[c.side], c.cutter)
		f.Draw = func(still *image.NRGBA) *image.NRGBA {
			picture.Fill(still, c.lost.Pixels(scale), picture.Translucent(picture.Fault, 90))
			return show(still, area.Union(c.lost.Pixels(scale)), true)
		}
	}
	return f
}
