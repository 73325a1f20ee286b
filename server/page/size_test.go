package page_test

import (
	"image"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/page"
)

func TestOnlyAPageThatCannotHaveDecidedByItsSizeIgnoresIt(t *testing.T) {
	script := func(code string) string { return "<script>" + code + "</script>" }
	ignoring := []string{
		``, `<style>#s { width: 9vmin; animation: move 1s infinite } @media (prefers-reduced-motion) { #s { animation: none } }</style>`,
		script(`s.style.width = "9vw"; s.onclick = () => innerWidth; matchMedia("(prefers-color-scheme: dark)")`),
	}
	telling := []string{
		script(`innerWidth`), script(`screen.height`), script(`s.clientWidth`), script(`s.offsetTop`), script(`s.getBoundingClientRect()`),
		script(`getComputedStyle(s)`), script(`matchMedia("(orientation: portrait)")`), script(`document.elementFromPoint(0, 0)`),
		script(`s.scrollIntoView()`), script(`new Range().getClientRects()`), script(`new ResizeObserver(() => {})`), script(`onresize = () => {}`),
		script(`addEventListener("resize", () => {})`), `<svg id="g"></svg>` + script(`g.getBBox()`),
		script(`document.body.append(document.createElement("iframe")); frames[0].innerWidth; document.querySelector("iframe").remove()`),
		`<style>@media (width > 9px) { #s { top: 0 } }</style>`, `<style>#s { @media (orientation: portrait) { top: 0 } }</style>`,
		`<style media="(min-height: 9px)"></style>`, `<style>@container (width > 0) { #s { top: 0 } }</style>`, `<p style="content-visibility: auto">`,
		`<img srcset="">`, `<input autofocus>`, `<style>#s { animation: move linear; animation-timeline: scroll() }</style>`,
		`<p><template shadowrootmode="closed"><style>@media (width > 9px) { a { top: 0 } }</style></template></p>`,
	}
	for i, html := range append(ignoring, telling...) {
		o := site{html: square + html, options: page.Options{WatchesSize: true}}.open(t)
		o.inkAt(100)
		o.facts() // our own questions do not count
		if got, err := o.IgnoresSize(o.ctx); err != nil || got != (i < len(ignoring)) {
			t.Errorf("%s: got %v, %v", html, got, err)
		}
		o.Close()
	}
	unwatched := site{html: square}.open(t)
	if got, err := unwatched.IgnoresSize(unwatched.ctx); err != nil || got {
		t.Errorf("a page that was not watched gave %v, %v", got, err)
	}
}

func TestAPageThatIsResizedWhileSmallKeepsItsMovingLayers(t *testing.T) {
	o := site{html: `<style>@keyframes twist { to { transform: rotateX(360deg) } }
		p { position: absolute; inset: auto 0 0 auto; margin: 0; width: 10vw; height: 10vh; transform-style: preserve-3d; animation: twist 1s linear infinite }
		p::before { content: ""; position: absolute; inset: 0; border-radius: 9px; background: linear-gradient(red, blue); animation: inherit;
			animation-direction: reverse }</style><p>`}.open(t)
	o.picture()
	o.Shrink(2)
	o.must(o.Do(o.ctx, api.Step{Resize: &api.Size{Width: 1200, Height: 800}}))
	o.Shrink(1)
	if got, want := o.boxAt(1000), image.Rect(1080, 720, 1200, 800); got != want {
		t.Errorf("the box is %v, want %v", got, want)
	}
}
