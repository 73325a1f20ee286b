package page

import (
	"context"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/vernier/vernier/server/browser"
)

// adoptWorker lets a new worker run as far as its first statement. Until then its global object lacks timers and fetch.
func (w *watch) adoptWorker(parent browser.Session, attached target.EventAttachedToTarget) {
	if attached.TargetInfo == nil {
		return
	}
	session := parent.Attached(attached.SessionID)
	dedicated := attached.TargetInfo.Type == "worker"
	w.signsOfWork++
	if dedicated {
		w.listenTo(session)
		w.requests.handOver(network.RequestID(attached.TargetInfo.TargetID), session)
	}
	go func() {
		if dedicated {
			browser.Send(session, runtime.Enable, cdp.Empty{})
			browser.Send(session, network.Enable, networkBuffers)
			browser.Send(session, target.SetAutoAttach, attachToWorkers)
			browser.Send(session, runtime.AddBinding, runtime.AddBindingParams{Name: tellBinding})
			browser.Send(session, debugger.Enable, debugger.EnableParams{})
			stop := debugger.SetInstrumentationBreakpointParams{Instrumentation: "beforeScriptExecution"}
			_ = browser.Send(session, debugger.SetInstrumentationBreakpoint, stop).Err(w.page.life) // it may have ended already
		}
		browser.Send(session, runtime.RunIfWaitingForDebugger, cdp.Empty{})
	}()
}

// equipWorker gives a worker that stands at its first statement our scripts, and lets it go on.
func (w *watch) equipWorker(session browser.Session) {
	settings := w.page.settings
	if settings.Virtual {
		settings.StartMS = w.targetMS
	}
	go func() {
		_ = browser.Send(session, runtime.Evaluate, runtime.EvaluateParams{Expression: settings.wrap(workerScript), DisableBreaks: new(true)}).Err(w.page.life)
		browser.Send(session, debugger.Disable, cdp.Empty{})
	}()
}

// firstReplyGrace is the real time that a shared worker gets, once it runs, to answer the page that started it.
const firstReplyGrace = 50 * time.Millisecond

// followWorkerScript ends the request for a shared worker's script. Chrome reports that end only to the worker's
// own target, which has the request's id and does not attach to a page.
func (w *watch) followWorkerScript(script network.RequestID) {
	p := w.page
	about, err := browser.Call(p.life, p.session, target.GetTargetInfo, target.GetTargetInfoParams{TargetID: target.ID(script)})
	if err == nil { // otherwise the worker has come and gone
		if about.TargetInfo == nil || about.TargetInfo.Type != "shared_worker" {
			return
		}
		p.awaitSharedWorker(about.TargetInfo.TargetID)
	}
	w.finishRequest(script)
}

// awaitSharedWorker returns once the worker runs or has ended.
func (p *Page) awaitSharedWorker(id target.ID) {
	attached, err := browser.Call(p.life, p.session, target.AttachToTarget, target.AttachToTargetParams{TargetID: id, Flatten: new(true)})
	if err != nil {
		return
	}
	defer browser.Send(p.session, target.DetachFromTarget, target.DetachFromTargetParams(attached))
	alive, ended := context.WithCancel(p.life)
	defer ended()
	worker := p.session.Attached(attached.SessionID)
	worker.Listen(func(method cdproto.MethodType, _ jsonv2.Value) {
		if method == cdproto.EventInspectorTargetCrashed { // Chrome's word for any end of a shared worker
			ended()
		}
	})
	defer worker.Listen(nil)
	browser.Send(worker, inspector.Enable, cdp.Empty{})
	_ = browser.Send(worker, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"}).Err(alive)
	time.Sleep(firstReplyGrace)
}
