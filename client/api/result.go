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
	Min *float64 `json:"min,omitempty" ratchet:"bound" doc:"The least value allowed."`
	Max *float64 `json:"max,omitempty" ratchet:"bound" doc:"The greatest value allowed."`
}

// Result is a check's answer.
type Result struct {
	Check       string       `json:"check" doc:"Its name."`
	RuleVersion int          `json:"rule_version" doc:"Rises whenever the same scene could get another verdict."`
	Verdict     Verdict      `json:"verdict" enum:"pass,fail,no_verdict,not_applicable" doc:"The gravest of the readings'."`
	Reason      *Reason      `json:"reason,omitempty" doc:"Why some rule has no verdict."`
	Readings    []Reading    `json:"readings" doc:"One for every rule."`
	Loaded      []Loaded     `json:"loaded" doc:"The files and URLs that were read or looked for."`
	Notes       []string     `json:"notes" doc:"What else bears on the answer, such as a file that the page missed."`
	Evidence    []Evidence   `json:"evidence" doc:"A picture for each reading that evidence asks for."`
	Screenshots []Screenshot `json:"screenshots,omitempty" doc:"Of a check that has baselines."`
	Viewport    *Viewport    `json:"viewport,omitempty" doc:"In which the page was judged. Absent if there was none, or more than one."`
	Renderer    Renderer     `json:"renderer" doc:"What drew the pixels."`
	ElapsedMS   int64        `json:"elapsed_ms" doc:"How long the work took, not counting the queue."`
}

// Viewport is the screen on which a page was opened.
type Viewport struct {
	Device string  `json:"device,omitempty" enum:"desktop,tablet,phone" doc:"If it had one."`
	Width  int     `json:"width" doc:"In CSS px."`
	Height int     `json:"height" doc:"In CSS px."`
	Scale  float64 `json:"scale" doc:"Pixels for each CSS px."`
}

// Reading is the worst value that one rule saw.
type Reading struct {
	Rule     string   `json:"rule" doc:"Its name."`
	Verdict  Verdict  `json:"verdict" enum:"pass,fail,no_verdict,not_applicable,skipped" doc:"Of this rule."`
	Measured *float64 `json:"measured,omitempty" doc:"The worst value seen."`
	Limit
	Unit       string  `json:"unit,omitempty" doc:"Of measured, min and max."`
	Examined   int     `json:"examined" doc:"How many things the rule looked at."`
	Unexamined int     `json:"unexamined,omitempty" doc:"How many it left out."`
	LeftOut    string  `json:"left_out,omitempty" doc:"What those were, such as: 3 controls past max_controls."`
	Where      *Where  `json:"where,omitempty" doc:"The state, moment and element of the worst value."`
	Message    string  `json:"message,omitempty" doc:"The same in words."`
	Items      []Item  `json:"items,omitempty" doc:"Each offender, for a rule about many things."`
	Reason     *Reason `json:"reason,omitempty" doc:"Why there is no verdict."`
}

// Where places a value.
type Where struct {
	State    string   `json:"state,omitempty" doc:"Such as rest or hover."`
	Stage    string   `json:"stage,omitempty" doc:"A stage, export or theme."`
	AtMS     *float64 `json:"at_ms,omitempty" doc:"Counted from the last step."`
	Selector string   `json:"selector,omitempty" doc:"The element."`
}

// Item is one of the things that a rule is about.
type Item struct {
	Message  string   `json:"message" doc:"What is wrong with it."`
	Measured *float64 `json:"measured,omitempty" doc:"Its own number."`
	Where    *Where   `json:"where,omitempty" doc:"The state, moment and element."`
	Box      *Box     `json:"box,omitempty" doc:"Where it was, in CSS px of the canvas."`
	Ignored  bool     `json:"ignored,omitempty" doc:"Listed, and not counted."`
}

// Reason says why there is no verdict.
type Reason struct {
	Code    Code   `json:"code" doc:"A stable name for programs to test."`
	Message string `json:"message" doc:"The cause and the remedy."`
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
	Name      string `json:"name" doc:"A file name, after its rule."`
	MediaType string `json:"media_type" doc:"Always image/png."`
	Data      []byte `json:"data,omitempty" doc:"The file, in Base64."`
	Path      string `json:"path,omitempty" doc:"Where a client has saved it, in place of data. The service never sets it."`
}

// SavedAt gives the picture by the path of its file, and no longer by its bytes.
func (e Evidence) SavedAt(path string) *Evidence {
	e.Data, e.Path = nil, path
	return &e
}

// Renderer is what drew the pixels.
type Renderer struct {
	Chromium   string `json:"chromium" doc:"Its version."`
	FFmpeg     string `json:"ffmpeg" doc:"The version of its libraries."`
	Fonts      string `json:"fonts" doc:"A hash of the fonts. That of the pinned set begins with pinned-."`
	Compositor string `json:"compositor" doc:"gl or software."`
	GPU        string `json:"gpu,omitempty" doc:"The device and its driver, if the service runs with --gpu."`
}
