package main

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/internal/output"
	"github.com/vernier/vernier/client/ledger"
)

func snapshotCommand(a *app) *cobra.Command {
	var out string
	var verify bool
	cmd := &cobra.Command{
		Use:   "snapshot [SHARD_FILE...]",
		Short: "Write vernier.lock.json, or prove that it describes the files as they are",
		Example: `  vernier snapshot
  vernier snapshot --verify
  vernier snapshot shard-*.json   # takes in the results of vernier gate --shard I/N --out shard-I.json`,
		RunE: onLedger(func(_ context.Context, l *ledger.Ledger, shards []string) error {
			if verify && (out != "" || len(shards) > 0) {
				return exit.Usagef("--verify writes nothing, so it takes no --out and no files")
			} else if verify {
				return verifySnapshot(a, l)
			}
			if len(shards) > 0 {
				if err := l.Merge(shards...); err != nil {
					return err
				}
			}
			status, err := l.Status()
			if err != nil {
				return err
			}
			inputs := slices.DeleteFunc(projectInputs(status), func(path string) bool { return strings.HasSuffix(path, ledger.LockFile) })
			if err := output.Check(out, inputs); out != "" && err != nil {
				return exit.AsUsage(err)
			}
			if err := l.Snapshot(out); err != nil {
				return err
			}
			a.Stdout.Linef("Wrote %s: %s", cmp.Or(out, ledger.LockFile), status.Tally())
			return nil
		}),
	}
	cmd.Flags().BoolVar(&verify, "verify", false, "write nothing, and exit 1 unless the lock file is up to date")
	cmd.Flags().Bool("merge", true, "merge the files named, as happens without this flag too")
	cmd.Flags().StringVarP(&out, "out", "o", "", "write this `file` in place of the lock file")
	return cmd
}

func verifySnapshot(a *app, l *ledger.Ledger) error {
	differences, described, err := l.Verify()
	if err != nil {
		return err
	}
	if a.JSON {
		a.Stdout.JSON(struct {
			Current     bool     `json:"current"`
			Differences []string `json:"differences,omitempty"`
		}{len(differences) == 0, differences})
	} else {
		for _, difference := range differences {
			a.Stdout.Linef("%s", difference)
		}
	}
	if len(differences) > 0 {
		a.Prose().Linef("SNAPSHOT IS OUT OF DATE in %s: run vernier gate, then vernier snapshot", ledger.Count(len(differences), "place"))
		return exit.Failed
	}
	a.Prose().Linef("SNAPSHOT IS CURRENT: %s", described.Tally())
	return nil
}

func acceptCommand(a *app) *cobra.Command {
	var by, reason string
	cmd := &cobra.Command{
		Use:     "accept --reason TEXT",
		Short:   "Record why the project now asks less than its lock file, so that the gate allows it",
		Example: `  vernier accept --reason "The old banner was retired."`,
		Args:    cobra.NoArgs,
		RunE: onLedger(func(_ context.Context, l *ledger.Ledger, _ []string) error {
			if strings.TrimSpace(reason) == "" {
				return exit.Usagef("give a --reason; it shows in the diff of %s", ledger.LockFile)
			}
			accepted, err := l.Accept(signer(l, by), reason)
			if err != nil {
				return err
			}
			for _, one := range accepted {
				a.Stdout.Linef("accepted  %s  %s", strings.Join(one.Subjects, ", "), one.Change)
			}
			a.Stdout.Linef("Commit %s.", ledger.LockFile)
			return nil
		}),
	}
	cmd.Flags().StringVar(&reason, "reason", "", "`why`")
	cmd.Flags().StringVar(&by, "by", "", byUsage)
	return cmd
}

func debtCommand(a *app) *cobra.Command {
	var choice ledger.Choice
	var by, reason string
	cmd := &cobra.Command{
		Use:     "debt [ID...] --reason TEXT",
		Short:   "Record today's failures as ceilings that only fall",
		Example: `  vernier gate; vernier debt --reason "These were here before the gate."`,
		RunE: onLedger(func(_ context.Context, l *ledger.Ledger, args []string) error {
			if strings.TrimSpace(reason) == "" {
				return exit.Usagef("give a --reason; it shows in the diff of %s", ledger.LockFile)
			}
			choice.Subjects = args
			recorded, err := l.RecordDebt(choice, signer(l, by), reason)
			if err != nil {
				return err
			}
			for _, owed := range recorded {
				a.Stdout.Linef("debt  %s  %s/%s  ceiling %s", owed.Subject, owed.Check, owed.Rule, owed.Ceiling())
			}
			a.Stdout.Linef("Recorded %s. Commit %s.", ledger.Count(len(recorded), "ceiling"), ledger.LockFile)
			return nil
		}),
	}
	cmd.Flags().StringSliceVar(&choice.Checks, "check", nil, "only the checks with these `names`")
	cmd.Flags().StringVar(&reason, "reason", "", "`why`")
	cmd.Flags().StringVar(&by, "by", "", byUsage)
	return cmd
}
