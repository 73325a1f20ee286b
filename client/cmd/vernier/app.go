package main

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"os"
	"strings"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/internal/private"
	"github.com/vernier/vernier/client/internal/show"
	"github.com/vernier/vernier/client/ledger"
)

// app is what every command shares: the global flags, the two streams and the way to the service.
type app struct {
	*show.Console
	server, token string

	started     bool     // whether the command line was accepted
	checks      []string // named on the command line
	opensNoPage bool
	private     *private.Service // nil unless this process started one
}

func newApp() *app {
	return &app{Console: show.NewConsole()}
}

// connect returns a client of the service that the user named, or of one started for this command.
func (a *app) connect(ctx context.Context) (*client.Client, error) {
	address := cmp.Or(a.server, os.Getenv("VERNIER_SERVER"))
	if address == "" {
		inProject, _ := ledger.CheckKinds(".") // a command that needs the project has already said what is wrong with it
		service, err := private.Start(ctx, private.Work{Named: a.checks, Project: inProject, OpensNoPage: a.opensNoPage})
		if err != nil {
			return nil, err
		}
		a.private = service
		own := client.New(service.URL, client.WithToken(service.Token))
		return own, a.passOnGPUWarning(ctx, own)
	}
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, exit.Usagef("--server (or VERNIER_SERVER) must be an address such as http://localhost:8787")
	}
	a.server = parsed.Redacted()
	return client.New(address, client.WithToken(cmp.Or(a.token, os.Getenv("VERNIER_TOKEN")))), nil
}

// passOnGPUWarning speaks for a private service, whose log nobody sees.
func (a *app) passOnGPUWarning(ctx context.Context, own *client.Client) error {
	if os.Getenv("VERNIER_GPU") == "" {
		return nil
	}
	info, err := own.Info(ctx)
	if err == nil && info.GPUWarning() != "" {
		a.Complain(info.GPUWarning())
	}
	return err
}

// disconnect stops the private service, if there is one.
func (a *app) disconnect() {
	if a.private == nil {
		return
	}
	if err := a.private.Stop(); err != nil {
		a.Complain(err.Error())
	}
	a.private = nil
}

// finish cleans up after a command, reports its error and gives the process's exit code.
func (a *app) finish(ctx context.Context, err error) int {
	a.disconnect()
	code, said := errors.AsType[exit.Code](err)
	switch {
	case err == nil || said:
	case !a.started:
		a.Complain(err.Error() + "\nSee vernier --help.")
		code = exit.Usage
	case ctx.Err() != nil:
		a.Complain("interrupted")
		code = exit.CouldNotRun
	default:
		a.Complain(exit.Explain(err))
		code = exit.CodeOf(err)
	}
	if err := a.Stdout.Err(); err != nil {
		a.Complain("the results were not all printed: " + err.Error())
		code = exit.CouldNotRun
	}
	return int(code)
}
