package page

import (
	"cmp"
	"time"

	"go.uber.org/zap"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/browser"
	"github.com/vernier/vernier/server/scene"
)

// Options says what to open.
type Options struct {
	// Scene has been validated, and its view has every default filled in.
	Scene api.Scene
	// URL is the address to load: the scene's own, or its upload's.
	URL string
	// Proxy is the host:port through which every connection goes.
	Proxy string
	// Tab, if set, is an empty one behind that proxy. The page owns it from then on.
	Tab *browser.Tab
	// UploadOrigin, such as http://site.localhost, is left out of the addresses that we report.
	UploadOrigin string
	// AnyStatus shows a document whose status is 400 or more, which is otherwise a LoadFailed problem.
	AnyStatus bool
	// Filming is empty unless a film is made of the page.
	Filming scene.Filming
	// WatchesSize notes whether the page's scripts ask about the layout, without which IgnoresSize is false.
	WatchesSize bool
	// EveryTick draws every tick and takes every picture, also those that could be skipped. The pixels are the same.
	EveryTick bool
	// Patience may leave any of its fields at 0, for the default.
	Patience Patience
	// Host may be nil for a page that loads and saves nothing.
	Host Host
	// Log, if set, gets the page's phases and what its time waits for, at the debug level. ProtocolLog gets its DevTools messages.
	Log, ProtocolLog *zap.Logger
}

// Patience is how long, in real time, page time waits for something before it goes on without.
type Patience struct {
	// Silence is for a request or other work that gives no sign of life.
	Silence time.Duration
	// Request is for a request whose data trickles in.
	Request time.Duration
	// Instant is for one instant of page time that keeps finding new work.
	Instant time.Duration
}

func (p Patience) orDefaults() Patience {
	// A slow API needs 5 s.
	return Patience{Silence: cmp.Or(p.Silence, 5*time.Second), Request: cmp.Or(p.Request, 10*time.Second), Instant: cmp.Or(p.Instant, 12*time.Second)}
}

// Host is the job that a page belongs to. Its methods are called from several goroutines, and must not block.
type Host interface {
	// Upload gives the path on disk of an uploaded file.
	Upload(name string) (string, error)
	// Scratch gives a new path, ending in suffix, that is removed with the request.
	Scratch(suffix string) string
	Limits() api.ServiceLimits
	// Note adds a note to the answer, once.
	Note(text string)
	// Requested records an address outside UploadOrigin that the page asked for.
	Requested(url string)
	// Unreached says why the proxy did not connect to url (Blocked or LoadFailed), or is nil.
	Unreached(url string) *api.Problem
	// Allow extends the default deadline, for a tick or a picture that is about to be drawn.
	Allow(more time.Duration)
}
