package page

import (
	"context"
	"fmt"
	"slices"

	"github.com/vernier/vernier/client/api"
)

const (
	// maxFeedLoads is how often a document may grow at its end before it is taken for a feed that never ends.
	maxFeedLoads = 25
	// A script that answers a scroll late gets this much page time: at one stop, at the last, and at all together.
	maxStopMS     = 1000
	maxLastStopMS = 2000
	maxAllStopsMS = 10_000
)

// scrolledThrough is what scrolling through a main document came to.
type scrolledThrough struct {
	mainDocuments int // the watch's count, which tells the document
	// cutAt is where a feed that never ends was left, in CSS px from the top, or 0.
	cutAt  float64
	pageMS int64 // that it took
}

// scrollThrough takes a reader's way down the main document and back, so that whatever waits to be seen is there.
// It does nothing if no part of the page could tell, or if the page has nothing new since the last time.
func (p *Page) scrollThrough(ctx context.Context) (err error) {
	if p.view.Unscrolled {
		return nil
	}
	if mainDocuments := p.watch.snapshot().mainDocuments; mainDocuments != p.scrolled.mainDocuments {
		p.scrolled = scrolledThrough{mainDocuments: mainDocuments}
	}
	root, needed, err := p.rootToScrollThrough(ctx)
	if err != nil || !needed {
		return err
	}
	defer p.enter("scrolling through the page")(&err)
	if _, err := callEverywhere[struct{}](ctx, p, "beginReading"); err != nil {
		return err
	}
	fromMS := p.clock.nowMS()
	if err := p.awayAndBack(ctx, root, func(chain []element) error { return p.readDown(ctx, chain, fromMS) }); err != nil {
		return err
	}
	if err := p.pauseToRead(ctx, maxLastStopMS); err != nil {
		return err
	}
	p.scrolled.pageMS += p.clock.nowMS() - fromMS
	_, err = callEverywhere[struct{}](ctx, p, "endReading")
	return err
}

func (p *Page) rootToScrollThrough(ctx context.Context) (root element, needed bool, err error) {
	if err := p.adoptClosedShadowRoots(ctx); err != nil {
		return root, false, err
	}
	waiting, err := callEverywhere[bool](ctx, p, "waitsToBeSeen")
	if err != nil || !slices.Contains(waiting, true) || p.scrolled.cutAt > 0 {
		return root, false, err
	}
	root.in = p.watch.top()
	if root.handle, err = p.callForHandle(ctx, root.in, "rootElement"); err != nil || root.handle == "" {
		return root, false, err
	}
	extent, err := call[api.Box](ctx, p, root.in, "extentOf", root.handle)
	if err != nil {
		return root, false, err
	}
	if err := p.checkCanvasSize(extent); err != nil {
		return root, false, err
	}
	needed, err = p.isClipped(ctx, []element{root}, scrolling{})
	return root, needed, err
}

// readDown stops at every half screen, so that anything up to that size is once wholly in view.
func (p *Page) readDown(ctx context.Context, chain []element, fromMS int64) error {
	loads, screen := 0, float64(p.view.Height)
	_, err := p.sweep(ctx, chain, halfViews, func(view partInView) (bool, error) {
		if err := p.clock.show(ctx); err != nil {
			return false, err
		}
		if err := p.pauseToRead(ctx, max(1, min(maxStopMS, fromMS+maxAllStopsMS-p.clock.nowMS()))); err != nil {
			return false, err
		}
		grown, err := call[api.Box](ctx, p, chain[0].in, "extentOf", chain[0].handle)
		readTo := view.part.Y + view.part.Height - view.whole.Y
		if grown.Height > view.whole.Height && view.whole.Height-readTo < 2*screen {
			loads++
		}
		grown.Height = min(grown.Height, readTo+screen)
		if loads > maxFeedLoads || p.checkCanvasSize(grown) != nil {
			p.scrolled.cutAt = readTo
		}
		return p.scrolled.cutAt == 0, err
	})
	return err
}

// pauseToRead lets the page finish its answer to a scroll. Animations are finished on the spot, so page time passes
// only for scripts that wait on timers or frames, and for at most limitMS.
func (p *Page) pauseToRead(ctx context.Context, limitMS int64) error {
	// Animations that keep coming as each is finished are a script's, which follows the clock and needs that to move.
	const mostChained, scriptedMS = 5, 100
	// pause is what pauseToRead in scripts/reader.js answers.
	type pause struct {
		Finished bool  `json:"finished"`
		WaitMS   int64 `json:"waitMs"`
	}
	untilMS := p.clock.nowMS() + limitMS
	for chained := 0; ; {
		each, err := callEverywhere[pause](ctx, p, "pauseToRead", untilMS-p.clock.nowMS())
		if err != nil {
			return err
		}
		var all pause
		for _, one := range each {
			all = pause{Finished: all.Finished || one.Finished, WaitMS: max(all.WaitMS, one.WaitMS)}
		}
		if all.Finished && chained == mostChained {
			all.WaitMS = max(all.WaitMS, min(scriptedMS, untilMS-p.clock.nowMS()))
		}
		switch {
		case all.WaitMS > 0:
			err = p.passTo(ctx, tickAfter(p.clock.nowMS()+all.WaitMS-1, p.view.RefreshHz))
		case all.Finished && chained < mostChained:
			chained++
		default:
			_, err = callEverywhere[struct{}](ctx, p, "rememberView")
			return err
		}
		if err == nil {
			err = p.clock.show(ctx)
		}
		if err != nil {
			return err
		}
	}
}

// noteScrolling says where the whole page's picture departs from a plain one.
func (p *Page) noteScrolling() {
	if cutAt := p.scrolled.cutAt; cutAt > 0 {
		p.options.Host.Note(fmt.Sprintf("the page keeps growing as it is scrolled, so it is cut off at %.0f px", cutAt))
	}
	if p.scrolled.pageMS > 0 && p.settings.Virtual {
		p.options.Host.Note("the page's scripts take time to answer scrolling, so page time passed while it was scrolled through; times count from the end of that")
	}
}

// noteApplicationScroller says why the whole page is one screen, where it scrolls inside an element.
func (p *Page) noteApplicationScroller(ctx context.Context) error {
	scroller, err := call[*struct {
		Selector string  `json:"selector"`
		HiddenPx float64 `json:"hiddenPx"`
	}](ctx, p, p.watch.top(), "applicationScroller")
	if scroller != nil {
		p.options.Host.Note(fmt.Sprintf("view.full_page: the page scrolls inside %s, which keeps %.0f px out of the picture; "+
			"name its content with view.selector, or let it grow with view.css", scroller.Selector, scroller.HiddenPx))
	}
	return err
}
