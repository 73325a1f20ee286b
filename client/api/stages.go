package api

// StagesRequest asks whether a scene is the same in every place that shows it.
type StagesRequest struct {
	Scene
	Judging
	Stages []Stage `json:"stages,omitempty" ratchet:"replaces" doc:"The first is the reference. Default: seven sizes, from card to fullscreen."`
	Class  string  `json:"class,omitempty" ratchet:"unset" enum:"wide,expands,full-canvas" doc:"With full-canvas, cover stands in for the geometry."`
	RestMS float64 `json:"rest_ms,omitempty" ratchet:"same" doc:"The moment at which the scene is at rest."`
}

// Stage is a scene that inherits the request's.
type Stage struct {
	Name   string `json:"name" doc:"What where.stage calls it."`
	Source Source `json:"source,omitzero" doc:"In place of the request's own."`
	View   View   `json:"view,omitzero" doc:"Laid over the request's own."`
	Steps  []Step `json:"steps,omitempty" doc:"In place of the request's own."`
}
