package access_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check/checktest"
	"github.com/vernier/vernier/server/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

func run(t *testing.T, html string, request api.AccessRequest) *api.Result {
	t.Helper()
	request.Source.HTML = html
	result, err := client.New(servertest.URL(t)).Access(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func read(t *testing.T, name string) string {
	t.Helper()
	html, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(html)
}

func using(controls int) api.AccessRequest {
	return api.AccessRequest{Exploring: api.Exploring{MaxControls: &controls}}
}

func wantOffenders(t *testing.T, result *api.Result, want map[string][]string) {
	t.Helper()
	for _, rule := range []string{"names", "keyboard", "focus", "pointer"} {
		var got []string
		reading := checktest.Reading(t, result, rule)
		for _, item := range reading.Items {
			if !item.Ignored {
				got = append(got, item.Where.Selector)
			}
		}
		if !slices.Equal(got, want[rule]) || reading.Measured == nil || int(*reading.Measured) != len(got) {
			t.Errorf("%s names %q, want %q: %s", rule, got, want[rule], reading.Message)
		}
	}
}

func TestAnOrdinaryApplicationRaisesNoAlarm(t *testing.T) {
	result := run(t, read(t, "application.html"), using(2))
	checktest.Expect(t, result, api.Pass, checktest.Passes("pause", 0, 0.1))
	wantOffenders(t, result, nil)
	if got := checktest.Reading(t, result, "names").Examined; got != 27 {
		t.Errorf("%d names were examined, want 27", got)
	}
}

func TestEveryFaultIsNamedAndNoOther(t *testing.T) {
	result := run(t, read(t, "faults.html"), using(1))
	checktest.Expect(t, result, api.Fail)
	wantOffenders(t, result, map[string][]string{
		"names":    {"#glyph", "#host >>> input", "#frame >>> #bare", "#in-dialog"},
		"keyboard": {"#tab-without-arrows", "#undisplayed", "#listener"},
		"focus":    {"#on-moving-ground", "#in-closed-drawer"},
		"pointer":  {"#deaf", "#half-covered", "#frame >>> #bare"},
	})
}

func TestARingThatAScriptDrawsLaterShows(t *testing.T) {
	const page = `<style>* { outline: 0 }</style><button id=a>a</button><button id=b>b</button><p id=clock></p><script>
		setInterval(() => clock.textContent = performance.now(), 100)
		a.onfocus = () => setTimeout(() => a.style.background = "red", 150)</script>`
	request := using(0)
	request.Skip = []string{"pause"}
	wantOffenders(t, run(t, page, request), map[string][]string{"focus": {"#b"}})
}

func TestALateRingIsToldFromTimersThatRunOut(t *testing.T) {
	const page = `<style>* { outline: 0 } .keys #c:focus { background: red }</style>
		<button id=a>a</button><button id=b>b</button><button id=c>c</button><script>
		addEventListener("keydown", () => setTimeout(() => document.body.className = "keys", 100), {once: true})
		a.onfocus = () => setTimeout(() => a.matches(":focus") && (a.style.background = "red"), 150)</script>`
	request := using(0)
	request.Skip = []string{"pause"}
	wantOffenders(t, run(t, page, request), map[string][]string{"focus": {"#b"}})
}

func TestControlsThatAWholePageBringsAreExaminedInEachState(t *testing.T) {
	const page = `<!doctype html><details><summary>One</summary><button id=nameless></button></details>
		<button onclick="this.nextElementSibling.hidden = false; this.remove()">Two</button><button id=ringless hidden style="outline: 0">a</button>
		<details><summary>Three</summary><span id=unreached role=button onclick="">b</span></details>`
	request := api.AccessRequest{Scene: api.Scene{View: api.View{Device: api.DeviceDesktop}}}
	wantOffenders(t, run(t, page, request), map[string][]string{"names": {"#nameless"}, "focus": {"#ringless"}, "keyboard": {"#unreached"}})
}

func TestPauseSeesWhatEvenStepsWouldMiss(t *testing.T) {
	const dot = `<style>#a { width: 10px; height: 10px; background: red; animation: k 4s infinite steps(1) }
		@keyframes k { 51% { opacity: 0 } 51.8% { opacity: 1 } }</style><div id=a></div>`
	result := run(t, dot, api.AccessRequest{})
	checktest.Expect(t, result, api.Fail, checktest.Fails("pause", 100, 0.1), checktest.Is("names", api.NotApplicable))
	if where := checktest.Reading(t, result, "pause").Where; where.Selector != "#a" {
		t.Errorf("pause blames %q, want #a", where.Selector)
	}
}

func TestAKeyboardTrapIsNamed(t *testing.T) {
	result := run(t, `<button id=trap onkeydown="return false">a</button><button id=past>b</button>`, using(0))
	wantOffenders(t, result, map[string][]string{"keyboard": {"#trap", "#past"}})
	if items := checktest.Reading(t, result, "keyboard").Items; len(items) != 2 || !strings.Contains(items[1].Message, "#trap") {
		t.Errorf("the finding does not name the trap: %+v", items)
	}
}

func TestSignsOfFocusThatComponentsUse(t *testing.T) {
	const page = `<style>* { outline: 0 } .current { background: #fc9 } ul:focus { background: #9cf } button:focus { outline: solid }
		input { appearance: none } ::-webkit-slider-thumb { appearance: none; width: 16px; height: 16px; background: blue; transition: box-shadow .15s }
		#slider:focus::-webkit-slider-thumb { box-shadow: 0 0 0 4px #9cf }</style>
		<input id=slider type=range aria-label=a><input id=ringless type=range aria-label=b>
		<button aria-busy=true style="pointer-events: none">Saving</button>
		<ul id=marked role=listbox tabindex=0 aria-label=c><li role=option tabindex=-1>One</ul>
		<ul id=unmarked role=listbox tabindex=0 aria-label=d><li id=lost role=option tabindex=-1 style="background: #fff">One</ul><script>
		marked.onkeydown = e => { if (e.key === "ArrowDown") { marked.firstChild.focus(); marked.firstChild.className = "current" } }
		unmarked.onkeydown = e => { if (e.key === "ArrowDown") lost.focus() }</script>`
	request := using(0)
	request.Skip = []string{"pause"}
	wantOffenders(t, run(t, page, request), map[string][]string{"focus": {"#ringless", "#lost"}})
}

func TestATabindexThatFollowsTheFocusServesItsGroup(t *testing.T) {
	const page = `<div id=bar role=toolbar><button>a</button><button tabindex=-1>b</button><button tabindex=-1>c</button></div><script>
		bar.addEventListener("focusin", e => { for (const button of bar.children) button.tabIndex = button === e.target ? 0 : -1 })
		bar.onkeydown = e => { if (e.key === "ArrowRight") e.target.nextElementSibling?.focus() }</script>`
	request := using(0)
	request.Skip = []string{"pause"}
	wantOffenders(t, run(t, page, request), nil)
}
