package page

import (
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/browser"
)

// document is the script context of one frame.
type document struct {
	frame   cdp.FrameID
	context runtime.ExecutionContextID
	unique  string
}

// watch hears a page's events, and keeps what they say.
type watch struct {
	page      *Page
	mainFrame cdp.FrameID
	changed   chan struct{} // holds a token once anything below has changed

	mu sync.Mutex // guards all below, and is taken only by the watch's own methods
	counts
	sessions            []browser.Session
	docs                []document
	parents             map[cdp.FrameID]cdp.FrameID
	loading             map[cdp.FrameID]bool
	parsed              bool        // the main document's parser has ended
	movedWithin         cdp.FrameID // it has gone to another address in the same document, since a load last ended
	documentsAtLoadEnd  int
	targetMS            int64  // the page time that has been, or is being, reached
	leavingFor          string // the address of a main document that has been asked for and has not come
	dragged             *input.DragData
	requests            requests
	journal             journal
	logins              logins
	refusedCertificates map[string]string // the error, by origin
	downloads           downloads
	recording           recording
}

func newWatch(p *Page, mainFrame cdp.FrameID) *watch {
	w := &watch{
		page: p, mainFrame: mainFrame, changed: make(chan struct{}, 1),
		parents: map[cdp.FrameID]cdp.FrameID{}, loading: map[cdp.FrameID]bool{}, requests: newRequests(),
		refusedCertificates: map[string]string{}, recording: newRecording(),
		logins: logins{byOrigin: map[string]*url.Userinfo{}, offered: map[fetch.RequestID]bool{}},
	}
	w.listenTo(p.session)
	return w
}

func (w *watch) listenTo(session browser.Session) {
	w.sessions = append(w.sessions, session)
	session.Listen(func(method cdproto.MethodType, params jsonv2.Value) {
		defer w.lockToChange()()
		w.hear(session, method, params)
	})
}

func (w *watch) stop() {
	defer w.lock()()
	for _, session := range w.sessions {
		session.Listen(nil)
	}
}

func (w *watch) lock() (unlock func()) {
	w.mu.Lock()
	return w.mu.Unlock
}

// lockToChange is lock, and wakes whoever sleeps on the watch when it is unlocked.
func (w *watch) lockToChange() (unlock func()) {
	w.mu.Lock()
	return func() {
		w.mu.Unlock()
		select {
		case w.changed <- struct{}{}:
		default:
		}
	}
}

// sleep waits for an event, or at most for patience.
func (w *watch) sleep(ctx context.Context, patience time.Duration) error {
	timer := time.NewTimer(patience)
	defer timer.Stop()
	select {
	case <-w.changed:
	case <-timer.C:
	case <-w.page.browser.Gone():
		return browser.ErrGone
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	return nil
}

// pause waits for all of a time, whatever is heard.
func (w *watch) pause(ctx context.Context, length time.Duration) error {
	for until := time.Now().Add(length); time.Now().Before(until); {
		if err := w.sleep(ctx, time.Until(until)); err != nil {
			return err
		}
	}
	return nil
}

func event[E any](params jsonv2.Value) (e E) {
	_ = jsonv2.Unmarshal(params, &e, chromedp.DefaultUnmarshalOptions) // a field that a newer Chrome changed stays zero
	return e
}

// hear runs on the connection's reader, so its answers are sent from other goroutines.
func (w *watch) hear(from browser.Session, method cdproto.MethodType, params jsonv2.Value) {
	switch method {
	case cdproto.EventEmulationVirtualTimeBudgetExpired:
		w.budgetsSpent++
	case cdproto.EventRuntimeBindingCalled:
		w.hearScript(event[runtime.EventBindingCalled](params))
	case cdproto.EventInspectorTargetCrashed:
		if from == w.page.session {
			w.page.end(api.Problemf(api.PageCrashed, "the page crashed its renderer, most often by using more memory than the limit of %d MiB",
				w.page.options.Host.Limits().MemoryBytes>>20))
		}
	case cdproto.EventTargetAttachedToTarget:
		w.adoptWorker(from, event[target.EventAttachedToTarget](params))
	case cdproto.EventDebuggerPaused:
		w.equipWorker(from)
	case cdproto.EventTargetDetachedFromTarget:
		w.requests.forgetSession(from.Attached(event[target.EventDetachedFromTarget](params).SessionID))
	case cdproto.EventPageJavascriptDialogOpening:
		dialog := event[cdppage.EventJavascriptDialogOpening](params)
		w.journal.addDialog(dialog)
		go browser.Send(from, cdppage.HandleJavaScriptDialog, cdppage.HandleJavaScriptDialogParams{Accept: dialog.Type == cdppage.DialogTypeBeforeunload})
	case cdproto.EventFetchRequestPaused:
		go browser.Send(from, fetch.ContinueRequest, w.page.withHeaders(event[fetch.EventRequestPaused](params)))
	case cdproto.EventFetchAuthRequired:
		go browser.Send(from, fetch.ContinueWithAuth, w.logins.answer(event[fetch.EventAuthRequired](params)))
	case eventCertificateError:
		go browser.Send(from, handleCertificateError, w.answerCertificate(event[certificateError](params)))
	case cdproto.EventInputDragIntercepted:
		w.dragged = event[input.EventDragIntercepted](params).Data
	default:
		w.hearFrames(from, method, params)
		w.hearNetwork(from, method, params)
		w.hearErrors(from, method, params)
	}
}

func (w *watch) hearScript(told runtime.EventBindingCalled) {
	switch kind, text, _ := strings.Cut(told.Payload, " "); kind {
	case "work":
		w.signsOfWork++
	case "uncontrolled":
		w.journal.addUncontrolled(text)
	case "poll":
		address := w.page.shortURL(text)
		w.journal.addUncontrolled("answers to the poll " + address)
		w.page.options.Host.Note(address + " is asked for again as soon as it answers, so it was given time between requests")
	case "swap":
		go w.drawThroughSwap(w.anyDocuments)
	case "unplayable":
		w.hearUnplayable(text)
	case "sounded":
		w.recording.sounded = true
	case "play":
		w.hearPlay(told.ExecutionContextID, text)
	case "sound-bytes":
		w.hearSoundBytes(told.ExecutionContextID, text)
	case "note":
		w.page.options.Host.Note(text)
	}
}

func (w *watch) hearFrames(from browser.Session, method cdproto.MethodType, params jsonv2.Value) {
	if from != w.page.session {
		return
	}
	switch method {
	case cdproto.EventRuntimeExecutionContextCreated:
		created := event[runtime.EventExecutionContextCreated](params).Context
		var about struct {
			IsDefault bool        `json:"isDefault"`
			FrameID   cdp.FrameID `json:"frameId"`
		}
		if created != nil && json.Unmarshal(created.AuxData, &about) == nil && about.IsDefault {
			w.docs = slices.DeleteFunc(w.docs, func(d document) bool { return d.frame == about.FrameID })
			w.docs = append(w.docs, document{frame: about.FrameID, context: created.ID, unique: created.UniqueID})
		}
	case cdproto.EventRuntimeExecutionContextDestroyed:
		unique := event[runtime.EventExecutionContextDestroyed](params).ExecutionContextUniqueID
		w.docs = slices.DeleteFunc(w.docs, func(d document) bool { return d.unique == unique })
		w.hearDocumentEnd()
	case cdproto.EventRuntimeExecutionContextsCleared:
		w.docs = nil
		w.hearDocumentEnd()
	case cdproto.EventPageFrameAttached:
		attached := event[cdppage.EventFrameAttached](params)
		w.parents[attached.FrameID] = attached.ParentFrameID
	case cdproto.EventPageFrameStartedLoading:
		w.loading[event[cdppage.EventFrameStartedLoading](params).FrameID] = true
	case cdproto.EventPageFrameStoppedLoading:
		w.hearLoadEnd(event[cdppage.EventFrameStoppedLoading](params).FrameID)
	case cdproto.EventPageFrameDetached:
		frame := event[cdppage.EventFrameDetached](params).FrameID
		delete(w.loading, frame)
		w.requests.forgetFrame(frame, "")
	case cdproto.EventPageNavigatedWithinDocument:
		w.movedWithin = event[cdppage.EventNavigatedWithinDocument](params).FrameID
		return
	case cdproto.EventPageFrameNavigated:
		w.hearCommit(event[cdppage.EventFrameNavigated](params).Frame)
	case cdproto.EventPageDomContentEventFired:
		w.parsed = true
		w.loads++
	case cdproto.EventPageFrameRequestedNavigation:
	default:
		return
	}
	w.signsOfWork++
}

// hearLoadEnd allows for a load that is cut short, by stop() or by a navigation that leads nowhere.
// That has no DOMContentLoaded, and Chrome may never report the end of the document's request.
func (w *watch) hearLoadEnd(frame cdp.FrameID) {
	delete(w.loading, frame)
	if frame == w.mainFrame {
		w.leavingFor = ""
	}
	// Chrome also reports a load for a link to a fragment, which parses nothing.
	if frame != w.movedWithin || w.anyDocuments != w.documentsAtLoadEnd {
		w.loads++
	}
	w.movedWithin, w.documentsAtLoadEnd = "", w.anyDocuments
	w.parsed = w.parsed || (frame == w.mainFrame && w.mainDocuments > 0)
	for _, open := range w.requests.open {
		if open.frame == frame && open.kind == network.ResourceTypeDocument && open.status != 0 {
			open.unwaited = true
		}
	}
}

func (w *watch) hearCommit(frame *cdp.Frame) {
	if frame == nil {
		return
	}
	w.anyDocuments++
	if frame.ID != w.mainFrame {
		w.requests.forgetFrame(frame.ID, frame.LoaderID)
		return
	}
	w.mainDocuments++
	w.leavingFor = ""
	w.parsed = false
	w.journal.unreachable = frame.UnreachableURL
	w.loading = map[cdp.FrameID]bool{frame.ID: true}
	w.requests.forgetFrame("", frame.LoaderID)
}
