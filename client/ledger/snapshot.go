package ledger

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/internal/canonical"
)

// LooserError refuses a snapshot that would make a loosening the new normal without a reason.
type LooserError struct{ Problems []Problem }

func (e *LooserError) Error() string {
	lines := []string{"no snapshot was written"}
	for _, problem := range e.Problems {
		lines = append(lines, problem.String())
	}
	return strings.Join(lines, "\n")
}

// Snapshot writes the lock file or, given a path, the same to that file. The same records give the same bytes.
func (l *Ledger) Snapshot(path string) error {
	return l.editLock(cmp.Or(path, l.lockPath()), func(status *Status) (*lock, error) { return status.snapshot(nil) })
}

func (s *Status) snapshot(accepted []Acceptance) (*lock, error) {
	if problems := s.ratchetProblems(); len(problems) > len(accepted) {
		return nil, &LooserError{problems}
	}
	old := s.survey.lock
	k := &lock{Version: lockVersion, Accepted: slices.Concat(old.Accepted, accepted), Subjects: map[string]*lockedSubject{}}
	k.Crawls = s.Project.crawlsOnRecord()
	slices.SortStableFunc(k.Accepted, func(a, b Acceptance) int { return strings.Compare(a.Change, b.Change) })
	used := map[string]CheckFacts{}
	for _, row := range s.Rows {
		k.Subjects[row.ID] = s.lockedSubject(row)
		for _, check := range row.Subject.Checks {
			if facts, known := s.Service.Checks[check.Kind]; known {
				used[check.Kind] = facts
			}
		}
	}
	if s.Service.Renderer != "" {
		k.Service = Service{old.Service.Seen, s.Service.Renderer, used}
		if string(canonical.JSON(k.Service)) != string(canonical.JSON(old.Service)) {
			k.Service.Seen = s.Service.Seen
		}
	}
	return k, nil
}

func (s *Status) lockedSubject(row *Row) *lockedSubject {
	locked := &lockedSubject{
		Source: row.Subject.Source(), Inputs: row.Subject.Inputs, NeedsReview: row.Subject.Reviews,
		Waivers: filter(s.survey.lock.subject(row.ID).Waivers, func(w Waiver) bool { return row.Checks[w.Check] != nil }),
		Checks:  map[string]*lockedCell{}, Files: map[string]FileSet{},
	}
	keep := func(digest string) {
		if set, known := s.survey.sets[digest]; known {
			locked.Files[digest] = set
		}
	}
	locked.Debts, _ = row.debtsNow()
	for _, cell := range row.Cells {
		result := cell.Result
		if earlier := s.survey.lock.result(cell.key()); earlier.agreesWith(result) {
			result = earlier // running again leaves no trace in the diff
		}
		locked.Checks[cell.Check.Name] = &lockedCell{Check: cell.Check.Kind, Options: cell.Check.Options, Result: result}
		if result != nil {
			keep(result.Files)
			locked.Reviews = append(locked.Reviews, latestOfEach(filter(s.survey.reviews[row.ID], func(r Review) bool {
				return r.Check == cell.Check.Name && r.Result == result.Digest()
			}))...)
		}
	}
	for _, latest := range row.Reviews {
		locked.Reviews = append(locked.Reviews, latest.Review)
		keep(latest.Files)
	}
	slices.SortFunc(locked.Reviews, func(a, b Review) int { return strings.Compare(a.replacementKey(), b.replacementKey()) })
	return locked
}

// Merge takes in the results and reviews of other snapshots, such as those of shards: files, or folders with a lock file.
// If one cannot be read, none is taken.
func (l *Ledger) Merge(paths ...string) error {
	_, err := l.merge(paths)
	return err
}

func (l *Ledger) merge(paths []string) (others []*lock, _ error) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			path = filepath.Join(path, LockFile)
		}
		other, err := readLockAt(path, path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, &Mistake{File: path, Message: "there is no such file; leave out a shard that never reported, and its cells stay not run"}
		} else if err != nil {
			return nil, err
		}
		others = append(others, other)
	}
	if _, err := l.readLock(); err != nil {
		return nil, err
	}
	for _, other := range others {
		if err := l.adoptCrawls(other); err != nil {
			return nil, err
		}
	}
	return others, l.write(func(tx *sql.Tx) error {
		for _, other := range others {
			if err := saveLockedRecords(tx, other); err != nil {
				return err
			}
		}
		return nil
	})
}

func saveLockedRecords(tx *sql.Tx, other *lock) error {
	if other.Service.Renderer != "" {
		if _, err := tx.Exec(`REPLACE INTO service SELECT 1, ?1 WHERE NOT EXISTS
			(SELECT 1 FROM service WHERE julianday(record ->> 'seen') >= julianday(?1 ->> 'seen'))`, string(canonical.JSON(other.Service))); err != nil {
			return err
		}
	}
	for id, subject := range other.Subjects {
		for _, review := range subject.Reviews {
			if err := saveReview(tx, id, review, subject.Files[review.Files]); err != nil {
				return err
			}
		}
		for name, cell := range subject.Checks {
			if cell.Result == nil {
				continue
			}
			key, known := cellKey{id, name}, false
			err := saveResult(tx, key, cell.Result, subject.Files[cell.Result.Files], Detail{})
			if err == nil {
				err = tx.QueryRow(`SELECT count(*) > 0 FROM attempts WHERE (subject, name, at) = (?, ?, ?)`, id, name, cell.Result.At.UnixMilli()).Scan(&known)
			}
			if err == nil && !known {
				err = saveAttempt(tx, key, attemptOf(cell.Result))
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// Verify lists each way in which the lock file fails to describe the project as it is now. Recorded failures are
// none of them. The status is what the lock file alone says, as a fresh clone would see it.
func (l *Ledger) Verify() (differences []string, described *Status, err error) {
	local, err := l.Status()
	if err != nil {
		return nil, nil, err
	}
	k := local.survey.lock
	alone := newSurvey(local.Project, k, l.Now())
	alone.service, alone.disk = local.Service, local.survey.disk
	described = alone.status()
	if _, err := os.Stat(l.lockPath()); err != nil {
		return []string{"there is no " + LockFile}, described, nil
	}
	for _, loosening := range described.Loosenings() {
		differences = append(differences, firstFew(loosening.Subjects)+": "+loosening.Change)
	}
	for _, c := range local.Project.crawls {
		if record, there := k.Crawls[c.whole.ID]; !there || !c.isCurrent(local.Project, record) {
			differences = append(differences, c.whole.ID+": the snapshot does not have the routes of this build")
		}
	}
	for i, row := range described.Rows {
		differences = append(differences, rowDifferences(row, local.Rows[i], k.subject(row.ID))...)
	}
	return differences, described, nil
}

func rowDifferences(row, local *Row, locked *lockedSubject) []string {
	if locked.Source == "" {
		return []string{row.ID + ": the subject is not in the snapshot"}
	}
	var differences []string
	say := func(what, format string, args ...any) {
		differences = append(differences, fmt.Sprintf("%s %s: %s", row.ID, what, fmt.Sprintf(format, args...)))
	}
	for _, name := range slices.Sorted(maps.Keys(row.Checks)) {
		cell, here := row.Checks[name], local.Checks[name]
		changes := filter(cell.Changes, func(c Change) bool { return c.What != "unwatched" })
		switch {
		case cell.Result == nil:
			say(name, "the snapshot has no result")
		case len(changes) > 0:
			say(name, "%s", describeChanges(changes))
		case cell.State != here.State:
			say(name, "the snapshot says %s, and the ledger here says %s", cell.State.Words(), here.State.Words())
		}
	}
	for _, kind := range without(row.Subject.Reviews, locked.NeedsReview) {
		say(kind+" review", "the snapshot does not know that it is needed")
	}
	for _, review := range local.Reviews {
		sameReview := func(r Standing) bool { return r.replacementKey() == review.replacementKey() && r.At.Equal(review.At) }
		if review.Current && !slices.ContainsFunc(row.Reviews, sameReview) {
			say(review.Kind+" review", "that of %s is not in the snapshot", review.By)
		}
	}
	return differences
}
