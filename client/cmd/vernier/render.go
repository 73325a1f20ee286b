package main

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/internal/flagset"
	"github.com/vernier/vernier/client/internal/output"
	"github.com/vernier/vernier/client/internal/request"
	"github.com/vernier/vernier/client/internal/source"
)

func renderCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "render SOURCE",
		Short: "Make a picture or a film of a page, an image or a video",
		Example: `  vernier render cube.html --at-ms 1500 -o cube.png
  vernier render cube.html --width 1080 --height 1920 -o cube.mp4`,
		Args: argumentsAtLeast(1, "a SOURCE"),
	}
	flags := cmd.Flags()
	out := flags.StringP("out", "o", "", "the `file` to write, or - for stdout (default: the source's name with the format's extension)")
	scene := flagset.NewScene(cmd)
	flagset.Field(scene.Request, flags.String, "format", "the file's `format`, such as png or mp4 (default: by --out, else png)")
	flagset.Field(scene.Request, flags.Float64, "at_ms", "the moment of a still, or the start of a film, in `ms`")
	flagset.Field(scene.Request, flags.Float64, "duration_ms", "a film's length in `ms` (default: one loop)")
	flagset.Field(scene.Request, flags.Float64, "fps", "a film's `frames` a second (default 30)")
	flagset.Field(scene.Request, flags.Int, "quality", "a `number` from 1 to 100, for lossy formats")
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return render(cmd.Context(), a, scene, args, *out) }
	return cmd
}

func render(ctx context.Context, a *app, scene *flagset.Scene, arguments []string, out string) error {
	from, wanted, err := oneSource[api.RenderRequest](a, scene, "render", arguments)
	if err != nil {
		return err
	}
	wanted.Format = cmp.Or(wanted.Format, formatOf(out))
	return a.fetch(ctx, "rendering", scene, from, cmp.Or(out, stem(from)+"."+wanted.Format),
		func(ctx context.Context, service *client.Client) (*client.Stream, error) {
			return service.Render(ctx, wanted, client.Needed(from.Root))
		})
}

// oneSource gives the source and the request of a command that makes one file.
func oneSource[R any](a *app, scene *flagset.Scene, command string, arguments []string) (from source.Source, wanted R, err error) {
	options, sources, err := scene.Resolve(arguments, a.Stderr)
	if err != nil {
		return from, wanted, err
	}
	if len(sources) > 1 {
		return from, wanted, exit.Usagef("%s makes one file, and was given %d sources", command, len(sources))
	}
	wanted, err = request.Typed[R](options.For(sources[0]))
	return sources[0], wanted, err
}

// fetch saves at out the file that ask has the service make, and shows how far that has come.
func (a *app) fetch(ctx context.Context, label string, scene *flagset.Scene, from source.Source, out string,
	ask func(context.Context, *client.Client) (*client.Stream, error),
) error {
	if err := a.checkOut(out, scene.Inputs(from, nil)); err != nil {
		return err
	}
	service, err := a.connect(ctx)
	if err != nil {
		return err
	}
	var stream *client.Stream
	err = a.showing(ctx, label, service, func(ctx context.Context) (err error) {
		if stream, err = ask(ctx, service); err != nil {
			return err
		}
		return saveStream(stream, out, scene.Inputs(from, stream.Uploaded))
	})
	if err != nil {
		return err
	}
	a.PrintSaved(from.Label, stream, out)
	return nil
}

func formatOf(out string) string {
	extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(out), "."))
	if extension == "jpg" {
		return "jpeg"
	}
	return cmp.Or(extension, "png")
}

func stem(s source.Source) string {
	if s.URL != "" {
		return fileName(s.Label)
	}
	return strings.TrimSuffix(filepath.Base(s.Path), filepath.Ext(s.Path))
}

// checkOut refuses, before any work is done, a place where a file cannot go.
func (a *app) checkOut(out string, inputs []string) error {
	if out == output.Stdout {
		if a.JSON || a.Stdout.IsTerminal() {
			return exit.Usagef("--out - needs stdout to itself: redirect it, and leave out --json")
		}
		return nil
	}
	if err := output.Check(out, inputs); err != nil {
		return exit.AsUsage(err)
	}
	return nil
}

func saveStream(stream *client.Stream, out string, inputs []string) error {
	defer func() { _ = stream.Close() }()
	if out == output.Stdout {
		_, err := io.Copy(os.Stdout, stream)
		return err
	}
	return output.Write(out, stream, inputs)
}
