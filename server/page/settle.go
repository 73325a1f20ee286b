package page

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"
)

// status is Status in scripts/toolkit.js, for all of a page's documents together.
type status struct {
	Waiting        []string `json:"waiting"`
	NeedsFrame     bool     `json:"needsFrame"`
	Undrawn        bool     `json:"undrawn"`
	NeedsPreparing bool     `json:"needsPreparing"`
	Loops          bool     `json:"loops"`
	NowMS          int64    `json:"nowMs"`
	AudioStopMS    int64    `json:"audioStopMs"`
}

// mediaWork is what a status calls a video or a sound that is loading or seeking.
const mediaWork = "a media element"

func combined(each []status) (all status) {
	for _, one := range each {
		all.Waiting = append(all.Waiting, one.Waiting...)
		all.NeedsFrame = all.NeedsFrame || one.NeedsFrame
		all.Undrawn = all.Undrawn || one.Undrawn
		all.NeedsPreparing = all.NeedsPreparing || one.NeedsPreparing
		all.Loops = all.Loops || one.Loops
		all.NowMS = one.NowMS
		if one.AudioStopMS > 0 {
			all.AudioStopMS = min(cmp.Or(all.AudioStopMS, one.AudioStopMS), one.AudioStopMS)
		}
	}
	return all
}

func (s status) busy() bool { return len(s.Waiting) > 0 || s.NeedsFrame }

// hasNewWork reports whether there has been a sign of work since the page was last at rest.
func (c *virtualClock) hasNewWork() bool { return c.page.watch.snapshot().signsOfWork != c.restedAt }

// catchUp asks every document what it is waiting for. Its answer also proves that we have heard their events.
func (c *virtualClock) catchUp(ctx context.Context, requestEnded bool) (status, error) {
	each, err := callEverywhere[status](ctx, c.page, "catchUp", requestEnded, c.pageMS)
	all := combined(each)
	if len(each) > 0 {
		c.aheadUS = max(0, all.NowMS-c.pageMS-c.driftUS/1000) * 1000
	}
	c.needsPreparing, c.undrawn, c.loops, c.audioStopMS = all.NeedsPreparing, all.Undrawn, all.Loops, all.AudioStopMS
	return all, err
}

// afterFrame waits for whatever a frame's callbacks and styles have started.
func (c *virtualClock) afterFrame(ctx context.Context) error {
	now, err := c.catchUp(ctx, false)
	if err != nil || (!now.busy() && !c.hasNewWork()) {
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
	w, patience := c.page.watch, c.page.options.Patience
	began, lastSign := time.Now(), time.Now()
	for {
		signsBefore := w.snapshot().signsOfWork
		if err := c.spend(ctx, 1); err != nil {
			return err
		}
		c.driftUS++
		scripts, err := c.catchUp(ctx, w.takeArrivals())
		if err != nil {
			return err
		}
		c.page.tellWaiting(scripts.Waiting)
		now := w.review()
		worked := now.signsOfWork != signsBefore
		loading := !now.parsed || (now.anyLoading && !now.abandonedRequest) // an abandoned request holds the load event back for ever
		if worked || now.awaitsRequest {
			lastSign = time.Now()
		}
		outOfPatience := time.Since(lastSign) > patience.Silence || time.Since(began) > patience.Instant
		switch {
		case !worked && !now.awaitsRequest && !loading && !scripts.busy():
			c.restedAt = signsBefore
			return c.adoptHiddenMedia(ctx)
		case outOfPatience && now.parsed:
			return c.giveUp(ctx, scripts.Waiting)
		case outOfPatience: // with no document to show, only the job's deadline ends the wait
			began, lastSign = time.Now(), time.Now()
		case worked:
			continue
		case scripts.NeedsFrame && !now.awaitsRequest && (len(scripts.Waiting) == 0 || time.Since(lastSign) > time.Second):
			err = c.nudge(ctx)
		}
		if err == nil {
			err = c.awaitSignOfWork(ctx, now, time.Since(lastSign))
		}
		if err != nil {
			return err
		}
	}
}

// awaitSignOfWork also ends by itself, since not all work gives a sign before the page runs again. It ends later
// the longer that nothing has happened: each round adds to the drift.
func (c *virtualClock) awaitSignOfWork(ctx context.Context, last snapshot, quietFor time.Duration) error {
	w := c.page.watch
	patience := min(time.Millisecond+quietFor/4, 200*time.Millisecond)
	if last.awaitsRequest {
		patience = 50 * time.Millisecond
	}
	for until := time.Now().Add(patience); time.Now().Before(until) && w.snapshot().signsOfWork == last.signsOfWork; {
		if err := w.sleep(ctx, time.Until(until)); err != nil {
			return err
		}
	}
	return nil
}

// giveUp stops waiting for the network and for other work, and names it.
func (c *virtualClock) giveUp(ctx context.Context, work []string) error {
	p, w := c.page, c.page.watch
	work = append([]string{}, slices.Compact(slices.Sorted(slices.Values(work)))...)
	w.giveUpOnNetwork()
	w.giveUpOnWork(work)
	c.restedAt = w.snapshot().signsOfWork
	for _, name := range work {
		p.options.Host.Note(fmt.Sprintf("%s did not finish, so page time went on without it", name))
	}
	_, err := callEverywhere[struct{}](ctx, p, "abandon", work)
	return err
}

// adoptHiddenMedia finds videos that load inside closed shadow roots, where no script of ours hears them.
func (c *virtualClock) adoptHiddenMedia(ctx context.Context) error {
	if !c.page.watch.takeNewMedia() {
		return nil
	}
	if err := c.page.adoptClosedShadowRoots(ctx); err != nil {
		return err
	}
	return c.afterFrame(ctx)
}
