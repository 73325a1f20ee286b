package access_test

import (
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check/checktest"
)

const (
	// marks has #a as a 10 px square. A blink changes all 100 of its pixels, and a slide 200.
	marks = `<!doctype html><style>body { margin: 0 } #a { display: block; width: 10px; height: 10px; background: red } .gap { height: 250px }
		.blink { animation: blink 1s infinite steps(1) } @keyframes blink { 50% { opacity: 0 } }
		.slide { animation: slide .4s steps(1) } @keyframes slide { from { translate: 40px } }
		.fade { animation: fade .4s } @keyframes fade { from { opacity: 0 } }</style>`
	gap      = `<div class=gap></div>`
	square   = `<div id=a></div>`
	blinking = `<div id=a class=blink></div>`
	// movingImage is an image that blinks.
	movingImage = `data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg'%3E%3Crect width='10' height='10'%3E` +
		`%3Canimate attributeName='opacity' values='1;0' dur='.6s' calcMode='discrete' repeatCount='indefinite'/%3E%3C/rect%3E%3C/svg%3E`
)

// whenSeen runs some code the first time that #a comes into view.
func whenSeen(code string) string {
	return `<script>new IntersectionObserver(([{ isIntersecting }], observer) => {
		if (isIntersecting) { observer.disconnect(); ` + code + ` } }).observe(a)</script>`
}

func paused(t *testing.T, html string, view api.View) *api.Result {
	t.Helper()
	var request api.AccessRequest
	request.Skip = []string{"names", "keyboard", "focus", "pointer"}
	request.View = view
	request.View.Width, request.View.Height = 120, 100
	request.View.Compositor, request.View.RefreshHz = api.CompositorSoftware, 30
	return run(t, marks+html, request)
}

func TestPauseFindsMotionWhereverAReaderCanScroll(t *testing.T) {
	const scroller = `<div style="height: 60px; overflow: auto">`
	const toggle = `a.style.opacity = a.style.opacity === "0" ? 1 : 0`
	for name, c := range map[string]struct {
		html   string
		view   api.View
		pixels float64
	}{
		"in a scroller":            {html: gap + scroller + gap + blinking + gap + `</div>`, pixels: 100},
		"in a whole page's":        {html: gap + scroller + gap + blinking + gap + `</div>`, view: api.View{FullPage: true}, pixels: 100},
		"in a frame":               {html: gap + `<iframe width=100 height=60 srcdoc='` + marks + gap + blinking + `'></iframe>`, pixels: 100},
		"not yet laid out":         {html: gap + gap + `<div style="content-visibility: auto">` + gap + blinking + `</div>`, pixels: 100},
		"an entrance out of sight": {html: gap + `<div id=a class=slide></div>`, pixels: 200},
		"a slide when seen":        {html: gap + square + whenSeen(`a.className = "slide"`), pixels: 200},
		"animate() when seen":      {html: gap + square + whenSeen(`a.animate({ translate: ["40px", "40px"] }, 400)`), pixels: 200},
		"frames when seen": {html: gap + square + whenSeen(`let n = 0; const step = () => { a.style.translate = n++ < 20 ? 40 + n / 1e4 + "px" : "0";
			if (n < 22) requestAnimationFrame(step) }; step()`), pixels: 200},
		"a slow timer when seen": {html: gap + square + whenSeen(`setInterval(() => `+toggle+`, 2500)`), pixels: 100},
		"a canvas on a timer": {html: gap + `<canvas id=a></canvas><script>setTimeout(() => a.getContext("2d").fillRect(0, 0, 300, 150), 3000)</script>`,
			pixels: 100},
		"an image that moves": {html: gap + `<img id=a src="` + movingImage + `">`, pixels: 100},
	} {
		t.Run(name, func(t *testing.T) {
			checktest.Expect(t, paused(t, c.html, c.view), api.Fail, checktest.Fails("pause", c.pixels, 0.1))
		})
	}
}

func TestABriefFadeAndAPlainAnswerToScrollingAreNoMotion(t *testing.T) {
	const shrinkingBar = `<p id=bar style="position: fixed; top: 0; width: 30px; height: 30px; background: blue; transition: height .3s"></p>
		<script>onscroll = () => bar.style.height = scrollY ? "10px" : "30px"</script>`
	for name, html := range map[string]string{
		"a fade":                  `<div id=a class=fade></div>`,
		"a fade when seen":        gap + square + whenSeen(`a.className = "fade"`),
		"a bar that shrinks":      shrinkingBar + gap + gap,
		"out of a reader's reach": `<div style="height: 60px; overflow: hidden">` + gap + blinking + `</div>` + gap,
		"beside a blank that blinks": shrinkingBar + gap + `<div class=blink style="height: 90px; width: 10px"></div>` +
			`<div id=a style="margin-left: 90px"></div>` + whenSeen(`setTimeout(() => a.style.background = "blue", 150)`),
	} {
		t.Run(name, func(t *testing.T) {
			result := paused(t, html, api.View{})
			checktest.Expect(t, result, api.Pass, checktest.Passes("pause", 0, 0.1))
			if left := checktest.Reading(t, result, "pause").LeftOut; left != "" {
				t.Errorf("it left out %s", left)
			}
		})
	}
}

func TestAFadeThatIsLongOrRepeatsIsMotion(t *testing.T) {
	for _, style := range []string{"animation-duration: 2s", "animation-iteration-count: 3"} {
		checktest.Expect(t, paused(t, `<div id=a class=fade style="`+style+`"></div>`, api.View{}), api.Fail, checktest.Fails("pause", 100, 0.1))
	}
}

func TestPauseSaysThatItLeftAnEndlessFeed(t *testing.T) {
	const feed = `<div id=feed class=gap></div>
		<script>onscroll = () => { if (scrollY + 200 > feed.offsetHeight) feed.style.height = feed.offsetHeight + 100 + "px" }</script>`
	if got := checktest.Reading(t, paused(t, feed, api.View{}), "pause").LeftOut; got != "1 scroller too long to go through" {
		t.Errorf("it left out %q", got)
	}
}

func TestContentThatArrivesAsThePageStartsIsNoMotion(t *testing.T) {
	later := func(ms, code string) string { return `<script>setTimeout(() => ` + code + `, ` + ms + `)</script>` }
	const move = `a.style.translate = (parseInt(a.style.translate) || 0) + 20 + "px"`
	for html, want := range map[string]api.Verdict{
		square + later("300", move):  api.Pass,
		square + later("1500", move): api.Fail,
		square + later("200", move) + later("500", move) + later("800", move): api.Fail,
		`<div id=a class=slide></div>`:                                        api.Fail,
	} {
		checktest.Expect(t, paused(t, html, api.View{}), want, checktest.Is("pause", want))
	}
}

func TestMotionThatNothingDeclaresIsPictured(t *testing.T) {
	const vanishes = `<script>self.signal = AbortSignal.timeout(2000); signal.onabort = () => a.style.opacity = 0</script>`
	checktest.Expect(t, paused(t, square+vanishes, api.View{}), api.Fail, checktest.Fails("pause", 100, 0.1))
	checktest.Expect(t, paused(t, square, api.View{}), api.Pass, checktest.Passes("pause", 0, 0.1))
}
