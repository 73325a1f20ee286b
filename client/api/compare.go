package api

// CompareRequest asks how two scenes differ: at one moment, or with DurationMS or FPS, through a film.
type CompareRequest struct {
	A          Moment  `json:"a,omitzero" doc:"The reference. Of two uploads and no sources, the first."`
	B          Moment  `json:"b,omitzero" doc:"What is held against it."`
	Threshold  *int    `json:"threshold,omitempty" doc:"A pixel differs if a channel is more than so many levels off. Default: 24."`
	DurationMS float64 `json:"duration_ms,omitempty" doc:"How much of two videos to compare. Default with fps: the longer of them."`
	FPS        float64 `json:"fps,omitempty" doc:"Default with duration_ms: 30."`
	Evidence   string  `json:"evidence,omitempty" enum:"failures,all,none" doc:"Whether to draw the difference: if there is one, always or never. Default: failures."`
	TimeoutMS  int     `json:"timeout_ms,omitempty" doc:"Deadline for the whole comparison. Default: the later of the two scenes'."`
}

// Moment is a scene at a time.
type Moment struct {
	Scene
	AtMS float64 `json:"at_ms,omitempty" doc:"The moment to compare, or the start of the video."`
}

// Comparison describes the worst pair of frames: the one in which most pixels differ.
type Comparison struct {
	Width            int        `json:"width" doc:"Of both pictures once aligned, in pixels."`
	Height           int        `json:"height" doc:"Of both pictures once aligned, in pixels."`
	Frames           int        `json:"frames" doc:"How many pairs were compared."`
	DifferingFrames  int        `json:"differing_frames" doc:"How many of them have a differing pixel."`
	AtMS             float64    `json:"at_ms" doc:"Of the worst pair, counted from each scene's own at_ms."`
	DifferingPixels  int        `json:"differing_pixels" doc:"Those in which a channel is over threshold off."`
	DifferingPercent float64    `json:"differing_percent" doc:"Their share of all pixels."`
	MeanError        float64    `json:"mean_error" doc:"In levels, over every pixel's red, green and blue."`
	MaxError         int        `json:"max_error" doc:"In levels."`
	MeanShift        [3]float64 `json:"mean_shift" doc:"b less a, in levels of red, green and blue."`
	SSIM             float64    `json:"ssim" doc:"Structural similarity of luma: 1 for the same picture."`
	Box              *Box       `json:"box" doc:"Holds the differing pixels, in CSS px; null where there are none."`
	Evidence         []Evidence `json:"evidence" doc:"Both pictures and their difference."`
	Loaded           []Loaded   `json:"loaded" doc:"The files and URLs that were read or looked for."`
	Notes            []string   `json:"notes" doc:"What else bears on the answer."`
}
