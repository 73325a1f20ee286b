package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/ledger"
)

func approveCommand(a *app) *cobra.Command {
	var options ledger.ApproveOptions
	var all, prune bool
	cmd := &cobra.Command{
		Use:   "approve (ID... | --all)",
		Short: "Adopt the screenshots that the last gate showed as baselines",
		Long: `Adopt the screenshots that the last gate showed as baselines, in ` + ledger.BaselineFolder + `.

It takes no screenshot and needs no service. A cell whose files have changed since the gate is refused, and the exit code is then 3.`,
		Example: "  vernier approve shop/pricing\n  vernier approve --all --prune\n  vernier approve --all --from screenshots    # what CI kept",
	}
	cmd.RunE = onLedger(func(_ context.Context, l *ledger.Ledger, ids []string) (err error) {
		adopting := all || len(ids) > 0
		switch {
		case all && len(ids) > 0:
			return exit.Usagef("give ids or --all, not both")
		case !adopting && (!prune || options.From != "" || len(options.Checks) > 0):
			return exit.Usagef("give the ids of the subjects whose screenshots you have looked at, or --all")
		case options.From == "" && (options.OtherBuild || cmd.Flags().Changed("from")):
			return exit.Usagef("give --from the folder that vernier gate --screenshots wrote")
		}
		var proposals []ledger.Proposal
		if adopting {
			options.Subjects = ids
			if proposals, err = l.Approve(options); err != nil {
				return err
			}
		}
		var removed []string
		if prune {
			removed, err = l.RemoveOrphans()
		}
		if err != nil && len(proposals)+len(removed) == 0 {
			return err
		}
		if refused := a.PrintApproval(proposals, removed); err == nil && refused > 0 {
			return exit.Unproven
		}
		return err
	})
	flags := cmd.Flags()
	flags.BoolVar(&all, "all", false, "every cell that waits for approval, except one whose baseline is damaged or a Git LFS pointer")
	flags.StringSliceVar(&options.Checks, "check", nil, "only the checks with these `names`")
	flags.StringVar(&options.From, "from", "", "adopt from this `folder`, which vernier gate --screenshots wrote elsewhere")
	flags.BoolVar(&options.OtherBuild, "other-build", false, "with --from: adopt although the subject's files here are not those that were pictured")
	flags.BoolVar(&prune, "prune", false, "delete the baselines that no cell uses any more")
	return cmd
}
