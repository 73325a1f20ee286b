package ledger

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/canonical"
)

// GateOptions says what a gate runs. The zero value runs every cell that is not current.
type GateOptions struct {
	Choice
	// All runs current cells too.
	All bool
	// Jobs fixes how many requests are out at once. At 0 the gate finds how many the service takes.
	Jobs int
	// Progress is called before the first cell and after each, never from two goroutines at once.
	Progress func(Progress)
	// Say is told of the work before the cells: a server that is started, and the routes that a crawl finds and loses.
	Say func(sentence string)
}

// Progress is how far a gate has come.
type Progress struct {
	Done, Total int
	Remaining   time.Duration // 0 while there is nothing to go by
	Cell        *Cell         // as it stands after its run; nil before the first
	Err         error         // why that run gave no result
}

// Run is what came of a gate.
type Run struct {
	// Status is the whole ledger afterwards.
	Status *Status
	Choice Choice
	// Chosen are the cells of the choice, as they stand in Status.
	Chosen []*Cell
	// Due is how many of them had to run, and Ran how many gave a result.
	Due, Ran int
	// Lowered counts the ceilings of debt that fell, or were paid off.
	Lowered int
	// Trouble is why some cells gave no result, or why the service could not vouch for the current ones.
	Trouble error
}

// AsRun presents a status as a gate over the choice that had nothing to run.
func (s *Status) AsRun(choice Choice) (*Run, error) {
	chosen, err := choice.cells(s)
	return &Run{Status: s, Choice: choice, Chosen: chosen}, err
}

// Rows are the subjects that the run speaks for as wholes, reviews included. A shard, or a choice of checks, has none.
func (r *Run) Rows() []*Row {
	if !r.Choice.Partial() {
		return r.Status.Rows
	}
	var rows []*Row
	for _, cell := range r.Chosen {
		if r.Choice.Shard.Count == 0 && len(r.Choice.Checks) == 0 {
			rows = append(rows, r.Status.Row(cell.Subject.ID))
		}
	}
	return slices.Compact(rows)
}

// Holds reports whether the whole gate holds, which a partial run never shows.
func (r *Run) Holds() bool { return !r.Choice.Partial() && r.Stage() == Approved }

// Stage is that of the project or, after a partial run, of the chosen part.
func (r *Run) Stage() Stage {
	stage := r.Status.Stage()
	if r.Choice.Partial() {
		stage = r.stageOfChosenCells()
	}
	if stage == Approved && r.Trouble != nil {
		return Unproven
	}
	return stage
}

func (r *Run) stageOfChosenCells() Stage {
	stages := map[Stage]bool{Failing: len(r.Status.Problems) > 0}
	for _, row := range r.Rows() {
		stages[row.Stage] = true
	}
	for _, cell := range r.Chosen {
		switch {
		case cell.State == Fail:
			stages[Failing] = true
		case !cell.State.Holds():
			stages[Unproven] = true
		}
	}
	for _, stage := range []Stage{Failing, Unproven} {
		if stages[stage] {
			return stage
		}
	}
	return Approved
}

// Headline is the verdict in capitals. It says that the gate fails only if something has failed.
func (r *Run) Headline() string {
	verdict := map[Stage]string{Approved: "GATE HOLDS", Failing: "GATE FAILS", Unproven: "GATE UNPROVEN"}[r.Stage()]
	if !r.Choice.Partial() {
		return verdict
	}
	scope := "partial run of " + Count(len(r.Chosen), "cell") + ": " + r.Choice.String()
	if r.Stage() == Approved {
		return "NO VERDICT ON THE GATE (" + scope + "; this part is in order)"
	}
	return verdict + " (" + scope + ")"
}

// Gate runs what is not current, cheapest first, and records each result as it comes.
// An error means that the project or its records could not be used. A service that could not is the run's Trouble.
func (l *Ledger) Gate(ctx context.Context, service *client.Client, options GateOptions) (*Run, error) {
	return l.GateWith(ctx, func(context.Context) (*client.Client, error) { return service, nil }, options)
}

// GateWith is Gate for a service that is costly to reach: it connects once the project has been read without a mistake.
func (l *Ledger) GateWith(ctx context.Context, connect func(context.Context) (*client.Client, error), options GateOptions) (*Run, error) {
	if l.unwritable != nil {
		return nil, l.unwritable
	}
	s, err := l.survey()
	if err != nil {
		return nil, err
	}
	run := &Run{Status: s.status(), Choice: options.Choice}
	crawls := options.dueCrawls(run.Status)
	run.Chosen, err = options.cells(run.Status)
	if err != nil && len(crawls) == 0 { // a crawl may yet find what was chosen
		return nil, err
	}
	r := newRunner(l, options)
	defer r.servers.stop()
	seen, trouble := r.askAboutService(ctx, connect)
	if trouble == nil {
		trouble = r.crawlAll(ctx, run.Status.Project, crawls)
	}
	if trouble != nil {
		run.Due, run.Trouble = len(filter(run.Chosen, options.due)), trouble
		return run, nil
	}
	seen.Seen = forcedAfter(s.service.Seen, seen.Seen)
	if _, err := l.db.Exec(`REPLACE INTO service VALUES (1, ?)`, string(canonical.JSON(seen))); err != nil {
		return nil, l.explainStorage(err)
	}
	if !seen.sameAs(s.service) || len(crawls) > 0 {
		if err := run.refresh(l, nil); err != nil {
			return nil, err
		}
	}
	due := filter(run.Chosen, options.due)
	if err := requireOffered(run.Chosen, seen); err != nil {
		return nil, err
	}
	run.Due = len(due)
	if run.Due > 0 {
		if err := r.run(ctx, run.Status, due); err != nil {
			return nil, l.explainStorage(err)
		}
		run.Ran, run.Trouble = len(r.justRun), r.trouble
		run.Status, run.Chosen = nil, nil // a large project's should not be in memory twice
		if err := cmp.Or(l.tidy(), run.refresh(l, r.justRun)); err != nil {
			return nil, err
		}
	}
	run.Lowered, err = l.lowerCeilings(run.Status)
	if err == nil && run.Lowered > 0 {
		err = run.refresh(l, r.justRun)
	}
	return run, err
}

// refresh looks at the files again, so that one edited during the run leaves its cells stale.
func (r *Run) refresh(l *Ledger, justRun map[cellKey]bool) error {
	s, err := l.survey()
	if err != nil {
		return err
	}
	s.justRun = justRun
	r.Status = s.status()
	r.Chosen, err = r.Choice.cells(r.Status)
	return err
}

// sameAs reports whether the results that were current for another service still are.
func (s Service) sameAs(other Service) bool {
	for name, facts := range other.Checks {
		if s.Checks[name].RuleVersion != facts.RuleVersion {
			return false
		}
	}
	return s.Renderer == other.Renderer && len(s.Checks) == len(other.Checks)
}

// due is false for a current failure: running until it passes proves nothing. A missing verdict is tried again,
// unless all that it lacks is a person's ruling.
func (o GateOptions) due(cell *Cell) bool {
	if o.All || !cell.Current() || cell.Quarantined() {
		return true
	}
	unfinished := len(filter(cell.Result.Readings, func(r api.Reading) bool { return r.Verdict == api.NoVerdict }))
	return cell.State == NoVerdict && (unfinished == 0 || unfinished > len(cell.NeedsRuling()))
}

// requireOffered refuses a cell whose check the service does not have.
func requireOffered(cells []*Cell, service Service) error {
	for _, cell := range cells {
		if _, known := service.Checks[cell.Check.Kind]; !known {
			return mistakeAt(cell.Check.Line, "the service has no check %q; use one of %s, or say which it is, as in {check: smoke}",
				cell.Check.Kind, strings.Join(slices.Sorted(maps.Keys(service.Checks)), ", "))
		}
	}
	return nil
}
