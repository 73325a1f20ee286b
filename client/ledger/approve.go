package ledger

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/output"
)

// Proposal is the screenshots that a gate showed of one cell, which approval would make its baselines.
type Proposal struct {
	Cell        *Cell
	Screenshots []Screenshot
	// Obstacle says why they cannot be adopted, and what to do. It is empty if they can.
	Obstacle string
	// Adopted says that they are the baselines already.
	Adopted bool

	// afterOnDisk is where a screenshot's new picture lies.
	afterOnDisk func(Screenshot) string
}

// Open reports whether the proposal waits for somebody's approval.
func (p Proposal) Open() bool { return p.Obstacle == "" && !p.Adopted }

// Causes lists what changed in any of the screenshots, each once.
func (p Proposal) Causes() (causes []string) {
	for _, shot := range p.Screenshots {
		causes = append(causes, shot.Causes...)
	}
	return firstOfEach(causes, func(cause string) string { return cause })
}

// Proposals gives one for each of the cells whose result differs from its baselines, or lacks some.
func (l *Ledger) Proposals(status *Status, cells []*Cell) ([]Proposal, error) {
	var proposals []Proposal
	for _, cell := range cells {
		if cell.Result == nil || stateOf(cell.Result.Verdict).Holds() || !api.TraitsOf(cell.Check.Kind).HasBaselines {
			continue
		}
		detail, err := l.Detail(cell)
		if err != nil {
			return nil, err
		}
		proposal := Proposal{Cell: cell, Screenshots: detail.Screenshots, afterOnDisk: func(shot Screenshot) string { return l.PicturePath(shot.After) }}
		changes := cell.watchedChanges()
		switch {
		case len(proposal.Screenshots) == 0 && cell.Result.Verdict != api.Fail:
			continue
		case len(changes) > 0:
			proposal.Obstacle = describeChanges(changes) + " since the gate; take new screenshots: " + commandOn("gate", cell.Subject.ID)
		case len(proposal.Screenshots) == 0:
			proposal.Obstacle = "its screenshots are where it ran; give --from the folder that CI kept, or take them here: " + cell.Command()
		case cell.State.Holds():
			proposal.Obstacle = "its failure is waived, so the gate did not show it; remove the waiver or the debt first"
		}
		proposal.Adopted = status.hasAdopted(proposal.Screenshots)
		proposals = append(proposals, proposal)
	}
	return proposals, nil
}

func (s *Status) hasAdopted(screenshots []Screenshot) bool {
	differs := func(shot Screenshot) bool { return s.survey.disk.file(shot.Baseline)+".png" != shot.After }
	return len(screenshots) > 0 && !slices.ContainsFunc(screenshots, differs)
}

// Adopt makes the screenshots of an open proposal the cell's baselines. If one is not as the gate saved it, none is adopted.
func (l *Ledger) Adopt(proposal Proposal) error {
	if !proposal.Open() {
		return mistakef("%s of %s has nothing that waits for approval", proposal.Cell.Check.Name, proposal.Cell.Subject.ID)
	}
	var pictures [][]byte
	for _, shot := range proposal.Screenshots {
		data, err := readRegular(proposal.afterOnDisk(shot))
		if err != nil || digestOf(string(data))+".png" != shot.After || !slices.Contains(proposal.Cell.Baselines(), shot.Baseline) {
			return mistakef("the screenshot for %s is gone, or is not the one that the gate took; take it again: %s", shot.Baseline, proposal.Cell.Command())
		}
		pictures = append(pictures, data)
	}
	for i, shot := range proposal.Screenshots {
		if err := writeInFolder(filepath.Join(l.Dir, shot.Baseline), pictures[i]); err != nil {
			return err
		}
	}
	return nil
}

func writeInFolder(onDisk string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(onDisk), 0o777); err != nil {
		return err
	}
	return output.Write(onDisk, bytes.NewReader(data), nil)
}

// ApproveOptions says whose screenshots to adopt. The zero value is those of every cell, from this machine's last gate.
type ApproveOptions struct {
	Choice
	// From is a folder that SaveScreenshots wrote, or that holds several such, to adopt from in place of this machine's records.
	From string
	// OtherBuild adopts from that folder although the subject's files differ here. Its options and baselines still may not.
	OtherBuild bool
}

// Approve adopts the screenshots that the last gate showed of the chosen cells, and takes no new one. It gives
// a proposal for each cell that it has something to say of, which is either Adopted or has an Obstacle.
func (l *Ledger) Approve(options ApproveOptions) ([]Proposal, error) {
	kept, err := readArtefact(options.From)
	if err != nil {
		return nil, err
	}
	if err := l.adoptCrawls(&lock{Crawls: kept.crawls}); err != nil {
		return nil, err
	}
	status, err := l.Status()
	if err != nil {
		return nil, err
	}
	cells, err := options.cells(status)
	if err != nil {
		return nil, err
	}
	cells = filter(cells, func(c *Cell) bool { return api.TraitsOf(c.Check.Kind).HasBaselines })
	if len(cells) == 0 {
		return nil, mistakef("none of these cells has baselines; give its subject a check that does, such as visual: {}")
	}
	var proposals []Proposal
	if options.From == "" {
		proposals, err = l.Proposals(status, cells)
	} else {
		proposals, err = status.proposalsFrom(kept, options, cells)
	}
	if err != nil {
		return nil, err
	}
	named := len(options.Subjects) > 0
	if options.From == "" && (named || len(proposals) == 0) {
		proposals = append(proposals, unpictured(cells, proposals)...)
	}
	proposals = filter(proposals, func(p Proposal) bool { return !p.Adopted && (named || options.From != "" || !p.Cell.State.Holds()) })
	for i, proposal := range proposals {
		if proposal.Open() {
			proposals[i].Obstacle = l.adoptOrRefuse(proposal, named)
			proposals[i].Adopted = proposals[i].Obstacle == ""
		}
	}
	return proposals, nil
}

// adoptOrRefuse replaces an unreadable baseline only for somebody who has named its subject: it may stand for a sound one in Git LFS.
func (l *Ledger) adoptOrRefuse(proposal Proposal, named bool) (obstacle string) {
	for _, shot := range proposal.Screenshots {
		if shot.Status == api.ScreenshotUnreadable && !named {
			return fmt.Sprintf("%s is damaged or a Git LFS pointer, so nothing was compared; restore it, or replace it by name: %s",
				shot.Baseline, proposal.Cell.ApproveCommand())
		}
	}
	if err := l.Adopt(proposal); err != nil {
		return err.Error()
	}
	return ""
}

// watchedChanges leaves out that a URL has no inputs: no file tells of one, so its last result is all that there is to go by.
func (c *Cell) watchedChanges() []Change {
	return filter(c.Changes, func(change Change) bool { return change.What != "unwatched" })
}

// unpictured speaks for the cells that have no proposal and are not in order either.
func unpictured(cells []*Cell, proposals []Proposal) []Proposal {
	proposed := map[*Cell]bool{}
	for _, proposal := range proposals {
		proposed[proposal.Cell] = true
	}
	var others []Proposal
	for _, cell := range cells {
		if !proposed[cell] && (cell.Result == nil || len(cell.watchedChanges()) > 0 || !stateOf(cell.Result.Verdict).Holds()) {
			others = append(others, Proposal{Cell: cell, Obstacle: fmt.Sprintf("no gate here has shown a screenshot of it as it is (%s); take one: %s",
				cell.State.Words(), commandOn("gate", cell.Subject.ID))})
		}
	}
	return others
}
