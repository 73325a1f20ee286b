package show

import (
	"fmt"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/ledger"
)

// Selftest prints each check's proofs as they come, and counts them.
type Selftest struct {
	*Console
	verbose bool
	proofs  map[api.Verdict]int
	unrun   int // checks
}

// NewSelftest has counted nothing yet.
func NewSelftest(console *Console, verbose bool) *Selftest {
	return &Selftest{Console: console, verbose: verbose, proofs: map[api.Verdict]int{}}
}

// Add prints one check's proofs, or why it has none.
func (r *Selftest) Add(check api.CheckInfo, answer *api.Selftest, err error) {
	if err != nil {
		r.unrun++
		if r.JSON {
			r.Stdout.JSON(struct {
				Check   string      `json:"check"`
				Verdict api.Verdict `json:"verdict"`
				Error   string      `json:"error"`
			}{check.Name, notRun, exit.Explain(err)})
		} else {
			r.Stdout.Linef("%-4s  %s  %s", verdictLabels[notRun], check.Name, exit.Explain(err))
		}
		return
	}
	if !r.JSON && !r.verbose && answer.Verdict == api.Pass {
		r.Stdout.Linef("%-4s  %s  %s", verdictLabels[api.Pass], check.Name, ledger.Count(len(answer.Proofs), "proof"))
	}
	for _, proof := range answer.Proofs {
		r.proofs[proof.Verdict]++
		if r.JSON {
			r.Stdout.JSON(proof)
		} else if r.verbose || proof.Verdict != api.Pass {
			r.Stdout.Linef("%-4s  %s/%s  %s", verdictLabels[proof.Verdict], proof.Check, proof.Rule, proof.Message)
		}
	}
}

// Finish prints the tally, and gives the exit code.
func (r *Selftest) Finish(interrupted bool) error {
	held, failed, unproven := r.proofs[api.Pass], r.proofs[api.Fail], r.proofs[api.NoVerdict]
	tally := fmt.Sprintf("%s: %d held, %d failed, %d unproven", ledger.Count(held+failed+unproven, "proof"), held, failed, unproven)
	if r.unrun > 0 {
		tally += "; " + ledger.Count(r.unrun, "check") + " not run"
	}
	r.Prose().Linef("%s", tally)
	switch {
	case failed > 0:
		return exit.Failed
	case r.unrun > 0 && !interrupted:
		return exit.CouldNotRun
	case unproven+r.unrun > 0 || held == 0:
		return exit.Unproven
	}
	return nil
}
