package page_test

import (
	"fmt"
	"image"
	"image/color"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/api"
)

var green = color.NRGBA{0, 160, 0, 255}

const (
	greenSVG = `<svg xmlns="http://www.w3.org/2000/svg" width="100" height="100"><rect width="100" height="100" fill="#00a000"/></svg>`
	// inFlow undoes the prelude for pages that flow.
	inFlow = `<style>iframe, img, video, canvas { position: static; display: block } .box { width: 100px; height: 100px } .green { background: #00a000 }</style>`
)

func gap(px int) string { return fmt.Sprintf(`<div style="height: %dpx"></div>`, px) }

// wantGreen checks that a picture is pure green in a box, and nowhere else.
func wantGreen(t *testing.T, picture *image.NRGBA, want image.Rectangle) {
	t.Helper()
	got, count := image.Rectangle{}, 0
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			if picture.NRGBAAt(x, y) == green {
				got, count = got.Union(image.Rect(x, y, x+1, y+1)), count+1
			}
		}
	}
	if got != want || count != want.Dx()*want.Dy() {
		t.Errorf("%d pixels are green, within %v; want all of %v", count, got, want)
	}
}

func wholePage(html string) site {
	return site{html: inFlow + html, files: map[string]string{"green.svg": greenSVG}, scene: api.Scene{View: api.View{FullPage: true}}}
}

// Each of these turns the box #t green once a reader has scrolled to it. It lies 5,000 px down.
var lazyPages = map[string]struct {
	html      string
	takesTime bool
}{
	"lazy image":         {html: `<img loading="lazy" src="green.svg" style="width: 100px; height: 100px">`},
	"lazy frame":         {html: `<iframe loading="lazy" src="green.svg" style="width: 100px; height: 100px"></iframe>`},
	"frame from afar":    {html: `<iframe sandbox srcdoc="<body bgcolor=#00a000>" style="width: 100px; height: 100px"></iframe>`},
	"content-visibility": {html: `<div style="content-visibility: auto; contain-intrinsic-size: 9px"><div class="box green"></div></div>`},
	"in a shadow root": {html: `<div><template shadowrootmode="closed"><div style="content-visibility: auto; height: 100px">
		<img loading="lazy" src="green.svg" style="display: block"></div></template></div>`},
	"observer that fades in": {html: `<div id="t" class="box" style="transition: 1s .3s"></div>
		<script>new IntersectionObserver(([e]) => e.isIntersecting && t.classList.add("green"), {threshold: 1}).observe(t)</script>`},
	"observer that hides again": {html: `<div id="t" class="box" style="transition: 1s"></div>
		<script>new IntersectionObserver(([e]) => t.classList.toggle("green", e.isIntersecting)).observe(t)</script>`},
	"observer that fades out its own way": {html: `<div id="t" class="box green" style="opacity: 0"></div>
		<script>new IntersectionObserver(([e]) => t.style.cssText = e.isIntersecting ? "" : "opacity: 0; order: " + scrollY).observe(t)</script>`},
	"scroll listener": {html: `<div id="t" class="box"></div><script>onscroll = () => t.classList.toggle("green", Math.abs(scrollY - 4950) < 200)</script>`},
	"scroll-driven animation": {html: `<div class="box" style="animation: in linear both; animation-timeline: view(); animation-range: entry"></div>
		<style>@keyframes in { to { background: #00a000 } }</style>`},
	"snapping": {html: `<style>html { scroll-snap-type: y mandatory; scroll-behavior: smooth } body { scroll-snap-align: start }</style>
		<img loading="lazy" src="green.svg" style="width: 100px; height: 100px">`},
	"debounced listener": {takesTime: true, html: `<div id="t" class="box"></div>
		<script>let timer; onscroll = () => { clearTimeout(timer); timer = setTimeout(() => Math.abs(scrollY - 4950) < 200 && t.classList.add("green"), ` +
		`100) }</script>`},
	"polled flag": {takesTime: true, html: `<div id="t" class="box"></div>
		<script>let moved; onscroll = () => moved = true; setInterval(() => { if (moved && Math.abs(scrollY - 4950) < 200) t.classList.add("green"); ` +
		`moved = false }, 50)</script>`},
	"animation that a script keeps on its clock": {takesTime: true, html: `<div id="t" class="box green" style="opacity: 0"></div>
		<script>let from; const keep = () => { const done = performance.now() - from; if (done >= 500) return t.style.opacity = 1;
			Object.assign(t.animate({opacity: [0, 1]}, 500), {currentTime: done, onfinish: keep}) };
		new IntersectionObserver(([e]) => { if (e.isIntersecting && from === undefined) { from = performance.now(); keep() } }).observe(t)</script>`},
	"tween by frames": {takesTime: true, html: `<div id="t" class="box green" style="opacity: 0"></div>
		<script>let n = 0; const tween = () => { t.style.opacity = ++n / 30; n < 30 && requestAnimationFrame(tween) };
		new IntersectionObserver(([e]) => e.isIntersecting && !n && tween()).observe(t)</script>`},
}

func TestAWholePageIsAsAReaderHasSeenIt(t *testing.T) {
	for name, c := range lazyPages {
		t.Run(name, func(t *testing.T) {
			s := wholePage(gap(5000) + c.html + gap(900))
			s.scene.View.Height = 600
			o := s.open(t)
			picture := o.picture()
			wantGreen(t, picture, image.Rect(0, 5000, 100, 5100))
			o.wantValue("[scrollY, performance.now() > 0]", fmt.Sprintf("[0,%t]", c.takesTime))
			if picture.Rect.Dy() != 6000 || strings.Contains(o.notes(), "page time passed") != c.takesTime {
				t.Errorf("the picture is %v, with the notes %q", picture.Rect, o.notes())
			}
		})
	}
}

func TestScrollingThroughLeavesOtherMotionAtItsStart(t *testing.T) {
	o := wholePage(square + `<script>go()</script>` + gap(3000) + lazyPages["observer that fades in"].html).open(t)
	o.must(o.Seek(o.ctx, 500))
	o.picture()
	o.wantValue("Math.round(s.getBoundingClientRect().x * 10)", "500")
}

func TestAWholePageSeesNoResize(t *testing.T) {
	s := wholePage(logging + `<div style="height: 100vh"></div><div class="box green" hidden id="menu"></div>` + gap(900) + `
		<style>@media (max-width: 100px) { html { animation: move 1s } }</style>
		<script>hear("resize", "animationstart"); visualViewport.onresize = matchMedia("(max-width: 100px)").onchange = e => log.push(e.type);
		onclick = () => menu.hidden = false; onscroll = () => menu.hidden = true</script>`)
	s.scene.View.Scale, s.scene.Steps = 2, steps(t, `[{"click": {"x": 5, "y": 5}}]`)
	o := s.open(t)
	for _, ms := range []float64{0, 100} {
		o.must(o.Seek(o.ctx, ms))
		wantGreen(t, o.picture(), image.Rect(0, 400, 200, 600))
	}
	o.wantValue("[log, innerHeight]", "[[],200]")
}

func TestAFeedThatNeverEndsIsCutOff(t *testing.T) {
	feed := func(pages int) *opened {
		return wholePage(fmt.Sprintf(`<main id="m">%s</main><p id="end" style="margin: 0; height: 1px"></p><script>new IntersectionObserver(async ([e]) => {
			if (!e.isIntersecting || m.children.length > %d) return;
			await fetch("green.svg"); m.insertAdjacentHTML("beforeend", '<div class="green" style="height: 300px"></div>') }).observe(end)</script>`,
			gap(300), pages)).open(t)
	}
	short := feed(5)
	if wantGreen(t, short.picture(), image.Rect(0, 300, 400, 1800)); short.notes() != "" {
		t.Errorf("a feed that ends has the notes %q", short.notes())
	}
	short.Close()
	endless := feed(1e9)
	picture := endless.picture()
	if height := picture.Rect.Dy(); height < 7000 || height > 9000 || !strings.Contains(endless.notes(), fmt.Sprintf("cut off at %d px", height)) {
		t.Errorf("the picture is %v, with the notes %q", picture.Rect, endless.notes())
	}
}

func TestAPageThatScrollsInsideAnElementSaysSo(t *testing.T) {
	for style, want := range map[string]string{
		"html, body { height: 100%; overflow-x: hidden }":      "inside body, which keeps 700 px out",
		"#app { height: 100vh; overflow: auto }":               "inside #app, which keeps 700 px out",
		"#app { height: 100px; overflow: auto; margin: 99px }": "",
		"body { overflow-x: hidden }":                          "",
	} {
		s := wholePage(`<style>` + style + `</style><main id="app">` + gap(1000) + `</main>`)
		s.scene.View.Width, s.scene.View.Height = 400, 300
		page := s.open(t)
		if page.picture(); !strings.Contains(page.notes(), want) || (want == "") != (page.notes() == "") {
			t.Errorf("with %s the notes are %q; want %q", style, page.notes(), want)
		}
		page.Close()
	}
}

func TestATallPageIsRightInEveryTile(t *testing.T) {
	const height = 12_000
	s := wholePage(`<script>for (let i = 0; i < 120; i++) document.write('<div style="height: 100px; background: rgb(' + i * 2 + ' 0 0)"></div>')</script>`)
	s.scene.View.Width, s.scene.View.Scale = 100, 1.5
	picture := s.open(t).picture()
	if picture.Rect != image.Rect(0, 0, 150, height*1.5) {
		t.Fatalf("the picture is %v", picture.Rect)
	}
	for y := range picture.Rect.Dy() {
		if got, want := picture.NRGBAAt(75, y), (color.NRGBA{uint8(y / 150 * 2), 0, 0, 255}); got != want {
			t.Fatalf("row %d is %v, want %v", y, got, want)
		}
	}
}

func TestAPagePastTheLimitNamesTheFlagAndTheScale(t *testing.T) {
	s := wholePage(gap(30_000))
	s.scene.View.Scale = 2
	_, err := s.try(t)
	wantProblem(t, err, api.Invalid, "at scale 2 is 800×60000 px; the limit is 40000000 pixels, so lower view.scale to 1.82 or raise vernierd's --max-pixels")
}

func TestAWholePageShowsOnlyWhatAReaderCanReach(t *testing.T) {
	for name, c := range map[string]struct {
		html string
		want image.Rectangle
	}{
		"a closed drawer": {`<div class="box green" style="position: fixed; top: 100%"></div>` + gap(900), image.Rectangle{}},
		"right to left": {`<html dir="rtl"><div style="width: 1000px; height: 500px"><div class="box green" style="float: left"></div></div>`,
			image.Rect(0, 0, 100, 100)},
	} {
		t.Run(name, func(t *testing.T) { wantGreen(t, wholePage(c.html).open(t).picture(), c.want) })
	}
}

// stripes is 300×900 px. Each row of 10 px has a red of its own, and its right half some blue.
const stripes = `<div id="t" style="width: 300px"><script>for (let i = 0; i < 90; i++) document.write('<div style="height: 10px; background: ' +
	'linear-gradient(to right, rgb(' + i * 2 + ' 0 0) 50%, rgb(' + i * 2 + ' 0 99) 50%)"></div>')</script></div>`

func TestAnElementIsPicturedWhole(t *testing.T) {
	const header = `<header style="position: sticky; top: 0; left: 0; height: 40px; background: yellow; z-index: 1; box-shadow: 0 5px 9px"></header>`
	scroller := func(style, inner string) string {
		return `<div style="overflow: auto; ` + style + `">` + inner + `</div>`
	}
	for name, html := range map[string]string{
		"under a sticky header": header + gap(700) + stripes + gap(700),
		"under a bar that lets clicks": gap(700) + stripes + gap(700) +
			`<p style="position: fixed; inset: auto 0 0; height: 30px; background: yellow; pointer-events: none">`,
		"under a late header": gap(700) + stripes + gap(700) +
			`<p id="p" style="top: 0; width: 99px; height: 30px; background: yellow"><script>onscroll = () => p.style.position = "fixed"</script>`,
		"in a scroller": scroller("height: 150px; border-radius: 9px", header+gap(333)+stripes+gap(50)) + gap(900),
		"in a narrow scroller": gap(500) + scroller("height: 150px; width: 130px; border: 3px solid; scroll-snap-type: y mandatory",
			`<div style="scroll-snap-align: start; padding: 20px">`+stripes+`</div>`),
		"in two scrollers": scroller("height: 120px", gap(200)+scroller("height: 300px", stripes)+gap(200)),
		"in a frame":       gap(300) + `<iframe src="stripes.html" style="height: 120px"></iframe>`,
		"in a modal dialog": `<dialog id="d" style="max-height: 100px; padding: 0; border: 0; outline: 0; overflow: auto">` +
			stripes + `</dialog><script>d.showModal()</script>`,
	} {
		for _, scale := range []float64{1, 1.5} {
			t.Run(fmt.Sprint(name, " at ", scale), func(t *testing.T) {
				s := site{html: inFlow + html, files: map[string]string{"stripes.html": `<body style="margin: 0">` + header + gap(100) + stripes}}
				s.scene.View = api.View{Selector: "#t", Scale: scale}
				o := s.open(t)
				picture := o.picture()
				if picture.Rect != image.Rect(0, 0, int(300*scale), int(900*scale)) || o.notes() != "" {
					t.Fatalf("the picture is %v, with the notes %q", picture.Rect, o.notes())
				}
				for y := 0; y < 900; y += 10 {
					for _, x := range []int{2, 45, 125, 145, 155, 297} {
						for _, within := range []int{1, 5, 8} {
							want := color.NRGBA{uint8(y / 5), 0, uint8(x / 150 * 99), 255}
							if got := picture.NRGBAAt(int(float64(x)*scale), int(float64(y+within)*scale)); got != want {
								t.Fatalf("%d,%d is %v, want %v", x, y+within, got, want)
							}
						}
					}
				}
			})
		}
	}
}

func TestAnElementKeepsWhatIsRightlyOnIt(t *testing.T) {
	const target = `<div id="t" style="width: 100px; height: 100px"></div>`
	for name, html := range map[string]string{
		"a fixed backdrop":     `<div class="green" style="position: fixed; inset: 0; z-index: -1"></div>` + gap(700) + target + gap(700),
		"an overlay, unmoved":  target + `<div class="green" style="position: fixed; inset: 0"></div>` + gap(700),
		"a badge that scrolls": gap(700) + target + `<div class="box green" style="position: absolute; top: 700px"></div>` + gap(700),
	} {
		t.Run(name, func(t *testing.T) {
			wantGreen(t, site{html: inFlow + html, scene: api.Scene{View: api.View{Selector: "#t"}}}.open(t).picture(), image.Rect(0, 0, 100, 100))
		})
	}
	t.Run("its own sticky head, once", func(t *testing.T) {
		html := `<div style="overflow: auto; height: 150px"><div id="t"><div class="green" style="position: sticky; top: 0; height: 40px"></div>` +
			gap(700) + `</div></div>`
		wantGreen(t, site{html: inFlow + html, scene: api.Scene{View: api.View{Selector: "#t"}}}.open(t).picture(), image.Rect(0, 0, 400, 40))
	})
	t.Run("a button that floats over its scroller, once", func(t *testing.T) {
		html := `<div style="overflow: auto; height: 150px"><div id="t">` +
			gap(700) + `</div></div><div class="box green" style="position: absolute; top: 9px"></div>`
		wantGreen(t, site{html: inFlow + html, scene: api.Scene{View: api.View{Selector: "#t"}}}.open(t).picture(), image.Rect(0, 9, 100, 109))
	})
	t.Run("its lazy end", func(t *testing.T) {
		s := wholePage(`<div id="t">` + gap(5000) + lazyPages["lazy image"].html + `</div>`)
		s.scene.View = api.View{Selector: "#t"}
		wantGreen(t, s.open(t).picture(), image.Rect(0, 5000, 100, 5100))
	})
}

func TestAnElementThatCannotBeScrolledToSaysSo(t *testing.T) {
	s := site{html: `<div style="overflow: clip; height: 100px">` + stripes + `</div>`, scene: api.Scene{View: api.View{Selector: "#t"}}}
	if o := s.open(t); o.picture().Rect.Dy() != 900 || !strings.Contains(o.notes(), "part of #t is cut off") {
		t.Errorf("notes %q", o.notes())
	}
}
