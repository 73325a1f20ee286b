package page

import (
	"maps"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
)

// This file is how the page's goroutine asks the watch. Each method takes the lock once.

// counts only rise, so two readings tell what has happened between them.
type counts struct {
	mainDocuments int
	anyDocuments  int // in any frame
	loads         int // frames that have finished parsing or loading
	signsOfWork   int
	budgetsSpent  int // of virtual time
}

// snapshot is a page's activity at one moment.
type snapshot struct {
	counts
	parsed                  bool // the main document's parser has ended
	anyLoading, mainLoading bool // frames
	// Of the open requests: page time waits for some, does not wait for some, and has given up on some.
	awaitsRequest, ignoresRequest, abandonedRequest bool
	hasSockets, hasWorkers                          bool
}

func (w *watch) snapshot() snapshot {
	defer w.lock()()
	return w.describe()
}

// review gives up on the requests that have outlasted our patience, and then takes a snapshot.
func (w *watch) review() snapshot {
	defer w.lock()()
	patience := w.page.options.Patience
	for _, open := range w.requests.open {
		overdue := time.Since(open.heard) > patience.Silence || time.Since(open.began) > patience.Request
		if overdue && !open.unwaited && (w.parsed || !blocksParsing(open)) {
			w.giveUpOn(open, "did not finish")
		}
	}
	return w.describe()
}

func (w *watch) describe() snapshot {
	s := snapshot{
		counts: w.counts, parsed: w.parsed, anyLoading: len(w.loading) > 0, mainLoading: w.loading[w.mainFrame],
		hasSockets: len(w.requests.sockets) > 0, hasWorkers: len(w.sessions) > 1,
	}
	for _, open := range w.requests.open {
		s.awaitsRequest = s.awaitsRequest || !open.unwaited
		s.ignoresRequest = s.ignoresRequest || open.unwaited
		s.abandonedRequest = s.abandonedRequest || w.requests.endless[open.likeness]
	}
	return s
}

// giveUpOnNetwork stops waiting for whatever keeps the network from ever resting.
func (w *watch) giveUpOnNetwork() {
	defer w.lock()()
	for _, open := range w.requests.open {
		if !open.unwaited && w.parsed {
			w.giveUpOn(open, "kept the network busy")
		}
	}
}

// giveUpOnWork stops waiting for frames to load, and names other work as keeping real time.
func (w *watch) giveUpOnWork(names []string) {
	defer w.lock()()
	clear(w.loading)
	for _, name := range names {
		w.journal.addUncontrolled(name)
	}
}

// headFor tells the watch the page time that is about to be reached.
func (w *watch) headFor(atMS int64) {
	defer w.lock()()
	w.targetMS, w.requests.begun = atMS, 0
}

// nameState gives the State of exceptions from now on. Words that are only a step's do not replace a check's name.
func (w *watch) nameState(words string, named bool) {
	defer w.lock()()
	if named || !w.journal.stateNamed {
		w.journal.state, w.journal.stateNamed = words, named
	}
}

// takeArrivals reports whether a request has ended since it was last called.
func (w *watch) takeArrivals() (arrived bool) {
	defer w.lock()()
	arrived, w.requests.arrived = w.requests.arrived, false
	return arrived
}

// takeNewMedia reports whether a video or audio file has been asked for since it was last called.
func (w *watch) takeNewMedia() (asked bool) {
	defer w.lock()()
	asked, w.requests.newMedia = w.requests.newMedia, false
	return asked
}

// takeDrag gives what the page has begun to drag since it was last called, or nil.
func (w *watch) takeDrag() (data *input.DragData) {
	defer w.lock()()
	data, w.dragged = w.dragged, nil
	return data
}

// networkWait is what the network holds a page up with.
type networkWait struct {
	urls []string
	// leavingFor is the address of a main document on its way. Until it comes, Chrome holds back calls to the page.
	leavingFor string
	// requests have been made by scripts at this instant of page time, and lastURL was the last.
	requests int
	lastURL  string
}

func (w *watch) networkWait() networkWait {
	defer w.lock()()
	wait := networkWait{leavingFor: w.leavingFor, requests: w.requests.begun, lastURL: w.page.shortURL(w.requests.lastURL)}
	for _, open := range w.requests.open {
		holdsPage := !open.unwaited || !w.parsed || open.kind == network.ResourceTypeStylesheet // which holds back every frame
		if holdsPage && !open.ownIcon && (open.status == 0 || !w.page.isUpload(open.url)) {
			wait.urls = append(wait.urls, w.page.shortURL(open.url))
		}
	}
	slices.Sort(wait.urls)
	return wait
}

// imageTypes gives the media type of each image that has arrived.
func (w *watch) imageTypes() map[network.RequestID]string {
	defer w.lock()()
	return maps.Clone(w.requests.images)
}

func (w *watch) styleSheets() []network.RequestID {
	defer w.lock()()
	return slices.Clone(w.requests.sheets)
}

func (w *watch) mainResponse() mainResponse {
	defer w.lock()()
	return w.journal.mainResponse
}

// copyJournal gives the journal as it stands, with the failed requests that only the wire shows.
func (w *watch) copyJournal() journal {
	defer w.lock()()
	failed := w.failedRequests()
	j := w.journal
	j.errors, j.consoleErrors, j.failedRequests = j.errors.clone(), j.consoleErrors.clone(), failed
	j.dialogs, j.uncontrolled = j.dialogs.clone(), slices.Clone(j.uncontrolled)
	return j
}

func (w *watch) documents() []document {
	defer w.lock()()
	return slices.Clone(w.docs)
}

func (w *watch) documentOf(frame cdp.FrameID) (document, bool) {
	defer w.lock()()
	return w.findDocument(frame)
}

func (w *watch) top() document {
	top, _ := w.documentOf(w.mainFrame)
	return top
}

// parentOf gives the document that holds another's frame.
func (w *watch) parentOf(inner document) document {
	defer w.lock()()
	parent, _ := w.findDocument(w.parents[inner.frame])
	return parent
}

func (w *watch) findDocument(frame cdp.FrameID) (document, bool) {
	at := slices.IndexFunc(w.docs, func(d document) bool { return d.frame == frame })
	if at < 0 {
		return document{}, false
	}
	return w.docs[at], true
}
