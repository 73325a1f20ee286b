package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/show"
)

func selftestCommand(a *app) *cobra.Command {
	var verbose bool
	cmd := &cobra.Command{
		Use:   "selftest [NAME[,NAME...]]",
		Short: "Show that each rule catches a copy broken on purpose, and passes its sound twin",
		Example: `  vernier selftest
  vernier selftest contract,smoke --verbose`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return selftest(cmd.Context(), a, checkNames(strings.Join(args, ",")), verbose)
		},
	}
	cmd.Flags().BoolVarP(&verbose, "verbose", "v", false, "print every proof, not only those that do not hold")
	return cmd
}

func selftest(ctx context.Context, a *app, names []string, verbose bool) error {
	service, err := a.connect(ctx)
	if err != nil {
		return err
	}
	checks, err := findChecks(ctx, service, names)
	if err != nil {
		return err
	}
	report := show.NewSelftest(a.Console, verbose)
	// One at a time, so that no proof makes the machine too busy for a timed one.
	batch[api.CheckInfo, *api.Selftest]{
		label: "proving", width: 1, report: report.Add,
		work: func(ctx context.Context, c api.CheckInfo) (*api.Selftest, error) {
			return service.Selftest(ctx, c.Name)
		},
	}.run(ctx, a, checks)
	return report.Finish(ctx.Err() != nil)
}
