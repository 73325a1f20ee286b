package api

// Info describes a running service.
type Info struct {
	Version  string        `json:"version"`
	Commit   string        `json:"commit"`
	Chromium string        `json:"chromium"`
	FFmpeg   string        `json:"ffmpeg"`
	Fonts    string        `json:"fonts" doc:"A hash of the fonts. That of the pinned set begins with pinned-."`
	Sandbox  bool          `json:"sandbox" doc:"Whether Chromium's sandbox is on."`
	Limits   ServiceLimits `json:"limits"`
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
