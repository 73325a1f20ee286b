package page

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"

	"github.com/vernier/vernier/server/browser"
)

// virtualClock holds a page on Chrome's virtual time, and draws each frame at the matching instant.
//
// A paused page runs no tasks, so "standing still" is spending a microsecond at a time. Those add up to a drift
// that the page cannot see, as its clocks show whole ms.
type virtualClock struct {
	page *Page

	pageMS  int64
	driftUS int64
	// aheadUS is how far Chrome's clock has run past ours. While an endless request is open, nothing stops it from
	// adding 10 ms for each request that ends. The next ticks are that much shorter.
	aheadUS int64

	zeroTicks      float64 // page time 0 on the renderer's frame clock, in ms
	baseTicks      float64 // what the renderer last gave as the start of its virtual time
	baseUS         int64   // page time and drift at that start
	mainDocuments  int     // the count when the frame clock was last aligned
	frames         int     // drawn at pageMS
	gridSteps      int     // of those, the planned ones, each of which takes a step of Chrome's grid
	lastFrame      int64   // µs of page time
	restedAt       int     // the count of signs of work when the page was last found at rest
	undrawn        bool    // no frame had reached the main document when it was last asked
	warmed         int     // the count of main documents when one was last given its first frames
	loops          bool    // a frame callback was waiting when the page was last asked
	needsPreparing bool
	idleSince      *touches // as they stood when the page was found idle for ever
	audioStopMS    int64    // the next timer of a document whose Web Audio runs, or 0

	lastPNG []byte
	damaged bool // the last frame changed a pixel
	damages int  // counts such frames
	still   bool // lastPNG repeated the picture before it, and no frame since has changed a pixel
}

const (
	// maxDriftUS is carried from tick to tick, so that a timer set late in one instant is still due by the end
	// of another. Past it the drift starts again, well before it could show as a whole ms.
	maxDriftUS = 600
	// gridUS is the step to which Chrome rounds frame times. Between steps it rounds at random.
	gridUS = 100
	// beforeZeroUS is room for the frames of page time 0, which are stamped before it and a µs apart.
	// A document in a new process counts it into its animations, so it stays at a ms.
	beforeZeroUS = 1000
	// starvationTasks lets time move past a page that keeps posting tasks to itself.
	starvationTasks = 100
)

func (c *virtualClock) nowMS() int64 { return c.pageMS }

func (c *virtualClock) start(ctx context.Context) error {
	const roundingRoomS = 5e-6 // seconds as a float can fall short of the ms that they stand for
	held, err := browser.Call(ctx, c.page.session, emulation.SetVirtualTimePolicy, emulation.SetVirtualTimePolicyParams{
		Policy: emulation.VirtualTimePolicyPause, InitialVirtualTime: cdp.TimeSinceEpoch(float64(c.page.settings.EpochMS)/1000 + roundingRoomS),
	})
	c.zeroTicks, c.baseTicks, c.lastFrame = held.VirtualTimeTicksBase, held.VirtualTimeTicksBase, -beforeZeroUS
	return err
}

func (c *virtualClock) loaded(ctx context.Context) error { return c.settle(ctx) }

// readyForInput needs no picture: on this clock every frame is waited for.
func (c *virtualClock) readyForInput(ctx context.Context) error { return c.ensureShown(ctx) }

// spend lets the page run for some µs of virtual time. The time stands while a request that we wait for is open.
func (c *virtualClock) spend(ctx context.Context, us int64) error {
	w, patience := c.page.watch, c.page.options.Patience
	spentBefore := w.snapshot().budgetsSpent

	// The budget is always granted under this policy, which counts Chrome's 10 ms for a request against it.
	policy := emulation.VirtualTimePolicyPauseIfNetworkFetchesPending
	if err := c.setPolicy(ctx, policy, new((float64(us)+0.25)/1000)); err != nil {
		return err
	}
	for began := time.Now(); w.snapshot().budgetsSpent == spentBefore; {
		now := w.review()
		// Chrome would wait for every request, so with only endless ones open it must wait for none.
		if policy != emulation.VirtualTimePolicyAdvance && !now.awaitsRequest && (now.ignoresRequest || time.Since(began) > patience.Silence) {
			// Pausing first proves that the budget still stands: without one, "advance" would never stop.
			if err := c.setPolicy(ctx, emulation.VirtualTimePolicyPause, nil); err != nil || w.snapshot().budgetsSpent != spentBefore {
				return err
			}
			policy = emulation.VirtualTimePolicyAdvance
			if err := c.setPolicy(ctx, policy, nil); err != nil {
				return err
			}
		}
		if time.Since(began) > patience.Instant {
			w.giveUpOnNetwork()
		}
		if now.awaitsRequest {
			c.page.tellWaiting(nil)
		}
		if err := w.sleep(ctx, 100*time.Millisecond); err != nil {
			return err
		}
	}
	return nil
}

func (c *virtualClock) setPolicy(ctx context.Context, policy emulation.VirtualTimePolicy, budgetMS *float64) error {
	params := emulation.SetVirtualTimePolicyParams{Policy: policy, Budget: budgetMS}
	if policy != emulation.VirtualTimePolicyPause {
		params.MaxVirtualTimeTaskStarvationCount = starvationTasks
	}
	set, err := browser.Call(ctx, c.page.session, emulation.SetVirtualTimePolicy, params)
	if err != nil {
		return err
	}
	return c.follow(ctx, set.VirtualTimeTicksBase)
}

// follow keeps frame times on the grid of the present main document, and never behind the virtual clock.
// A document in a new process has a new virtual clock too.
func (c *virtualClock) follow(ctx context.Context, baseTicks float64) error {
	w := c.page.watch
	mainDocuments := w.snapshot().mainDocuments
	if mainDocuments == c.mainDocuments && baseTicks == c.baseTicks {
		return nil
	}
	nowUS := c.pageMS*1000 + c.driftUS
	if baseTicks != c.baseTicks {
		c.baseTicks, c.baseUS = baseTicks, nowUS
	}
	c.mainDocuments = mainDocuments
	nowTicks := c.baseTicks + float64(nowUS-c.baseUS)/1000
	gridTicks := nowTicks
	if c.pageMS > 0 {
		// The grid starts when the navigation did by the real clock, unless the virtual one is behind that.
		began, err := c.page.navigationTicks(ctx)
		if err != nil {
			return err
		}
		gridTicks = cmp.Or(began, nowTicks)
	}
	c.lastFrame += c.page.screen.extraFrames.Swap(0)
	earliestTicks := max(nowTicks, c.zeroTicks+float64(c.pageMS))
	if c.pageMS > 0 && c.frames > 0 {
		// The instant starts again past its last frame, so that the new document's first is its first step.
		earliestTicks = max(earliestTicks, c.zeroTicks+float64(c.lastFrame+1)/1000)
		c.frames, c.gridSteps, c.lastFrame = 0, 0, c.pageMS*1000-1
	}
	steps := math.Ceil((earliestTicks-gridTicks)*1000/gridUS - 1e-3)
	c.zeroTicks = gridTicks + steps*gridUS/1000 - float64(c.pageMS)
	return nil
}

// advance passes time up to atMS, with no frame on the way.
func (c *virtualClock) advance(ctx context.Context, atMS int64) error {
	if err := c.stopBeforeTimers(ctx, atMS); err != nil {
		return err
	}
	return c.pass(ctx, atMS)
}

func (c *virtualClock) pass(ctx context.Context, atMS int64) error {
	us := (atMS - c.pageMS) * 1000
	driftUS := c.driftUS
	if driftUS > maxDriftUS {
		us, driftUS = max(1, us-driftUS), 0
	}
	w := c.page.watch
	w.headFor(atMS)
	c.page.story.movedAt = time.Now()
	c.page.options.Host.Allow(tickAllowance)
	regainedUS := min(c.aheadUS, us-1)
	c.aheadUS -= regainedUS
	if err := c.spend(ctx, us-regainedUS); err != nil {
		return err
	}
	c.pageMS, c.driftUS, c.frames, c.gridSteps = atMS, driftUS, 0, 0
	if !c.hasNewWork() && !c.needsPreparing && !w.snapshot().hasWorkers {
		return nil
	}
	return c.settle(ctx)
}

func (c *virtualClock) moveTo(ctx context.Context, atMS int64) error {
	hz := c.page.view.RefreshHz
	drawnSinceMS, signsOfWork := c.pageMS, c.restedAt
	for ticks, askAt, gap := 0, 0, 2; c.pageMS < atMS; ticks++ {
		if err := c.ensureShown(ctx); err != nil {
			return err
		}
		if signsOfWork != c.restedAt {
			drawnSinceMS, signsOfWork = c.pageMS, c.restedAt
		}
		nextMS := tickAfter(c.pageMS, hz)
		if ticks >= askAt && nextMS < atMS && !c.loops {
			idleUntil, err := c.idleUntil(ctx, atMS, c.pageMS-drawnSinceMS)
			if err != nil {
				return err
			}
			if idleUntil <= nextMS {
				askAt, gap = ticks+gap, min(gap+3, 30) // asking costs a walk through the document
			} else {
				nextMS, drawnSinceMS, gap = idleUntil, idleUntil, 2
			}
		}
		if err := c.advance(ctx, min(nextMS, atMS)); err != nil {
			return err
		}
	}
	return nil
}

// tickAfter is the page time of the display's next tick.
func tickAfter(ms int64, hz float64) int64 {
	return int64(math.Round(math.Ceil((float64(ms)+0.5)*hz/1000) * 1000 / hz))
}
