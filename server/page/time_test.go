package page_test

import (
	"context"
	"fmt"
	"image"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/server/page"
)

func script(code string) site { return site{html: square + "<script>" + code + "</script>"} }

func withWorker(pageCode, workerCode string) site {
	s := script(`const worker = new Worker("w.js");` + pageCode)
	s.files = map[string]string{"w.js": workerCode}
	return s
}

func slowly(w http.ResponseWriter, _ *http.Request) {
	time.Sleep(150 * time.Millisecond)
	_, _ = fmt.Fprint(w, "1")
}

func withSlowAPI(s site) site {
	s.handlers = map[string]http.HandlerFunc{"slow": slowly}
	return s
}

func noContent(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) }

func withoutScripts(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Security-Policy", "sandbox")
	_, _ = fmt.Fprint(w, prelude, `<div id="s" class="go"></div>`)
}

const movingSVG = `<svg xmlns="http://www.w3.org/2000/svg" width="400" height="200"><style>@keyframes m { to { transform: translateX(300px) } }</style>
<rect width="20" height="20" fill="red" style="animation: m 3s linear forwards"/></svg>`

// Chrome rounds an SVG image's start and its present to 0.1 ms at random, on a timer that we cannot move.
// At 100 px a second, 0.2 ms is 0.02 px, or 5.1 levels of an edge pixel.
const svgImageJitter = 6

// Each of these moves a square 100 px a second, from startMS on.
var motions = map[string]struct {
	site
	startMS float64
	slack   int // px
	jitter  int // levels by which two runs may differ
}{
	"css":               {site: script(`go()`)},
	"frame callbacks":   {site: script(`requestAnimationFrame(function draw(t) { put(t); requestAnimationFrame(draw) })`)},
	"the date":          {site: script(`const t0 = Date.now(); setInterval(() => put(new Date() - t0), 20)`)},
	"started by timer":  {site: script(`setTimeout(go, 500)`), startMS: 500},
	"timers in a chain": {site: script(`let ms = 0; (function next() { put(ms); ms += 100; setTimeout(next, 100) })()`)},
	"idle callback":     {site: script(`requestIdleCallback(go)`), slack: 2},
	"after a fetch":     {site: withSlowAPI(script(`fetch("slow").then(r => r.json()).then(go)`))},
	"an unread fetch":   {site: withSlowAPI(script(`fetch("slow").then(go)`))},
	"a fetch that 404s": {site: script(`fetch("gone").then(go)`)},
	"a late fetch":      {site: withSlowAPI(script(`setTimeout(() => fetch("slow").then(r => r.text()).then(go), 500)`)), startMS: 500},
	"xhr":               {site: withSlowAPI(script(`const x = new XMLHttpRequest; x.onload = go; x.open("GET", "slow"); x.send()`))},
	"a late import": {site: site{html: square + `<script>setTimeout(() => import("./m.js").then(go), 500)</script>`, files: map[string]string{"m.js": ""}},
		startMS: 500},
	"fonts": {site: script(`document.fonts.ready.then(go)`)},
	"indexeddb": {site: script(`const open = indexedDB.open("a"); open.onupgradeneeded = () => open.result.createObjectStore("s").put(1, "k");
		open.onsuccess = () => setTimeout(() => open.result.transaction("s").objectStore("s").get("k").onsuccess = go, 500)`), startMS: 500},
	"decoding": {site: script(`(async () => { const blob = await (await fetch("square.gif")).blob(); await createImageBitmap(blob);
		await crypto.subtle.digest("SHA-256", await blob.arrayBuffer()); const i = new Image; i.src = "square.gif"; await i.decode(); go() })()`)},
	"messages": {site: script(`const c = new MessageChannel; let n = 0; ` +
		`c.port1.onmessage = () => ++n < 20 ? c.port2.postMessage(0) : go(); c.port2.postMessage(0)`)},
	"late iframe": {site: site{html: `<body><script>setTimeout(() => document.body.innerHTML = '<iframe src="inner.html">` +
		`</iframe>', 500)</script>`}, startMS: 500},
	"sandboxed":  {site: site{html: `<iframe sandbox="allow-scripts" src="frame-timestamp.html"></iframe>`}},
	"other site": {site: site{html: `<iframe id="f"></iframe><script>f.src = "http://localhost:" + location.port + "/frame-timestamp.html"</script>`}},
	"gif":        {site: site{html: `<img src="square.gif">`}, slack: 2},
	"svg image":  {site: site{html: `<img src="m.svg">`, files: map[string]string{"m.svg": movingSVG}}, slack: 2, jitter: svgImageJitter},
	"video":      {site: site{html: `<video src="square.webm" muted autoplay></video>`}, slack: 1},
	"late video": {site: site{html: `<video id="v" src="square.webm" muted></video><script>setTimeout(() => v.play(), 500)</script>`},
		startMS: 500, slack: 1},
	"added video": {site: site{html: `<body><script>setTimeout(() => document.body.innerHTML = '<video src="square.webm" muted autoplay>` +
		`</video>', 500)</script>`}, startMS: 500, slack: 1},
	"framed video": {site: site{html: `<iframe src="video.html"></iframe>`}, slack: 1},
	"video in a closed root": {site: site{html: `<div><template shadowrootmode="closed"><video style="display:block" src="square.webm" muted autoplay>` +
		`</video></template></div>`}, slack: 1},
	"video on a canvas": {site: site{html: `<canvas id="c" width="400" height="200"></canvas>` +
		`<script>const v = document.createElement("video"); v.src = "square.webm"; v.play();
		requestAnimationFrame(function draw() { c.getContext("2d").clearRect(0, 0, 400, 200); c.getContext("2d").drawImage(v, ` +
		`0, 0); requestAnimationFrame(draw) })</script>`}, slack: 1},
	"worker's canvas": {site: site{html: `<iframe src="worker.html"></iframe>`}},
	"worker's timer":  {site: withWorker(`worker.onmessage = e => put(e.data)`, `setInterval(() => postMessage(performance.now()), 10)`)},
	"worker's sums": {site: withWorker(`worker.onmessage = go; setTimeout(() => worker.postMessage(0), 500)`,
		`onmessage = () => { let x = 0; for (let i = 0; i < 1e8; i++) x += i; postMessage(x) }`), startMS: 500},
	"worker's fetch": {site: withSlowAPI(withWorker(`worker.onmessage = go`, `fetch("slow").then(r => r.text()).then(postMessage)`))},
	"module worker": {site: site{html: square + `<script>new Worker("w.js", {type: "module"}).onmessage = e => put(e.data)</script>`,
		files: map[string]string{"w.js": `import "./m.js"`, "m.js": `setInterval(() => postMessage(performance.now()), 10)`}}},
	"empty worker":         {site: withWorker(`go()`, ``)},
	"worker that ends":     {site: withWorker(`worker.onmessage = go`, `postMessage(1); close()`)},
	"missing worker":       {site: script(`new Worker("gone.js").onerror = go`)},
	"blob worker":          {site: script(`new Worker(URL.createObjectURL(new Blob(["setTimeout(() => postMessage(1), 500)"]))).onmessage = go`), startMS: 500},
	"busy-wait":            {site: script(`for (const end = Date.now() + 20; Date.now() < end;); go()`)},
	"sent to another site": {site: script(`location.hostname == "localhost" ? go() : setTimeout(() => location.hostname = "localhost", 500)`), startMS: 500},
	"scripts forbidden":    {site: site{handlers: map[string]http.HandlerFunc{"": withoutScripts}}},
	"stops its own load":   {site: script(`go(); stop()`)},
	"goes to no content":   {site: site{html: square + `<script>go(); location = "none"</script>`, handlers: map[string]http.HandlerFunc{"none": noContent}}},
	"files one by one":     {site: script(`(async () => { for (let i = 0; i < 40; i++) await (await fetch("tiles/" + i)).text(); go() })()`)},
	"redirected":           {site: script(`location.replace("css.html")`)},
}

func TestEveryKindOfMotionIsHeld(t *testing.T) {
	for name, motion := range motions {
		t.Run(name, func(t *testing.T) {
			first := map[float64]*image.NRGBA{}
			for range 2 {
				o := motion.open(t)
				for _, ms := range []float64{0, 600, 1500} {
					layer := o.inkAt(ms)
					got, want := measure.InkOf(layer).Solid, int(max(0, ms-motion.startMS)/10)
					if (got.Empty() && ms >= motion.startMS) || got.Min.X < want-motion.slack || got.Min.X > want+motion.slack {
						t.Errorf("at %g ms the square is at %v, want x = %d", ms, got, want)
					}
					if first[ms] == nil {
						first[ms] = layer
					} else if apart := measure.Differ(first[ms], layer, 0).MaxError; apart > motion.jitter {
						t.Errorf("at %g ms two runs are %d levels apart", ms, apart)
					}
				}
				if facts := o.facts(); len(facts.Uncontrolled)+len(facts.Errors) > 0 || o.notes() != "" {
					t.Errorf("uncontrolled %q, errors %q, notes %q", facts.Uncontrolled, facts.Errors, o.notes())
				}
				o.Close()
			}
		})
	}
}

func TestSkippingTicksChangesNoPixel(t *testing.T) {
	for name, s := range map[string]site{
		"3D":      {html: `<iframe src="cube.html"></iframe>`},
		"timer":   script(`setTimeout(go, 507); setTimeout(() => s.style.rotate = getComputedStyle(s).transform.split(",")[4] + "deg", 1234)`),
		"chained": {html: `<iframe src="chained.html"></iframe>`},
		"container": {html: square + `<div style="container-type: size; height: 9px; animation: w 2s linear"><p></p></div>` +
			`<style>@keyframes w { from { width: 0 } to { width: 200px } } p { height: 30px; width: 9px; background: blue; ` +
			`transition: width 2s } @container (width > 50px) { p { width: 300px } }</style>`},
	} {
		t.Run(name, func(t *testing.T) {
			skipping := s.open(t)
			want := measure.Hash(skipping.inkAt(1500))
			skipping.Close()
			s.options = page.Options{EveryTick: true}
			if measure.Hash(s.open(t).inkAt(1500)) != want {
				t.Error("the pictures differ")
			}
		})
	}
}

func TestAStillPageIsPicturedAgainWhenItChanges(t *testing.T) {
	const canvas = `<canvas id="c" width="400" height="200"></canvas>`
	for name, change := range map[string]string{
		"style":     `s.style.left = "50px"`,
		"animation": `s.animate({translate: ["50px", "50px"]}, 9999)`,
		"canvas":    `s.remove(); c.getContext("2d").fillRect(50, 0, 20, 20)`,
		"webgl": `s.remove(); const g = c.getContext("webgl"); g.enable(g.SCISSOR_TEST); g.scissor(50, 180, 20, 20); ` +
			`g.clearColor(1, 0, 0, 1); g.clear(g.COLOR_BUFFER_BIT)`,
		"frame": `s.remove(); c.outerHTML = '<iframe srcdoc="<hr ` +
			`style=position:fixed;inset:0;margin:0;left:50px;width:20px;height:20px;border:0;background:red>"></iframe>'`,
	} {
		t.Run(name, func(t *testing.T) {
			for _, changeMS := range []int{350, 400} { // between two pictures, and on one
				o := site{html: canvas + square + fmt.Sprintf(`<script>setTimeout(() => { %s }, %d)</script>`, change, changeMS)}.open(t)
				for ms, x := range []int{0, 0, 0, 0, 50, 50, 50} {
					if got := o.boxAt(float64(ms) * 100); got != image.Rect(x, 0, x+20, 20) {
						t.Errorf("at %d00 ms, with a change at %d, the square is at %v", ms, changeMS, got)
					}
				}
				o.Close()
			}
		})
	}
}

// Chrome rounds the time of a frame that is off its grid at random, so a whole page must take no frames beyond a plain picture's.
func TestAWholePageIsPicturedOnTheGrid(t *testing.T) {
	s := site{html: square + `<p style="height: 300px"></p><style>html { overflow: visible }</style>` +
		`<script>s.animate({background: ["red", "blue"]}, 500)</script>`}
	s.scene.View = api.View{Width: 40, Height: 40, FullPage: true}
	o := s.open(t)
	o.picture()
	for ms := 10; ms <= 500; ms += 10 {
		o.must(o.Seek(o.ctx, float64(ms)))
		o.picture()
		o.wantValue("Math.round(document.timeline.currentTime * 10)", fmt.Sprint(10*ms))
	}
}

func TestClocksReadPageTime(t *testing.T) {
	o := script(`const stamps = []; let ticks = 0; requestAnimationFrame(function draw(t) { if (!ticks++) stamps.push(t, ` +
		`performance.now()); requestAnimationFrame(draw) })`).open(t)
	o.wantValue("stamps", "[0,0]")
	for _, ms := range []float64{5, 505, 1000} { // samples between ticks must not add ticks
		o.inkAt(ms)
	}
	o.wantValue("[performance.now(), new Date().toISOString(), ticks]", `[1000,"2025-01-01T10:10:01.000Z",61]`)
	o.Close()

	fast := script(`let ticks = 0; requestAnimationFrame(function draw() { ticks++; requestAnimationFrame(draw) })`)
	fast.scene.View = api.View{RefreshHz: 120}
	o = fast.open(t)
	o.inkAt(500)
	o.wantValue("ticks", "61")
}

func TestRandomnessFollowsTheSeed(t *testing.T) {
	draw := func(seed int64) string {
		o := site{scene: api.Scene{View: api.View{Seed: &seed}}}.open(t)
		defer o.Close()
		o.wantValue(`Math.abs(Array.from({length: 1e4}, Math.random).reduce((a, b) => a + b) - 5000) < 100`, "true")
		value, err := o.Value(o.ctx, `[Math.random(), crypto.randomUUID(), ...crypto.getRandomValues(new Uint32Array(2))]`)
		o.must(err)
		return string(value)
	}
	if first := draw(1); first != draw(1) || first == draw(2) {
		t.Errorf("seed 1 gave %s, then %s; seed 2 gave %s", first, draw(1), draw(2))
	}
}

func TestTheRealClockRuns(t *testing.T) {
	s := script(`let ticks = 0; requestAnimationFrame(function draw() { ticks++; requestAnimationFrame(draw) }); setTimeout(() => put(1000), 200)`)
	s.scene.View.Clock = api.ClockReal
	began := time.Now()
	o := s.open(t)
	if got := o.boxAt(400); got.Min.X != 100 || time.Since(began) < 400*time.Millisecond {
		t.Errorf("after %v the square is at %v", time.Since(began), got)
	}
	o.wantValue("ticks > 1", "true")
	o.wantValue("new Promise(done => setTimeout(done, 50, 7))", "7")
}

var impatient = page.Options{Patience: page.Patience{Silence: time.Second, Request: 2 * time.Second, Instant: 2500 * time.Millisecond}}

func never(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// A busy machine loses a document's first frames only now and then. A stylesheet that outlasts the wait for
// requests loses them every time.
func TestTimeWaitsForADocumentsFirstFrame(t *testing.T) {
	styledBy := func(handler http.HandlerFunc) site {
		return site{html: `<link rel="stylesheet" href="held"><div id="s" class="go"></div>`,
			handlers: map[string]http.HandlerFunc{"held": handler}, options: impatient}
	}
	t.Run("late", func(t *testing.T) {
		o := styledBy(func(w http.ResponseWriter, _ *http.Request) {
			time.Sleep(impatient.Patience.Silence + 100*time.Millisecond)
			w.Header().Set("Content-Type", "text/css")
		}).open(t)
		if got := o.boxAt(1000); got.Min.X != 100 || strings.Contains(o.notes(), "first frame") {
			t.Errorf("the square is at %v, want x = 100; notes %q", got, o.notes())
		}
	})
	t.Run("never", func(t *testing.T) {
		o := styledBy(never).open(t)
		if !strings.Contains(o.notes(), "the first frame did not finish") {
			t.Errorf("notes %q", o.notes())
		}
		soon, cancel := context.WithTimeoutCause(o.ctx, 300*time.Millisecond, api.Problemf(api.Timeout, "out of time"))
		defer cancel()
		_, err := o.Picture(soon)
		wantProblem(t, err, api.Timeout, "waiting for held")
	})
}

func TestWhatNeverEndsIsNamed(t *testing.T) {
	stream := func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = fmt.Fprint(w, "data: 1\n\n")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}
	for name, c := range map[string]struct {
		html    string
		handler http.HandlerFunc
	}{
		"fetch and image": {`<img src="held?1"><script>fetch("held")</script>`, never},
		"event source":    {`<script>new EventSource("held")</script>`, stream},
		"stream and requests": {`<script>new EventSource("held").onopen = async () => { for (const i of [1, 2, ` +
			`3]) await (await fetch("inner.html")).text() }</script>`, stream},
		"xhr poll": {`<script>(function ask() { const x = new XMLHttpRequest; x.onload = ask; x.open("GET", "held?" + Math.random()); ` +
			`x.send() })()</script>`, func(http.ResponseWriter, *http.Request) {}},
		"poll by path":      {`<script>(async () => { for (;;) await (await fetch("held/" + crypto.randomUUID())).text() })()</script>`, nil},
		"slow poll by path": {`<script>(async () => { for (let i = 0; ; i++) await (await fetch("held/" + i)).text() })()</script>`, slowly},
		"poll":              {`<script>(async () => { for (;;) await (await fetch("held")).text() })()</script>`, func(http.ResponseWriter, *http.Request) {}},
	} {
		t.Run(name, func(t *testing.T) {
			o := site{html: square + `<script>go()</script>` + c.html, handlers: map[string]http.HandlerFunc{"held": c.handler}, options: impatient}.open(t)
			if got := o.boxAt(500); got.Min.X != 50 {
				t.Errorf("the square is at %v, want x = 50", got)
			}
			if named := strings.Join(o.facts().Uncontrolled, " "); !strings.Contains(named, "held") || !strings.Contains(o.notes(), "held") {
				t.Errorf("uncontrolled %q, notes %q", named, o.notes())
			}
		})
	}
}

func TestAPageThatCannotBeShownSaysWhy(t *testing.T) {
	_, err := site{html: `<script src="held.js"></script>`, handlers: map[string]http.HandlerFunc{"held.js": never}, patience: 2 * time.Second}.try(t)
	wantProblem(t, err, api.Timeout, "held.js")

	_, err = site{html: `<script>for (;;);</script>`, patience: 2 * time.Second}.try(t)
	wantProblem(t, err, api.Timeout, "never yielded")

	o := site{html: `<script>requestAnimationFrame(function draw(t) { while (t > 100); requestAnimationFrame(draw) })</script>`, patience: 3 * time.Second}.open(t)
	wantProblem(t, o.Seek(o.ctx, 500), api.Timeout, "117 ms")
	o.Close()

	_, err = site{html: `<script>location = "gone.html"</script>`}.try(t)
	wantProblem(t, err, api.LoadFailed, "404")

	if got := script("go()").open(t).boxAt(500); got.Min.X != 50 {
		t.Errorf("after those, the square is at %v", got)
	}
}
