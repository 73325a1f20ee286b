package ledger

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/vernier/vernier/client/api"
)

// EveryRule stands in a Waiver for all the rules of its check.
const EveryRule = "*"

// Waiver excuses the failure of one rule of one cell, or of EveryRule, for a time.
type Waiver struct {
	Check  string `json:"check"`
	Rule   string `json:"rule"`
	Until  string `json:"until"` // its last day in UTC, as 2006-01-02
	Owner  string `json:"owner"`
	Reason string `json:"reason"`
	// Quarantine is for a rule that fails only sometimes: a pass does not end the waiver, and the check runs in every gate.
	Quarantine bool `json:"quarantine,omitempty"`
}

func (w Waiver) String() string {
	verb := "waived"
	if w.Quarantine {
		verb = "quarantined"
	}
	return fmt.Sprintf("%s by %s until %s: %s", verb, w.Owner, w.Until, w.Reason)
}

func (w Waiver) validate() error {
	for _, text := range []string{w.Check, w.Rule, w.Owner, w.Reason, w.Until} {
		if strings.TrimSpace(text) == "" {
			return errors.New("a waiver needs a check, a rule, an owner, a reason and an end date")
		}
	}
	if _, err := time.Parse(time.DateOnly, w.Until); err != nil {
		return fmt.Errorf("the end date %q is not a day written as YYYY-MM-DD", w.Until)
	}
	return nil
}

// Waive writes a waiver into the lock file, in place of any for the same rule.
func (l *Ledger) Waive(subject string, waiver Waiver) error {
	if err := waiver.validate(); err != nil {
		return mistakef("%v", err)
	}
	return l.editLock(l.lockPath(), func(status *Status) (*lock, error) {
		row, err := status.Find(subject)
		if err != nil {
			return nil, err
		}
		cell, err := row.find(waiver.Check)
		if err != nil {
			return nil, err
		}
		if today := status.survey.today(); waiver.Until < today {
			return nil, mistakef("the end date %s has passed; today is %s", waiver.Until, today)
		}
		if rules := status.rulesOf(cell); waiver.Rule != EveryRule && len(rules) > 0 && !slices.Contains(rules, waiver.Rule) {
			return nil, mistakef("%s has no rule %q; it has %s", waiver.Check, waiver.Rule, strings.Join(rules, ", "))
		}
		if !waiver.neededBy(cell) {
			return nil, mistakef("%s/%s does not fail for %s, so there is nothing to waive; a rule that fails only sometimes takes a quarantine",
				waiver.Check, waiver.Rule, row.ID)
		}
		k := status.survey.lock
		locked := k.subject(row.ID)
		k.Subjects[row.ID] = locked
		locked.Waivers = append(slices.DeleteFunc(locked.Waivers, waiver.sameRule), waiver)
		slices.SortFunc(locked.Waivers, func(a, b Waiver) int {
			return cmp.Or(strings.Compare(a.Check, b.Check), strings.Compare(a.Rule, b.Rule))
		})
		return k, nil
	})
}

// Unwaive takes a waiver or a quarantine out of the lock file.
func (l *Ledger) Unwaive(subject, check, rule string) error {
	return l.editLock(l.lockPath(), func(status *Status) (*lock, error) {
		if row, err := status.Find(subject); err == nil {
			subject = row.ID
		}
		locked, waiver := status.survey.lock.subject(subject), Waiver{Check: check, Rule: rule}
		if !slices.ContainsFunc(locked.Waivers, waiver.sameRule) {
			return nil, mistakef("%s has no waiver for %s/%s", subject, check, rule)
		}
		locked.Waivers = slices.DeleteFunc(locked.Waivers, waiver.sameRule)
		return status.survey.lock, nil
	})
}

func (w Waiver) sameRule(other Waiver) bool { return w.Check == other.Check && w.Rule == other.Rule }

func (w Waiver) covers(rule string) bool { return w.Rule == rule || w.Rule == EveryRule }

func (s *Status) rulesOf(cell *Cell) []string {
	rules := slices.Collect(maps.Keys(s.Service.Checks[cell.Check.Kind].Limits))
	if cell.Result != nil {
		for _, reading := range cell.Result.Readings {
			rules = append(rules, reading.Rule)
		}
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}

// neededBy is false only where a current result shows that the rule is in order.
func (w Waiver) neededBy(cell *Cell) bool {
	if w.Quarantine || !cell.Current() {
		return true
	}
	if w.Rule == EveryRule {
		needs := func(r api.Reading) bool { return r.Rule != EveryRule && Waiver{Rule: r.Rule}.neededBy(cell) }
		return cell.Result.Verdict == api.NoVerdict || slices.ContainsFunc(cell.Result.Readings, needs)
	}
	reading := cell.Result.reading(w.Rule)
	if reading == nil {
		return cell.Result.Verdict == api.NoVerdict
	}
	return !stateOf(reading.Verdict).Holds() && cell.Settled[w.Rule].State != Pass
}

func (s *Status) waiverProblems() []Problem {
	var problems []Problem
	k := s.survey.lock
	for _, id := range slices.Sorted(maps.Keys(k.Subjects)) {
		for _, waiver := range k.Subjects[id].Waivers {
			var cell *Cell
			if row := s.Row(id); row != nil {
				cell = row.Checks[waiver.Check]
			}
			rule := waiver.Check + "/" + waiver.Rule
			what := fmt.Sprintf("%s's waiver of %s for %s", waiver.Owner, rule, id)
			remove := commandOn("waive", id, "--rule", rule, "--remove")
			switch {
			case cell == nil || !waiver.neededBy(cell):
				problems = append(problems, Problem{"waiver", []string{id}, what + " is no longer needed.", "Remove it: " + remove})
			case waiver.Until < s.survey.today():
				remedy := "Waive it again with a later date, or remove it: " + remove
				problems = append(problems, Problem{"waiver", []string{id}, what + " expired after " + waiver.Until + ".", remedy})
			}
		}
	}
	return problems
}
