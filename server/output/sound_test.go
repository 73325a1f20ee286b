package output_test

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
)

// fourNotes is two seconds: 500 ms each of 400, 800, 1200 and 1600 Hz, with a peak of 0.5.
const fourNotes = `aevalsrc='0.5*sin(2*PI*400*(1+floor(2*t))*t)':s=44100:d=2`

func synthesised(t testing.TB, name, graph string, options ...string) []byte {
	path := filepath.Join(t.TempDir(), name)
	run(t, "ffmpeg", append(append([]string{"-filter_complex", graph}, options...), path)...)
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

// tone is a stretch of a film's sound.
type tone struct{ fromMS, toMS, hz, peak float64 }

// leftOf decodes a film's left channel at 48 kHz with the ffmpeg program.
func leftOf(t *testing.T, path string) []float32 {
	raw := run(t, "ffmpeg", "-i", path, "-af", "pan=mono|c0=c0", "-ar", "48000", "-f", "f32le", "-")
	samples := make([]float32, len(raw)/4)
	must(t, binary.Read(bytes.NewReader(raw), binary.LittleEndian, samples))
	return samples
}

// measureTone gives the pitch by the crossings of zero, and the peak by the mean square.
func measureTone(samples []float32, fromMS, toMS float64) (hz, peak float64) {
	part := samples[int(48*fromMS):min(int(48*toMS), len(samples))]
	var rises []int
	for i, level := range part {
		peak += float64(level * level)
		if i > 0 && part[i-1] < 0 && level >= 0 {
			rises = append(rises, i)
		}
	}
	if len(rises) > 1 {
		hz = 48000 * float64(len(rises)-1) / float64(rises[len(rises)-1]-rises[0])
	}
	return hz, math.Sqrt(2 * peak / float64(len(part)))
}

// expectTones holds the first, middle and last 20 ms of each tone, and the silence between them, to within slackMS of their times.
func expectTones(t *testing.T, path string, slackMS float64, tones ...tone) {
	t.Helper()
	samples, quietFrom := leftOf(t, path), 0.0
	endMS := float64(len(samples)) / 48
	for _, want := range append(tones, tone{fromMS: endMS + slackMS}) {
		for atMS := want.fromMS - slackMS - 5; atMS >= quietFrom; atMS-- {
			if _, peak := measureTone(samples, atMS, atMS+5); peak > 0.02 {
				t.Fatalf("there is sound of %.2f at %g ms", peak, atMS)
			}
		}
		if quietFrom = want.toMS + slackMS; want.toMS == 0 {
			return
		}
		for _, atMS := range []float64{want.fromMS + slackMS, (want.fromMS+want.toMS)/2 - 10, want.toMS - slackMS - 20} {
			if hz, peak := measureTone(samples, atMS, atMS+20); math.Abs(hz/want.hz-1) > 0.03 || math.Abs(peak/want.peak-1) > 0.07 {
				t.Fatalf("at %g ms there is %.0f Hz at %.3f, want %g Hz at %g", atMS, hz, peak, want.hz, want.peak)
			}
		}
	}
}

func film(html, format string, sound api.Soundtrack) api.RenderRequest {
	request := api.RenderRequest{Scene: page("<p>" + html), Soundtrack: sound, Format: format, DurationMS: 2000, FPS: 5}
	request.View = api.View{Width: 32, Height: 32}
	return request
}

func TestEachFormatHasItsSoundOnTimeAndAsLongAsThePicture(t *testing.T) {
	notes := client.Bytes("notes.wav", synthesised(t, "notes.wav", fourNotes))
	for format, codec := range map[string]string{"mp4": "aac", "webm": "opus", "mov": "pcm_s16le"} {
		t.Run(format, func(t *testing.T) {
			request := film("", format, api.Soundtrack{Audio: []api.Track{{File: "notes.wav", AtMS: 700}}})
			request.FPS, request.DurationMS = 29.97, 2010
			path, _ := render(t, request, notes)
			expectTones(t, path, 4, tone{700, 1200, 400, 0.5}, tone{1200, 1700, 800, 0.5}, tone{1700, 2000, 1200, 0.5})
			got := strings.TrimSpace(string(run(t, "ffprobe", "-select_streams", "a", "-show_entries",
				"stream=codec_name,sample_rate,channels", "-of", "csv=p=0", path)))
			length, _ := strconv.ParseFloat(strings.TrimSpace(string(run(t, "ffprobe", "-show_entries", "format=duration", "-of", "csv=p=0", path))), 64)
			if pictureS := 60 / 29.97; got != codec+",48000,2" || math.Abs(length-pictureS) > 0.01 {
				t.Errorf("the sound is %s, and the file lasts %g s; want %s and %.3f", got, length, codec, pictureS)
			}
			result, err := vernier(t).Media(t.Context(), api.MediaRequest{Still: true, Judging: api.Judging{Skip: []string{"blank"}}}, client.File(path))
			if must(t, err); result.Verdict != api.Pass {
				t.Errorf("the media check gave %s: %+v", result.Verdict, result.Readings)
			}
		})
	}
}

func TestSoundKeepsAFilmsTransparency(t *testing.T) {
	for _, format := range []string{"webm", "mov"} {
		request := api.RenderRequest{Scene: page(slider), Format: format, DurationMS: 200, Soundtrack: api.Soundtrack{PageAudio: true}}
		request.View.Background = "transparent"
		path, _ := render(t, request)
		still, _ := render(t, api.RenderRequest{}, client.File(path))
		expectPixel(t, still, 0, 10, 10, [4]int{255, 0, 0, 255})
		if alpha := run(t, "ffmpeg", "-i", still, "-vf", "format=rgba,crop=1:1:100:60", "-f", "rawvideo", "-")[3]; alpha != 0 {
			t.Errorf("%s has an alpha of %d where nothing is drawn", format, alpha)
		}
	}
}

func TestTracks(t *testing.T) {
	uploads := []client.Upload{
		client.Bytes("notes.wav", synthesised(t, "a.wav", fourNotes)), client.Bytes("notes.mp3", synthesised(t, "a.mp3", fourNotes)),
		client.Bytes("notes.m4a", synthesised(t, "a.m4a", fourNotes, "-aac_coder", "fast")),
		client.Bytes("notes.ogg", synthesised(t, "a.opus", fourNotes)),
		client.Bytes("late.mkv", synthesised(t, "a.mkv", "color=s=16x16:d=2;"+fourNotes+",asetpts=PTS+0.3/TB", "-c:a", "flac")),
	}
	second := []tone{{100, 400, 800, 0.5}}
	for name, c := range map[string]struct {
		tracks []api.Track
		want   []tone
	}{
		"a part":          {[]api.Track{{File: "notes.wav", AtMS: 100, FromMS: 700, DurationMS: 500}}, []tone{{100, 400, 800, 0.5}, {400, 600, 1200, 0.5}}},
		"mp3":             {[]api.Track{{File: "notes.mp3", AtMS: 100, FromMS: 700, DurationMS: 300}}, second},
		"aac":             {[]api.Track{{File: "notes.m4a", AtMS: 100, FromMS: 700, DurationMS: 300}}, second},
		"opus":            {[]api.Track{{File: "notes.ogg", AtMS: 100, FromMS: 700, DurationMS: 300}}, second},
		"a video's, late": {[]api.Track{{File: "late.mkv", DurationMS: 800}}, []tone{{300, 800, 400, 0.5}}},
		"to its end":      {[]api.Track{{File: "notes.wav", FromMS: 1600, Volume: new(0.5)}}, []tone{{0, 400, 1600, 0.25}}},
		"muted":           {[]api.Track{{File: "notes.wav", Volume: new(0.0)}}, nil},
		"looped": {
			[]api.Track{{File: "notes.wav", FromMS: 1300, Loop: true, DurationMS: 1600}},
			[]tone{{0, 200, 1200, 0.5}, {200, 700, 1600, 0.5}, {700, 900, 1200, 0.5}, {900, 1400, 1600, 0.5}, {1400, 1600, 1200, 0.5}},
		},
		"two add up": {
			[]api.Track{{File: "notes.wav", DurationMS: 500}, {File: "notes.wav", AtMS: 250, DurationMS: 250, Volume: new(0.4)}},
			[]tone{{0, 250, 400, 0.5}, {250, 500, 400, 0.7}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			path, _ := render(t, film("", "mov", api.Soundtrack{Audio: c.tracks}), uploads...)
			expectTones(t, path, 2, c.want...)
		})
	}
	t.Run("fades, the last at the video's end", func(t *testing.T) {
		path, _ := render(t, film("", "mov", api.Soundtrack{Audio: []api.Track{{File: "notes.wav", AtMS: 200, FadeInMS: 400, FadeOutMS: 1000}}}), uploads...)
		samples := leftOf(t, path)
		for atMS, want := range map[float64]float64{300: 0.125, 400: 0.25, 800: 0.5, 1500: 0.25, 1900: 0.05} {
			if _, peak := measureTone(samples, atMS-10, atMS+10); math.Abs(peak-want) > 0.01 {
				t.Errorf("at %g ms the peak is %.3f, want %g", atMS, peak, want)
			}
		}
	})
}

func TestWhatAPagePlaysIsRecordedAtItsTime(t *testing.T) {
	wave := synthesised(t, "a.wav", fourNotes)
	uploads := []client.Upload{
		client.Bytes("notes.wav", wave), client.Bytes("film.mp4", synthesised(t, "a.mp4", "color=s=16x16:d=2,format=yuv420p;"+fourNotes)),
		client.Bytes("mute.mp4", synthesised(t, "b.mp4", "color=s=16x16:d=2,format=yuv420p")),
		client.Bytes("frame.html", []byte(`<audio src=notes.wav autoplay></audio>`)),
	}
	remote := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/moved" {
			http.Redirect(w, r, "/notes", http.StatusFound)
			return
		}
		_, _ = w.Write(wave)
	}))
	t.Cleanup(remote.Close)
	const helpers = `<script>const at = (ms, f) => setTimeout(f, ms), briefly = address => at(305, () => { const a = new Audio(address); a.play();
	at(400, () => a.pause()) })
		const beep = (c, to = c.destination) => { const o = new OscillatorNode(c, {frequency: 600}), g = new GainNode(c, {gain: .5}); o.connect(g).connect(to);
		return [o, g] }</script>`
	const element = `<audio id=a src=notes.wav></audio><script>`
	brief := []tone{{305, 705, 400, 0.5}}
	for name, c := range map[string]struct {
		html    string
		slackMS float64
		want    []tone
	}{
		"made and played at once": {`<script>briefly("notes.wav")</script>`, 2, brief},
		"from another server":     {`<script>briefly("` + remote.URL + `/moved")</script>`, 2, brief},
		"a data URL":              {`<script>briefly("data:audio/wav;base64,` + base64.StdEncoding.EncodeToString(wave) + `")</script>`, 2, brief},
		"a blob":                  {`<script>fetch("notes.wav").then(r => r.blob()).then(b => briefly(URL.createObjectURL(b)))</script>`, 2, brief},
		"a video, beside one with no sound and a muted one": {
			`<video id=v src=film.mp4 autoplay></video><video src=mute.mp4 autoplay></video><video src=film.mp4 muted autoplay></video>
			<script>at(810, () => v.pause())</script>`,
			6, []tone{{0, 500, 400, 0.5}, {500, 810, 800, 0.5}},
		},
		"a seek, a pause and on": {
			element + `at(105, () => a.play()); at(305, () => a.currentTime = 1.2); at(705, () => a.pause()); at(1005, () => a.play())</script>`,
			2, []tone{{105, 305, 400, 0.5}, {305, 605, 1200, 0.5}, {605, 705, 1600, 0.5}, {1005, 1405, 1600, 0.5}},
		},
		"a loop": {element + `a.loop = true; a.currentTime = 1.7; a.play(); at(700, () => a.pause())</script>`, 2, []tone{{0, 300, 1600, 0.5}, {300, 700, 400, 0.5}}},
		"played again after its end": {
			element + `a.currentTime = 1.7; a.play(); at(905, () => a.play()); at(1205, () => a.pause())</script>`, 2,
			[]tone{{0, 300, 1600, 0.5}, {905, 1205, 400, 0.5}},
		},
		"volume and muting": {
			element + `a.play(); at(205, () => a.volume = .4); at(405, () => a.muted = true); at(605, () => a.muted = false); at(905, () => a.pause())</script>`,
			2, []tone{{0, 205, 400, 0.5}, {205, 405, 400, 0.2}, {605, 905, 800, 0.2}},
		},
		"faster, at its own pitch": {
			element + `a.playbackRate = 2; a.play()</script>`, 25, []tone{{0, 250, 400, 0.5}, {250, 500, 800, 0.5}, {500, 750, 1200, 0.5}, {750, 1000, 1600, 0.5}},
		},
		"slower and lower": {
			element + `a.preservesPitch = false; a.playbackRate = .5; a.play()</script>`, 2, []tone{{0, 1000, 200, 0.5}, {1000, 2000, 400, 0.5}},
		},
		"in a frame, until it is removed": {`<iframe id=f src=frame.html></iframe><script>at(400, () => f.remove())</script>`, 2, []tone{{0, 400, 400, 0.5}}},
		"taken out of the document":       {element + `a.play(); at(400, () => a.remove())</script>`, 2, []tone{{0, 400, 400, 0.5}}},
		"a tone set for a time":           {`<script>const [o] = beep(new AudioContext); o.start(.55); o.stop(.9)</script>`, 1, []tone{{550, 900, 600, 0.5}}},
		"a tone begun at once, to the end": {
			`<script>at(200, () => { const [o] = beep(new AudioContext({sampleRate: 22050})); at(311, () => o.start()) })</script>`, 1, []tone{{511, 1995, 600, 0.5}},
		},
		"a second tone begun and ended at once": {
			`<script>const c = new AudioContext({sampleRate: 22050}), [first] = beep(c), [second] = beep(c); first.start(); first.stop(.1)
				at(312, () => second.start()); at(613, () => second.stop())</script>`, 1, []tone{{0, 100, 600, 0.5}, {312, 613, 600, 0.5}},
		},
		"a gain set between two ticks": {
			`<script>const [o, g] = beep(new AudioContext); o.start(); at(315, () => g.gain.value = .2); at(632, () => g.disconnect())</script>`,
			5, []tone{{0, 315, 600, 0.5}, {315, 632, 600, 0.2}},
		},
		"a context that is suspended": {
			`<script>const c = new AudioContext, [o] = beep(c); o.start(.1); o.stop(.6); at(300, () => c.suspend()); at(1000, () => c.resume())</script>`,
			1, []tone{{100, 300, 600, 0.5}, {1000, 1300, 600, 0.5}},
		},
		"a context for each beep": {
			`<script>for (let i = 0; i < 8; i++) at(200 * i, () => { const [o] = beep(new AudioContext); o.start(); o.stop(.1) })</script>`, 1,
			[]tone{{0, 100, 600, .5}, {200, 300, 600, .5}, {400, 500, 600, .5}, {600, 700, 600, .5}, {800, 900, 600, .5}, {1000, 1100, 600, .5},
				{1200, 1300, 600, .5}, {1400, 1500, 600, .5}},
		},
		"an element through a graph": {
			element + `const c = new AudioContext; c.createMediaElementSource(a).connect(new GainNode(c, {gain: .4})).connect(c.destination)
				at(105, () => a.play()); at(305, () => a.currentTime = 1.5); at(605, () => a.pause())</script>`, 2, []tone{{105, 305, 400, 0.2}, {305, 605, 1600, 0.2}},
		},
		"a worklet": {
			`<script type=module>const c = new AudioContext; await c.audioWorklet.addModule(URL.createObjectURL(new Blob([
				'registerProcessor("p", class extends AudioWorkletProcessor { process(_, [[out]]) { for (let i = 0; i < 128; i++) {' +
				'const t = (currentFrame + i) / sampleRate;' +
				'out[i] = t >= .3 && t < .8 ? .5 * Math.sin(2 * Math.PI * 600 * t) : 0 } return true } })'], {type: "text/javascript"})))
				new AudioWorkletNode(c, "p").connect(c.destination)</script>`, 1, []tone{{300, 800, 600, 0.5}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			request := film(helpers+c.html, "mov", api.Soundtrack{PageAudio: true})
			request.Strict = true
			path, stream := render(t, request, uploads...)
			expectTones(t, path, c.slackMS, c.want...)
			if len(stream.Notes) > 0 {
				t.Errorf("the notes are %q", stream.Notes)
			}
		})
	}
	t.Run("a video that starts late, after a step", func(t *testing.T) {
		request := film(element+`onclick = () => a.play()</script>`, "mov", api.Soundtrack{PageAudio: true})
		request.Steps, request.AtMS = []api.Step{{WaitMS: new(70.0)}, {Click: &api.Target{Selector: "html"}}, {WaitMS: new(1000.0)}}, 300
		path, _ := render(t, request, uploads...)
		expectTones(t, path, 2, tone{0, 200, 1200, 0.5}, tone{200, 700, 1600, 0.5})
	})
	t.Run("a video as the source", func(t *testing.T) {
		path, _ := render(t, api.RenderRequest{Format: "mov", AtMS: 1200, Soundtrack: api.Soundtrack{PageAudio: true}}, uploads[1])
		expectTones(t, path, 6, tone{0, 300, 1200, 0.5}, tone{300, 800, 1600, 0.5})
	})
}

func TestWebAudioIsHeardFromItsFirstSampleOnBothSides(t *testing.T) {
	const level = `<script>const c = new AudioContext, s = new ConstantSourceNode(c, {offset: .5}); s.connect(c.destination); s.start()</script>`
	request := film(level, "mov", api.Soundtrack{PageAudio: true})
	request.DurationMS = 200
	path, _ := render(t, request)
	raw := run(t, "ffmpeg", "-i", path, "-f", "f32le", "-")
	samples := make([]float32, 2*4800) // the first 100 ms
	must(t, binary.Read(bytes.NewReader(raw), binary.LittleEndian, samples))
	if at := slices.IndexFunc(samples, func(level float32) bool { return math.Abs(float64(level)-0.5) > 0.001 }); at >= 0 {
		t.Errorf("sample %d of channel %d is %g, want 0.5", at/2, at%2, samples[at])
	}
}

func TestNotesOnSound(t *testing.T) {
	uploads := []client.Upload{
		client.Bytes("notes.wav", synthesised(t, "a.wav", fourNotes)), client.Bytes("mute.mp4", synthesised(t, "b.mp4", "color=s=16x16:d=2,format=yuv420p")),
		client.Bytes("film.mp4", synthesised(t, "a.mp4", "color=s=16x16:d=2,format=yuv420p;"+fourNotes)),
	}
	const synth = `<script>const c = new AudioContext, o = new OscillatorNode(c); o.start(); o.connect(%s)</script>`
	none, recorded := api.Soundtrack{}, api.Soundtrack{PageAudio: true}
	for name, c := range map[string]struct {
		request api.RenderRequest
		says    string
	}{
		"an element":              {film(`<audio src=notes.wav autoplay></audio>`, "mp4", none), "left out; page_audio records it"},
		"Web Audio":               {film(fmt.Sprintf(synth, "c.destination"), "webm", none), "left out; page_audio records it"},
		"a video's":               {api.RenderRequest{Scene: api.Scene{Source: api.Source{File: "film.mp4"}}, Format: "mp4", FPS: 2}, "page_audio keeps it"},
		"videos that are silent":  {film(`<video src=mute.mp4 autoplay></video><video src=film.mp4 muted autoplay></video>`, "mp4", none), ""},
		"a graph that is unheard": {film(fmt.Sprintf(synth, "new AnalyserNode(c)"), "mp4", none), ""},
		"a format with no sound":  {film(`<audio src=notes.wav autoplay></audio>`, "gif", none), ""},
		"nothing played":          {film(`<audio src=notes.wav></audio>`, "mp4", recorded), "the page played nothing"},
		"a stream":                {film(fmt.Sprintf(synth, "c.createMediaStreamDestination()"), "mp4", recorded), "a MediaStream cannot be recorded"},
		"too loud":                {film("", "mp4", api.Soundtrack{Audio: []api.Track{{File: "notes.wav", Volume: new(4.0)}}}), "peaks at +6."},
		"too late":                {film("", "mp4", api.Soundtrack{Audio: []api.Track{{File: "notes.wav", AtMS: 2000}}}), "is not heard"},
	} {
		t.Run(name, func(t *testing.T) {
			path, stream := render(t, c.request, uploads...)
			notes := strings.Join(stream.Notes, "; ")
			if !strings.Contains(notes, c.says) || c.says == "" && notes != "" {
				t.Errorf("the notes are %q, want %q", notes, c.says)
			}
			streams := strings.Count(string(run(t, "ffprobe", "-show_entries", "stream=index", "-of", "csv=p=0", path)), "\n")
			if wanted := c.request.PageAudio || c.request.Audio != nil; wanted != (streams == 2) {
				t.Errorf("the file has %d streams", streams)
			}
		})
	}
}

func TestWhatCannotBeHonouredIsRefused(t *testing.T) {
	compressed := synthesised(t, "a.m4a", fourNotes, "-movflags", "faststart")
	uploads := []client.Upload{
		client.Bytes("notes.m4a", compressed), client.Bytes("cut.m4a", compressed[:len(compressed)/2]), client.Bytes("words.mp3", []byte("<h1>Not found</h1>")),
		client.Bytes("mute.mp4", synthesised(t, "b.mp4", "color=s=16x16:d=1")),
	}
	with := func(format string, track api.Track) api.RenderRequest {
		return film("", format, api.Soundtrack{Audio: []api.Track{track}})
	}
	realTime, long := film("", "mp4", api.Soundtrack{PageAudio: true}), with("mp4", api.Track{File: "notes.m4a"})
	realTime.View.Clock, long.FPS, long.DurationMS = api.ClockReal, 0.01, 4e6
	faulty := api.RenderRequest{Scene: page(`<img src=gone.png><script>price.total</script>`), Strict: true}
	for says, c := range map[string]struct {
		request api.RenderRequest
		code    api.Code
	}{
		"gif holds no sound":            {with("gif", api.Track{File: "notes.m4a"}), api.Invalid},
		"png holds no sound":            {api.RenderRequest{Scene: page("x"), Soundtrack: api.Soundtrack{PageAudio: true}}, api.Invalid},
		"no quality of 50":              {api.RenderRequest{Scene: page("x"), Format: "apng", Quality: 50}, api.Invalid},
		"view.clock is real":            {realTime, api.Invalid},
		"a video with sound may last":   {long, api.Invalid},
		"audio[0].file is not given":    {with("mp4", api.Track{}), api.Invalid},
		"audio[0].file: ":               {with("mp4", api.Track{File: "gone.mp3"}), api.Invalid},
		"audio[0].volume":               {with("mp4", api.Track{File: "notes.m4a", Volume: new(-1.0)}), api.Invalid},
		"mute.mp4 has no sound":         {with("mp4", api.Track{File: "mute.mp4"}), api.Invalid},
		"notes.m4a ends at 20":          {with("mp4", api.Track{File: "notes.m4a", FromMS: 3000}), api.Invalid},
		"cut.m4a: the file is cut":      {with("mp4", api.Track{File: "cut.m4a"}), api.UnreadableMedia},
		"words.mp3: the file's content": {with("mp4", api.Track{File: "words.mp3"}), api.UnreadableMedia},
		"price is not defined":          {faulty, api.PageFaulty},
		"gone.png did not load":         {faulty, api.PageFaulty},
	} {
		_, err := vernier(t).Render(t.Context(), c.request, uploads...)
		expectProblem(t, err, c.code, says)
	}
}
