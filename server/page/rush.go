package page

import (
	"context"
	"math"
	"time"

	"github.com/vernier/vernier/server/scene"
)

// Rush is Seek, with the frame callbacks of the ticks on the way, or of one in every so many, run in one frame. See scripts/rush.js.
func (p *Page) Rush(ctx context.Context, atMS float64, every int) (rushed bool, err error) {
	if virtual, isVirtual := p.clock.(*virtualClock); isVirtual {
		toMS := p.originMS + int64(math.Round(atMS))
		if rushed, err = guard(ctx, p, func(ctx context.Context) (bool, error) { return virtual.rush(ctx, toMS, every) }); err != nil {
			return false, err
		}
	}
	return rushed, p.Seek(ctx, atMS)
}

// rush does nothing where the page would tell.
func (c *virtualClock) rush(ctx context.Context, atMS int64, every int) (begun bool, err error) {
	p := c.page
	ticksMS, ticks := []int64{}, 0
	for ms := tickAfter(c.pageMS, p.view.RefreshHz); ms < atMS; ms = tickAfter(ms, p.view.RefreshHz) {
		if ticks++; ticks%every == 0 {
			ticksMS = append(ticksMS, ms)
		}
	}
	if ticks == 0 {
		return false, nil
	}
	defer p.enterWayTo(atMS)(&err)
	if begun, err := c.beginRush(ctx, ticksMS, atMS); err != nil || !begun {
		return false, err
	}
	p.options.Host.Allow(time.Duration(ticks) * tickAllowance)
	return true, c.finishRush(ctx, atMS)
}

func (c *virtualClock) finishRush(ctx context.Context, atMS int64) error {
	p := c.page
	signsOfWork := c.restedAt
	p.camera.forget()
	if err := c.pass(ctx, atMS); err != nil {
		return err
	}
	if _, err := c.draw(ctx, unseen, true); err != nil {
		return err
	}
	if err := c.tick(ctx); err != nil { // a scroll is announced in the frame after it
		return err
	}
	if err := c.settle(ctx); err != nil {
		return err
	}
	if c.restedAt != signsOfWork {
		return scene.ErrRushed
	}
	unnoticed, err := call[bool](ctx, p, p.watch.top(), "endRush")
	if err == nil && !unnoticed {
		return scene.ErrRushed
	}
	return err
}

// beginRush leaves out a page with frames in it, since the browser holds back the callbacks of some.
func (c *virtualClock) beginRush(ctx context.Context, ticksMS []int64, atMS int64) (bool, error) {
	p := c.page
	if err := c.ensureShown(ctx); err != nil || c.hasNewWork() || len(p.watch.documents()) != 1 {
		return false, err
	}
	if may, err := c.maySkipFrames(ctx); err != nil || !may {
		return false, err
	}
	return call[bool](ctx, p, p.watch.top(), "beginRush", ticksMS, atMS)
}
