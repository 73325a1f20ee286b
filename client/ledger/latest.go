package ledger

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"slices"
	"time"
)

// candidate is one of the results that a cell has had. That of the database is decoded only if it is chosen.
type candidate struct {
	Fingerprint
	at     int64 // Unix milliseconds
	result *Result
	record []byte
}

// addResults chooses the result that speaks for each cell, among the lock file's and the database's.
func (s *survey) addResults(records querier) error {
	var key, gathering cellKey
	var row candidate
	var stored []candidate
	err := each(records, `SELECT subject, name, files, options, rule_version, renderer, at, record FROM results ORDER BY subject, name`, nil,
		[]any{&key.subject, &key.name, &row.Files, &row.Options, &row.RuleVersion, &row.Renderer, &row.at, &row.record}, func() (err error) {
			if key != gathering {
				err = s.choose(gathering, stored)
				gathering, stored = key, stored[:0]
			}
			stored = append(stored, row)
			return err
		})
	if err != nil {
		return err
	}
	return s.choose(gathering, stored)
}

// choose takes the latest result that is current and that no later one has replaced, and else the latest of all.
func (s *survey) choose(key cellKey, stored []candidate) error {
	subject := s.project.Subject(key.subject)
	if subject == nil || subject.Check(key.name) == nil {
		return nil
	}
	var all []candidate
	if locked := s.results[key]; locked != nil {
		all = append(all, candidate{Fingerprint: locked.Fingerprint, at: locked.At.UnixMilli(), result: locked})
	}
	all = append(all, stored...)
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.at, a.at) })
	chosen := all[0]
	if slices.ContainsFunc(all, func(c candidate) bool { return c.Fingerprint != chosen.Fingerprint }) {
		for i, c := range all {
			replaced := func(later candidate) bool { return s.replaces(later.Fingerprint, c.Fingerprint) }
			if len(s.changesSince(c.Fingerprint, subject, subject.Check(key.name))) == 0 && !slices.ContainsFunc(all[:i], replaced) {
				chosen = c
				break
			}
		}
	}
	if chosen.at < all[0].at {
		s.lastRun[key] = time.UnixMilli(all[0].at).UTC()
	}
	if chosen.result != nil {
		return nil
	}
	s.results[key] = &Result{}
	return json.Unmarshal(chosen.record, s.results[key])
}

// replaces reports whether a later result judged what an earlier one did. The page may have loaded more files, or
// fewer, the second time; then the earlier result must not come back when one of the others is edited.
func (s *survey) replaces(later, earlier Fingerprint) bool {
	if later.Options != earlier.Options || later.RuleVersion != earlier.RuleVersion || later.Renderer != earlier.Renderer {
		return false
	}
	_, agree := s.sets[earlier.Files].joined(s.sets[later.Files])
	return agree
}

// keepReplacement makes the result that last replaced the lock file's the newest row of its cell. The oldest rows
// are dropped, and the lock file's result would then speak again.
func (s *survey) keepReplacement(tx *sql.Tx, key cellKey) error {
	locked := s.lock.result(key)
	if locked == nil {
		return nil
	}
	var id, replacement int64
	var later Fingerprint
	err := each(tx, `SELECT rowid, files, options, rule_version, renderer FROM results WHERE subject = ? AND name = ? AND at > ? ORDER BY at`,
		[]any{key.subject, key.name, locked.At.UnixMilli()}, []any{&id, &later.Files, &later.Options, &later.RuleVersion, &later.Renderer}, func() error {
			if s.replaces(later, locked.Fingerprint) {
				replacement = id
			}
			return nil
		})
	if err == nil && replacement != 0 {
		_, err = tx.Exec(`UPDATE results SET rowid = (SELECT max(rowid) + 1 FROM results) WHERE rowid = ?`, replacement)
	}
	return err
}
