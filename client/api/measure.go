package api

import (
	"cmp"
	"fmt"
)

import "encoding/json"

// MeasureRequest asks for numbers about a scene at some moments.
type MeasureRequest struct {
	Scene
	TimesMS []float64         `json:"times_ms,omitempty" doc:"Counted from the last step. Default: [0]."`
	Regions map[string]Region `json:"regions,omitempty" doc:"Areas whose mean colour to report, by name."`
	Values  map[string]string `json:"values,omitempty" doc:"JavaScript expressions to report, by name."`
}

// Region is a box in CSS px of the canvas, or the box of an element.
type Region struct {
	X        float64 `json:"x,omitempty"`
	Y        float64 `json:"y,omitempty"`
	Width    float64 `json:"width,omitempty"`
	Height   float64 `json:"height,omitempty"`
	Selector string  `json:"selector,omitempty"`
}

// Box is in CSS px of the canvas.
type Box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Measurement answers a MeasureRequest. Frames are in the order of TimesMS.
type Measurement struct {
	Width  float64         `json:"width" doc:"Of the canvas, in CSS px."`
	Height float64         `json:"height" doc:"Of the canvas, in CSS px."`
	Scale  float64         `json:"scale"`
	Frames []MeasuredFrame `json:"frames"`
	Page   *PageFacts      `json:"page,omitempty" doc:"Absent for media files."`
	Loaded []Loaded        `json:"loaded"`
	Notes  []string        `json:"notes"`
}

// MeasuredFrame is one moment.
type MeasuredFrame struct {
	AtMS     float64                    `json:"at_ms"`
	SHA256   string                     `json:"sha256" doc:"Of the pixels, not of a file."`
	Ink      Ink                        `json:"ink"`
	Dominant Dominant                   `json:"dominant"`
	Regions  map[string]RegionColor     `json:"regions"`
	Values   map[string]json.RawMessage `json:"values"`
}

// Ink is what the scene paints, apart from its backdrop.
type Ink struct {
	Solid          *Box    `json:"solid" doc:"Alpha of 128 or more; null where there is none."`
	All            *Box    `json:"all" doc:"Alpha over 24; null where there is none."`
	PaintedPercent float64 `json:"painted_percent"`
}

// Dominant is the commonest colour.
type Dominant struct {
	RGB     [3]int  `json:"rgb"`
	Percent float64 `json:"percent"`
}

// RegionColor is a region's mean colour.
type RegionColor struct {
	RGB        [3]int  `json:"rgb"`
	Alpha      int     `json:"alpha"`
	Saturation float64 `json:"saturation" doc:"HSV's."`
	Luminance  float64 `json:"luminance" doc:"WCAG's."`
}

// PageFacts is what a page did and is, apart from its pixels.
type PageFacts struct {
	Status         int             `json:"status" doc:"Of the main document."`
	Errors         []string        `json:"errors" doc:"Uncaught exceptions and rejections."`
	ConsoleErrors  []string        `json:"console_errors"`
	FailedRequests []FailedRequest `json:"failed_requests"`
	Dialogs        []string        `json:"dialogs" doc:"Each was dismissed."`
	Elements       int             `json:"elements" doc:"Frames and shadow roots included."`
	Scroll         Offset          `json:"scroll"`
	Document       Size            `json:"document"`
	LoopMS         float64         `json:"loop_ms"`
	Uncontrolled   []string        `json:"uncontrolled" doc:"What keeps real time in spite of the virtual clock."`
	Unlisted       []Unlisted      `json:"unlisted,omitempty" doc:"What is missing from lists that grew past 1,000 entries."`
}

// UnlistedOf gives what one list lacks, by the list's JSON name.
func (f PageFacts) UnlistedOf(list string) Unlisted {
	for _, unlisted := range f.Unlisted {
		if unlisted.List == list {
			return unlisted
		}
	}
	return Unlisted{List: list}
}

// Unlisted is what one list of PageFacts lacks.
type Unlisted struct {
	List       string         `json:"list" enum:"errors,console_errors,failed_requests,dialogs"`
	Repeats    map[string]int `json:"repeats,omitempty" doc:"How often each listed entry came again."`
	Overflowed bool           `json:"overflowed,omitempty" doc:"There were over 1,000 different entries, and the later ones are lost."`
}

// FailedRequest got a status of 400 or more, or no answer.
type FailedRequest struct {
	URL    string `json:"url" doc:"An upload's path, or a whole address."`
	Status int    `json:"status,omitempty"`
	Error  string `json:"error,omitempty"`
}

// String gives the address and what went wrong.
func (f FailedRequest) String() string {
	return f.URL + ": " + cmp.Or(f.Error, fmt.Sprint("status ", f.Status))
}

// Offset is in CSS px.
type Offset struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}
