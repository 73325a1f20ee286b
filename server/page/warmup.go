package page

import (
	"context"
	"time"
)

// warmUp gives each new main document two frames, as its first can be empty or lack its 3D layers.
func (c *virtualClock) warmUp(ctx context.Context) error {
	w := c.page.watch
	for {
		mainDocuments := w.snapshot().mainDocuments
		if mainDocuments == c.warmed {
			return nil
		}
		c.warmed = mainDocuments
		if err := c.deliverFirstFrame(ctx); err != nil {
			return err
		}
		if err := c.drawAndFinish(ctx, false); err != nil {
			return err
		}
	}
}

// deliverFirstFrame draws until the document has had a frame. Chrome also answers for frames that a new renderer
// was not yet listening for, and the document's animations would then start some ticks late.
func (c *virtualClock) deliverFirstFrame(ctx context.Context) error {
	err := c.drawAndFinish(ctx, true)
	// The pauses grow, because each frame takes a µs of the little that Chrome's grid hides.
	for pause := time.Millisecond; err == nil && c.undrawn; pause *= 2 {
		if pause > c.page.options.Patience.Silence/2 {
			err = c.giveUp(ctx, []string{"the first frame"})
			break
		}
		c.page.options.Host.Allow(pause)
		if err = c.page.watch.pause(ctx, pause); err == nil {
			err = c.drawAndFinish(ctx, false)
		}
	}
	return err
}

func (c *virtualClock) drawAndFinish(ctx context.Context, planned bool) error {
	if _, err := c.draw(ctx, seen, planned); err != nil {
		return err
	}
	return c.finishWork(ctx)
}

// drawThroughSwap draws the frames in which a document that is leaving with a view transition is captured. It needs a
// goroutine of its own, since Chrome answers no call to the page until the next document has come.
func (w *watch) drawThroughSwap(documents int) {
	const chromeWaits = 4 * time.Second
	for pause := time.Millisecond; pause < chromeWaits; pause *= 2 {
		if w.snapshot().anyDocuments != documents {
			return
		}
		if err := w.page.screen.drawExtra(w.page.life); err != nil {
			return
		}
		time.Sleep(pause)
	}
}
