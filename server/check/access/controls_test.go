package access_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check/checktest"
)

// only asks for some of the rules on controls, at rest.
func only(rules ...string) api.AccessRequest {
	request := using(0)
	request.View = api.View{Width: 240, Height: 160, Compositor: api.CompositorSoftware, RefreshHz: 20}
	for _, rule := range []string{"pause", "names", "keyboard", "focus", "pointer"} {
		if !slices.Contains(rules, rule) {
			request.Skip = append(request.Skip, rule)
		}
	}
	return request
}

// wantFindings holds a rule's counted items to the start of their messages.
func wantFindings(t *testing.T, result *api.Result, rule string, want ...string) {
	t.Helper()
	var got []string
	for _, item := range checktest.Reading(t, result, rule).Items {
		if !item.Ignored {
			got = append(got, item.Message)
		}
	}
	same := len(got) == len(want)
	for i := 0; same && i < len(want); i++ {
		same = strings.HasPrefix(got[i], want[i])
	}
	if !same {
		t.Errorf("%s found %q, want %q", rule, got, want)
	}
}

const picture = `src="data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' width='40' height='40'/%3E"`

func TestWhatAScreenReaderAnnouncesNeedsANameOfThePagesOwn(t *testing.T) {
	const page = `<input id=image type=image ` + picture + `><input id=dangling type=image aria-labelledby=nothing ` + picture + `><input id=file type=file>
		<input type=image alt=Go ` + picture + `><label>Photo <input type=file></label><b id=word hidden>Scan</b><input type=file aria-labelledby=word>
		<input type=reset><a id=empty href=/a></a><a href=/b aria-label=Feed></a><span id=unreached role=button></span>
		<a id=boxless href=/c style="display: contents"><img alt="" ` + picture + `></a>
		<input id=off disabled><button disabled>Save</button><button disabled aria-hidden=true></button><button hidden></button>
		<img usemap=#m alt=Plan ` + picture + `><map name=m><area id=room href=/d coords=0,0,9,9><area href=/e alt=Hall coords=20,20,40,40></map>
		<details open><summary>More</summary><summary></summary></details><summary></summary>
		<div style="margin-top: 2000px; content-visibility: auto"><button>Far</button><button id=far></button></div>`
	result := run(t, page, only("names"))
	wantFindings(t, result, "names", "#image has only the browser's", "#dangling has only the browser's", "#file has only the browser's",
		"#empty", "#unreached", "#boxless", "#off", "#room", "#far")
	if got := checktest.Reading(t, result, "names").Examined; got != 18 {
		t.Errorf("%d names were examined, want 18", got)
	}
}

func TestKeyboardTraps(t *testing.T) {
	const before, after = `<a href=#>a</a>`, `<button id=after>z</button>`
	const wraps = `<button id=x>x</button><button id=y>y</button><script>
		x.onkeydown = y.onkeydown = e => { if (e.key === "Tab") { (e.target === x ? y : x).focus(); return false } }</script>`
	const retaken = "#x is a keyboard trap: a script takes the focus back"
	for name, c := range map[string]struct {
		html string
		want []string
	}{
		"a timer":      {before + `<input id=x onblur="setTimeout(() => x.focus(), 10)">` + after, []string{retaken}},
		"a slow timer": {`<input id=x onblur="setTimeout(() => x.focus(), 700)">` + after, []string{retaken}},
		"a watchman":   {`<input id=x>` + after + `<script>setInterval(() => x.focus(), 200)</script>`, []string{retaken}},
		"a timer that the focus clears": {
			`<input id=x onfocus="clearTimeout(self.t)" onblur="t = setTimeout(() => x.focus(), 10)">` + after, []string{retaken}},
		"the last stops":     {before + wraps, []string{"#x is a keyboard trap: Tab, Shift+Tab and Escape do not lead out of the 2 stops from #x to #y"}},
		"what is no control": {`<canvas id=x tabindex=0 onkeydown="return false"></canvas>`, []string{"#x is a keyboard trap"}},
		"a dialog":           {`<div role=dialog>` + wraps + `</div>`, nil},
		"a way back":         {before + `<textarea onkeydown="return event.shiftKey"></textarea>`, nil},
		"a way by Escape":    {`<textarea onkeydown="const was = self.key; key = event.key; return was === 'Escape'"></textarea>`, nil},
		"a late autofocus":   {`<input id=x onblur="this.onblur = null; setTimeout(() => x.focus(), 10)">` + after, nil},
	} {
		t.Run(name, func(t *testing.T) { wantFindings(t, run(t, c.html, only("keyboard")), "keyboard", c.want...) })
	}
}

func TestAChartIsNoControlButACanvasThatIsDraggedIs(t *testing.T) {
	const page = `<style>canvas { width: 30px; height: 20px }</style><canvas id=chart></canvas><div id=wrapper style="width: 30px"><canvas></canvas></div>
		<canvas id=dragged></canvas><canvas id=clicked role=img></canvas><canvas id=inviting style="cursor: pointer"></canvas><p id=words>Words</p><script>
		for (const one of [chart, wrapper, inviting, words]) for (const type of ["click", "mousemove"]) one.addEventListener(type, event => event.x)
		dragged.addEventListener("pointerdown", () => 1); dragged.addEventListener("pointermove", () => 2); clicked.addEventListener("click", () => 1)</script>`
	result := run(t, page, only("keyboard"))
	wantFindings(t, result, "keyboard", "#dragged", "#clicked", "#inviting", "#words")
	if items := checktest.Reading(t, result, "keyboard").Items; len(items) != 6 {
		t.Errorf("the two charts are not listed: %+v", items)
	}
}

func TestFindingsSayWhatIsWrong(t *testing.T) {
	const page = `<style>* { outline: 0 }</style><button id=plain style="pointer-events: none">a</button><a id=link href=/a style="pointer-events: none">b</a>
		<a id=empty href=/b></a><button id=away style="position: fixed; left: -99px">c</button><button id=clear style="opacity: 0">d</button>
		<p style="position: relative"><button id=under>e</button><i id=sheet style="position: absolute; inset: -4px; background: #fff"></i></p>`
	result := run(t, page, only("focus", "pointer"))
	wantFindings(t, result, "focus", "#plain looks the same", "#link looks the same", "#empty takes the focus and has no size",
		"#away takes the focus where it cannot be seen;", "#clear takes the focus where it cannot be seen;",
		"#under takes the focus where it cannot be seen, behind #sheet")
	const deaf = " has pointer-events: none, so a click on its middle lands on body; if it is meant to be off, give it "
	wantFindings(t, result, "pointer", "#plain"+deaf+"disabled.", "#link"+deaf+`aria-disabled="true".`)
	if got, want := checktest.Reading(t, result, "pointer").LeftOut, "1 transparent control; 1 control wholly covered or blank"; !strings.HasSuffix(got, want) {
		t.Errorf("pointer left out %q, want %q", got, want)
	}
}

func TestControlsThatComeLaterAreExaminedThen(t *testing.T) {
	const page = `<style>.deaf { pointer-events: none }</style><button onclick="off.disabled = false">Unlock</button><button id=off class=deaf disabled>a</button>
		<img usemap=#m alt=Plan ` + picture + `><map name=m><area href=/d alt=Room shape=circle coords=6,6,5></map>
		<p style="margin-top: 400px"><button id=a class=deaf style="opacity: 0; transition: opacity 1s">b</button></p>`
	request := only("names", "pointer")
	request.Exploring = using(1).Exploring
	result := run(t, page+whenSeen(`setTimeout(() => a.style.opacity = 1, 100)`), request)
	wantFindings(t, result, "pointer", "#a has pointer-events", "#off has pointer-events")
	if got := checktest.Reading(t, result, "names").Examined; got != 4 {
		t.Errorf("%d names were examined, want 4", got)
	}
	if got := checktest.Reading(t, result, "names").LeftOut; got != "1 state past max_controls" {
		t.Errorf("names left out %q", got)
	}
}

func TestAPickerThatTheFocusLeftOpenHidesNoRing(t *testing.T) {
	const page = `<style>#day { outline: 0 } #picker { position: absolute; inset: 40px 0 0; background: #ccc }</style>
		<button id=day onfocus="setTimeout(() => picker.hidden = false, 100)">Day</button><i id=picker hidden></i>
		<p style="margin-top: 40px"><button style="outline: 0" onfocus="setTimeout(() => this.style.background = 'red', 100)">a</button>
		<span role=combobox tabindex=0><span role=textbox>Alaska</span></span>`
	result := run(t, page, only("focus", "keyboard"))
	checktest.Expect(t, result, api.Pass)
	if reading := checktest.Reading(t, result, "focus"); reading.Examined != 4 {
		t.Errorf("%d were examined, want 4; left out: %s", reading.Examined, reading.LeftOut)
	}
}

func TestASignOfFocusCountsWhereverAndHoweverItIsDrawn(t *testing.T) {
	const styles = `<style>button { outline: 0 } #far { position: fixed; right: 0; bottom: 0; width: 9px; height: 9px }
		#distant:focus ~ #far { background: red } #eased { transition: .3s } #eased:focus { background: red }
		#unseen:focus { color: #010101 }</style>`
	wantFindings(t, run(t, styles+`<button id=distant>a</button><button id=eased>b</button><button id=none>c</button><button id=unseen>d</button>
		<i id=far></i>`, only("focus")), "focus", "#none looks the same", "#unseen looks the same")

	// The style shows a ring, which a script takes away before any frame is drawn.
	wantFindings(t, run(t, `<button id=hushed>a</button><script>const {port1, port2} = new MessageChannel();
		port2.onmessage = () => hushed.style.outline = "0"; hushed.onfocus = () => { hushed.style.outline = ""; port1.postMessage(0) }</script>`,
		only("focus")), "focus", "#hushed looks the same")
}
