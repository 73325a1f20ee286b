package ledger

import (
	"database/sql"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/canonical"
)

// keptResults is how many fingerprints of a cell keep their result, so that undoing an edit or going back
// to a branch needs no run.
const keptResults = 4

// Result is a check's answer as the lock file holds it: a reading that is in order keeps only its numbers.
type Result struct {
	Verdict api.Verdict `json:"verdict"`
	At      time.Time   `json:"at"`
	Fingerprint
	ElapsedMS int64         `json:"elapsed_ms"`
	Reason    *api.Reason   `json:"reason,omitempty"`
	Readings  []api.Reading `json:"readings"`
}

// Detail is the rest of a result, which only the machine that ran it has.
type Detail struct {
	Readings []api.Reading `json:"readings,omitempty"`
	Notes    []string      `json:"notes,omitempty"`
	Evidence []Picture     `json:"evidence,omitempty"`
	// Screenshots are those that are not the same as their baselines.
	Screenshots []Screenshot `json:"screenshots,omitempty"`
}

// cellKey is a subject's id and a check's name.
type cellKey struct{ subject, name string }

// withoutDetail keeps only the numbers of the readings that are in order.
func withoutDetail(readings []api.Reading) []api.Reading {
	readings = slices.Clone(readings)
	for i := range readings {
		if r := &readings[i]; r.Verdict != api.Fail && r.Verdict != api.NoVerdict {
			r.Message, r.Where, r.Items = "", nil, nil
		}
	}
	return readings
}

// reading is nil if the result has none for the rule.
func (r *Result) reading(rule string) *api.Reading {
	if at := slices.IndexFunc(r.Readings, func(r api.Reading) bool { return r.Rule == rule }); at >= 0 {
		return &r.Readings[at]
	}
	return nil
}

// agreesWith reports whether two results of one fingerprint differ only in their noise.
func (r *Result) agreesWith(other *Result) bool {
	return r == other || r != nil && other != nil && r.Fingerprint == other.Fingerprint && r.Verdict == other.Verdict &&
		slices.EqualFunc(r.Readings, other.Readings, func(a, b api.Reading) bool {
			inOrder := a.Verdict != api.Fail && a.Verdict != api.NoVerdict
			return a.Rule == b.Rule && a.Verdict == b.Verdict && a.Unexamined == b.Unexamined && a.LeftOut == b.LeftOut &&
				(inOrder || string(canonical.JSON(a)) == string(canonical.JSON(b)))
		})
}

// saveResult keeps a result, unless a later one of the same fingerprint is there.
func saveResult(tx *sql.Tx, key cellKey, result *Result, files FileSet, detail Detail) error {
	if err := saveFileSet(tx, files); err != nil {
		return err
	}
	identity := []any{key.subject, key.name, result.Files, result.Options, result.RuleVersion, result.Renderer, result.At.UnixMilli()}
	const deleteEarlier = `DELETE FROM results WHERE (subject, name, files, options, rule_version, renderer) = (?, ?, ?, ?, ?, ?) AND at < ?`
	if _, err := tx.Exec(deleteEarlier, identity...); err != nil {
		return err
	}
	row := append(identity, string(canonical.JSON(result)), string(canonical.JSON(detail)))
	if _, err := tx.Exec(`INSERT OR IGNORE INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`, row...); err != nil {
		return err
	}
	_, err := tx.Exec(`DELETE FROM results WHERE rowid IN (SELECT rowid FROM results WHERE subject = ? AND name = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)`,
		key.subject, key.name, keptResults)
	return err
}

func saveFileSet(tx *sql.Tx, files FileSet) error {
	_, err := tx.Exec(`INSERT OR IGNORE INTO file_sets VALUES (?, ?)`, files.Digest(), string(canonical.JSON(files)))
	return err
}

// Detail gives a cell's readings in full, with its notes and pictures. For a result that came from the lock file,
// it has the readings as they stand there.
func (l *Ledger) Detail(cell *Cell) (Detail, error) {
	var detail Detail
	result := cell.Result
	if result == nil {
		return detail, nil
	}
	var text []byte
	err := l.db.QueryRow(`SELECT detail FROM results WHERE (subject, name, files, options, rule_version, renderer, at) = (?, ?, ?, ?, ?, ?, ?)`,
		cell.Subject.ID, cell.Check.Name, result.Files, result.Options, result.RuleVersion, result.Renderer, result.At.UnixMilli()).Scan(&text)
	if err == nil {
		err = json.Unmarshal(text, &detail)
	} else if errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	if detail.Readings == nil {
		detail.Readings = result.Readings
	}
	return detail, err
}
