package report_test

import (
	"encoding/xml"
	"fmt"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/internal/ledgertest"
	"github.com/vernier/vernier/client/ledger"
	"github.com/vernier/vernier/client/report"
)

func asRun(p *ledgertest.Project) *ledger.Run {
	run, err := p.Look().AsRun(ledger.Choice{})
	p.Must(err)
	return run
}

type junit struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	// Skipped is refused here by the schema of Jenkins' xUnit plugin.
	Skipped *int `xml:"skipped,attr"`
	Suites  []struct {
		Skipped int         `xml:"skipped,attr"`
		Cases   []junitCase `xml:"testcase"`
	} `xml:"testsuite"`
}

type junitCase struct {
	Class    string `xml:"classname,attr"`
	Outcomes []struct {
		XMLName xml.Name
		Message string `xml:"message,attr"`
	} `xml:",any"`
}

func (j junit) gathered() (cases []junitCase, skipped int) {
	for _, suite := range j.Suites {
		cases, skipped = append(cases, suite.Cases...), skipped+suite.Skipped
	}
	return cases, skipped
}

func TestJUnitShowsNothingUnprovenAsGreen(t *testing.T) {
	p := everyState(t)
	var file junit
	p.Must(xml.Unmarshal(report.JUnit(asRun(p)), &file))
	if file.Skipped != nil {
		t.Error("testsuites has a count of what was skipped")
	}
	cases, skipped := file.gathered()
	got := fmt.Sprintf("%d: %d %d %d", file.Tests, file.Failures, file.Errors, skipped)
	for _, c := range cases {
		got += ", " + c.Class
		for _, outcome := range c.Outcomes {
			got += " " + outcome.XMLName.Local
		}
	}
	const want = "12: 2 6 2, clock system-out, clock system-out, cup failure, cup error, edited error, edited error, new error, new error, " +
		"odd skipped, odd skipped, odd error, vernier failure"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestMarkdown(t *testing.T) {
	p := everyState(t)
	p.Says(string(report.Markdown(asRun(p))), "GATE FAILS", "**1** approved + **1** failing + **3** unproven = **5 subjects**",
		"| **all** | 2 | 1 | 1 | 1 | 2 | 2 | 1 | 10 |", "| `cup` | `one` | fail | `size: It measures 12 px.` |",
		"| `edited` | `one, two` | stale | `edited.html changed` |", "| flaky | 9 of 20", "expired after")

	for i := range 2000 {
		p.Write(fmt.Sprintf("%s%d.html", strings.Repeat("long", 50), i), "")
	}
	if summary := string(report.Markdown(asRun(p))); len(summary) > 65_536 || !strings.Contains(summary, "and 1974 more") {
		t.Errorf("a large project's summary has %d bytes, and ends %s", len(summary), summary[len(summary)-600:])
	}
}

func TestTextStaysTextInSummaries(t *testing.T) {
	p, id := hostileProject(t)
	var file junit
	p.Must(xml.Unmarshal(report.JUnit(asRun(p)), &file))
	if c := file.Suites[0].Cases[0]; c.Class != id || !strings.HasSuffix(c.Outcomes[0].Message, hostile) {
		t.Errorf("JUnit gave back %v", c)
	}
	p.Says(string(report.Markdown(asRun(p))), "| `"+id+"` | `constructor` | fail | `` size: message "+strings.ReplaceAll(hostile, "|", `\|`)+" `` |\n")
}
