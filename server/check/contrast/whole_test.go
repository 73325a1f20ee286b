package contrast_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check/checktest"
	"github.com/vernier/vernier/server/servertest"
)

var small = api.Scene{View: api.View{Width: 200, Height: 160, Scale: 1}}

const (
	greys = `<style>body { color: #333 } .pale { color: #aaa } .gap { height: 300px }</style>`
	gap   = `<div class=gap></div>`
)

func TestTheWholeDocumentIsJudged(t *testing.T) {
	expectRatios(t, greys+`<style>@keyframes pulse { 50% { color: #999 } }
		#observed { opacity: 0; transition: opacity 2s } #observed.in { opacity: 1 }</style>
		<p id=bar style="position: sticky; top: 0; height: 50px; margin: 0; background: #fff; z-index: 1">Bar</p>`+gap+`
		<div style="height: 50px; overflow: auto">`+gap+`<p id=inner class=pale>In a scroller</p></div>
		<div style="overflow: auto"><p id=aside class=pale style="margin-left: 500px; width: 60px">Aside</p></div>
		<iframe height=60 width=150 srcdoc="<p id=framed style='margin-top: 300px; color: #777'>In a frame"></iframe>
		<p id=observed class=pale>Observed</p>`+gap+`
		<p id=pulses style="animation: pulse 1s infinite">Pulses</p>`+gap+`
		<section style="content-visibility: auto"><p id=skipped class=pale>Not laid out</p></section><div id=end></div>
		<div style="height: 0; overflow: hidden"><p class=pale>Folded away</p></div>
		<script>new IntersectionObserver(([e]) => observed.classList.toggle("in", e.isIntersecting)).observe(observed)
		onscroll = () => { if (scrollY > 1000 && !end.innerHTML) end.innerHTML = "<p id=late class=pale>Added late</p>" }</script>`,
		api.ContrastRequest{Scene: small, Exploring: api.Exploring{MaxControls: new(0)}}, map[string]float64{
			"#bar": grey333, "#inner": greyAAA, "#aside": greyAAA, "iframe >>> #framed": grey777, "#observed": greyAAA,
			"#pulses": grey999, "#skipped": greyAAA, "#late": greyAAA,
		})
}

func TestTextThatFadesInWithTheScrollIsJudgedInTheMiddle(t *testing.T) {
	result := run(t, greys+`<style>@keyframes enter { from { opacity: .1 } }
		p { animation: enter linear both; animation-timeline: view(); animation-range: entry 0 cover 45% }</style>`+
		gap+strings.Repeat(`<p>Fades in</p>`, 7)+gap, api.ContrastRequest{Scene: small, Themes: onWhite})
	if reading := checktest.Reading(t, result, "text"); reading.Verdict != api.Pass || reading.Examined != 7 || reading.Unexamined != 0 {
		t.Errorf("%d examined and %d not: %s", reading.Examined, reading.Unexamined, reading.Message)
	}
}

func TestWhatAControlChangesOutOfViewIsJudged(t *testing.T) {
	request := api.ContrastRequest{Scene: small, Themes: onWhite}
	for _, change := range []string{`document.body.className = 'pale'`, `far.className = 'pale'`} {
		result := run(t, greys+`<button onclick="`+change+`">Change</button>`+gap+strings.Repeat(`<p style="color: inherit">Line`, 10)+`<p id=far>Far`, request)
		checktest.Expect(t, result, api.Fail, checktest.Fails("text", greyAAA, 0.005).In("using buttonwhite"))
	}
}

func TestABarThatChangesAsThePageScrollsIsJudged(t *testing.T) {
	result := run(t, greys+`<p id=bar style="position: fixed">Bar</p>`+gap+gap+`<script>onscroll = () => bar.className = scrollY > 200 ? "pale" : ""</script>`,
		api.ContrastRequest{Scene: small, Themes: onWhite})
	checktest.Expect(t, result, api.Fail, checktest.Fails("text", greyAAA, 0.005))
}

func TestAPassSaysWhatItLeftOut(t *testing.T) {
	for want, html := range map[string]string{
		"": `<p>One` + gap + `<p>Two`,
		"2 texts behind a dialog, a menu or a fixed bar":  `<p>One<p>Two<dialog id=d>Asks</dialog><script>d.showModal()</script>`,
		"45 texts behind a dialog, a menu or a fixed bar": strings.Repeat(`<p>Line`, 45) + `<p style="position: fixed; inset: -9px; background: #fff">Wait`,
		"1 scroller too long to go through":               `<p>One<p id=feed class=gap><script>onscroll = () => feed.style.height = scrollY + 400 + "px"</script>`,
	} {
		result := run(t, greys+html, api.ContrastRequest{Scene: small, Themes: onWhite})
		if reading := checktest.Reading(t, result, "text"); reading.Verdict != api.Pass || reading.LeftOut != want {
			t.Errorf("%s: %s, with %q left out; want a pass with %q", html, reading.Verdict, reading.LeftOut, want)
		}
	}
}

func TestTextUnderAFontThatNeverArrivesHasNoVerdict(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/never.woff2" {
			<-r.Context().Done()
			return
		}
		_, _ = fmt.Fprint(w, `<!doctype html><style>@font-face { font-family: late; src: url(never.woff2); font-display: block }</style>
			<p>Sound</p><p style="font-family: late; color: #eee">Unseen</p>`)
	}))
	defer site.Close()
	defer site.CloseClientConnections()
	request := api.ContrastRequest{Scene: small, Themes: onWhite}
	request.Source.URL = site.URL
	result, err := client.New(servertest.URL(t)).Contrast(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	checktest.Expect(t, result, api.NoVerdict)
	if reading := checktest.Reading(t, result, "text"); !strings.Contains(reading.Message, "“Unseen” cannot be judged: it is invisible until its font") {
		t.Errorf("%+v", reading)
	}
}

func TestExceptionsAreNotedWithTheirState(t *testing.T) {
	result := run(t, `<button id=a onclick="save()">Save</button><script>start()</script>`, api.ContrastRequest{Scene: small, Themes: onWhite})
	want := []string{
		`a script threw ReferenceError: save is not defined (/:1) in the state "using #a"`,
		"a script threw ReferenceError: start is not defined (/:1)",
	}
	if !slices.Equal(result.Notes, want) {
		t.Errorf("the notes are %q, want %q", result.Notes, want)
	}
}
