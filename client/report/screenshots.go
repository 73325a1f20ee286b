package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/ledger"
)

// screenshots is the board's view of what waits for approval. It has a tab while anything does.
var screenshots = Section{
	ID: "screenshots", Title: "Screenshots", Script: asset("screenshots.js", "comparison.js"), Style: asset("screenshots.css"),
	Data: func(l *ledger.Ledger, status *ledger.Status) (any, error) {
		proposals, err := l.Proposals(status, slices.Collect(status.AllCells()))
		if err != nil || len(proposals) == 0 {
			return nil, err
		}
		if v := viewOfProposals(proposals); len(v.Changes)+v.Adopted > 0 {
			return v, nil
		}
		return nil, nil
	},
}

// These have twins in board/types.d.ts.
type (
	screenshotsView struct {
		Changes []changeView `json:"changes,omitempty"`
		Adopted int          `json:"adopted"` // cells that no gate has run since their approval
	}
	// changeView is the cells that have one and the same change.
	changeView struct {
		Causes  []string       `json:"causes,omitempty"`
		Command string         `json:"command"`
		Cells   []proposalView `json:"cells"`
	}
	proposalView struct {
		Subject     string              `json:"subject"`
		Check       string              `json:"check"`
		Command     string              `json:"command"`
		Screenshots []ledger.Screenshot `json:"screenshots"`
	}
)

func viewOfProposals(proposals []ledger.Proposal) (v screenshotsView) {
	var open []ledger.Proposal
	for _, proposal := range proposals {
		if proposal.Adopted {
			v.Adopted++
		} else if proposal.Open() {
			open = append(open, proposal)
		}
	}
	for _, group := range groupedBy(open, changeKey) {
		change := changeView{Causes: group[0].Causes()}
		var cells []*ledger.Cell
		for _, proposal := range group {
			cell := proposal.Cell
			cells = append(cells, cell)
			change.Cells = append(change.Cells, proposalView{cell.Subject.ID, cell.Check.Name, cell.ApproveCommand(), proposal.Screenshots})
		}
		change.Command = approveCommand(cells)
		v.Changes = append(v.Changes, change)
	}
	return v
}

// screenshotFiles lists the pictures that a view's section of screenshots shows.
func screenshotFiles(v *view) (files []string) {
	for _, section := range v.Sections {
		shown, _ := section.Data.(screenshotsView)
		for _, change := range shown.Changes {
			for _, cell := range change.Cells {
				for _, shot := range cell.Screenshots {
					files = append(files, shot.Before, shot.After, shot.Difference)
				}
			}
		}
	}
	return files
}

// changeKey is the same for proposals that can be approved together. A change whose cause is not known is like no other.
func changeKey(proposal ledger.Proposal) string {
	statuses := map[api.ScreenshotStatus]bool{}
	for _, shot := range proposal.Screenshots {
		statuses[shot.Status] = true
		if shot.Status == api.ScreenshotChanged && len(shot.Causes) == 0 {
			return shot.Baseline
		}
	}
	return fmt.Sprint(statuses, causesKey(proposal.Cell, proposal.Causes()))
}

// causesKey takes in the check, so that one command can name a group.
func causesKey(cell *ledger.Cell, causes []string) string {
	return fmt.Sprintf("%q %q", cell.Check.Name, slices.Sorted(slices.Values(causes)))
}

// groupedBy puts the largest groups first, and otherwise keeps the order.
func groupedBy[T any](items []T, keyOf func(T) string) [][]T {
	var groups [][]T
	places := map[string]int{}
	for _, item := range items {
		key := keyOf(item)
		if _, known := places[key]; !known {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], item)
	}
	slices.SortStableFunc(groups, func(a, b []T) int { return len(b) - len(a) })
	return groups
}

// approveCommand is for cells of one check.
func approveCommand(cells []*ledger.Cell) string {
	if len(cells) == 1 {
		return cells[0].ApproveCommand()
	}
	var ids []string
	for _, cell := range cells {
		ids = append(ids, cell.Subject.ID)
	}
	if slices.ContainsFunc(ids, func(id string) bool { return strings.HasPrefix(id, "-") }) {
		ids = append([]string{"--"}, ids...)
	}
	return ledger.Command(append([]string{"approve", "--check", cells[0].Check.Name}, ids...)...)
}

// causesOf reads a failure's causes from its readings, which a merged shard has too.
func causesOf(cell *ledger.Cell) (causes []string) {
	if cell.State != ledger.Fail || !api.TraitsOf(cell.Check.Kind).HasBaselines {
		return nil
	}
	for _, reading := range cell.Result.Readings {
		for _, item := range reading.Items {
			if cell.StateOf(reading) == ledger.Fail && !slices.Contains(causes, item.Message) {
				causes = append(causes, item.Message)
			}
		}
	}
	return causes
}

// writeCauses lists each change once, with the subjects that have it.
func writeCauses(md *strings.Builder, cells []*ledger.Cell) {
	const mostChanges, mostSubjects, mostCauses = 8, 3, 5
	changed := slices.DeleteFunc(slices.Clone(cells), func(cell *ledger.Cell) bool { return len(causesOf(cell)) == 0 })
	if len(changed) == 0 {
		return
	}
	md.WriteString("### What changed\n\n")
	groups := groupedBy(changed, func(cell *ledger.Cell) string { return causesKey(cell, causesOf(cell)) })
	for _, group := range groups[:min(len(groups), mostChanges)] {
		var subjects []string
		for _, cell := range group {
			subjects = append(subjects, cell.Subject.ID)
		}
		fmt.Fprintf(md, "- %s of %s\n", code(group[0].Check.Name), strings.Join(firstAsCode(subjects, mostSubjects), ", "))
		for _, cause := range firstAsCode(causesOf(group[0]), mostCauses) {
			fmt.Fprintf(md, "  - %s\n", cause)
		}
	}
	if len(groups) > mostChanges {
		fmt.Fprintf(md, "- and %s\n", ledger.Count(len(groups)-mostChanges, "more change"))
	}
	md.WriteString("\nIf that is meant, look at the screenshots and run `vernier approve --all`, with `--from FOLDER` for those that CI kept.\n\n")
}

// firstAsCode counts the texts that it leaves out.
func firstAsCode(texts []string, most int) (shown []string) {
	for _, text := range texts[:min(len(texts), most)] {
		shown = append(shown, code(text))
	}
	if len(texts) > most {
		shown = append(shown, fmt.Sprintf("and %d more", len(texts)-most))
	}
	return shown
}
