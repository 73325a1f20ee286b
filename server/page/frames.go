package page

import (
	"bytes"
	"context"
	"time"
)

// maxGridSteps is how many steps of the grid one instant may use, to stay within its ms.
const maxGridSteps = 9

// draw draws a frame of the present instant. Frame times must rise, so each planned frame after the first is one
// step of Chrome's grid later. A frame whose need depends on the machine's speed is 1 µs later, which the grid hides.
// Frames at time 0 are stamped before it, where animations have not begun.
func (c *virtualClock) draw(ctx context.Context, kind frameKind, planned bool) ([]byte, error) {
	c.lastFrame += c.page.screen.extraFrames.Swap(0)
	us := c.lastFrame + 1
	if c.pageMS > 0 && (planned || c.frames == 0) && c.gridSteps < maxGridSteps {
		us = max(us, c.pageMS*1000+int64(c.gridSteps)*gridUS)
		c.gridSteps++
	}
	c.frames++
	c.lastFrame = us
	png, damaged, err := c.page.screen.draw(ctx, c.zeroTicks+(float64(us)+0.5)/1000, kind)
	c.damaged, c.still = damaged, c.still && !damaged
	if damaged {
		c.damages++
	}
	return png, err
}

func (c *virtualClock) show(ctx context.Context) error {
	if err := c.settle(ctx); err != nil {
		return err
	}
	if _, err := c.draw(ctx, unseen, true); err != nil {
		return err
	}
	return c.settle(ctx) // observers hear of a frame in a task after it
}

func (c *virtualClock) ensureShown(ctx context.Context) error {
	if c.frames > 0 {
		return nil
	}
	if _, err := c.draw(ctx, unseen, true); err != nil {
		return err
	}
	return c.afterFrame(ctx)
}

func (c *virtualClock) nudge(ctx context.Context) error {
	_, err := c.draw(ctx, seen, false)
	return err
}

func (c *virtualClock) tick(ctx context.Context) error {
	_, err := c.draw(ctx, unseen, false)
	return err
}

// seesAllChanges says whether to take the compositor's word that nothing has changed. Videos and workers' canvases reach it by ways of their own.
func (c *virtualClock) seesAllChanges() bool { return !c.needsPreparing && !c.page.options.EveryTick }

// shoot first asks the compositor whether a page that has been standing still has changed, which is far cheaper than a picture.
func (c *virtualClock) shoot(ctx context.Context) ([]byte, error) {
	if err := c.prepareForPicture(ctx); err != nil {
		return nil, err
	}
	mayRest := c.seesAllChanges()
	asks := c.still && mayRest
	if asks {
		if _, err := c.draw(ctx, seen, true); err != nil {
			return nil, err
		}
		if c.still {
			return c.lastPNG, c.afterPicture(ctx)
		}
	}
	png, err := c.readBack(ctx)
	if err != nil {
		return nil, err
	}
	c.still = false
	if mayRest && !asks && bytes.Equal(png, c.lastPNG) {
		// The frame after a picture always counts as changed, so it is spent now, while nothing can have.
		if err := c.nudge(ctx); err != nil {
			return nil, err
		}
		c.still = true
	}
	c.lastPNG = png
	return png, c.afterPicture(ctx)
}

// afterPicture does not ask a page that is idle for ever. All that its styles can start is a request, which we hear of.
func (c *virtualClock) afterPicture(ctx context.Context) error {
	if c.staysIdle() {
		return nil
	}
	return c.afterFrame(ctx)
}

func (c *virtualClock) readBack(ctx context.Context) ([]byte, error) {
	png, err := c.draw(ctx, pictured, true)
	for err == nil && len(png) == 0 {
		if err = c.page.watch.sleep(ctx, time.Millisecond); err == nil {
			png, err = c.draw(ctx, pictured, false)
		}
	}
	return png, err
}
