package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/vernier/vernier/client/explore"
	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/ledger"
)

func targetsCommand(a *app) *cobra.Command {
	var most int
	var out string
	var noSheets, noCritic bool
	cmd := &cobra.Command{
		Use:   "targets",
		Short: "Rank where a costly reviewer should look, with a contact sheet for each",
		Long: `Rank where a costly reviewer should look, with a contact sheet for each.

If vernier.yaml names a critic command, it gets each sheet, and its answer is recorded as that model's review.
Exit: 1 if the critic objected, else 3 if a sheet or an answer is missing.`,
		Example: "  vernier targets\n  vernier targets --count 3 --out sheets --no-critic",
		Args:    cobra.NoArgs,
	}
	cmd.RunE = onLedger(func(ctx context.Context, l *ledger.Ledger, _ []string) error {
		if most < 1 {
			return exit.Usagef("--count must be 1 or more")
		}
		explorer, err := explore.Open(l)
		if err != nil {
			return err
		}
		all := explorer.Targets()
		targets, verdicts, lacking := all[:min(most, len(all))], map[string]int{}, 0
		criticise := explorer.HasCritic() && !noCritic && !noSheets
		tell := func(t explore.Target) {
			if t.Review != nil {
				verdicts[t.Review.Verdict]++
			} else if t.Error != "" {
				lacking++
			}
			a.PrintTarget(t)
		}
		if noSheets || len(targets) == 0 {
			for _, t := range targets {
				tell(t)
			}
		} else if err := explorer.Present(ctx, a.connect, targets, cmp.Or(out, l.StatePath("targets")), criticise, tell); err != nil {
			return err
		}
		a.Stderr.Linef("Showed %d of the %s that a review would add to.", len(targets), ledger.Count(len(all), "subject"))
		if criticise {
			a.Stderr.Linef("The critic accepted %d and objected to %d; %d not recorded.", verdicts[ledger.Accept], verdicts[ledger.Object], lacking)
		}
		if verdicts[ledger.Object] > 0 {
			return exit.Failed
		} else if lacking > 0 {
			return exit.Unproven
		}
		return nil
	})
	flags := cmd.Flags()
	flags.IntVar(&most, "count", 10, "show this `number` of subjects")
	flags.StringVarP(&out, "out", "o", "", "put the sheets in this `folder` (default .vernier/targets)")
	flags.BoolVar(&noSheets, "no-sheets", false, "only rank, which needs no service")
	flags.BoolVar(&noCritic, "no-critic", false, "do not run the critic")
	return cmd
}
