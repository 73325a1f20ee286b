package page

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/network"

	"github.com/vernier/vernier/server/browser"
)

type request struct {
	url      string
	likeness string // see likenessOf
	kind     network.ResourceType
	frame    cdp.FrameID
	loader   cdp.LoaderID
	session  browser.Session
	began    time.Time
	heard    time.Time
	status   int
	ownIcon  bool // the browser's own request for a favicon
	unwaited bool // page time does not wait for it
}

// requests are a page's open requests, and which of them page time waits for.
type requests struct {
	open    map[network.RequestID]*request
	endless map[string]bool // the likenesses of requests that are no longer waited for
	sockets map[network.RequestID]string
	images  map[network.RequestID]string // media types
	sheets  []network.RequestID

	unanswered map[network.RequestID]*request // open or not, with no response or failure reported
	wireErrors map[network.RequestID]int      // statuses

	arrived, newMedia bool
	// begun counts the fetches and XHRs since page time last passed, and lastURL is the last of them.
	begun   int
	lastURL string
}

func newRequests() requests {
	return requests{
		open: map[network.RequestID]*request{}, endless: map[string]bool{},
		sockets: map[network.RequestID]string{}, images: map[network.RequestID]string{},
		unanswered: map[network.RequestID]*request{}, wireErrors: map[network.RequestID]int{},
	}
}

func withoutQuery(url string) string {
	path, _, _ := strings.Cut(url, "?")
	return path
}

// cursorSegment is a part of a path, or a whole one, with a digit in it.
var cursorSegment = regexp.MustCompile(`/[^/]*[0-9][^/]*`)

// likenessOf is what a request has in common with the next round of the same poll, whose cursor is in its query or its path.
func likenessOf(address string, kind network.ResourceType) string {
	parsed, err := url.Parse(withoutQuery(address))
	if err != nil || !isScripted(kind) {
		return withoutQuery(address)
	}
	return parsed.Scheme + "://" + parsed.Host + cursorSegment.ReplaceAllString(parsed.Path, "/*")
}

func isScripted(kind network.ResourceType) bool {
	return kind == network.ResourceTypeFetch || kind == network.ResourceTypeXHR
}

// forgetFrame drops the requests of a frame (of every frame, if "") but those of the document keep.
// Chrome does not always say that they ended.
func (r *requests) forgetFrame(frame cdp.FrameID, keep cdp.LoaderID) {
	maps.DeleteFunc(r.open, func(_ network.RequestID, open *request) bool {
		return (frame == "" || open.frame == frame) && (keep == "" || open.loader != keep)
	})
}

func (r *requests) forgetSession(session browser.Session) {
	maps.DeleteFunc(r.open, func(_ network.RequestID, open *request) bool { return open.session == session })
}

// handOver notes that a worker's script, which its parent asked for, ends on the worker's own session.
func (r *requests) handOver(id network.RequestID, to browser.Session) {
	if open := r.open[id]; open != nil {
		open.session = to
	}
}

// The fields that we need of the Network events. The full types are many times the work to decode.
type networkEvent struct {
	RequestID   network.RequestID    `json:"requestId"`
	LoaderID    cdp.LoaderID         `json:"loaderId"`
	FrameID     cdp.FrameID          `json:"frameId"`
	Type        network.ResourceType `json:"type"`
	URL         string               `json:"url"`
	DocumentURL string               `json:"documentURL"`
	Request     struct {
		URL string `json:"url"`
	} `json:"request"`
	Response struct {
		Status   int    `json:"status"`
		MimeType string `json:"mimeType"`
	} `json:"response"`
	ErrorText     string `json:"errorText"`
	ErrorMessage  string `json:"errorMessage"`
	BlockedReason string `json:"blockedReason"`
	Canceled      bool   `json:"canceled"`
	Cors          struct {
		Error string `json:"corsError"`
	} `json:"corsErrorStatus"`
}

func (w *watch) hearNetwork(from browser.Session, method cdproto.MethodType, params jsonv2.Value) {
	if method == cdproto.EventNetworkResponseReceivedExtraInfo {
		w.hearWireStatus(params)
	}
	if method.Domain() != "Network" || strings.HasSuffix(string(method), "ExtraInfo") {
		return
	}
	e := event[networkEvent](params)
	open := w.requests.open[e.RequestID]
	switch {
	case method == cdproto.EventNetworkRequestWillBeSent:
		w.beginRequest(from, e)
	case method == cdproto.EventNetworkWebSocketCreated:
		w.requests.sockets[e.RequestID] = e.URL
		w.page.options.Host.Requested(e.URL)
		w.requests.open[e.RequestID] = &request{
			url: e.URL, likeness: withoutQuery(e.URL), kind: network.ResourceTypeWebSocket, session: from, began: time.Now(), heard: time.Now(),
		}
		w.signsOfWork++
	case method == cdproto.EventNetworkWebSocketFrameReceived:
		w.journal.addUncontrolled("messages from the WebSocket " + w.page.shortURL(withoutQuery(w.requests.sockets[e.RequestID])))
	case open == nil:
	case method == cdproto.EventNetworkResponseReceived:
		w.hearResponse(open, e)
	case method == cdproto.EventNetworkDataReceived:
		open.heard = time.Now()
	case method == cdproto.EventNetworkEventSourceMessageReceived:
		w.journal.addUncontrolled("messages from the EventSource " + w.page.shortURL(withoutQuery(open.url)))
	case method == cdproto.EventNetworkLoadingFailed, method == cdproto.EventNetworkWebSocketFrameError:
		certificateFault := w.refusedCertificates[originOf(open.url)]
		if (!e.Canceled || certificateFault != "") && open.status < 400 {
			w.recordFailure(e.RequestID, open, cmp.Or(certificateFault, e.Cors.Error, e.ErrorText, e.ErrorMessage, e.BlockedReason))
		}
		fallthrough
	case method == cdproto.EventNetworkLoadingFinished, method == cdproto.EventNetworkWebSocketHandshakeResponseReceived,
		method == cdproto.EventNetworkWebSocketClosed:
		w.endRequest(e.RequestID)
	}
}

func (w *watch) endRequest(id network.RequestID) {
	if open := w.requests.open[id]; open != nil && !open.unwaited {
		w.signsOfWork++
		w.requests.arrived = true
	}
	delete(w.requests.open, id)
}

// finishRequest ends a request of which Chrome tells the page nothing.
func (w *watch) finishRequest(id network.RequestID) {
	defer w.lockToChange()()
	w.endRequest(id)
}

func (w *watch) beginRequest(from browser.Session, e networkEvent) {
	url, now := e.Request.URL, time.Now()
	open := &request{url: url, likeness: likenessOf(url, e.Type), kind: e.Type, frame: e.FrameID, loader: e.LoaderID, session: from, began: now, heard: now}
	open.ownIcon = e.Type == network.ResourceTypeOther && strings.HasSuffix(url, "/favicon.ico")
	w.requests.open[e.RequestID], w.requests.unanswered[e.RequestID] = open, open
	if open.kind == network.ResourceTypeDocument && open.frame == w.mainFrame {
		w.journal.asked, w.leavingFor = url, w.page.shortURL(url)
	}
	if strings.HasPrefix(url, "http") && !open.ownIcon && !w.page.isUpload(url) {
		w.page.options.Host.Requested(url)
	}
	if e.Type == network.ResourceTypeScript && e.LoaderID == "" && e.DocumentURL == url { // a worker's own, not one that it imports
		go w.followWorkerScript(e.RequestID)
	}
	if isScripted(e.Type) {
		w.requests.begun, w.requests.lastURL = w.requests.begun+1, url
	}
	w.requests.newMedia = w.requests.newMedia || e.Type == network.ResourceTypeMedia
	// A video is read as it is needed, and its element says when it is ready.
	open.unwaited = open.ownIcon || e.Type == network.ResourceTypeMedia || e.Type == network.ResourceTypePing || w.requests.endless[open.likeness]
	if !open.unwaited {
		w.signsOfWork++
	}
}

func (w *watch) hearResponse(open *request, e networkEvent) {
	open.heard, open.status = time.Now(), e.Response.Status
	delete(w.requests.unanswered, e.RequestID)
	if open.kind == network.ResourceTypeDocument && open.frame == w.mainFrame {
		w.journal.status, w.journal.address = open.status, open.url
	}
	switch {
	case open.status >= 400:
		w.recordFailure(e.RequestID, open, "")
	case open.kind == network.ResourceTypeEventSource || e.Response.MimeType == "text/event-stream" || e.Response.MimeType == "multipart/x-mixed-replace":
		w.giveUpOn(open, "is a stream that stays open")
	case open.kind == network.ResourceTypeImage:
		w.requests.images[e.RequestID] = e.Response.MimeType
	case open.kind == network.ResourceTypeStylesheet:
		w.requests.sheets = append(w.requests.sheets, e.RequestID)
	}
}

// giveUpOn stops page time waiting for a request, or for its like.
func (w *watch) giveUpOn(open *request, because string) {
	open.unwaited = true
	w.signsOfWork++
	if w.requests.endless[open.likeness] {
		return
	}
	w.requests.endless[open.likeness] = true
	address := withoutQuery(open.url)
	if w.page.settings.Virtual {
		w.page.options.Host.Note(fmt.Sprintf("%s %s, so page time went on without it", w.page.shortURL(address), because))
		w.journal.addUncontrolled("the request " + w.page.shortURL(address))
	}
}

// blocksParsing marks what a document cannot be shown without. Only the job's deadline ends the wait for it.
func blocksParsing(open *request) bool {
	return open.kind == network.ResourceTypeDocument || open.kind == network.ResourceTypeScript || open.kind == network.ResourceTypeStylesheet
}

func (p *Page) isUpload(url string) bool {
	return p.options.UploadOrigin != "" && strings.HasPrefix(url, p.options.UploadOrigin+"/")
}
