package texts

import (
	"context"
	"image"
	"strings"

	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/server/scene"
)

// Survey is the texts on the canvas at one moment. It is good only while the page is held at that moment.
type Survey struct {
	Texts []*Text
	// Scale is the pixels that a picture has for each CSS px.
	Scale float64
	// Picture is the canvas as a person sees it. Under SparePictures it may be nil.
	Picture *image.NRGBA

	// Untouched says that nothing has been done to the page but scrolling.
	Untouched bool

	page  scene.Page
	scope scope
	// Of these only the key and the looks are known.
	away, behind, unpainted []*Text // scrolling would show them; a modal dialog is open; they have no colour
}

// foundDocument is what findTexts returns.
type foundDocument struct {
	Name string
	Away []struct {
		Key, Looks string
		Behind     bool
	}
	Texts []struct {
		Text
		Unpainted, Behind bool
	}
	Frames []foundIframe
}

// foundIframe is what the document around an iframe does to all that is in it.
type foundIframe struct {
	Selector          string
	Opacity           float64
	Recolored, Behind bool
}

func find(ctx context.Context, page scene.Page, withSettings bool, within scope) (*Survey, error) {
	canvas := page.Canvas()
	documents, err := scene.Inspect[foundDocument](ctx, page, script, "findTexts", canvas.Width, canvas.Height, withSettings, within)
	if err != nil {
		return nil, err
	}
	s := &Survey{page: page, scope: within, Scale: canvas.Scale}
	iframes := map[string]foundIframe{"": {Opacity: 1}}
	for i, document := range documents {
		prefix := document.Frame.Prefix
		around, known := iframes[prefix]
		if i == 0 {
			around = iframes[""]
		} else if !known {
			continue // its iframe is not drawn
		}
		for _, iframe := range document.Value.Frames {
			iframes[prefix+iframe.Selector+" >>> "] = foundIframe{
				Opacity: around.Opacity * iframe.Opacity, Recolored: around.Recolored || iframe.Recolored, Behind: around.Behind || iframe.Behind,
			}
		}
		s.add(document, around, Edges{0, 0, canvas.Width, canvas.Height})
	}
	s.Texts = joinCopies(s.Texts)
	return s, nil
}

func (s *Survey) add(document scene.Answer[foundDocument], around foundIframe, canvas Edges) {
	iframe := document.Frame
	for i, found := range document.Value.Away {
		t := &Text{Key: iframe.Prefix + found.Key, Looks: found.Looks, document: document.Value.Name, index: len(document.Value.Texts) + i, iframe: iframe}
		if found.Behind || around.Behind {
			s.behind = append(s.behind, t)
		} else {
			s.away = append(s.away, t)
		}
	}
	for index, found := range document.Value.Texts {
		t := &found.Text
		t.Key, t.document, t.index, t.iframe = iframe.Prefix+t.Key, document.Value.Name, index, iframe
		if found.Unpainted || len(found.Lines) == 0 {
			s.unpainted = append(s.unpainted, t)
			continue
		}
		if found.Behind || around.Behind {
			if t.Language && !t.Disabled {
				s.behind = append(s.behind, t)
			}
			continue
		}
		t.DrawnPx, t.NominalPx, t.Opacity = t.DrawnPx*iframe.ScaleY, t.NominalPx*iframe.ScaleY, t.Opacity*around.Opacity
		if around.Recolored {
			t.Color = nil
		}
		for _, all := range [][]Edges{t.Lines, t.Covers} {
			for i := range all {
				all[i].place(iframe)
			}
		}
		t.Bounds.place(iframe)
		t.Reach.place(iframe)
		t.Window.place(iframe)
		t.Window = t.Window.Within(canvas)
		switch {
		case len(t.Shown()) > 0:
			s.Texts = append(s.Texts, t)
		case t.Language && !t.Disabled && Hull(t.Lines).Within(t.Reach).Area() > 0:
			s.away = append(s.away, t)
		}
	}
}

// ask puts one of the script's questions about some texts, and gives each one's answer.
func ask[T any](ctx context.Context, s *Survey, question string, about []*Text, args ...any) (map[*Text]T, error) {
	indexes, asked, answers := map[string][]int{}, map[string][]*Text{}, map[*Text]T{}
	if len(about) == 0 {
		return answers, nil
	}
	for _, t := range about {
		indexes[t.document], asked[t.document] = append(indexes[t.document], t.index), append(asked[t.document], t)
	}
	documents, err := scene.Inspect[struct {
		Name    string
		Answers []T
	}](ctx, s.page, script, question, append([]any{indexes}, args...)...)
	for _, document := range documents {
		for i, answer := range document.Value.Answers {
			if texts := asked[document.Value.Name]; i < len(texts) {
				answers[texts[i]] = answer
			}
		}
	}
	return answers, err
}

// Selectors names texts. Making one takes a search of the document, so ask only for those that are shown to the user.
func (s *Survey) Selectors(ctx context.Context, of []*Text) (map[*Text]string, error) {
	selectors, err := ask[string](ctx, s, "selectors", of)
	for t, selector := range selectors {
		selectors[t] = t.iframe.Prefix + selector
	}
	return selectors, err
}

// Cutters names what sets each side of some texts' Bounds. "" is the page's own viewport.
func (s *Survey) Cutters(ctx context.Context, of []*Text) (map[*Text][4]string, error) {
	cutters, err := ask[[4]string](ctx, s, "cutters", of)
	for t, sides := range cutters {
		for side, selector := range sides {
			sides[side] = strings.TrimSuffix(t.iframe.Prefix+selector, " >>> ")
		}
		cutters[t] = sides
	}
	return cutters, err
}

// PaintedBox is a box that paints something where a text is.
type PaintedBox struct {
	Edges    Edges
	Selector string
}

// Boxes gives the boxes that meet some texts and are not meant to hide them. Only pixels can tell which lie above.
func (s *Survey) Boxes(ctx context.Context, of []*Text) (map[*Text][]PaintedBox, error) {
	found, err := ask[[]PaintedBox](ctx, s, "boxes", of, s.Untouched)
	for t, boxes := range found {
		for i := range boxes {
			boxes[i].Edges.place(t.iframe)
			boxes[i].Selector = t.iframe.Prefix + boxes[i].Selector
		}
	}
	return found, err
}

// Characters gives the box of each character of the texts that are Exact. It also takes Color from those that turn
// out to begin in another.
func (s *Survey) Characters(ctx context.Context, of []*Text) (map[*Text][]Edges, error) {
	found, err := ask[struct {
		Boxes     []Edges
		TwoColors bool
	}](ctx, s, "characters", of)
	boxes := map[*Text][]Edges{}
	for t, characters := range found {
		for i := range characters.Boxes {
			characters.Boxes[i].place(t.iframe)
		}
		boxes[t] = characters.Boxes
		if characters.TwoColors {
			t.Color = nil
		}
	}
	return boxes, err
}

// moved gives those of some texts that no longer look as they do in Picture.
func (s *Survey) moved(ctx context.Context, of []*Text) (moved []*Text, err error) {
	now, err := s.page.Picture(ctx)
	if err != nil {
		return nil, err
	}
	for _, t := range of {
		area := t.Box().Pixels(s.Scale)
		if measure.Differ(measure.Crop(s.Picture, area), measure.Crop(now, area), 0).Pixels > 0 {
			moved = append(moved, t)
		}
	}
	return moved, nil
}
