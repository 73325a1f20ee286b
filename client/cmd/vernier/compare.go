package main

import (
	"bytes"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/internal/flagset"
	"github.com/vernier/vernier/client/internal/output"
	"github.com/vernier/vernier/client/internal/source"
)

// compareRun is one use of the compare command.
type compareRun struct {
	*app
	scene      *flagset.Scene
	out        string
	maxPercent float64
}

func compareCommand(a *app) *cobra.Command {
	c := &compareRun{app: a}
	cmd := &cobra.Command{
		Use:   "compare A B",
		Short: "Say how two pages, images or videos differ",
		Long: `Compare holds B against A, at one moment or through a video. It exits with 1 if they differ.
Flags for the scene apply to both; --request '{"b": {"at_ms": 500}}' sets an option of one.`,
		Example: `  vernier compare design.png page.html -o difference.png
  vernier compare cube.html cube.mp4 --fps 10 --max-percent 1`,
		Args: argumentsAtLeast(2, "two sources"),
		RunE: func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args) },
	}
	flags := cmd.Flags()
	flags.StringVarP(&c.out, "out", "o", "", "save a picture of both and their difference in this PNG `file`")
	flags.Float64Var(&c.maxPercent, "max-percent", 0, "the `share` of pixels that may differ")
	c.scene = flagset.NewScene(cmd)
	flagset.Field(c.scene.Request, flags.Int, "threshold", "the `levels` by which a pixel may be off and still be the same (default 24)")
	flagset.Field(c.scene.Request, flags.Float64, "at_ms", "the moment to compare, or the start of the videos, in `ms`")
	flagset.Field(c.scene.Request, flags.Float64, "duration_ms", "compare videos this long, in `ms` (default with --fps: all of them)")
	flagset.Field(c.scene.Request, flags.Float64, "fps", "compare videos at so many `frames` a second")
	return cmd
}

func (c *compareRun) run(ctx context.Context, arguments []string) error {
	options, sources, err := c.scene.Resolve(arguments, c.Stderr)
	switch {
	case err != nil:
		return err
	case len(sources) != 2:
		return exit.Usagef("compare needs two sources, and was given %d", len(sources))
	case !(c.maxPercent >= 0 && c.maxPercent <= 100):
		return exit.Usagef("--max-percent must be from 0 to 100")
	case c.out == output.Stdout:
		return exit.Usagef("--out: name a file, since the numbers go to stdout")
	}
	a, b := sources[0], sources[1]
	wanted, err := compareRequest(options, a, b)
	if err != nil {
		return err
	}
	if c.out != "" {
		wanted.Evidence = "all"
		if err := c.checkOut(c.out, c.inputsOfBoth(sources, nil)); err != nil {
			return err
		}
	} else if wanted.Evidence == "" && !c.JSON {
		wanted.Evidence = "none" // nobody would see the picture
	}
	service, err := c.connect(ctx)
	if err != nil {
		return err
	}
	var found *api.Comparison
	if err := c.showing(ctx, "comparing", service, func(ctx context.Context) (err error) {
		found, err = compareSources(ctx, service, wanted, a, b)
		return err
	}); err != nil {
		return err
	}
	if c.out != "" && len(found.Evidence) > 0 {
		if err := output.WriteInFolder(c.out, bytes.NewReader(found.Evidence[0].Data), c.inputsOfBoth(sources, found.Loaded)); err != nil {
			return err
		}
		found.Evidence = []api.Evidence{}
	}
	c.PrintComparison(a.Label, b.Label, c.out, found)
	if found.DifferingPixels > 0 && (c.maxPercent == 0 || found.DifferingPercent > c.maxPercent) {
		return exit.Failed
	}
	return nil
}

func (c *compareRun) inputsOfBoth(sources []source.Source, loaded []api.Loaded) []string {
	uploads := pathsOf(loaded)
	return slices.Concat(c.scene.Inputs(sources[0], uploads), c.scene.Inputs(sources[1], uploads))
}

// compareSources sends the files of both. One request has one root, and two roots may hold different files of one
// name. So a media file goes under a name of its own, and of two such pages the first is rendered beforehand.
func compareSources(ctx context.Context, service *client.Client, wanted api.CompareRequest, a, b source.Source) (*api.Comparison, error) {
	apart := func(side *api.Moment, name string, from source.Source) client.Upload {
		side.Source.File = name + "-side/" + fileName(from.File)
		return client.FileAs(side.Source.File, from.Path)
	}
	switch {
	case a.Root == b.Root || a.URL != "":
		return service.Compare(ctx, wanted, client.Needed(b.Root))
	case b.URL != "":
		return service.Compare(ctx, wanted, client.Needed(a.Root))
	case !isPage(a):
		upload := apart(&wanted.A, "a", a)
		return service.Compare(ctx, wanted, upload, client.Needed(b.Root))
	case !isPage(b):
		upload := apart(&wanted.B, "b", b)
		return service.Compare(ctx, wanted, upload, client.Needed(a.Root))
	}
	return compareRendered(ctx, service, wanted, a, b)
}
