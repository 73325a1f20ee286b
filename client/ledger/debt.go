package ledger

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/canonical"
)

// Debt is a failure that was there before the gate. It is let through while it gets no worse, and its ceiling only falls.
type Debt struct {
	Check     string   `json:"check"`
	Rule      string   `json:"rule"`
	Measured  *float64 `json:"measured,omitempty"`
	Unit      string   `json:"unit,omitempty"`
	Offenders int      `json:"offenders,omitempty"` // for a rule about many things
	By        string   `json:"by"`
	Reason    string   `json:"reason"`
	Result    string   `json:"result"` // the fingerprint at which the ceiling was set
}

// Ceiling describes the worst that is let through.
func (d Debt) Ceiling() string {
	var parts []string
	if d.Measured != nil {
		parts = append(parts, strings.NewReplacer(" count", "", " %", "%").Replace(strings.TrimSpace(canonical.Number(*d.Measured)+" "+d.Unit)))
	}
	if d.Offenders > 0 && (d.Measured == nil || d.Unit != "count" || *d.Measured != float64(d.Offenders)) {
		parts = append(parts, Count(d.Offenders, "offender"))
	}
	return cmp.Or(strings.Join(parts, " and "), "one failure")
}

func offenders(reading api.Reading) int {
	return len(filter(reading.Items, func(item api.Item) bool { return !item.Ignored }))
}

// covers reports whether a failed reading lies between its limit and the ceiling.
func (d Debt) covers(reading api.Reading) bool {
	if offenders(reading) > d.Offenders || (reading.Measured == nil) != (d.Measured == nil) {
		return false
	}
	switch {
	case reading.Measured == nil:
		return true
	case reading.Max != nil && *reading.Measured > *reading.Max:
		return *reading.Measured <= *d.Measured
	case reading.Min != nil && *reading.Measured < *reading.Min:
		return *reading.Measured >= *d.Measured
	}
	return *reading.Measured == *d.Measured
}

func (d Debt) at(cell *Cell, reading api.Reading) Debt {
	d.Check, d.Rule, d.Result = cell.Check.Name, reading.Rule, cell.Result.Digest()
	d.Measured, d.Unit, d.Offenders = reading.Measured, reading.Unit, offenders(reading)
	return d
}

// debtsNow gives a row's debts with each ceiling brought down to the cell's reading, less those that are paid.
// A result of the very fingerprint that set a ceiling leaves it alone: the difference is noise.
func (r *Row) debtsNow() (debts []Debt, fell int) {
	for _, cell := range r.Cells {
		for _, debt := range cell.Debts {
			if !cell.Current() || cell.Result.Digest() == debt.Result && !cell.Subject.Unwatched() {
				debts = append(debts, debt)
				continue
			}
			reading := cell.Result.reading(debt.Rule)
			switch {
			case reading != nil && stateOf(reading.Verdict).Holds():
				fell++
			case reading != nil && reading.Verdict == api.Fail && debt.covers(*reading) && debt.at(cell, *reading).Ceiling() != debt.Ceiling():
				debts, fell = append(debts, debt.at(cell, *reading)), fell+1
			default:
				debts = append(debts, debt)
			}
		}
	}
	sortDebts(debts)
	return debts, fell
}

func sortDebts(debts []Debt) {
	slices.SortFunc(debts, func(a, b Debt) int { return cmp.Or(strings.Compare(a.Check, b.Check), strings.Compare(a.Rule, b.Rule)) })
}

// lowerCeilings writes the ceilings that have fallen into the lock file, and counts them.
func (l *Ledger) lowerCeilings(seen *Status) (fallen int, err error) {
	if !slices.ContainsFunc(seen.Rows, func(r *Row) bool { _, fell := r.debtsNow(); return fell > 0 }) {
		return 0, nil
	}
	err = l.editLock(l.lockPath(), func(status *Status) (*lock, error) {
		status.survey.justRun = seen.survey.justRun
		for _, row := range status.survey.status().Rows {
			if debts, fell := row.debtsNow(); fell > 0 {
				locked := status.survey.lock.Subjects[row.ID]
				locked.Debts = append(debts, filter(locked.Debts, func(d Debt) bool { return row.Checks[d.Check] == nil })...)
				fallen += fell
			}
		}
		return status.survey.lock, nil
	})
	return fallen, err
}

// Owed is a debt with its subject.
type Owed struct {
	Subject string
	Debt
}

// RecordDebt takes every present failure of the chosen cells as a ceiling, and writes a snapshot. It raises no ceiling.
func (l *Ledger) RecordDebt(choice Choice, by, reason string) ([]Owed, error) {
	if strings.TrimSpace(by) == "" || strings.TrimSpace(reason) == "" {
		return nil, mistakef("debt needs who records it, and a reason")
	}
	var recorded []Owed
	err := l.editLock(l.lockPath(), func(status *Status) (*lock, error) {
		cells, err := choice.cells(status)
		if err != nil {
			return nil, err
		}
		k, err := status.snapshot(nil)
		if err != nil {
			return nil, err
		}
		for _, cell := range cells {
			justUnwatched := len(cell.Changes) == 1 && cell.Changes[0].What == "unwatched"
			if cell.State != Fail && !justUnwatched {
				continue
			}
			locked := k.Subjects[cell.Subject.ID]
			for _, reading := range cell.Result.Readings {
				_, settled := cell.settle(reading, status.survey.today())
				if reading.Verdict == api.Fail && !settled {
					debt := Debt{By: by, Reason: reason}.at(cell, reading)
					locked.Debts, recorded = append(locked.Debts, debt), append(recorded, Owed{cell.Subject.ID, debt})
				}
			}
			sortDebts(locked.Debts)
		}
		if len(recorded) == 0 {
			return nil, mistakef("there is no new failure to record: run vernier gate first; a ceiling is never raised, so a reading past one takes a waiver")
		}
		return k, nil
	})
	return recorded, err
}
