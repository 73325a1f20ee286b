package explore

import (
	"context"
	"fmt"
	"slices"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/explore/grid"
	"github.com/vernier/vernier/client/explore/plan"
	"github.com/vernier/vernier/client/ledger"
)

// Explorer is one command at work on a project. Its methods are not for concurrent use.
type Explorer struct {
	*records
	ledger   *ledger.Ledger
	service  *client.Client
	composer composer
	renderer string
	browsers int

	pages       memo[string, *grid.Page]
	aloneHashes memo[filmKey, string]
}

// Open reads what has been explored so far. It needs no service.
func Open(l *ledger.Ledger) (*Explorer, error) {
	status, err := l.Status()
	if err != nil {
		return nil, err
	}
	e := &Explorer{ledger: l}
	if e.records, err = readRecords(l, status); err != nil {
		return nil, err
	}
	e.composer = gridComposer{e}
	if e.settings.Compose != "" {
		e.composer = pageComposer{e}
	}
	return e, nil
}

// Connect gives a service to draw with.
type Connect func(context.Context) (*client.Client, error)

func (e *Explorer) connect(ctx context.Context, connect Connect) (err error) {
	if e.service, err = connect(ctx); err != nil {
		return err
	}
	info, err := e.service.Info(ctx)
	if err == nil {
		e.renderer, e.browsers = info.Chromium+" "+info.Fonts+info.InResults().GPU, max(1, info.Limits.Browsers)
	}
	return err
}

// Options says how to explore.
type Options struct {
	Count       int
	Seed        uint64
	LeastTested bool
	// Surveyed and Judged are told of each step. Either may be nil.
	Surveyed func(done, total int)
	Judged   func(Composition)
}

func mistakef(format string, args ...any) error {
	return &ledger.Mistake{Message: fmt.Sprintf(format, args...)}
}

// Run judges compositions, and records each as it comes. It judges none if fewer than two parts are in reach.
func (e *Explorer) Run(ctx context.Context, connect Connect, options Options) error {
	var ids []string
	for _, subject := range e.status.Project.Subjects {
		ids = append(ids, subject.ID)
	}
	if len(ids) < 2 {
		return mistakef("exploring puts subjects together, and the project has only one; add more to %s", ledger.ProjectFile)
	}
	if err := e.connect(ctx, connect); err != nil {
		return err
	}
	activity, err := e.ledger.Begin("explore")
	if err != nil {
		return err
	}
	defer activity.End()
	if err := e.survey(ctx, ids, options.Surveyed); err != nil {
		return err
	}
	tally, run := e.tally(), 1
	if len(e.past) > 0 {
		run = e.past[len(e.past)-1].Run + 1
	}
	choose := tally.history.Next
	if options.LeastTested {
		choose = tally.history.LeastTested
	}
	activity.Total = options.Count
	for ; activity.Done < options.Count && tally.history.InReach() >= 2; activity.Done++ {
		if err := activity.Publish(); err != nil {
			return err
		}
		c, err := e.judge(ctx, e.arrange(choose(options.Seed), ids))
		if err != nil {
			return err
		}
		c.Run, c.Cursor = run, tally.history.Cursor
		if err := e.add(c); err != nil {
			return err
		}
		if tally.count(c); options.Judged != nil {
			options.Judged(c)
		}
	}
	return nil
}

// arrange makes every slot large enough for the largest part.
func (e *Explorer) arrange(p plan.Plan, ids []string) Arrangement {
	a := Arrangement{Seed: p.Seed}
	for slot, number := range p.Parts {
		a.Slots[slot] = ids[number]
	}
	a.Slot = e.slotSizeFor(a)
	return a
}

func (e *Explorer) slotSizeFor(a Arrangement) api.Size {
	growth := 1
	for _, id := range a.Parts() {
		growth = max(growth, e.parts[id].growth())
	}
	size := e.settings.scaledSlotSize(growth)
	return api.Size{Width: size.X, Height: size.Y}
}

// Replay judges one arrangement, and records nothing of it.
func (e *Explorer) Replay(ctx context.Context, connect Connect, a Arrangement) (Composition, error) {
	for _, slot := range a.filled() {
		row, err := e.status.Find(a.Slots[slot])
		if err != nil {
			return Composition{}, err
		}
		a.Slots[slot] = row.ID
		if slices.Index(a.Slots[:], row.ID) != slot {
			return Composition{}, mistakef("%s is given twice; a composition has each part once", row.ID)
		}
	}
	if len(a.filled()) < 2 {
		return Composition{}, mistakef("a composition needs 2 to %d parts; give --replay once for each", grid.Slots)
	}
	if err := e.connect(ctx, connect); err != nil {
		return Composition{}, err
	}
	if err := e.survey(ctx, a.Parts(), nil); err != nil {
		return Composition{}, err
	}
	for _, id := range a.Parts() {
		if why := e.parts[id].Why; why != "" {
			return Composition{Arrangement: a, Outcome: Unjudged, Why: id + " is out of reach: " + why}, nil
		}
	}
	if a.Slot == (api.Size{}) {
		a.Slot = e.slotSizeFor(a)
	}
	return e.judge(ctx, a)
}
