package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"text/tabwriter"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/browser"
	"github.com/vernier/vernier/server/page"
	"github.com/vernier/vernier/server/scene"
)

// work is one job that Vernier and the peers each do on every scene.
type work struct {
	name, title string
	scenes      []string
	view        api.View
	format      string // of the file that it makes, or "" for the contract check
	// frames, stepMS apart, are what the peer draws of the scene untouched, and what the limit draws.
	frames int
	stepMS float64
	others []string // peers beside Playwright with the GL flags
}

var (
	fourScenes   = []string{"cube", "planes", "canvas", "text"}
	contractWork = work{"contract", "contract, one scene", fourScenes, api.View{Width: 360, Height: 300}, "", 12, 4000.0 / 12, []string{"playwright-default"}}
	filmWork     = work{"film", "1080×1920 MP4, 30 frames", fourScenes, api.View{Width: 1080, Height: 1920}, "mp4",
		30, 1000.0 / 30, []string{"playwright-default", "puppeteer-capture"}}
	pngWork = work{"png", "a PNG of a simple page, warm", []string{"simple"}, api.View{Width: 1280, Height: 800}, "png", 1, 0, []string{"playwright-default"}}
)

func scenePath(name string) string {
	path, _ := filepath.Abs(filepath.Join("server", "bench", "scenes", name+".html"))
	return path
}

// race prints seconds for Vernier, for the limit (the same frames drawn with no picture taken) and for each peer.
func (b *bench) race(ctx context.Context, w work) error {
	chromium, err := browser.Find()
	if err != nil {
		return err
	}
	bare, err := browser.Launch(ctx, browser.Config{Path: chromium, Sandbox: os.Geteuid() != 0}, api.CompositorGL)
	if err != nil {
		return err
	}
	defer bare.Close()
	kinds := []string{"playwright"}
	if b.others {
		kinds = append(kinds, w.others...)
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	row := func(format string, args ...any) { _, _ = fmt.Fprintf(table, format, args...) }
	row("\n%s\tvernier\tlimit", w.title)
	var peers []*program
	for _, kind := range kinds {
		peer, err := startPeer(b.peer, kind, chromium)
		if err != nil {
			return err
		}
		defer peer.stop()
		peers = append(peers, peer)
		row("\t%s", kind)
	}
	ratios := make([][]float64, len(peers))
	for _, name := range w.scenes {
		path := scenePath(name)
		contestants := []func() error{func() error { return b.ours(ctx, w, path) }, func() error { return drawOnly(ctx, bare, w, path) }}
		for i, peer := range peers {
			job := peerJob{w.name, path, name == "canvas", w.view.Width, w.view.Height, w.frames, b.output(kinds[i], w)}
			contestants = append(contestants, func() error { return peer.do(job) })
		}
		seconds, err := b.medians(contestants...)
		if err != nil {
			return err
		}
		row("\n%s\t%.3f s\t%.3f s", name, seconds[0], seconds[1])
		for i, theirs := range seconds[2:] {
			ratios[i] = append(ratios[i], theirs/seconds[0])
			row("\t%.3f s  %.1f×", theirs, theirs/seconds[0])
		}
		if w.format == "mp4" && name != "canvas" { // there the peer's clock ticks at other moments
			errors, err := b.filmErrors(ctx, w, path, "vernier", "playwright")
			if err != nil {
				return err
			}
			row("\tmean error of the worst frame: %.2f levels, playwright's %.2f", errors[0], errors[1])
		}
	}
	row("\ngeometric mean\t\t")
	for _, each := range ratios {
		row("\t%.1f×", geometricMean(each))
	}
	row("\n")
	return table.Flush()
}

func (b *bench) output(who string, w work) string { return filepath.Join(b.scratch, who+"."+w.format) }

func (b *bench) ours(ctx context.Context, w work, path string) error {
	subject := api.Scene{View: w.view}
	if w.format == "" {
		result, err := b.Contract(ctx, api.ContractRequest{Scene: subject}, client.File(path))
		if err == nil && result.Verdict != api.Pass {
			return fmt.Errorf("%s does not pass: %+v", path, result.Readings)
		}
		return err
	}
	request := api.RenderRequest{Scene: subject, Format: w.format, DurationMS: float64(w.frames) * w.stepMS}
	return b.render(ctx, request, b.output("vernier", w), client.File(path))
}

func (b *bench) render(ctx context.Context, request api.RenderRequest, to string, uploads ...client.Upload) error {
	stream, err := b.Render(ctx, request, uploads...)
	if err != nil {
		return err
	}
	defer func() { _ = stream.Close() }()
	file, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, stream)
	return cmp.Or(err, file.Close())
}

func drawOnly(ctx context.Context, bare *browser.Browser, w work, path string) error {
	html, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	opened, err := page.Open(ctx, bare, page.Options{
		Scene: api.Scene{View: scene.Inherit(w.view, scene.PageDefaults)}, URL: "data:text/html," + url.PathEscape(string(html)),
	})
	if err != nil {
		return err
	}
	defer opened.Close()
	for frame := range w.frames {
		if err := cmp.Or(opened.Seek(ctx, float64(frame)*w.stepMS), opened.Draw(ctx)); err != nil {
			return err
		}
	}
	return nil
}

// filmErrors says how far each maker's last film is from the page.
func (b *bench) filmErrors(ctx context.Context, w work, path string, makers ...string) (levels []float64, err error) {
	for _, who := range makers {
		var request api.CompareRequest
		request.A.Source.File, request.A.View, request.B.Source.File = "page.html", w.view, "film.mp4"
		request.DurationMS, request.FPS = float64(w.frames)*w.stepMS, 3
		compared, err := b.Compare(ctx, request, client.FileAs("page.html", path), client.FileAs("film.mp4", b.output(who, w)))
		if err != nil {
			return nil, err
		}
		levels = append(levels, compared.MeanError)
	}
	return levels, nil
}
