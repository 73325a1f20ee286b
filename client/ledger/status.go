package ledger

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"
)

// Stage is where a subject stands.
type Stage string

// The stages. A subject is in exactly one.
const (
	Approved Stage = "approved"
	Failing  Stage = "failing"
	Unproven Stage = "unproven"
)

// Stages lists them in the order of a tally.
var Stages = []Stage{Approved, Failing, Unproven}

// Status is the whole ledger at one moment.
type Status struct {
	Subjects int           `json:"subjects"`
	Stages   map[Stage]int `json:"stages"`
	Cells    map[State]int `json:"cells"`
	Rows     []*Row        `json:"rows"`
	// PartlyExamined counts the cells that hold although something was left unexamined.
	PartlyExamined int `json:"partly_examined"`
	// Problems fail the gate whatever the cells say.
	Problems []Problem `json:"problems"`

	Project *Project `json:"-"`
	Service Service  `json:"-"`

	survey *survey
}

// Row is one subject.
type Row struct {
	ID      string           `json:"id"`
	Stage   Stage            `json:"stage"`
	Why     string           `json:"why,omitempty"` // what keeps it from approval, beyond its cells
	Checks  map[string]*Cell `json:"checks"`
	Reviews []Standing       `json:"reviews,omitempty"`

	Subject *Subject `json:"-"`
	Cells   []*Cell  `json:"-"` // in the order of the subject's checks
}

// Objected reports whether a current review objects to the subject.
func (r *Row) Objected() bool {
	return slices.ContainsFunc(r.Reviews, func(s Standing) bool { return s.Current && s.Verdict == Object })
}

// Command runs what is not current in this row.
func (r *Row) Command() string { return commandOn("gate", r.ID) }

// ReviewCommand accepts the subject in a review of this kind.
func (r *Row) ReviewCommand(kind string) string {
	return commandOn("review", r.ID, "--kind", kind, "--accept", "--reason", "")
}

// Problem is something wrong with the ledger itself.
type Problem struct {
	Kind     string   `json:"kind"` // waiver, ratchet or tally
	Subjects []string `json:"subjects,omitempty"`
	Message  string   `json:"message"`
	Remedy   string   `json:"remedy,omitempty"`
}

func (p Problem) String() string { return strings.TrimSpace(p.Message + " " + p.Remedy) }

// Status works out where every subject stands, from the files as they are now. It needs no service.
func (l *Ledger) Status() (*Status, error) {
	s, err := l.survey()
	if err != nil {
		return nil, err
	}
	return s.status(), nil
}

func (s *survey) today() string { return s.now.UTC().Format(time.DateOnly) }

func (s *survey) status() *Status {
	status := &Status{
		Subjects: len(s.project.Subjects), Stages: map[Stage]int{}, Cells: map[State]int{}, Problems: []Problem{},
		Project: s.project, Service: s.service, survey: s,
	}
	for i := range s.project.Subjects {
		status.Rows = append(status.Rows, s.row(&s.project.Subjects[i]))
	}
	status.count()
	status.nameCommits()
	status.Problems = slices.Concat(status.Problems, status.waiverProblems(), status.ratchetProblems())
	if status.Problems == nil {
		status.Problems = []Problem{}
	}
	return status
}

func (s *survey) row(subject *Subject) *Row {
	row := &Row{ID: subject.ID, Subject: subject, Checks: make(map[string]*Cell, len(subject.Checks))}
	for i := range subject.Checks {
		cell := s.cell(subject, &subject.Checks[i])
		row.Cells, row.Checks[cell.Check.Name] = append(row.Cells, cell), cell
	}
	row.Reviews = s.latestReviews(row)
	row.Stage, row.Why = subjectStage(row.Cells, row.Reviews, subject.Reviews)
	return row
}

// subjectStage also says what keeps the subject from approval, beyond its cells.
func subjectStage(cells []*Cell, reviews []Standing, needed []string) (Stage, string) {
	var objections, lacking []string
	for _, review := range reviews {
		if review.Current && review.Verdict == Object {
			objections = append(objections, review.Kind+" review: "+review.String())
		}
	}
	for _, kind := range needed {
		ofKind := filter(reviews, func(r Standing) bool { return r.Kind == kind })
		if len(ofKind) == 0 {
			lacking = append(lacking, "it has no "+kind+" review")
		} else if !slices.ContainsFunc(ofKind, func(r Standing) bool { return r.Current }) {
			lacking = append(lacking, "its "+kind+" review has expired: "+ofKind[0].Why)
		}
	}
	allHold := !slices.ContainsFunc(cells, func(c *Cell) bool { return !c.State.Holds() })
	if allHold && !slices.ContainsFunc(cells, (*Cell).countsForApproval) {
		lacking = append(lacking, "approval needs at least one check that passes; give it one that applies and is not waived")
	}
	why := joinRemarks(append(objections, lacking...))
	switch {
	case len(objections) > 0 || slices.ContainsFunc(cells, func(c *Cell) bool { return c.State == Fail }):
		return Failing, why
	case allHold && len(lacking) == 0:
		return Approved, why
	}
	return Unproven, why
}

// count tallies the rows, and holds the sums against the project, which was counted apart from them.
func (s *Status) count() {
	for _, row := range s.Rows {
		s.Stages[row.Stage]++
		for _, cell := range row.Checks {
			s.Cells[cell.State]++
			if cell.PartlyExamined() {
				s.PartlyExamined++
			}
		}
	}
	var subjects, cells int
	for _, stage := range Stages {
		s.Stages[stage] += 0 // a tally shows its zeros
		subjects += s.Stages[stage]
	}
	for _, state := range States {
		s.Cells[state] += 0
		cells += s.Cells[state]
	}
	if subjects != s.Subjects || cells != s.CellCount() {
		s.Problems = append(s.Problems, Problem{Kind: "tally", Message: fmt.Sprintf(
			"The sums do not balance: the stages hold %d of %d subjects, and the states %d of %d cells.", subjects, s.Subjects, cells, s.CellCount())})
	}
}

func (s *Status) nameCommits() {
	paths := map[string]bool{}
	for cell := range s.AllCells() {
		for _, change := range cell.Changes {
			paths[change.Path] = true
		}
	}
	delete(paths, "")
	commits := lastCommits(s.Project.Dir, slices.Sorted(maps.Keys(paths)))
	for cell := range s.AllCells() {
		for i, change := range cell.Changes {
			cell.Changes[i].Commit = commits[change.Path]
		}
		if len(cell.Changes) > 0 {
			cell.Why = describeChanges(cell.Changes)
		}
	}
}

// AllCells goes through the cells row by row.
func (s *Status) AllCells() iter.Seq[*Cell] {
	return func(yield func(*Cell) bool) {
		for _, row := range s.Rows {
			for _, cell := range row.Cells {
				if !yield(cell) {
					return
				}
			}
		}
	}
}

// Row finds a subject's row, or gives nil.
func (s *Status) Row(id string) *Row {
	at, found := slices.BinarySearchFunc(s.Rows, id, func(r *Row, id string) int { return strings.Compare(r.ID, id) })
	if !found {
		return nil
	}
	return s.Rows[at]
}

// CellCount is how many cells the project asks for.
func (s *Status) CellCount() int {
	count := 0
	for _, subject := range s.Project.Subjects {
		count += len(subject.Checks)
	}
	return count
}

// Stage is that of the project as a whole. The gate holds only if it is Approved.
func (s *Status) Stage() Stage {
	switch {
	case s.Stages[Failing] > 0 || len(s.Problems) > 0:
		return Failing
	case s.Stages[Approved] != s.Subjects:
		return Unproven
	}
	return Approved
}

// Tally writes both sums out.
func (s *Status) Tally() string {
	var stages, states []string
	for _, stage := range Stages {
		stages = append(stages, fmt.Sprintf("%d %s", s.Stages[stage], stage))
	}
	for _, state := range States {
		states = append(states, fmt.Sprintf("%d %s", s.Cells[state], state.Words()))
	}
	tally := fmt.Sprintf("%s = %s; %s = %s", Count(s.Subjects, "subject"), strings.Join(stages, " + "), Count(s.CellCount(), "cell"), strings.Join(states, " + "))
	if s.PartlyExamined > 0 {
		tally += "; " + Count(s.PartlyExamined, "cell") + " only partly examined"
	}
	if len(s.Problems) > 0 {
		tally += "; " + Count(len(s.Problems), "problem") + " with the ledger"
	}
	return tally
}

// Files gives the set that a result or a review rests on, by its digest.
func (s *Status) Files(digest string) FileSet { return s.survey.sets[digest] }
