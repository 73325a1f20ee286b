package main

import (
	"fmt"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/internal/exit"
)

const coloured = `<body><script>const colour = new URLSearchParams(location.search).get("colour") ?? "blue"
	document.body.style.background = colour; if (colour === "none") throw new Error("no colour")</script>`

func (w workspace) expectColour(name, want string) {
	w.Helper()
	picture, err := png.Decode(strings.NewReader(w.read(name)))
	w.must(err)
	if r, g, b, _ := picture.At(5, 5).RGBA(); fmt.Sprint(r>>8, g>>8, b>>8) != want {
		w.Errorf("%s is %d %d %d, want %s", name, r>>8, g>>8, b>>8, want)
	}
}

func TestABatchGoesOnPastBadRowsAndCountsThemAll(t *testing.T) {
	w := served(t, map[string]string{"p.html": coloured, "rows.csv": "\ufeffid;colour\r\na;red\r\n../up;red\r\nb;#00a000\r\nA;blue\r\nc;none\r\n"})
	batch := []string{"render", "p.html", "--width", "20", "--height", "20", "--data", "rows.csv"}
	w.run(exit.Usage, append(batch, "-o", "made/{id}.png", "--strict")...).says(
		`line 3: {id} is "../up"`, "line 5: made/A.png is already the file of line 2", "line 6: page_faulty: a script threw Error: no colour",
		"5 files: 2 made, 3 failed, 0 not run")
	w.expectColour("made/a.png", "255 0 0")
	w.expectColour("made/b.png", "0 160 0")
	if made, _ := filepath.Glob(w.path("*/*.png")); len(made) != 2 {
		t.Errorf("the files are %q", made)
	}
	w.run(exit.Holds, batch...).says("p-5.png: note: a script threw", "5 files: 5 made")
	w.expectColour("p-4.png", "0 0 255")
	w.run(exit.Usage, append(batch, "-o", "{name}.png")...).says("the fields are {id}, {colour}")
	w.run(exit.Usage, append(batch, "-o", "one.png")...).says("names one file, and this makes 5")
}

func TestRenderTakesSeveralSourcesAndMakesItsFolder(t *testing.T) {
	w := served(t, map[string]string{"p.html": coloured, "q.html": `<body style="background: red"><img src=gone.png hidden>`})
	w.run(exit.Holds, "render", "p.html", "q.html", "--width", "20", "--height", "20", "-o", "a/b/").says("2 files: 2 made")
	w.expectColour("a/b/p.png", "0 0 255")
	w.expectColour("a/b/q.png", "255 0 0")
	w.run(exit.Failed, "render", "q.html", "--strict", "-o", "c/q.png").says("gone.png did not load")
	if _, err := os.Stat(w.path("c")); err == nil {
		t.Error("a failure left a folder")
	}
	w.run(exit.Usage, "render", "p.html", "-o", "p.html/x.png").says("there is no folder p.html")
}

func TestATrackIsNamedFromTheWorkingFolder(t *testing.T) {
	w := served(t, map[string]string{"site/index.html": coloured, "rows.json": `[{"lang": "de"}]`})
	outside := filepath.Join(t.TempDir(), "de.wav")
	for _, path := range []string{outside, w.path("de.wav"), w.path("site/de.wav")} {
		w.must(exec.CommandContext(t.Context(), "ffmpeg", "-v", "error", "-filter_complex", "aevalsrc='0.5*sin(2000*t)':d=1", path).Run())
	}
	for _, track := range [][]string{{outside}, {"site/de.wav"}, {"{lang}.wav", "--data", "rows.json"}, {`{"file": "de.wav", "loop": true}`}} {
		w.run(exit.Holds, append([]string{"render", "site", "--width", "20", "--height", "20", "--duration-ms", "200", "-o", "a.mov", "--audio"}, track...)...)
		w.run(exit.Holds, "probe", "a.mov", "--json").says(`"peak_db":-6.02`)
	}
	w.run(exit.Usage, "render", "site", "--format", "mov", "--audio", "de.wav", "-o", "de.wav").says("is one of the inputs")
}
