package main

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/ledger"
	"github.com/vernier/vernier/client/ledger/checklist"
)

func checklistCommand(a *app) *cobra.Command {
	var prover checklist.Prover
	cmd := &cobra.Command{
		Use:   "checklist FILE",
		Short: "Run the proof commands of a Markdown checklist, and count what is proven",
		Long: "Run the proof commands of a Markdown checklist, and count what is proven. An item names its proof so:\n\n" +
			"  - [x] Every scene is approved. Proof: `vernier status`\n\nThe commands run in a shell, with your rights: read a checklist before you run it.",
		Args: argumentsExactly(1, "one Markdown file"),
		RunE: func(cmd *cobra.Command, args []string) error { return runChecklist(cmd.Context(), a, prover, args[0]) },
	}
	cmd.Flags().DurationVar(&prover.Timeout, "timeout", 10*time.Minute, "how `long` each proof may take")
	return cmd
}

func runChecklist(ctx context.Context, a *app, prover checklist.Prover, path string) error {
	text, err := ledger.ReadText(path, path)
	if err != nil {
		return exit.AsUsage(err)
	}
	items := checklist.Parse(string(text))
	if len(items) == 0 {
		return exit.Usagef("%s has no items; write each as \"- [ ] What must be true. Proof: `command`\"", path)
	}
	// A proof that calls vernier finds this one, if it finds no other.
	if program, err := os.Executable(); err == nil {
		prover.Env = append(os.Environ(), "PATH="+os.Getenv("PATH")+string(os.PathListSeparator)+filepath.Dir(program))
	}
	counts := map[checklist.Outcome]int{}
	for _, item := range items {
		found := prover.Prove(ctx, item)
		counts[found.Outcome]++
		a.PrintChecklistItem(path, item, found)
	}
	a.Prose().Linef("%s = %d proven + %s + %d open + %d not evaluated", ledger.Count(len(items), "item"),
		counts[checklist.Proven], ledger.Count(counts[checklist.Conflict], "conflict"), counts[checklist.Open], counts[checklist.NotEvaluated])
	switch {
	case counts[checklist.Conflict] > 0:
		return exit.Failed
	case counts[checklist.Proven] < len(items):
		return exit.Unproven
	}
	return nil
}
