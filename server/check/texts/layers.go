package texts

import (
	"cmp"
	"context"
	"image"
	"math"
	"slices"
	"strings"

	"github.com/vernier/vernier/measure"
)

// MaxLayers is how deep texts may lie over each other and still be told apart.
const MaxLayers = 16

// Layer is texts that do not meet, so that a pixel within one's lines can only be its own.
type Layer struct {
	Texts []*Text
	// Probe is the part of the canvas that holds the wanted texts, with these texts in black and in white, and with no other text.
	measure.Probe
	// Seen is the same part of the canvas as a person sees it. Only CloseLayers gives it.
	Seen *image.NRGBA
}

// Pairs gives every two texts that meet, the earlier in the list first.
func Pairs(texts []*Text) (pairs [][2]*Text) {
	boxes, byTop := make([]Edges, len(texts)), make([]int, len(texts))
	for i, t := range texts {
		boxes[i], byTop[i] = t.Box(), i
		boxes[i][3] += fringe
	}
	slices.SortStableFunc(byTop, func(a, b int) int { return cmp.Compare(boxes[a][1], boxes[b][1]) })
	for n, i := range byTop {
		for _, j := range byTop[n+1:] {
			if boxes[j][1] >= boxes[i][3] {
				break
			}
			if boxes[i].Within(boxes[j]).Area() > 0 && texts[i].Meets(texts[j]) {
				pairs = append(pairs, [2]*Text{texts[min(i, j)], texts[max(i, j)]})
			}
		}
	}
	return pairs
}

// joinCopies makes one text of the same words stacked in nearly the same place, which a person reads as one.
func joinCopies(texts []*Text) []*Text {
	leaders := map[*Text]*Text{}
	leader := func(t *Text) *Text {
		for leaders[t] != nil {
			t = leaders[t]
		}
		return t
	}
	for _, pair := range Pairs(texts) {
		first, second := leader(pair[0]), leader(pair[1])
		if first == second || !areCopies(pair[0], pair[1]) {
			continue
		}
		// The one that stands for all is the one that a screen reader is given, else the one drawn last.
		if (first.Exact && !second.Exact) || (first.Exact == second.Exact && second.Unspoken && !first.Unspoken) {
			first, second = second, first
		}
		leaders[first] = second
	}
	for _, t := range texts {
		if front := leader(t); front != t {
			front.Copies, front.Opacity = append(front.Copies, t), max(front.Opacity, t.Opacity)
		}
	}
	return slices.DeleteFunc(texts, func(t *Text) bool { return leaders[t] != nil })
}

func areCopies(a, b *Text) bool {
	const nearEm = 0.4
	if a.Words != b.Words || math.Abs(a.NominalPx-b.NominalPx) > 0.2*a.NominalPx {
		return false
	}
	if !a.Exact || !b.Exact {
		return withoutPart(a.Key) == withoutPart(b.Key)
	}
	one, other := Hull(a.Lines), Hull(b.Lines)
	return math.Hypot(one[0]+one[2]-other[0]-other[2], one[1]+one[3]-other[1]-other[3])/2 <= nearEm*a.NominalPx
}

// withoutPart turns the key or selector of a pseudo-element into its element's.
func withoutPart(name string) string {
	if at := strings.LastIndex(name, "::"); at >= 0 {
		return name[:at]
	}
	return name
}

// stack gives each text the lowest layer in which it meets no other.
func stack(texts []*Text) {
	below := map[*Text][]*Text{}
	for _, pair := range Pairs(texts) {
		below[pair[1]] = append(below[pair[1]], pair[0])
	}
	for _, t := range texts {
		t.layer = 0
		for slices.ContainsFunc(below[t], func(other *Text) bool { return other.layer == t.layer }) {
			t.layer++
		}
	}
}

// Layers draws the wanted texts a layer at a time, with every stroke widened by so many pixels. Those that lie
// deeper than MaxLayers are returned. The probes have a Bare picture only if bare is true.
func (s *Survey) Layers(ctx context.Context, wanted []*Text, widen float64, bare bool, look func(Layer)) (tooDeep []*Text, err error) {
	return s.layers(ctx, wanted, painting{widen: widen, bare: bare, area: s.around(wanted, widen+fringe)}, look)
}

// CloseLayers is Layers with bare, and with the same part of the canvas as a person sees it.
func (s *Survey) CloseLayers(ctx context.Context, wanted []*Text, widen float64, look func(Layer)) (tooDeep []*Text, err error) {
	if len(wanted) == 0 {
		return nil, nil
	}
	area := s.around(wanted, widen)
	var seen *image.NRGBA
	if s.Picture != nil {
		seen = partOf(s.Picture, area)
	} else if seen, err = s.page.PictureOf(ctx, area); err != nil {
		return nil, err
	}
	return s.layers(ctx, wanted, painting{widen: widen, bare: true, area: area}, func(layer Layer) {
		layer.Seen = seen
		look(layer)
	})
}

// Marked pictures the part of the canvas that holds some texts, with those in a colour and widened, and all else as it is.
func (s *Survey) Marked(ctx context.Context, wanted []*Text, widen float64, color string) (marked *image.NRGBA, err error) {
	marks := map[string][]int{}
	for _, t := range wanted {
		marks[t.document] = append(marks[t.document], t.index)
	}
	if _, err = s.page.Inspect(ctx, script, "paintAlone", marks, widen/s.Scale, color); err == nil {
		marked, err = s.page.PictureOf(ctx, s.around(wanted, widen))
	}
	if err == nil {
		_, err = s.page.Inspect(ctx, script, "unpaintTexts")
	}
	return marked, err
}

// around holds some texts and a little of their background, in pixels.
func (s *Survey) around(texts []*Text, widen float64) (area image.Rectangle) {
	for _, t := range texts {
		area = area.Union(t.Box().Pixels(s.Scale))
	}
	return area.Inset(-2 * int(widen))
}

// UncoveredLayers is Layers without what the boxes that Boxes gave paint.
func (s *Survey) UncoveredLayers(ctx context.Context, wanted []*Text, look func(Layer)) (tooDeep []*Text, err error) {
	return s.layers(ctx, wanted, painting{uncovered: true, area: s.around(wanted, fringe)}, look)
}

type painting struct {
	widen           float64
	bare, uncovered bool
	area            image.Rectangle // the part of the canvas that is pictured
}

// layersIn gives, by document, the index and the layer of each text that may reach into an area. Restyling the rest would only cost time.
func (s *Survey) layersIn(area image.Rectangle) map[string][][2]int {
	marks := map[string][][2]int{}
	for _, t := range s.Texts {
		if t.Box().Pixels(s.Scale).Inset(-int(max(t.DrawnPx, fringe) * s.Scale)).Overlaps(area) {
			for _, one := range append([]*Text{t}, t.Copies...) {
				marks[one.document] = append(marks[one.document], [2]int{one.index, t.layer})
			}
		}
	}
	for _, t := range s.behind {
		marks[t.document] = append(marks[t.document], [2]int{t.index, MaxLayers})
	}
	return marks
}

func (s *Survey) layers(ctx context.Context, wanted []*Text, how painting, look func(Layer)) (tooDeep []*Text, err error) {
	if len(wanted) == 0 {
		return nil, nil
	}
	stack(s.Texts)
	var layers [MaxLayers]Layer
	for _, t := range wanted {
		if t.layer < MaxLayers {
			layers[t.layer].Texts = append(layers[t.layer].Texts, t)
		} else {
			tooDeep = append(tooDeep, t)
		}
	}
	_, err = s.page.Inspect(ctx, script, "markTexts", s.layersIn(how.area), how.widen/s.Scale)
	paint := func(layer int, color string) (picture *image.NRGBA) {
		if err == nil {
			_, err = s.page.Inspect(ctx, script, "paintTexts", layer, color, how.uncovered)
		}
		if err == nil {
			picture, err = s.page.PictureOf(ctx, how.area)
		}
		return picture
	}
	var without *image.NRGBA
	if how.bare {
		without = paint(-1, "transparent")
	}
	for i, layer := range layers {
		if len(layer.Texts) == 0 {
			continue
		}
		layer.Probe = measure.Probe{Bare: without, Black: paint(i, "black"), White: paint(i, "white")}
		if err != nil {
			return nil, err
		}
		look(layer)
	}
	if err == nil {
		_, err = s.page.Inspect(ctx, script, "unpaintTexts")
	}
	return tooDeep, err
}
