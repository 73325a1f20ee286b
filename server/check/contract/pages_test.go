package contract_test

import (
	"bytes"
	"image"
	"image/color"
	"strings"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/check/checktest"
	"github.com/vernier/vernier/server/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

// page centres its body, in which #a is a square of 50 vmin.
func page(css, body string) string {
	return `<!doctype html><style>html, body { margin: 0; height: 100%; overflow: hidden } body { display: grid; place-items: center }
		body > * { grid-area: 1/1 } #a { position: relative; width: 50vmin; height: 50vmin; background: #6a45f5 }` + css + `</style>` + body
}

const (
	square = `<div id=a></div>`
	pixel  = 0.7 // vmin; one pixel at either end
)

var passes, fails, is = checktest.Passes, checktest.Fails, checktest.Is

func run(t *testing.T, html string, request api.ContractRequest, uploads ...client.Upload) *api.Result {
	t.Helper()
	request.Source.HTML = html
	result, err := client.New(servertest.URL(t)).Contract(t.Context(), request, uploads...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestPagesThatGrow(t *testing.T) {
	for name, c := range map[string]struct {
		css, body string
		height    float64
		state     string
	}{
		"a pseudo-element for 100 ms of 24 s": {
			`#a::after { content: ""; position: absolute; inset: 0; background: red; animation: k 24s linear infinite }
			@keyframes k { 0%, 31%, 31.4%, to { scale: 1 } 31.2% { scale: 1.6 } }`, square, 80, "rest"},
		"a turning square's diagonal": {`#a { scale: 1.04; animation: k 7s infinite } @keyframes k { to { rotate: 90deg } }`, square, 73.3, "rest"},
		// No element's box shows this one, so even steps alone must find it.
		"a pseudo-element in orbit": {`#a::after { content: ""; position: absolute; inset: 21vmin; border-radius: 50%; background: red; transform: translateX(32vmin);
			animation: k 5s linear infinite } @keyframes k { to { rotate: 1turn } }`, square, 72, "rest"},
		// This curve peaks at 1.25, so the square reaches 50 + 1.25 × 18.
		"an easing's overshoot": {`#a { animation: k .2s 5s cubic-bezier(.33, 2, .67, 1) both } @keyframes k { to { scale: 1.36 } }`, square, 72.5, "rest"},
		"a script for 100 ms": {"", square +
			`<script>(function f(t) { a.style.scale = t > 1730 && t < 1830 ? 1.6 : 1; requestAnimationFrame(f) })(0)</script>`, 80, "rest"},
		"a chain of animations past 3 s": {"", square + `<script>(async () => { for (const scale of [1.1, 1.2, 1.6, 1])
			await a.animate({ scale }, { duration: 1600, fill: "forwards" }).finished })()</script>`, 80, "rest"},
		"a hovered ring": {`#a { background: none; border: 3vmin solid; box-sizing: border-box; transition: .3s } #a:hover { scale: 1.5 }`, square, 75, "hover"},
		"a hovered bar at the side": {`i { display: inline-block; width: 9vmin; height: 50vmin; margin: 0 2vmin; vertical-align: top; background: red }
			i:last-child:hover { scale: 1 1.5 }`, `<div><i></i><i></i><i></i></div>`, 75, "hover at"},
		"a hidden checkbox's label": {`input { display: none } :checked + #a { height: 80vmin }`,
			`<input type=checkbox id=c><label for=c id=a></label>`, 80, "using"},
		"a clipped radio's label": {`input { position: absolute; clip: rect(0, 0, 0, 0); pointer-events: none } :checked + #a { height: 80vmin }`,
			`<input type=radio id=c><label for=c id=a></label>`, 80, "using"},
		"a busy-wait in every frame": {"", square + `<script>(function f(t) { for (const from = performance.now(); performance.now() - from < 70;);
			a.style.scale = t > 1000 ? 1.6 : 1; if (t < 1200) requestAnimationFrame(f) })(0)</script>`, 80, "rest"},
		"a slider's far end": {`input { z-index: 1; width: 40vmin }`,
			square + `<input type=range min=45 max=85 value=50 oninput="a.style.height = value + 'vmin'">`, 85, "using"},
		"a button that a timer adds": {`button { z-index: 1 }`,
			square + `<button id=b hidden onclick="a.style.scale = 1.6">Go</button><script>setTimeout(() => b.hidden = false, 900)</script>`, 80, "using"},
		"a button that flies in": {`button { z-index: 1; animation: k .4s } @keyframes k { from { scale: 0 } }`,
			square + `<button onclick="a.style.scale = 1.6">Go</button>`, 80, "using"},
		"a button in an iframe": {`iframe { border: 0; width: 100%; height: 100% }`,
			`<iframe srcdoc='` + page("", `<button id=a style="border: 0" onclick="style.scale = 1.6"></button>`) + `'></iframe>`, 80, "using"},
	} {
		t.Run(name, func(t *testing.T) {
			checktest.Expect(t, run(t, page(c.css, c.body), api.ContractRequest{}), api.Fail, fails("height", c.height, pixel).In(c.state))
		})
	}
}

func TestRules(t *testing.T) {
	const stars = `<body><script>for (let n = 0; n < 300; n++) document.body.insertAdjacentHTML("beforeend", ` +
		`"<i style='position: absolute; width: 2px; height: 2px;" +
		"background: #88f; left: " + Math.round(n / 299 * 358) + "px; top: " + Math.round(n * 131 % 300 / 299 * 298) + "px'></i>")</script>`
	for name, c := range map[string]struct {
		class, css, body string
		verdict          api.Verdict
		wants            []checktest.Want
	}{
		"steam over an off-centre cup": {"", `#a { top: 8vmin; box-shadow: 0 -16vmin #0004 }`, square, api.Fail,
			[]checktest.Want{fails("center-y", 8, pixel), fails("rest-center", 8, pixel), passes("height", 50, pixel)}},
		"wide and off to one side": {"", `#a { width: 100vmin; left: -10vmin }`, square, api.Fail,
			[]checktest.Want{fails("width", 100, pixel), fails("center-x", 10, pixel), fails("edge", 0, 0.1)}},
		"unfinished at rest": {"", `#a { animation: k .5s } @keyframes k { from { scale: .4 } }`, square, api.Fail,
			[]checktest.Want{fails("rest-height", 20, pixel), passes("height", 50, pixel)}},
		"a gradient is only a backdrop": {"", `body { background: linear-gradient(#123, #789) }`, square, api.Pass, []checktest.Want{passes("height", 50, pixel)}},
		"a needless class":              {api.ClassExpands, "", square, api.Fail, []checktest.Want{is("class", api.Fail)}},
		"a starfield": {api.ClassFullCanvas, `body { background: #000 }`, stars, api.Pass,
			[]checktest.Want{passes("painted", 1.11, 0.02), passes("cover", 100, 0.1)}},
		"an uneven backdrop": {api.ClassFullCanvas, `body { background: radial-gradient(#14172b, #07080f 60%) }`, "", api.Pass,
			[]checktest.Want{passes("cover", 100, 0.1)}},
		"a flat backdrop": {api.ClassFullCanvas, `body { background: #123 }`, "", api.Fail,
			[]checktest.Want{fails("painted", 0, 0.01), fails("cover", 0, 0.01)}},
		"text on a flat backdrop": {api.ClassFullCanvas, `body { background: #fed } #a { background: none; overflow: hidden }`,
			`<div id=a>` + strings.Repeat("word ", 99) + `</div>`, api.Fail, []checktest.Want{is("cover", api.Fail)}},
		"uncovered for a moment": {api.ClassFullCanvas, `#a { width: 100%; height: 100%; animation: k 3s infinite } @keyframes k { 40% { scale: .9 } }`,
			square, api.Fail,
			[]checktest.Want{fails("cover", 90, pixel)}},
	} {
		t.Run(name, func(t *testing.T) {
			checktest.Expect(t, run(t, page(c.css, c.body), api.ContractRequest{Class: c.class}), c.verdict, c.wants...)
		})
	}
}

func TestAFailureAtRestInALoopPointsToRestMS(t *testing.T) {
	const grows = `#a { animation: grow 1s infinite } @keyframes grow { from { scale: .2 } }`
	for css, advised := range map[string]bool{grows: true, `#a { scale: .2 }`: false} {
		reading := checktest.Reading(t, run(t, page(css, square), api.ContractRequest{}), "rest-height")
		if reading.Verdict != api.Fail || strings.Contains(reading.Message, "set rest_ms") != advised {
			t.Errorf("%s: %s: %s", css, reading.Verdict, reading.Message)
		}
	}
}

func TestStates(t *testing.T) {
	const grow = `<button onclick="a.style.height = a.offsetHeight + 45 + 'px'">+</button>` // by 15 vmin
	html := page("", `<div id=a>`+grow+grow+`<button disabled onclick="a.style.scale = 2">x</button></div>`)
	click := api.Step{Click: api.Element("button")}
	own := func(states ...api.State) api.ContractRequest {
		return api.ContractRequest{Exploring: api.Exploring{States: states}}
	}

	t.Run("do not leak", func(t *testing.T) {
		checktest.Expect(t, run(t, html, api.ContractRequest{}), api.Pass, passes("height", 65, pixel))
	})
	t.Run("past the cap are counted", func(t *testing.T) {
		got := checktest.Reading(t, run(t, html, api.ContractRequest{Exploring: api.Exploring{MaxControls: new(0)}}), "height")
		if got.Unexamined != 2 || *got.Measured != 50 {
			t.Errorf("got %+v", got)
		}
	})
	t.Run("of the request's own", func(t *testing.T) {
		lost := api.State{Name: "lost", Steps: []api.Step{{Click: api.Element("#none")}}}
		result := run(t, html, own(lost, api.State{Name: "twice", Steps: []api.Step{click, click}}))
		checktest.Expect(t, result, api.Fail, fails("height", 80, pixel).In("twice"), is("width", api.NoVerdict))
	})
	t.Run("that lead away are counted and noted", func(t *testing.T) {
		away := page("", `<div id=a><button onclick="location = 'other.html'">Go</button></div>`)
		result := run(t, away, api.ContractRequest{}, client.Bytes("other.html", []byte(page("#a { scale: 2 }", square))))
		checktest.Expect(t, result, api.Pass, passes("height", 50, pixel))
		if got := checktest.Reading(t, result, "height"); got.Unexamined != 1 || !strings.Contains(strings.Join(result.Notes, " "), "another document") {
			t.Errorf("got %+v and notes %q", got, result.Notes)
		}
	})
	t.Run("of a still page are one frame", func(t *testing.T) {
		if got := checktest.Reading(t, run(t, page("", square), api.ContractRequest{}), "height"); got.Examined != 1 {
			t.Errorf("%d frames", got.Examined)
		}
	})
}

func TestMediaFiles(t *testing.T) {
	t.Run("an image keeps its size", func(t *testing.T) {
		still := image.NewNRGBA(image.Rect(0, 0, 100, 200))
		picture.Fill(still, image.Rect(20, 75, 80, 125), color.NRGBA{R: 255, A: 255})
		result := run(t, "", api.ContractRequest{}, client.Bytes("still.png", picture.PNG(still)))
		checktest.Expect(t, result, api.Pass, passes("height", 50, 0.01), passes("width", 60, 0.01), passes("edge", 20, 0.01))
	})
	t.Run("every frame of a video counts", func(t *testing.T) {
		html := page(`#a { animation: k 2s steps(1) infinite } @keyframes k { 61% { scale: 1.6 } 62.5% { scale: 1 } }`, square)
		stream, err := client.New(servertest.URL(t)).Render(t.Context(), api.RenderRequest{
			Scene: api.Scene{Source: api.Source{HTML: html}, View: api.View{Width: 200, Height: 200}}, Format: "mp4",
		})
		if err != nil {
			t.Fatal(err)
		}
		var film bytes.Buffer
		if _, err := film.ReadFrom(stream); err != nil || stream.Close() != nil {
			t.Fatal(err)
		}
		checktest.Expect(t, run(t, "", api.ContractRequest{}, client.Bytes("film.mp4", film.Bytes())), api.Fail,
			fails("height", 80, 1.1), passes("rest-height", 50, 1.1))
	})
}
