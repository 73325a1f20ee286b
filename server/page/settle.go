package page

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// settlePatience is how long, in real time, one instant may keep finding new work before page time goes on.
const settlePatience = 12 * time.Second

// status is Status in scripts/toolkit.js, for all of a page's documents together.
type status struct {
	Waiting    []string `json:"waiting"`
	NeedsFrame bool     `json:"needsFrame"`
	Undrawn    bool     `json:"undrawn"`
	Staged     bool     `json:"staged"`
	NowMS      int64    `json:"nowMs"`
}

// mediaWork is what a status calls a video or a sound that is loading or seeking.
const mediaWork = "a media element"

func combined(each []status) (all status) {
	for _, one := range each {
		all.Waiting = append(all.Waiting, one.Waiting...)
		all.NeedsFrame = all.NeedsFrame || one.NeedsFrame
		all.Undrawn = all.Undrawn || one.Undrawn
		all.Staged = all.Staged || one.Staged
		all.NowMS = one.NowMS
	}
	return all
}

func (s status) busy() bool { return len(s.Waiting) > 0 || s.NeedsFrame }

func (c *virtualClock) stirred() bool {
	w := c.page.watch
	return read(w, func() bool { return w.stirs != c.settledAt })
}

// catchUp asks every document what it is waiting for. Its answer also proves that we have heard their events.
func (c *virtualClock) catchUp(ctx context.Context, networkStirred bool) (status, error) {
	each, err := callEverywhere[status](ctx, c.page, "catchUp", networkStirred, c.pageMS)
	all := combined(each)
	if len(each) > 0 {
		c.aheadUS = max(0, all.NowMS-c.pageMS-c.driftUS/1000) * 1000
	}
	c.needsStage, c.undrawn = all.Staged, all.Undrawn
	return all, err
}

// afterFrame waits for whatever a frame's callbacks and styles have started.
func (c *virtualClock) afterFrame(ctx context.Context) error {
	now, err := c.catchUp(ctx, false)
	if err != nil || (!now.busy() && !c.stirred()) {
		return err
	}
	return c.settle(ctx)
}

// settle brings the page to rest, with its time standing still.
func (c *virtualClock) settle(ctx context.Context) error {
	if err := c.finishWork(ctx); err != nil {
		return err
	}
	return c.warmUp(ctx)
}

// finishWork lets the page work until a whole round passes with no sign of work.
func (c *virtualClock) finishWork(ctx context.Context) error {
	w := c.page.watch
	began, lastSign := time.Now(), time.Now()
	for {
		stirs := read(w, func() int { return w.stirs })
		if err := c.spend(ctx, 1); err != nil {
			return err
		}
		c.driftUS++
		now, err := c.catchUp(ctx, read(w, w.takeArrivals))
		if err != nil {
			return err
		}
		c.page.tellWaiting(now.Waiting)
		awaited := w.awaitsNetwork()
		loading := read(w, func() bool { return !w.parsed || (len(w.loading) > 0 && !w.requests.anyAbandoned()) })
		stirred := read(w, func() bool { return w.stirs != stirs })
		if stirred || awaited {
			lastSign = time.Now()
		}
		switch {
		case !stirred && !awaited && !loading && !now.busy():
			c.settledAt = stirs
			return c.adoptHiddenMedia(ctx)
		case time.Since(lastSign) > silencePatience || time.Since(began) > settlePatience:
			if done, err := c.giveUp(ctx, now); done || err != nil {
				return err
			}
			began, lastSign = time.Now(), time.Now()
		case stirred:
			continue
		case now.NeedsFrame && !awaited && (len(now.Waiting) == 0 || time.Since(lastSign) > time.Second):
			err = c.nudge(ctx)
		}
		if err == nil {
			err = c.rest(ctx, stirs, time.Since(lastSign))
		}
		if err != nil {
			return err
		}
	}
}

// rest waits for a sign of work. Not all work gives one before the page runs again, so it also ends by itself,
// and later the longer that nothing has happened: each round adds to the drift.
func (c *virtualClock) rest(ctx context.Context, stirs int, quietFor time.Duration) error {
	w := c.page.watch
	patience := min(time.Millisecond+quietFor/4, 200*time.Millisecond)
	if w.awaitsNetwork() {
		patience = 50 * time.Millisecond
	}
	for until := time.Now().Add(patience); time.Now().Before(until) && read(w, func() bool { return w.stirs == stirs }); {
		if err := w.sleep(ctx, time.Until(until)); err != nil {
			return err
		}
	}
	return nil
}

// giveUp stops waiting for whatever is still at work, and names it. done is false while there is no document to show.
func (c *virtualClock) giveUp(ctx context.Context, now status) (done bool, err error) {
	p, w := c.page, c.page.watch
	if !read(w, func() bool { return w.parsed }) {
		return false, nil
	}
	w.giveUpOnNetwork()
	slices.Sort(now.Waiting)
	w.update(func() {
		clear(w.loading)
		c.settledAt = w.stirs
		for _, name := range slices.Compact(now.Waiting) {
			w.journal.addUncontrolled(name)
			p.options.Host.Note(fmt.Sprintf("%s did not finish, so page time went on without it", name))
		}
	})
	_, err = callEverywhere[struct{}](ctx, p, "abandon", append([]string{}, now.Waiting...))
	return true, err
}

// adoptHiddenMedia finds videos that load inside closed shadow roots, where no script of ours hears them.
func (c *virtualClock) adoptHiddenMedia(ctx context.Context) error {
	w := c.page.watch
	if !read(w, w.takeNewMedia) {
		return nil
	}
	if err := c.page.adoptClosedShadowRoots(ctx); err != nil {
		return err
	}
	return c.afterFrame(ctx)
}
