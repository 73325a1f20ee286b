package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/internal/output"
	"github.com/vernier/vernier/client/ledger"
	"github.com/vernier/vernier/client/report"
)

const boardPort = 8788

func boardCommand(a *app) *cobra.Command {
	var out string
	var port uint16
	cmd := &cobra.Command{
		Use:     "board",
		Short:   "Show the ledger as a live page on this machine, or write it as one file",
		Example: "  vernier board\n  vernier board --out board.html",
		Args:    cobra.NoArgs,
	}
	cmd.RunE = onLedger(func(ctx context.Context, l *ledger.Ledger, _ []string) error {
		status, err := l.Status()
		if err != nil {
			return err
		}
		board := report.NewBoard(l, boardSections...)
		if cmd.Flags().Changed("out") {
			return writeBoard(a, board, status, out)
		}
		listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
		if err != nil && !cmd.Flags().Changed("port") { // another project's board has the usual port
			listener, err = net.Listen("tcp", "127.0.0.1:0")
		}
		if err != nil {
			return fmt.Errorf("%w; choose another --port", err)
		}
		a.Stdout.Linef("The board is at http://%s/ until you press Ctrl-C.", listener.Addr())
		server := &http.Server{Handler: board.Handler(), ReadHeaderTimeout: 10 * time.Second}
		context.AfterFunc(ctx, func() { _ = server.Close() })
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	cmd.Flags().StringVarP(&out, "out", "o", "", "write the board, with its pictures, to this HTML `file`")
	cmd.Flags().Uint16Var(&port, "port", boardPort, "the `port` on 127.0.0.1; 0 for any")
	return cmd
}

func writeBoard(a *app, board *report.Board, status *ledger.Status, path string) error {
	if path == "" {
		return exit.Usagef("--out needs the name of a file")
	}
	if err := output.Check(path, projectInputs(status)); err != nil {
		return exit.AsUsage(err)
	}
	page, err := board.File(status)
	if err != nil {
		return err
	}
	if err := output.Write(path, bytes.NewReader(page), nil); err != nil {
		return err
	}
	a.Stdout.Linef("Wrote %s: %s", path, status.Tally())
	if after, err := ledger.ReadProject(status.Project.Dir); err == nil && len(after.Subjects) > status.Subjects {
		a.Complain(path + " is now a subject of the project, since a glob finds it; " +
			"delete it, and write the board to another folder, such as " + ledger.StateFolder)
	}
	return nil
}
