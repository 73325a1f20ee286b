package explore

import (
	"slices"
	"strings"

	"github.com/vernier/vernier/client/explore/plan"
	"github.com/vernier/vernier/client/ledger"
)

// stallAfter is how many compositions in a row must reach nothing new for reach to have stopped growing.
const stallAfter = 10

// Coverage is what has been explored of the subjects as they are now.
type Coverage struct {
	Items        []Item    `json:"items"` // in the order of their ids
	ItemsReached int       `json:"items_reached"`
	OutOfReach   int       `json:"out_of_reach"`
	Pairs        int       `json:"pairs"` // among all the subjects
	PairsInReach int       `json:"pairs_in_reach"`
	PairsReached int       `json:"pairs_reached"`
	Compositions int       `json:"compositions"` // ever recorded, which is the ledger's revision
	SinceGrowth  int       `json:"since_growth"` // compositions since one reached something new
	Stalled      bool      `json:"stalled"`
	Curve        []Point   `json:"curve"`
	Findings     []Finding `json:"findings"` // whose parts have not changed since
}

// Item is one subject's record. Selected is the sum of the three counts after it.
type Item struct {
	ID         string   `json:"id"`
	Selected   int      `json:"selected"`
	Clean      int      `json:"clean"`
	Findings   int      `json:"findings"`
	Unjudged   int      `json:"no_verdict"`
	LastSeed   uint32   `json:"last_seed,omitempty"`
	Partners   []string `json:"partners"` // that it has been judged beside
	Fit        float64  `json:"fit,omitempty"`
	OutOfReach string   `json:"out_of_reach,omitempty"` // why
	Note       string   `json:"note,omitempty"`
}

// Point is the reach after a composition that ended a run or reached something new.
type Point struct {
	Run          int `json:"run"`
	Compositions int `json:"compositions"`
	Items        int `json:"items"`
	Pairs        int `json:"pairs"`
}

// CoverageOf reads a project's coverage. It needs no service.
func CoverageOf(l *ledger.Ledger, status *ledger.Status) (*Coverage, error) {
	r, err := readRecords(l, status)
	if err != nil {
		return nil, err
	}
	return r.Coverage(), nil
}

// Coverage is what has been explored so far.
func (r *records) Coverage() *Coverage {
	c := r.tally().Coverage
	c.Stalled = c.SinceGrowth >= stallAfter || c.PairsInReach > 0 && c.PairsReached >= c.PairsInReach
	return &c
}

// tally adds compositions up, both for the planner and for the reader. It leaves out the parts that have changed since.
type tally struct {
	Coverage
	*records
	history *plan.History
	numbers map[string]int
}

func (r *records) tally() *tally {
	t := &tally{records: r, numbers: map[string]int{}, Coverage: Coverage{Curve: []Point{}, Findings: []Finding{}}}
	var room []float64
	for number, subject := range r.status.Project.Subjects {
		item, fit := Item{ID: subject.ID, Partners: []string{}}, 1.0
		if p := r.parts[subject.ID]; p != nil {
			item.Fit, item.OutOfReach, item.Note, fit = p.Fit, p.Why, p.Note, p.Fit
		}
		if item.OutOfReach != "" {
			t.OutOfReach, fit = t.OutOfReach+1, 0
		}
		t.Items, t.numbers[subject.ID], room = append(t.Items, item), number, append(room, plan.Room(fit, r.settings.MinScale))
	}
	t.history = plan.NewHistory(room)
	t.Pairs, t.PairsInReach = pairsOf(len(room)), pairsOf(t.history.InReach())
	for _, c := range r.past {
		t.count(c)
	}
	return t
}

func pairsOf(n int) int { return n * (n - 1) / 2 }

func (t *tally) count(c Composition) {
	before := t.ItemsReached + t.PairsReached
	t.Compositions, t.history.Cursor = t.Compositions+1, c.Cursor
	var current, intact []string
	for _, placed := range c.Parts {
		if !t.current(placed) {
			continue
		}
		t.countPart(placed, c.Seed)
		current = append(current, placed.ID)
		if placed.Intact {
			intact = append(intact, placed.ID)
		}
	}
	// A part that another has broken says nothing of the rest.
	t.meet(intact)
	for _, f := range c.Findings {
		if len(union(slices.Clone(current), f.Parts)) == len(current) {
			t.meet(f.Parts)
			t.Findings = append(slices.DeleteFunc(t.Findings, func(old Finding) bool { return old.Key() == f.Key() }), f)
		}
	}
	t.SinceGrowth++
	if t.ItemsReached+t.PairsReached > before || len(current) < len(c.Parts) {
		t.SinceGrowth = 0
	}
	point := Point{c.Run, t.Compositions, t.ItemsReached, t.PairsReached}
	flat := func(p Point) bool { return p.Run == point.Run && p.Items == point.Items && p.Pairs == point.Pairs }
	if n := len(t.Curve); n >= 2 && flat(t.Curve[n-1]) && flat(t.Curve[n-2]) {
		t.Curve = t.Curve[:n-1]
	}
	t.Curve = append(t.Curve, point)
}

func (t *tally) countPart(placed Placed, seed uint32) {
	item := &t.Items[t.numbers[placed.ID]]
	t.history.Select(t.numbers[placed.ID])
	item.Selected, item.LastSeed = item.Selected+1, seed
	if placed.Outcome != Unjudged && item.Clean+item.Findings == 0 {
		t.ItemsReached++
	}
	*map[Outcome]*int{Clean: &item.Clean, Found: &item.Findings, Unjudged: &item.Unjudged}[placed.Outcome]++
}

func (t *tally) meet(ids []string) {
	for i, one := range ids {
		for _, other := range ids[:i] {
			if a, b := t.numbers[one], t.numbers[other]; t.history.Meet(a, b) {
				t.Items[a].Partners, t.Items[b].Partners = append(t.Items[a].Partners, other), append(t.Items[b].Partners, one)
				t.PairsReached++
			}
		}
	}
}

// Key is the same for two findings about one set of parts.
func (f Finding) Key() string { return strings.Join(slices.Sorted(slices.Values(f.Parts)), "\x00") }

// Suspect is a part, and how many findings say that it leaks.
type Suspect struct {
	ID       string `json:"id"`
	Findings int    `json:"findings"`
}

// Suspects gives few parts that between them leak in all the findings, the worst first. One odd part that clashes
// with twenty others is so named once, and the twenty not at all. Of a pair that nothing sets apart, both are named.
func Suspects(findings []Finding) (suspects []Suspect) {
	for left := slices.Clone(findings); len(left) > 0; {
		counts, worst := map[string]int{}, Suspect{}
		for _, f := range left {
			for _, id := range f.Leaks {
				counts[id]++
				if counts[id] > worst.Findings {
					worst = Suspect{id, counts[id]}
				}
			}
		}
		if worst.Findings <= 1 {
			for _, f := range left {
				suspects = append(suspects, Suspect{strings.Join(f.Leaks, " or "), 1})
			}
			break
		}
		suspects = append(suspects, worst)
		left = slices.DeleteFunc(left, func(f Finding) bool { return slices.Contains(f.Leaks, worst.ID) })
	}
	return suspects
}
