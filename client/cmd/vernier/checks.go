package main

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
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
		a.stdout.Linef("")
		a.stdout.Linef("Checks (vernier checks NAME shows the rules):")
		if err := listChecks(cmd.Root().Context(), a, nil); err != nil {
			a.complain("cannot list the checks: " + explain(err))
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
		if a.json {
			a.stdout.JSON(check)
			continue
		}
		a.stdout.Linef("%-10s %s", check.Name, check.About)
		if len(names) == 0 {
			continue
		}
		for _, rule := range check.Rules {
			limit := "as given"
			if rule.Limit != (api.Limit{}) {
				limit = withUnit(api.DescribeLimit(rule.Limit), rule.Unit)
			}
			a.stdout.Linef("  %-16s %-20s %s", rule.Rule, limit, rule.About)
		}
		for _, option := range checkOptions() {
			if slices.Contains(option.checks, check.Name) {
				a.stdout.Linef("  %-37s %s", join(" ", "--"+flagName(option.name), option.argument()), option.doc)
			}
		}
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
			return nil, usagef("there is no check %q; the service has %s", name, strings.Join(offered, ", "))
		}
		found = append(found, all[at])
	}
	return found, nil
}
