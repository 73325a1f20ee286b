package api

// ExportRequest asks whether exported files show what the screen shows.
type ExportRequest struct {
	Scene
	Judging
	Soundtrack
	Exports []Export `json:"exports,omitempty" ratchet:"replaces" doc:"Default: a 1600×1600 PNG at 1137 ms, and a 1080×1920 MP4 of 2 s at 30 fps."`
	Matrix  bool     `json:"matrix,omitempty" ratchet:"keep=true" doc:"Every shape at every size."`
}

// Export is one file to make and judge, or with File, somebody else's to judge.
type Export struct {
	File       string  `json:"file,omitempty" doc:"An uploaded export of this scene, judged at its own size."`
	Format     string  `json:"format,omitempty" enum:"png,jpeg,webp,mp4,webm,mov,gif,apng"`
	Width      int     `json:"width,omitempty"`
	Height     int     `json:"height,omitempty"`
	AtMS       float64 `json:"at_ms,omitempty"`
	DurationMS float64 `json:"duration_ms,omitempty"`
	FPS        float64 `json:"fps,omitempty"`
	Background string  `json:"background,omitempty" doc:"A CSS colour, or transparent."`
}
