package page_test

import (
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/page"
	"github.com/vernier/vernier/server/scene"
)

func TestAPageThatHearsScrollingMissesNoneOfIt(t *testing.T) {
	const hears = `<div id="a" style="height: 50px"></div><p style="height: 3000px"></p><script>const heard = [];
		addEventListener("scroll", () => heard.push([performance.now(), scrollY]), true); const glide = () => scrollTo({top: 900, behavior: "smooth"});`
	for name, start := range map[string]string{
		"at once":         `glide()`,
		"from a timer":    `setTimeout(glide, 700)`,
		"from a frame":    `let n = 0; (function f() { n++ < 30 ? requestAnimationFrame(f) : glide() })()`,
		"from a task":     `scheduler.postTask(glide, {delay: 700})`,
		"by an animation": `scrollTo(0, 300); a.animate({height: ["50px", "90px"]}, {delay: 600, duration: 200, fill: "both"})`,
	} {
		t.Run(name, func(t *testing.T) {
			s := site{html: hears + start + "</script>", options: page.Options{EveryTick: true}}
			slow := s.open(t)
			slow.inkAt(2500)
			slow.wantValue("heard.length > 0", "true")
			want, err := slow.Value(slow.ctx, "heard")
			slow.must(err)
			slow.Close()

			s.options.EveryTick = false
			skipping := s.open(t)
			skipping.inkAt(2500)
			skipping.wantValue("heard", string(want))
		})
	}
}

// A day has five million ticks, which no deadline allows.
func TestAPageThatOnlyListensForScrollingIsSkippedThrough(t *testing.T) {
	const dayMS = 86_400_000
	o := script(`addEventListener("scroll", go)`).open(t)
	o.must(o.Seek(o.ctx, dayMS))
	o.wantValue("performance.now()", "86400000")
}

func TestAPageThatWasIdleIsAskedAgainOnceItIsTouched(t *testing.T) {
	const loop = `(function f() { self.ticks = (self.ticks ?? 0) + 1; requestAnimationFrame(f) })()`
	for name, touch := range map[string]func(*opened) error{
		"a step": func(o *opened) error { return o.Do(o.ctx, api.Step{Press: "a"}) },
		"a value": func(o *opened) error {
			_, err := o.Value(o.ctx, `later()`)
			return err
		},
		"a check's script": func(o *opened) error {
			_, err := o.Inspect(o.ctx, scene.Script{Name: "wake", Source: `{ wake() { later() } }`}, "wake")
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			o := script(`const later = () => void setTimeout(() => ` + loop + `, 195); onkeydown = later`).open(t)
			o.inkAt(1000)
			o.must(touch(o))
			o.inkAt(o.SinceLastStep() + 1000)
			o.wantValue("ticks", "50") // the timer's call, and each tick from 1200 to 2000 ms
		})
	}
}

func TestTheCompositorTellsWhetherAnyPixelHasChanged(t *testing.T) {
	for code, want := range map[string]bool{
		`s.title = "a"`: false, `s.style.color = "blue"`: false, `s.style.background = "#fe0000"`: true, `s.style.opacity = .9`: true,
		`c.getContext("2d").fillRect(399, 199, 1, 1)`: true,
	} {
		o := site{html: `<canvas id="c" width="400" height="200"></canvas>` + square}.open(t)
		o.picture()
		got, err := o.MayChange(o.ctx, func() error { return o.Do(o.ctx, api.Step{Eval: code}) })
		if o.must(err); got != want {
			t.Errorf("%s: got %v", code, got)
		}
		o.Close()
	}
}

func TestAPageWithATimerThatIsNotSeenIsAskedEachTime(t *testing.T) {
	o := script(`scheduler.postTask(() => (function f() { self.ticks = (self.ticks ?? 0) + 1; requestAnimationFrame(f) })(), {delay: 995})`).open(t)
	for _, atMS := range []float64{500, 1000, 2000} {
		o.inkAt(atMS)
	}
	o.wantValue("ticks", "62") // the task's call, and each tick from 1000 to 2000 ms
}
