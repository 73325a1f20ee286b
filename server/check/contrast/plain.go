package contrast

import (
	"context"
	"image"
	"image/color"
	"slices"

	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/server/check/texts"
)

// marker is a colour that no page is likely to have a tint of.
var marker = color.NRGBA{R: 203, G: 7, B: 251, A: 255}

// readPlain judges the texts that a picture shows to be what most are: of one known colour, with nothing over them.
// On a flat colour that takes one picture, and on anything else a second, without them.
func (r *reader) readPlain(
	ctx context.Context, survey *texts.Survey, wanted []*texts.Text, characters map[*texts.Text][]texts.Edges,
) (map[*texts.Text]character, error) {
	overlaid := map[*texts.Text]bool{}
	for _, pair := range texts.Pairs(survey.Texts) {
		if pair[0].Exact && pair[1].Exact {
			overlaid[pair[0]], overlaid[pair[1]] = true, true
		}
	}
	likely := slices.DeleteFunc(slices.Clone(wanted), func(t *texts.Text) bool {
		return !t.Exact || !t.Upright || t.Color == nil || t.Opacity < 1 || t.Shadowed || len(t.Copies) > 0 || overlaid[t] || r.notPlain[t.Key]
	})
	plain := map[*texts.Text]character{}
	if len(likely) == 0 {
		return plain, nil
	}
	marked, err := survey.Marked(ctx, likely, widenPx, hex(marker))
	if err != nil {
		return nil, err
	}
	settle := func(find glyphFinder) {
		likely = slices.DeleteFunc(likely, func(t *texts.Text) bool {
			worst, is := worstPlainCharacter(find, t, characters[t], survey.Scale)
			if is {
				plain[t] = worst
			}
			return is
		})
	}
	settle(func(cell, around image.Rectangle) (measure.MarkedGlyph, bool) {
		return measure.FindMarked(marked, cell, around, marker)
	})
	if len(likely) == 0 {
		return plain, nil
	}
	bare, err := survey.Marked(ctx, likely, widenPx, "transparent")
	if err != nil {
		return nil, err
	}
	settle(func(cell, _ image.Rectangle) (measure.MarkedGlyph, bool) {
		return measure.FindMarkedOn(marked, bare, cell, marker)
	})
	for _, t := range likely {
		r.notPlain[t.Key] = true
	}
	return plain, nil
}

// glyphFinder reads a marked glyph, and says whether the marker and the background account for all that is there.
type glyphFinder func(cell, around image.Rectangle) (measure.MarkedGlyph, bool)

func worstPlainCharacter(find glyphFinder, t *texts.Text, boxes []texts.Edges, scale float64) (worst character, plain bool) {
	const whole = 254 // allowing for a level of rounding
	var all image.Rectangle
	window := t.Window.Pixels(scale)
	for _, box := range boxes {
		uncut := cellOf(box, scale)
		cell := uncut.Intersect(window)
		if cell.Empty() || box.Area() == 0 {
			continue
		}
		// A widened glyph can fill its cell, so the background is sought a row further up and down.
		around := image.Rect(cell.Min.X, cell.Min.Y-1, cell.Max.X, cell.Max.Y+1).Intersect(window)
		glyph, blends := find(cell, around)
		side := min(glyph.Box.Dx(), glyph.Box.Dy())
		uncovered := glyph.Strength >= whole || (side <= thinPx && float64(glyph.Strength) >= nearlyWhole*255)
		switch {
		case cell != uncut && (!blends || !uncovered) && cell.Dx()*cell.Dy()*2 < uncut.Dx()*uncut.Dy():
			continue // too little of it is in the window to tell
		case !blends || !uncovered:
			return worst, false
		case side <= widenPx:
			continue
		}
		contrast := glyph.Contrast(*t.Color)
		if all.Empty() || contrast.Ratio < worst.Ratio {
			worst = character{Contrast: contrast, box: glyph.Box}
		}
		all, plain = all.Union(glyph.Box), plain || glyph.Strength >= whole
	}
	worst.text = all
	return worst, plain
}
