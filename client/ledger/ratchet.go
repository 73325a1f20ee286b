package ledger

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/ratchet"
)

// Loosening is one way in which the project asks less than its lock file records.
type Loosening struct {
	Change   string   `json:"change"`
	Subjects []string `json:"subjects"`
}

// Acceptance is a loosening that somebody has answered for. The lock file keeps it.
type Acceptance struct {
	Change   string   `json:"change"`
	Reason   string   `json:"reason"`
	By       string   `json:"by"`
	On       string   `json:"on"`
	Subjects []string `json:"subjects"`
}

// Loosenings lists what fails the gate until it is undone or accepted.
func (s *Status) Loosenings() []Loosening {
	subjects := map[string][]string{}
	k := s.survey.lock
	for _, id := range slices.Sorted(maps.Keys(k.Subjects)) {
		if locked := k.Subjects[id]; locked.Source != "" {
			for _, change := range s.loosenedFor(locked, s.Project.Subject(id)) {
				subjects[change] = append(subjects[change], id)
			}
		}
	}
	var all []Loosening
	for _, change := range slices.Sorted(maps.Keys(subjects)) {
		all = append(all, Loosening{change, subjects[change]})
	}
	return all
}

func (s *Status) loosenedFor(locked *lockedSubject, subject *Subject) []string {
	if subject == nil {
		return []string{"the subject is gone"}
	}
	var changes []string
	if locked.Source != subject.Source() {
		changes = append(changes, fmt.Sprintf("the source changed from %s to %s", locked.Source, subject.Source()))
	}
	for _, kind := range without(locked.NeedsReview, subject.Reviews) {
		changes = append(changes, "the "+kind+" review is no longer needed")
	}
	for _, pattern := range without(locked.Inputs, subject.Inputs) {
		// A wider glob in its place watches no less, and neither does running every time.
		files, _ := glob(s.Project.Dir, pattern)
		watched := s.survey.disk.inputsOf(subject)
		if !subject.Unwatched() && slices.ContainsFunc(files, func(name string) bool { return watched[name] == "" }) {
			changes = append(changes, "the input "+pattern+" is no longer watched")
		}
	}
	for name, cell := range locked.Checks {
		check := subject.Check(name)
		switch {
		case check == nil:
			changes = append(changes, "the check "+name+" is gone")
		case check.Kind != cell.Check:
			changes = append(changes, fmt.Sprintf("%s runs %s in place of %s", name, check.Kind, cell.Check))
		case string(check.Options) != string(cell.Options):
			before, after := decodeObject(cell.Options), decodeObject(check.Options)
			for _, change := range ratchet.Loosenings(check.Kind, before, after, s.defaultLimits(cell)) {
				changes = append(changes, name+": "+change)
			}
		}
	}
	return changes
}

// defaultLimits are the service's, unless a result shows that the cell had others, as a class gives it.
func (s *Status) defaultLimits(cell *lockedCell) map[string]api.Limit {
	limits := map[string]api.Limit{}
	maps.Copy(limits, s.Service.Checks[cell.Check].Limits)
	if cell.Result == nil {
		return limits
	}
	overridden, _ := decodeObject(cell.Options)["limits"].(object)
	for _, reading := range cell.Result.Readings {
		limit := limits[reading.Rule]
		given, _ := overridden[reading.Rule].(object)
		if given["min"] == nil && reading.Min != nil {
			limit.Min = reading.Min
		}
		if given["max"] == nil && reading.Max != nil {
			limit.Max = reading.Max
		}
		limits[reading.Rule] = limit
	}
	return limits
}

func (l Loosening) problem() Problem {
	return Problem{"ratchet", l.Subjects, fmt.Sprintf("Looser than %s for %s: %s.", LockFile, firstFew(l.Subjects), strings.TrimSuffix(l.Change, ".")),
		"Undo that, or accept it: " + Command("accept", "--reason", "")}
}

func (s *Status) ratchetProblems() []Problem {
	var problems []Problem
	for _, loosening := range s.Loosenings() {
		problems = append(problems, loosening.problem())
	}
	return problems
}

// Accept answers for every present loosening, and writes a snapshot in which the reason stands beside each.
func (l *Ledger) Accept(by, reason string) ([]Acceptance, error) {
	if strings.TrimSpace(by) == "" || strings.TrimSpace(reason) == "" {
		return nil, mistakef("accepting needs who accepts, and a reason")
	}
	var accepted []Acceptance
	err := l.editLock(l.lockPath(), func(status *Status) (*lock, error) {
		for _, loosening := range status.Loosenings() {
			accepted = append(accepted, Acceptance{loosening.Change, reason, by, status.survey.today(), loosening.Subjects})
		}
		if len(accepted) == 0 {
			return nil, mistakef("nothing is looser than %s, so there is nothing to accept", LockFile)
		}
		return status.snapshot(accepted)
	})
	return accepted, err
}

// Accepted lists the loosenings that the lock file answers for.
func (s *Status) Accepted() []Acceptance { return s.survey.lock.Accepted }
