package ledger_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/ledgertest"
	"github.com/vernier/vernier/client/ledger"
)

func quarantine(rule string) ledger.Waiver {
	w := waiver(rule)
	w.Quarantine = true
	return w
}

// attempt runs check one on the same files, with readings such as "size=11 errors=1", or with a crash of the page or the service.
func attempt(p *ledgertest.Project, readings string, all bool) *ledger.Run {
	p.Service.Hook(func(job ledgertest.Job, result *api.Result) {
		switch {
		case job.Check != "one":
		case readings == "service crashes":
			panic(http.ErrAbortHandler)
		case readings == "page crashes":
			ledgertest.Set(result, "size", "page_crashed")
			ledgertest.Set(result, "errors", "page_crashed")
			result.Loaded = result.Loaded[:1]
		default:
			for reading := range strings.FieldsSeq(readings) {
				rule, value, _ := strings.Cut(reading, "=")
				ledgertest.Set(result, rule, value)
			}
		}
	})
	return p.Run(ledger.GateOptions{All: all})
}

func TestWhatMakesACellFlaky(t *testing.T) {
	p := ledgertest.New(t, files{"a.html": "", ledger.ProjectFile: oneCheck})
	isFlaky := func(want bool, when string) {
		t.Helper()
		if flake := p.Look().Rows[0].Cells[0].Flake; (flake != nil && flake.Flaky) != want {
			t.Errorf("%s: flaky should be %v, with %v", when, want, flake)
		}
	}
	attempt(p, "errors=1", true)
	for range 18 {
		attempt(p, "", true)
	}
	isFlaky(false, "1 of 19")
	attempt(p, "", true)
	isFlaky(true, "1 of 20")
	attempt(p, "", true)
	isFlaky(false, "1 of 21")
	attempt(p, "errors=1", true)
	p.Today = p.Today.AddDate(0, 0, 14)
	isFlaky(true, "2 of 22, 14 days ago")
	p.Today = p.Today.AddDate(0, 0, 1)
	isFlaky(false, "15 days ago")

	for i := range 20 {
		p.Write("a.html", fmt.Sprintf("errors=%d edit %d", i%2, i))
		attempt(p, "", true)
	}
	isFlaky(false, "each failure was fixed by an edit")
	if attempts, err := p.Attempts(p.Look().Rows[0].Cells[0]); len(attempts) != 42 || attempts[0].Summary != "errors" {
		t.Errorf("of 42 attempts, these are visible: %v, %v", attempts, err)
	}
}

func quarantined(t *testing.T) *ledgertest.Project {
	p := ledgertest.New(t, files{"a.html": styled, "style.css": ""})
	p.Run()
	p.Must(p.Waive("a", quarantine("errors")))
	return p
}

func TestAQuarantineRunsEveryTimeAndEndsOnlyByItsDate(t *testing.T) {
	p := quarantined(t)
	for _, c := range [][2]string{{"errors=1", "a approved waived pass"}, {"", "a approved pass pass"}, {"errors=2", "a approved waived pass"}} {
		if run := attempt(p, c[0], false); run.Ran != 1 || !run.Holds() {
			t.Errorf("with %q, %d ran: %s", c[0], run.Ran, run.Headline())
		}
		p.Must(p.Snapshot(""))
		p.Stands(c[1])
	}
	p.Today = p.Today.AddDate(0, 1, 0)
	attempt(p, "", false)
	p.Stands("a approved pass pass; waiver")
}

func TestARealFailureBesideAQuarantinedOneFailsAndNoRetryBuriesIt(t *testing.T) {
	p := quarantined(t)
	for _, readings := range []string{"errors=1 size=11", "errors=1", "", "service crashes", "", "page crashes", ""} {
		if run := attempt(p, readings, false); run.Ran+run.Due == 0 || run.Stage() != ledger.Failing {
			t.Fatalf("after %q: %s", readings, run.Status.Tally())
		}
		p.Says(p.Stands("a failing fail pass").Rows[0].Cells[0].Why, "size: It measures 11 px.")
	}
	p.Must(p.Snapshot(""))
	clone := p.Clone()
	attempt(clone, "", false)
	clone.Stands("a failing fail pass")

	// The mend is in a file that the crashed page never came to load.
	attempt(p, "page crashes", false)
	p.Write("style.css", "mended")
	attempt(p, "errors=1", false)
	p.Stands("a approved waived pass")
}

func TestACrashLeavesNoOldResultUnderAQuarantine(t *testing.T) {
	for _, crash := range []string{"page crashes", "service crashes"} {
		for _, before := range []string{"", "errors=1"} {
			p := quarantined(t)
			attempt(p, before, false)
			p.Must(p.Snapshot(""))
			if attempt(p, crash, false).Holds() {
				t.Errorf("the gate holds when the %s", crash)
			}
			p.Stands("a unproven no_verdict pass")
		}
	}
}
