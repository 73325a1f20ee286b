package ledger

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/describe"
)

// State is where one check of one subject stands.
type State string

// The states. A cell is in exactly one.
const (
	Pass          State = "pass"
	Fail          State = "fail"
	NoVerdict     State = "no_verdict"
	NotApplicable State = "not_applicable"
	Stale         State = "stale"
	NotRun        State = "not_run"
	Waived        State = "waived"
)

// States lists them in the order of a tally.
var States = []State{Pass, Fail, NoVerdict, NotApplicable, Stale, NotRun, Waived}

// Holds reports whether a cell in this state lets its subject be approved.
func (s State) Holds() bool { return s == Pass || s == NotApplicable || s == Waived }

// Words is the state as prose has it.
func (s State) Words() string { return strings.ReplaceAll(string(s), "_", " ") }

// Cell is one check of one subject.
type Cell struct {
	State   State    `json:"state"`
	Why     string   `json:"why"`
	Changes []Change `json:"changes,omitempty"` // that made it stale
	Flake   *Flake   `json:"flake,omitempty"`   // nil unless it has both passed and failed on one fingerprint
	// Unexamined says what the rules that are in order left out, if anything. It keeps no cell from passing.
	Unexamined string `json:"unexamined,omitempty"`

	Subject *Subject `json:"-"`
	Check   *Check   `json:"-"`
	Result  *Result  `json:"-"` // nil if it has not run
	Waivers []Waiver `json:"-"`
	Debts   []Debt   `json:"-"`
	Rulings []Review `json:"-"` // on this result, the latest first
	// Settled says, by rule, what a reading counts as where a waiver, a debt or a ruling has a say.
	Settled map[string]Settlement `json:"-"`
}

// Settlement is a decision about one reading.
type Settlement struct {
	State State  `json:"state"`
	Why   string `json:"why"`
}

// Current reports whether the cell has a result that still speaks for its subject.
func (c *Cell) Current() bool { return c.State != Stale && c.State != NotRun }

// Command runs this cell again.
func (c *Cell) Command() string {
	return commandOn("gate", c.Subject.ID, "--check", c.Check.Name, "--all")
}

// RulingCommand accepts what in this cell needs a ruling.
func (c *Cell) RulingCommand() string {
	return commandOn("review", c.Subject.ID, "--rule", c.Check.Name, "--accept", "--reason", "")
}

// StateOf is what one of the cell's readings counts as.
func (c *Cell) StateOf(reading api.Reading) State {
	return cmp.Or(c.Settled[reading.Rule].State, stateOf(reading.Verdict))
}

// Quarantined reports whether one of the cell's rules is in quarantine.
func (c *Cell) Quarantined() bool {
	return slices.ContainsFunc(c.Waivers, func(w Waiver) bool { return w.Quarantine })
}

// countsForApproval reports a pass, or a cell that passes some rule and is short of a pass only by debt:
// without that, a project with one check could not adopt the gate.
func (c *Cell) countsForApproval() bool {
	if c.State != Waived || len(c.Waivers) > 0 {
		return c.State == Pass
	}
	return slices.ContainsFunc(c.Result.Readings, func(r api.Reading) bool { return r.Verdict == api.Pass })
}

func (c *Cell) key() cellKey { return cellKey{c.Subject.ID, c.Check.Name} }

func (s *survey) cell(subject *Subject, check *Check) *Cell {
	key := cellKey{subject.ID, check.Name}
	cell := &Cell{Subject: subject, Check: check, Result: s.results[key], Flake: s.flakes[key]}
	locked := s.lock.subject(subject.ID)
	cell.Waivers = filter(locked.Waivers, func(w Waiver) bool { return w.Check == check.Name })
	cell.Debts = filter(locked.Debts, func(d Debt) bool { return d.Check == check.Name })
	if cell.Result == nil {
		cell.State, cell.Why = NotRun, "it has not run yet"
		return cell
	}
	cell.Changes = s.changesSince(cell.Result.Fingerprint, subject, check)
	if subject.Unwatched() && !s.justRun[key] {
		cell.Changes = append(cell.Changes, Change{What: "unwatched", Text: "a URL without inputs is run every time"})
	}
	if s.mayHideRoutes(subject.crawl) {
		cell.Changes = append(cell.Changes, Change{What: "routes", Text: "the site has changed since its links were followed"})
	}
	if len(cell.Changes) > 0 {
		cell.State, cell.Why = Stale, describeChanges(cell.Changes)
		return cell
	}
	cell.Rulings = filter(s.reviews[subject.ID], func(r Review) bool { return r.Check == check.Name && r.Result == cell.Result.Digest() })
	cell.Rulings = latestOfEach(cell.Rulings)
	cell.judge(s.today())
	return cell
}

// judge works out the state from the readings, so that a waived failure cannot hide a rule that never ran.
func (c *Cell) judge(today string) {
	whys := map[State][]string{}
	seen := map[api.Verdict]bool{}
	for _, reading := range c.Result.Readings {
		seen[reading.Verdict] = true
		counted, settled := c.settle(reading, today)
		if settled {
			if c.Settled == nil {
				c.Settled = map[string]Settlement{}
			}
			c.Settled[reading.Rule] = counted
		}
		if !slices.Contains(whys[counted.State], counted.Why) {
			whys[counted.State] = append(whys[counted.State], counted.Why)
		}
	}
	c.Unexamined = c.unexamined()
	// The service's own verdict counts too, where no reading bears it out.
	if verdict := c.Result.Verdict; !seen[verdict] {
		whys[stateOf(verdict)] = append(whys[stateOf(verdict)], describeReason(c.Result.Reason))
	}
	for _, state := range []State{Fail, NoVerdict, Waived, Pass, NotApplicable} {
		if reasons, found := whys[state]; found {
			c.State, c.Why = state, joinRemarks(reasons)
			return
		}
	}
}

func (c *Cell) unexamined() string {
	partial := filter(c.Result.Readings, func(r api.Reading) bool { return r.Unexamined > 0 && c.StateOf(r).Holds() })
	for i := range partial {
		partial[i].Verdict = api.Pass // a ruling or a waiver has not seen the rest either
	}
	return describe.Unexamined(partial)
}

// PartlyExamined reports a cell that holds although something was left unexamined.
func (c *Cell) PartlyExamined() bool { return c.State.Holds() && c.Unexamined != "" }

func stateOf(verdict api.Verdict) State {
	switch verdict {
	case api.Pass, api.Fail, api.NotApplicable:
		return State(verdict)
	case api.Skipped:
		return NotApplicable
	}
	return NoVerdict
}

// settle says what a reading counts as, and whether somebody's decision had a part in that.
func (c *Cell) settle(reading api.Reading, today string) (Settlement, bool) {
	counted, settled := Settlement{State: stateOf(reading.Verdict)}, false
	switch counted.State {
	case Fail:
		counted.Why = reading.Rule + ": " + cmp.Or(reading.Message, "failed")
	case NoVerdict:
		reason := cmp.Or(reading.Reason, c.Result.Reason)
		counted.Why = cmp.Or(describeReason(reason), reading.Rule+" has no verdict")
		if ruling := c.rulingOn(reading.Rule); ruling != nil && reason != nil && reason.Code == api.NeedsReview {
			counted, settled = Settlement{Pass, reading.Rule + ": " + ruling.String()}, true
			if ruling.Verdict == Object {
				counted.State = Fail
			}
		}
	}
	if counted.State != Fail {
		return counted, settled
	}
	for _, waiver := range c.Waivers {
		if waiver.covers(reading.Rule) && waiver.Until >= today {
			return Settlement{Waived, reading.Rule + " " + waiver.String()}, true
		}
	}
	for _, debt := range c.Debts {
		if debt.Rule == reading.Rule && debt.covers(reading) {
			return Settlement{Waived, fmt.Sprintf("%s is debt, with a ceiling of %s: %s", reading.Rule, debt.Ceiling(), debt.Reason)}, true
		} else if debt.Rule == reading.Rule {
			return Settlement{Fail, fmt.Sprintf("%s That is past its ceiling of %s.", counted.Why, debt.Ceiling())}, true
		}
	}
	return counted, settled
}

// rulingOn prefers an objection, which only its maker can withdraw.
func (c *Cell) rulingOn(rule string) *Review {
	var found *Review
	var reviewers []string // whose latest ruling has been seen
	for i, ruling := range c.Rulings {
		if ruling.Rule != "" && ruling.Rule != rule || slices.Contains(reviewers, ruling.By) {
			continue
		}
		reviewers = append(reviewers, ruling.By)
		if found == nil || ruling.Verdict == Object {
			found = &c.Rulings[i]
		}
	}
	return found
}

// NeedsRuling lists the rules of a current result that wait for a person, or have had one.
func (c *Cell) NeedsRuling() []string {
	if !c.Current() {
		return nil
	}
	var rules []string
	for _, reading := range c.Result.Readings {
		if reason := cmp.Or(reading.Reason, c.Result.Reason); reading.Verdict == api.NoVerdict && reason != nil && reason.Code == api.NeedsReview {
			rules = append(rules, reading.Rule)
		}
	}
	return rules
}

func describeReason(reason *api.Reason) string {
	if reason == nil {
		return ""
	}
	return string(reason.Code) + ": " + reason.Message
}
