package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/internal/flagset"
	"github.com/vernier/vernier/client/internal/request"
	"github.com/vernier/vernier/client/internal/source"
)

func probeCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "probe FILE...",
		Short: "Decode video, image and audio files and describe them",
		Long:  "Probe decodes the whole of each file. It exits with 1 if one is not complete.",
		Example: `  vernier probe film.mp4
  vernier probe exports/ --json`,
		Args: argumentsAtLeast(1, "at least one FILE"),
	}
	scene := flagset.NewFile(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return probe(cmd.Context(), a, scene, args) }
	return cmd
}

func probe(ctx context.Context, a *app, scene *flagset.Scene, arguments []string) error {
	options, sources, err := scene.Resolve(arguments, a.Stderr)
	if err != nil {
		return err
	}
	if _, err := request.Typed[api.ProbeRequest](options); err != nil {
		return err
	}
	a.opensNoPage = true
	service, width, err := a.connectForBatch(ctx)
	if err != nil {
		return err
	}
	code, incomplete, unread := exit.Holds, 0, 0
	batch[source.Source, *api.Probe]{
		label: "probing", width: width, service: service,
		work: func(ctx context.Context, s source.Source) (*api.Probe, error) {
			wanted, err := request.Typed[api.ProbeRequest](options.For(s))
			if err != nil {
				return nil, err
			}
			return service.Probe(ctx, wanted, client.Needed(s.Root))
		},
		report: func(s source.Source, p *api.Probe, err error) {
			if err != nil {
				code, unread = max(code, exit.CodeOf(err)), unread+1
				a.PrintUnrun(s.Label, err)
				return
			}
			if !p.Complete {
				code, incomplete = max(code, exit.Failed), incomplete+1
			}
			a.PrintProbe(s.Label, p)
		},
	}.run(ctx, a, sources)
	if len(sources) > 1 {
		a.Stderr.Linef("%d files: %d complete, %d not complete, %d not read", len(sources), len(sources)-incomplete-unread, incomplete, unread)
	}
	return code
}
