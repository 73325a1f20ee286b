package report_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"strings"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/ledgertest"
	"github.com/vernier/vernier/client/ledger"
	"github.com/vernier/vernier/client/report"
	"github.com/vernier/vernier/server/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

// everyState is a project with a cell in each state, a flaky one, a partly examined one, evidence, a review and a problem.
func everyState(t *testing.T) *ledgertest.Project {
	p := ledgertest.New(t, map[string]string{
		"clock.html": "", "cup.html": "one.size=12 two.size=timeout", "edited.html": "", "odd.html": "one.errors=1 two.size=n/a two.errors=n/a",
	})
	picture := func(name string, width, height int) api.Evidence {
		var data bytes.Buffer
		_ = png.Encode(&data, image.NewGray(image.Rect(0, 0, width, height))) // a buffer takes everything
		return api.Evidence{Name: name, MediaType: "image/png", Data: data.Bytes()}
	}
	p.Service.Hook(func(_ ledgertest.Job, result *api.Result) {
		if result.Verdict == api.Fail {
			result.Evidence = []api.Evidence{picture("size.png", 36, 30), picture("page.png", 1280, 800)}
		} else if result.Check == "one" {
			result.Readings[0].Unexamined, result.Readings[0].LeftOut = 3, "3 controls past max_controls"
		}
	})
	p.Run()
	for i := range 19 {
		p.Service.Hook(func(_ ledgertest.Job, result *api.Result) { ledgertest.Set(result, "errors", fmt.Sprint(i%2)) })
		p.Run(ledger.GateOptions{All: true, Choice: ledger.Choice{Subjects: []string{"clock"}, Checks: []string{"two"}}})
	}
	p.Service.Hook(nil)
	for _, id := range []string{"odd", "clock"} {
		until := map[string]string{"odd": "2031-01-01", "clock": "2030-01-01"}[id]
		p.Must(p.Waive(id, ledger.Waiver{Check: "one", Rule: "errors", Until: until, Owner: "Ada", Reason: "Soon.", Quarantine: id == "clock"}))
	}
	p.Must(p.Review("clock", ledger.Review{Kind: "visual", Verdict: ledger.Accept, By: "Ada", Reason: "Tells the time."}))
	p.Write("edited.html", "edited")
	p.Write("new.html", "")
	p.Today = p.Today.AddDate(0, 0, 1)
	p.Stands("clock approved pass pass; cup failing fail no_verdict; edited unproven stale stale; " +
		"new unproven not_run not_run; odd unproven waived not_applicable; waiver")
	return p
}

func boardFile(p *ledgertest.Project) client.Upload {
	page, err := report.NewBoard(p.Ledger).File(p.Look())
	p.Must(err)
	return client.Bytes("board.html", page)
}

func TestTheBoardFiltersSearchesAndOpensByMouseAndKeyboard(t *testing.T) {
	var v visit
	v.sees(rowsShown, "[cup,edited,new,odd,clock]")
	v.sees(`[...document.querySelectorAll('.sum b, .operator')].map(part => part.textContent).join('')`, "1+1+3=5")
	v.sees(onPage, "expired after 2030-01-01")
	for _, c := range [][2]string{
		{"stage unproven", "[edited,new,odd]"}, {"state stale", "[edited]"}, {"state flaky", "[clock]"}, {"column one", "[cup,edited,new,odd]"},
	} {
		v.click(`[data-key="` + c[0] + `"]`)
		v.sees(rowsShown, c[1])
		v.click("#shown button")
	}
	v.press("Tab", "/")
	v.steps = append(v.steps, api.Step{Type: &api.Typing{Text: "MEASURES 12"}})
	v.sees(rowsShown+" + location.hash", "[cup]#q=MEASURES+12")
	v.press("Control+a", "Backspace", "ArrowDown", "ArrowRight", "Enter")
	for _, text := range []string{"12 px limit 2 to 10", "vernier gate cup --check one --all", "1 attempt"} {
		v.sees(inDrawer, text)
	}
	v.sees(`document.querySelector('.evidence img').naturalWidth`, "36")
	v.press("Escape")
	v.sees(focused, "one fail, size, cup")
	v.press("ArrowDown", "Enter")
	v.sees(inDrawer, "no longer counts:edited.html changed")
	v.press("Escape")
	v.sees(focused, "one stale")
	v.press("Shift+Tab") // leaves the rows at once, and Tab comes back to the same cell
	v.sees(`document.activeElement.dataset.key`, "column two")
	v.press("Tab", "ArrowRight", "ArrowDown", "ArrowDown", "ArrowDown", "Enter")
	v.sees(inDrawer, "Flaky. 9 of 20 attempts")
	v.press("Escape")
	v.click("#theme")
	v.sees(`getComputedStyle(document.documentElement).backgroundColor`, "rgb(14, 17, 22)")
	if seen := v.pay(t, api.Scene{}, boardFile(everyState(t))); len(seen.Loaded) != 1 {
		t.Errorf("the file is not self-contained: %v", seen.Loaded)
	}
}

// hostile would end a script, a comment, an attribute, a code span or a table's cell, and then run.
const hostile = "</script><!--<script>\"'`|]]>{{script}}<img src=x class=planted onerror=alert(1)>"

func hostileProject(t *testing.T) (p *ledgertest.Project, id string) {
	id = "<img src=x class=planted onerror=alert(1)>'"
	p = ledgertest.New(t, map[string]string{
		id + ".html": "size=12", ledger.ProjectFile: "checks: {constructor: {check: one}}\nsubjects: [{glob: '*.html'}]",
	})
	p.Service.Hook(func(_ ledgertest.Job, result *api.Result) {
		reading := &result.Readings[0]
		reading.Message, reading.Where.Selector, reading.Items = "message\x1b\n"+hostile, hostile, []api.Item{{Message: "item " + hostile}}
		result.Notes = []string{hostile}
	})
	p.Run()
	p.Must(p.Review(id, ledger.Review{Kind: "visual", Verdict: ledger.Object, By: hostile, Reason: "reason " + hostile}))
	return p, id
}

func TestTextStaysTextOnTheBoard(t *testing.T) {
	p, id := hostileProject(t)
	const planted = `document.querySelectorAll('.planted').length + ' planted'`
	var v visit
	v.sees(rowsShown, id)
	v.click(".cell")
	v.sees(inDrawer, "item "+hostile)
	v.sees(inDrawer, `vernier gate '<img src=x class=planted onerror=alert(1)>'\''' --check constructor`)
	v.sees(planted, "0 planted")
	v.press("Escape")
	v.click(".subject")
	v.sees(inDrawer, "reason "+hostile)
	v.sees(planted, "0 planted")
	v.pay(t, api.Scene{}, boardFile(p))
}

func TestTheBoardPassesVerniersOwnChecks(t *testing.T) {
	file := boardFile(everyState(t))
	states := []api.State{{Name: "table"}, {Name: "cell", Steps: []api.Step{{Click: api.Element(".cell.is-fail")}, {WaitFor: "#drawer .reading"}}}}
	for _, view := range []api.View{{Width: 1040, Height: 760}, {Width: 360, Height: 740, FullPage: true}} {
		view.Compositor = api.CompositorSoftware
		scene, exploring := api.Scene{View: view}, api.Exploring{States: states}
		for name, request := range map[string]any{
			"smoke":    api.SmokeRequest{Scene: scene, AtMS: new(100.0)},
			"contrast": api.ContrastRequest{Scene: scene, Exploring: exploring}, // in light and in dark
			"access":   api.AccessRequest{Scene: scene, Exploring: exploring},
			"layout":   api.LayoutRequest{Scene: scene, Exploring: exploring},
		} {
			if view.FullPage && (name == "contrast" || name == "access") { // a phone has the same colours and controls
				continue
			}
			t.Run(fmt.Sprint(name, view.Width), func(t *testing.T) {
				result, err := client.New(servertest.URL(t)).Check(t.Context(), name, request, file)
				if err != nil {
					t.Fatal(err)
				}
				if readings, _ := json.Marshal(result.Readings); result.Verdict != api.Pass {
					t.Errorf("%s: %s", result.Verdict, strings.ReplaceAll(string(readings), `{"rule"`, "\n"))
				}
			})
		}
	}
}
