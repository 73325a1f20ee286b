package smoke_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check/checktest"
	"github.com/vernier/vernier/server/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

const heading = `<!doctype html><body style="margin: 0"><h1 style="position: fixed; top: 60px; margin: 0">It works</h1>`

func ask(t *testing.T, html string, request api.SmokeRequest) (*api.Result, error) {
	request.Source.HTML, request.AtMS, request.View = html, new(0.0), api.View{Width: 200, Height: 200}
	return client.New(servertest.URL(t)).Smoke(t.Context(), request)
}

func run(t *testing.T, html string, request api.SmokeRequest, steps ...api.Step) *api.Result {
	t.Helper()
	request.Steps = steps
	result, err := ask(t, html, request)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func click(selector string) api.Step { return api.Step{Click: api.Element(selector)} }

func TestIgnoredEntriesAreListedAndNotCounted(t *testing.T) {
	const html = heading + `<img src=ads/1.gif><img src=pixel-22.png><img src=favicon.ico>
		<script>for (const text of ["a || b (twice)", "real", "real"]) console.error(text)</script>`
	result := run(t, html, api.SmokeRequest{Ignore: []string{"*.gif", `^pixel-\d+\.png$`, "a || b (twice)"}})
	checktest.Expect(t, result, api.Fail, checktest.Fails("failed-requests", 1, 0.1), checktest.Fails("console-errors", 1, 0.1))
	checktest.Offenders(t, result, "failed-requests", "favicon.ico: status 404")
	checktest.Offenders(t, result, "console-errors", "real (2 times)")
	if listed := checktest.Reading(t, result, "failed-requests").Items; len(listed) != 3 {
		t.Errorf("listed: %v", listed)
	}
	_, err := ask(t, html, api.SmokeRequest{Ignore: []string{""}})
	if problem, ok := errors.AsType[*api.Problem](err); !ok || problem.Code != api.Invalid {
		t.Errorf("a pattern that matches everything gave %v", err)
	}
}

func TestWhoScrolled(t *testing.T) {
	const html = heading + `<button id=jump onclick="window.scrollTo(0, 70)">Go</button><a href=#end>End</a>
		<div style="height: 900px"></div><button id=end>End</button>`
	for name, step := range map[string]api.Step{
		"a scroll": {Scroll: api.Point(0, 50)}, "a click out of view": click("#end"), "a link": click("a"), "a key": {Press: "End"},
	} {
		t.Run(name, func(t *testing.T) {
			checktest.Expect(t, run(t, html, api.SmokeRequest{}, step), api.Pass, checktest.Is("scroll", api.NotApplicable))
		})
	}
	checktest.Expect(t, run(t, html, api.SmokeRequest{}, click("#jump")), api.Fail, checktest.Fails("scroll", 70, 0.1))
}

func TestOverflowNamesWhatIsNotClipped(t *testing.T) {
	result := run(t, heading+`<div style="overflow: clip"><p style="width: 900px">a</div><p id=wide style="width: 260px">b`, api.SmokeRequest{})
	checktest.Expect(t, result, api.Fail, checktest.Fails("overflow", 60, 0.1))
	if got := checktest.Reading(t, result, "overflow").Where.Selector; got != "#wide" {
		t.Errorf("the culprit is %q", got)
	}
}

func TestSlabs(t *testing.T) {
	const webGL = `<canvas id=c width=200 height=200 style="display: block"></canvas>
		<script>const gl = c.getContext("webgl"); gl.clearColor(.7, .8, .8, 1); gl.clear(gl.COLOR_BUFFER_BIT)</script>`
	checktest.Expect(t, run(t, heading+webGL, api.SmokeRequest{}), api.Fail, checktest.Fails("slab", 100, 0.01), checktest.Is("painted", api.Pass))
	const confetti = `<canvas style="position: fixed; inset: 0; width: 100%; height: 100%"></canvas>`
	checktest.Expect(t, run(t, heading+confetti, api.SmokeRequest{}), api.Pass, checktest.Is("slab", api.Pass))
	checktest.Expect(t, run(t, heading+`<canvas width=200 height=90></canvas>`, api.SmokeRequest{}), api.Pass, checktest.Is("slab", api.NotApplicable))
}

func TestAnErrorIsReportedThoughItMadeAStepFail(t *testing.T) {
	result := run(t, heading+`<script>addButton()</script>`, api.SmokeRequest{}, click("h1"), click("button"))
	checktest.Expect(t, result, api.Fail, checktest.Fails("errors", 1, 0.1), checktest.Is("painted", api.NoVerdict))
	if !strings.HasPrefix(result.Reason.Message, "step 2 (click)") {
		t.Errorf("the reason is %q", result.Reason.Message)
	}
}

func TestAnErrorPageWithNoBody(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }))
	defer site.Close()
	var request api.SmokeRequest
	request.Source.URL = site.URL
	checktest.Expect(t, run(t, "", request), api.Fail, checktest.Fails("status", 503, 0.1))
}

// Chrome reports no response for a stylesheet whose error page is not CSS, nor for a shared worker's script.
func TestAMissingFileIsNamedThoughTheBrowserDropsItsResponse(t *testing.T) {
	const html = heading + `<link rel=stylesheet href=linked.css><style>@import "imported.css";</style>
		<img src=heard.png><script>new SharedWorker("shared.js")</script>`
	result := run(t, html, api.SmokeRequest{Judging: api.Judging{Skip: []string{"console-errors"}}}, api.Step{WaitMS: new(500.0)})
	checktest.Expect(t, result, api.Fail, checktest.Fails("failed-requests", 4, 0.1))
	for i, want := range []string{"heard.png", "imported.css", "linked.css", "shared.js"} {
		// Chrome may ask for a stylesheet twice, and for an image only once.
		got := checktest.Reading(t, result, "failed-requests").Items[i].Message
		if strings.HasSuffix(want, ".css") {
			got = strings.TrimSuffix(got, " (2 times)")
		}
		if got != want+": status 404" {
			t.Errorf("got %q for %s", got, want)
		}
	}
}

func TestALabelInBracketsIsText(t *testing.T) {
	messages := []string{
		"[vite] lost", "[Vue warn]: x", "[vue-router] y", "[ws] z", "[HMR] failed", "got [object Object]", "Error 1", "grey 404", "id 7f", "real",
	}
	listed, _ := json.Marshal(messages)
	html := heading + `<script>for (const text of ` + string(listed) + `) console.error(text)</script>`
	for _, ignore := range [][]string{
		{"[vite]", "[Vue warn]", "[vue-router]", "[ws]", "[HMR]*failed", "got [object Object]", "[Ee]rror [12]", `gr[ae]y [45]0[0-9]`, `id [a-f0-9]+$`},
		{`^\[vite\]|[Vue warn]|[vue-router].*|[ws] z`, "[HMR] *", "[object Object]", `^[A-Z]\w+ \d`, `[^ ] [0-9]{3}`, "[0-9]", "id [78]f"},
	} {
		checktest.Offenders(t, run(t, html, api.SmokeRequest{Ignore: ignore}), "console-errors", "real")
	}
}

func TestAFloodHidesNothing(t *testing.T) {
	const flood = heading + `<script>for (let i = 0; i < 1200; i++) console.error(%s); console.error("real")</script>`
	request := api.SmokeRequest{Ignore: []string{"noise"}}
	result := run(t, fmt.Sprintf(flood, `"noise"`), request)
	checktest.Offenders(t, result, "console-errors", "real")
	if first := checktest.Reading(t, result, "console-errors").Items[0].Message; first != "noise (1200 times)" {
		t.Error(first)
	}
	checktest.Expect(t, run(t, fmt.Sprintf(flood, `"noise " + i`), request), api.NoVerdict, checktest.Is("console-errors", api.NoVerdict))
}

func TestMediaThatIsAnsweredWithAPage(t *testing.T) {
	const html = heading + `<img src=a.jpg><div style="height: 9px; background: url(b.png)"></div><video src=c.mp4 poster=d.png></video>
		<video><source src=e.webm></video><img src=sound.svg><img src=beacon width=1 height=1><img src=unused.png hidden><img src=gone.png>
		<img src=ignored.png><p style="height: 5000px"></p><img src=lazy.png loading=lazy>`
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/gone.png":
			http.NotFound(w, r)
		case "/sound.svg":
			w.Header().Set("Content-Type", "image/svg+xml")
			_, _ = fmt.Fprint(w, `<svg xmlns="http://www.w3.org/2000/svg"/>`)
		default:
			_, _ = fmt.Fprint(w, html)
		}
	}))
	defer site.Close()
	request := api.SmokeRequest{AtMS: new(300.0), Ignore: []string{"ignored.png"}}
	request.Source.URL, request.View = site.URL, api.View{Width: 200, Height: 200}
	want := []string{"/a.jpg is not an image", "/b.png is not", "/c.mp4 does not play", "/d.png is not", "/e.webm does not play"}
	for _, request.View.FullPage = range []bool{false, true} {
		result, err := client.New(servertest.URL(t)).Smoke(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		checktest.Offenders(t, result, "broken-media", want...)
		checktest.Offenders(t, result, "failed-requests", "/gone.png: status 404")
		want = append(want, "/lazy.png is not")
	}
}

func TestAPageOfFewWordsIsPainted(t *testing.T) {
	for html, want := range map[string]api.Verdict{
		`<p>Not found`: api.Pass, `<p>Loading…`: api.Fail, `<p style="color: #fff">Not found`: api.Fail, `<hr width=20>`: api.Fail,
	} {
		request := api.SmokeRequest{AtMS: new(0.0)}
		request.Source.HTML = `<!doctype html><meta charset=utf-8>` + html
		result, err := client.New(servertest.URL(t)).Smoke(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		checktest.Expect(t, result, want, checktest.Is("painted", want))
	}
}
