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
	Format     string  `json:"format,omitempty" enum:"png,jpeg,webp,mp4,webm,mov,gif,apng" doc:"Default: mp4 with a length or a rate, else png."`
	Width      int     `json:"width,omitempty" doc:"In pixels."`
	Height     int     `json:"height,omitempty" doc:"In pixels."`
	AtMS       float64 `json:"at_ms,omitempty" doc:"The moment of a screenshot, or the start of a video."`
	DurationMS float64 `json:"duration_ms,omitempty" doc:"A video's length. Default: loop_ms, or 2000."`
	FPS        float64 `json:"fps,omitempty" doc:"Default: 30."`
	Background string  `json:"background,omitempty" doc:"A CSS colour, or transparent."`
}
