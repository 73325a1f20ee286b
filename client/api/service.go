package api

// Info describes a running service.
type Info struct {
	Version  string        `json:"version"`
	Commit   string        `json:"commit"`
	Chromium string        `json:"chromium"`
	FFmpeg   string        `json:"ffmpeg"`
	Fonts    string        `json:"fonts" doc:"A hash of the fonts. That of the pinned set begins with pinned-."`
	Renderer string        `json:"renderer" doc:"What composites and draws WebGL: SwiftShader, or under --gpu the device and its driver."`
	GPU      string        `json:"gpu" enum:"off,hardware,emulated" doc:"Under --gpu, whether the driver draws on a device or on the CPU."`
	Sandbox  bool          `json:"sandbox" doc:"Whether Chromium's sandbox is on."`
	Limits   ServiceLimits `json:"limits"`
}

// The values of Info.GPU.
const (
	GPUOff      = "off"
	GPUHardware = "hardware"
	GPUEmulated = "emulated"
)

// InResults is the renderer that the service's results name, but for the compositor, which each request chooses.
func (i Info) InResults() Renderer {
	renderer := Renderer{Chromium: i.Chromium, FFmpeg: i.FFmpeg, Fonts: i.Fonts}
	if i.GPU != GPUOff {
		renderer.GPU = i.Renderer
	}
	return renderer
}

// GPUWarning is empty unless a GPU was asked for and the driver has none.
func (i Info) GPUWarning() string {
	if i.GPU != GPUEmulated {
		return ""
	}
	return "--gpu found only a driver that draws on the CPU, " + i.Renderer + "; if the machine has a GPU, give the service its device and its driver"
}

// ServiceLimits bounds what one service takes on. Each is a flag of vernierd.
type ServiceLimits struct {
	Browsers    int   `json:"browsers"`
	Queue       int   `json:"queue"`
	BodyBytes   int64 `json:"body_bytes"`
	Files       int   `json:"files"`
	SidePx      int   `json:"side_px"`
	Pixels      int   `json:"pixels"`
	Frames      int   `json:"frames"`
	Steps       int   `json:"steps"`
	MemoryBytes int64 `json:"memory_bytes" doc:"For a page or a media worker."`

	JSONValues   int   `json:"json_values" doc:"In a request: every object, list, string, number, boolean and null."`
	Readings     int   `json:"readings" doc:"In a measurement: its regions and values, times its times."`
	ValueBytes   int64 `json:"value_bytes" doc:"Of one expression's value, and of all values and names in a measurement."`
	UploadRate   int64 `json:"upload_rate" doc:"The least bytes a second at which a body must arrive."`
	UploadWaitMS int64 `json:"upload_wait_ms" doc:"The time over which that rate is taken."`
}

// CheckList answers GET /v1/checks.
type CheckList struct {
	Checks []CheckInfo `json:"checks"`
}

// CheckInfo describes a check.
type CheckInfo struct {
	Name        string     `json:"name"`
	RuleVersion int        `json:"rule_version"`
	About       string     `json:"about"`
	Rules       []RuleInfo `json:"rules"`
}

// RuleInfo describes a rule and its default limit.
type RuleInfo struct {
	Rule  string `json:"rule"`
	About string `json:"about"`
	Unit  string `json:"unit"`
	Limit
}
