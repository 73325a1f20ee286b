// Vernier checks, renders and measures pages and films through a Vernier service.
// The command is meant for users; its package has nothing to import.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

// Set by the linker.
var (
	version = "dev"
	commit  = "unknown"
)

var commands = []func(*app) *cobra.Command{
	lookCommand, checkCommand, checksCommand, selftestCommand, doctorCommand,
	renderCommand, framesCommand, measureCommand, compareCommand, probeCommand, retagCommand,
	initCommand, gateCommand, statusCommand, approveCommand, reviewCommand, waiveCommand, snapshotCommand, acceptCommand, debtCommand,
	boardCommand, nowCommand, checklistCommand, exploreCommand, targetsCommand, mcpCommand,
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	a := newApp()
	os.Exit(a.finish(ctx, rootCommand(a).ExecuteContext(ctx)))
}

func rootCommand(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "vernier",
		Short: "Look at pages and videos from the outside, and answer with numbers",
		Long: `Vernier looks at pages and videos from the outside, and answers with numbers.

A SOURCE is a file, a URL or a folder: a site if it has an index.html, else each file in it.
With no --server, vernier starts a vernierd of its own and stops it afterwards. VERNIER_GPU=true gives it --gpu.

Exit: 0 holds, 1 something failed, 2 bad usage, 3 nothing failed but something is unproven,
4 could not run.`,
		Version:       version + " (" + commit + ")",
		SilenceErrors: true,
		SilenceUsage:  true,
		// Cobra has accepted the command, its flags and its arguments by now.
		PersistentPreRun: func(*cobra.Command, []string) { a.started = true },
	}
	flags := root.PersistentFlags()
	flags.StringVar(&a.server, "server", "", "the service's `URL` (default $VERNIER_SERVER)")
	flags.StringVar(&a.token, "token", "", "the service's bearer `token` (default $VERNIER_TOKEN)")
	flags.BoolVar(&a.JSON, "json", false, "print results as JSON Lines")
	for _, command := range commands {
		root.AddCommand(command(a))
	}
	return root
}
