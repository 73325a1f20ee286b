package api

// LayoutRequest asks whether text and ink stay where they belong.
type LayoutRequest struct {
	Scene
	Judging
	Exploring
	Ignoring
	MarginPercent float64 `json:"margin_percent,omitempty" ratchet:"higher" fallback:"0" doc:"How much of each side must be free of ink, as a percent of the canvas's width or height. Default: safe-area does not apply."`
	Margins       Margins `json:"margins,omitzero" ratchet:"fields" doc:"The same for each side by itself, where that is more than margin_percent."`
}

// Margins are in percent of the canvas's width or height.
type Margins struct {
	Top    float64 `json:"top,omitempty" ratchet:"higher" fallback:"0" doc:"In percent of the height."`
	Right  float64 `json:"right,omitempty" ratchet:"higher" fallback:"0" doc:"In percent of the width."`
	Bottom float64 `json:"bottom,omitempty" ratchet:"higher" fallback:"0" doc:"In percent of the height."`
	Left   float64 `json:"left,omitempty" ratchet:"higher" fallback:"0" doc:"In percent of the width."`
}
