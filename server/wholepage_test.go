package server_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/servertest"
)

func checked(t *testing.T, check, fields string, uploads files) api.Result {
	t.Helper()
	return decoded[api.Result](t, post(t, servertest.URL(t)+"/v1/checks/"+check, `{"max_controls":0,"evidence":"none",`+fields+`}`, uploads), 200)
}

func TestAWholePageHasItsDevicesSizeAndItsOwnColours(t *testing.T) {
	// #767676 is 4.54 on white, and too dark for a host's dark theme.
	site := files{"shop/index.html": `<!doctype html><meta name=viewport content="width=device-width"><p style="color: #767676; font-size: 12px">Hats`}
	const tiny = `"view":{"width":100,"height":60`
	for _, c := range []struct {
		fields   string
		verdict  api.Verdict
		viewport api.Viewport
	}{
		{`"source":{"file":"shop"}`, api.Pass, api.Viewport{Device: "desktop", Width: 1280, Height: 800, Scale: 1}},
		{`"source":{"file":"shop/index.html"}`, api.Fail, api.Viewport{Width: 360, Height: 300, Scale: 2}},
		{`"source":{"file":"shop/index.html"},` + tiny + `,"device":"phone"}`, api.Pass, api.Viewport{Device: "phone", Width: 100, Height: 60, Scale: 2}},
		{`"source":{"path":"/"},` + tiny + `}`, api.Pass, api.Viewport{Device: "desktop", Width: 100, Height: 60, Scale: 1}},
		{`"source":{"spa":true},"themes":[{"name":"grey","background":"#888"}],` + tiny + `}`, api.Fail,
			api.Viewport{Device: "desktop", Width: 100, Height: 60, Scale: 1}},
	} {
		result := checked(t, "contrast", c.fields, site)
		if result.Verdict != c.verdict || result.Viewport == nil || *result.Viewport != c.viewport {
			t.Errorf("%s: %s in %+v, want %s in %+v", c.fields, result.Verdict, result.Viewport, c.verdict, c.viewport)
		} else if text := result.Readings[0]; c.verdict == api.Pass && (math.Abs(*text.Measured-4.54) > 0.01 || text.Where.Stage != "") {
			t.Errorf("%s: the contrast is %g at %+v, want 4.54 in no theme", c.fields, *text.Measured, text.Where)
		}
	}
	served := slowSite(t, `<style>@media (prefers-color-scheme: dark) { p { color: #eee } }</style><p>Hats`)
	if text := checked(t, "contrast", `"source":{"url":"`+served+`"},`+tiny+`}`, nil).Readings[0]; text.Verdict != api.Fail || text.Where.Stage != "dark" {
		t.Errorf("a page whose dark scheme is white on white reads %+v", text)
	}
	if viewport := checked(t, "access", `"source":{"url":"`+served+`"},"skip":["pause"]`, nil).Viewport; viewport.Width != 1280 {
		t.Errorf("access judged a URL in %+v", viewport)
	}
}

func TestWhatIsIgnoredIsListedAndNotCounted(t *testing.T) {
	for check, c := range map[string]struct{ fault, rule string }{
		"contrast": {`<p id=ID style='color: #ccc'>Pale</p>`, "text"},
		"layout":   {`<p id=ID style='width: 20px; overflow: hidden'>Unabridged</p>`, "clipped-text"},
		"access":   {`<button id=ID style='width: 20px; height: 20px'></button>`, "names"},
	} {
		fault := func(id string) string { return strings.Replace(c.fault, "ID", id, 1) }
		page := `<!doctype html><style>p { margin: 0 } iframe { width: 60px; height: 60px }</style>` + fault("own") +
			`<div class=ad>` + fault("nested") + `<iframe srcdoc="` + fault("framed") + `"></iframe></div>` +
			`<div id=host><template shadowrootmode=open>` + fault("own") + `</template></div>`
		fields := `"view":{"width":120,"height":220,"scale":1,"background":"white"},"ignore":`
		result := checked(t, check, fields+`[".ad","#host >>> #own",".gone"]`, files{"index.html": page})
		reading := result.Readings[slices.IndexFunc(result.Readings, func(r api.Reading) bool { return r.Rule == c.rule })]
		items := map[string]bool{}
		for _, item := range reading.Items {
			items[item.Where.Selector] = item.Ignored
		}
		const want = "map[#host >>> #own:true #nested:true #own:false iframe >>> #framed:true]"
		if fmt.Sprint(items) != want || reading.Examined != 1 || reading.Where.Selector != "#own" || reading.Verdict != api.Fail {
			t.Errorf("%s: %v of %d examined, at %+v", check, items, reading.Examined, reading.Where)
		}
		if notes := strings.Join(result.Notes, "\n"); strings.Count(notes, "matches nothing") != 1 || !strings.Contains(notes, `".gone"`) {
			t.Errorf("%s: the notes are %q", check, notes)
		}
		refused := post(t, servertest.URL(t)+"/v1/checks/"+check, `{`+fields+`["p","div >"]}`, files{"index.html": "<p>Fine"})
		wantProblem(t, refused, 422, api.Invalid, `ignore[1]: "div >" is not a CSS selector`)
	}
}

func TestWhatIsIgnoredMayMove(t *testing.T) {
	site := files{"index.html": `<!doctype html><style>@keyframes go { to { translate: 30px } }</style><p class=ad style="animation: go 1s infinite">Buy`}
	const fields = `"view":{"width":80,"height":50},"skip":["names","keyboard","focus","pointer"],"ignore":`
	heeded, ignored := checked(t, "access", fields+`[]`, site).Readings[0], checked(t, "access", fields+`[".ad"]`, site).Readings[0]
	if heeded.Verdict != api.Fail || ignored.Verdict != api.Pass || len(ignored.Items) != 1 || !ignored.Items[0].Ignored {
		t.Errorf("pause reads %+v, and with ignore %+v", heeded, ignored)
	}
}
