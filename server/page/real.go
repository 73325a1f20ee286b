package page

import (
	"context"
	"slices"
	"time"
)

// realClock lets a page run by the wall clock. Frames still come only when asked for, so it asks at the display's rate.
type realClock struct {
	page *Page
	zero time.Time
	// composited is the watch's count of main documents when the last was known to have reached the screen.
	composited int
}

// quietPatience bounds the wait, after a load or a step, for the requests that it started.
const quietPatience = 2 * time.Second

func (c *realClock) start(context.Context) error { return nil }

func (c *realClock) nowMS() int64 {
	if c.zero.IsZero() {
		return 0
	}
	return time.Since(c.zero).Milliseconds()
}

func (c *realClock) loaded(ctx context.Context) error {
	first := c.zero.IsZero()
	if first {
		go c.refresh()
	}
	began := time.Now()
	err := c.show(ctx)
	c.page.options.Host.Allow(time.Since(began)) // a timed check loads a slow page several times
	if first {
		c.zero = time.Now()
	}
	return err
}

// refresh draws frames for as long as the page lives.
func (c *realClock) refresh() {
	p := c.page
	ticker := time.NewTicker(time.Duration(p.screen.intervalMS * float64(time.Millisecond)))
	defer ticker.Stop()
	for {
		select {
		case <-p.life.Done():
			return
		case <-ticker.C:
			_, _, _ = p.screen.draw(p.life, 0, seen) // whoever needs the page meets the same failure
		}
	}
}

func (c *realClock) moveTo(ctx context.Context, atMS int64) error {
	for {
		left := time.Until(c.zero.Add(time.Duration(atMS) * time.Millisecond))
		if left <= 0 {
			return nil
		}
		slice := min(left, time.Second)
		c.page.options.Host.Allow(slice)
		c.page.story.movedAt = time.Now()
		if err := c.page.watch.pause(ctx, slice); err != nil {
			return err
		}
	}
}

func (c *realClock) show(ctx context.Context) error {
	if err := c.nudge(ctx); err != nil {
		return err
	}
	w := c.page.watch
	for quietBy := time.Now().Add(quietPatience); ; {
		each, err := callEverywhere[status](ctx, c.page, "catchUp", false)
		if err != nil {
			return err
		}
		now := combined(each)
		c.page.tellWaiting(now.Waiting)
		load := w.review()
		if !load.parsed || (load.mainLoading && (load.awaitsRequest || !load.abandonedRequest)) {
			quietBy = time.Now().Add(quietPatience)
		} else if (!load.awaitsRequest && !slices.Contains(now.Waiting, mediaWork)) || time.Now().After(quietBy) {
			return nil
		}
		if err := w.sleep(ctx, 50*time.Millisecond); err != nil {
			return err
		}
	}
}

func (c *realClock) ensureShown(context.Context) error { return nil }

// readyForInput takes one picture of each document. Chrome acknowledges input and drops it until a document's
// first frame is composited, which can be well after its load event.
func (c *realClock) readyForInput(ctx context.Context) error {
	w := c.page.watch
	mainDocuments := w.snapshot().mainDocuments
	if mainDocuments == c.composited {
		return nil
	}
	c.composited = mainDocuments
	_, err := c.drawPicture(ctx)
	return err
}

func (c *realClock) nudge(ctx context.Context) error {
	_, _, err := c.page.screen.draw(ctx, 0, seen)
	return err
}

func (c *realClock) tick(ctx context.Context) error { return c.nudge(ctx) }

func (c *realClock) shoot(ctx context.Context) ([]byte, error) {
	if _, err := callEverywhere[bool](ctx, c.page, "prepareForPicture"); err != nil {
		return nil, err
	}
	return c.drawPicture(ctx)
}

func (c *realClock) drawPicture(ctx context.Context) ([]byte, error) {
	for {
		if png, _, err := c.page.screen.draw(ctx, 0, pictured); err != nil || len(png) > 0 {
			return png, err
		}
	}
}
