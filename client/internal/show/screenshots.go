package show

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/ledger"
)

// listProposals says where the screenshots that wait for approval can be looked at, and how to adopt them.
func (c *Console) listProposals(l *ledger.Ledger, run *ledger.Run, verbose bool) error {
	const mostCells = 10
	proposals, err := l.Proposals(run.Status, run.Chosen)
	if err != nil {
		return err
	}
	open := 0
	for _, proposal := range proposals {
		cell := proposal.Cell
		if cell.State == ledger.Fail && len(proposal.Screenshots) == 0 {
			c.Stdout.Linef("note  %s  %s  %s", cell.Subject.ID, cell.Check.Name, proposal.Obstacle)
		}
		if !proposal.Open() {
			continue
		}
		open++
		if open > mostCells && !verbose {
			continue
		}
		c.Stdout.Linef("APPROVAL  %s  %s  look, then: %s", cell.Subject.ID, cell.Check.Name, cell.ApproveCommand())
		for _, shot := range proposal.Screenshots {
			c.Stdout.Linef("      %s  %s", shot.Status, shot.Baseline)
			for _, picture := range [][2]string{{"screenshot", shot.After}, {"difference", shot.Difference}} {
				if picture[1] != "" {
					c.Stdout.Linef("        %s: %s", picture[0], fromHere(l.PicturePath(picture[1])))
				}
			}
		}
	}
	if open > mostCells && !verbose {
		c.Stdout.Linef("… and %s; --verbose lists them all", ledger.Count(open-mostCells, "more such cell"))
	}
	if open > 0 {
		c.Stdout.Linef("To see the screenshots of %s, before and after: vernier board. To adopt them all: vernier approve --all", ledger.Count(open, "cell"))
	}
	return nil
}

func (c *Console) noteOrphans(status *ledger.Status) {
	orphans, _ := status.Orphans() // not knowing them is no reason to withhold the verdict
	if len(orphans) > 0 {
		c.Stdout.Linef("note  no cell uses %s, such as %s; to delete them: vernier approve --prune", ledger.Count(len(orphans), "baseline"), orphans[0])
	}
}

// approvalLine is one line of vernier approve --json.
type approvalLine struct {
	Subject string   `json:"subject,omitempty"`
	Check   string   `json:"check,omitempty"`
	Adopted []string `json:"adopted,omitempty"`
	Refused string   `json:"refused,omitempty"`
	Removed string   `json:"removed,omitempty"`
}

var adoptionLabels = map[api.ScreenshotStatus]string{
	api.ScreenshotNew: "added", api.ScreenshotChanged: "updated", api.ScreenshotUnreadable: "replaced the unreadable",
}

// PrintApproval prints what came of each proposal and the orphans that were removed, and counts the cells that were refused.
func (c *Console) PrintApproval(proposals []ledger.Proposal, removed []string) (refused int) {
	say := func(record approvalLine, lines ...string) {
		if c.JSON {
			c.Stdout.JSON(record)
			return
		}
		for _, line := range lines {
			c.Stdout.Linef("%s", line)
		}
	}
	for _, proposal := range proposals {
		record := approvalLine{Subject: proposal.Cell.Subject.ID, Check: proposal.Cell.Check.Name, Refused: proposal.Obstacle}
		name := record.Subject + "  " + record.Check + "  "
		if !proposal.Adopted {
			refused++
			say(record, "REFUSED  "+name+record.Refused)
			continue
		}
		var lines []string
		for _, shot := range proposal.Screenshots {
			record.Adopted = append(record.Adopted, shot.Baseline)
			lines = append(lines, "approved  "+name+adoptionLabels[shot.Status]+" "+shot.Baseline)
		}
		say(record, lines...)
	}
	for _, name := range removed {
		say(approvalLine{Removed: name}, "removed  "+name)
	}
	next := "Nothing has changed."
	if len(proposals) > refused || len(removed) > 0 {
		next = "Run vernier gate, and commit " + ledger.BaselineFolder + "."
	}
	c.Prose().Linef("%s approved, %d refused, %s removed. %s", ledger.Count(len(proposals)-refused, "cell"), refused, ledger.Count(len(removed), "orphan"), next)
	return refused
}

// SavedScreenshot is where the check command put a screenshot that is not the same as its baseline. Without --out it has no paths.
type SavedScreenshot struct{ Baseline, After, Difference string }

// AddScreenshots follows a result with its screenshots, and the command that adopts each.
func (r *Checks) AddScreenshots(saved []SavedScreenshot) {
	if r.JSON {
		return
	}
	for _, shot := range saved {
		if shot.After == "" {
			r.detail("to save the screenshot, add --out FOLDER")
			return
		}
		r.detail("screenshot: " + shot.After)
		if shot.Difference != "" {
			r.detail("difference: " + shot.Difference)
		}
		adopt := shellCommand("cp", shot.After, shot.Baseline)
		if _, err := os.Stat(filepath.Dir(shot.Baseline)); err != nil {
			adopt = shellCommand("mkdir", "-p", filepath.Dir(shot.Baseline)) + " && " + adopt
		}
		r.detail("to adopt it: " + adopt)
	}
}

// shellCommand quotes another program's command as ours are quoted.
func shellCommand(words ...string) string {
	return strings.TrimPrefix(ledger.Command(words...), "vernier ")
}
