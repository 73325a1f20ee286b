package scene

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/vernier/vernier/client/api"
)

// ErrLeft is the error of a call to an element whose document has gone.
var ErrLeft = errors.New("the element's document has gone")

// Holder is a Page that hands out its elements. Unlike a selector, an Element stays the same whatever the page changes.
type Holder interface {
	Page
	// Elements is Inspect for a function that returns an array of elements.
	Elements(ctx context.Context, script Script, function string) ([]Element, error)
	// Focused is the element that has the keyboard, on the canvas or off it, or nil.
	Focused(ctx context.Context) (Element, error)
	// ElementAt is what a pointer lands on at a point in CSS px of the canvas, or nil.
	ElementAt(ctx context.Context, x, y float64) (Element, error)
	// Unhover takes the pointer off the page.
	Unhover(ctx context.Context) error
	// MayChange does some work, and says false only if no pixel of the canvas has changed. It takes no picture.
	MayChange(ctx context.Context, work func() error) (bool, error)
}

// Trier is a Holder in which one thing after another can be tried, with no load between them.
type Trier interface {
	Holder
	// MarkRest notes what the page shows now.
	MarkRest(ctx context.Context) error
	// Try is Do, and then hurries the page to the end of its answer: brief animations are finished on the spot, and up to
	// limitMS pass for the timers and frame callbacks that the steps set off. hold, unless it is nil, is called wherever the
	// page stands still on the way. settled is false if the answer cannot be hurried, or goes on past the limit.
	Try(ctx context.Context, steps []api.Step, limitMS float64, hold func() error) (settled bool, err error)
	// ReturnToRest undoes what a visitor could, and says whether the page then shows what it did at MarkRest.
	ReturnToRest(ctx context.Context) (bool, error)
}

// Ignorer is a Page whose scripts can be told what to ignore. They then ask __vernier.isIgnored about an element.
type Ignorer interface {
	// Ignore holds for the documents that the page has now. It says of each selector whether it has a match.
	Ignore(ctx context.Context, selectors []string) (matched []bool, err error)
}

// Element is an element of one of a page's documents.
type Element interface {
	// Call calls a function of a script with the element; args follow as JSON.
	Call(ctx context.Context, script Script, function string, args ...any) (Answer[json.RawMessage], error)
	// Frame is where the element's document lies now.
	Frame(ctx context.Context) (Frame, error)
	// ID is the same for two Elements that are one. It is never 0.
	ID(ctx context.Context) (int64, error)
	// Accessible is the element's node in the browser's accessibility tree.
	Accessible(ctx context.Context) (Accessible, error)
}

// Accessible is what assistive technology is told about an element.
type Accessible struct {
	Role, Name string
	// Ignored says that the element is left out of the tree.
	Ignored bool
}

// Call is Element.Call with its answer decoded.
func Call[T any](ctx context.Context, e Element, script Script, function string, args ...any) (Answer[T], error) {
	raw, err := e.Call(ctx, script, function, args...)
	answer := Answer[T]{Frame: raw.Frame}
	if err == nil && len(raw.Value) > 0 {
		err = json.Unmarshal(raw.Value, &answer.Value)
	}
	return answer, err
}
