package page

import (
	"context"

	"github.com/vernier/vernier/client/api"
)

// A tour makes at most this many stops in one scroller, and in all.
const maxScrollerStops, maxTourStops = 150, 400

// tour is one way through everything that scrolls on the canvas.
type tour struct {
	page   *Page
	stop   func() (goOn bool, err error)
	stops  int
	ended  bool // stop has said so
	waitMS int64
	cut    int
}

// Tour brings each part of the document, and of every scroller and frame on the canvas, into view in turn.
func (p *Page) Tour(ctx context.Context, stop func() (goOn bool, err error)) (cut int, err error) {
	return guard(ctx, p, func(ctx context.Context) (_ int, err error) {
		defer p.enter("scrolling through the page")(&err)
		t := tour{page: p, stop: stop, waitMS: maxAllStopsMS}
		// The document goes first, since scrolling it can bring more scrollers.
		if !p.view.FullPage && p.view.Selector == "" {
			err = t.throughAll(ctx, true)
		}
		if err == nil {
			err = t.throughAll(ctx, false)
		}
		return t.cut, err
	})
}

// throughAll goes through the main document, or else through every other scroller.
func (t *tour) throughAll(ctx context.Context, main bool) error {
	p := t.page
	var scrollers []element
	err := p.eachCanvasDocument(ctx, func(in document, within handle) error {
		at, err := p.place(ctx, in)
		if err != nil || !at.Shown || t.ended || (main && in != p.watch.top()) {
			return err
		}
		found, err := p.elements(ctx, in, p.start(in, "scrollersToTour", false, within, main))
		scrollers = append(scrollers, found...)
		return err
	})
	for _, scroller := range scrollers {
		if err != nil || t.ended {
			break
		}
		err = ignoreRefusal(t.through(ctx, scroller)) // a frame may have gone meanwhile
	}
	return err
}

func (t *tour) through(ctx context.Context, scroller element) error {
	p := t.page
	defer p.moved()
	how := scrolling{Moves: true, Tour: true, PastViewport: p.view.FullPage}
	stops, loads, height := 0, 0, 0.0
	return p.awayAndBack(ctx, scroller, func(chain []element) error {
		_, err := p.sweepBy(ctx, chain, wholeViews, how, func(view partInView) (bool, error) {
			nearEnd := height-(view.part.Y-view.whole.Y) < 3*view.part.Height
			if stops > 0 && nearEnd && view.whole.Height > height {
				loads++
			}
			if stops == maxScrollerStops || t.stops == maxTourStops || loads > maxFeedLoads {
				t.cut++
				return false, nil
			}
			stops, t.stops, height = stops+1, t.stops+1, view.whole.Height
			fromMS := p.clock.nowMS()
			if err := p.arrive(ctx, max(1, min(maxStopMS, t.waitMS))); err != nil {
				return false, err
			}
			t.waitMS -= p.clock.nowMS() - fromMS
			goOn, err := t.stop()
			t.ended = !goOn
			return goOn, err
		})
		return err
	})
}

// Center scrolls an element to the middle of the viewport, and of each scroller around it.
func (p *Page) Center(ctx context.Context, selector string) error {
	return p.guarded(ctx, func(ctx context.Context) error {
		p.options.Host.Allow(pictureAllowance)
		found, err := p.find(ctx, selector)
		if err != nil {
			return err
		}
		if err := p.showViewport(ctx); err != nil {
			return err
		}
		err = p.run(ctx, found.in, "center", found.handle)
		if refused(err) {
			return api.Problemf(api.StepFailed, "%s has left the page", selector)
		}
		if err != nil {
			return err
		}
		return p.arrive(ctx, maxStopMS)
	})
}

// arrive lets the page answer a scroll of ours, in at most limitMS of page time. Times then count from here.
func (p *Page) arrive(ctx context.Context, limitMS int64) error {
	p.moved()
	if err := p.showLayer(ctx, wholeLayer); err != nil {
		return err
	}
	if _, err := callEverywhere[struct{}](ctx, p, "beginReading"); err != nil {
		return err
	}
	if err := p.clock.show(ctx); err != nil {
		return err
	}
	if err := p.pauseToRead(ctx, limitMS); err != nil {
		return err
	}
	if _, err := callEverywhere[struct{}](ctx, p, "endReading"); err != nil {
		return err
	}
	p.originMS = p.clock.nowMS()
	return p.followNavigation(ctx)
}

// moved says that neither the last pictures nor the canvas's place hold any longer.
func (p *Page) moved() {
	p.camera.forget()
	p.canvas.found = false
}
