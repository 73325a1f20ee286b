package main

import (
	"cmp"
	"context"
	"os/user"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/vernier/vernier/client/internal/describe"
	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/ledger"
)

// onLedger makes a command's work run with the ledger of the project around the working folder.
func onLedger(work func(ctx context.Context, l *ledger.Ledger, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		l, err := ledger.Open(".")
		if err != nil {
			return err
		}
		defer func() { _ = l.Close() }()
		return work(cmd.Context(), l, args)
	}
}

func argumentsExactly(wanted int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != wanted {
			return exit.Usagef("%s needs %s; put quotes round text with spaces", cmd.Name(), what)
		}
		return nil
	}
}

const byUsage = "your `name` (default: git's user.name, else your login)"

// signer is who answers for a decision.
func signer(l *ledger.Ledger, given string) string {
	if given != "" {
		return given
	}
	login := ""
	if current, err := user.Current(); err == nil {
		login = current.Username
	}
	return cmp.Or(l.GitUser(), login)
}

// projectInputs lists the files that no report may replace.
func projectInputs(status *ledger.Status) []string {
	project := status.Project
	paths := map[string]bool{filepath.Join(project.Dir, ledger.ProjectFile): true, filepath.Join(project.Dir, ledger.LockFile): true}
	for _, subject := range project.Subjects {
		paths[filepath.Join(project.For(&subject).Root, subject.Path())] = true
	}
	for cell := range status.AllCells() {
		if cell.Result != nil {
			files := status.Files(cell.Result.Files)
			for name := range files.Loaded {
				paths[filepath.Join(project.For(cell.Subject).Root, name)] = true
			}
			for name := range files.Inputs {
				paths[filepath.Join(project.Dir, name)] = true
			}
			for name := range files.Options {
				paths[filepath.Join(project.Dir, name)] = true
			}
		}
	}
	var inputs []string
	for path := range paths {
		inputs = append(inputs, path)
	}
	return inputs
}

func initCommand(a *app) *cobra.Command {
	var checks []string
	cmd := &cobra.Command{
		Use:     "init",
		Short:   "Write a vernier.yaml for the built site, the Storybook or the pages in this folder",
		Example: "  vernier init\n  vernier init --checks contract,stages",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if len(checks) == 0 {
				return exit.Usagef("--checks: name at least one; vernier checks lists them")
			}
			project, err := ledger.Init(".", checks)
			if err != nil {
				return err
			}
			subjects := ledger.Count(len(project.Subjects), "subject")
			for _, id := range project.Uncrawled() {
				subjects += " and every route that the links of " + id + " lead to"
			}
			a.Stdout.Linef("Wrote %s: %s, each with %s. Next: vernier gate", ledger.ProjectFile, subjects, describe.Join(", ", checks...))
			return nil
		},
	}
	cmd.Flags().StringSliceVar(&checks, "checks", []string{"smoke"}, "the `checks` for every subject")
	return cmd
}
