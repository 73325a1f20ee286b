package page_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/page"
	"github.com/vernier/vernier/server/scene"
)

func TestWhatSpoilsAPictureIsNoted(t *testing.T) {
	for name, c := range map[string]struct{ html, note string }{
		"an exception": {`<script>fillTitle()</script>`, "a script threw ReferenceError: fillTitle is not defined (/:4)"},
		"many":         {`<script>for (const i of [1, 1, 2, 3, 4, 5]) setTimeout(() => { throw i })</script>`, "scripts threw 2 other errors"},
		"a character":  {`<p>é &#x10FFF0; ✓`, "no font has U+10FFF0, so"},
		"an icon":      {`<style>i::before { content: "\10fff1"; font-family: Gone }</style><i></i>`, "U+10FFF1"},
		"in a field":   {`<input placeholder="&#x10FFF2;">`, "U+10FFF2"},
		"in a frame":   {`<iframe srcdoc="&#x10FFF3;"></iframe>`, "U+10FFF3"},
		"on a canvas":  {`<canvas id="c"></canvas><script>c.getContext("2d").fillText("\u{10FFF4}", 9, 9)</script>`, "U+10FFF4"},
		"hidden":       {`<p hidden>&#x10FFF0;</p>`, ""},
		"the world's words": {`<p>Ελληνικά Русский עברית العربية 中文 한국어 हिन्दी বাংলা ਪੰਜਾਬੀ ગુજરાતી ଓଡ଼ିଆ தமிழ் తెలుగు ` +
			`ಕನ್ನಡ മലയാളം සිංහල ไทย 👩‍👩‍👧 ❤️ 🇩🇪 e&#x301;&shy;`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			o := site{html: c.html}.open(t)
			o.must(o.NoteFlaws(o.ctx))
			if got := o.notes(); !strings.Contains(got, c.note) || (c.note == "" && got != "") {
				t.Errorf("the notes are %q, want %q", got, c.note)
			}
		})
	}
}

func TestALoginInTheAddressServesItsOriginAlone(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("another origin was given the login")
		}
		w.Header().Set("WWW-Authenticate", "Basic")
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer other.Close()
	guarded := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "zoë" || password != "p@ss:word" {
			w.Header().Set("WWW-Authenticate", `Basic realm="staging"`)
			w.WriteHeader(http.StatusUnauthorized)
		} else if r.URL.Path == "/" {
			_, _ = fmt.Fprintf(w, `<!doctype html><img src="%s"><script>fetch("api").then(r => self.got = r.status)</script>`, other.URL)
		}
	}))
	defer guarded.Close()
	open := func(login string) (*opened, error) {
		o := &opened{t: t, ctx: context.Background(), host: &host{dir: t.TempDir()}}
		view := scene.Inherit(api.View{Width: 99, Height: 99}, scene.PageDefaults)
		var err error
		o.Page, err = page.Open(t.Context(), chromium,
			page.Options{Scene: api.Scene{View: view}, URL: strings.Replace(guarded.URL, "//", "//"+login+"@", 1), Host: o.host})
		return o, err
	}
	o, err := open("zo%C3%AB:p%40ss:word")
	o.must(err)
	o.wantValue("got", "200")
	o.Close()
	_, err = open("zo%C3%AB:wrong")
	wantProblem(t, err, api.LoadFailed, "401")
}
