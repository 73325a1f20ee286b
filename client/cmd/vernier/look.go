package main

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/internal/flagset"
	"github.com/vernier/vernier/client/internal/output"
)

func lookCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "look SOURCE",
		Short: "Say whether anything is wrong with a page, and show it in one picture",
		Example: `  vernier look index.html
  vernier look dist --spa --path /pricing --device phone
  vernier look http://localhost:5173/ --step 'click=#menu' --use-controls`,
		Args: argumentsAtLeast(1, "a SOURCE"),
	}
	out := cmd.Flags().StringP("out", "o", "", "the PNG `file` to write (default: in "+lookFolder+")")
	scene := flagset.NewScene(cmd)
	flagset.Field(scene.Request, cmd.Flags().Bool, "use_controls", "also use the buttons and fields (default: yes for a file, no for a URL)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return look(cmd.Context(), a, scene, args, *out) }
	return cmd
}

var lookFolder = filepath.Join(output.OwnFolder, "look")

func look(ctx context.Context, a *app, scene *flagset.Scene, arguments []string, out string) error {
	from, wanted, err := oneSource[api.LookRequest](a, scene, "look", arguments)
	if err != nil {
		return err
	}
	if out != "" && !strings.EqualFold(filepath.Ext(out), ".png") && out != os.DevNull {
		return exit.Usagef("--out is %s, and the picture is a PNG; end its name in .png", out)
	}
	name := strings.Trim(fileName(from.Label+wanted.Source.Path)+"-"+wanted.View.Device, "-")
	out = cmp.Or(out, filepath.Join(lookFolder, name+".png"))
	if err := a.checkOut(out, scene.Inputs(from, nil)); err != nil {
		return err
	}
	service, err := a.connect(ctx)
	if err != nil {
		return err
	}
	var found *api.Look
	if err := a.showing(ctx, "looking", service, func(ctx context.Context) (err error) {
		found, err = service.Look(ctx, wanted, client.Needed(from.Root))
		return err
	}); err != nil {
		return err
	}
	var saving error
	if picture := found.Picture; picture != nil {
		saving = output.WriteInFolder(out, bytes.NewReader(picture.Data), scene.Inputs(from, pathsOf(found.Loaded)))
		if found.Picture = nil; saving == nil {
			found.Picture = picture.SavedAt(out)
		}
	}
	a.PrintLook(from.Label, found)
	return cmp.Or(saving, error(exit.OfVerdict(found.Verdict)))
}

func pathsOf(loaded []api.Loaded) (paths []string) {
	for _, file := range loaded {
		paths = append(paths, file.Path)
	}
	return paths
}
