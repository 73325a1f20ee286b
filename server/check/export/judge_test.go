package export

import (
	"image"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/scene"
)

var (
	white = color.NRGBA{R: 255, G: 255, B: 255, A: 255}
	teal  = color.NRGBA{R: 20, G: 140, B: 150, A: 255}
	block = image.Rect(60, 30, 140, 70)
)

// layer is 200×100 and clear but for some boxes.
func layer(c color.NRGBA, boxes ...image.Rectangle) *image.NRGBA {
	p := image.NewNRGBA(image.Rect(0, 0, 200, 100))
	for _, box := range boxes {
		picture.Fill(p, box, c)
	}
	return p
}

func onWhite(screen, file *image.NRGBA) pair {
	return pair{screen: measure.Over(screen, white), ink: screen, file: measure.Over(file, white)}
}

func onGradient(box image.Rectangle) *image.NRGBA {
	p := layer(teal)
	for x := range 200 {
		picture.Fill(p, image.Rect(x, 0, x+1, 100), color.NRGBA{R: uint8(50 + x), G: 30, B: 60, A: 255})
	}
	picture.Fill(p, box, teal)
	return p
}

// judged gives one rule's reading, with a measurement of NaN where it has none.
func judged(t *testing.T, boxLimit float64, rule string, write func(judge)) api.Reading {
	t.Helper()
	sheet, err := check.NewSheet(rules(boxLimit), api.Judging{})
	if err != nil {
		t.Fatal(err)
	}
	write(judge{sheet: sheet})
	result, err := sheet.Result(nil)
	if err != nil {
		t.Fatal(err)
	}
	reading := result.Readings[slices.IndexFunc(result.Readings, func(r api.Reading) bool { return r.Rule == rule })]
	if reading.Measured == nil {
		reading.Measured = new(math.NaN())
	}
	return reading
}

func expect(t *testing.T, reading api.Reading, verdict api.Verdict, measured float64) {
	t.Helper()
	if reading.Verdict != verdict || math.Abs(*reading.Measured-measured) > 0.02 {
		t.Errorf("%s is %s with %g, want %s with %g: %s", reading.Rule, reading.Verdict, *reading.Measured, verdict, measured, reading.Message)
	}
}

func TestFrames(t *testing.T) {
	ink, moved := layer(teal, block), block.Add(image.Pt(10, 0))
	off := color.NRGBA{R: teal.R + 9, G: teal.G, B: teal.B, A: 255}
	small := image.Rect(80, 32, 112, 64)
	faint, fainter := color.NRGBA{R: 225, G: 225, B: 225, A: 255}, color.NRGBA{R: 229, G: 229, B: 229, A: 255}
	halo := func(c color.NRGBA) *image.NRGBA {
		p := layer(c, block.Inset(-20))
		picture.Fill(p, block, teal)
		return p
	}
	for _, c := range []struct {
		name, rule string
		pair       pair
		verdict    api.Verdict
		measured   float64
	}{
		{"same", "box", onWhite(ink, ink), api.Pass, 0},
		{"10 px of 200 sideways", "box", onWhite(ink, layer(teal, moved)), api.Fail, 5},
		{"2 px of 100 taller", "box", onWhite(ink, layer(teal, image.Rect(60, 28, 140, 70))), api.Fail, 2},
		{"moved on a gradient", "box", pair{screen: onGradient(block), ink: ink, file: onGradient(moved)}, api.Fail, 5},
		{"moved on a full-canvas element", "box",
			pair{screen: measure.Over(ink, white), ink: measure.Over(ink, white), file: measure.Over(layer(teal, moved), white)}, api.Fail, 5},
		{"a lost hairline", "box", onWhite(layer(teal, block, image.Rect(140, 50, 190, 51)), ink), api.Pass, 0},
		{"a halo that slips under the threshold", "box", onWhite(halo(faint), halo(fainter)), api.Pass, 0},
		{"a blank file", "box", onWhite(ink, layer(teal)), api.Fail, 100},
		{"no ink at all", "box", onWhite(layer(teal), layer(teal)), api.NotApplicable, 0},
		{"two strips of 10×40 px", "picture-pixels", onWhite(ink, layer(teal, moved)), api.Fail, 4},
		{"a blank file", "picture-mean", onWhite(ink, layer(teal)), api.Fail, 0.16 * (255 - (0.2126*20 + 0.7152*140 + 0.0722*150))},
		{"a big neutral backdrop hides nothing", "color-mean", onWhite(layer(teal, small), layer(off, small)), api.Fail, 3},
		{"red is 9 off", "color-max", onWhite(ink, layer(off, block)), api.Fail, 9},
		{"no flat ink", "color-max", onWhite(layer(teal, image.Rect(0, 0, 200, 3)), ink), api.NotApplicable, 0},
		{"kept", "alpha", pair{screen: ink, ink: ink, file: ink}, api.Pass, 0},
		{"lost, all but 1 px around the ink", "alpha", pair{screen: ink, ink: ink, file: measure.Over(ink, white)}, api.Fail, 100 - 82*42/200.0},
		{"lost alpha is reported once", "picture-mean", pair{screen: ink, ink: ink, file: measure.Over(ink, white)}, api.Pass, 0},
		{"not asked for", "alpha", pair{screen: measure.Over(ink, white), ink: ink, file: ink}, api.Fail, 84},
	} {
		t.Run(c.rule+"/"+c.name, func(t *testing.T) {
			expect(t, judged(t, stillBoxLimit, c.rule, func(j judge) { j.compareFrame(c.pair) }), c.verdict, c.measured)
		})
	}
}

func TestStillsKeepTheirOwnBoxLimitBesideFilms(t *testing.T) {
	p := onWhite(layer(teal, block), layer(teal, block.Add(image.Pt(4, 0))))
	expect(t, judged(t, filmBoxLimit, "box", func(j judge) { j.compareFrame(p) }), api.Fail, 3)
	p.film = true
	expect(t, judged(t, filmBoxLimit, "box", func(j judge) { j.compareFrame(p) }), api.Pass, 2)
}

func filmProbe(frames int, fps, durationMS float64, complete bool) api.Probe {
	return api.Probe{DurationMS: durationMS, Complete: complete, Video: &api.VideoProbe{DisplayWidth: 200, DisplayHeight: 100, Frames: frames, FPS: fps}}
}

func TestFiles(t *testing.T) {
	second := api.Export{Width: 200, Height: 100, DurationMS: 1000, FPS: 30}
	for _, c := range []struct {
		name, rule string
		asked      api.Export
		probe      api.Probe
		verdict    api.Verdict
		measured   float64
	}{
		{"as asked", "size", second, filmProbe(30, 30, 1000, true), api.Pass, 0},
		{"2 px short", "size", api.Export{Height: 102}, filmProbe(30, 30, 1000, true), api.Fail, 2},
		{"none asked", "size", api.Export{}, filmProbe(30, 30, 1000, true), api.NotApplicable, 0},
		{"as asked", "frames", second, filmProbe(30, 30, 1000, true), api.Pass, 0},
		{"one short", "frames", second, filmProbe(29, 30, 967, true), api.Fail, 1},
		{"twice as fast", "frames", second, filmProbe(30, 60, 500, true), api.Fail, 15},
		{"longer sound", "frames", api.Export{}, filmProbe(30, 30, 1400, true), api.Pass, 0},
		{"a still", "frames", api.Export{}, filmProbe(1, 0, 0, true), api.Pass, 0},
		{"a still for a video", "frames", api.Export{DurationMS: 1000}, filmProbe(1, 0, 0, true), api.Fail, 29},
		{"cut off", "frames", api.Export{}, filmProbe(12, 30, 1000, false), api.Fail, 18},
		{"damaged", "frames", api.Export{}, filmProbe(30, 30, 1000, false), api.Fail, 1},
		{"cut off", "picture-mean", api.Export{}, filmProbe(12, 30, 1000, false), api.NoVerdict, 0},
	} {
		t.Run(c.rule+"/"+c.name, func(t *testing.T) {
			expect(t, judged(t, stillBoxLimit, c.rule, func(j judge) { j.file(c.asked, c.probe) }), c.verdict, c.measured)
		})
	}
}

func TestSeam(t *testing.T) {
	for _, c := range []struct {
		name     string
		motion   scene.Motion
		places   []int
		verdict  api.Verdict
		measured float64
	}{
		{"there and back", scene.Motion{LoopMS: 600, Endless: true}, []int{0, 2, 4, 6, 4, 2}, api.Pass, 1},
		{"a jump back of five steps", scene.Motion{LoopMS: 600, Endless: true}, []int{0, 2, 4, 6, 8, 10}, api.Fail, 5},
		{"the first frame again", scene.Motion{LoopMS: 600, Endless: true}, []int{0, 2, 4, 6, 4, 2, 0}, api.Fail, 0.8 / leastStep},
		{"half a loop", scene.Motion{LoopMS: 1200, Endless: true}, []int{0, 2, 4, 6, 8, 10}, api.NotApplicable, 0},
		{"a one-shot", scene.Motion{LoopMS: 600}, []int{0, 2, 4, 6, 8, 10}, api.NotApplicable, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			film := newLoop(file{probe: filmProbe(len(c.places), 10, 0, true)}, c.motion)
			for _, x := range c.places {
				film.add(layer(teal, block.Add(image.Pt(x, 0))))
			}
			expect(t, judged(t, filmBoxLimit, "loop-seam", func(j judge) { j.seam(film) }), c.verdict, c.measured)
		})
	}
}

func TestSamplesHoldBothEndsAndSixBetween(t *testing.T) {
	for frames := 1; frames < 200; frames++ {
		picked := slices.Compact(sampled(frames, 3840*2160))
		if len(picked) != min(frames, 8) || picked[0] != 0 || picked[len(picked)-1] != frames-1 {
			t.Fatalf("of %d frames it picks %v", frames, picked)
		}
	}
}

func TestMatrix(t *testing.T) {
	request := &api.ExportRequest{Matrix: true}
	var names []string
	for _, asked := range exportsOf(request) {
		names = append(names, exportName(asked))
	}
	for _, want := range []string{"png 800x450", "png 3200x2133", "png 1800x3200", "mp4 854x480", "mp4 3840x2160", "mp4 1080x1920", "mp4 960x720"} {
		if len(names) != 35 || !slices.Contains(names, want) {
			t.Errorf("%s is not among 35: %v", want, names)
		}
	}
	if err := validate(request, scene.DefaultLimits); err != nil {
		t.Error(err)
	}
}

func TestBadExportsAreRefusedByField(t *testing.T) {
	for says, asked := range map[string]api.Export{
		"exports[0].format":      {Format: "avi"},
		"exports[0].background":  {Background: "blurple"},
		"exports[0].duration_ms": {Format: "mp4", DurationMS: 5e6},
		"exports[0].fps":         {Format: "gif", FPS: 60},
		"even sides":             {Format: "mp4", Width: 101},
		"px a side":              {Width: 9000},
		"one frame":              {Format: "png", DurationMS: 100},
	} {
		err := validate(&api.ExportRequest{Exports: []api.Export{asked}}, scene.DefaultLimits)
		if err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%+v gives %v, want %q", asked, err, says)
		}
	}
}
