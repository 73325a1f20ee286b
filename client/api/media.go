package api

// UnknownTag is the value of a colour tag that a layer does not state.
const UnknownTag = "unknown"

// ProbeRequest names the file to probe.
type ProbeRequest struct {
	Scene
}

// Probe describes a video, image or audio file, as found by decoding all of it.
type Probe struct {
	Format     string      `json:"format" doc:"The container's usual extension, told by content."`
	DurationMS float64     `json:"duration_ms" doc:"The length that the file declares, else the length that decodes; 0 for a still image."`
	Bytes      int64       `json:"bytes" doc:"The file's size."`
	BitRate    int64       `json:"bit_rate,omitempty" doc:"Bits a second, of the whole file; absent in a still image."`
	Faststart  *bool       `json:"faststart,omitempty" doc:"In MP4 and MOV, whether the index comes first, so that the file plays while it downloads."`
	Complete   bool        `json:"complete" doc:"Whether the file decodes without error to its declared end."`
	Video      *VideoProbe `json:"video,omitempty" doc:"The picture stream; absent in an audio file."`
	Audio      *AudioProbe `json:"audio,omitempty" doc:"The sound; absent where there is none."`
	Notes      []string    `json:"notes,omitempty" doc:"What had to be guessed, and why the file is not complete."`
}

// VideoProbe describes the pictures of a file. Names of codecs, pixel formats and colours are ffprobe's.
type VideoProbe struct {
	Codec         string      `json:"codec" doc:"The codec, as ffprobe names it."`
	PixFmt        string      `json:"pix_fmt" doc:"The pixel format, as ffprobe names it."`
	Width         int         `json:"width" doc:"Stored width in pixels."`
	Height        int         `json:"height" doc:"Stored height in pixels."`
	DisplayWidth  int         `json:"display_width" doc:"Width as shown, after pixel aspect and rotation."`
	DisplayHeight int         `json:"display_height" doc:"Height as shown, after pixel aspect and rotation."`
	Rotation      int         `json:"rotation" doc:"Degrees counterclockwise that players turn the picture, as ffprobe gives it."`
	FPS           float64     `json:"fps" doc:"Frames a second, on average; 0 for a still image."`
	VariableRate  bool        `json:"variable_rate" doc:"Whether frames are unevenly spaced in time."`
	Frames        int         `json:"frames" doc:"How many frames decode, whatever the header claims."`
	EndMS         float64     `json:"end_ms,omitempty" doc:"When the last frame ends; absent in a still image."`
	Loops         bool        `json:"loops" doc:"Whether the file asks to be played again and again, as an animated image can."`
	Alpha         bool        `json:"alpha" doc:"Whether the pictures can hold transparency."`
	HDR           bool        `json:"hdr" doc:"Whether the transfer function is PQ or HLG."`
	Color         ColorLayers `json:"color" doc:"The colour tags of each layer."`
}

// AudioProbe describes the sound of a file.
type AudioProbe struct {
	Codec       string  `json:"codec" doc:"The codec, as ffprobe names it."`
	Channels    int     `json:"channels" doc:"Number of channels."`
	SampleRate  int     `json:"sample_rate" doc:"Samples a second in each channel."`
	PeakDB      float64 `json:"peak_db" doc:"The largest sample in dBFS, no lower than -120."`
	RMSDB       float64 `json:"rms_db" doc:"Root mean square of all samples in dBFS, no lower than -120."`
	LUFS        float64 `json:"lufs" doc:"Integrated loudness by EBU R 128, no lower than -70."`
	TruePeakDB  float64 `json:"true_peak_db" doc:"The largest level between samples too, in dBTP."`
	DrivenDB    float64 `json:"driven_db" doc:"peak_db, or where tops were cut off, the least peak that they can have had."`
	FlatPercent float64 `json:"flat_percent" doc:"Samples at full scale that equal the two before them."`
	EndMS       float64 `json:"end_ms" doc:"When the last sample ends, on the clock of the pictures."`
}

// ColorLayers holds the two places where a file can state its colours. Players differ in which they believe.
type ColorLayers struct {
	Container ColorTags `json:"container" doc:"What the container states."`
	Bitstream ColorTags `json:"bitstream" doc:"What the coded pictures state."`
}

// ColorTags says how stored values turn into colours. In a probe, a tag that is not stated is UnknownTag.
type ColorTags struct {
	ColorSpace     string `json:"color_space,omitempty" doc:"The matrix, such as bt709 or smpte170m."`
	ColorPrimaries string `json:"color_primaries,omitempty" doc:"The primaries, such as bt709 or bt2020."`
	ColorTransfer  string `json:"color_transfer,omitempty" doc:"The transfer function, such as bt709 or iec61966-2-1."`
	ColorRange     string `json:"color_range,omitempty" doc:"tv (limited) or pc (full)."`
}

// RetagRequest asks for a film with the same frames and sound, and these colour tags in both layers.
type RetagRequest struct {
	Scene
	Color ColorTags `json:"color,omitzero" doc:"The tags to write. One left out is the container's."`
}

// MediaRequest asks for the media check of a video, image or audio file.
type MediaRequest struct {
	Scene
	Judging
	Spec  MediaSpec `json:"spec,omitzero" ratchet:"demands" doc:"What the file must be, as far as given."`
	Still bool      `json:"still,omitempty" ratchet:"avoid=true" doc:"The video is meant to be one picture throughout, so frozen is skipped."`
}

// Traits says that the check opens no page.
func (MediaRequest) Traits() CheckTraits { return CheckTraits{ReadsFilesOnly: true} }

// MediaSpec is what a file was meant to be.
type MediaSpec struct {
	Width      int     `json:"width,omitempty" doc:"In pixels, as displayed."`
	Height     int     `json:"height,omitempty" doc:"In pixels, as displayed."`
	FPS        float64 `json:"fps,omitempty" doc:"The mean rate, to 0.05%: 29.97 is not 30."`
	DurationMS float64 `json:"duration_ms,omitempty" doc:"To half a frame, or with sound to 100 ms if that is more."`
	Audio      *bool   `json:"audio,omitempty" doc:"Whether it has sound."`

	Container  string `json:"container,omitempty" doc:"A probe's format, such as mp4. Commas part several, of which any will do."`
	Codec      string `json:"codec,omitempty" doc:"The picture's, as ffprobe names it, such as h264. Commas part several."`
	PixFmt     string `json:"pix_fmt,omitempty" doc:"As ffprobe names it, such as yuv420p. Commas part several."`
	AudioCodec string `json:"audio_codec,omitempty" doc:"As ffprobe names it, such as aac. Commas part several."`
	SampleRate int    `json:"sample_rate,omitempty" doc:"Of the sound, in Hz."`
	Channels   int    `json:"channels,omitempty" doc:"Of the sound."`
	Faststart  *bool  `json:"faststart,omitempty" doc:"Whether an MP4's or a MOV's index comes first, so that it plays while it downloads."`

	MaxBytes      int64    `json:"max_bytes,omitempty" doc:"The largest size of the file."`
	MinWidth      int      `json:"min_width,omitempty" doc:"In pixels, as displayed."`
	MaxWidth      int      `json:"max_width,omitempty" doc:"In pixels, as displayed."`
	MinHeight     int      `json:"min_height,omitempty" doc:"In pixels, as displayed."`
	MaxHeight     int      `json:"max_height,omitempty" doc:"In pixels, as displayed."`
	MinFPS        float64  `json:"min_fps,omitempty" doc:"The least mean rate."`
	MaxFPS        float64  `json:"max_fps,omitempty" doc:"The greatest mean rate."`
	MinDurationMS float64  `json:"min_duration_ms,omitempty" doc:"The least length."`
	MaxDurationMS float64  `json:"max_duration_ms,omitempty" doc:"The greatest length."`
	MinBitRate    int64    `json:"min_bit_rate,omitempty" doc:"Of the whole file, in bits a second."`
	MaxBitRate    int64    `json:"max_bit_rate,omitempty" doc:"Of the whole file, in bits a second."`
	MinLUFS       *float64 `json:"min_lufs,omitempty" doc:"The least integrated loudness, by EBU R 128."`
	MaxLUFS       *float64 `json:"max_lufs,omitempty" doc:"The greatest integrated loudness, by EBU R 128."`
	MinTruePeakDB *float64 `json:"min_true_peak_db,omitempty" doc:"The least true peak, in dBTP."`
	MaxTruePeakDB *float64 `json:"max_true_peak_db,omitempty" doc:"The greatest true peak, in dBTP."`
}
