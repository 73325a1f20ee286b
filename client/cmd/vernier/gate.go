package main

import (
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/internal/show"
	"github.com/vernier/vernier/client/ledger"
)

func gateCommand(a *app) *cobra.Command {
	var options ledger.GateOptions
	var shard string
	verdict := verdictReport{app: a}
	cmd := &cobra.Command{
		Use:   "gate [ID...]",
		Short: "Run the project's checks that are not current, and say whether the gate holds",
		Long: `Run the project's checks that are not current, and say whether the gate holds.

An ID is a subject's id or file, a folder of them, or a glob. With an ID, --check or --shard the run is partial:
its exit code speaks for the chosen cells, and it never says that the gate holds.`,
		Example: "  vernier gate\n  vernier gate models/cube --check contract --all\n  vernier gate --shard 2/4 --out shard-2.json --junit report.xml",
	}
	cmd.RunE = onLedger(func(ctx context.Context, l *ledger.Ledger, args []string) (err error) {
		if cmd.Flags().Changed("shard") {
			if options.Shard, err = ledger.ParseShard(shard); err != nil {
				return err
			}
		}
		if options.Jobs < 0 {
			return exit.Usagef("--jobs must be 1 or more")
		}
		if err := verdict.checkOutputs(l); err != nil {
			return err
		}
		progress := show.NewGateProgress(a.Console)
		options.Subjects, options.Progress = args, progress.Update
		options.Say = func(sentence string) { a.Stderr.Linef("%s", sentence) }
		run, err := l.GateWith(ctx, a.connect, options)
		progress.Stop()
		a.disconnect()
		if err != nil {
			return err
		}
		if ctx.Err() != nil {
			a.Complain("interrupted; the next gate goes on from here")
		} else if run.Trouble != nil && !progress.Said(run.Trouble) {
			a.Complain(exit.Explain(run.Trouble))
		}
		if run.Lowered > 0 {
			a.Stderr.Linef("%s of debt fell; commit %s.", ledger.Count(run.Lowered, "ceiling"), ledger.LockFile)
		}
		a.Stderr.Linef("Ran %d of the %s due; %d more were current.", run.Ran, ledger.Count(run.Due, "cell"), len(run.Chosen)-run.Due)
		if _, err := os.Stat(filepath.Join(l.Dir, ledger.LockFile)); err != nil && run.Ran > 0 && !options.Partial() {
			a.Stderr.Linef("vernier snapshot writes these results to %s, which the ratchet holds the project to.", ledger.LockFile)
		}
		return verdict.finish(l, run)
	})
	flags := cmd.Flags()
	flags.BoolVar(&options.All, "all", false, "run current cells too")
	flags.StringSliceVar(&options.Checks, "check", nil, "run only the checks with these `names`")
	flags.StringVar(&shard, "shard", "", "run one part of the cells, as `I/N`")
	flags.IntVar(&options.Jobs, "jobs", 0, "keep this `number` of requests out at once (default: as many as the service takes)")
	flags.StringVarP(&verdict.shardFile, "out", "o", "", "also write the results to this `file`, for vernier status --merge")
	verdict.addFlags(flags)
	return cmd
}

func statusCommand(a *app) *cobra.Command {
	var merge bool
	verdict := verdictReport{app: a}
	cmd := &cobra.Command{
		Use:   "status [ID...]",
		Short: "Say where every subject stands, without running anything; exits as the gate would",
		RunE: onLedger(func(_ context.Context, l *ledger.Ledger, ids []string) error {
			if err := verdict.checkOutputs(l); err != nil {
				return err
			}
			if merge {
				return verdict.finishShards(l, ids)
			}
			status, err := l.Status()
			if err != nil {
				return err
			}
			run, err := status.AsRun(ledger.Choice{Subjects: ids})
			if err != nil {
				return err
			}
			return verdict.finish(l, run)
		}),
	}
	cmd.Flags().BoolVar(&merge, "merge", false, "the arguments are files from gate --out: merge them, and give the verdict of the whole gate")
	verdict.addFlags(cmd.Flags())
	return cmd
}
