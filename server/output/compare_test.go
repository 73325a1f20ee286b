package output_test

import (
	"bytes"
	"image/png"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
)

func compare(t *testing.T, request api.CompareRequest, uploads ...client.Upload) *api.Comparison {
	t.Helper()
	found, err := vernier(t).Compare(t.Context(), request, uploads...)
	must(t, err)
	return found
}

func uploaded(name string) api.Moment {
	return api.Moment{Scene: api.Scene{Source: api.Source{File: name}}}
}

func TestCompareTwoMomentsOfAPage(t *testing.T) {
	dense := page(slider)
	dense.View.Scale = 2
	got := compare(t, api.CompareRequest{A: api.Moment{Scene: dense}, B: api.Moment{Scene: dense, AtMS: 500}})
	// Two squares of 40 px, in 320×160, are 255 levels off in two channels of three.
	if got.DifferingPixels != 3200 || got.DifferingPercent != 6.25 || got.MaxError != 255 || got.MeanError != 10.625 ||
		got.MeanShift != [3]float64{} || *got.Box != (api.Box{Width: 70, Height: 20}) || got.SSIM > 0.97 || got.Frames != 1 {
		t.Errorf("got %+v in %+v", got.DifferingPixels, got.Box)
	}
	drawn, err := png.Decode(bytes.NewReader(got.Evidence[0].Data))
	must(t, err)
	if starts := redStarts(drawn, 26); len(starts) != 4 || starts[1] != 332+100 || starts[3] != 658+100 {
		t.Errorf("a, b and their difference have red from %v", starts)
	}
}

func TestCompareFindsTheWorstFrameOfTwoPages(t *testing.T) {
	blink := slider + `<style>@keyframes on{0%,70%{opacity:0}50%{opacity:1}}</style>
		<div style="width:10px;height:10px;background:black;opacity:0;animation:on 1s step-end"></div>`
	got := compare(t, api.CompareRequest{A: api.Moment{Scene: page(slider)}, B: api.Moment{Scene: page(blink)}, FPS: 5})
	shift := -255.0 * 100 / (160 * 80)
	if got.Frames != 5 || got.DifferingFrames != 1 || got.AtMS != 600 || got.DifferingPixels != 100 || math.Abs(got.MeanShift[1]-shift) > 1e-5 {
		t.Errorf("%d of %d frames, the worst at %g with %d px and a shift of %v", got.DifferingFrames, got.Frames, got.AtMS, got.DifferingPixels, got.MeanShift)
	}
}

func TestAPageTakesTheSizeOfTheFilmItIsHeldAgainst(t *testing.T) {
	unsized := api.Moment{Scene: api.Scene{Source: api.Source{HTML: slider}}}
	got := compare(t, api.CompareRequest{A: unsized, B: uploaded("film.mp4"), FPS: 10, Threshold: new(128)}, client.File(slidingFilm(t)))
	if got.Width != 160 || got.Frames != 10 || got.DifferingFrames != 0 || got.Box != nil || len(got.Evidence) != 0 || len(got.Loaded) != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestAGIFEqualsItsFilmThoughItsClockIsCoarse(t *testing.T) {
	gif, apng := filepath.Join(t.TempDir(), "a.gif"), filepath.Join(t.TempDir(), "b.apng")
	run(t, "ffmpeg", "-filter_complex", "nullsrc=64x16:r=30:d=0.4,format=gray,geq='255*eq(floor(X/4),N)',split[c][d]",
		"-map", "[c]", gif, "-map", "[d]", apng)
	if got := compare(t, api.CompareRequest{FPS: 30}, client.File(gif), client.File(apng)); got.Frames != 12 || got.DifferingFrames != 0 {
		t.Errorf("%d of %d frames differ", got.DifferingFrames, got.Frames)
	}
	got := compare(t, api.CompareRequest{}, client.File(gif), client.File(apng))
	if !slices.ContainsFunc(got.Notes, func(note string) bool { return strings.Contains(note, "only one moment") }) {
		t.Errorf("the notes are %q", got.Notes)
	}
}

func TestAPageThatGrewDiffersByItsNewStrip(t *testing.T) {
	page := func(strip string) api.Moment {
		html := `<body style="margin: 0"><p style="margin: 0; height: 60px; background: linear-gradient(red, blue)"></p>` + strip +
			`<p style="margin: 0; height: 90px; background: linear-gradient(green, gold)"></p>`
		return api.Moment{Scene: api.Scene{Source: api.Source{HTML: html}, View: api.View{Width: 50, Height: 50, FullPage: true}}}
	}
	got := compare(t, api.CompareRequest{A: page(""), B: page(`<div style="height: 20px; background: #000"></div>`)})
	if want := (api.Box{Y: 60, Width: 50, Height: 20}); got.DifferingPixels != 50*20 || *got.Box != want || got.Height != 170 {
		t.Errorf("%d pixels differ within %v of %d rows, want all of %v", got.DifferingPixels, got.Box, got.Height, want)
	}
}

func TestCompareRefusals(t *testing.T) {
	film := uploaded("film.mp4")
	upload := client.File(slidingFilm(t))
	for says, request := range map[string]api.CompareRequest{
		"b.source is not given":  {A: film},
		`b: source.file: "gone"`: {A: film, B: uploaded("gone")},
		"threshold":              {A: film, B: film, Threshold: new(255)},
	} {
		_, err := vernier(t).Compare(t.Context(), request, upload)
		expectProblem(t, err, api.Invalid, says)
	}
}
