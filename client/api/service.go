package api

// Info describes a running service.
type Info struct {
	Version  string        `json:"version" doc:"Of the service."`
	Commit   string        `json:"commit" doc:"That the service was built from."`
	Chromium string        `json:"chromium" doc:"Its version."`
	FFmpeg   string        `json:"ffmpeg" doc:"The version of its libraries."`
	Fonts    string        `json:"fonts" doc:"A hash of the fonts. That of the pinned set begins with pinned-."`
	Renderer string        `json:"renderer" doc:"What composites and draws WebGL: SwiftShader, or under --gpu the device and its driver."`
	GPU      string        `json:"gpu" enum:"off,hardware,emulated" doc:"Under --gpu, whether the driver draws on a device or on the CPU."`
	Sandbox  bool          `json:"sandbox" doc:"Whether Chromium's sandbox is on."`
	Limits   ServiceLimits `json:"limits" doc:"What one request may ask."`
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
	Browsers    int   `json:"browsers" doc:"How many jobs run at once."`
	Queue       int   `json:"queue" doc:"How many jobs may wait."`
	BodyBytes   int64 `json:"body_bytes" doc:"Of one request."`
	Files       int   `json:"files" doc:"Uploads in one request."`
	SidePx      int   `json:"side_px" doc:"Of one picture."`
	Pixels      int   `json:"pixels" doc:"Of one picture."`
	Frames      int   `json:"frames" doc:"Of one video."`
	Steps       int   `json:"steps" doc:"In one list of steps."`
	MemoryBytes int64 `json:"memory_bytes" doc:"For a page or a media worker."`

	JSONValues   int   `json:"json_values" doc:"In a request: every object, list, string, number, boolean and null."`
	Readings     int   `json:"readings" doc:"In a measurement: its regions and values, times its times."`
	ValueBytes   int64 `json:"value_bytes" doc:"Of one expression's value, and of all values and names in a measurement."`
	UploadRate   int64 `json:"upload_rate" doc:"The least bytes a second at which a body must arrive."`
	UploadWaitMS int64 `json:"upload_wait_ms" doc:"The time over which that rate is taken."`
}

// CheckList answers GET /v1/checks.
type CheckList struct {
	Checks []CheckInfo `json:"checks" doc:"Every check that the service has."`
}

// CheckInfo describes a check.
type CheckInfo struct {
	Name        string     `json:"name" doc:"As in its route."`
	RuleVersion int        `json:"rule_version" doc:"Rises whenever the same scene could get another verdict."`
	About       string     `json:"about" doc:"What it asks."`
	Rules       []RuleInfo `json:"rules" doc:"With their default limits."`
}

// RuleInfo describes a rule and its default limit.
type RuleInfo struct {
	Rule  string `json:"rule" doc:"Its name, as limits and skip take it."`
	About string `json:"about" doc:"What it measures."`
	Unit  string `json:"unit" doc:"Of min and max."`
	Limit
}
