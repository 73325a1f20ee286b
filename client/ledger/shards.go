package ledger

import (
	"bytes"
	"path/filepath"

	"github.com/vernier/vernier/client/internal/canonical"
	"github.com/vernier/vernier/client/internal/output"
)

// WriteShard writes the snapshot that follows a run to a file for MergeShards. The file also says which results of
// unwatched subjects are the run's own: the others in it came from the lock file or from earlier runs.
func (l *Ledger) WriteShard(run *Run, path string) error {
	k, err := run.Status.snapshot(nil)
	if err != nil {
		return err
	}
	for cell := range run.Status.AllCells() {
		if cell.Subject.Unwatched() && run.Status.survey.justRun[cell.key()] {
			locked := k.Subjects[cell.Subject.ID].Checks[cell.Check.Name]
			locked.Result, locked.JustRun = cell.Result, true
		}
	}
	return output.Write(path, bytes.NewReader(layOut(canonical.JSON(k))), []string{filepath.Join(l.Dir, ProjectFile), l.lockPath()})
}

// MergeShards is Merge, and then the status as one gate would have ended with. The shards are that gate, so what they
// ran of an unwatched subject is current in this status, and in no later one.
func (l *Ledger) MergeShards(paths ...string) (*Status, error) {
	shards, err := l.merge(paths)
	if err != nil {
		return nil, err
	}
	s, err := l.survey()
	if err != nil {
		return nil, err
	}
	s.justRun = map[cellKey]bool{}
	for _, shard := range shards {
		for key, speaking := range s.results {
			cell := shard.subject(key.subject).Checks[key.name]
			if cell != nil && cell.JustRun && cell.Result != nil && cell.Result.At.Equal(speaking.At) {
				s.justRun[key] = true
			}
		}
	}
	return s.status(), nil
}
