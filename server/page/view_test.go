package page_test

import (
	"image"
	"image/color"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
)

var (
	white = color.NRGBA{255, 255, 255, 255}
	blue  = color.NRGBA{0, 0, 255, 255}
)

const dot = `<div style="position: absolute; left: 30px; top: 40px; width: 20px; height: 10px; background: red"></div>`

// Each view gives a picture of some size, with ink in one box, and one colour in its last corner.
var viewCases = map[string]struct {
	html   string
	view   api.View
	size   image.Point
	ink    image.Rectangle
	corner color.NRGBA
}{
	"plain":       {dot, api.View{}, image.Pt(400, 200), image.Rect(30, 40, 50, 50), white},
	"scale":       {dot, api.View{Scale: 2}, image.Pt(800, 400), image.Rect(60, 80, 100, 100), white},
	"odd scale":   {dot, api.View{Width: 333, Scale: 1.5}, image.Pt(500, 300), image.Rect(45, 60, 75, 75), white},
	"transparent": {dot, api.View{Background: "transparent"}, image.Pt(400, 200), image.Rect(30, 40, 50, 50), color.NRGBA{}},
	"backdrop":    {dot + `<body style="background: blue; transition: 1s">`, api.View{}, image.Pt(400, 200), image.Rect(30, 40, 50, 50), blue},
	"dark scheme": {dot + `<style>:root { color-scheme: dark }</style>`,
		api.View{ColorScheme: "dark"}, image.Pt(400, 200), image.Rect(30, 40, 50, 50), color.NRGBA{18, 18, 18, 255}},
	"host css": {dot, api.View{CSS: `body { background: blue; margin: 99px } div { left: 0; padding-right: 5px } /* </style> */`},
		image.Pt(400, 200), image.Rect(30, 40, 55, 50), blue},
	"hide": {dot + `<p class="ad">advert</p>`, api.View{Hide: []string{".ad"}}, image.Pt(400, 200), image.Rect(30, 40, 50, 50), white},
	"selector": {`<body style="background: blue">words<main style="position: absolute; left: 70px; top: 900px; width: 100px; height: 80px">` + dot + `</main>`,
		api.View{Selector: "main"}, image.Pt(100, 80), image.Rect(30, 40, 50, 50), blue},
	"selector on a frame": {`<iframe style="left: 50px; top: 20px; width: 100px; height: 80px" srcdoc='<body style="background: blue">` + dot + `'></iframe>`,
		api.View{Selector: "iframe", Scale: 2}, image.Pt(200, 160), image.Rect(60, 80, 100, 100), blue},
	"selector past the viewport": {`<main style="position: relative; height: 700px; background: blue">` + dot + `</main>`,
		api.View{Selector: "main"}, image.Pt(400, 700), image.Rect(30, 40, 50, 50), blue},
	"full page": {`<div style="height: 100vh"></div><div style="margin: 700px 10px 0; height: 100px; background: red"></div>`,
		api.View{FullPage: true, Scale: 2}, image.Pt(800, 2000), image.Rect(20, 1800, 780, 2000), white},
	"webgl": {`<canvas id="c" style="width: 50px; height: 60px"></canvas><script>const g = c.getContext("webgl2"); ` +
		`g.clearColor(1, 0, 0, 1); g.clear(g.COLOR_BUFFER_BIT)</script>`,
		api.View{}, image.Pt(400, 200), image.Rect(0, 0, 50, 60), white},
	"webgpu": {`<canvas id="c" style="width: 50px; height: 60px"></canvas><script type="module">
		const device = await (await navigator.gpu.requestAdapter()).requestDevice(), context = c.getContext("webgpu"), encoder = device.createCommandEncoder();
		context.configure({device, format: navigator.gpu.getPreferredCanvasFormat()});
		encoder.beginRenderPass({colorAttachments: [{view: context.getCurrentTexture().createView(), clearValue: [1, ` +
		`0, 0, 1], loadOp: "clear", storeOp: "store"}]}).end();
		device.queue.submit([encoder.finish()])</script>`,
		api.View{}, image.Pt(400, 200), image.Rect(0, 0, 50, 60), white},
}

func TestViews(t *testing.T) {
	for name, c := range viewCases {
		t.Run(name, func(t *testing.T) {
			o := site{html: c.html, scene: api.Scene{View: c.view}}.open(t)
			for _, ms := range []float64{0, 50} { // the second round finds what the first left behind
				if got := o.boxAt(ms); got != c.ink {
					t.Errorf("at %g ms the ink is %v, want %v; notes %q", ms, got, c.ink, o.notes())
				}
				picture := o.picture()
				if corner := picture.NRGBAAt(c.size.X-1, c.size.Y-1); picture.Rect.Size() != c.size || corner != c.corner {
					t.Errorf("at %g ms the picture is %v and ends in %v, want %v and %v", ms, picture.Rect.Size(), corner, c.size, c.corner)
				}
				if inside := picture.NRGBAAt(c.ink.Min.X+1, c.ink.Min.Y+1); inside != (color.NRGBA{255, 0, 0, 255}) {
					t.Errorf("at %g ms the ink shows as %v", ms, inside)
				}
			}
		})
	}
}

func TestThePageBelievesItsView(t *testing.T) {
	view := api.View{Scale: 2, Locale: "de-DE", Timezone: "Asia/Tokyo", ReducedMotion: true, ColorScheme: "dark", Now: "2030-06-01T00:00:00Z"}
	site{scene: api.Scene{View: view}}.open(t).wantValue(
		`[innerWidth, screen.height, devicePixelRatio, navigator.language, 1.5.toLocaleString(), new Date().getHours(), new Date().getFullYear(),
		matchMedia("(prefers-reduced-motion) and (prefers-color-scheme: dark) and (hover: hover)").matches]`,
		`[400,200,2,"de-DE","1,5",9,2030,true]`)
}

func TestAnIsolatedPageIsHeldToo(t *testing.T) {
	isolated := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
		w.Header().Set("Cross-Origin-Embedder-Policy", "require-corp")
		_, _ = w.Write([]byte(prelude + square + `<script>go()</script>`))
	}
	o := site{handlers: map[string]http.HandlerFunc{"": isolated}}.open(t)
	if got := measure.InkOf(o.inkAt(700)).Solid; got.Min.X != 70 {
		t.Errorf("the square is at %v", got)
	}
	o.wantValue("[crossOriginIsolated, performance.now()]", "[true,700]")
}

func TestFactsNameEachFaultOnce(t *testing.T) {
	s := withWorker(`console.error("bad", 3); alert("hi"); Promise.reject(new Error("unheard")); setTimeout(() => late(), 100)`, `inWorker()`)
	s.html += `<img src="gone.png"><p style="height: 900px; margin: 0; animation: move 2s infinite alternate"></p>`
	o := s.open(t)
	o.must(o.Seek(o.ctx, 200))
	facts := o.facts()
	slices.Sort(facts.Errors)
	want := "Error: unheard (/:3)\nReferenceError: inWorker is not defined (w.js:1)\nReferenceError: late is not defined (/:3)"
	if got := strings.ReplaceAll(strings.Join(facts.Errors, "\n"), ":4)", ":3)"); got != want {
		t.Errorf("the errors are\n%s\nwant\n%s", got, want)
	}
	if !slices.Equal(facts.ConsoleErrors, []string{"bad 3"}) || !slices.Equal(facts.Dialogs, []string{"alert: hi"}) ||
		!slices.Equal(facts.FailedRequests, []api.FailedRequest{{URL: "gone.png", Status: 404}}) ||
		facts.Status != 200 || facts.Document.Height != 900 || facts.LoopMS != 4000 {
		t.Errorf("the facts are %+v", facts)
	}
}
