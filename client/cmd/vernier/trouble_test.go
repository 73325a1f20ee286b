package main

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/exit"
)

// These tests need a service that misbehaves on cue, so they use a stand-in.

func answer(value any) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _ = json.NewEncoder(w).Encode(value) }
}

// standIn has two browsers and a check called "one". Work answers every POST, whose body has been read.
func standIn(t *testing.T, work http.HandlerFunc) *httptest.Server {
	routes := http.NewServeMux()
	routes.Handle("GET /v1/info", answer(api.Info{Limits: api.ServiceLimits{Browsers: 2}}))
	routes.Handle("GET /v1/checks", answer(api.CheckList{Checks: []api.CheckInfo{{Name: "one"}}}))
	routes.HandleFunc("POST /", func(w http.ResponseWriter, r *http.Request) {
		_ = r.ParseMultipartForm(1 << 20)
		_, _ = io.Copy(io.Discard, r.Body)
		work(w, r)
	})
	service := httptest.NewServer(routes)
	t.Cleanup(service.Close)
	return service
}

var fivePages = map[string]string{"1.html": "", "2.html": "", "3.html": "", "4.html": "", "5.html": ""}

func isFor(r *http.Request, page string) bool { return strings.Contains(r.FormValue("request"), page) }

func TestResultsComeInOrderThoughWorkOverlaps(t *testing.T) {
	lastBegun := make(chan struct{})
	w := newWorkspace(t, standIn(t, func(w http.ResponseWriter, r *http.Request) {
		if isFor(r, "1.html") {
			<-lastBegun
		} else if isFor(r, "5.html") {
			close(lastBegun)
		}
		answer(api.Result{Verdict: api.Pass})(w, r)
	}).URL, fivePages)
	w.run(exit.Holds, "check", "one", ".").says("pass  1.html  one\npass  2.html  one\npass  3.html  one\npass  4.html  one\npass  5.html  one\n")
}

func TestTheTallyAddsUpAfterCtrlC(t *testing.T) {
	held := make(chan struct{}, len(fivePages))
	w := newWorkspace(t, standIn(t, func(w http.ResponseWriter, r *http.Request) {
		if isFor(r, "2.html") {
			answer(api.Result{Verdict: api.Pass})(w, r)
			return
		}
		held <- struct{}{}
		<-r.Context().Done()
	}).URL, fivePages)
	run := w.start("check", "one", ".")
	<-held
	<-held
	w.must(run.cmd.Process.Signal(os.Interrupt))
	run.exits(exit.Unproven).says("pass  2.html", "interrupted").
		endsWith("5 checks: 1 passed, 0 failed, 0 without verdict, 0 not applicable, 4 not run")
}

func TestTheTallyAddsUpAfterALostService(t *testing.T) {
	var service atomic.Pointer[httptest.Server]
	service.Store(standIn(t, func(http.ResponseWriter, *http.Request) {
		_ = service.Load().Listener.Close()
		panic(http.ErrAbortHandler)
	}))
	w := newWorkspace(t, service.Load().URL, fivePages)
	for range 2 { // lost on the way, then gone from the start
		w.run(exit.CouldNotRun, "check", "one", ".").says("no service answers").
			endsWith("5 checks: 0 passed, 0 failed, 0 without verdict, 0 not applicable, 5 not run")
	}
	if out := w.run(exit.CouldNotRun, "check", "one", ".", "--json").stdout.String(); strings.Count(out, `"verdict":"not_run"`) != 5 {
		t.Errorf("want a line for each check:\n%s", out)
	}
}

func TestAPagesTextStaysText(t *testing.T) {
	const text = "\x1b[2J\u009b31m\u202e\r\npass"
	w := newWorkspace(t, standIn(t, answer(api.Result{
		Verdict: api.Fail, Notes: []string{text},
		Readings: []api.Reading{{Verdict: api.Fail, Message: text, Measured: new(4.001), Limit: api.Limit{Max: new(4.0)}}},
		Evidence: []api.Evidence{{Name: "../../../2.html", Data: []byte("picture")}},
	})).URL, fivePages)
	plain := w.run(exit.Failed, "check", "one", "1.html", "--out", "out").says("4.001, limit ≤ 4")
	asJSON := w.run(exit.Failed, "check", "one", "1.html", "--json")
	if all := plain.stdout.String() + asJSON.stdout.String(); strings.ContainsAny(all, "\x1b\u009b\u202e\r") || strings.Contains(all, "\npass") {
		t.Errorf("control characters got through: %q", all)
	}
	var result api.Result
	w.must(json.Unmarshal(asJSON.stdout.Bytes(), &result))
	if result.Notes[0] != text {
		t.Errorf("JSON changed the text to %q", result.Notes[0])
	}
	if w.read("2.html") != "" || w.read("out/1-html/one/2.html") != "picture" {
		t.Error("the evidence left its folder")
	}
}

func TestAFileCutShortLeavesTheOldOne(t *testing.T) {
	w := newWorkspace(t, standIn(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "100")
		_, _ = io.WriteString(w, "half")
	}).URL, map[string]string{"p.html": "", "p.png": "old"})
	w.run(exit.CouldNotRun, "render", "p.html").says("p.png was not written")
	if left, _ := filepath.Glob(w.path("*")); w.read("p.png") != "old" || len(left) != 2 {
		t.Errorf("p.png holds %q, and the folder %q", w.read("p.png"), left)
	}
}

func TestBadUsageIsNamedAndSendsNothing(t *testing.T) {
	w := newWorkspace(t, standIn(t, func(http.ResponseWriter, *http.Request) { t.Error("a job was sent") }).URL,
		map[string]string{"p.html": "", ".hidden.html": "", "styles/a.css": "", "two/a.html": "", "two/b.html": ""})
	for line, said := range map[string]string{
		"chek":                                "check",
		"check one":                           "at least one SOURCE",
		"check , p.html":                      "at least one check",
		"check one p.html --wdth 3":           "--wdth",
		"check one gone.html":                 "gone.html: no such file",
		"check one .hidden.html":              "leading dot",
		"check one styles":                    "holds no index.html",
		"check one p.html --root two":         "under the root",
		"check one p.html --out p.html":       "not a folder",
		"check one p.html --limit height=7":   "MIN..MAX",
		"check one p.html --scale NaN":        "--scale",
		"check one p.html --step clik=a":      "clik",
		"check one p.html --request {":        "--request",
		"check one p.html --request {}{}":     "more text",
		"check one p.html --request @no.json": "no.json",
		"check one p.html --server ftp://x":   "--server",
		`measure p.html --request {"view":3}`: "view must be an object",
		"measure p.html --region a=1,2":       "X,Y,WIDTH,HEIGHT",
		"render two -o one.png":               "names one file, and this makes 2",
		"render p.html -o p.html/p.png":       "no folder",
	} {
		w.run(exit.Usage, strings.Fields(line)...).says(said)
	}
}
