package export_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check/checktest"
	"github.com/vernier/vernier/server/servertest"
)

// music has notes that are struck at uneven times, over a hiss.
const music = `aevalsrc='0.4*exp(-9*mod(t*t+t,0.5))*sin(2*PI*220*(1+floor(3*t))*t)+0.02*(random(0)-0.5)':s=48000:d=2`

func synthesised(t *testing.T, name, graph string, options ...string) client.Upload {
	path := filepath.Join(t.TempDir(), name)
	if out, err := exec.CommandContext(t.Context(), "ffmpeg", append(append([]string{"-v", "error", "-filter_complex",
		graph}, options...), path)...).CombinedOutput(); err != nil {
		t.Fatalf("ffmpeg: %v: %s", err, out)
	}
	data, _ := os.ReadFile(path)
	return client.Bytes(name, data)
}

func TestSomebodyElsesSoundIsHeldToWhatWasAskedFor(t *testing.T) {
	track := synthesised(t, "music.wav", music)
	same, onTime := checktest.Passes("sound", 0, 15), checktest.Passes("sound-offset", 0, 0)
	for name, c := range map[string]struct {
		sound string
		wants []checktest.Want
	}{
		"the same":        {";" + music, []checktest.Want{same, onTime}},
		"a little late":   {";" + music + ",adelay=6", []checktest.Want{same, checktest.Passes("sound-offset", 6, 1)}},
		"late":            {";" + music + ",adelay=44", []checktest.Want{same, checktest.Fails("sound-offset", 44, 1)}},
		"early":           {";" + music + ",atrim=0.12,asetpts=PTS-STARTPTS", []checktest.Want{same, checktest.Fails("sound-offset", 120, 1)}},
		"half as loud":    {";" + music + ",volume=0.5", []checktest.Want{checktest.Fails("sound", 52, 6), onTime}},
		"it breaks off":   {";" + music + ",atrim=0:1", []checktest.Want{checktest.Fails("sound", 100, 0)}},
		"in another key":  {";" + strings.Replace(music, "220", "330", 1), []checktest.Want{checktest.Fails("sound", 100, 0)}},
		"one side silent": {";" + music + ",pan=stereo|c0=c0", []checktest.Want{checktest.Fails("sound", 71, 5)}},
		"none":            {"", []checktest.Want{checktest.Fails("sound", 100, 0)}},
	} {
		t.Run(name, func(t *testing.T) {
			result, err := client.New(servertest.URL(t)).Export(t.Context(), api.ExportRequest{
				Scene: api.Scene{Source: api.Source{HTML: "<p>"}}, Exports: []api.Export{{File: "film.mp4"}},
				Soundtrack: api.Soundtrack{Audio: []api.Track{{File: "music.wav"}}},
			}, track, synthesised(t, "film.mp4", "color=white:32x32:r=2:d=2"+c.sound, "-b:a", "128k", "-aac_coder", "fast"))
			if err != nil {
				t.Fatal(err)
			}
			checktest.ExpectReadings(t, result, c.wants...)
		})
	}
}

func TestOurOwnSoundPasses(t *testing.T) {
	const page = `<p>Hi</p><script>setTimeout(() => new Audio("music.wav").play(), 900)
		const c = new AudioContext, o = new OscillatorNode(c, {type: "square"}); o.connect(new GainNode(c, {gain: .2})).connect(c.destination); o.start(.2);
		o.stop(.5)</script>`
	request := api.ExportRequest{Scene: api.Scene{Source: api.Source{HTML: page}}, Soundtrack: api.Soundtrack{PageAudio: true}}
	for _, format := range []string{"mp4", "webm", "mov", "webp"} {
		request.Exports = append(request.Exports, api.Export{Format: format, Width: 64, Height: 64, AtMS: 100, DurationMS: 2000, FPS: 2})
	}
	result, err := client.New(servertest.URL(t)).Export(t.Context(), request, synthesised(t, "music.wav", music))
	if err != nil {
		t.Fatal(err)
	}
	expectPass(t, result, "sound", "sound-offset", "frames")
	if examined := reading(result, "sound").Examined; examined != 3 {
		t.Errorf("the sound of %d files was examined", examined)
	}
}
