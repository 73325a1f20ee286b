package output_test

import (
	"os"
	"strings"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/output"
	"github.com/vernier/vernier/server/scene"
)

var red, white, transparent = [4]int{255, 0, 0, 255}, [4]int{255, 255, 255, 255}, [4]int{}

func TestEveryFormatShowsTheMomentAskedFor(t *testing.T) {
	for format, codec := range map[string]string{
		"png": "png", "jpeg": "mjpeg", "webp": "webp", "mp4": "h264", "webm": "vp9", "mov": "prores", "gif": "gif", "apng": "apng",
	} {
		t.Run(format, func(t *testing.T) {
			request, frames, halfway := api.RenderRequest{Scene: page(slider), Format: format, AtMS: 500}, "1", 0
			if scene.IsFilm(format) {
				request.AtMS, request.FPS, frames, halfway = 200, 10, "10", 3 // one loop's length
			}
			path, stream := render(t, request)
			if got, want := describe(t, path), codec+",160,80,"+frames; got != want {
				t.Errorf("ffprobe sees %s, want %s", got, want)
			}
			if !strings.HasSuffix(stream.MediaType, strings.Replace(format, "mov", "quicktime", 1)) {
				t.Errorf("its type is %s", stream.MediaType)
			}
			expectPixel(t, path, halfway, 44, 10, white)
			expectPixel(t, path, halfway, 56, 10, red)
			expectPixel(t, path, halfway, 64, 10, red)
			expectPixel(t, path, halfway, 76, 10, white)
		})
	}
}

func TestTransparencyIsKeptOrLaidOverWhite(t *testing.T) {
	request := api.RenderRequest{Scene: page(slider), Format: "apng", DurationMS: 100}
	request.View.Background = "transparent"
	path, _ := render(t, request)
	expectPixel(t, path, 1, 100, 50, transparent)

	request.Format = "mp4"
	path, stream := render(t, request)
	expectPixel(t, path, 1, 100, 50, white)
	if !strings.Contains(strings.Join(stream.Notes, ""), "over white") {
		t.Errorf("the notes are %q", stream.Notes)
	}
}

func TestSizeFitsAnElement(t *testing.T) {
	request := api.RenderRequest{Scene: page(slider), Size: api.Size{Width: 120, Height: 60}}
	request.View.Selector = "#s"
	path, _ := render(t, request)
	if got := describe(t, path); got != "png,120,60,1" {
		t.Errorf("ffprobe sees %s", got)
	}
	expectPixel(t, path, 0, 28, 30, white)
	expectPixel(t, path, 0, 32, 2, red)
}

func TestAVideoIsRenderedFromAMomentToItsEnd(t *testing.T) {
	request := api.RenderRequest{Scene: api.Scene{View: api.View{Width: 320}}, Format: "apng", AtMS: 400, FPS: 10}
	path, _ := render(t, request, client.File(slidingFilm(t)))
	if got := describe(t, path); got != "apng,320,160,6" {
		t.Errorf("ffprobe sees %s", got)
	}
	expectPixel(t, path, 1, 110, 20, red)
	expectPixel(t, path, 1, 90, 20, white)
}

func TestPDFAndDownload(t *testing.T) {
	path, stream := render(t, api.RenderRequest{Scene: page(slider), Format: "pdf"})
	if data, _ := os.ReadFile(path); !strings.HasPrefix(string(data), "%PDF-") || stream.MediaType != "application/pdf" {
		t.Errorf("the PDF is %s and begins %.8q", stream.MediaType, data)
	}
	request := api.RenderRequest{Scene: page(`<a download="sum.json" href="data:,[1,2]">save</a>`), Format: "download"}
	request.Steps = []api.Step{{Click: &api.Target{Selector: "a"}}}
	path, stream = render(t, request)
	if data, _ := os.ReadFile(path); string(data) != "[1,2]" || stream.MediaType != "application/json" {
		t.Errorf("the download is %s and holds %q", stream.MediaType, data)
	}
}

func TestRefusalsThatNeedTheScene(t *testing.T) {
	odd := page(`<p style="width:31px;height:20px">`)
	odd.View.Selector = "p"
	for says, request := range map[string]api.RenderRequest{
		"give duration_ms": {Scene: page("still"), Format: "mp4"},
		"even sides":       {Scene: odd, Format: "mp4", DurationMS: 100},
		"limit is 36000":   {Scene: page(strings.Replace(slider, " 1s ", " 9000s ", 1)), Format: "webm"},
	} {
		_, err := vernier(t).Render(t.Context(), request)
		expectProblem(t, err, api.Invalid, says)
	}
	_, err := vernier(t).Render(t.Context(), api.RenderRequest{Format: "pdf"}, client.File(slidingFilm(t)))
	expectProblem(t, err, api.Invalid, "needs a page")
}

func TestValidateRender(t *testing.T) {
	for says, request := range map[string]api.RenderRequest{
		"format is":      {Format: "avi"},
		"at_ms":          {AtMS: -1},
		"quality":        {Quality: 101},
		"fps is -5":      {Format: "mp4", FPS: -5},
		"is not a video": {DurationMS: 100},
		"60000 frames":   {Format: "mp4", DurationMS: 2e6},
		"side of 153 px": {Format: "mp4", Scene: api.Scene{View: api.View{Width: 102, Scale: 1.5}}},
		"size needs":     {Size: api.Size{Width: 10}},
	} {
		expectProblem(t, output.ValidateRender(request, scene.DefaultLimits), api.Invalid, says)
	}
}

func TestChromiumPlaysOurAnimatedWebP(t *testing.T) {
	for _, background := range []string{"white", "transparent"} {
		request := api.RenderRequest{Scene: page(slider), Format: "webp", DurationMS: 1500, FPS: 10}
		request.View.Background = background
		path, _ := render(t, request)
		// The last five frames repeat, and then it starts again.
		for atMS, left := range map[float64]int{550: 50, 1450: 100, 1750: 20} {
			shown, _ := render(t, api.RenderRequest{Scene: page(`<body style="margin:0"><img src=film.webp>`), AtMS: atMS}, client.FileAs("film.webp", path))
			expectPixel(t, shown, 0, left+4, 10, [4]int{255, 0, 0, 255})
			expectPixel(t, shown, 0, left-6, 10, [4]int{255, 255, 255, 255})
		}
	}
}
