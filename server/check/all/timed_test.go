//go:build timed

package all_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/all"
)

// mostAttempts is how often a check's selftest is run while the machine is too busy to tell.
const mostAttempts = 4

// TestTimedProofs must have the machine to itself. It accepts only a pass, so a machine that stays busy fails it.
func TestTimedProofs(t *testing.T) {
	timedChecks := 0
	for _, c := range all.Checks {
		if _, hasTimed := untimedTwins(t, c); hasTimed {
			timedChecks++
			t.Run(c.Name, func(t *testing.T) { proveUntilTold(t, c) })
		}
	}
	if timedChecks == 0 {
		t.Error("no check has a timed proof")
	}
}

// proveUntilTold wants each proof to pass once, and never to end in any other way than too busy to tell.
func proveUntilTold(t *testing.T, c check.Check) {
	// A proof is known by its place in the answer, as one rule may have several.
	passed, untold := map[int]bool{}, map[int]api.Proof{}
	for attempt := 1; attempt <= mostAttempts; attempt++ {
		proofs := selftest(t, c)
		if !slices.ContainsFunc(proofs, func(p api.Proof) bool { return p.Timed }) {
			t.Fatal("nothing timed was proved")
		}
		for i, p := range proofs {
			t.Logf("attempt %d: %s %s: %s", attempt, p.Verdict, p.Rule, p.Message)
			tooBusyToTell := p.Timed && p.Verdict == api.NoVerdict && p.Reason.Code == api.Unsteady
			switch {
			case p.Verdict == api.Pass:
				passed[i] = true
				delete(untold, i)
			case !tooBusyToTell:
				t.Errorf("the proof of %s does not hold", p.Rule)
			case !passed[i]:
				untold[i] = p
			}
		}
		if t.Failed() || len(untold) == 0 {
			return
		}
	}
	for _, i := range slices.Sorted(maps.Keys(untold)) {
		t.Errorf("%s is unproven: the machine was too busy to tell in all %d attempts", untold[i].Rule, mostAttempts)
	}
}
