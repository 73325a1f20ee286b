package ledger

import "time"

// RanHere returns a test of whether a cell's result was made in this .vernier, and so can have pictures.
// One that came from the lock file or from a shard was not.
func (l *Ledger) RanHere() (func(*Cell) bool, error) {
	type run struct {
		cellKey
		at int64
	}
	here := map[run]bool{}
	var next run
	err := each(l.db, `SELECT subject, name, at FROM results WHERE detail != '{}'`, nil, []any{&next.subject, &next.name, &next.at}, func() error {
		here[next] = true
		return nil
	})
	return func(cell *Cell) bool { return cell.Result != nil && here[run{cell.key(), cell.Result.At.UnixMilli()}] }, err
}

// Expired reports whether the waiver's last day is over.
func (w Waiver) Expired(now time.Time) bool { return w.Until < now.UTC().Format(time.DateOnly) }

// WaiveCommand waives one of the cell's rules. It is refused until somebody fills in the owner, the date and the reason.
func (c *Cell) WaiveCommand(rule string) string {
	return commandOn("waive", c.Subject.ID, "--rule", c.Check.Name+"/"+rule, "--owner", "", "--until", "YYYY-MM-DD", "--reason", "")
}
