package look_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

const head = `<!doctype html><meta charset=utf-8><meta name=viewport content="width=device-width"><body style="font: 16px/24px sans-serif"><h1>Orders</h1>`

func look(t *testing.T, request api.LookRequest) *api.Look {
	t.Helper()
	found, err := client.New(servertest.URL(t)).Look(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	if len(found.Summary) > 1800 {
		t.Errorf("the summary has %d bytes", len(found.Summary))
	}
	return found
}

func at(html string) api.LookRequest {
	return api.LookRequest{Scene: api.Scene{Source: api.Source{HTML: head + html}}}
}

func expectFindings(t *testing.T, found *api.Look, want ...string) {
	t.Helper()
	var got []string
	for _, f := range found.Findings {
		got = append(got, strings.TrimSpace(f.Rule+" "+f.Selector))
	}
	if verdict := map[bool]api.Verdict{true: api.Pass, false: api.Fail}[want == nil]; !slices.Equal(got, want) || found.Verdict != verdict {
		t.Errorf("got %s and %q, want %q\n%s", found.Verdict, got, want, found.Summary)
	}
}

// boxOf holds the pixels of a colour in a look's picture.
func boxOf(t *testing.T, found *api.Look, c color.NRGBA) (box image.Rectangle, size image.Point) {
	shown, err := png.Decode(bytes.NewReader(found.Picture.Data))
	if err != nil {
		t.Fatal(err)
	}
	size = shown.Bounds().Size()
	for y := range size.Y {
		for x := range size.X {
			if color.NRGBAModel.Convert(shown.At(x, y)) == c {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box, size
}

func TestEachKindOfFaultIsFoundTheWorstFirst(t *testing.T) {
	request := at(`<button id=nameless style="width: 30px; height: 30px"></button> <button id=save onclick="setTimeout(() => save(), 300)">Save</button>
		<p id=hello></p><img id=gone src=gone.png alt="A hat"><img id=garbled src="data:image/png;base64,AAAA" alt="A cap">
		<div style="position: relative"><h2 id=covered>Revenue today</h2><span style="position: absolute; inset: 0 auto 0 0; width: 130px; background: #c00">
		</span></div>
		<div style="height: 3000px"></div><p id=pale style="color: #ccc">Prices include tax.</p>
		<p id=cut style="width: 80px; overflow: hidden; white-space: nowrap">Delivered within two days</p><div id=wide style="width: 1400px; height: 9px"></div>
		<script>setTimeout(() => { hello.append("Hello ", String(window.user)); late() }, 2500)</script>`)
	for _, device := range []string{api.DeviceDesktop, api.DevicePhone} {
		request.View.Device = device
		found := look(t, request)
		expectFindings(t, found, "smoke/errors", "smoke/errors #save", "smoke/failed-requests #gone", "smoke/broken-media #garbled", "look/leaked-values #hello",
			"layout/covered-text #covered", "layout/clipped-text #cut", "smoke/overflow #wide", "contrast/text #pale", "access/names #nameless")
		if lines := strings.Split(found.Summary, "\n"); len(lines) != 12 ||
			!strings.HasPrefix(lines[9], "9. #pale  “Prices include tax.” is #cccccc on #ffffff, a contrast of 1.61") {
			t.Errorf("the summary is\n%s", found.Summary)
		}
	}
}

func TestWhatIsMeantIsNoFinding(t *testing.T) {
	found := look(t, at(`<p>It gives <code>NaN</code>.</p><div class="language-js"><span>undefined</span></div><p hidden>$NaN</p><a class=disabled href=#
		style="pointer-events: none; color: #ccc">Next</a><p style="animation: in 1.5s both">It fades in</p><style>@keyframes in { from { opacity: 0 } }
		@keyframes by { to { translate: -100% } }</style><div style="overflow: hidden; width: 90px">
		<p style="width: max-content; animation: by 5s linear infinite">News passes by</p></div>
		<button onclick="location = 'next.html'">Go</button><form action=next.html><button>Send</button></form><button onclick="alert('Done')">Done</button>`))
	expectFindings(t, found)
}

func TestAFindingIsMarkedWhereItIs(t *testing.T) {
	const button = `<button style="position: absolute; left: 600px; width: 100px; height: 100px; border: 0; background: #00f"></button>`
	for name, html := range map[string]string{
		"on the first screen": button,
		"far down":            strings.Repeat(`<p style="height: 700px">Words</p>`, 9) + button + `<div style="height: 200px"></div>`,
		"in a scroller":       `<div style="height: 500px; overflow: auto; position: relative"><p style="height: 900px">Words</p>` + button + `</div>`,
		"in a frame":          `<iframe width=900 height=300 srcdoc='` + button + `'></iframe>`,
	} {
		found := look(t, at(html))
		blue, size := boxOf(t, found, color.NRGBA{B: 255, A: 255})
		// The number's tab lies against the outline.
		if marks, _ := boxOf(t, found, picture.Fault); blue.Dx() < 55 || !blue.In(marks) || !marks.In(blue.Inset(-30)) || max(size.X, size.Y) > 1568 {
			t.Errorf("%s: the button is at %v and the marks at %v, in %v", name, blue, marks, size)
		}
	}
}

func TestOnlyAPageThatMovesHasAStrip(t *testing.T) {
	const square = `<style>@keyframes a { to { translate: 600px } }</style><div style="width: 99px; height: 99px; background: #00f; animation: %s"></div>`
	for animation, wantStrip := range map[string]bool{"none": false, "a 1s both": true, "a 2s infinite": true} {
		if blue, size := boxOf(t, look(t, at(fmt.Sprintf(square, animation))), color.NRGBA{B: 255, A: 255}); (blue.Max.Y > 850) != wantStrip || size.X < 1280 {
			t.Errorf("with %s the square shows in %v of %v", animation, blue, size)
		}
	}
}

func TestAlikeFindingsAreFoldedAndAllAreCounted(t *testing.T) {
	html := strings.Repeat(`<p style="color: #bbb">Pale</p>`, 40)
	for i := range 9 {
		html += fmt.Sprintf(`<p id=a-long-name-for-this-paragraph-%d style="color: rgb(255 %d 255)">Pink</p><img src=a-long-name-for-picture-%[1]d.png alt=Gone>
			<script>setTimeout(() => { throw new Error("%[3]s\n1. and\x1b[2J more".repeat(9)) })</script>`, i, 60+20*i, strings.Repeat("ü", 120+i))
	}
	found, counts := look(t, at(html)), map[string]int{}
	for _, f := range found.Findings {
		counts[f.Rule] += f.Count
	}
	if fmt.Sprint(counts) != "map[contrast/text:49 smoke/errors:9 smoke/failed-requests:9]" || len(found.Findings) != 15 {
		t.Errorf("%d findings count %v", len(found.Findings), counts)
	}
	for _, says := range []string{"67 faults of 15 kinds", "Error: ü", "status 404", "a contrast of", "more, which the JSON lists", "Not examined"} {
		if !strings.Contains(found.Summary, says) || strings.Contains(found.Summary, "\x1b") {
			t.Errorf("the summary lacks %q:\n%s", says, found.Summary)
		}
	}
}

func TestALiveSitesButtonsAreLeftAloneUnlessAskedFor(t *testing.T) {
	var deleted atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodDelete {
			deleted.Add(1)
		}
		_, _ = fmt.Fprint(w, head+`<button id=delete onclick="fetch('/', {method: 'DELETE'}).then(() => refresh())">Delete</button>`)
	}))
	defer site.Close()
	request := api.LookRequest{Scene: api.Scene{Source: api.Source{URL: site.URL}}}
	found := look(t, request)
	if expectFindings(t, found); deleted.Load() != 0 || !slices.Contains(found.NotExamined, "the use of 1 control (use_controls)") {
		t.Errorf("it deleted %d times, and did not examine %q", deleted.Load(), found.NotExamined)
	}
	request.UseControls = new(true)
	expectFindings(t, look(t, request), "smoke/errors #delete")
}

func TestAControlIsReachedThoughAnotherCoveredIt(t *testing.T) {
	expectFindings(t, look(t, at(`<button onclick="d.showModal()">Open</button><dialog id=d>Hello</dialog>
	<button id=next onclick="onward()">Next</button>`)), "smoke/errors #next")
}

func TestWhatDidNotRunIsNoPass(t *testing.T) {
	request := at(`<p>Fine`)
	request.Steps = []api.Step{{Click: api.Element("#absent")}}
	if found := look(t, request); found.Verdict != api.NoVerdict || found.Reason.Code != api.StepFailed || found.Picture == nil ||
		!strings.HasPrefix(found.Summary, "NO VERDICT") {
		t.Errorf("got %s:\n%s", found.Verdict, found.Summary)
	}
	request.Source.HTML += `<script>start()</script>`
	expectFindings(t, look(t, request), "smoke/errors")
	expectFindings(t, look(t, api.LookRequest{Scene: api.Scene{Source: api.Source{HTML: "<div id=app></div>"}}}), "smoke/painted")
}

func TestAVeryLongPageIsCutShortAndSaysSo(t *testing.T) {
	request := at(strings.Repeat(`<p style="height: 400px">Words</p>`, 60) + `<p style="color: #eee">The end</p>`)
	request.View = api.View{Width: 300, Height: 300}
	if found := look(t, request); len(found.Findings) > 0 || !strings.Contains(found.Summary, "1 scroller") {
		t.Errorf("the summary is\n%s", found.Summary)
	}
}
