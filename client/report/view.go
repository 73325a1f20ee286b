package report

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/vernier/vernier/client/api"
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
	Problems []ledger.Problem     `json:"problems"`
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
	Command   string              `json:"command"`
	Needs     map[string]string   `json:"needs,omitempty"` // the command for each kind of review that approval needs
	Reviews   []ledger.Standing   `json:"reviews,omitempty"`
	Cells     map[string]cellView `json:"cells"`
}

type cellView struct {
	*ledger.Cell
	Caption string `json:"caption,omitempty"` // a word or two for the table
	At      int64  `json:"at,omitempty"`      // of its result, in Unix ms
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
	v := &view{
		Project: filepath.Base(status.Project.Dir), Stage: status.Stage(), Subjects: status.Subjects, Stages: status.Stages, Cells: status.Cells,
		Renderer: status.Service.Renderer, Columns: status.Project.Columns, Problems: status.Problems, Accepted: status.Accepted(),
	}
	for _, row := range status.Rows {
		v.Rows = append(v.Rows, viewOfRow(row, thumbnails[row.ID]))
	}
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

func viewOfRow(row *ledger.Row, thumbnail string) rowView {
	v := rowView{
		ID: row.ID, Stage: row.Stage, Why: row.Why, Source: row.Subject.Source(), Because: row.Subject.Because, Thumbnail: thumbnail,
		Command: row.Command(), Needs: map[string]string{}, Reviews: row.Reviews, Cells: map[string]cellView{},
	}
	for _, kind := range row.Subject.Reviews {
		v.Needs[kind] = row.ReviewCommand(kind)
	}
	for name, cell := range row.Checks {
		shown := cellView{Cell: cell, Caption: caption(cell)}
		if cell.Result != nil {
			shown.At = cell.Result.At.UnixMilli()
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
		for _, reading := range cell.Result.Readings {
			if cell.StateOf(reading) == cell.State {
				names = append(names, reading.Rule)
			}
		}
	}
	switch len(names) {
	case 0:
		return ""
	case 1:
		return names[0]
	}
	return fmt.Sprintf("%s +%d", names[0], len(names)-1)
}

// cellDetail is what opening a cell shows.
type cellDetail struct {
	ledger.Detail
	Check         string                       `json:"check"`
	Options       json.RawMessage              `json:"options"`
	Command       string                       `json:"command"`
	RulingCommand string                       `json:"ruling_command,omitempty"`
	Verdict       api.Verdict                  `json:"verdict,omitempty"`
	Fingerprint   string                       `json:"fingerprint,omitempty"`
	RuleVersion   int                          `json:"rule_version,omitempty"`
	Renderer      string                       `json:"renderer,omitempty"`
	ElapsedMS     int64                        `json:"elapsed_ms,omitempty"`
	Files         []string                     `json:"files,omitempty"`
	Settled       map[string]ledger.Settlement `json:"settled,omitempty"`
	Waivers       []ledger.Waiver              `json:"waivers,omitempty"`
	Debts         []ledger.Debt                `json:"debts,omitempty"`
	Attempts      []ledger.Attempt             `json:"attempts,omitempty"`
}

func (b *Board) detail(status *ledger.Status, cell *ledger.Cell) (d cellDetail, err error) {
	d = cellDetail{Check: cell.Check.Kind, Options: cell.Check.Options, Command: cell.Command(), Settled: cell.Settled, Waivers: cell.Waivers, Debts: cell.Debts}
	if cell.State == ledger.NoVerdict && len(cell.NeedsRuling()) > 0 {
		d.RulingCommand = cell.RulingCommand()
	}
	if result := cell.Result; result != nil {
		d.Verdict, d.Fingerprint, d.RuleVersion, d.Renderer, d.ElapsedMS = result.Verdict, result.Digest(), result.RuleVersion, result.Renderer, result.ElapsedMS
		files := status.Files(result.Files)
		d.Files = slices.DeleteFunc(slices.Sorted(maps.Keys(files.Loaded)), func(name string) bool { return files.Loaded[name] == "" })
		if len(files.Inputs) > 0 {
			d.Files = append(d.Files, fmt.Sprintf("%s under %q", ledger.Count(len(files.Inputs), "input"), cell.Subject.Inputs))
		}
	}
	if d.Detail, err = b.ledger.Detail(cell); err != nil {
		return d, err
	}
	d.Attempts, err = b.ledger.Attempts(cell)
	return d, err
}
