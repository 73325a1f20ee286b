package main

import (
	"encoding/json"
	"fmt"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/exit"
)

// These tests run against the real service.

func TestAPassSaysOnItsLineWhatItLeftOut(t *testing.T) {
	w := served(t, map[string]string{"a.html": `<button>One</button><button>Two</button>`})
	w.run(exit.Holds, "check", "layout", "a.html", "--max-controls", "0", "--width", "200", "--height", "100").
		says("pass  a.html  layout  not examined: 2 controls past max_controls\n")
}

func TestCheck(t *testing.T) {
	w := served(t, map[string]string{
		"scenes/a good.html": square(0), "scenes/low.html": square(8), "scenes/notes.md": "",
		"options.json": "\ufeff" + `{"stages": [{"name": "card", "view": {"width": 360, "height": 300}},
			{"name": "tall", "view": {"width": 200, "height": 400}}], "max_controls": 0}`,
	})
	w.run(exit.Failed, "check", "contract", "scenes", "--out", "proof").
		says("pass  scenes/a good.html  contract\n"+
			"FAIL  scenes/low.html  contract/center-y  The drawing sits 8 vmin below the middle; the limit is 4. (in state rest at 0 ms)", "notes.md").
		endsWith("2 checks: 1 passed, 1 failed, 0 without verdict, 0 not applicable, 0 not run")
	if _, err := png.Decode(strings.NewReader(w.read("proof/scenes-low-html/contract/center-y.png"))); err != nil {
		t.Error(err)
	}

	// Each option and each rule goes to the check that has it.
	var got []string
	for _, line := range w.run(exit.Holds, "check", "stages,contract", "scenes/low.html", "--json", "--request", "@options.json",
		"--limit", "contract/center-y=..9", "--skip", "rest-center").lines() {
		var result struct {
			Source string
			api.Result
		}
		w.must(json.Unmarshal([]byte(line), &result))
		got = append(got, fmt.Sprint(result.Source, " ", result.Check, " ", result.Verdict))
	}
	if want := []string{"scenes/low.html stages pass", "scenes/low.html contract pass"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}

	w.run(exit.Unproven, "check", "contract", "scenes/low.html", "--step", "click=#nothing").says("NO VERDICT", "step_failed", "#nothing")
	w.run(exit.Holds, "check", "--help").says("--limit", "\ncontract ", "\nstages ")
	w.run(exit.Holds, "checks", "contract").says("40 to 70 vmin")

	for said, args := range map[string][]string{
		"the service has contract": {"check", "contrct", "scenes"},
		"write contract/height":    {"check", "contract,stages", "scenes", "--limit", "height=..9"},
		`a rule "hight"`:           {"check", "contract,stages", "scenes", "--skip", "hight"},
		`the option "clas"`:        {"check", "contract,stages", "scenes", "--request", `{"clas": "wide"}`},
		"enormous":                 {"check", "contract", "scenes/low.html", "--class", "enormous"},
	} {
		w.run(exit.Usage, args...).says(said)
	}
}

func TestMeasureAndRender(t *testing.T) {
	w := served(t, map[string]string{
		".secret": "hidden", "shared/size.js": "box.style.width = '30px'",
		"pages/p.html": `<div id="box" style="position: absolute; left: 10px; top: 20px; width: 5px; height: 40px; background: #0080ff"></div>
			<script>document.write('<script src="../shared/' + 'size.js"><\/script>'); fetch('/.secret').then(r => window.got = r.status)</script>`,
	})
	view := []string{"pages/p.html", "--width", "100", "--height", "80"}
	w.run(exit.Holds, append([]string{"measure", "--times-ms", "100", "--region", "in=12,22,4,4", "--value", "got=got"}, view...)...).
		says("at 100 ms: solid ink 30×40 at 10,20", "in: #0080ff", "got = 404", "missing: .secret")

	w.run(exit.Holds, append([]string{"render"}, view...)...)
	picture, err := png.Decode(strings.NewReader(w.read("p.png")))
	w.must(err)
	if r, g, _, _ := picture.At(39, 30).RGBA(); picture.Bounds().Dx() != 100 || r>>8 != 0 || g>>8 != 0x80 {
		t.Errorf("the picture is %v, with %v at the box's right end", picture.Bounds(), picture.At(39, 30))
	}

	// The second of these is an input only by what the page does when it runs.
	for _, input := range []string{"pages/p.html", "shared/size.js"} {
		before := w.read(input)
		w.run(exit.Usage, append([]string{"render", "--format", "png", "-o", input}, view...)...).says("is one of the inputs")
		if w.read(input) != before {
			t.Errorf("%s was overwritten", input)
		}
	}
}

func TestPrivateService(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, square(0)) }))
	defer site.Close()
	w := newWorkspace(t, "", nil)
	w.env = append(w.env, "VERNIER_OFFLINE=true")
	if run := w.run(exit.Holds, "check", "contract", site.URL); run.stderr.Len() > 0 {
		t.Errorf("the service's log showed: %s", &run.stderr)
	}
	w.run(exit.Holds, "doctor").says("ok    browser", "ok    encoder", "SwiftShader, on the CPU")

	w.env = append(w.env, "VERNIER_GPU=true", "VERNIER_BROWSERS=1", "LIBGL_ALWAYS_SOFTWARE=1",
		"__EGL_VENDOR_LIBRARY_FILENAMES=/usr/share/glvnd/egl_vendor.d/50_mesa.json")
	w.run(exit.Holds, "doctor").says("llvmpipe", "on the CPU although --gpu is set", "found only a driver that draws on the CPU", "ok    browser")

	w.env = append(w.env, "VERNIER_CHROMIUM="+w.path("no-browser"))
	w.run(exit.CouldNotRun, "doctor").says("did not start", "no-browser")
}

func TestPrivateServiceIsFoundOnPathAndStopped(t *testing.T) {
	w := newWorkspace(t, "", map[string]string{"p.html": "", "path/vernierd": `#!/bin/sh
echo "$* ${#VERNIER_TOKEN}" > started
echo "vernierd listening on $STAND_IN"
read -r line
echo yes > stopped`})
	program, err := os.ReadFile(w.program)
	w.must(err)
	w.program = w.path("vernier")
	w.must(os.WriteFile(w.program, program, 0o755))

	w.env = append(w.env, "PATH="+w.dir)
	w.run(exit.CouldNotRun, "check", "one", "p.html").says("--server").
		endsWith("1 check: 0 passed, 0 failed, 0 without verdict, 0 not applicable, 1 not run")

	w.env = append(w.env, "PATH="+w.path("path"), "STAND_IN="+standIn(t, answer(api.Result{Verdict: api.Pass})).URL)
	w.run(exit.Holds, "check", "one", "p.html")
	if got, want := w.read("started")+w.read("stopped"), "--listen 127.0.0.1:0 --allow loopback --exit-with-stdin 26\nyes\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
