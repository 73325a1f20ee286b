package api

// ExpectRequest holds a scene to measurements that the user names.
type ExpectRequest struct {
	Scene
	Judging
	Expect []Expectation `json:"expect,omitempty" ratchet:"items" doc:"The measurements and their bounds. Each is a reading under its name."`
}

// Expectation needs a bound, and one of Region, Ink, Value, Baseline, Download and RefreshHz.
// A colour's Property alone is about the whole canvas.
type Expectation struct {
	Name string  `json:"name" ratchet:"same" doc:"What its reading is called."`
	AtMS float64 `json:"at_ms,omitempty" ratchet:"same" doc:"Counted from the last step."`
	Limit
	Region    *Region `json:"region,omitempty" ratchet:"same" doc:"The area whose property is measured."`
	Property  string  `json:"property,omitempty" ratchet:"same" doc:"Of a region: red, green, blue, alpha, saturation, luminance or dominant_percent. Of a download: bytes, or a number of its probe, such as peak_db."`
	Ink       string  `json:"ink,omitempty" ratchet:"same" enum:"left,top,right,bottom,width,height,painted_percent" doc:"Measures all that is painted on the canvas, or in region. Edges are in CSS px from its top left."`
	Over      string  `json:"over,omitempty" ratchet:"same" enum:"loop" doc:"Measures every moment of the motion from at_ms on, and keeps the worst. For region, ink and value."`
	Message   string  `json:"message,omitempty" ratchet:"free" doc:"Said when it fails."`
	Value     string  `json:"value,omitempty" ratchet:"same" doc:"A JavaScript expression that gives a number, or true (1) or false (0). With no bounds it must be true."`
	Baseline  string  `json:"baseline,omitempty" ratchet:"same" doc:"An uploaded picture. Measures the percent of pixels that differ from it."`
	Download  bool    `json:"download,omitempty" ratchet:"same" doc:"Measures a property of the file that the steps made the page save."`
	RefreshHz float64 `json:"refresh_hz,omitempty" ratchet:"same" doc:"Measures the percent of pixels that differ from the same moment at this display rate."`
	Threshold *int    `json:"threshold,omitempty" ratchet:"lower" fallback:"24" doc:"With baseline or refresh_hz: the levels by which a pixel may be off and not differ. Default: 24."`
}
