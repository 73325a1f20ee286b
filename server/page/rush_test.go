package page_test

import (
	"errors"
	"testing"

	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/server/page"
	"github.com/vernier/vernier/server/scene"
)

// painter leaves a mark for each tick, at a place that depends on all the ticks before. It does one more thing in its tenth.
func painter(once string) site {
	return site{html: `<canvas id="c" width="400" height="200"></canvas><div id="s" hidden></div><script>
		const pen = c.getContext("2d"), times = [];
		let x = 0;
		(async () => {
			for (;;) {
				const ms = await new Promise(requestAnimationFrame);
				for (let hop = 0; hop < 300; hop++) await 0;
				times.push([ms, performance.now(), Date.now() % 1e4]);
				pen.fillRect(x = (x * 7 + ms) % 390, Math.random() * 190, 10, 10);
				if (times.length === 10) { ` + once + ` }
			}
		})();
	</script>`, files: map[string]string{"a.js": ""}}
}

func (o *opened) rushTo(atMS float64, every int) {
	o.t.Helper()
	if rushed, err := o.Rush(o.ctx, atMS, every); !rushed || err != nil {
		o.t.Fatalf("rushed is %v, and the error %v", rushed, err)
	}
}

func TestARushCanLeaveOutTicks(t *testing.T) {
	o := painter("").open(t)
	o.rushTo(350, 6)
	o.wantValue("times.map(([ms]) => ms).join()", `"0,100,200,300,350"`)
}

func TestARushedPageIsWhatEveryTickMakesOfIt(t *testing.T) {
	for name, once := range map[string]string{"painting": "", "clearing by a size": "c.width = 390"} {
		t.Run(name, func(t *testing.T) {
			s := painter(once)
			s.options = page.Options{EveryTick: true}
			slow := s.open(t)
			want := measure.Hash(slow.inkAt(1010))
			times, err := slow.Value(slow.ctx, "times")
			slow.must(err)
			slow.Close()

			rushed := painter(once).open(t)
			rushed.rushTo(400, 1)
			rushed.rushTo(1010, 1)
			rushed.wantValue("times.length", "62") // ticks 0 to 61
			rushed.wantValue("times", string(times))
			if measure.Hash(rushed.inkAt(1010)) != want {
				t.Error("the pictures differ")
			}
		})
	}
}

func TestAPageThatDoesMoreThanPaintCannotBeRushed(t *testing.T) {
	for _, once := range []string{
		`s.hidden = false`, `s.textContent = "a"`, `c.animate({opacity: 0}, 9)`, `setTimeout(() => {})`, `fetch("a.js")`, `import("./a.js")`,
		`new Image().src = "a.js"`, `postMessage(0)`, `new MessageChannel().port1.postMessage(0)`, `new BroadcastChannel("a").postMessage(0)`,
		`scheduler.postTask(() => {})`, `new ResizeObserver(() => {}).observe(c)`, `document.timeline.currentTime`, `createImageBitmap(c)`,
		`document.createElement("canvas").getContext("webgl")`, `location.hash = "a"`, `scrollTo(0, 9)`,
	} {
		s := painter(once)
		s.html += `<p style="height: 999px">`
		o := s.open(t)
		if _, err := o.Rush(o.ctx, 500, 1); !errors.Is(err, scene.ErrRushed) {
			t.Errorf("%s: got %v", once, err)
		}
		o.Close()
	}
}

func TestWhatNeedsItsFramesFromTheStartGetsThem(t *testing.T) {
	for html, want := range map[string]string{
		`<script>setTimeout(() => self.seen = times.length, 260)</script>`:                                    "16",
		`<script>c.animate({opacity: 1}, 260).onfinish = () => self.seen = times.length</script>`:             "16",
		`<iframe srcdoc="<script>setTimeout(() => parent.seen = parent.eval('times').length, 260)</script>">`: "16",
	} {
		s := painter("")
		s.html += html
		o := s.open(t)
		if rushed, err := o.Rush(o.ctx, 500, 1); rushed || err != nil {
			t.Fatalf("%s: rushed is %v, and the error %v", html, rushed, err)
		}
		o.wantValue("seen", want)
		o.Close()
	}
}
