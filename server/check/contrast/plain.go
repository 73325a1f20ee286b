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

// readPlain judges from one picture the texts that it shows to be what most are: one known colour on a flat one, with nothing over them.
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
	for _, t := range likely {
		if worst, is := worstPlainCharacter(marked, t, characters[t], survey.Scale); is {
			plain[t] = worst
		} else {
			r.notPlain[t.Key] = true
		}
	}
	return plain, nil
}

func worstPlainCharacter(marked *image.NRGBA, t *texts.Text, boxes []texts.Edges, scale float64) (worst character, plain bool) {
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
		glyph, flat := measure.FindMarked(marked, cell, around, marker)
		side := min(glyph.Box.Dx(), glyph.Box.Dy())
		uncovered := glyph.Strength >= whole || (side <= thinPx && float64(glyph.Strength) >= nearlyWhole*255)
		switch {
		case cell != uncut && (!flat || !uncovered) && cell.Dx()*cell.Dy()*2 < uncut.Dx()*uncut.Dy():
			continue // too little of it is in the window to tell
		case !flat || !uncovered:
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
