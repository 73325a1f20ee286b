package page

import (
	"context"
	"math"
	"slices"
)

// touches counts all that can wake a page in which no script is waiting for anything.
type touches struct{ calls, signsOfWork int }

// looksOnly are the toolkit's functions that are called between one picture and the next, and that start nothing.
var looksOnly = []string{"catchUp", "describeMotion", "showBackdrop"}

func (c *virtualClock) touches() touches {
	return touches{c.page.calls, c.page.watch.snapshot().signsOfWork}
}

// staysIdle says that the page was found idle for ever, and that nothing has touched it since.
func (c *virtualClock) staysIdle() bool { return c.idleSince != nil && *c.idleSince == c.touches() }

// maySkipFrames says that nothing which the page's scripts cannot see needs every frame.
func (c *virtualClock) maySkipFrames(ctx context.Context) (bool, error) {
	p := c.page
	if now := p.watch.snapshot(); p.options.EveryTick || now.ignoresRequest || now.hasSockets {
		return false, nil
	}
	if err := p.adoptClosedShadowRoots(ctx); err != nil {
		return false, err
	}
	animated, err := p.showsAnimatedImage(ctx)
	return !animated, err
}

// idleUntil is the latest time, up to atMS, that the page provably reaches unchanged without the frames between.
// drawnMS is as idleMs in scripts/toolkit.js takes it.
func (c *virtualClock) idleUntil(ctx context.Context, atMS, drawnMS int64) (int64, error) {
	p := c.page
	if may, err := c.maySkipFrames(ctx); err != nil || !may {
		return 0, err
	}
	if c.staysIdle() {
		return atMS, nil
	}
	idle, err := callEverywhere[int64](ctx, p, "idleMs", drawnMS)
	if err != nil || len(idle) == 0 || slices.Contains(idle, 0) {
		return 0, err
	}
	if slices.Max(idle) < 0 {
		c.idleSince = new(c.touches())
	}
	for _, ms := range idle {
		if timerMS := c.pageMS + ms; ms > 0 && timerMS <= atMS {
			// The tick before the timer is drawn, so that the timer finds the page as it would have been.
			atMS = tickAfter(timerMS-int64(math.Ceil(1000/p.view.RefreshHz))-2, p.view.RefreshHz)
		}
	}
	return atMS, nil
}
