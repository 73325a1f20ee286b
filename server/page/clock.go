package page

import (
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/performance"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/browser"
)

// clock moves a page through time, and draws it.
type clock interface {
	// start takes hold of an empty page.
	start(ctx context.Context) error
	// loaded waits until a document that has just been committed is ready to be looked at.
	loaded(ctx context.Context) error
	// nowMS is the page time.
	nowMS() int64
	// moveTo passes page time. The frame at atMS may be left for whoever next looks.
	moveTo(ctx context.Context, atMS int64) error
	// show has the page answer all that has happened to it, and draws it, without passing page time.
	show(ctx context.Context) error
	// ensureShown is show, unless the present moment has been drawn.
	ensureShown(ctx context.Context) error
	// readyForInput is ensureShown, and also waits until the page would get a click or a key.
	readyForInput(ctx context.Context) error
	// nudge draws one more frame, for something that waits on one.
	nudge(ctx context.Context) error
	// tick is nudge for something that waits only for the page to run, and not for its pixels.
	tick(ctx context.Context) error
	// shoot draws the present moment as a PNG.
	shoot(ctx context.Context) ([]byte, error)
}

// What the default deadline allows for each tick and picture, beyond its fixed part.
const (
	tickAllowance         = 100 * time.Millisecond
	pictureAllowance      = time.Second
	perMegapixelAllowance = 2 * time.Second
)

// Seek moves forward to atMS after the last step. A page's time is in whole ms.
func (p *Page) Seek(ctx context.Context, atMS float64) error {
	return p.guarded(ctx, func(ctx context.Context) (err error) {
		toMS := p.originMS + int64(math.Round(atMS))
		if toMS > p.clock.nowMS() {
			defer p.enterWayTo(toMS)(&err)
		}
		return p.passTo(ctx, toMS)
	})
}

func (p *Page) enterWayTo(atMS int64) (leave func(*error)) {
	return p.enter(fmt.Sprintf("on the way to %d ms", atMS))
}

// Draw draws the present moment and takes no picture: the least that looking at it could cost.
func (p *Page) Draw(ctx context.Context) error { return p.guarded(ctx, p.clock.nudge) }

func (p *Page) passTo(ctx context.Context, atMS int64) error {
	if atMS <= p.clock.nowMS() {
		return nil
	}
	p.camera.forget()
	return p.clock.moveTo(ctx, atMS)
}

func (p *Page) navigate(ctx context.Context, url string) (err error) {
	if url, err = p.takeLogin(ctx, url); err != nil {
		return err
	}
	defer p.enter("loading " + withoutQuery(p.shortURL(url)))(&err)
	if err := p.heedViewportTag(ctx); err != nil {
		return err
	}
	answer, err := browser.Call(ctx, p.session, cdppage.Navigate, cdppage.NavigateParams{URL: url})
	if refused(err) {
		return api.Problemf(api.LoadFailed, "%s is not an address that a browser can open", p.shortURL(url))
	}
	if err != nil {
		return err
	}
	if problem := p.options.Host.Unreached(p.watch.mainResponse().address); problem != nil {
		return problem
	}
	switch {
	case answer.IsDownload:
		return api.Problemf(api.LoadFailed, "%s is a file to save, not a page; to measure an image or a video, upload it", p.shortURL(url))
	case answer.ErrorText != "" && answer.ErrorText != "net::ERR_HTTP_RESPONSE_CODE_FAILURE":
		return p.loadFailure(url, answer.ErrorText)
	}
	if err := p.clock.loaded(ctx); err != nil {
		return err
	}
	if err := p.checkStatus(); err != nil {
		return err
	}
	return p.fitLayout(ctx)
}

// navigationTicks is the start of the main document's timeline on the renderer's frame clock, in ms, or 0 if it will not say.
func (p *Page) navigationTicks(ctx context.Context) (float64, error) {
	// Awaited, because Chrome lets the next command jump the queue.
	if err := browser.Send(p.session, performance.Enable, performance.EnableParams{}).Err(ctx); err != nil {
		return 0, ignoreRefusal(err)
	}
	defer browser.Send(p.session, performance.Disable, cdp.Empty{})
	answer, err := browser.Call(ctx, p.session, performance.GetMetrics, cdp.Empty{})
	for _, metric := range answer.Metrics {
		if metric.Name == "NavigationStart" {
			return metric.Value * 1000, nil
		}
	}
	return 0, ignoreRefusal(err)
}

func (p *Page) loadFailure(url, cause string) error {
	if problem := p.options.Host.Unreached(p.watch.mainResponse().asked); problem != nil {
		return problem
	}
	if problem := p.options.Host.Unreached(url); problem != nil {
		return problem
	}
	asked := p.watch.mainResponse().asked
	if fault := p.watch.certificateFault(asked); fault != "" {
		cause = fault + " at " + originOf(asked) + ", and source.ignore_https_errors is for the source's origin only"
	} else if strings.HasPrefix(cause, "net::ERR_CERT_") {
		cause += certificateRemedy
	}
	return api.Problemf(api.LoadFailed, "%s did not load: %s", p.shortURL(url), cause)
}

// checkStatus refuses an error page, wherever the page has gone: judging one would be judging the wrong thing.
func (p *Page) checkStatus() error {
	j := p.watch.mainResponse()
	switch {
	case j.status >= 400 && p.options.Host.Unreached(j.address) != nil:
		return p.options.Host.Unreached(j.address)
	case j.status >= 400 && p.options.AnyStatus:
		return nil
	case j.status >= 400:
		return api.Problemf(api.LoadFailed, "%s answered with status %d", p.shortURL(j.address), j.status)
	case j.unreachable != "":
		return p.loadFailure(j.unreachable, "the browser could not reach it")
	}
	return nil
}
