package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/internal/flagset"
	"github.com/vernier/vernier/client/internal/output"
	"github.com/vernier/vernier/client/internal/request"
	"github.com/vernier/vernier/client/internal/rows"
	"github.com/vernier/vernier/client/internal/source"
)

func renderCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "render SOURCE...",
		Short: "Make a screenshot or a video of a page, an image or a video",
		Example: `  vernier render cube.html --at-ms 1500 -o cube.png
  vernier render cube.html --width 1080 --height 1920 -o cube.mp4
  vernier render promo.html --duration-ms 4000 --page-audio --audio music.mp3 -o promo.mp4
  vernier render promo.html --data rows.csv -o 'out/{id}.mp4'`,
		Args: argumentsAtLeast(1, "a SOURCE"),
	}
	flags := cmd.Flags()
	out := flags.StringP("out", "o", "", "the `file` to write, - for stdout, or for several a folder or a name with {fields} (default: the source's name)")
	data := flags.String("data", "", "a CSV or JSON `file`: each row makes a file, and its fields are the page's query")
	scene := flagset.NewScene(cmd)
	flagset.Field(scene.Request, flags.String, "format", "the file's `format`, such as png or mp4 (default: by --out, else png)")
	flagset.Field(scene.Request, flags.Float64, "at_ms", "the moment of a still, or the start of a video, in `ms`")
	flagset.Field(scene.Request, flags.Float64, "duration_ms", "a video's length in `ms` (default: one loop)")
	flagset.Field(scene.Request, flags.Float64, "fps", "a video's `frames` a second (default 30)")
	flagset.Field(scene.Request, flags.Int, "quality", "a `number` from 1 to 100, for lossy formats")
	scene.AddAudio()
	flagset.Field(scene.Request, flags.Bool, "page_audio", "record what the page plays, or keep a video's sound")
	flagset.Field(scene.Request, flags.Bool, "strict", "fail, and make no file, if the page threw or missed a file")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return render(cmd.Context(), a, scene, args, *data, *out)
	}
	return cmd
}

func render(ctx context.Context, a *app, scene *flagset.Scene, arguments []string, data, out string) error {
	options, sources, err := scene.Resolve(arguments, a.Stderr)
	if err != nil {
		return err
	}
	var table rows.Table
	if data != "" {
		text, err := scene.ReadFile(data)
		if err == nil {
			table, err = rows.Read(data, text)
		}
		if err != nil {
			return exit.Usagef("--data %s: %w", data, err)
		}
	}
	if len(sources) > 1 || data != "" || strings.HasSuffix(out, "/") || strings.Contains(out, "{"+sourceField+"}") {
		return renderBatch(ctx, a, scene, options, sources, table, out)
	}
	from := sources[0]
	wanted, err := request.Typed[api.RenderRequest](options.For(from))
	if err != nil {
		return err
	}
	wanted.Format = cmp.Or(wanted.Format, formatOf(out))
	out = cmp.Or(out, stem(from)+"."+wanted.Format)
	wanted, uploads, tracks := withTracks(wanted, from)
	if err := a.checkOut(out, tracks); err != nil {
		return err
	}
	return a.fetch(ctx, "rendering", scene, from, out, func(ctx context.Context, service *client.Client) (*client.Stream, error) {
		return service.Render(ctx, wanted, uploads...)
	})
}

// withTracks gives a render's uploads. A track is named as the user would, from the working folder, so one that lies outside
// the source's root is sent by itself. paths are the tracks on disk.
func withTracks(wanted api.RenderRequest, from source.Source) (_ api.RenderRequest, uploads []client.Upload, paths []string) {
	wanted.Audio = slices.Clone(wanted.Audio)
	for i, track := range wanted.Audio {
		if info, err := os.Stat(track.File); err != nil || info.IsDir() {
			continue // it may be named from the root
		}
		name, isUnder := from.NameOf(track.File)
		if !isUnder {
			name = fmt.Sprintf("track-%d/%s", i+1, strings.TrimLeft(filepath.Base(track.File), "."))
			uploads = append(uploads, client.FileAs(name, track.File))
		}
		wanted.Audio[i].File, paths = name, append(paths, track.File)
	}
	return wanted, append(uploads, client.Needed(from.Root)), paths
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
	if err := output.CheckFolders(out, inputs); err != nil {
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
	return output.WriteInFolder(out, stream, inputs)
}
