package ledger_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/ledgertest"
	"github.com/vernier/vernier/client/ledger"
)

const (
	onlySmoke      = "checks: {smoke: {}}\nsubjects:\n  - glob: '*.html'\n"
	smokeAndLayout = "checks: {smoke: {}, layout: {}}\nsubjects:\n  - glob: '*.html'\n"
)

// withRealChecks is a project whose service has the names of the real checks, by which the ratchet finds their request types.
func withRealChecks(t *testing.T, files files) *ledgertest.Project {
	p := ledgertest.New(t, files)
	p.Service.Checks = api.CheckNames()
	return p
}

// mustFitTheRequestTypes keeps a case from passing on options that the real service would not take.
func mustFitTheRequestTypes(p *ledgertest.Project) {
	project, err := p.Project()
	p.Must(err)
	for _, subject := range project.Subjects {
		for _, check := range subject.Checks {
			decoder := json.NewDecoder(bytes.NewReader(check.Options))
			decoder.DisallowUnknownFields()
			if err := decoder.Decode(api.NewCheckRequest(check.Kind)); err != nil {
				p.Must(fmt.Errorf("%s does not take %s: %w", check.Kind, check.Options, err))
			}
		}
	}
}

// loosenings gives what the ratchet says of going from one project file to another.
func loosenings(p *ledgertest.Project, before, after string) string {
	_ = os.Remove(p.Path(ledger.LockFile))
	p.Write(ledger.ProjectFile, before)
	p.Must(p.Snapshot(""))
	p.Write(ledger.ProjectFile, after)
	var changes []string
	for _, loosening := range p.Look().Loosenings() {
		changes = append(changes, loosening.Change)
	}
	return strings.Join(changes, "; ")
}

func TestEveryLooseningIsCaughtAndItsReverseIsFree(t *testing.T) {
	p := withRealChecks(t, files{"a.html": "", "b.html": "", "src/app.js": "", "src/app.css": "", ledger.ProjectFile: smokeAndLayout})
	p.Run()
	const subjects = "\nsubjects: [{file: a.html}]"
	cases := [][3]string{
		{onlySmoke, "checks: {smoke: {}}" + subjects, "the subject is gone"},
		{onlySmoke, "checks: {smoke: {}}\nsubjects: [{glob: '*.html', exclude: [b.html]}]", "the subject is gone"},
		{"checks: {smoke: {}, layout: {}}" + subjects, "checks: {smoke: {}}" + subjects, "the check layout is gone"},
		{smokeAndLayout, smokeAndLayout + "  - {id: a, checks: {layout: false}, because: Slow.}", "the check layout is gone"},
		{onlySmoke + "reviews: [visual]", onlySmoke, "the visual review is no longer needed"},
		{onlySmoke + "    inputs: [src/**]", onlySmoke + "    inputs: [src/*.js]", "the input src/** is no longer watched"},
	}
	for _, c := range [][4]string{
		{"smoke", "", "limits: {size: {max: 11}}", "the max of size went from 10 to 11"},
		{"smoke", "", "limits: {size: {min: 1}}", "the min of size went from 2 to 1"},
		{"smoke", "limits: {size: {max: 8}}", "", "the max of size went from 8 to 10"},
		{"smoke", "limits: {size: {max: 8}}", "limits: {size: {max: 9}}", "the max of size went from 8 to 9"},
		{"smoke", "limits: {errors: {min: 0}}", "", "the min of errors, 0, was taken out"},
		{"smoke", "", "skip: [size]", `skip gained "size"`},
		{"smoke", "ignore: [a]", "ignore: [b, a]", `ignore gained "b"`},
		{"smoke", "", "view: {hide: [.ad]}", `view.hide gained ".ad"`},
		{"smoke", "", "view: {selector: main}", `view.selector was set to "main"`},
		{"smoke", "view: {full_page: true}", "", "view.full_page was taken out"},
		{"contract", "", "states: [{name: rest}]", `states was set to [{"name":"rest"}]`},
		{"contract", "states: [{name: rest}, {name: open}]", "states: [{name: rest}]", `states lost "open"`},
		{"stages", "stages: [{name: card}, {name: tall}]", "stages: [{name: card}]", `stages lost "tall"`},
		{"contrast", "themes: [{name: dark}, {name: light}]", "themes: [{name: dark}]", `themes lost "light"`},
		{"export", "exports: [{format: png}, {format: mp4}]", "exports: [{format: png}]", `exports lost {"format":"mp4"}`},
		{"isolation", "hosts: [{name: reset}]", "", "hosts was taken out"},
		{"motion", "", "max_controls: 3", "max_controls was set to 3"},
		{"contract", "", "class: wide", `class was set to "wide"`},
		{"contrast", "level: AAA", "level: AA", `level changed from "AAA" to "AA"`},
		{"layout", "margin_percent: 5", "margin_percent: 4", "margin_percent changed from 5 to 4"},
		{"export", "matrix: true", "matrix: false", "matrix changed from true to false"},
		{"media", "", "still: true", "still was set to true"},
		{"share", "scope: site", "scope: page", `scope changed from "site" to "page"`},
		{"media", "spec: {fps: 30}", "", "spec.fps was taken out"},
		{"expect", "expect: [{name: x, value: x, max: 1}]", "expect: [{name: x, value: x, max: 2}]", "the max of x went from 1 to 2"},
		{
			"expect", "expect: [{name: x, baseline: b.png, max: 1}]", "expect: [{name: x, baseline: b.png, max: 1, threshold: 90}]",
			"the threshold of x went from 24 to 90",
		},
		{"expect", "expect: [{name: x, max: 1}, {name: y, max: 1}]", "expect: [{name: x, max: 1}]", `expect lost or changed "y"`},
	} {
		project := func(options string) string { return "checks: {" + c[0] + ": {" + options + "}}" + subjects }
		cases = append(cases, [3]string{project(c[1]), project(c[2]), c[0] + ": " + c[3]})
	}
	for _, c := range cases {
		if got := loosenings(p, c[0], c[1]); got != c[2] {
			t.Errorf("from %q to %q the ratchet says %q, want %q", c[0], c[1], got, c[2])
		}
		mustFitTheRequestTypes(p)
		if got := loosenings(p, c[1], c[0]); got != "" {
			t.Errorf("tightening from %q to %q is not free: %s", c[1], c[0], got)
		}
		mustFitTheRequestTypes(p)
	}

	// What cannot be shown to ask as much counts, and what has no bearing on a verdict does not.
	for options, want := range (files{
		"check: layout":                     "smoke runs layout in place of smoke",
		"view: {css: '* {opacity: 0}'}":     `smoke: view.css was set to "* {opacity: 0}"`,
		"steps: [{eval: 'onerror = null'}]": `smoke: steps was set to [{"eval":"onerror = null"}]`,
		"unheard_of: 1":                     "smoke: unheard_of was set to 1",
		"timeout_ms: 9, evidence: all, limits: {size: {max: 10}}": "",
	}) {
		if got := loosenings(p, onlySmoke, strings.Replace(onlySmoke, "{}", "{"+options+"}", 1)); got != want {
			t.Errorf("of %s the ratchet says %q, want %q", options, got, want)
		}
	}
	moved := loosenings(p, "checks: {smoke: {}}"+subjects, "checks: {smoke: {}}\nsubjects: [{id: a, file: b.html}]")
	p.Says(moved, "the source changed from a.html to b.html")
}

func TestALooseningFailsTheGateUntilItIsAccepted(t *testing.T) {
	p := withRealChecks(t, files{"a.html": "size=11", "b.html": "", ledger.ProjectFile: onlySmoke})
	p.Run()
	p.Must(p.Snapshot(""))
	before := p.Read(ledger.LockFile)
	p.Write(ledger.ProjectFile, strings.Replace(onlySmoke, "{}", "{limits: {size: {max: 12}}}", 1))
	p.Must(os.Remove(p.Path("b.html")))
	for _, choice := range []ledger.Choice{{}, {Subjects: []string{"a"}}} {
		if run := p.Run(ledger.GateOptions{Choice: choice}); run.Stage() != ledger.Failing {
			t.Errorf("%s", run.Headline())
		}
	}
	p.Says(p.Stands("a approved pass; ratchet; ratchet").Problems, "for b: the subject is gone", "vernier accept --reason")

	// No other way of writing the lock file lets it through.
	p.Says(p.Snapshot(""), "no snapshot was written")
	_, err := p.RecordDebt(ledger.Choice{}, "Ada", "Old.")
	p.Says(err, "no snapshot was written")
	_, err = p.Accept("Ada", " ")
	p.Says(err, "a reason")
	if p.Read(ledger.LockFile) != before {
		t.Error("the lock file changed")
	}
	flaky := quarantine("errors")
	flaky.Check = "smoke"
	p.Must(p.Waive("a", flaky))
	p.Stands("a approved pass; ratchet; ratchet")

	_, err = p.Accept("Ada", "The new design is larger.")
	p.Must(err)
	p.Must(p.Snapshot(""))
	p.Says(p.Read(ledger.LockFile), `{"change":"smoke: the max of size went from 10 to 12","reason":"The new design is larger.","by":"Ada"`)
	p.Clone().Stands("a approved pass")

	p.Write(ledger.ProjectFile, strings.Replace(onlySmoke, "{}", "{limits: {size: {max: 13}}}", 1))
	p.Stands("a unproven stale; ratchet")
}

func TestTheCeilingOfDebtOnlyFalls(t *testing.T) {
	p := ledgertest.New(t, files{"a.html": "size=20", ledger.ProjectFile: oneCheck})
	p.Run()
	_, err := p.RecordDebt(ledger.Choice{}, "Ada", "From before the gate.")
	p.Must(err)
	p.Clone().Stands("a approved waived")
	for _, c := range []struct{ page, stands, ceiling string }{
		{"size=21", "a failing fail", "20 px"},
		{"size=20 errors=1", "a failing fail", "20 px"},
		{"size=1", "a failing fail", "20 px"}, // past the other bound
		{"size=timeout", "a unproven no_verdict", "20 px"},
		{"size=15", "a approved waived", "15 px"},
		{"size=16", "a failing fail", "15 px"},
		{"size=20", "a failing fail", "15 px"},
		{"size=10", "a approved pass", ""},
		{"size=11", "a failing fail", ""},
	} {
		p.Write("a.html", c.page)
		p.Run()
		var ceiling string
		for _, debt := range p.Stands(c.stands).Rows[0].Cells[0].Debts {
			ceiling += debt.Ceiling()
		}
		if ceiling != c.ceiling {
			t.Errorf("after %s the ceiling is %q, want %q", c.page, ceiling, c.ceiling)
		}
		if c.page == "size=16" {
			_, err := p.RecordDebt(ledger.Choice{}, "Ada", "Again.")
			p.Says(err, "a ceiling is never raised")
		}
	}
}

func TestDebtCoversNoFurtherOffender(t *testing.T) {
	p := ledgertest.New(t, files{"a.html": "size=1 x", ledger.ProjectFile: oneCheck})
	p.Service.Hook(func(job ledgertest.Job, result *api.Result) {
		for i := range strings.Count(job.Files["a.html"], "x") {
			result.Readings[0].Items = append(result.Readings[0].Items, api.Item{Message: fmt.Sprint("text ", i)})
		}
	})
	p.Run()
	_, err := p.RecordDebt(ledger.Choice{}, "Ada", "From before the gate.")
	p.Must(err)
	p.Write("a.html", "size=1.5 x x")
	p.Run()
	p.Says(p.Stands("a failing fail").Rows[0].Cells[0].Why, "past its ceiling of 1 px and 1 offender")
}
