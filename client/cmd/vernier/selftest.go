package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vernier/vernier/client/api"
)

func selftestCommand(a *app) *cobra.Command {
	report := &selftestReport{app: a, proofs: map[api.Verdict]int{}}
	cmd := &cobra.Command{
		Use:   "selftest [NAME[,NAME...]]",
		Short: "Show that each rule catches a copy broken on purpose, and passes its sound twin",
		Example: `  vernier selftest
  vernier selftest contract,smoke --verbose`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return report.run(cmd.Context(), checkNames(strings.Join(args, ",")))
		},
	}
	cmd.Flags().BoolVarP(&report.verbose, "verbose", "v", false, "print every proof, not only those that do not hold")
	return cmd
}

// selftestReport prints each check's proofs as they come, and counts them.
type selftestReport struct {
	*app
	verbose bool
	proofs  map[api.Verdict]int
	unrun   int // checks
}

func (r *selftestReport) run(ctx context.Context, names []string) error {
	service, err := r.connect(ctx)
	if err != nil {
		return err
	}
	checks, err := findChecks(ctx, service, names)
	if err != nil {
		return err
	}
	// One at a time, so that no proof makes the machine too busy for a timed one.
	batch[api.CheckInfo, *api.Selftest]{
		label: "proving", width: 1, report: r.add,
		work: func(ctx context.Context, c api.CheckInfo) (*api.Selftest, error) {
			return service.Selftest(ctx, c.Name)
		},
	}.run(ctx, r.app, checks)
	return r.finish(ctx.Err() != nil)
}

func (r *selftestReport) add(check api.CheckInfo, answer *api.Selftest, err error) {
	if err != nil {
		r.unrun++
		if r.json {
			r.stdout.JSON(struct {
				Check   string      `json:"check"`
				Verdict api.Verdict `json:"verdict"`
				Error   string      `json:"error"`
			}{check.Name, notRun, explain(err)})
		} else {
			r.stdout.Linef("%-4s  %s  %s", verdictLabels[notRun], check.Name, explain(err))
		}
		return
	}
	if !r.json && !r.verbose && answer.Verdict == api.Pass {
		r.stdout.Linef("%-4s  %s  %s", verdictLabels[api.Pass], check.Name, count(len(answer.Proofs), "proof"))
	}
	for _, proof := range answer.Proofs {
		r.proofs[proof.Verdict]++
		if r.json {
			r.stdout.JSON(proof)
		} else if r.verbose || proof.Verdict != api.Pass {
			r.stdout.Linef("%-4s  %s/%s  %s", verdictLabels[proof.Verdict], proof.Check, proof.Rule, proof.Message)
		}
	}
}

func (r *selftestReport) finish(interrupted bool) error {
	printer, held, failed, unproven := r.stdout, r.proofs[api.Pass], r.proofs[api.Fail], r.proofs[api.NoVerdict]
	if r.json {
		printer = r.stderr
	}
	tally := fmt.Sprintf("%s: %d held, %d failed, %d unproven", count(held+failed+unproven, "proof"), held, failed, unproven)
	if r.unrun > 0 {
		tally += "; " + count(r.unrun, "check") + " not run"
	}
	printer.Linef("%s", tally)
	switch {
	case failed > 0:
		return exitFailed
	case r.unrun > 0 && !interrupted:
		return exitCouldNotRun
	case unproven+r.unrun > 0 || held == 0:
		return exitUnproven
	}
	return nil
}
