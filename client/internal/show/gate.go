package show

import (
	"slices"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/describe"
	"github.com/vernier/vernier/client/ledger"
	"github.com/vernier/vernier/client/report"
)

var stateLabels = map[ledger.State]string{
	ledger.Pass: "pass", ledger.Fail: "FAIL", ledger.NoVerdict: "NO VERDICT", ledger.NotApplicable: "n/a",
	ledger.Stale: "STALE", ledger.NotRun: "NOT RUN", ledger.Waived: "waived",
}

// PrintRun prints what needs attention in a run of the gate, or with verbose every cell, and ends with the whole tally.
func (c *Console) PrintRun(l *ledger.Ledger, run *ledger.Run, verbose bool) error {
	if c.JSON {
		c.Stdout.JSON(struct {
			Holds   bool `json:"holds"`
			Partial bool `json:"partial,omitempty"`
			*ledger.Status
		}{run.Holds(), run.Choice.Partial(), run.Status})
	} else if err := c.listRun(l, run, verbose); err != nil {
		return err
	}
	c.Prose().Linef("%s: %s", run.Headline(), run.Status.Tally())
	return nil
}

// listRun puts failures last, where a terminal still shows them.
func (c *Console) listRun(l *ledger.Ledger, run *ledger.Run, verbose bool) error {
	const mostQuietLines = 20
	c.listPartlyExamined(run.Chosen, verbose)
	quiet := 0
	for _, group := range report.Groups(slices.DeleteFunc(slices.Clone(run.Chosen), (*ledger.Cell).PartlyExamined)) {
		if group.State == ledger.Fail || !verbose && (group.State == ledger.Pass || group.State == ledger.NotApplicable) {
			continue
		}
		quiet++
		if quiet <= mostQuietLines || verbose {
			c.Stdout.Linef("%s", describe.Join("  ", stateLabels[group.State], group.Subject, strings.Join(group.Checks, ","), group.Why))
		}
	}
	for _, row := range run.Rows() {
		if row.Why == "" || row.Stage == ledger.Failing {
			continue
		}
		quiet++
		if quiet <= mostQuietLines || verbose {
			c.Stdout.Linef("UNPROVEN  %s  %s", row.ID, row.Why)
		}
	}
	if quiet > mostQuietLines && !verbose {
		c.Stdout.Linef("… and %d more such lines; --verbose lists them all", quiet-mostQuietLines)
	}
	for _, cell := range run.Chosen {
		if err := c.printCell(l, cell); err != nil {
			return err
		}
	}
	for _, row := range run.Rows() {
		if row.Why != "" && row.Stage == ledger.Failing {
			c.Stdout.Linef("FAILING  %s  %s", row.ID, row.Why)
		}
	}
	if err := c.listProposals(l, run, verbose); err != nil {
		return err
	}
	c.noteOrphans(run.Status)
	for _, problem := range run.Status.Problems {
		c.Stdout.Linef("%s  %s", strings.ToUpper(problem.Kind), problem)
	}
	return nil
}

// listPartlyExamined has a limit of its own, so that these lines never take the place of what keeps the gate from holding.
func (c *Console) listPartlyExamined(cells []*ledger.Cell, verbose bool) {
	const mostLines = 10
	listed, passedOver := 0, 0
	for _, cell := range cells {
		switch {
		case !cell.PartlyExamined():
		case listed < mostLines || verbose:
			listed++
			c.Stdout.Linef("%s", describe.Join("  ", stateLabels[cell.State], cell.Subject.ID, cell.Check.Name, cell.Why, cell.Unexamined))
		default:
			passedOver++
		}
	}
	if passedOver > 0 {
		c.Stdout.Linef("… and %s only partly examined; --verbose lists them all", ledger.Count(passedOver, "more cell"))
	}
}

func (c *Console) printCell(l *ledger.Ledger, cell *ledger.Cell) error {
	name := cell.Subject.ID + "  " + cell.Check.Name
	if flake := cell.Flake; flake != nil && flake.Flaky {
		c.Stdout.Linef("FLAKY  %s  %s", name, flake)
	} else if flake != nil {
		c.Stdout.Linef("note  %s  %s", name, flake)
	}
	if rules := cell.NeedsRuling(); cell.State == ledger.NoVerdict && len(rules) > 0 {
		c.Stdout.Linef("RULING  %s  look at it on the board, then: %s", name, cell.RulingCommand())
	}
	if cell.State != ledger.Fail {
		return nil
	}
	detail, err := l.Detail(cell)
	failed := slices.DeleteFunc(slices.Clone(detail.Readings), func(r api.Reading) bool { return cell.StateOf(r) != ledger.Fail })
	if len(failed) == 0 {
		c.Stdout.Linef("FAIL  %s  %s", name, cell.Why)
	}
	for _, reading := range failed {
		if settled, ok := cell.Settled[reading.Rule]; ok {
			reading.Message, reading.Reason = strings.TrimPrefix(settled.Why, reading.Rule+": "), nil
		}
		finding, rest := describe.Finding(reading)
		c.Stdout.Linef("FAIL  %s/%s  %s", name, reading.Rule, finding)
		for _, item := range rest {
			c.Stdout.Linef("      %s", describe.Item(item))
		}
	}
	for _, note := range describe.Remarks(detail.Notes, nil) {
		c.Stdout.Linef("      %s", note)
	}
	for _, picture := range detail.Evidence {
		c.Stdout.Linef("      evidence: %s (%s)", fromHere(l.PicturePath(picture.File)), picture.Name)
	}
	return err
}
