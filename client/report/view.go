package report

import (
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/vernier/vernier/client/internal/describe"
	"github.com/vernier/vernier/client/ledger"
)

// The types here have twins in board/types.d.ts.

type view struct {
	Project  string               `json:"project"`
	Stage    ledger.Stage         `json:"stage"`
	Subjects int                  `json:"subjects"`
	Stages   map[ledger.Stage]int `json:"stages"`
	Cells    map[ledger.State]int `json:"cells"`
	Renderer string               `json:"renderer"`
	Columns  []string             `json:"columns,omitempty"`
	Rows     []rowView            `json:"rows"`
	Notices  []notice             `json:"notices,omitempty"`
	Accepted []ledger.Acceptance  `json:"accepted,omitempty"`
	Sections []sectionView        `json:"sections,omitempty"`
}

type rowView struct {
	ID        string              `json:"id"`
	Stage     ledger.Stage        `json:"stage"`
	Why       string              `json:"why,omitempty"`
	Source    string              `json:"source"`
	Because   string              `json:"because,omitempty"`
	Thumbnail string              `json:"thumbnail,omitempty"`
	Elsewhere bool                `json:"elsewhere,omitempty"` // one of its cells is
	Command   string              `json:"command"`
	Needs     map[string]string   `json:"needs,omitempty"` // the command for each kind of review that approval needs
	Reviews   []ledger.Standing   `json:"reviews,omitempty"`
	Cells     map[string]cellView `json:"cells"`
}

type cellView struct {
	*ledger.Cell
	Caption   string   `json:"caption,omitempty"`   // a word or two for the table
	At        int64    `json:"at,omitempty"`        // of its result, in Unix ms
	Elsewhere bool     `json:"elsewhere,omitempty"` // its result was made on another machine, where its pictures are
	Lapsed    bool     `json:"lapsed,omitempty"`    // one of its waivers has expired
	Findings  []string `json:"findings,omitempty"`
}

type sectionView struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Data  any    `json:"data"`
}

func (b *Board) view(status *ledger.Status) (*view, error) {
	thumbnails, err := b.ledger.Thumbnails()
	if err != nil {
		return nil, err
	}
	ranHere, err := b.ledger.RanHere()
	if err != nil {
		return nil, err
	}
	v := &view{
		Project: filepath.Base(status.Project.Dir), Stage: status.Stage(), Subjects: status.Subjects, Stages: status.Stages, Cells: status.Cells,
		Renderer: status.Service.Renderer, Columns: status.Project.Columns, Rows: []rowView{}, Accepted: status.Accepted(),
	}
	for _, row := range status.Rows {
		v.Rows = append(v.Rows, viewOfRow(row, thumbnails[row.ID], ranHere, b.ledger.Now()))
	}
	v.Notices = noticesOf(status, v.Rows)
	for _, section := range b.sections {
		data, err := section.Data(b.ledger, status)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", section.Title, err)
		}
		if data != nil {
			v.Sections = append(v.Sections, sectionView{section.ID, section.Title, data})
		}
	}
	return v, nil
}

func viewOfRow(row *ledger.Row, thumbnail string, ranHere func(*ledger.Cell) bool, now time.Time) rowView {
	v := rowView{
		ID: row.ID, Stage: row.Stage, Why: row.Why, Source: row.Subject.Source(), Because: row.Subject.Because, Thumbnail: thumbnail,
		Command: row.Command(), Needs: map[string]string{}, Reviews: row.Reviews, Cells: map[string]cellView{},
	}
	for _, kind := range row.Subject.Reviews {
		v.Needs[kind] = row.ReviewCommand(kind)
	}
	for name, cell := range row.Checks {
		shown := cellView{Cell: cell, Caption: caption(cell), Findings: findings(cell)}
		shown.Lapsed = slices.ContainsFunc(cell.Waivers, func(w ledger.Waiver) bool { return w.Expired(now) })
		if cell.Result != nil {
			shown.At = cell.Result.At.UnixMilli()
			shown.Elsewhere = len(cell.Result.Readings) > 0 && !ranHere(cell)
			v.Elsewhere = v.Elsewhere || shown.Elsewhere
		}
		v.Cells[name] = shown
	}
	return v
}

var changeCaptions = map[string]string{"file": "files", "options": "options", "rule_version": "rules", "renderer": "renderer", "unwatched": "no inputs"}

// caption names the rule, the reason or the file that puts a cell in its state.
func caption(cell *ledger.Cell) string {
	var names []string
	for _, change := range cell.Changes {
		if change.What == "file" && change.Path != "" {
			names = append(names, filepath.Base(change.Path))
		} else {
			names = append(names, changeCaptions[change.What])
		}
	}
	switch cell.State {
	case ledger.NoVerdict:
		if cell.Result.Reason != nil {
			names = []string{ledger.State(cell.Result.Reason.Code).Words()}
		}
	case ledger.Fail, ledger.Waived:
		names = rulesIn(cell, cell.State)
	}
	switch len(names) {
	case 0:
		return ""
	case 1:
		return names[0]
	}
	return fmt.Sprintf("%s +%d", names[0], len(names)-1)
}

// findings words each reading that needs attention as the gate prints it, so that a search for any part of that line finds the cell.
func findings(cell *ledger.Cell) []string {
	var lines []string
	for _, waiver := range cell.Waivers {
		lines = append(lines, cell.Check.Name+"/"+waiver.Rule)
	}
	for _, reading := range currentReadings(cell) {
		if !cell.StateOf(reading).Holds() || cell.StateOf(reading) == ledger.Waived || reading.Unexamined > 0 {
			lines = append(lines, cell.Check.Name+"/"+reading.Rule+" "+describe.Reading(reading))
		}
	}
	return lines
}
