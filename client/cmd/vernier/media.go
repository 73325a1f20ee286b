package main

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/internal/flagset"
)

func framesCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "frames SOURCE",
		Short: "Save many moments as PNGs in a zip, or as a contact sheet",
		Example: `  vernier frames cube.html --fps 10 -o cube.zip
  vernier frames film.mp4 --times-ms 0,500,1000 -o sheet.png`,
		Args: argumentsAtLeast(1, "a SOURCE"),
	}
	flags := cmd.Flags()
	out := flags.StringP("out", "o", "", "the `file` to write, or - for stdout (default: the source's name with .zip or .sheet.png)")
	scene := flagset.NewScene(cmd)
	flagset.Field(scene.Request, flags.String, "format", "the `format`: zip or sheet (default: sheet if --out is a .png, else zip)")
	flagset.Field(scene.Request, flags.Float64Slice, "times_ms", "the moments, as `MS,...`")
	flagset.Field(scene.Request, flags.Float64, "at_ms", "the first moment, in `ms`")
	flagset.Field(scene.Request, flags.Float64, "duration_ms", "how long to go on, in `ms` (default: one loop, or the rest of a video)")
	flagset.Field(scene.Request, flags.Float64, "fps", "`frames` a second (default: 30, or a video's own; 12 in all for a sheet)")
	flagset.Field(scene.Request, flags.Int, "columns", "the `number` of a sheet's columns")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		from, wanted, err := oneSource[api.FramesRequest](a, scene, "frames", args)
		if err != nil {
			return err
		}
		if wanted.Format == "" && filepath.Ext(*out) != "" {
			wanted.Format = map[string]string{"png": "sheet", "zip": "zip"}[formatOf(*out)]
			if wanted.Format == "" {
				return exit.Usagef("--out: name a .zip for the frames or a .png for a sheet, or give --format")
			}
		}
		name := stem(from) + ".zip"
		if wanted.Format == "sheet" {
			name = stem(from) + ".sheet.png"
		}
		return a.fetch(cmd.Context(), "filming", scene, from, cmp.Or(*out, name),
			func(ctx context.Context, service *client.Client) (*client.Stream, error) {
				return service.Frames(ctx, wanted, client.Needed(from.Root))
			})
	}
	return cmd
}

func retagCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "retag VIDEO",
		Short: "Fix the colour tags of an H.264 or HEVC video, without re-encoding it",
		Long:  "Retag writes colour tags to both the container and the bitstream. A tag that is not given is the container's.",
		Example: `  vernier retag recording.mp4 -o mended.mp4
  vernier retag bare.mp4 --color-space bt709 --color-primaries bt709 --color-transfer bt709 --color-range tv`,
		Args: argumentsAtLeast(1, "a VIDEO"),
	}
	flags := cmd.Flags()
	out := flags.StringP("out", "o", "", "the `file` to write, or - for stdout (default: the video's name with .retagged before its extension)")
	scene := flagset.NewFile(cmd)
	flagset.Field(scene.Request, flags.String, "color.color_space", "the `matrix`, such as bt709 or smpte170m")
	flagset.Field(scene.Request, flags.String, "color.color_primaries", "the `primaries`, such as bt709")
	flagset.Field(scene.Request, flags.String, "color.color_transfer", "the transfer `function`, such as bt709")
	flagset.Field(scene.Request, flags.String, "color.color_range", "the `range`: tv (limited) or pc (full)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		from, wanted, err := oneSource[api.RetagRequest](a, scene, "retag", args)
		if err != nil {
			return err
		}
		return a.fetch(cmd.Context(), "retagging", scene, from, cmp.Or(*out, stem(from)+".retagged"+filepath.Ext(from.Path)),
			func(ctx context.Context, service *client.Client) (*client.Stream, error) {
				return service.Retag(ctx, wanted, client.Needed(from.Root))
			})
	}
	return cmd
}
