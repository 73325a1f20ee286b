package ledger_test

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/ledgertest"
	"github.com/vernier/vernier/client/ledger"
)

var everything = ledger.GateOptions{All: true}

const (
	styled   = `<link rel="stylesheet" href="style.css">`
	oneCheck = "checks: {one: {}}\nsubjects:\n  - glob: '*.html'\n"
)

func pages(count int) files {
	made := files{}
	for i := range count {
		made[fmt.Sprintf("p%02d.html", i)] = ""
	}
	return made
}

func TestEachPartOfTheFingerprintExpiresAResult(t *testing.T) {
	p := ledgertest.New(t, files{"a.html": styled, "style.css": "a {}"})
	p.Service.Hook(func(job ledgertest.Job, result *api.Result) {
		if _, sent := job.Files["late.js"]; !sent {
			result.Loaded = append(result.Loaded, api.Loaded{Path: "late.js", Missing: true})
		}
	})
	p.Run()
	why := func(states string) string {
		t.Helper()
		return p.Stands("a unproven " + states).Rows[0].Checks["two"].Why
	}

	p.Write("style.css", "b {}")
	p.Says(why("stale stale"), "style.css changed")
	p.Run()
	p.Must(os.Remove(p.Path("style.css")))
	p.Says(why("stale stale"), "style.css was deleted")
	p.Write("style.css", "a {}")
	p.Stands("a approved pass pass") // an edit undone needs no run

	p.Write(ledger.ProjectFile, strings.Replace(ledgertest.TwoChecks, "two: {}", "two: {view: {width: 9}}", 1))
	p.Says(why("pass stale"), "the options changed")
	p.Write(ledger.ProjectFile, "# A comment.\n"+ledgertest.TwoChecks)

	p.Write("late.js", "")
	p.Says(why("stale stale"), "late.js was added")
	p.Run()

	p.Service.Chromium = "156.9.9"
	if run := p.Run(); run.Due != 0 {
		t.Errorf("a minor version expired %d cells", run.Due)
	}
	p.Service.Chromium = "157.0.0"
	p.Run(ledger.GateOptions{Choice: ledger.Choice{Checks: []string{"one"}}})
	p.Says(why("pass stale"), "from Chromium 156 to Chromium 157")
	p.Run()
	p.Service.GPU = "ANGLE (Intel, Iris)"
	p.Run(ledger.GateOptions{Choice: ledger.Choice{Checks: []string{"one"}}})
	p.Says(why("pass stale"), "from no GPU to GPU ANGLE (Intel Iris)")
}

func TestResultsOfTwoRenderersAreNotMixed(t *testing.T) {
	p := ledgertest.New(t, files{"a.html": "", ledger.ProjectFile: "checks: {one: {}}\nsubjects: [{id: a, file: a.html}]"})
	for _, step := range []struct {
		gpu, recorded string
		due           int
	}{
		{"", "Chromium 156, FFmpeg 8, fonts f0", 1}, // as it was before renderers had names
		{"ANGLE (AMD, RX 6600 (DRM 3.49, 6.1.0-13-amd64), Mesa 22.3.6)", "Chromium 156, FFmpeg 8, fonts f0, GPU ANGLE (AMD RX 6600 (DRM 3 6) Mesa 22)", 1},
		{"ANGLE (AMD, RX 6600 (DRM 3.50, 6.1.0-14-amd64), Mesa 22.3.7)", "Chromium 156, FFmpeg 8, fonts f0, GPU ANGLE (AMD RX 6600 (DRM 3 6) Mesa 22)", 0},
		{"ANGLE (AMD, RX 7600 (DRM 3.50, 6.1.0-14-amd64), Mesa 22.3.7)", "Chromium 156, FFmpeg 8, fonts f0, GPU ANGLE (AMD RX 7600 (DRM 3 6) Mesa 22)", 1},
	} {
		p.Service.GPU = step.gpu
		if run := p.Run(); run.Due != step.due || !run.Holds() {
			t.Errorf("on %q, %d cells were due, want %d", step.gpu, run.Due, step.due)
		}
		if got := p.Look().Service.Renderer; got != step.recorded {
			t.Errorf("the ledger has %q, want %q", got, step.recorded)
		}
	}
}

func TestAURLLastsOnlyByItsInputs(t *testing.T) {
	p := ledgertest.New(t, files{"src/app.js": "", ledger.ProjectFile: `checks: {one: {}}
subjects: [{id: bare, url: "http://localhost/"}, {id: watched, url: "http://localhost/", inputs: ["src/**"]}]`})
	p.Run()
	if run := p.Run(); run.Ran != 1 || !run.Holds() {
		t.Errorf("the second gate ran %d cells and says %s", run.Ran, run.Headline())
	}
	p.Stands("bare unproven stale; watched approved pass")
	p.Write("src/new.js", "")
	p.Says(p.Stands("bare unproven stale; watched unproven stale").Rows[1].Cells[0].Why, "src/new.js was added")
}

func TestAFileEditedWhileItsCheckRunsLeavesTheCellStale(t *testing.T) {
	for edited, subject := range (files{"a.html": "file: a.html", "style.css": "file: a.html", "src/app.js": "url: 'http://localhost/', inputs: [src/*]"}) {
		project := "checks: {one: {}}\nsubjects: [{id: a, " + subject + "}]"
		p := ledgertest.New(t, files{"a.html": styled, "style.css": "", "src/app.js": "", ledger.ProjectFile: project})
		p.Service.Hook(func(ledgertest.Job, *api.Result) { p.Write(edited, "edited") })
		if run := p.Run(); run.Holds() {
			t.Errorf("the gate holds though %s was edited", edited)
		}
		p.Says(p.Stands("a unproven stale").Rows[0].Cells[0].Why, edited+" changed")
	}
}

// The site may have served either version.
func TestAnInputEditedAndPutBackDuringARunLeavesTheCellStale(t *testing.T) {
	p := ledgertest.New(t, files{"app.js": "", ledger.ProjectFile: "checks: {one: {}}\nsubjects: [{id: a, url: 'http://localhost/', inputs: [app.js]}]"})
	p.Service.Hook(func(ledgertest.Job, *api.Result) { p.Must(os.Chtimes(p.Path("app.js"), p.Today, p.Today)) })
	p.Run()
	p.Stands("a unproven stale")
}

func TestAFailureIsNotRunAgainButAMissingVerdictIs(t *testing.T) {
	p := ledgertest.New(t, files{"fails.html": "size=11", "hangs.html": "size=timeout", "void.html": "size=n/a errors=n/a", ledger.ProjectFile: oneCheck})
	p.Run()
	p.Stands("fails failing fail; hangs unproven no_verdict; void unproven not_applicable")
	p.Service.TakeJobs()
	p.Run()
	if jobs := p.Service.TakeJobs(); len(jobs) != 1 || jobs[0].Request.Source.File != "hangs.html" {
		t.Errorf("the second gate ran %v", jobs)
	}
}

func TestABrokenRunTakesTheOldPassAway(t *testing.T) {
	p := ledgertest.New(t, files{"a.html": "", ledger.ProjectFile: oneCheck})
	p.Run()
	p.Must(p.Snapshot(""))
	p.Service.Hook(func(ledgertest.Job, *api.Result) { panic(http.ErrAbortHandler) })
	if run := p.Run(everything); run.Trouble == nil || run.Holds() {
		t.Errorf("%s, with the trouble %v", run.Headline(), run.Trouble)
	}
	p.Stands("a unproven no_verdict")
}

func TestAPartialRunNeverHolds(t *testing.T) {
	p := ledgertest.New(t, files{"a.html": "", "sub/b.html": "", ledger.ProjectFile: strings.Replace(ledgertest.TwoChecks, "*", "**/*", 1)})
	p.Run()
	for cells, choices := range map[int][]ledger.Choice{
		2: {
			{Subjects: []string{"./a.html"}}, {Subjects: []string{p.Path("a.html")}},
			{Subjects: []string{"sub/"}}, {Subjects: []string{"sub/*"}}, {Checks: []string{"two"}},
		},
		4: {{Subjects: []string{"a", "sub/b"}}, {Shard: ledger.Shard{Index: 1, Count: 1}}},
	} {
		for _, choice := range choices {
			run := p.Run(ledger.GateOptions{Choice: choice, All: true})
			if run.Ran != cells || run.Holds() || strings.Contains(run.Headline(), "GATE HOLDS") || !strings.Contains(run.Headline(), "partial") {
				t.Errorf("%s ran %d cells and says %s", choice, run.Ran, run.Headline())
			}
		}
	}
	_, err := p.Gate(t.Context(), client.New(p.Service.URL), ledger.GateOptions{Choice: ledger.Choice{Subjects: []string{"B"}}})
	p.Says(err, `no subject "B"; the project has sub/b`)
}

func TestTheCheapestRunsFirst(t *testing.T) {
	p := ledgertest.New(t, pages(3))
	p.Service.Hook(func(job ledgertest.Job, result *api.Result) {
		result.ElapsedMS = map[string]int64{"one": 900, "two": 30}[job.Check]
	})
	for _, want := range []string{"one two two two one one", "two two two one one one"} { // at first, one of each shows the cost
		p.Run(ledger.GateOptions{All: true, Jobs: 1})
		var order []string
		for _, job := range p.Service.TakeJobs() {
			order = append(order, job.Check)
		}
		if got := strings.Join(order, " "); got != want {
			t.Errorf("ran %s, want %s", got, want)
		}
	}
}

// The service reports two browsers, as one replica of a fleet would. After the first answers it holds each job until
// eight are there, so a gate that believed the report would never end.
func TestAFleetIsKeptBusy(t *testing.T) {
	const quick, fleetBrowsers = 10, 8
	p := ledgertest.New(t, pages((quick+fleetBrowsers)/2))
	var mu sync.Mutex
	arrived, full := 0, make(chan struct{})
	p.Service.Hook(func(_ ledgertest.Job, result *api.Result) {
		result.ElapsedMS = 600_000 // next to which no job has queued
		mu.Lock()
		arrived++
		held := arrived > quick
		if arrived == quick+fleetBrowsers {
			close(full)
		}
		mu.Unlock()
		if held {
			<-full
		}
	})
	if run := p.Run(); !run.Holds() {
		t.Error(run.Headline())
	}
}

func TestShardsMergeAndAMissingOneStaysNotRun(t *testing.T) {
	p := ledgertest.New(t, files{"a.html": "", "b.html": "", "c.html": "one.size=11"})
	var reports []string
	for i := 1; i <= 3; i++ {
		shard := p.Clone()
		shard.Run(ledger.GateOptions{Choice: ledger.Choice{Shard: ledger.Shard{Index: i, Count: 3}}})
		p.Must(shard.Snapshot(""))
		reports = append(reports, shard.Dir)
	}
	if jobs := p.Service.TakeJobs(); len(jobs) != 6 {
		t.Errorf("the shards ran %d jobs for 6 cells", len(jobs))
	}
	p.Says(p.Merge(reports[0], p.Path("lost.json")), "leave out a shard")
	p.Stands("a unproven not_run not_run; b unproven not_run not_run; c unproven not_run not_run")
	p.Must(p.Merge(reports[:2]...))
	p.Stands("a approved pass pass; b unproven pass not_run; c unproven not_run pass")

	backwards := p.Clone()
	p.Must(p.Merge(reports...))
	p.Stands("a approved pass pass; b approved pass pass; c failing fail pass")
	slices.Reverse(reports)
	p.Must(backwards.Merge(reports...))
	p.Must(backwards.Snapshot(""))
	p.Must(p.Snapshot(""))
	if p.Read(ledger.LockFile) != backwards.Read(ledger.LockFile) {
		t.Error("the order of the shards shows in the lock file")
	}

	late := p.Clone()
	p.Must(os.Remove(late.Path(ledger.LockFile)))
	late.Write("a.html", "edited since the shards ran")
	p.Must(late.Merge(reports...))
	late.Stands("a unproven stale stale; b approved pass pass; c failing fail pass")
}
