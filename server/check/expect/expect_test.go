package expect_test

import (
	"encoding/json"
	"image"
	"image/color"
	"strings"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/check/checktest"
	"github.com/vernier/vernier/server/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

var passes, fails, is = checktest.Passes, checktest.Fails, checktest.Is

// white is 100 px wide, with a blue strip of 10 px at its left.
func white(height int) []byte {
	p := image.NewNRGBA(image.Rect(0, 0, 100, height))
	picture.Fill(p, p.Rect, color.NRGBA{R: 255, G: 255, B: 255, A: 255})
	picture.Fill(p, image.Rect(0, 0, 10, height), color.NRGBA{B: 255, A: 255})
	return picture.PNG(p)
}

func ask(t *testing.T, subject api.Scene, expectations string) (*api.Result, error) {
	request := api.ExpectRequest{Scene: subject}
	if err := json.Unmarshal([]byte("["+expectations+"]"), &request.Expect); err != nil {
		t.Fatal(err)
	}
	return client.New(servertest.URL(t)).Expect(t.Context(), request, client.Bytes("a.png", white(100)), client.Bytes("short.png", white(50)))
}

func run(t *testing.T, subject api.Scene, expectations string) *api.Result {
	t.Helper()
	result, err := ask(t, subject, expectations)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// strip is a blue strip that grows from 10 px to 50 in a second.
func strip(more string) api.Scene {
	return api.Scene{View: api.View{Width: 100, Height: 100}, Source: api.Source{HTML: `<style>@keyframes k { to { width: 50px } }</style>
		<div id=a style="position: absolute; inset: 0; width: 10px; background: blue; animation: k 1s linear forwards"></div>` + more}}
}

func TestEachExpectationHasItsOwnMomentAndFate(t *testing.T) {
	result := run(t, strip(""), `
		{"name": "late", "at_ms": 1000, "baseline": "a.png", "max": 1},
		{"name": "meddles", "value": "(a.style.background = 'navy', a.offsetWidth)", "min": 10},
		{"name": "early", "baseline": "a.png", "max": 0},
		{"name": "other size", "baseline": "short.png", "max": 1},
		{"name": "half way", "at_ms": 500, "property": "dominant_percent", "min": 1},
		{"name": "blue", "region": {"selector": "#a"}, "property": "blue", "min": 255},
		{"name": "red", "region": {"x": 5, "width": 20, "height": 9}, "property": "red", "max": 0},
		{"name": "throws", "value": "gone.score", "min": 0},
		{"name": "text", "value": "'3'", "min": 0},
		{"name": "nothing", "value": "0 / 0", "max": 1},
		{"name": "lost", "region": {"selector": "#gone"}, "property": "red", "min": 0}`)
	checktest.Expect(t, result, api.Fail,
		fails("late", 50, 0.01), passes("meddles", 10, 0.01), passes("early", 0, 0.01), fails("other size", 50, 0.01),
		passes("half way", 70, 0.01), passes("blue", 255, 0.01), fails("red", 191, 0.6),
		is("throws", api.NoVerdict), is("text", api.NoVerdict), is("nothing", api.NoVerdict), is("lost", api.NoVerdict))
}

func TestAPictureAsTheSource(t *testing.T) {
	checktest.Expect(t, run(t, api.Scene{Source: api.Source{File: "a.png"}}, `{"name": "white", "property": "dominant_percent", "min": 90},
		{"name": "itself", "baseline": "a.png", "max": 0}`), api.Pass, passes("white", 90, 0.01))
}

func TestADownload(t *testing.T) {
	subject := strip(`<a id=save download href=short.png style="position: relative">Save</a>`)
	subject.Steps = []api.Step{{Click: api.Element("#save")}}
	checktest.Expect(t, run(t, subject, `{"name": "height", "download": true, "property": "video.height", "min": 50},
		{"name": "audible", "download": true, "property": "peak_db", "min": -60}`), api.Fail, passes("height", 50, 0.01), fails("audible", -120, 0.01))
}

func TestASceneThatDiffersFromItselfIsUnsteady(t *testing.T) {
	const differs = `{"name": "same", "baseline": "short.png", "max": 0}`
	subject := api.Scene{View: api.View{Width: 100, Height: 50, Clock: api.ClockReal, Now: "real"}}
	subject.Source.HTML = `<body style="background: black">`
	checktest.Expect(t, run(t, subject, differs), api.Fail, fails("same", 100, 0.01))
	subject.Source.HTML = `<body style="margin: 0"><canvas id=c></canvas><script>let n = Date.now() % 1e6 + 1; const pen = c.getContext("2d");
		for (let x = 0; x < 100; x++) if ((n = n * 48271 % 2147483647) % 2) pen.fillRect(x, 0, 1, 50)</script>`
	if result := run(t, subject, differs); result.Verdict != api.NoVerdict || result.Reason.Code != api.Unsteady {
		t.Errorf("got %s, %+v", result.Verdict, result.Reason)
	}
}

func TestMistakesAreRefused(t *testing.T) {
	for expectations, want := range map[string]string{
		``:                            "expect lists 0",
		`{"name": "a", "value": "1"}`: "no bounds",
		`{"value": "1", "min": 1}`:    "has no name",
		`{"name": "a", "min": 1}`:     "exactly one of",
		`{"name": "a", "value": "1", "baseline": "a.png", "min": 1}`:                   "exactly one of",
		`{"name": "a", "property": "hue", "min": 1}`:                                   "alpha, blue, dominant_percent",
		`{"name": "a", "download": true, "min": 1}`:                                    "bytes",
		`{"name": "a", "refresh_hz": -5, "max": 1}`:                                    "expect[0].refresh_hz",
		`{"name": "a", "baseline": "gone.png", "max": 1}`:                              "not among the uploads",
		`{"name": "a", "value": "1", "min": 1}, {"name": "a", "value": "2", "min": 1}`: "two rules",
	} {
		if _, err := ask(t, strip(""), expectations); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", expectations, err)
		}
	}
}
