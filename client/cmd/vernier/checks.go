package main

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/exit"
)

func checksCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "checks [NAME...]",
		Short: "List the service's checks, or the rules, limits and options of some",
		RunE: func(cmd *cobra.Command, args []string) error {
			return listChecks(cmd.Context(), a, checkNames(strings.Join(args, ",")))
		},
	}
}

// listChecksInHelp ends a command's help with the service's own list.
func listChecksInHelp(a *app, cmd *cobra.Command) {
	help := cmd.HelpFunc()
	cmd.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		help(cmd, args)
		a.Stdout.Linef("")
		a.Stdout.Linef("Checks (vernier checks NAME shows the rules):")
		if err := listChecks(cmd.Root().Context(), a, nil); err != nil {
			a.Complain("cannot list the checks: " + exit.Explain(err))
		}
	})
}

func listChecks(ctx context.Context, a *app, names []string) error {
	service, err := a.connect(ctx)
	if err != nil {
		return err
	}
	checks, err := findChecks(ctx, service, names)
	if err != nil {
		return err
	}
	for _, check := range checks {
		a.PrintCheck(check, len(names) > 0)
	}
	return nil
}

// findChecks returns the named checks, or with no names all of them.
func findChecks(ctx context.Context, service *client.Client, names []string) ([]api.CheckInfo, error) {
	all, err := service.Checks(ctx)
	if err != nil || len(names) == 0 {
		return all, err
	}
	var offered []string
	for _, check := range all {
		offered = append(offered, check.Name)
	}
	var found []api.CheckInfo
	for _, name := range names {
		at := slices.Index(offered, name)
		if at < 0 {
			return nil, exit.Usagef("there is no check %q; the service has %s", name, strings.Join(offered, ", "))
		}
		found = append(found, all[at])
	}
	return found, nil
}
