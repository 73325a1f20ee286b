// Package texts finds the texts of a page, shows which pixels are whose glyphs, and follows each text through the
// frames of its states. The number of pictures that it takes depends on how deep texts overlap, not on how many there are.
// It is not meant for users.
package texts

import (
	"image"
	"math"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/scene"
)

// Edges are left, top, right and bottom, in CSS px of the canvas.
type Edges [4]float64

// Width is negative for edges that hold nothing.
func (e Edges) Width() float64 { return e[2] - e[0] }

// Height is negative for edges that hold nothing.
func (e Edges) Height() float64 { return e[3] - e[1] }

// Area is 0 for edges that hold nothing.
func (e Edges) Area() float64 { return max(e.Width(), 0) * max(e.Height(), 0) }

// Within is the part inside other.
func (e Edges) Within(other Edges) Edges {
	return Edges{max(e[0], other[0]), max(e[1], other[1]), min(e[2], other[2]), min(e[3], other[3])}
}

// Pixels holds every pixel that the edges touch in a picture with scale pixels to a CSS px.
func (e Edges) Pixels(scale float64) image.Rectangle {
	if e.Area() == 0 {
		return image.Rectangle{}
	}
	return image.Rect(int(math.Floor(e[0]*scale)), int(math.Floor(e[1]*scale)), int(math.Ceil(e[2]*scale)), int(math.Ceil(e[3]*scale)))
}

// OnCanvas turns edges in a document's viewport into the canvas's.
func (e Edges) OnCanvas(iframe scene.Frame) Edges {
	box := iframe.Box(api.Box{X: e[0], Y: e[1], Width: e.Width(), Height: e.Height()})
	return Edges{box.X, box.Y, box.X + box.Width, box.Y + box.Height}
}

func (e *Edges) place(iframe scene.Frame) { *e = e.OnCanvas(iframe) }

// Hull holds all of some edges, of which there must be one.
func Hull(all []Edges) Edges {
	hull := all[0]
	for _, e := range all[1:] {
		hull = Edges{min(hull[0], e[0]), min(hull[1], e[1]), max(hull[2], e[2]), max(hull[3], e[3])}
	}
	return hull
}

// Text is the glyphs of one element's own text nodes, of a form control, or of a pseudo-element.
type Text struct {
	// Key finds it again in another frame, or in a fresh load.
	Key   string
	Words string
	// Lines hold its ink. Unless Exact they are only the room in which it lies somewhere.
	Lines []Edges
	Exact bool
	// Window is what the boxes around it let show now, and Bounds what they ever will, without saying that there is more.
	Window, Bounds Edges
	// Reach is what scrolling can bring into the window.
	Reach Edges
	// Covers are the dialogs, menus and fixed bars whose boxes it meets, whether above or below them.
	Covers []Edges
	// Overlaid says that one of them is above it.
	Overlaid bool
	// Veiled says that that one fills the viewport, so that no scrolling frees the text.
	Veiled bool
	// Looks changes when CSS gives it other colours or words.
	Looks string
	// Setting changes when CSS gives other looks or places to what is painted around it. It is known only under SparePictures.
	Setting string

	// DrawnPx is the font size after transforms. NominalPx leaves perspective out of it.
	DrawnPx, NominalPx float64
	Bold               bool
	// Upright is false for text that is turned, flipped or vertical, whose Lines are then wider than its ink.
	Upright bool
	// Squash is 1 for text seen from the front, and 0 for text seen from its edge.
	Squash float64

	// Color is red, green and blue in levels, and alpha to 1. It is nil unless CSS states the one colour that shows.
	Color    *[4]float64
	Opacity  float64
	Outlined bool
	Shadowed bool

	// Language is false for symbols and icons.
	Language bool
	// Disabled says that it is part of a disabled control, or labels one.
	Disabled bool
	// Ignored says that it is inside a match of the request's ignore.
	Ignored bool
	// Unspoken says that it is hidden from screen readers.
	Unspoken bool
	// Animated says that one-shot motion is changing it, or a box around it.
	Animated bool
	// Looping says the same of an endless animation.
	Looping bool
	// Pinned says that it stays on the screen as the page scrolls.
	Pinned bool
	// AwaitsFont says that its font is still loading.
	AwaitsFont bool
	// Copies are the same words in nearly the same place, as in extruded text.
	Copies []*Text `json:"-"`

	document string
	index    int
	iframe   scene.Frame
	layer    int
}

// Shown is the part of each line that is within the window.
func (t *Text) Shown() (lines []Edges) {
	for _, line := range t.Lines {
		if part := line.Within(t.Window); part.Area() > 0 {
			lines = append(lines, part)
		}
	}
	return lines
}

// inFullView says that no scrolling would show more of it.
func (t *Text) inFullView() bool {
	return (t.Veiled || !t.Overlaid) && !slices.ContainsFunc(t.Lines, func(line Edges) bool {
		reachable := line.Within(t.Reach)
		return reachable.Area()-reachable.Within(t.Window).Area() > touch*max(line.Width(), line.Height())
	})
}

// Box holds what shows of it.
func (t *Text) Box() Edges { return Hull(t.Lines).Within(t.Window) }

// In CSS px. Words side by side overlap by up to touch. Lines within fringe of each other share pixels once widened.
const touch, fringe = 1, 1

// Meets says whether a pixel within one text's lines could be the other's.
func (t *Text) Meets(other *Text) bool {
	window := t.Window.Within(other.Window)
	return slices.ContainsFunc(t.Lines, func(a Edges) bool {
		return slices.ContainsFunc(other.Lines, func(b Edges) bool {
			shared := a.Within(b).Within(window)
			return shared.Width() > touch && shared.Height() > -fringe
		})
	})
}

// Quoted gives the start of its words for a message.
func (t *Text) Quoted() string {
	const most = 40
	if letters := []rune(t.Words); len(letters) > most {
		return "“" + string(letters[:most-1]) + "…”"
	}
	return "“" + t.Words + "”"
}
