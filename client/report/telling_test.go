package report_test

import (
	"strings"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/ledgertest"
	"github.com/vernier/vernier/client/ledger"
	"github.com/vernier/vernier/client/report"
)

func TestSearchFindsARuleAsTheGatePrintsIt(t *testing.T) {
	var v visit
	for _, c := range [][2]string{
		{"two/size", "[cup]"}, {"one/errors", "[odd,clock]"}, {"two/errors", "[]"}, {"FAIL  cup  one/size  12 px", "[cup]"}, {"STALE  edited  one,two", "[edited]"},
	} {
		v.search(c[0])
		v.sees(rowsShown, c[1])
	}
	v.pay(t, api.Scene{}, boardFile(everyState(t)))
}

func TestAFilterInTheAddressShowsOnAPhone(t *testing.T) {
	v := visit{width: phoneWidth}
	for _, c := range [][2]string{
		{"column=two&state=stale", "Only in two"}, {"column=tow", "There is no check “tow”"},
		{"stage=approved", "Only approved"}, {"state=passed", "There is no state “passed”"},
	} {
		v.follow(c[0])
		v.sees(onPage, c[1], "of 5 subjects shown; 1 failing hidden")
		v.seesAtOnce(`document.getElementById('shown').offsetTop < document.querySelector('table').offsetTop`, "true")
		v.click(".chip.clears")
		v.seesAtOnce(`document.querySelectorAll('.chip.clears').length`, "0")
	}
	v.follow("column=two")
	v.sees(onPage+" + "+rowsShown, "Not passing two", "[cup,edited,new,odd]")
	v.click(".chip.clears")
	v.sees(rowsShown, "[cup,edited,new,odd,clock]")
	v.pay(t, api.Scene{}, boardFile(everyState(t)))
}

// partlyExamined has a gate that holds. One cell says what it left out, and one, as an older result does, only how much.
func partlyExamined(t *testing.T) *ledgertest.Project {
	p := ledgertest.New(t, map[string]string{"counted.html": "", "whole.html": "", "worded.html": ""})
	p.Service.Hook(func(job ledgertest.Job, result *api.Result) {
		switch job.Request.Source.File + " " + job.Check {
		case "worded.html one":
			result.Readings[1].Unexamined, result.Readings[1].LeftOut = 3, "3 controls past max_controls"
		case "counted.html two":
			result.Readings[0].Unexamined = 57
		}
	})
	p.Run()
	p.Must(p.Snapshot(""))
	return p
}

func TestAPassSaysWhatItLeftUnexamined(t *testing.T) {
	var v visit
	v.sees("verdict.textContent", "Gate holds2 cells partly examined")
	v.sees(`[...document.querySelectorAll('.cell .state, .cell .flag')].map(part => part.innerText)`,
		"pass,pass,partly examined,pass,pass,pass,partly examined,pass")
	v.click(`[data-key="state partial"]`)
	v.sees(rowsShown, "[counted,worded]")
	v.click("#shown button")
	v.search("max_controls")
	v.sees(rowsShown, "[worded]")
	v.click(cellAt("worded", "one"))
	v.sees(inDrawer, "Not examined: 3 controls past max_controls", "Readingserrors")
	v.follow("subject=counted&check=two")
	v.sees(inDrawer, "Not examined: 57 of 58 for size")
	v.pay(t, api.Scene{}, boardFile(partlyExamined(t).Clone()))
}

func TestSummariesSayWhatWasLeftUnexamined(t *testing.T) {
	p := partlyExamined(t)
	p.Says(string(report.Markdown(asRun(p))), "GATE HOLDS", "unexamined in **2 cells**",
		"| `worded` | `one` | pass | `not examined: 3 controls past max_controls` |", "| `counted` | `two` | pass | `not examined: 57 of 58 for size` |")
	p.Says(string(report.JUnit(asRun(p))), `tests="6" failures="0" errors="0"`, `skipped="0"`,
		"<system-out>not examined: 3 controls past max_controls</system-out>")

	p.Write("worded.html", "edited")
	if summary := string(report.Markdown(asRun(p))); strings.Contains(summary, "max_controls") {
		t.Errorf("a stale result still speaks: %s", summary)
	}
}

func TestTheBoardNamesAMisspeltCheckAndMissingPictures(t *testing.T) {
	p := partlyExamined(t)
	if page, err := report.NewBoard(p.Ledger).File(p.Look()); err != nil || strings.Contains(string(page), `"elsewhere"`) {
		t.Errorf("results that were made here are said to come from elsewhere, or %v", err)
	}
	clone := p.Clone()
	clone.Write(ledger.ProjectFile, "subjects: [{glob: '*.html'}]\nchecks:\n  one: {}\n  two: {}\n  contrast: {}\n  contrats: {}\n")
	var v visit
	v.sees(`[...problems.querySelectorAll('strong')].map(message => message.textContent).join(' ').padStart(100, '^')`,
		`^vernier.yaml:6: no check is known as "contrats". There are no pictures of 3 subjects.`)
	v.click(cellAt("whole", "one"))
	v.sees(inDrawer, "There are no pictures: this result came from vernier.lock.json")
	v.pay(t, api.Scene{}, boardFile(clone))
}

func TestTheBoardOffersCommandsWithTheirReasonsBlank(t *testing.T) {
	p := ledgertest.New(t, map[string]string{
		"a.html": "one.size=12 one.errors=1 two.size=needs_review", ledger.ProjectFile: "checks: {one: {}, two: {}}\nsubjects: [{file: a.html, reviews: [visual]}]",
	})
	p.Run()
	p.Must(p.Waive("a", ledger.Waiver{Check: "one", Rule: "size", Until: "2030-01-01", Owner: "Ada", Reason: "Soon."}))
	p.Today = p.Today.AddDate(0, 0, 1)
	var v visit
	v.sees(onPage, "Ada's waiver of one/size for a expired after 2030-01-01")
	v.sees("document.querySelector('.cell').textContent", "waiver expired")
	v.click(cellAt("a", "one"))
	v.sees(inDrawer, "The waiver of size expired after 2030-01-01",
		"vernier waive a --rule one/size --owner '' --until YYYY-MM-DD --reason ''", "vernier waive a --rule one/errors ")
	v.follow("subject=a&check=two")
	v.sees(inDrawer, "vernier review a --rule two --accept --reason ''")
	v.follow("subject=a")
	v.sees(inDrawer, "vernier review a --kind visual --accept --reason ''")
	v.pay(t, api.Scene{}, boardFile(p))
}
