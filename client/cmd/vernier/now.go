package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/describe"
	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/internal/terminal"
	"github.com/vernier/vernier/client/ledger"
)

// presence is the evidence of work at this moment.
type presence struct {
	State    string        `json:"state"` // running, idle or unknown
	Commands []ledger.Work `json:"commands"`
	Jobs     []api.Job     `json:"jobs"`
	Unknown  []string      `json:"unknown,omitempty"` // what could not be asked
	silent   []string      // what was asked, and showed no work
}

func nowCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "now",
		Short: "Say whether work is happening: running, idle, or could not tell (exit 3)",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			p := presence{Commands: []ledger.Work{}, Jobs: []api.Job{}}
			p.askLocks()
			if cmp.Or(a.server, os.Getenv("VERNIER_SERVER")) != "" {
				p.askService(cmd.Context(), a)
			} else if len(p.silent)+len(p.Unknown)+len(p.Commands) == 0 {
				p.Unknown = append(p.Unknown, "there is no project here, and no --server to ask")
			}
			return p.report(a)
		},
	}
}

func (p *presence) askLocks() {
	l, err := ledger.Open(".")
	if err == nil {
		defer func() { _ = l.Close() }()
		p.Commands, err = l.Running()
	}
	if err == nil {
		p.silent = append(p.silent, "no command holds a lock on this project")
	} else if !errors.Is(err, ledger.ErrNoProject) {
		p.Unknown = append(p.Unknown, err.Error())
	}
}

func (p *presence) askService(ctx context.Context, a *app) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	service, err := a.connect(ctx)
	var jobs []api.Job
	if err == nil {
		jobs, err = service.Jobs(ctx)
	}
	if err != nil {
		p.Unknown = append(p.Unknown, exit.Explain(err))
		return
	}
	p.Jobs, p.silent = append(p.Jobs, jobs...), append(p.silent, "the service has no jobs")
}

func (p *presence) report(a *app) error {
	var lines []string
	for _, work := range p.Commands {
		left := terminal.Remaining(time.Duration(work.RemainingMS) * time.Millisecond)
		lines = append(lines, describe.Join(", ", fmt.Sprintf("%s (process %d): %d of %d done", work.Command, work.PID, work.Done, work.Total), left))
	}
	for _, job := range p.Jobs {
		lines = append(lines, fmt.Sprintf("%s on the service: %s, for %.1f s", job.State, job.Route, float64(job.ElapsedMS)/1000))
	}
	var answer string
	var err error
	switch {
	case len(lines) > 0:
		p.State, answer, lines = "running", "running: "+lines[0], lines[1:]
	case len(p.Unknown) > 0:
		p.State, answer, err = "unknown", "could not tell: "+strings.Join(p.Unknown, "; "), exit.Unproven
	default:
		p.State, answer = "idle", "idle: "+strings.Join(p.silent, ", and ")
	}
	if a.JSON {
		a.Stdout.JSON(p)
		return err
	}
	for _, line := range append([]string{answer}, lines...) {
		a.Stdout.Linef("%s", line)
	}
	return err
}
