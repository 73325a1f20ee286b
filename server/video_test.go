package server_test

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/servertest"
)

// countingFilm has 30 frames at 10 fps, and the top of frame n is grey at level 20 + 5n. The noise below makes
// a file too large for a browser to have read whole by the time it has the metadata.
func countingFilm(t *testing.T, name, options string, large bool) string {
	const level = `'if(lt(Y,32),20+5*N,random(1)*255)'`
	size := map[bool]string{false: "64x32", true: "160x120"}[large]
	source := fmt.Sprintf("-f lavfi -i color=s=%s:r=10:d=3,format=gbrp,geq=r=%s:g=%[2]s:b=%[2]s -f lavfi -i sine=d=3 -pix_fmt yuv420p -g 10 ", size, level)
	path := filepath.Join(t.TempDir(), name)
	outputOf(t, "ffmpeg", append(strings.Fields(source+options), path)...)
	return string(readFile(t, path))
}

const (
	withBFrames = "-c:v libx264 -x264-params b-adapt=0:scenecut=0:bframes=3"
	fragmented  = withBFrames + " -movflags frag_keyframe+empty_moov"
	quickVP9    = "-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -crf 10 -b:v 0"
)

// framesShown gives the frame of a counting film that shows at some place of a page, at each time.
func framesShown(t *testing.T, scene api.Scene, uploads files, y float64, timesMS ...float64) (frames []int, notes []string) {
	t.Helper()
	scene.View.Width, scene.View.Height, scene.TimeoutMS = 200, 150, 60_000
	request, _ := json.Marshal(api.MeasureRequest{Scene: scene, TimesMS: timesMS, Regions: map[string]api.Region{"top": {X: 8, Y: y + 8, Width: 8, Height: 8}}})
	measured := decoded[api.Measurement](t, post(t, servertest.URL(t)+"/v1/measure", string(request), uploads), 200)
	for _, frame := range measured.Frames {
		frames = append(frames, int(math.Round(float64(frame.Regions["top"].RGB[0]-20)/5)))
	}
	// Some of these pages miss a file on purpose.
	return frames, slices.DeleteFunc(measured.Notes, func(note string) bool { return strings.HasPrefix(note, api.MissedFilesNote) })
}

func pageOf(body string) api.Scene {
	return api.Scene{Source: api.Source{HTML: `<body style="margin: 0">` + body}}
}

func TestEveryKindOfVideoFileShowsItsFrame(t *testing.T) {
	for name, c := range map[string]struct {
		options     string
		lateByCount int // frames by which the first shows late
	}{
		"b-frames.mp4":     {options: withBFrames},
		"fragmented.mp4":   {options: fragmented, lateByCount: 2},
		"no-edit-list.mp4": {options: withBFrames + " -an -use_editlist 0", lateByCount: 2},
		"open-gop.mp4":     {options: withBFrames + ":open-gop=1:keyint=7"},
		"open-gop.mkv":     {options: withBFrames + ":open-gop=1 -an"},
		"sound.mov":        {options: withBFrames},
		"vp9.webm":         {options: quickVP9 + " -an"},
		"live.webm":        {options: "-c:v libvpx -b:v 1M -an -live 1"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			uploads := files{name: countingFilm(t, name, c.options, true)}
			playing, notes := framesShown(t, pageOf(`<video autoplay muted src="`+name+`"></video>`), uploads, 0, 0, 850, 1050, 1150, 2050)
			want := []int{0, 8 - c.lateByCount, 10 - c.lateByCount, 11 - c.lateByCount, 20 - c.lateByCount}
			if !slices.Equal(playing, want) || len(notes) > 0 {
				t.Errorf("playing, it shows the frames %v, want %v; notes %q", playing, want, notes)
			}
			if waiting, notes := framesShown(t, pageOf(`<video src="`+name+`"></video>`), uploads, 0, 500); waiting[0] != 0 || len(notes) > 0 {
				t.Errorf("not playing, it shows frame %d; notes %q", waiting[0], notes)
			}
		})
	}
}

func TestEveryWayToUseAVideoShowsItsFrame(t *testing.T) {
	const blank, below = 47, `<div style="height: 3000px"></div>`
	large, small := countingFilm(t, "v.webm", quickVP9, true), countingFilm(t, "v.webm", quickVP9+" -an", false)
	for name, c := range map[string]struct {
		body string
		view api.View
		y    float64
		want int // at 550 ms
	}{
		"preload none":         {body: `<video src="v.webm" preload="none"></video>`, want: blank},
		"preload none, played": {body: `<video id="v" src="v.webm" preload="none"></video><script>v.play()</script>`, want: 5},
		"preload auto, sought": {body: `<video id="v" src="v.webm" preload="auto"></video><script>v.currentTime = 2.05</script>`, want: 20},
		"small":                {body: `<video src="small.webm"></video>`},
		"on the real clock":    {body: `<video src="v.webm"></video>`, view: api.View{Clock: api.ClockReal}},
		"second source":        {body: `<video autoplay muted><source src="gone.mp4"><source src="v.webm"></video>`, want: 5},
		"added once loaded": {body: `<script>const v = document.createElement("video"); v.src = "v.webm";
			setTimeout(() => document.body.append(v), 200)</script>`},
		"in a shadow root": {body: `<div><template shadowrootmode="open"><video src="v.webm"></video></template></div>`},
		"in a closed root": {body: `<div><template shadowrootmode="closed"><video src="v.webm"></video></template></div>`},
		"from a media source": {want: 5, body: `<video id="v" autoplay muted></video><script>const source = new MediaSource; v.src = URL.createObjectURL(source);
			source.onsourceopen = async () => { const bytes = await (await fetch("small.webm")).arrayBuffer(); source.addSourceBuffer('video/webm; ` +
			`codecs="vp9"').appendBuffer(bytes) }</script>`},
		"far down a page":    {body: below + `<video src="v.webm" autoplay muted></video>`, view: api.View{FullPage: true}, y: 3000, want: 5},
		"lazy, far down":     {body: below + `<video src="v.webm" loading="lazy"></video>`, view: api.View{FullPage: true}, y: 3000},
		"lazy, out of sight": {body: below + below + `<video src="v.webm" loading="lazy" autoplay muted></video>`, want: blank},
		"as sound, in control": {body: `<audio id="a" src="v.webm" controls autoplay hidden></audio>` +
			`<script>a.ontimeupdate = () => document.bgColor = "#" + (20 + 5 * Math.floor(a.currentTime * 10)).toString(16).repeat(3)</script>`, want: 5},
		"as sound, waiting": {body: `<p style="height: 20px"></p><audio src="v.webm" controls></audio>`, want: blank},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			scene := pageOf(c.body)
			scene.View = c.view
			if got, notes := framesShown(t, scene, files{"v.webm": large, "small.webm": small}, c.y, 550); got[0] != c.want || len(notes) > 0 {
				t.Errorf("it shows frame %d, want %d; notes %q", got[0], c.want, notes)
			}
		})
	}
}

func TestAVideoThatCannotShowIsNamed(t *testing.T) {
	cut, film := string(readFile(t, "../testdata/cases/pictures/cut.mp4")), countingFilm(t, "v.mp4", fragmented, false)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			_, _ = fmt.Fprint(w, `<!doctype html><video autoplay muted src="v.mp4"></video>`)
			return
		}
		http.ServeContent(w, r, "v.mp4", time.Time{}, strings.NewReader(film))
	}))
	defer site.Close()
	uploads := files{"cut.mp4": cut, "text.mp4": "not found", "hevc.mp4": countingFilm(t, "v.mp4", "-c:v libx265 -x265-params log-level=none", false)}
	live := pageOf(`<video autoplay muted src="cut.mp4"></video>`)
	live.View.Clock = api.ClockReal
	for note, scene := range map[string]api.Scene{
		"cut.mp4 could not be loaded or decoded (":             pageOf(`<video autoplay muted poster="gone.png" src="cut.mp4"></video>`),
		"cut.mp4 could not be loaded":                          live,
		"text.mp4 could not be loaded or decoded":              pageOf(`<video><source src="text.mp4"></video>`),
		"hevc.mp4 has no picture that this browser can decode": pageOf(`<video autoplay muted src="hevc.mp4"></video>`),
		"text.mp4 could not be loaded":                         pageOf(`<div><template shadowrootmode="open"><video src="text.mp4"></video></template></div>`),
		"v.mp4 shows some frames too early":                    {Source: api.Source{URL: site.URL}},
	} {
		if _, notes := framesShown(t, scene, uploads, 0, 0, 1050); len(notes) != 1 || !strings.Contains(notes[0], note) {
			t.Errorf("the notes are %q, want %q", notes, note)
		}
	}
}
