package report_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/ledgertest"
	"github.com/vernier/vernier/client/ledger"
	"github.com/vernier/vernier/client/report"
)

// liveVisit is a visit to the live board of a project whose gate holds.
type liveVisit struct {
	visit
	*ledgertest.Project
	cues []func()
	// A stopped program is one whose answers the page cannot read, and a hung one gives none.
	stopped, hung atomic.Bool
}

func newLiveVisit(t *testing.T, width int) *liveVisit {
	v := &liveVisit{visit: visit{width: width}, Project: ledgertest.New(t, map[string]string{"a.html": ""})}
	v.Run()
	v.sees("document.title + "+green, "Gate holds", "some green")
	return v
}

// meanwhile does something outside the browser, and goes on when that is done.
func (v *liveVisit) meanwhile(work func()) {
	v.eval(fmt.Sprintf("{ const cue = new XMLHttpRequest(); cue.open('GET', '/cue/%d', false); cue.send() }", len(v.cues)))
	v.cues = append(v.cues, work)
}

// keepFirstPaint notes what a page shows before it has asked for news.
const keepFirstPaint = `{
	const ask = fetch;
	window.fetch = (address, options) => {
		if (address.startsWith('pulse')) window.firstPaint ??= document.title + ': ' + ` + green + `;
		return ask(address, options);
	};
}`

// reload loads the page again, with a cell open.
func (v *liveVisit) reload() {
	v.do(api.Step{Goto: fmt.Sprintf("/?reload=%d#subject=a&check=one", len(v.steps))})
}

func (v *liveVisit) pay(t *testing.T) {
	t.Helper()
	board := report.NewBoard(v.Ledger).Handler()
	routes := http.NewServeMux()
	routes.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		switch {
		case v.stopped.Load():
			_, _ = io.WriteString(w, "gone")
		case v.hung.Load() && r.URL.Path == "/pulse":
			<-r.Context().Done()
		default:
			board.ServeHTTP(w, r)
		}
	})
	for i, cue := range v.cues {
		routes.HandleFunc(fmt.Sprint("/cue/", i), func(http.ResponseWriter, *http.Request) { cue() })
	}
	server := httptest.NewServer(routes)
	defer server.Close()
	defer server.CloseClientConnections()
	v.visit.pay(t, api.Scene{Source: api.Source{URL: server.URL, InitScript: keepFirstPaint}, View: api.View{Clock: api.ClockReal}, TimeoutMS: 90_000})
}

// gateUntil starts a gate whose checks last until the function that it returns is called.
func (v *liveVisit) gateUntil(t *testing.T, options ledger.GateOptions) (finish func()) {
	release, ended := make(chan struct{}), make(chan struct{})
	v.meanwhile(func() {
		v.Service.Hook(func(ledgertest.Job, *api.Result) {
			select {
			case <-release:
			case <-t.Context().Done():
			}
		})
		go func() { defer close(ended); v.Run(options) }()
	})
	return func() { v.meanwhile(func() { close(release); <-ended }) }
}

func TestTheLiveBoardFollowsFilesAndGates(t *testing.T) {
	v := newLiveVisit(t, 0)
	v.click(".cell")
	v.sees(inDrawer, "1 attempt")
	finish := v.gateUntil(t, ledger.GateOptions{All: true})
	v.sees("document.querySelectorAll('.cell.is-running').length + work.textContent", "2vernier gate is running0 of 2")
	v.sees(inDrawer, "onerunning", "A gate is running this check")
	v.seesAtOnce(greenIn+"(drawer)", "no green")
	finish()
	v.sees(inDrawer, "onepass", "2 attempts")
	v.sees(onPage, "Live, idle")

	v.meanwhile(func() { v.Write("a.html", "one.size=12") })
	v.sees("document.title + document.querySelectorAll('.cell.is-stale').length", "Gate unproven", "Vernier2")
	v.seesAtOnce(greenIn+"(drawer)", "no green")
	v.sees(inDrawer, "a.html changed")
	v.seesAtOnce(greenIn+"(drawer)", "no green")
	v.pay(t)
}

func TestTheLiveBoardReadsRecordsThatWereMadeAnew(t *testing.T) {
	v := newLiveVisit(t, 0)
	v.Must(v.Snapshot(""))
	v.meanwhile(func() {
		v.Must(os.RemoveAll(v.StatePath()))
		anew, err := ledger.Open(v.Dir)
		v.Must(err)
		v.Must(anew.Review("a", ledger.Review{Kind: "visual", Verdict: ledger.Object, By: "Ada", Reason: "It leans."}))
		v.Must(anew.Close())
	})
	v.reload()
	v.seesAtOnce("firstPaint", "Gate fails")
	v.pay(t)
}

func TestNothingIsGreenWhileTheProjectFileIsBroken(t *testing.T) {
	v := newLiveVisit(t, phoneWidth)
	v.click(".cell")
	v.sees(inDrawer, "Readings")
	v.meanwhile(func() { v.Write(ledger.ProjectFile, "subject: x") })
	v.sees(inDrawer, "onecannot tell", "vernier.yaml:1:")
	v.seesAtOnce(green, "no green")
	v.reload()
	v.seesAtOnce("firstPaint", "Cannot tell · 001 · Vernier: no green")
	v.pay(t)
}

func TestTheLiveBoardCarriesOnAfterItsProgramStops(t *testing.T) {
	v := newLiveVisit(t, phoneWidth)
	v.click(".cell")
	v.sees(inDrawer, "Readings")
	v.meanwhile(func() { v.stopped.Store(true) })
	v.sees(inDrawer, "onecannot tell", "does not answer")
	v.seesAtOnce(green, "no green")
	v.press("Escape")
	v.click(cellAt("a", "two"))
	v.sees(inDrawer, "could not be fetched")
	v.meanwhile(func() { v.stopped.Store(false) })
	v.sees(inDrawer, "twopassReadings")
	v.seesAtOnce(greenIn+"(drawer.lastChild)", "some green")

	v.meanwhile(func() { v.hung.Store(true) })
	v.sees("document.title", "Cannot tell")
	v.pay(t)
}

func TestAHiddenBoardGivesUpItsVerdict(t *testing.T) {
	v := newLiveVisit(t, phoneWidth)
	const setHidden = `Object.defineProperty(document, 'hidden', { value: %v, configurable: true }); document.dispatchEvent(new Event('visibilitychange'));`
	v.eval(fmt.Sprintf(setHidden, true))
	v.seesAtOnce("'[' + document.title", "[001 · Vernier")
	v.meanwhile(func() { v.Write("a.html", "edited") })
	v.eval(fmt.Sprintf(setHidden, false) + "window.onReturn = " + green)
	v.seesAtOnce("onReturn", "no green")
	v.sees("document.title", "Gate unproven")
	v.pay(t)
}

func TestTheLiveBoardKeepsToItsOwnProject(t *testing.T) {
	outer := ledgertest.New(t, map[string]string{"a.html": "", "inner/b.html": "", "inner/" + ledger.ProjectFile: ledgertest.TwoChecks})
	inner, err := ledger.Open(outer.Path("inner"))
	outer.Must(err)
	defer func() { _ = inner.Close() }()
	outer.Must(os.Remove(outer.Path("inner/" + ledger.ProjectFile)))
	answer := httptest.NewRecorder()
	report.NewBoard(inner).Handler().ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "http://localhost/pulse", nil))
	if pulse := answer.Body.String(); !strings.Contains(pulse, `"trouble"`) || strings.Contains(pulse, `"view"`) {
		t.Errorf("without its project file the board says %s", pulse)
	}
}

func TestTheLiveBoardServesOnlyItsOwnOnLoopback(t *testing.T) {
	handler := report.NewBoard(ledgertest.New(t, map[string]string{"a.html": ""}).Ledger).Handler()
	for address, want := range map[string]int{
		"http://localhost:1/": 200, "http://[::1]:1/pulse": 200, "http://127.0.0.1/cell?subject=a&check=one": 200,
		"http://board.example/": 403, "http://localhost/cell?subject=b&check=one": 404, "http://localhost/pictures/..%2Fledger.db": 400,
	} {
		answer := httptest.NewRecorder()
		if handler.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, address, nil)); answer.Code != want {
			t.Errorf("%s answers %d, want %d", address, answer.Code, want)
		}
	}
}
