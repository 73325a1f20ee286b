package states

import (
	"context"
	"math"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/scene"
)

// mostRefusals is how many states in a row may turn out to need a load of their own before the rest get one unasked.
const mostRefusals = 3

// SharedLoad is one load of a whole page, in which the states that were found take turns. It is loaded again
// whenever one leaves a trace. A nil one shares nothing.
type SharedLoad struct {
	// Prepare, if set, gets each load while it is at rest.
	Prepare func(scene.Holder) error

	job      scene.Job
	subject  api.Scene
	page     scene.Trier // nil between loads
	readyMS  float64     // how long the page had been left alone at rest
	refusals int
}

// NewSharedLoad is nil for a scene, whose loads are cheap and whose motion is its point, and for states that a request names.
func NewSharedLoad(job scene.Job, subject api.Scene, options api.Exploring) *SharedLoad {
	view := subject.View
	if !scene.IsWholePage(subject) || options.States != nil || view.Clock == api.ClockReal || view.FullPage || view.Selector != "" {
		return nil
	}
	return &SharedLoad{job: job, subject: subject}
}

// Adopt takes over a page that has shown all its controls and is at rest, and says whether it did. The caller may go on using it.
func (l *SharedLoad) Adopt(ctx context.Context, opened scene.Scene) (bool, error) {
	page, canTry := opened.(scene.Trier)
	if l == nil || !canTry {
		return false, nil
	}
	l.page, l.readyMS = page, math.Inf(1)
	if _, _, err := Settle(ctx, page, 0); err != nil { // scrolling back to the top may have set a bar moving
		return true, err
	}
	return true, page.MarkRest(ctx)
}

// Holds says whether a page is the shared one.
func (l *SharedLoad) Holds(page scene.Page) bool {
	return l != nil && l.page != nil && page == scene.Page(l.page)
}

// Close closes the page, which makes room for another load.
func (l *SharedLoad) Close() {
	if l != nil && l.page != nil {
		l.page.Close()
		l.page = nil
	}
}

// Enter takes the page into a state, as scene.Trier's Try does. It gives nil, with the page closed, if the state needs a load of its own.
func (l *SharedLoad) Enter(ctx context.Context, s State, limitMS float64, hold func(scene.Page) error) (scene.Holder, error) {
	if l == nil || l.refusals == mostRefusals {
		l.Close()
		return nil, nil
	}
	if err := l.comeToRest(ctx, s.ReadyMS); err != nil {
		return nil, err
	}
	l.page.NameState(s.Name)
	settled, err := l.page.Try(ctx, s.Steps, limitMS, func() error {
		if hold == nil {
			return nil
		}
		return hold(l.page)
	})
	if settled && err == nil {
		l.refusals = 0
		return l.page, nil
	}
	l.Close()
	if IsMissed(Missed(err)) { // what was done to the page before may be why
		return nil, nil
	}
	l.refusals++
	return nil, err
}

func (l *SharedLoad) comeToRest(ctx context.Context, readyMS float64) error {
	if l.page != nil && l.readyMS >= readyMS {
		if back, err := l.page.ReturnToRest(ctx); back || (err != nil && !IsMissed(Missed(err))) {
			return err
		}
	}
	l.Close()
	page, err := openAs[scene.Trier](ctx, l.job, l.subject, readyMS, errNoPage)
	if err != nil {
		return err
	}
	l.page, l.readyMS = page, readyMS
	if l.Prepare != nil {
		if err := l.Prepare(page); err != nil {
			return err
		}
	}
	return page.MarkRest(ctx)
}
