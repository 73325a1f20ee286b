package ledger_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/vernier/vernier/client/internal/ledgertest"
	"github.com/vernier/vernier/client/ledger"
)

// model is what the ledger should say of one subject, worked out from the history of the test alone.
type model struct {
	size, errors string
	edit         int            // how often the page was written
	ranAt        map[string]int // by check: the edit that it last ran on
	waived       bool           // one/size
	reviewedAt   int
	objected     bool
}

func (m *model) state(check string) ledger.State {
	tooLarge, excused := m.size == "11", m.waived && check == "one"
	switch {
	case m.ranAt[check] == 0:
		return ledger.NotRun
	case m.ranAt[check] != m.edit:
		return ledger.Stale
	case tooLarge && !excused || m.errors == "1":
		return ledger.Fail
	case m.size == "timeout" || m.errors == "timeout":
		return ledger.NoVerdict
	case tooLarge:
		return ledger.Waived
	case m.size == "n/a" && m.errors == "n/a":
		return ledger.NotApplicable
	}
	return ledger.Pass
}

func (m *model) wantedStage() ledger.Stage {
	one, two, reviewed := m.state("one"), m.state("two"), m.reviewedAt == m.edit
	switch {
	case one == ledger.Fail || two == ledger.Fail || reviewed && m.objected:
		return ledger.Failing
	case reviewed && one.Holds() && two.Holds() && (one == ledger.Pass || two == ledger.Pass):
		return ledger.Approved
	}
	return ledger.Unproven
}

func TestCountsAddUpWhateverHappens(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	p := ledgertest.New(t, files{ledger.ProjectFile: ledgertest.TwoChecks + "reviews: [visual]"})
	models, seen := map[string]*model{}, map[string]bool{}
	for step := range 240 {
		id, action := fmt.Sprint("p", random.IntN(1+step/40)), random.IntN(8)
		if models[id] == nil {
			models[id], action = &model{ranAt: map[string]int{}}, 0
		}
		switch m := models[id]; action {
		case 0, 1:
			m.size, m.errors, m.edit = pick("5", "5", "11", "11", "n/a", "n/a", "timeout"), pick("0", "0", "n/a", "n/a", "n/a", "1", "timeout"), m.edit+1
			p.Write(id+".html", fmt.Sprintf("size=%s errors=%s %d", m.size, m.errors, m.edit))
		case 2, 3, 4:
			checks := [][]string{{"one"}, {"two"}, {"one", "two"}}[action-2]
			p.Run(ledger.GateOptions{Choice: ledger.Choice{Subjects: []string{id}, Checks: checks}, All: step%2 == 0})
			for _, check := range checks {
				m.ranAt[check] = m.edit
			}
		case 5:
			verdict := pick(ledger.Accept, ledger.Accept, ledger.Object)
			p.Must(p.Review(id, review("visual", verdict, "Ada")))
			m.reviewedAt, m.objected = m.edit, verdict == ledger.Object
		case 6:
			m.waived = !m.waived
			if m.waived {
				p.Must(p.Waive(id, quarantine("size")))
			} else {
				p.Must(p.Unwaive(id, "one", "size"))
			}
		case 7:
			p.Must(p.Snapshot(""))
			p = p.Clone()
		}

		status := p.Look()
		stages, states := map[ledger.Stage]int{}, map[ledger.State]int{}
		for _, m := range models {
			stages[m.wantedStage()]++
			states[m.state("one")]++
			states[m.state("two")]++
			seen[string(m.wantedStage())], seen[string(m.state("one"))] = true, true
		}
		want := fmt.Sprintf("%s = %d approved + %d failing + %d unproven; "+
			"%d cells = %d pass + %d fail + %d no verdict + %d not applicable + %d stale + %d not run + %d waived",
			ledger.Count(len(models), "subject"), stages["approved"], stages["failing"], stages["unproven"], 2*len(models),
			states["pass"], states["fail"], states["no_verdict"], states["not_applicable"], states["stale"], states["not_run"], states["waived"])
		if status.Tally() != want || (status.Stage() == ledger.Approved) != (stages[ledger.Approved] == len(models)) {
			t.Fatalf("after step %d (action %d on %s) the project is %s:\n%s, want\n%s", step, action, id, status.Stage(), status.Tally(), want)
		}
	}
	if len(seen) != len(ledger.Stages)+len(ledger.States) {
		t.Errorf("the walk came only to %v", seen)
	}
}
