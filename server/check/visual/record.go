package visual

import (
	"context"
	_ "embed"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check/texts"
	"github.com/vernier/vernier/server/scene"
)

//go:embed record.js
var recordSource string

var recordScript = scene.Script{Name: "visual", Source: recordSource}

// recordFormat rises if a record can no longer be read as before. One of another format is passed over.
const recordFormat = 1

// record is what a baseline keeps of its page, so that a change can be explained. It never decides a verdict.
type record struct {
	Format   int          `json:"format"`
	Renderer api.Renderer `json:"renderer"`
	Scale    float64      `json:"scale"`
	// Properties names the values of each of Styles.
	Properties []string   `json:"properties,omitempty"`
	Styles     [][]string `json:"styles,omitempty"`
	// Elements are in document order, and so each comes after its parent.
	Elements []element `json:"elements,omitempty"`
	// Movers are of a strip of moments, which has no Elements.
	Movers []mover `json:"movers,omitempty"`
}

type element struct {
	// Parent is an index, or -1.
	Parent int `json:"parent"`
	// Name is the tag and the id, by which it is known again among its siblings.
	Name     string `json:"name"`
	Selector string `json:"selector"`
	// Box is in CSS px of the canvas.
	Box   texts.Edges `json:"box"`
	Style int         `json:"style"`
	// Content is what it shows of its own, by kind: text, src, value and the like.
	Content map[string]string `json:"content,omitempty"`
}

// mover is an element that an animation or a script moves.
type mover struct {
	Selector string `json:"selector"`
	// Name is its animation's. It is empty for what a script does.
	Name string `json:"name,omitempty"`
	// Facts are such as its duration and easing, or for a script its place at each moment.
	Facts []fact `json:"facts"`
}

type fact struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// describe records the page as it stands or, given a strip, what moved in it.
func describe(ctx context.Context, page scene.Page, masks []string, film *strip) (*record, error) {
	r := &record{Format: recordFormat, Scale: page.Canvas().Scale}
	if film != nil {
		documents, err := scene.Inspect[[]mover](ctx, page, recordScript, "movers")
		for _, document := range documents {
			for _, one := range document.Value {
				one.Selector = document.Frame.Prefix + one.Selector
				r.Movers = append(r.Movers, one)
			}
		}
		return r, err
	}
	documents, err := scene.Inspect[record](ctx, page, recordScript, "elements", append([]string{}, masks...))
	for _, document := range documents {
		r.add(document.Value, document.Frame)
	}
	return r, err
}

// add takes in one document's record.
func (r *record) add(own record, frame scene.Frame) {
	firstElement, firstStyle := len(r.Elements), len(r.Styles)
	r.Properties, r.Styles = own.Properties, append(r.Styles, own.Styles...)
	for _, e := range own.Elements {
		e.Selector, e.Style, e.Box = frame.Prefix+e.Selector, e.Style+firstStyle, e.Box.OnCanvas(frame)
		if e.Parent >= 0 {
			e.Parent += firstElement
		}
		r.Elements = append(r.Elements, e)
	}
}

// isSound guards against a record that was edited or damaged.
func (r *record) isSound() bool {
	for i, e := range r.Elements {
		if e.Parent < -1 || e.Parent >= i || e.Style < 0 || e.Style >= len(r.Styles) {
			return false
		}
	}
	return r.Format == recordFormat && !slices.ContainsFunc(r.Styles, func(style []string) bool { return len(style) != len(r.Properties) })
}

// styleOf gives an element's value of a property, or "" if the record has none.
func (r *record) styleOf(at int, property string) string {
	if column := slices.Index(r.Properties, property); column >= 0 && at >= 0 {
		return r.Styles[r.Elements[at].Style][column]
	}
	return ""
}

// findMasks gives the pixels of every element that some selectors match.
func findMasks(ctx context.Context, job scene.Job, page scene.Page, selectors []string) (masks []image.Rectangle, err error) {
	documents, err := scene.Inspect[[]*[]texts.Edges](ctx, page, recordScript, "masks", selectors)
	if err != nil {
		return nil, err
	}
	for i, selector := range selectors {
		before := len(masks)
		for _, document := range documents {
			if document.Value[i] == nil {
				return nil, api.Problemf(api.Invalid, "masks[%d] is %.80q, which is not a CSS selector", i, selector)
			}
			for _, edges := range *document.Value[i] {
				masks = append(masks, edges.OnCanvas(document.Frame).Pixels(page.Canvas().Scale))
			}
		}
		if len(masks) == before {
			job.Note(fmt.Sprintf("the mask %s matches nothing that is shown", selector))
		}
	}
	return masks, nil
}

func (e element) tag() string {
	tag, _, _ := strings.Cut(e.Name, "#")
	return tag
}

func (e element) isPseudo() bool { return strings.HasPrefix(e.Name, "::") }

func (e element) box() *api.Box {
	return &api.Box{X: e.Box[0], Y: e.Box[1], Width: e.Box.Width(), Height: e.Box.Height()}
}
