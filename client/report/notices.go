package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/ledger"
)

// notice stands above the table. Its state gives it a colour and a shape.
type notice struct {
	State   ledger.State `json:"state"`
	Message string       `json:"message"`
	Remedy  string       `json:"remedy,omitempty"`
}

func noticesOf(status *ledger.Status, rows []rowView) []notice {
	notices := unknownChecks(status)
	for _, problem := range status.Problems {
		notices = append(notices, notice{ledger.Fail, problem.Message, problem.Remedy})
	}
	bare := 0
	for _, row := range rows {
		if row.Thumbnail == "" && row.Elsewhere {
			bare++
		}
	}
	if bare > 0 {
		notices = append(notices, notice{ledger.NotApplicable, "There are no pictures of " + ledger.Count(bare, "subject") + ".",
			"Their results came from " + ledger.LockFile + " or a shard, and pictures stay where a check ran. Make them here: " + ledger.Command("gate", "--all")})
	}
	return notices
}

// unknownChecks names the checks that a gate would refuse. The lock file lists only the checks in use, so the built-in ones count as known too.
func unknownChecks(status *ledger.Status) []notice {
	known := slices.Concat(api.CheckNames(), slices.Collect(maps.Keys(status.Service.Checks)))
	slices.Sort(known)
	known = slices.Compact(known)
	var notices []notice
	var named []string
	for cell := range status.AllCells() {
		if check := cell.Check; !slices.Contains(known, check.Kind) && !slices.Contains(named, check.Kind) {
			named = append(named, check.Kind)
			notices = append(notices, notice{ledger.NoVerdict, fmt.Sprintf("%s:%d: no check is known as %q.", ledger.ProjectFile, check.Line, check.Kind),
				"Use one of " + strings.Join(known, ", ") + ", or say which it is, as in {check: smoke}."})
		}
	}
	return notices
}
