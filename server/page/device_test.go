package page_test

import (
	"image"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
)

const deviceWidth = `<meta name="viewport" content="width=device-width, initial-scale=1">`

// smallPhone has a screen of 245×200 CSS px, on which a page without the tag is zoomed to a quarter.
func smallPhone(view api.View, steps ...api.Step) api.Scene {
	view.Device, view.Width, view.Height = api.DevicePhone, 245, 200
	return api.Scene{View: view, Steps: steps}
}

func TestADeviceShowsInAllThatAPageCanAsk(t *testing.T) {
	const asked = `[innerWidth, innerHeight, devicePixelRatio, screen.width, navigator.maxTouchPoints > 0, "ontouchstart" in self,
		...["(hover: none)", "(any-hover: none)", "(pointer: coarse)"].map(query => matchMedia(query).matches),
		navigator.userAgent.match(/Android|Mobile|Linux x86_64|Headless/g).join(" "), navigator.userAgentData.mobile, navigator.userAgentData.platform].join()`
	for device, want := range map[string]string{
		api.DeviceDesktop: `"1280,800,1,1280,false,false,false,false,false,Linux x86_64,false,Linux"`,
		api.DeviceTablet:  `"820,1180,2,820,true,true,true,true,true,Android,false,Android"`,
		api.DevicePhone:   `"390,844,2,390,true,true,true,true,true,Android Mobile,true,Android"`,
	} {
		o := site{html: deviceWidth + "<script>atLoad = " + asked + "</script>", scene: api.Scene{View: api.View{Device: device}}}.open(t)
		o.wantValue("atLoad", want)
		o.wantValue(asked, want)
		o.Close()
	}
}

func TestAPhonePagesPixelsLieWhereItsBoxesSay(t *testing.T) {
	// The strip is wider than any layout here, which must not make the browser zoom out.
	const html = `<div style="height: 3000px"><div style="width: 1200px; height: 1px"></div></div>
		<p id="near" style="position: absolute; margin: 0; left: 40px; top: 80px; width: 120px; height: 40px; background: red"></p>
		<p id="far" style="position: absolute; margin: 0; left: 80px; top: 2000px; width: 120px; height: 1000px; background: red"></p>
		<script>atLoad = document.body.offsetWidth; far.onclick = e => hit = [e.pageX, e.pageY].map(Math.round).join()</script>`
	for _, c := range []struct {
		tag, width string
		scale      float64
	}{{deviceWidth, "245", 2}, {"", "980", 0.5}, {`<meta name="viewport" content="width=490">`, "490", 1}} {
		t.Run(c.width, func(t *testing.T) {
			want := func(o *opened, size image.Point, left, top, right, bottom float64) {
				t.Helper()
				ink := o.inkAt(0)
				box := image.Rect(int(left*c.scale), int(top*c.scale), int(right*c.scale), int(bottom*c.scale))
				if got := measure.InkOf(ink).Solid; ink.Rect.Size() != size || got != box || o.Canvas().Scale != c.scale {
					t.Errorf("a picture of %v at scale %g has ink at %v, want %v, %g and %v", ink.Rect.Size(), o.Canvas().Scale, got, size, c.scale, box)
				}
			}
			pixels := func(width, height float64) image.Point { return image.Pt(int(width*c.scale), int(height*c.scale)) }
			o := site{html: c.tag + html, scene: smallPhone(api.View{})}.open(t)
			o.wantValue("atLoad", c.width)
			o.wantValue("innerWidth", c.width)
			o.wantValue("devicePixelRatio", "2")
			want(o, image.Pt(490, 400), 40, 80, 160, 120)
			o.must(o.Do(o.ctx, api.Step{Eval: "scrollTo(0, 1960)"}, api.Step{Click: api.Point(100, 60)}))
			o.wantValue("hit", `"100,2020"`)
			o.Close()

			o = site{html: c.tag + html, scene: smallPhone(api.View{FullPage: true})}.open(t)
			want(o, pixels(1200, 3000), 40, 80, 200, 3000)
			o.wantValue(`matchMedia("(hover: none) and (pointer: coarse)").matches`, "true")
			o.Close()

			o = site{html: c.tag + html, scene: smallPhone(api.View{Selector: "#far"})}.open(t)
			want(o, pixels(120, 1000), 0, 0, 120, 1000)
		})
	}
}

func TestAClickTapsAndNothingIsHovered(t *testing.T) {
	const html = deviceWidth + `<style>button:hover { color: red }</style><button id="b">Go</button><script>heard = [];
		for (const type of ["touchstart", "touchend", "click", "dblclick"]) b.addEventListener(type, e => heard.push(type + (e.pointerType ?? "")))</script>`
	tap := api.Step{Click: api.Element("#b")}
	o := site{html: html, scene: smallPhone(api.View{}, tap, tap, api.Step{Hover: api.Element("#b")})}.open(t)
	o.wantValue("heard.join()", `"touchstart,touchend,clicktouch,touchstart,touchend,clicktouch"`)
	o.wantValue(`b.matches(":hover, :active")`, "false")
	if motion, err := o.Motion(o.ctx); err != nil || motion.Hovers || o.notes() != "nothing was hovered, since a phone has no mouse" {
		t.Errorf("the motion is %+v (%v), and the notes are %q", motion, err, o.notes())
	}
}

func TestEachDocumentAndSizeGetsItsOwnLayout(t *testing.T) {
	o := site{
		html: deviceWidth + `<a href="old.html">Old</a>`, files: map[string]string{"old.html": `<!doctype html><a href="/">New</a>`},
		scene: smallPhone(api.View{}),
	}.open(t)
	for _, c := range []struct {
		step    api.Step
		layout  string
		picture image.Point
	}{
		{api.Step{Click: api.Element("a")}, `"980,800"`, image.Pt(490, 400)},
		{api.Step{Resize: &api.Size{Width: 196, Height: 100}}, `"980,500"`, image.Pt(392, 200)},
		{api.Step{Click: api.Element("a")}, `"196,100"`, image.Pt(392, 200)},
		{api.Step{Goto: "old.html"}, `"980,500"`, image.Pt(392, 200)},
	} {
		o.must(o.Do(o.ctx, c.step))
		o.wantValue("[innerWidth, innerHeight].join()", c.layout)
		o.wantValue(`matchMedia("(hover: none)").matches`, "true")
		if size := o.picture().Rect.Size(); size != c.picture {
			t.Errorf("at %s the picture is %v, want %v", c.layout, size, c.picture)
		}
	}
}

func TestAWheelTurnsInTheZoomedPagesPixels(t *testing.T) {
	const html = `<div style="height: 3000px"></div><script>addEventListener("wheel", e => turned = e.deltaY, {passive: false})</script>`
	o := site{html: html, scene: smallPhone(api.View{}, api.Step{Scroll: api.Point(0, 400)})}.open(t)
	o.wantValue("[turned, scrollY].join()", `"400,400"`)
}

func TestATimedTapIncludesItsClick(t *testing.T) {
	const html = deviceWidth + `<button id="b"
		onclick="kind = event.pointerType; for (const from = performance.now(); performance.now() < from + 150;);">Go</button>`
	o := site{html: html, scene: smallPhone(api.View{Clock: api.ClockReal})}.open(t)
	span, err := o.TimeStep(o.ctx, api.Step{Click: api.Element("#b")})
	o.must(err)
	o.wantValue("kind", `"touch"`)
	if tookMS := span.ToMS - span.FromMS; tookMS < 150 {
		t.Errorf("the tap took %g ms, and its listener alone takes 150", tookMS)
	}
}
