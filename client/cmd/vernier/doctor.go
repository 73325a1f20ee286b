package main

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/describe"
	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/internal/show"
	"github.com/vernier/vernier/client/ledger"
)

// testCard has a square of 20 px that moves 100 px in a second, so that its place at any moment is known.
var testCard = api.Scene{
	Source: api.Source{HTML: `<!doctype html><style>@keyframes go { to { left: 100px } }</style>
<div style="position: absolute; top: 40px; left: 0; width: 20px; height: 20px; background: red; animation: go 1s linear infinite"></div>`},
	View: api.View{Width: 160, Height: 100},
}

// exercises each make the service do real work whose outcome is known.
var exercises = []struct {
	name string
	run  func(context.Context, *client.Client) (string, error)
}{
	{"browser", tryBrowser},
	{"encoder", tryEncoder},
}

func doctorCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Show what the service runs on, and prove that it can draw and encode",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return doctor(cmd.Context(), a) },
	}
}

func doctor(ctx context.Context, a *app) error {
	service, err := a.connect(ctx)
	if err != nil {
		return err
	}
	info, err := service.Info(ctx)
	if err != nil {
		return err
	}
	where := a.server
	if a.private != nil {
		where = "started for this command"
	}
	sandbox := map[bool]string{true: "on", false: "off"}[info.Sandbox]
	fact := func(name, detail string) { a.PrintDiagnosis(show.Diagnosis{Name: name, OK: true, Detail: detail}) }
	fact("vernier", version+" ("+commit+")")
	fact("service", fmt.Sprintf("%s (%s), %s, %s", info.Version, info.Commit, where, ledger.Count(info.Limits.Browsers, "browser")))
	fact("chromium", info.Chromium+", sandbox "+sandbox)
	fact("renderer", describeGraphics(info))
	fact("ffmpeg", info.FFmpeg)
	fact("fonts", info.Fonts)
	code := exit.Holds
	for _, exercise := range exercises {
		detail, err := exercise.run(ctx, service)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			detail, code = exit.Explain(err), exit.CouldNotRun
		}
		a.PrintDiagnosis(show.Diagnosis{Name: exercise.name, OK: err == nil, Detail: detail})
	}
	return code
}

func describeGraphics(info *api.Info) string {
	switch info.GPU {
	case api.GPUHardware:
		return info.Renderer + ", on a GPU"
	case api.GPUEmulated:
		return info.Renderer + ", on the CPU although --gpu is set"
	}
	return cmp.Or(info.Renderer, "SwiftShader") + ", on the CPU" // an older service has no other, and does not name it
}

func tryBrowser(ctx context.Context, service *client.Client) (string, error) {
	m, err := service.Measure(ctx, api.MeasureRequest{Scene: testCard, TimesMS: []float64{500}})
	if err != nil {
		return "", err
	}
	want := api.Box{X: 50, Y: 40, Width: 20, Height: 20}
	var got *api.Box
	if len(m.Frames) == 1 {
		got = m.Frames[0].Ink.Solid
	}
	if got == nil || *got != want {
		return "", fmt.Errorf("a moving square should be %s after 500 ms, and is %s", describe.Box(&want), describe.Box(got))
	}
	return "a moving square is where it should be after 500 ms", nil
}

func tryEncoder(ctx context.Context, service *client.Client) (string, error) {
	film, err := service.Render(ctx, api.RenderRequest{Scene: testCard, Format: "mp4", DurationMS: 100})
	if err != nil {
		return "", err
	}
	defer func() { _ = film.Close() }()
	data, err := io.ReadAll(film)
	if err != nil {
		return "", err
	}
	if len(data) < 8 || string(data[4:8]) != "ftyp" {
		return "", fmt.Errorf("the video that came back, of %d bytes, is no MP4", len(data))
	}
	return fmt.Sprintf("made an MP4 of %d bytes", len(data)), nil
}
