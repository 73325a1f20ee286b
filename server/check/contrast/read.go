package contrast

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"slices"

	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/texts"
)

const (
	widenPx = 2 // pixels of the picture: one on each side of every stroke

	largePx, largeBoldPx = 24, 18.66
	sizeRoundingPx       = 0.005

	// edgeOn is the squash below which a face is turned too far away to be read, or to cover a pixel whole.
	edgeOn = 0.3
	// Of a glyph that shows less than hiddenShare of its strength, only a trace gets through what covers it.
	// Under a dialog, a menu or a fixed bar, anything less than clearShare is their doing.
	hiddenShare, clearShare = 0.08, 0.95
	// A glyph no wider than thinPx counts as covering a pixel if it covers nearlyWhole of one.
	thinPx, nearlyWhole = 3 * widenPx, 0.85
)

type reader struct {
	sheet *check.Sheet
	theme appliedTheme
	// notPlain are the keys of the texts that readPlain has failed to settle.
	notPlain map[string]bool
}

func newReader(sheet *check.Sheet) reader { return reader{sheet: sheet, notPlain: map[string]bool{}} }

// Reader reads the contrast of texts on a page that has no host.
func Reader(sheet *check.Sheet) texts.Reader {
	r := newReader(sheet)
	return r.read
}

func ruleOf(t *texts.Text) string {
	if px := t.NominalPx + sizeRoundingPx; px >= largePx || (t.Bold && px >= largeBoldPx) {
		return largeRule
	}
	return smallRule
}

func (r *reader) read(ctx context.Context, survey *texts.Survey, wanted []*texts.Text) (map[*texts.Text][]texts.Finding, []*texts.Text, error) {
	wanted = slices.DeleteFunc(slices.Clone(wanted), func(t *texts.Text) bool {
		return !t.Language || t.Squash < edgeOn || !r.sheet.Rule(ruleOf(t)).Wanted()
	})
	characters, err := survey.Characters(ctx, wanted)
	if err != nil {
		return nil, nil, err
	}
	plain, err := r.readPlain(ctx, survey, wanted, characters)
	if err != nil {
		return nil, nil, err
	}
	found := map[*texts.Text][]texts.Finding{}
	for t, worst := range plain {
		found[t] = []texts.Finding{r.finding(t, worst, survey.Scale)}
	}
	wanted = slices.DeleteFunc(wanted, func(t *texts.Text) bool { return found[t] != nil })
	var invisible []*texts.Text
	tooDeep, err := survey.CloseLayers(ctx, wanted, widenPx, func(layer texts.Layer) {
		for _, t := range layer.Texts {
			if worst, drawn := worstCharacter(survey, layer, t, characters[t]); drawn {
				found[t] = []texts.Finding{r.finding(t, worst, survey.Scale)}
			} else if t.AwaitsFont {
				invisible = append(invisible, t)
			}
		}
	})
	return found, append(tooDeep, invisible...), err
}

// character is the least legible one of a text.
type character struct {
	measure.Contrast
	// box holds the character, and text all that show. They are in pixels.
	box, text image.Rectangle
}

func worstCharacter(survey *texts.Survey, layer texts.Layer, t *texts.Text, boxes []texts.Edges) (worst character, drawn bool) {
	probe := layer.Probe
	paint := measure.Paint{Color: t.Color, Outlined: t.Outlined || len(t.Copies) > 0}
	if len(t.Copies) > 0 {
		paint.Color = nil
	}
	var all image.Rectangle
	_, fullest := probe.Glyphs(t.Box().Pixels(survey.Scale))
	for _, cell := range cellsOf(t, boxes, probe, survey.Scale) {
		box, strength := probe.Glyphs(cell)
		// Anything thinner is the fringe of a neighbour, or of a character that is all but covered.
		if min(box.Dx(), box.Dy()) <= widenPx || isCovered(t, box, strength, survey.Scale) {
			continue
		}
		contrast := probe.CharacterContrast(layer.Seen, box, strength, filledOut(paint, box, strength, fullest))
		all = all.Union(box)
		if !drawn || contrast.Ratio < worst.Ratio {
			worst, drawn = character{Contrast: contrast, box: box}, true
		}
	}
	worst.text = all
	return worst, drawn
}

// filledOut makes up for a dot or a hairline that falls just short of covering a pixel, even when widened.
func filledOut(paint measure.Paint, box image.Rectangle, strength, fullest int) measure.Paint {
	if c := paint.Color; c != nil && min(box.Dx(), box.Dy()) <= thinPx && float64(strength) >= nearlyWhole*float64(fullest) {
		paint.Color = &[4]float64{c[0], c[1], c[2], c[3] * float64(max(fullest, strength)) / float64(strength)}
	}
	return paint
}

// cellsOf gives an area for each character, in pixels. Where the DOM does not place them, the pixels do.
func cellsOf(t *texts.Text, boxes []texts.Edges, probe measure.Probe, scale float64) (cells []image.Rectangle) {
	if !t.Exact {
		const characterEm = 0.6
		return probe.Cells(t.Box().Pixels(scale), max(2*widenPx, int(characterEm*t.DrawnPx*scale)))
	}
	window := t.Window.Pixels(scale)
	for _, box := range boxes {
		cells = append(cells, cellOf(box, scale).Intersect(window))
	}
	return cells
}

// cellOf gives the pixels of a character's box once its glyph is widened.
func cellOf(box texts.Edges, scale float64) image.Rectangle {
	cell := box.Pixels(scale)
	cell.Min.Y, cell.Max.Y = cell.Min.Y-widenPx/2, cell.Max.Y+widenPx/2
	return cell
}

func isCovered(t *texts.Text, box image.Rectangle, strength int, scale float64) bool {
	share := float64(strength) / (255 * t.Opacity)
	under := func(cover texts.Edges) bool { return cover.Pixels(scale).Overlaps(box) }
	return share < hiddenShare || (share < clearShare && slices.ContainsFunc(t.Covers, under))
}

func (r *reader) finding(t *texts.Text, worst character, scale float64) texts.Finding {
	f := texts.Finding{Rule: ruleOf(t), Value: worst.Ratio, Area: worst.text}
	limit, credit := r.sheet.Rule(f.Rule).Limit(), ""
	f.Slack = worst.Ratio - *limit.Min
	if f.Slack < 0 {
		credit = r.theme.credit(worst.Text, worst.Back)
	}
	f.Message = fmt.Sprintf("%s is %s on %s%s, a contrast of %s", t.Quoted(), hex(worst.Text), hex(worst.Back), credit, check.Amount)
	f.Draw = func(still *image.NRGBA) *image.NRGBA { return draw(still, worst, f.Slack < 0, scale) }
	switch {
	case t.Disabled:
		f.Exempt, f.Message = true, t.Quoted()+" is exempt: it belongs to a disabled control."
	case t.Unspoken && worst.Text == worst.Back:
		f.Exempt, f.Message = true, t.Quoted()+" is exempt: it is hidden from the eye and from screen readers alike."
	}
	if f.Exempt {
		f.Slack = exemptSlack
	}
	return f
}

// exemptSlack is more than any ratio has, so that a state in which a control is enabled counts over one in which it is not.
const exemptSlack = 100

func hex(c color.NRGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }
