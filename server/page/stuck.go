package page

import (
	"context"
	"fmt"
	"strings"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/performance"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/browser"
)

// ExplainWithin is how long a page that has run out of time needs its browser for, to find out why.
const ExplainWithin = probePatience + 500*time.Millisecond

const (
	probePatience = time.Second
	// stalledAfter is how long work must have stood at one place to count as stuck there, and not merely as slow.
	stalledAfter = time.Second
	// pollRequests at one instant of page time are taken for a poll.
	pollRequests = 10
)

// standstill is what can be seen of a page that has run out of time.
type standstill struct {
	phase      string
	pageMS     int64
	virtual    bool
	stoodFor   time.Duration
	frameWaits bool // a frame was asked for, and has not come

	browserAnswers bool
	// interruptible says that the page's process answers a command that may interrupt a script.
	interruptible bool
	// idle says that it also answers one that must wait its turn.
	idle bool

	networkWait
	work []string
}

// examineStandstill asks the browser and the page three questions at once, each of which a different fault silences.
func (p *Page) examineStandstill() standstill {
	s := standstill{
		phase: strings.Join(p.story.phases, ", "), pageMS: p.clock.nowMS(), virtual: p.settings.Virtual,
		stoodFor: time.Since(p.story.movedAt), frameWaits: p.screen.unanswered.Load(), networkWait: p.watch.networkWait(), work: p.story.work,
	}
	version := browser.Send(p.browser.Session, cdpbrowser.GetVersion, cdp.Empty{})
	metrics := browser.Send(p.session, performance.GetMetrics, cdp.Empty{})
	echo := p.start(p.watch.top(), "echo", true).reply
	ctx, cancel := context.WithTimeout(p.life, probePatience)
	defer cancel()
	answers := func(probe sent) bool { return probe.Ready() || ignoreRefusal(probe.Err(ctx)) == nil }
	s.browserAnswers, s.interruptible, s.idle = answers(version), answers(metrics), answers(echo)
	return s
}

// explain names what was waited for, and what to do about it.
func (s standstill) explain() string {
	where := fmt.Sprintf("At page time %d ms", s.pageMS)
	if s.phase != "" {
		where += " (" + s.phase + ")"
	}
	return where + " " + s.cause()
}

func (s standstill) cause() string {
	stalled := s.stoodFor > stalledAfter
	switch {
	case !s.browserAnswers:
		return "the browser had stopped answering; it is replaced, so send the request again."
	case s.leavingFor != "" && len(s.urls) > 0:
		return fmt.Sprintf("the page was waiting for %s.", s.leavingFor)
	case s.interruptible && !s.idle && s.virtual:
		return `a script never yielded; if it is time-sliced work that waits for the clock, set view.clock to "real".`
	case s.interruptible && !s.idle:
		return "a script never yielded."
	case s.requests >= pollRequests && stalled:
		return fmt.Sprintf(`the page kept polling: it made %d requests, the last for %s; set view.clock to "real".`, s.requests, s.lastURL)
	case len(s.urls) > 0:
		return fmt.Sprintf("the page was waiting for %s.", listSome(s.urls))
	case !s.idle:
		return "the page's process did not answer, and was running no script: it has been stopped, or is laying out or painting something very large."
	case s.frameWaits && stalled:
		return fmt.Sprintf("the browser had not finished a frame in %.0f s, and no script was running; "+
			`for heavy drawing lower view.scale or the size, and otherwise try view.clock "real".`, s.stoodFor.Seconds())
	case len(s.work) > 0 && stalled:
		return fmt.Sprintf("the page was waiting for %s.", listSome(s.work))
	case s.virtual:
		return "nothing was stuck, and the work was only slow; if the page draws heavily on every tick, lower view.refresh_hz."
	}
	return "nothing was stuck, and the work was only slow."
}

// explainTimeout adds to the deadline's own words what the page was waiting for.
func (p *Page) explainTimeout(timeout *api.Problem) error {
	why := "The browser had not opened an empty page."
	if p.watch != nil {
		why = p.examineStandstill().explain()
	}
	return api.Problemf(api.Timeout, "%s. %s", strings.TrimSuffix(timeout.Detail, "."), why)
}
