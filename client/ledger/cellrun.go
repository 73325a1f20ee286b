package ledger

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
)

// cellRun is what came of sending one cell to the service.
type cellRun struct {
	cell   *Cell
	answer *api.Result
	files  FileSet
	took   time.Duration
	err    error // with no secret in it

	baselines sentBaselines
}

// editedMeanwhile stands for the digest of an input that was written to during a run, even if it is now as it was.
const editedMeanwhile = "edited"

// runCell asks the service about a cell, and notes the files that the answer rests on.
func runCell(ctx context.Context, service *client.Client, status *Status, cell *Cell) *cellRun {
	ran := &cellRun{cell: cell}
	project, subject := status.Project.For(cell.Subject), cell.Subject
	request, err := subject.Request(*cell.Check)
	if err == nil {
		ran.baselines, err = request.addBaselines(project, cell)
	}
	if err != nil {
		ran.err = err
		return ran
	}
	var known []string
	if cell.Result != nil {
		known = slices.Sorted(maps.Keys(status.Files(cell.Result.Files).Loaded))
	}
	dates := project.inputDates(subject)
	before := newDisk(project)
	inputs := before.inputsOf(subject)
	// A file with a rival is rare. The result rests on the rival too, so the run is repeated with it read beforehand.
	const mostRounds = 3
	for range mostRounds {
		ran.files = FileSet{Loaded: map[string]string{}, Inputs: inputs, Options: request.files}
		complete := ran.ask(ctx, service, request, before, known)
		if complete {
			break
		}
		known, before = append(known, slices.Sorted(maps.Keys(ran.files.Loaded))...), newDisk(project)
	}
	for name, date := range project.inputDates(subject) {
		if !date.Equal(dates[name]) {
			ran.files.Inputs[name] = editedMeanwhile
		}
	}
	return ran
}

// ask sends the request, and fills in the answer and the files that it loaded. They are complete unless one has
// a rival that was not seen on disk beforehand.
func (ran *cellRun) ask(ctx context.Context, service *client.Client, request Request, before *disk, known []string) (complete bool) {
	cell, project := ran.cell, before.project
	if cell.Subject.File != "" {
		ran.files.Loaded[cell.Subject.Path()] = before.upload(cell.Subject.Path())
	}
	seen := map[string]string{}
	for _, name := range append(slices.Collect(maps.Keys(ran.files.Loaded)), known...) {
		for _, rival := range before.rivalsOf(name) {
			seen[rival] = before.upload(rival)
		}
	}

	began := time.Now()
	answer, err := service.Check(ctx, cell.Check.Kind, request.Body, append(ran.baselines.uploads(), project.Needed(known...))...)
	ran.answer, ran.took = answer, time.Since(began)
	if err != nil {
		ran.err = explainRefusal(err, cell, request)
		return true
	}
	ran.takeBaselinesFrom(answer, request)
	request.concealIn(answer)
	after := newDisk(project)
	for _, file := range answer.Loaded {
		switch {
		case (file.Missing || file.Route) && after.upload(file.Path) == withheld:
			ran.files.Loaded[file.Path] = withheld
		case file.Path != "":
			// The service's digests are of the bytes that it judged, whatever has become of the files since.
			ran.files.Loaded[file.Path] = file.SHA256[:min(len(file.SHA256), digestLength)]
		}
	}
	for _, rival := range after.unknownRivals(ran.files) {
		digest, read := seen[rival]
		if !read {
			return false
		}
		ran.files.Loaded[rival] = digest
	}
	return true
}

func (p *Project) inputDates(subject *Subject) map[string]time.Time {
	dates := map[string]time.Time{}
	for _, name := range p.inputFiles(subject) {
		if info, err := os.Stat(filepath.Join(p.Dir, name)); err == nil {
			dates[name] = info.ModTime()
		}
	}
	return dates
}

// explainRefusal hides the secrets in a problem, and points options that the service refuses back at their line.
func explainRefusal(err error, cell *Cell, request Request) error {
	problem, ok := errors.AsType[*api.Problem](err)
	if !ok {
		return err
	}
	problem.Detail = request.Conceal(problem.Detail)
	if problem.Code == api.Invalid {
		return mistakeAt(cell.Check.Line, "%s: %s", cell.Check.Name, problem.Detail)
	}
	return problem
}

// record saves what came of a run, and returns the cell as it stands afterwards.
func (l *Ledger) record(status *Status, ran *cellRun) (*Cell, error) {
	cell := *ran.cell
	at := l.stamp()
	if cell.Result != nil {
		at = forcedAfter(cmp.Or(status.survey.lastRun[cell.key()], cell.Result.At), at) // a clock that is behind must not let the older result win
	}
	result, detail, attempt := &Result{At: at}, Detail{}, Attempt{}
	if ran.err == nil {
		result.Fingerprint = Fingerprint{
			ran.files.Digest(), status.Project.optionsDigest(cell.Subject, cell.Check),
			ran.answer.RuleVersion, describeRenderer(ran.answer.Renderer),
		}
		result.Verdict, result.Reason, result.ElapsedMS, result.Readings = ran.answer.Verdict, ran.answer.Reason, ran.answer.ElapsedMS, ran.answer.Readings
		attempt, detail.Notes = attemptOf(result), ran.answer.Notes
		if err := l.savePicturesOf(ran, &detail); err != nil {
			return nil, err
		}
	} else {
		attempt = Attempt{At: at, Verdict: Errored, Summary: ran.err.Error()}
		if !cell.Current() {
			return &cell, l.write(func(tx *sql.Tx) error { return saveAttempt(tx, cell.key(), attempt) })
		}
		// The result that this run was to replace must not go on speaking for the cell.
		result.Fingerprint, ran.files = cell.Result.Fingerprint, status.Files(cell.Result.Files)
		result.Verdict, result.Reason = api.NoVerdict, &api.Reason{Code: api.Internal, Message: ran.err.Error()}
		if problem, ok := errors.AsType[*api.Problem](ran.err); ok {
			result.Reason.Code = problem.Code
		}
	}
	if cell.Quarantined() && cell.Current() {
		// A run that broke off has loaded fewer files, and is a retry all the same.
		if files, agree := status.Files(cell.Result.Files).joined(ran.files); agree {
			notes := cell.keepFailuresIn(result)
			if notes != nil {
				detail.Notes, ran.files, result.Files = append(detail.Notes, notes...), files, files.Digest()
			}
		}
	}
	detail.Readings, result.Readings = result.Readings, withoutDetail(result.Readings)
	if !cell.Current() || cell.Result.Fingerprint != result.Fingerprint {
		cell.Rulings = nil
	}
	cell.Result, cell.Changes, cell.Settled = result, nil, nil
	cell.judge(status.survey.today())
	return &cell, l.write(func(tx *sql.Tx) error {
		if err := status.survey.keepReplacement(tx, cell.key()); err != nil {
			return err
		}
		return cmp.Or(saveResult(tx, cell.key(), result, ran.files, detail), saveAttempt(tx, cell.key(), attempt))
	})
}

// keepFailuresIn carries the failures of rules outside quarantine into a later result of the same files, and
// returns a note if it did. A quarantined cell runs again and again, and one lucky run would otherwise bury them.
func (c *Cell) keepFailuresIn(later *Result) []string {
	var kept []string
	for _, reading := range c.Result.Readings {
		quarantined := slices.ContainsFunc(c.Waivers, func(w Waiver) bool { return w.Quarantine && w.covers(reading.Rule) })
		again := later.reading(reading.Rule)
		if reading.Verdict != api.Fail || quarantined || again != nil && again.Verdict == api.Fail {
			continue
		}
		if again == nil {
			later.Readings = append(later.Readings, reading)
		} else {
			*again = reading
		}
		kept = append(kept, reading.Rule)
	}
	if len(kept) == 0 {
		return nil
	}
	if later.Verdict != api.NoVerdict {
		later.Verdict = api.Fail
	}
	return []string{strings.Join(kept, ", ") + " failed in an earlier attempt on these same files, and a retry does not undo that; mend it, or quarantine it too"}
}
