package ledger

import (
	"database/sql"
	"fmt"
	"strings"
	"time"

	"github.com/vernier/vernier/client/api"
)

// What makes a cell flaky.
const (
	flakeWindow   = 14 * 24 * time.Hour
	flakeAttempts = 20
	flakePercent  = 5
)

// Errored is the verdict of an attempt that got no result from the service.
const Errored api.Verdict = "error"

// Attempt is one run of a cell, as the service answered it. None is ever deleted.
type Attempt struct {
	At          time.Time   `json:"at"`
	Fingerprint string      `json:"fingerprint"`
	Verdict     api.Verdict `json:"verdict"`
	ElapsedMS   int64       `json:"elapsed_ms"`
	Summary     string      `json:"summary,omitempty"` // the rules that failed, or why there is no verdict
}

// Flake describes the last 14 days of a cell that has both passed and failed on one fingerprint.
type Flake struct {
	Attempts int `json:"attempts"`
	Failures int `json:"failures"`
	// Flaky means that there were at least 20 attempts, of which 5% or more failed.
	Flaky bool `json:"flaky"`
}

func (f Flake) String() string {
	return fmt.Sprintf("%d of %d attempts in 14 days failed, and the same files have both passed and failed", f.Failures, f.Attempts)
}

func attemptOf(result *Result) Attempt {
	var failed []string
	for _, reading := range result.Readings {
		if reading.Verdict == api.Fail {
			failed = append(failed, reading.Rule)
		}
	}
	if result.Reason != nil {
		failed = append(failed, describeReason(result.Reason))
	}
	return Attempt{result.At, result.Digest(), result.Verdict, result.ElapsedMS, strings.Join(failed, ", ")}
}

func saveAttempt(tx *sql.Tx, key cellKey, a Attempt) error {
	_, err := tx.Exec(`INSERT INTO attempts VALUES (?, ?, ?, ?, ?, ?, ?)`,
		key.subject, key.name, a.At.UnixMilli(), a.Fingerprint, a.Verdict, a.ElapsedMS, a.Summary)
	return err
}

// Attempts lists a cell's attempts on this machine, the latest first.
func (l *Ledger) Attempts(cell *Cell) ([]Attempt, error) {
	var attempts []Attempt
	var a Attempt
	var at int64
	err := each(l.db, `SELECT at, fingerprint, verdict, elapsed_ms, summary FROM attempts WHERE subject = ? AND name = ? ORDER BY at DESC, rowid DESC`,
		[]any{cell.Subject.ID, cell.Check.Name}, []any{&at, &a.Fingerprint, &a.Verdict, &a.ElapsedMS, &a.Summary}, func() error {
			a.At = time.UnixMilli(at).UTC()
			attempts = append(attempts, a)
			return nil
		})
	return attempts, err
}

func (s *survey) addFlakes(records querier) error {
	s.flakes = map[cellKey]*Flake{}
	var key cellKey
	var flake Flake
	return each(records, `
		SELECT subject, name, sum(attempts), sum(failures) FROM (
			SELECT subject, name, count(*) AS attempts, sum(verdict = 'fail') AS failures, sum(verdict = 'pass') AS passes
			FROM attempts WHERE at >= ?1 AND (subject, name) IN (SELECT subject, name FROM attempts WHERE at >= ?1 AND verdict = 'fail')
			GROUP BY subject, name, fingerprint)
		GROUP BY subject, name HAVING max(failures > 0 AND passes > 0)`,
		[]any{s.now.Add(-flakeWindow).UnixMilli()}, []any{&key.subject, &key.name, &flake.Attempts, &flake.Failures}, func() error {
			flaky := flake.Attempts >= flakeAttempts && 100*flake.Failures >= flakePercent*flake.Attempts
			s.flakes[key] = &Flake{flake.Attempts, flake.Failures, flaky}
			return nil
		})
}
