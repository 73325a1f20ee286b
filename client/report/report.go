// Package report shows a ledger: as a board for people, as JUnit for CI, and as Markdown for a pull request.
// It serves the command line, and is not meant for users.
package report

import (
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/ledger"
)

// Group is those cells of one subject that are in the same state for the same reason.
type Group struct {
	Subject string
	Checks  []string
	State   ledger.State
	Why     string
}

// Groups joins cells, which come row by row, so that one edit reads as one line.
func Groups(cells []*ledger.Cell) []Group {
	var groups []Group
	rowStart := 0
next:
	for _, cell := range cells {
		if len(groups) > 0 && groups[len(groups)-1].Subject != cell.Subject.ID {
			rowStart = len(groups)
		}
		for i := rowStart; i < len(groups); i++ {
			if group := &groups[i]; group.State == cell.State && group.Why == cell.Why {
				group.Checks = append(group.Checks, cell.Check.Name)
				continue next
			}
		}
		groups = append(groups, Group{cell.Subject.ID, []string{cell.Check.Name}, cell.State, cell.Why})
	}
	return groups
}

// currentReadings is empty for a cell whose result no longer speaks for it.
func currentReadings(cell *ledger.Cell) []api.Reading {
	if !cell.Current() {
		return nil
	}
	return cell.Result.Readings
}

// rulesIn lists the cell's rules that count as being in the state.
func rulesIn(cell *ledger.Cell, state ledger.State) []string {
	var rules []string
	for _, reading := range currentReadings(cell) {
		if cell.StateOf(reading) == state {
			rules = append(rules, reading.Rule)
		}
	}
	return rules
}
