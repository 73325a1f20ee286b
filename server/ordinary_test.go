package server_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/servertest"
)

func TestASiteOpensAtItsFolder(t *testing.T) {
	for request, want := range map[string]string{
		`{}`: "/", `{"file":"./?a"}`: "/", `{"file":"docs"}`: "/docs/", `{"file":"docs/index.html"}`: "/docs/index.html",
	} {
		body := `{"source":` + request + `,"values":{"at":"location.pathname"},` + small + `}`
		got := decoded[api.Measurement](t, post(t, servertest.URL(t)+"/v1/measure", body, files{"index.html": square, "docs/index.html": square}), 200)
		if at := string(got.Frames[0].Values["at"]); at != `"`+want+`"` {
			t.Errorf("%s opens at %s, want %s", request, at, want)
		}
	}
}

func TestGSAPsFirstFrameIsItsStart(t *testing.T) {
	gsap, err := os.ReadFile(filepath.Join(os.Getenv("VERNIER_TEST_MODULES"), "gsap/dist/gsap.min.js"))
	if err != nil {
		t.Fatalf(`%v; run make test, or deploy/setup.sh test-tools and eval "$(make -s env)"`, err)
	}
	const slide = `gsap.timeline().from("div", {x: 40, duration: 1, ease: "none"})`
	for script, steps := range map[string]string{
		slide: ``,
		`gsap.to({a: 0}, {a: 1, duration: 9}); onclick = () => ` + slide: `{"wait_ms":100},{"click":"div"}`,
		`onclick = () => ` + slide:                                       `{"wait_ms":3000},{"click":"div"}`, // by when its ticker has gone to sleep
	} {
		uploads := files{"index.html": square + `</div><script src="gsap.js"></script><script>` + script + `</script>`, "gsap.js": string(gsap)}
		got := decoded[api.Measurement](t, post(t, servertest.URL(t)+"/v1/measure", `{"times_ms":[0,500],"steps":[`+steps+`],`+small+`}`, uploads), 200)
		if start, half := got.Frames[0].Ink.Solid.X, got.Frames[1].Ink.Solid.X; start != 65 || half != 45 {
			t.Errorf("with %s the square is at %g and then %g, want 65 and 45", script, start, half)
		}
	}
}

func TestATallPageServesAsItsOwnBaseline(t *testing.T) {
	const view = `"view":{"width":50,"height":100,"full_page":true}`
	base, uploads := servertest.URL(t), files{"index.html": `<body style="margin: 0; height: 17000px; background: linear-gradient(red, blue)">`}
	uploads["tall.png"] = string(post(t, base+"/v1/render", `{`+view+`}`, uploads).body)
	compared := decoded[api.Comparison](t,
		post(t, base+"/v1/compare", `{"a":{"source":{"file":"index.html"},`+view+`},"b":{"source":{"file":"tall.png"}}}`, uploads), 200)
	if compared.Height != 17000 || compared.DifferingPixels != 0 {
		t.Errorf("got %+v", compared)
	}
	wantProblem(t, post(t, base+"/v1/render", `{"format":"mp4","duration_ms":50,`+view+`}`, uploads), 422, api.Invalid, "mp4 holds 16384 at most")
}
