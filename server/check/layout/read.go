package layout

import (
	"context"
	"fmt"
	"image"
	"maps"
	"slices"

	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/texts"
)

type reader struct{ sheet *check.Sheet }

// Reader reads where texts lie.
func Reader(sheet *check.Sheet) texts.Reader { return reader{sheet}.read }

// read suspects texts by their boxes, and then has the pixels say whether they are drawn, and where.
func (r reader) read(ctx context.Context, survey *texts.Survey, wanted []*texts.Text) (map[*texts.Text][]texts.Finding, []*texts.Text, error) {
	wanted = slices.DeleteFunc(slices.Clone(wanted), func(t *texts.Text) bool { return !t.Language })
	cuts, err := r.cuts(ctx, survey, wanted)
	if err != nil {
		return nil, nil, err
	}
	var boxes map[*texts.Text][]texts.PaintedBox
	if r.sheet.Rule(coveredRule).Wanted() {
		if boxes, err = survey.Boxes(ctx, wanted); err != nil {
			return nil, nil, err
		}
	}
	suspects := map[*texts.Text]bool{}
	for _, t := range wanted {
		if _, isCut := cuts[t]; isCut || len(boxes[t]) > 0 || r.isSmall(t) || linesCollide(t) {
			suspects[t] = true
		}
	}
	var pairs [][2]*texts.Text
	if r.sheet.Rule(overlapRule).Wanted() {
		pairs = suspectPairs(survey.Texts, wanted)
	}
	for _, pair := range pairs {
		suspects[pair[0]], suspects[pair[1]] = true, true
	}
	shapes := map[*texts.Text]shape{}
	unread, err := survey.Layers(ctx, slices.Collect(maps.Keys(suspects)), 0, false, func(layer texts.Layer) {
		for _, t := range layer.Texts {
			shapes[t] = shapeOf(t, layer.Probe, survey.Scale)
		}
	})
	if err != nil {
		return nil, nil, err
	}
	covers, err := findCovers(ctx, survey, wanted, boxes, shapes)
	if err != nil {
		return nil, nil, err
	}
	overlaps, err := findOverlaps(ctx, survey, pairs, shapes)
	found := map[*texts.Text][]texts.Finding{}
	for _, t := range wanted {
		area := t.Box().Pixels(survey.Scale)
		if suspects[t] {
			area = shapes[t].box
		}
		if !area.Empty() {
			found[t] = []texts.Finding{cuts[t].finding(t, area, survey.Scale), overlaps[t].finding(t, area), r.size(t, area)}
		}
		if whole := area.Union(covers[t].box); !whole.Empty() {
			found[t] = append(found[t], covers[t].finding(t, whole))
		}
	}
	return found, unread, err
}

func (r reader) isSmall(t *texts.Text) bool {
	gauge := r.sheet.Rule(sizeRule)
	return gauge.Wanted() && !check.Holds(gauge.Limit(), t.DrawnPx)
}

func (r reader) size(t *texts.Text, area image.Rectangle) texts.Finding {
	small := r.isSmall(t)
	return texts.Finding{
		Rule: sizeRule, Value: t.DrawnPx, Slack: t.DrawnPx - *r.sheet.Rule(sizeRule).Limit().Min, Area: area,
		Message: fmt.Sprintf("%s is drawn at %s", t.Quoted(), check.Amount),
		Draw:    func(still *image.NRGBA) *image.NRGBA { return show(still, area, small) },
	}
}
