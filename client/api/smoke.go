package api

// SmokeRequest asks whether a page works at all.
type SmokeRequest struct {
	Scene
	Judging
	AtMS   *float64 `json:"at_ms,omitempty" ratchet:"same" doc:"How long the page runs after the last step. Default: 3000."`
	Ignore []string `json:"ignore,omitempty" ratchet:"shorter" doc:"Errors and requests to list and not count: text, in which * stands for anything, or a regular expression."`
}
