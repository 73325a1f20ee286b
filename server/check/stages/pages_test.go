package stages_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check/checktest"
	"github.com/vernier/vernier/server/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

// page centres #a, a square of 50 vmin, and runs a script.
func page(css, script string) string {
	return `<!doctype html><style>html, body { margin: 0; height: 100%; overflow: hidden } body { display: grid; place-items: center }
		#a { position: relative; width: 50vmin; height: 50vmin; background: #6a45f5 }` + css + `</style><div id=a></div><script>` + script + `</script>`
}

const pixel = 0.7 // vmin; one pixel at either end on a card

var (
	passes, fails, is = checktest.Passes, checktest.Fails, checktest.Is

	card = api.Stage{Name: "card", View: api.View{Width: 360, Height: 300}}
	tall = api.Stage{Name: "tall", View: api.View{Width: 600, Height: 700}}
)

func run(t *testing.T, request api.StagesRequest, uploads ...client.Upload) *api.Result {
	t.Helper()
	result, err := client.New(servertest.URL(t)).Stages(t.Context(), request, uploads...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestPages(t *testing.T) {
	const (
		fit  = `const fit = () => a.style.width = a.style.height = Math.min(innerWidth, innerHeight) / 2 + "px"; fit();`
		turn = `#a { animation: k 3s linear infinite } @keyframes k { to { rotate: 360deg } }`
		fill = `a.style.cssText = "position: fixed; left: 0; top: 0; width:" + innerWidth + "px; height:" + innerHeight + "px"`
	)
	for name, c := range map[string]struct {
		class, css, script string
		verdict            api.Verdict
		wants              []checktest.Want
	}{
		"sized in pixels": {css: `#a { width: 150px; height: 150px }`, verdict: api.Fail,
			wants: []checktest.Want{fails("height", 25, pixel).In("tall"), fails("width", 25, pixel), passes("resize", 0, pixel)}},
		"moved by a media query": {css: `@media (orientation: portrait) { #a { translate: 5vmin -8vmin } }`, verdict: api.Fail,
			wants: []checktest.Want{fails("center-x", 5, pixel), fails("center-y", 8, pixel), passes("height", 0, pixel)}},
		"a hop in pixels for 100 ms of 24 s": {css: `#a { animation: k 24s infinite } @keyframes k { 0%, 31%, 31.4%, to { top: 0 } 31.2% { top: 60px } }`,
			verdict: api.Fail, wants: []checktest.Want{fails("center-y", 10, pixel)}},
		"moving on one stage only": {css: `@media (orientation: portrait) { #a { animation: k 2s infinite } } @keyframes k { 50% { scale: 1.2 } }`,
			verdict: api.Fail, wants: []checktest.Want{fails("height", 10, pixel).In("tall"), passes("resize", 0, pixel)}},
		"transitions that never let up": {css: `#a { transition: rotate .9s linear }`,
			script: `let n = 0; setInterval(() => a.style.rotate = ++n * 50 + "deg", 700)`, verdict: api.Pass},
		"turning by a script": {script: `(function f(t) { a.style.rotate = t / 9 + "deg"; requestAnimationFrame(f) })(0)`, verdict: api.Pass},
		"an entrance in pixels, longer on one stage": {css: turn + `body { animation: in .4s } @keyframes in { from { translate: 0 60px } }
			@media (orientation: portrait) { body { animation-duration: 1.1s } }`, verdict: api.Pass},
		"an entrance in pixels by a script": {script: `(function f(t) { a.style.top = Math.max(0, 60 - t / 15) + "px"; requestAnimationFrame(f) })(0)`,
			verdict: api.Pass},
		"a hairline": {css: `#a::before { content: ""; position: absolute; left: 50%; bottom: 100%; width: 1vmin; height: 15vmin; scale: .12 1; background: #000 }`,
			verdict: api.Pass},
		"measured once, while turning": {css: turn, script: fit, verdict: api.Fail, wants: []checktest.Want{is("resize", api.Fail), passes("height", 0, 1)}},
		"a late hop, measured once": {css: `#a { animation: k 4s infinite } @keyframes k { 0%, 80%, 84%, to { top: 0 } 82% { top: var(--hop) } }`,
			script: `a.style.setProperty("--hop", Math.min(innerWidth, innerHeight) / -10 + "px")`, verdict: api.Fail,
			wants: []checktest.Want{fails("resize", 5, pixel), passes("center-y", 0, pixel)}}, // a hop 10 vmin too high moves the loop's middle by 5
		"measured again after a pause": {css: turn + `#a { transition: .4s }`, script: fit + `onresize = () => setTimeout(fit, 300)`, verdict: api.Pass,
			wants: []checktest.Want{passes("resize", 0, pixel)}},
		"a hop in pixels, with no script or query": {css: `#a { animation: k 2s infinite } @keyframes k { 50% { top: 30px } }`,
			verdict: api.Fail, wants: []checktest.Want{fails("center-y", 5, pixel).In("tall"), passes("resize", 0, pixel)}},
		"hidden by a script when loaded wide": {script: `a.hidden = innerWidth > 500`, verdict: api.Fail,
			wants: []checktest.Want{fails("height", 50, pixel).In("tall")}},
		"painted, and later moved in pixels by the same loop": {
			script:  `(function f(t) { if (t > 600 && t < 620) setTimeout(() => a.style.top = "30px", 50); requestAnimationFrame(f) })(0)`,
			verdict: api.Fail, wants: []checktest.Want{fails("center-y", 5, pixel).In("tall")}},
		"an error on one stage": {script: `if (innerWidth > 500) throw new Error("too wide")`, verdict: api.Fail,
			wants: []checktest.Want{fails("errors", 1, 0.1).In("tall")}},
		"a backdrop that fills": {class: api.ClassFullCanvas, css: `body { background: linear-gradient(#123, #789) }`, verdict: api.Pass,
			wants: []checktest.Want{passes("cover", 100, 0.1), is("height", api.NotApplicable)}},
		"too small to fill": {class: api.ClassFullCanvas, css: `#a { width: 100%; height: 350px }`, verdict: api.Fail,
			wants: []checktest.Want{fails("cover", 50, pixel).In("tall")}},
		"filled once": {class: api.ClassFullCanvas, script: fill, verdict: api.Fail,
			wants: []checktest.Want{passes("cover", 100, 0.1), is("resize", api.Fail).In("tall")}},
	} {
		t.Run(name, func(t *testing.T) {
			request := api.StagesRequest{Class: c.class, Stages: []api.Stage{card, tall}}
			request.Source.HTML = page(c.css, c.script)
			checktest.Expect(t, run(t, request), c.verdict, c.wants...)
		})
	}
}

func TestRealSurfaces(t *testing.T) {
	model := client.Bytes("model.html", []byte(page(`#a { animation: k 2s linear infinite } @keyframes k { to { rotate: 90deg } }`, "")))
	surface := func(name, selector, style string) api.Stage {
		return api.Stage{Name: name, View: api.View{Width: 600, Height: 500, Selector: selector}, Source: api.Source{
			HTML: `<body style="background: #dde"><h1>Gallery</h1><div style="width: 340px; height: 280px; overflow: hidden">
				<iframe src=model.html style="border: 0; width: 100%; height: 100%;` + style + `"></iframe></div>`,
		}}
	}
	request := api.StagesRequest{Scene: api.Scene{Source: api.Source{File: "model.html"}}}

	request.Stages = []api.Stage{card, surface("gallery", "div", "")}
	checktest.Expect(t, run(t, request, model), api.Pass, passes("height", 0, 1))

	request.Stages = []api.Stage{card, surface("lost", "#none", ""), surface("editor", "div", "scale: .8")}
	result := run(t, request, model)
	checktest.Expect(t, result, api.Fail, fails("height", 14.1, 1).In("editor"), is("center-x", api.NoVerdict))
	if result.Reason == nil || !strings.Contains(result.Reason.Message, `"lost"`) {
		t.Errorf("the reason is %+v", result.Reason)
	}
}

// Most shots of a large stage are drawn at a quarter of its size.
func TestAFaultInPartOfALoopOnALargeStageIsReadInFull(t *testing.T) {
	request := api.StagesRequest{Stages: []api.Stage{card, {Name: "large", View: api.View{Width: 1600, Height: 1000}}}}
	request.Source.HTML = page(`#a { animation: k 7s steps(1) infinite } @keyframes k { 40% { height: 60vmin } 60% { height: 50vmin } }
		@media (width > 1000px) { @keyframes k { 40% { height: 62.6vmin } 60% { height: 50vmin } } }`, "")
	checktest.Expect(t, run(t, request), api.Fail, fails("height", 2.6, 0.11).In("large"))
}

func TestAPageThatCannotTellIsLoadedOnce(t *testing.T) {
	var loads atomic.Int32
	counter := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		loads.Add(1)
		w.Header().Set("Content-Type", "text/javascript")
	}))
	defer counter.Close()
	for script, want := range map[string]int32{"": 1, "innerWidth": 7} {
		var request api.StagesRequest
		request.Source.HTML = page(`#a { animation: k 2s linear infinite } @keyframes k { to { rotate: 90deg } }`, script) +
			`<script src="` + counter.URL + `"></script>`
		checktest.Expect(t, run(t, request), api.Pass, passes("height", 0, pixel), passes("resize", 0, pixel))
		if got := loads.Swap(0); got != want {
			t.Errorf("with the script %q there were %d loads, want %d", script, got, want)
		}
	}
}

// painted is a page whose canvas, 80 vmin square, is drawn anew on each tick. square(side) draws, in vmin; n counts the ticks.
func painted(draw string) string {
	return page(`#a { display: none } canvas { width: 80vmin; height: 80vmin }`, `
		const c = document.body.appendChild(document.createElement("canvas")), pen = c.getContext("2d"), large = Math.min(innerWidth, innerHeight) > 900;
		let n = 0;
		(function f(ms) {
			const px = c.width = c.height = c.clientWidth, square = side => pen.fillRect(px * (80 - side) / 160, px * (80 - side) / 160, px * side / 80, px * side / 80);
			n++; `+draw+`; requestAnimationFrame(f);
		})(0)`)
}

func TestACanvasIsJudgedAsEveryTickDrawsIt(t *testing.T) {
	large := api.Stage{Name: "large", View: api.View{Width: 1000, Height: 1000}}
	for name, c := range map[string]struct {
		draw    string
		verdict api.Verdict
		want    checktest.Want
	}{
		"by the clock": {`square(40 + ms / 100)`, api.Pass, passes("height", 0, pixel)},
		"by the tick, which shows in the box only when large": {
			`square(large && n > 100 ? 60 : 50); pen.fillStyle = "hsl(" + n + " 90% 50%)"; square(9)`, api.Fail, fails("height", 10, pixel)},
		"by the tick when large": {`square(large ? 40 + (n - 2) / 6 : 40 + ms / 100)`, api.Pass, passes("height", 0, pixel)},
		"throwing for 100 ms when large": {`square(40 + ms / 100); if (large && ms > 500 && ms <= 600) reportError(new Error("a dip"))`, api.Fail,
			fails("errors", 1, 0.1)},
	} {
		t.Run(name, func(t *testing.T) {
			request := api.StagesRequest{Stages: []api.Stage{card, tall, large}}
			request.Source.HTML, request.Skip = painted(c.draw), []string{"resize"}
			checktest.Expect(t, run(t, request), c.verdict, c.want)
		})
	}
}
