package api

// Verdict is the outcome of a check or of one of its rules.
type Verdict string

// The verdicts. Only a reading can be Skipped.
const (
	Pass          Verdict = "pass"
	Fail          Verdict = "fail"
	NoVerdict     Verdict = "no_verdict"
	NotApplicable Verdict = "not_applicable"
	Skipped       Verdict = "skipped"
)

// CheckRequest is the request of any check: a pointer to a struct that embeds Scene and Judging.
type CheckRequest interface {
	SceneOf() *Scene
	JudgingOf() *Judging
}

// Judging holds the options that every check takes.
type Judging struct {
	Limits   map[string]Limit `json:"limits,omitempty" ratchet:"limits" doc:"Overrides by rule. A bound not given stays."`
	Skip     []string         `json:"skip,omitempty" ratchet:"shorter" doc:"Rules not to judge."`
	Evidence string           `json:"evidence,omitempty" ratchet:"free" enum:"failures,all,none" doc:"Which readings come with a picture. Default: failures."`
}

// JudgingOf returns the common options of the request that embeds them.
func (j *Judging) JudgingOf() *Judging { return j }

// Ignoring holds the option of the checks whose findings are about elements.
type Ignoring struct {
	Ignore []string `json:"ignore,omitempty" ratchet:"shorter" doc:"Selectors. What is inside a match is listed as ignored, and not counted."`
}

// IgnoringOf returns the selectors of the request that embeds them.
func (i *Ignoring) IgnoringOf() *Ignoring { return i }

// Limit bounds a measurement; both ends are allowed values. A nil bound is open.
type Limit struct {
	Min *float64 `json:"min,omitempty" ratchet:"bound"`
	Max *float64 `json:"max,omitempty" ratchet:"bound"`
}

// Result is a check's answer.
type Result struct {
	Check       string       `json:"check"`
	RuleVersion int          `json:"rule_version"`
	Verdict     Verdict      `json:"verdict" enum:"pass,fail,no_verdict,not_applicable"`
	Reason      *Reason      `json:"reason,omitempty" doc:"Why some rule has no verdict."`
	Readings    []Reading    `json:"readings" doc:"One for every rule."`
	Loaded      []Loaded     `json:"loaded"`
	Notes       []string     `json:"notes"`
	Evidence    []Evidence   `json:"evidence"`
	Screenshots []Screenshot `json:"screenshots,omitempty" doc:"Of a check that has baselines."`
	Viewport    *Viewport    `json:"viewport,omitempty" doc:"In which the page was judged. Absent if there was none, or more than one."`
	Renderer    Renderer     `json:"renderer"`
	ElapsedMS   int64        `json:"elapsed_ms"`
}

// Viewport is the screen on which a page was opened.
type Viewport struct {
	Device string  `json:"device,omitempty" enum:"desktop,tablet,phone"`
	Width  int     `json:"width" doc:"In CSS px."`
	Height int     `json:"height" doc:"In CSS px."`
	Scale  float64 `json:"scale"`
}

// Reading is the worst value that one rule saw.
type Reading struct {
	Rule     string   `json:"rule"`
	Verdict  Verdict  `json:"verdict" enum:"pass,fail,no_verdict,not_applicable,skipped"`
	Measured *float64 `json:"measured,omitempty"`
	Limit
	Unit       string  `json:"unit,omitempty"`
	Examined   int     `json:"examined" doc:"How many things the rule looked at."`
	Unexamined int     `json:"unexamined,omitempty" doc:"How many it left out."`
	LeftOut    string  `json:"left_out,omitempty" doc:"What those were, such as: 3 controls past max_controls."`
	Where      *Where  `json:"where,omitempty"`
	Message    string  `json:"message,omitempty"`
	Items      []Item  `json:"items,omitempty" doc:"Each offender, for a rule about many things."`
	Reason     *Reason `json:"reason,omitempty"`
}

// Where places a value.
type Where struct {
	State    string   `json:"state,omitempty"`
	Stage    string   `json:"stage,omitempty" doc:"A stage, export or theme."`
	AtMS     *float64 `json:"at_ms,omitempty"`
	Selector string   `json:"selector,omitempty"`
}

// Item is one of the things that a rule is about.
type Item struct {
	Message  string   `json:"message"`
	Measured *float64 `json:"measured,omitempty"`
	Where    *Where   `json:"where,omitempty"`
	Box      *Box     `json:"box,omitempty"`
	Ignored  bool     `json:"ignored,omitempty" doc:"Listed, and not counted."`
}

// Reason says why there is no verdict.
type Reason struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
}

// MissedFilesNote begins the note of an answer whose page asked for files that were not uploaded.
const MissedFilesNote = "the page asked for files that were not sent, and went without them: "

// Loaded is a file or URL that a job read or looked for.
type Loaded struct {
	Path    string `json:"path,omitempty" doc:"Of an upload."`
	URL     string `json:"url,omitempty" doc:"Of anything else."`
	SHA256  string `json:"sha256,omitempty" doc:"Of an upload's bytes."`
	Missing bool   `json:"missing,omitempty" doc:"Looked for among the uploads, and not there."`
	Route   bool   `json:"route,omitempty" doc:"Not there, and not missed: a file of this name would have answered a route."`
}

// Evidence is a picture of a reading.
type Evidence struct {
	Name      string `json:"name"`
	MediaType string `json:"media_type"`
	Data      []byte `json:"data,omitempty"`
	Path      string `json:"path,omitempty" doc:"Where a client has saved it, in place of data. The service never sets it."`
}

// SavedAt gives the picture by the path of its file, and no longer by its bytes.
func (e Evidence) SavedAt(path string) *Evidence {
	e.Data, e.Path = nil, path
	return &e
}

// Renderer is what drew the pixels.
type Renderer struct {
	Chromium   string `json:"chromium"`
	FFmpeg     string `json:"ffmpeg"`
	Fonts      string `json:"fonts" doc:"A hash of the fonts. That of the pinned set begins with pinned-."`
	Compositor string `json:"compositor"`
	GPU        string `json:"gpu,omitempty" doc:"The device and its driver, if the service runs with --gpu."`
}
