package page

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/chromedp/cdproto/emulation"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/browser"
	"github.com/vernier/vernier/server/scene"
)

// display is the screen that shows a page. The page's view is the same, unless a touch device lays it out at another width
// and zooms it to fit: the view then has that width, and a scale that keeps pictures at the screen's size.
type display struct {
	width, height int
	scale         float64
	touch         bool
	// shrink is how many times smaller than the screen its frames are drawn, and wantedShrink how many from the next change of size on.
	shrink, wantedShrink float64
	// mobile has Chrome heed the viewport meta tag. It is on only while a document loads or its width is asked for,
	// since Chrome then also zooms and pans by itself, and no box would say where its pixels are.
	mobile bool
	// fitted is the count of main documents when the layout was last fitted.
	fitted int
}

func displayOf(view api.View) display {
	return display{width: view.Width, height: view.Height, scale: view.Scale, shrink: 1, wantedShrink: 1, touch: scene.DeviceOf(view).Touch}
}

// layOutAt has the page laid out at a width in CSS px, and zoomed to fill the screen.
func (p *Page) layOutAt(ctx context.Context, width int, mobile bool) error {
	d := &p.display
	zoom := float64(d.width) / float64(width)
	d.shrink = d.wantedShrink
	d.mobile, p.view.Width, p.view.Height, p.view.Scale = mobile, width, max(1, int(math.Round(float64(d.height)/zoom))), d.scale*zoom/d.shrink
	return p.sizeViewport().Err(ctx)
}

// heedViewportTag comes before a load, so that the page's first scripts see the width that a visitor's would.
func (p *Page) heedViewportTag(ctx context.Context) error {
	if !p.display.touch {
		return nil
	}
	return p.layOutAt(ctx, p.display.width, true)
}

// fitLayout keeps the width that Chrome gives the present document on a touch device.
func (p *Page) fitLayout(ctx context.Context) error {
	if !p.display.touch {
		return nil
	}
	p.display.fitted = p.watch.snapshot().mainDocuments
	if !p.display.mobile {
		if err := p.heedViewportTag(ctx); err != nil {
			return err
		}
		if err := p.clock.nudge(ctx); err != nil {
			return err
		}
	}
	width, err := call[int](ctx, p, p.watch.top(), "layoutWidth")
	if ignoreRefusal(err) != nil {
		return err
	}
	if width < 1 {
		width = p.display.width
	}
	if err := p.layOutAt(ctx, width, false); err != nil {
		return err
	}
	p.moved()
	if err := p.clock.nudge(ctx); err != nil {
		return err
	}
	return p.clock.show(ctx)
}

// refitLayout is fitLayout for a document to which the page has gone by itself.
func (p *Page) refitLayout(ctx context.Context) error {
	if p.display.fitted == p.watch.snapshot().mainDocuments {
		return nil
	}
	return p.fitLayout(ctx)
}

// emulateTouch also makes the pointer coarse, and takes hover away.
func (p *Page) emulateTouch() sent {
	const fingers = 5
	return browser.Send(p.session, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: true, MaxTouchPoints: fingers})
}

// userAgentOf is Chrome's on Linux or on Android, with the client hints to match. Without a device it admits to being headless.
func userAgentOf(view api.View, version string) emulation.SetUserAgentOverrideParams {
	major, _, _ := strings.Cut(version, ".")
	system, product, suffix := "X11; Linux x86_64", "Chrome", ""
	brands := func(version string) []*emulation.UserAgentBrandVersion {
		return []*emulation.UserAgentBrandVersion{{Brand: "Chromium", Version: version}, {Brand: "Google Chrome", Version: version}}
	}
	hints := &emulation.UserAgentMetadata{Brands: brands(major), FullVersionList: brands(major + ".0.0.0")}
	switch view.Device {
	case api.DevicePhone:
		system, suffix = "Linux; Android 10; K", "Mobile "
		hints.Platform, hints.PlatformVersion, hints.Mobile, hints.FormFactors = "Android", "10.0.0", true, []string{"Mobile"}
	case api.DeviceTablet:
		system = "Linux; Android 10; K"
		hints.Platform, hints.PlatformVersion, hints.FormFactors = "Android", "10.0.0", []string{"Tablet"}
	case api.DeviceDesktop:
		hints.Platform, hints.Architecture, hints.Bitness, hints.FormFactors = "Linux", "x86", "64", []string{"Desktop"}
	default:
		product, hints = "HeadlessChrome", nil
	}
	return emulation.SetUserAgentOverrideParams{
		UserAgent:      fmt.Sprintf("Mozilla/5.0 (%s) AppleWebKit/537.36 (KHTML, like Gecko) %s/%s.0.0.0 %sSafari/537.36", system, product, major, suffix),
		AcceptLanguage: view.Locale, UserAgentMetadata: hints,
	}
}
