package show

import (
	"strings"

	"github.com/vernier/vernier/client/internal/describe"
	"github.com/vernier/vernier/client/ledger/checklist"
)

var outcomeLabels = map[checklist.Outcome]string{
	checklist.Proven: "proven", checklist.Conflict: "CONFLICT", checklist.Open: "OPEN", checklist.NotEvaluated: "NOT EVALUATED",
}

// PrintChecklistItem prints what running an item's commands showed.
func (c *Console) PrintChecklistItem(path string, item checklist.Item, found checklist.Finding) {
	if c.JSON {
		c.Stdout.JSON(found)
		return
	}
	if found.Outcome == checklist.Proven && !item.Ticked {
		found.Why = "it can be ticked"
	}
	c.Stdout.Linef("%s  %s:%d  %s", outcomeLabels[found.Outcome], path, item.Line, describe.Join("  ", item.Text, found.Why))
	for line := range strings.Lines(found.Output) {
		c.Stdout.Linef("      %s", strings.TrimRight(line, "\r\n"))
	}
}
