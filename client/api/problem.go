package api

import "fmt"

// Code is the stable name of a problem, or of a reason for having no verdict.
type Code string

// Why work did not end in a verdict. Routes other than checks answer these as problems.
const (
	Timeout        Code = "timeout"
	PageCrashed    Code = "page_crashed"
	BrowserCrashed Code = "browser_crashed"
	LoadFailed     Code = "load_failed"
	Blocked        Code = "blocked"
	StepFailed     Code = "step_failed"
	Unsteady       Code = "unsteady"
	NeedsReview    Code = "needs_review"
	Unsupported    Code = "unsupported"
	NoBaseline     Code = "no_baseline"
)

// PageFaulty is why a strict render made no file: its page threw, or a request of its failed.
const PageFaulty Code = "page_faulty"

// NotSent is the reason that a client gives a result whose page asked for a file that is on disk and may not be uploaded.
const NotSent Code = "not_sent"

// Why a request was refused.
const (
	Malformed       Code = "malformed"
	Unauthorized    Code = "unauthorized"
	NotFound        Code = "not_found"
	TooLarge        Code = "too_large"
	Invalid         Code = "invalid"
	UnreadableMedia Code = "unreadable_media"
	Busy            Code = "busy"
	Draining        Code = "draining"
	Unavailable     Code = "unavailable"
	Internal        Code = "internal"
)

// Problem is an error as the service sends it (RFC 9457).
type Problem struct {
	Title   string   `json:"title" doc:"That status in words."`
	Status  int      `json:"status" doc:"The HTTP status."`
	Code    Code     `json:"code" doc:"A stable name for programs to test."`
	Detail  string   `json:"detail" doc:"The cause and the remedy."`
	Missing []string `json:"missing,omitempty" doc:"Paths that the job looked for among the uploads and did not find."`
	Routes  []string `json:"routes,omitempty" doc:"Paths that are not missed, at which a file would have answered a route."`
}

// Problemf makes a problem whose detail is formatted as by fmt.Sprintf.
func Problemf(code Code, format string, args ...any) *Problem {
	return &Problem{Code: code, Detail: fmt.Sprintf(format, args...)}
}

func (p *Problem) Error() string { return p.Detail }

// HasMoreHeader, set to true on a request, says that the client can send files that it has left out. The service then answers
// FilesMissing soon after a page has missed one, and spares the work that would have been done again.
const HasMoreHeader = "Vernier-Has-More"

// FilesMissing answers only a request with HasMoreHeader.
const FilesMissing Code = "files_missing"

// MissingHeader lists, on an answer that is a file, the paths that the job looked for among the uploads and
// did not find. RoutesHeader lists those at which a file would have answered a route, and NotesHeader its notes.
// Each holds query-escaped items with commas between them.
const (
	MissingHeader = "Vernier-Missing"
	RoutesHeader  = "Vernier-Routes"
	NotesHeader   = "Vernier-Notes"
)
