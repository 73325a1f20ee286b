package page

import (
	"context"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/scene"
)

var _ scene.Trier = (*Page)(nil)

// undoMS is the most page time that a page gets to answer each attempt at undoing a trial.
const undoMS = 1000

// trialPause is what pauseTrial in scripts/trial.js answers.
type trialPause struct {
	Finished bool  `json:"finished"`
	Held     bool  `json:"held"`
	Lasting  bool  `json:"lasting"`
	WaitMS   int64 `json:"waitMs"`
}

// MarkRest notes what the page shows now, for ReturnToRest.
func (p *Page) MarkRest(ctx context.Context) error {
	return p.guarded(ctx, func(ctx context.Context) error {
		if err := p.showLayer(ctx, wholeLayer); err != nil { // a picture of the ink leaves the backdrop off
			return err
		}
		if err := p.clock.ensureShown(ctx); err != nil {
			return err
		}
		_, err := callEverywhere[struct{}](ctx, p, "markRest")
		return err
	})
}

// Try does steps, and hurries the page to the end of its answer.
func (p *Page) Try(ctx context.Context, steps []api.Step, limitMS float64, hold func() error) (bool, error) {
	return guard(ctx, p, func(ctx context.Context) (bool, error) {
		return p.try(ctx, func(ctx context.Context) error { return p.doSteps(ctx, steps) }, int64(limitMS), hold)
	})
}

func (p *Page) try(ctx context.Context, act func(context.Context) error, limitMS int64, hold func() error) (settled bool, err error) {
	const mostChained = 5
	if _, err := callEverywhere[struct{}](ctx, p, "beginTrial"); err != nil {
		return false, err
	}
	if err := act(ctx); err != nil {
		return false, err
	}
	untilMS := p.clock.nowMS() + limitMS
	for chained := 0; err == nil; {
		var all trialPause
		switch all, err = p.pauseTrial(ctx, untilMS-p.clock.nowMS()); {
		case err != nil || all.Lasting || chained > mostChained:
			return false, err
		case all.Finished:
			chained++
			p.camera.forget()
		case all.WaitMS == 0:
			return true, p.followNavigation(ctx)
		default:
			if all.Held && hold != nil {
				err = hold()
			}
			if chained = 0; err == nil {
				err = p.passTo(ctx, tickAfter(p.clock.nowMS()+all.WaitMS-1, p.view.RefreshHz))
			}
		}
		if err == nil {
			err = p.clock.show(ctx)
		}
	}
	return false, err
}

// pauseTrial gives the answers of all documents as one, with the shortest wait that any asks for.
func (p *Page) pauseTrial(ctx context.Context, leftMS int64) (all trialPause, err error) {
	each, err := callEverywhere[trialPause](ctx, p, "pauseTrial", leftMS)
	for _, one := range each {
		all.Finished, all.Held, all.Lasting = all.Finished || one.Finished, all.Held || one.Held, all.Lasting || one.Lasting
		if all.WaitMS == 0 || (one.WaitMS > 0 && one.WaitMS < all.WaitMS) {
			all.WaitMS = one.WaitMS
		}
	}
	return all, err
}

// ReturnToRest undoes what it can, and says whether the page then shows what it did at MarkRest.
func (p *Page) ReturnToRest(ctx context.Context) (bool, error) {
	return guard(ctx, p, func(ctx context.Context) (bool, error) {
		// Closing a dialog hands the focus back to what opened it, which the last round takes away.
		for _, attempt := range []undoing{{}, {escape: true}, {insist: true}} {
			undo := func(ctx context.Context) error { return p.undo(ctx, attempt) }
			settled, err := p.try(ctx, func(ctx context.Context) error { return p.doStep(ctx, undo, true) }, undoMS, nil)
			if err != nil || !settled {
				return false, err
			}
			same, err := callEverywhere[bool](ctx, p, "isAtRest")
			if err != nil || !slices.Contains(same, false) {
				return err == nil, err
			}
		}
		return false, nil
	})
}

// undoing is one attempt. escape presses that key first, and insist is as undoTrial in scripts/rest.js takes it.
type undoing struct{ escape, insist bool }

func (p *Page) undo(ctx context.Context, how undoing) error {
	if how.escape {
		if err := p.press(ctx, "Escape"); err != nil {
			return err
		}
	}
	if _, err := callEverywhere[struct{}](ctx, p, "undoTrial", how.insist); err != nil || p.display.touch {
		return err
	}
	return p.mouse(ctx, moved(offPage))
}
