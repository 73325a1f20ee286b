package page

import (
	"context"
	"image"
	"time"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/media"
	"github.com/vernier/vernier/server/browser"
)

// unclip has a tab that is still empty paint its documents beyond the viewport, so that a tile can show any part.
//
// Chrome does that only during a screenshot of its own, for which it first lays the page out at 1×1 px: menus close,
// canvases clear and animations restart. Each such screenshot puts back the setting that it found. So of two that
// overlap, the second finds it on and leaves it on.
func (p *Page) unclip(ctx context.Context) (err error) {
	defer p.enter("preparing an empty tab")(&err)
	const tries = 3 // the first of the two may end last
	// A new tab has no document, and draws nothing.
	if err := browser.Send(p.session, cdppage.Navigate, cdppage.NavigateParams{URL: "about:blank"}).Err(ctx); err != nil {
		return err
	}
	for range tries {
		if err := p.overlapScreenshots(ctx); err != nil {
			return err
		}
		if painted, err := p.paintsBeyondViewport(ctx); err != nil || painted {
			return err
		}
	}
	return api.Problemf(api.Unsupported, "Chromium %s does not paint beyond the viewport on request, which view.full_page and view.selector need",
		p.browser.Version)
}

// drawEarly draws a frame from before the page's clock starts, since frame times must rise.
func (p *Page) drawEarly(ctx context.Context, kind frameKind) ([]byte, error) {
	const earlyMS = 1000
	png, _, err := p.screen.draw(ctx, machineMS()-earlyMS, kind)
	return png, err
}

func (p *Page) overlapScreenshots(ctx context.Context) error {
	params := cdppage.CaptureScreenshotParams{Clip: &cdppage.Viewport{Width: 1, Height: 1, Scale: 1}, CaptureBeyondViewport: new(true)}
	first, second := browser.Send(p.session, cdppage.CaptureScreenshot, params), browser.Send(p.session, cdppage.CaptureScreenshot, params)
	for !first.Ready() || !second.Ready() {
		if _, err := p.drawEarly(ctx, seen); err != nil {
			return err
		}
		time.Sleep(200 * time.Microsecond)
	}
	return ignoreRefusal(await(ctx, first, second))
}

// paintsBeyondViewport looks for a black box just below the viewport.
func (p *Page) paintsBeyondViewport(ctx context.Context) (bool, error) {
	const box = `document.body.innerHTML = '<div style="position: absolute; inset: 0 0 -99px; background: black"></div>'`
	placed := browser.Send(p.session, runtime.Evaluate, runtime.EvaluateParams{Expression: box})
	below := pixelsOf(api.Box{Y: float64(p.view.Height) + 20, Width: 20, Height: 20}, p.view.Scale)
	if err := p.showTile(ctx, below); err != nil {
		return false, err
	}
	var png []byte
	err := placed.Err(ctx)
	for err == nil && len(png) == 0 {
		png, err = p.drawEarly(ctx, pictured)
	}
	var picture *image.NRGBA
	if err == nil {
		picture, err = media.DecodePNG(png)
	}
	if err != nil {
		return false, err
	}
	corner := picture.NRGBAAt(0, 0)
	return corner.R == 0 && corner.A == 255, nil
}

// scrollUnclipped does what is left of a step's wheel or key. A user's input does not scroll a viewport that does not clip.
func (p *Page) scrollUnclipped(ctx context.Context) error {
	if !p.settings.Unclipped {
		return nil
	}
	unspent, err := callEverywhere[*viewportScroll](ctx, p, "takeUnspentScroll")
	for _, scroll := range unspent {
		if scroll != nil {
			return ignoreRefusal(p.run(ctx, p.watch.top(), "scrollViewport", scroll))
		}
	}
	return err
}

// viewportScroll is ViewportScroll in scripts/unclipped.js.
type viewportScroll struct {
	X     float64 `json:"x"`
	Y     float64 `json:"y"`
	Pages float64 `json:"pages"`
}
