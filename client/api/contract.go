package api

import "maps"

// ContractRequest asks whether a scene is centred, in its size band and finished at rest.
type ContractRequest struct {
	Scene
	Judging
	Exploring
	Class string `json:"class,omitempty" ratchet:"unset" enum:"wide,expands,full-canvas" doc:"Always declared, never inferred."`
}

// ThumbnailViewport is the card that the check looks at. The ledger draws a subject with this check at that size.
func (ContractRequest) ThumbnailViewport() Size { return Size{Width: 360, Height: 300} }

// Banded is the request of a check that holds a scene to a size band.
type Banded interface {
	// LimitsOfBand gives the limits that a band stands for, which has some of them.
	LimitsOfBand(band map[string]Limit) map[string]Limit
}

// LimitsOfBand has the height at rest follow the band's.
func (ContractRequest) LimitsOfBand(band map[string]Limit) map[string]Limit {
	limits := maps.Clone(band)
	if _, given := limits["rest-height"]; !given && band["height"].Min != nil {
		limits["rest-height"] = Limit{Min: band["height"].Min}
	}
	return limits
}

// The classes of scene that have limits of their own.
const (
	ClassWide       = "wide"
	ClassExpands    = "expands"
	ClassFullCanvas = "full-canvas"
)

// Exploring says which states of a page a check looks at.
type Exploring struct {
	RestMS      float64 `json:"rest_ms,omitempty" ratchet:"same" doc:"The moment at which the scene is at rest."`
	States      []State `json:"states,omitempty" ratchet:"picks" doc:"Replaces the states that the check finds by itself."`
	MaxControls *int    `json:"max_controls,omitempty" ratchet:"higher" fallback:"12" doc:"How many controls to use. Default: 12."`
}

// State is the scene after some further steps.
type State struct {
	Name  string `json:"name" doc:"What where.state calls it."`
	Steps []Step `json:"steps,omitempty" doc:"Done once the scene is at rest."`
}
