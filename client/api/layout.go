package api

// LayoutRequest asks whether text and ink stay where they belong.
type LayoutRequest struct {
	Scene
	Judging
	Exploring
	Ignoring
	MarginPercent float64 `json:"margin_percent,omitempty" ratchet:"higher" fallback:"0" doc:"How much of each side must be free of ink, as a percent of the canvas's width or height. Default: safe-area does not apply."`
}
