package api

import (
	"cmp"
	"regexp"
	"strings"
)

// VisualRequest asks whether a page looks as it does in its baselines.
type VisualRequest struct {
	Scene
	Judging
	Baseline           string   `json:"baseline,omitempty" ratchet:"same" doc:"The uploaded PNG of the page at rest. Those of states and motion lie beside it. Default: baseline.png."`
	AtMS               *float64 `json:"at_ms,omitempty" ratchet:"same" doc:"When to take each screenshot. Default: once the page has settled."`
	Threshold          int      `json:"threshold,omitempty" ratchet:"lower" fallback:"0" doc:"The levels by which a pixel may be off and not differ."`
	IgnoreAntialiasing bool     `json:"ignore_antialiasing,omitempty" ratchet:"unset" doc:"Discounts pixels that only smooth an edge differently."`
	Masks              []string `json:"masks,omitempty" ratchet:"shorter" doc:"Selectors of elements that are painted over, and not compared."`
	Motion             bool     `json:"motion,omitempty" ratchet:"keep=true" doc:"Also keeps moments through the page's animations."`
	States             []State  `json:"states,omitempty" ratchet:"longer" doc:"Further screenshots, each after steps of its own."`
}

// Traits says that the check has baselines.
func (*VisualRequest) Traits() CheckTraits { return CheckTraits{HasBaselines: true} }

var unfitForBaselineName = regexp.MustCompile(`[^\pL\pN]+`)

// BaselineOf names the upload that holds a state's baseline, or that of its motion. The page at rest is the state "".
func (r *VisualRequest) BaselineOf(state string, motion bool) string {
	name := strings.TrimSuffix(cmp.Or(r.Baseline, "baseline"), ".png")
	if state != "" {
		name += "@" + strings.Trim(unfitForBaselineName.ReplaceAllString(strings.ToLower(state), "-"), "-")
	}
	if motion {
		name += "+motion"
	}
	return name + ".png"
}

// Baselines lists every upload that the request compares the page with.
func (r *VisualRequest) Baselines() (names []string) {
	for _, state := range append([]State{{}}, r.States...) {
		names = append(names, r.BaselineOf(state.Name, false))
		if r.Motion {
			names = append(names, r.BaselineOf(state.Name, true))
		}
	}
	return names
}

// Screenshot is one picture of a page, and how it stands to its baseline.
type Screenshot struct {
	Baseline   string           `json:"baseline" doc:"The upload that it was held against."`
	State      string           `json:"state" doc:"Its name; empty for the page at rest."`
	Motion     bool             `json:"motion,omitempty" doc:"It is a strip of moments."`
	Status     ScreenshotStatus `json:"status" enum:"same,changed,new,unreadable" doc:"same is within the limit; new has no baseline; unreadable has one that is no sound PNG."`
	Causes     []string         `json:"causes,omitempty" doc:"What changed, each as selector: change."`
	Data       []byte           `json:"data,omitempty" doc:"Unless it is the same: the PNG, which can be saved as the baseline."`
	Difference []byte           `json:"difference,omitempty" doc:"If it changed: a PNG of the differing pixels, with the rows aligned."`
}

// ScreenshotStatus is how a screenshot stands to its baseline.
type ScreenshotStatus string

// The values of Screenshot.Status.
const (
	ScreenshotSame       ScreenshotStatus = "same"
	ScreenshotChanged    ScreenshotStatus = "changed"
	ScreenshotNew        ScreenshotStatus = "new"
	ScreenshotUnreadable ScreenshotStatus = "unreadable"
)
