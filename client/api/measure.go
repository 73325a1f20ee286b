package api

import (
	"cmp"
	"encoding/json"
	"fmt"
)

// MeasureRequest asks for numbers about a scene at some moments.
type MeasureRequest struct {
	Scene
	TimesMS []float64         `json:"times_ms,omitempty" doc:"Counted from the last step. Default: [0]."`
	Regions map[string]Region `json:"regions,omitempty" doc:"Areas whose mean colour to report, by name."`
	Values  map[string]string `json:"values,omitempty" doc:"JavaScript expressions to report, by name."`
}

// Region is a box in CSS px of the canvas, or the box of an element.
type Region struct {
	X        float64 `json:"x,omitempty" doc:"Of the left edge, in CSS px."`
	Y        float64 `json:"y,omitempty" doc:"Of the top edge, in CSS px."`
	Width    float64 `json:"width,omitempty" doc:"In CSS px."`
	Height   float64 `json:"height,omitempty" doc:"In CSS px."`
	Selector string  `json:"selector,omitempty" doc:"In place of a box: the element whose box it is."`
}

// Box is in CSS px of the canvas.
type Box struct {
	X      float64 `json:"x" doc:"Of the left edge, in CSS px of the canvas."`
	Y      float64 `json:"y" doc:"Of the top edge."`
	Width  float64 `json:"width" doc:"In CSS px."`
	Height float64 `json:"height" doc:"In CSS px."`
}

// Measurement answers a MeasureRequest. Frames are in the order of TimesMS.
type Measurement struct {
	Width  float64         `json:"width" doc:"Of the canvas, in CSS px."`
	Height float64         `json:"height" doc:"Of the canvas, in CSS px."`
	Scale  float64         `json:"scale" doc:"Pixels for each CSS px."`
	Frames []MeasuredFrame `json:"frames" doc:"One for each of times_ms."`
	Page   *PageFacts      `json:"page,omitempty" doc:"Absent for media files."`
	Loaded []Loaded        `json:"loaded" doc:"The files and URLs that were read or looked for."`
	Notes  []string        `json:"notes" doc:"What else bears on the answer."`
}

// MeasuredFrame is one moment.
type MeasuredFrame struct {
	AtMS     float64                    `json:"at_ms" doc:"Counted from the last step."`
	SHA256   string                     `json:"sha256" doc:"Of the pixels, not of a file."`
	Ink      Ink                        `json:"ink" doc:"Where the canvas is painted."`
	Dominant Dominant                   `json:"dominant" doc:"The commonest colour."`
	Regions  map[string]RegionColor     `json:"regions" doc:"The mean colour of each, by name."`
	Values   map[string]json.RawMessage `json:"values" doc:"What each expression gave, by name."`
}

// Ink is what the scene paints, apart from its backdrop.
type Ink struct {
	Solid          *Box    `json:"solid" doc:"Alpha of 128 or more; null where there is none."`
	All            *Box    `json:"all" doc:"Alpha over 24; null where there is none."`
	PaintedPercent float64 `json:"painted_percent" doc:"The share of pixels with alpha over 24."`
}

// Dominant is the commonest colour.
type Dominant struct {
	RGB     [3]int  `json:"rgb" doc:"The commonest colour, in levels."`
	Percent float64 `json:"percent" doc:"Its share of the pixels."`
}

// RegionColor is a region's mean colour.
type RegionColor struct {
	RGB        [3]int  `json:"rgb" doc:"The mean colour, in levels."`
	Alpha      int     `json:"alpha" doc:"Its mean, from 0 to 255."`
	Saturation float64 `json:"saturation" doc:"HSV's."`
	Luminance  float64 `json:"luminance" doc:"WCAG's."`
}

// PageFacts is what a page did and is, apart from its pixels.
type PageFacts struct {
	Status         int             `json:"status" doc:"Of the main document."`
	Errors         []string        `json:"errors" doc:"Uncaught exceptions and rejections."`
	ConsoleErrors  []string        `json:"console_errors" doc:"From console.error, failed assertions and the browser."`
	FailedRequests []FailedRequest `json:"failed_requests" doc:"Those with a status of 400 or more, or no answer."`
	Dialogs        []string        `json:"dialogs" doc:"Each was dismissed."`
	Elements       int             `json:"elements" doc:"Frames and shadow roots included."`
	Scroll         Offset          `json:"scroll" doc:"How far the document has scrolled."`
	Document       Size            `json:"document" doc:"Its whole size, in CSS px."`
	LoopMS         float64         `json:"loop_ms" doc:"The period of its animations, or when the last ends."`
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
	List       string         `json:"list" enum:"errors,console_errors,failed_requests,dialogs" doc:"Which of the page's lists it is about."`
	Repeats    map[string]int `json:"repeats,omitempty" doc:"How often each listed entry came again."`
	Overflowed bool           `json:"overflowed,omitempty" doc:"There were over 1,000 different entries, and the later ones are lost."`
}

// FailedRequest got a status of 400 or more, or no answer.
type FailedRequest struct {
	URL    string `json:"url" doc:"An upload's path, or a whole address."`
	Status int    `json:"status,omitempty" doc:"The HTTP status, where there was an answer."`
	Error  string `json:"error,omitempty" doc:"Why there was no answer."`
}

// String gives the address and what went wrong.
func (f FailedRequest) String() string {
	return f.URL + ": " + cmp.Or(f.Error, fmt.Sprint("status ", f.Status))
}

// Offset is in CSS px.
type Offset struct {
	X float64 `json:"x" doc:"From the left, in CSS px."`
	Y float64 `json:"y" doc:"From the top, in CSS px."`
}
