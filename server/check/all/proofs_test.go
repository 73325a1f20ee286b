package all_test

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/all"
	"github.com/vernier/vernier/server/check/proof"
	"github.com/vernier/vernier/server/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

func TestEveryRuleHasAProof(t *testing.T) {
	for _, c := range all.Checks {
		t.Run(c.Name, func(t *testing.T) {
			twins, err := proof.Load(c.Proofs)
			if err != nil {
				t.Fatal(err)
			}
			if len(c.Info().Rules) == 0 {
				t.Error("the check has no rules")
			}
			for _, rule := range proof.Lacking(c.Info(), twins) {
				t.Errorf("no copy is broken for %s; see docs/selftest.md", rule)
			}
		})
	}
}

// TestProofs leaves the proofs that measure real time to TestTimedProofs, as other tests keep the machine busy.
func TestProofs(t *testing.T) {
	for _, c := range all.Checks {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			var proofs []api.Proof
			if untimed, hasTimed := untimedTwins(t, c); hasTimed {
				proofs = proveByRoute(t, c, untimed)
			} else {
				proofs = selftest(t, c)
			}
			if len(proofs) == 0 {
				t.Error("nothing was proved")
			}
			for _, p := range proofs {
				if p.Verdict != api.Pass {
					t.Fail()
				}
				t.Logf("%s %s: %s", p.Verdict, p.Rule, p.Message)
			}
		})
	}
}

func selftest(t *testing.T, c check.Check) []api.Proof {
	t.Helper()
	answer, err := client.New(servertest.URL(t)).Selftest(t.Context(), c.Name)
	if err != nil {
		t.Fatal(err)
	}
	return answer.Proofs
}

// proveByRoute sends some of a check's twins to its own route, since a selftest takes all of them or none.
func proveByRoute(t *testing.T, c check.Check, twins []proof.Twin) []api.Proof {
	t.Helper()
	info := c.Info()
	leftOut := proof.Lacking(info, twins)
	info.Rules = slices.DeleteFunc(slices.Clone(info.Rules), func(r api.RuleInfo) bool { return slices.Contains(leftOut, r.Rule) })
	proofs, err := proof.Prove(info, twins, func(sent proof.Copy) (proof.Trial, error) {
		var uploads []client.Upload
		for _, name := range slices.Sorted(maps.Keys(sent.Files)) {
			uploads = append(uploads, client.Bytes(name, sent.Files[name]))
		}
		result, err := client.New(servertest.URL(t)).Check(t.Context(), c.Name, sent.Request, uploads...)
		if err != nil {
			return proof.Trial{}, err
		}
		return proof.Trial{Result: *result}, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return proofs
}

// untimedTwins gives the twins of a check in which no copy measures real time, and says whether it has others.
func untimedTwins(t *testing.T, c check.Check) (untimed []proof.Twin, hasTimed bool) {
	t.Helper()
	twins, err := proof.Load(c.Proofs)
	if err != nil {
		t.Fatal(err)
	}
	for _, twin := range twins {
		if isTimed(t, c, twin.Copy) || slices.ContainsFunc(twin.Broken, func(b proof.Broken) bool { return isTimed(t, c, b.Copy) }) {
			hasTimed = true
		} else {
			untimed = append(untimed, twin)
		}
	}
	return untimed, hasTimed
}

func isTimed(t *testing.T, c check.Check, sent proof.Copy) bool {
	t.Helper()
	request := c.NewRequest()
	if err := json.Unmarshal(sent.Request, request); err != nil {
		t.Fatal(err)
	}
	run, err := c.Prepare(request, server.DefaultConfig().Limits)
	if err != nil {
		t.Fatal(err)
	}
	return run.Timed()
}
