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

func measureCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "measure SOURCE...",
		Short: "Report ink, colours and values at some moments",
		Example: `  vernier measure cube.html --times-ms 0,500,1000
  vernier measure game.html --region sky=0,0,400,80 --value score=game.score --json`,
		Args: argumentsAtLeast(1, "at least one SOURCE"),
	}
	scene := flagset.NewScene(cmd)
	scene.AddMeasureOptions()
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return measure(cmd.Context(), a, scene, args) }
	return cmd
}

func measure(ctx context.Context, a *app, scene *flagset.Scene, arguments []string) error {
	options, sources, err := scene.Resolve(arguments, a.Stderr)
	if err != nil {
		return err
	}
	if _, err := request.Typed[api.MeasureRequest](options); err != nil {
		return err
	}
	service, width, err := a.connectForBatch(ctx)
	if err != nil {
		return err
	}
	code, unmeasured := exit.Holds, 0
	batch[source.Source, *api.Measurement]{
		label: "measuring", width: width, service: service,
		work: func(ctx context.Context, s source.Source) (*api.Measurement, error) {
			wanted, err := request.Typed[api.MeasureRequest](options.For(s))
			if err != nil {
				return nil, err
			}
			return service.Measure(ctx, wanted, client.Needed(s.Root))
		},
		report: func(s source.Source, m *api.Measurement, err error) {
			if err != nil {
				code, unmeasured = max(code, exit.CodeOf(err)), unmeasured+1
				a.PrintUnrun(s.Label, err)
				return
			}
			a.PrintMeasurement(s.Label, m)
		},
	}.run(ctx, a, sources)
	if len(sources) > 1 {
		a.Stderr.Linef("%d sources: %d measured, %d not", len(sources), len(sources)-unmeasured, unmeasured)
	}
	return code
}
