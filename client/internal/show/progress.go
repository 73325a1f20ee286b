package show

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/vernier/vernier/client/internal/describe"
	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/internal/terminal"
	"github.com/vernier/vernier/client/ledger"
)

// GateProgress is a bar on a terminal, and elsewhere a line for each cell.
type GateProgress struct {
	*Console
	bar    *terminal.Progress
	hasBar bool
	due    atomic.Pointer[time.Time] // when the gate should end
	said   map[string]bool           // errors, which many cells may share
}

// NewGateProgress shows nothing until the first Update.
func NewGateProgress(console *Console) *GateProgress {
	return &GateProgress{Console: console, said: map[string]bool{}}
}

// Said says whether an error has been printed already.
func (p *GateProgress) Said(err error) bool { return p.said[err.Error()] }

// Update takes the gate's word that it has begun, or that one more cell is done.
func (p *GateProgress) Update(progress ledger.Progress) {
	if progress.Cell == nil {
		p.bar = p.Progress("gate", progress.Total)
		p.hasBar = p.bar.ShowRemaining("gate", progress.Total, p.left)
		return
	}
	p.due.Store(new(time.Now().Add(progress.Remaining)))
	p.bar.Advance()
	cell, label, unexamined := progress.Cell, stateLabels[progress.Cell.State], progress.Cell.Unexamined
	if progress.Err != nil {
		label, unexamined = stateLabels[ledger.NotRun], ""
	}
	if !p.hasBar || progress.Err != nil || !cell.State.Holds() {
		p.Stderr.Linef("[%d/%d] %s", progress.Done, progress.Total,
			describe.Join("  ", label, cell.Subject.ID, cell.Check.Name, unexamined, terminal.Remaining(progress.Remaining)))
	}
	if progress.Err != nil && !p.Said(progress.Err) && !errors.Is(progress.Err, context.Canceled) {
		p.said[progress.Err.Error()] = true
		p.Complain(exit.Explain(progress.Err))
	}
}

func (p *GateProgress) left() time.Duration {
	if due := p.due.Load(); due != nil {
		return max(time.Until(*due), time.Second)
	}
	return 0
}

// Stop takes the bar off the screen.
func (p *GateProgress) Stop() {
	if p.bar != nil {
		p.bar.Stop()
	}
}
