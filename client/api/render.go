package api

// RenderRequest asks for a scene as a file.
type RenderRequest struct {
	Scene
	Soundtrack
	Format     string  `json:"format,omitempty" enum:"png,jpeg,webp,pdf,mp4,webm,mov,gif,apng,download" doc:"webp is a video where duration_ms or fps is given. download is the file that the steps make the page save. Default: png."`
	AtMS       float64 `json:"at_ms,omitempty" doc:"The moment of a still, or the start of a video."`
	DurationMS float64 `json:"duration_ms,omitempty" doc:"A video's length. Default: loop_ms."`
	FPS        float64 `json:"fps,omitempty" doc:"Default: 30."`
	Quality    int     `json:"quality,omitempty" doc:"1 to 100, for jpeg, webp, mp4, webm, mov and gif."`
	Size       Size    `json:"size,omitzero" doc:"The file's size in pixels, in which the canvas is fitted and centred. Default: the canvas's own."`
	Strict     bool    `json:"strict,omitempty" doc:"Fails with page_faulty, and makes no file, if the page threw or a request of its failed."`
}

// Soundtrack is the sound of a film in MP4, WebM or MOV. Without any, the film has no sound stream.
type Soundtrack struct {
	Audio     []Track `json:"audio,omitempty" ratchet:"set" doc:"Uploaded sounds to mix into each video."`
	PageAudio bool    `json:"page_audio,omitempty" ratchet:"keep=true" doc:"Records what the page plays, on page time, or keeps the sound of a video."`
}

// Track is an uploaded sound at its place in a film.
type Track struct {
	File       string   `json:"file" doc:"An uploaded sound, or a video that has one."`
	AtMS       float64  `json:"at_ms,omitempty" doc:"When it starts, from the start of the video."`
	FromMS     float64  `json:"from_ms,omitempty" doc:"Where it starts in the file."`
	DurationMS float64  `json:"duration_ms,omitempty" doc:"How long it plays. Default: until the file or the video ends."`
	Volume     *float64 `json:"volume,omitempty" doc:"A factor: 0.5 is 6 dB quieter. Default: 1."`
	FadeInMS   float64  `json:"fade_in_ms,omitempty" doc:"How long it takes to rise from silence."`
	FadeOutMS  float64  `json:"fade_out_ms,omitempty" doc:"How long it takes to fall silent, where it or the video ends."`
	Loop       bool     `json:"loop,omitempty" doc:"At the file's end, it goes back to from_ms."`
}
