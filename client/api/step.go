package api

import (
	"bytes"
	"encoding/json"
)

// Step is one thing that a user does. Exactly one field is set. Only the Wait fields pass page time.
type Step struct {
	Click     *Target    `json:"click,omitempty" doc:"A selector, or {x,y} on the canvas."`
	Hover     *Target    `json:"hover,omitempty" doc:"A selector, or {x,y} on the canvas."`
	Focus     string     `json:"focus,omitempty" doc:"A selector."`
	Press     string     `json:"press,omitempty" doc:"A key or chord, such as Enter or Control+a."`
	Type      *Typing    `json:"type,omitempty" doc:"Text for the focused element, or {selector,text}."`
	Select    *Selection `json:"select,omitempty" doc:"Chooses an option of a select element."`
	Upload    *FileInput `json:"upload,omitempty" doc:"Gives uploaded files to a file input."`
	Drag      *Drag      `json:"drag,omitempty" doc:"Drags with the mouse."`
	Scroll    *Target    `json:"scroll,omitempty" doc:"A selector to bring into view, {x,y} px to scroll the page by, or both to scroll that element."`
	Resize    *Size      `json:"resize,omitempty" doc:"The viewport's new size."`
	Goto      string     `json:"goto,omitempty" doc:"An address, which may be relative to the page."`
	Eval      string     `json:"eval,omitempty" doc:"JavaScript to run in the page."`
	WaitMS    *float64   `json:"wait_ms,omitempty" doc:"Passes this much page time."`
	WaitFor   string     `json:"wait_for,omitempty" doc:"Passes page time until this selector is visible."`
	WaitUntil string     `json:"wait_until,omitempty" doc:"Passes page time until this expression is truthy."`
}

// Target is an element, or a point in CSS px of the canvas. In JSON a plain string is a selector.
// With both, the point counts from the element's top left corner.
type Target struct {
	Selector string   `json:"selector,omitempty" doc:"The element."`
	X        *float64 `json:"x,omitempty" doc:"In place of a selector: CSS px from the canvas's left."`
	Y        *float64 `json:"y,omitempty" doc:"CSS px from its top."`
}

// Element is the target that a selector finds.
func Element(selector string) *Target { return &Target{Selector: selector} }

// Point is the target at x, y.
func Point(x, y float64) *Target { return &Target{X: &x, Y: &y} }

// UnmarshalJSON takes a string or an object.
func (t *Target) UnmarshalJSON(data []byte) error {
	type fields Target
	return unmarshalShorthand(data, &t.Selector, (*fields)(t))
}

// Typing is text typed key by key. In JSON a plain string goes to the focused element.
type Typing struct {
	Selector string `json:"selector,omitempty" doc:"The field."`
	Text     string `json:"text" doc:"Typed key by key."`
}

// UnmarshalJSON takes a string or an object.
func (t *Typing) UnmarshalJSON(data []byte) error {
	type fields Typing
	return unmarshalShorthand(data, &t.Text, (*fields)(t))
}

// Selection names an option by its value, or else by its label.
type Selection struct {
	Selector string `json:"selector" doc:"The select element."`
	Value    string `json:"value" doc:"The option's value or label."`
}

// FileInput names uploads for an input of type file.
type FileInput struct {
	Selector string   `json:"selector" doc:"The file input."`
	Files    []string `json:"files" doc:"The paths of uploads to choose."`
}

// Drag presses the mouse at From and lets go at To.
type Drag struct {
	From Target `json:"from" doc:"Where the button goes down."`
	To   Target `json:"to" doc:"Where it comes up."`
}

// Size is in CSS px.
type Size struct {
	Width  int `json:"width" doc:"In px."`
	Height int `json:"height" doc:"In px."`
}

func unmarshalShorthand(data []byte, short *string, long any) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		return json.Unmarshal(data, short)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(long)
}
