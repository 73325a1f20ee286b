package report

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/ledger"
)

// cellDetail is what opening a cell shows. It has a twin in board/types.d.ts.
type cellDetail struct {
	ledger.Detail
	Check         string                       `json:"check"`
	Options       json.RawMessage              `json:"options"`
	Command       string                       `json:"command"`
	RulingCommand string                       `json:"ruling_command,omitempty"`
	WaiveCommands []string                     `json:"waive_commands,omitempty"` // one for each rule that fails
	Verdict       api.Verdict                  `json:"verdict,omitempty"`
	Fingerprint   string                       `json:"fingerprint,omitempty"`
	RuleVersion   int                          `json:"rule_version,omitempty"`
	Renderer      string                       `json:"renderer,omitempty"`
	ElapsedMS     int64                        `json:"elapsed_ms,omitempty"`
	Files         []string                     `json:"files,omitempty"`
	Settled       map[string]ledger.Settlement `json:"settled,omitempty"`
	Waivers       []waiverView                 `json:"waivers,omitempty"`
	Debts         []ledger.Debt                `json:"debts,omitempty"`
	Attempts      []ledger.Attempt             `json:"attempts,omitempty"`
}

type waiverView struct {
	ledger.Waiver
	Expired bool `json:"expired,omitempty"`
}

func (b *Board) detail(status *ledger.Status, cell *ledger.Cell) (d cellDetail, err error) {
	d = cellDetail{Check: cell.Check.Kind, Options: cell.Check.Options, Command: cell.Command(), Settled: cell.Settled, Debts: cell.Debts}
	for _, waiver := range cell.Waivers {
		d.Waivers = append(d.Waivers, waiverView{waiver, waiver.Expired(b.ledger.Now())})
	}
	if cell.State == ledger.NoVerdict && len(cell.NeedsRuling()) > 0 {
		d.RulingCommand = cell.RulingCommand()
	}
	for _, rule := range rulesIn(cell, ledger.Fail) {
		d.WaiveCommands = append(d.WaiveCommands, cell.WaiveCommand(rule))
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
	d.Screenshots = nil // those that can be approved are in the view
	for i, picture := range d.Evidence {
		if _, err := os.Stat(b.ledger.PicturePath(picture.File)); err != nil {
			d.Evidence[i].File = "" // the page then says that it is gone
		}
	}
	d.Attempts, err = b.ledger.Attempts(cell)
	return d, err
}
