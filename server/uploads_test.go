package server_test

import (
	"crypto/sha256"
	"fmt"
	"image/png"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/net/websocket"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server"
	"github.com/vernier/vernier/server/servertest"
)

func TestPageSeesItsUploads(t *testing.T) {
	uploads := files{
		"my site/page.html": `<script type=module src="/JS/Main.mjs"></script><link rel=stylesheet href=gone.css>` +
			`<p>€</p><img src="café.png"><iframe src=old.html></iframe>`,
		"my site/old.html":       "<meta charset=windows-1252>\x80",
		"my site/cafe\u0301.png": blankPNG(t, 7, 7),
		"js/main.mjs":            `window.fromModule = "ü"`,
		"unread.txt":             "",
	}
	got := decoded[api.Measurement](t, post(t, servertest.URL(t)+"/v1/measure", `{
		"source": {"file": "my site/page.html?a=1#b"}, "view": {"width": 100, "height": 100, "cross_origin_isolated": true},
		"values": {"all": "[isSecureContext, crossOriginIsolated, location.search, location.hash, fromModule, document.querySelector('p').textContent, `+
		`document.images[0].naturalWidth, frames[0].document.body.textContent].join()"}
	}`, uploads), 200)
	if seen := textOf(t, got, "all"); seen != "true,true,?a=1,#b,ü,€,7,€" {
		t.Errorf("the page saw %s", seen)
	}
	read := func(name string) api.Loaded {
		return api.Loaded{Path: name, SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(uploads[name])))}
	}
	want := []api.Loaded{read("js/main.mjs"), read("my site/cafe\u0301.png"), {Path: "my site/gone.css", Missing: true},
		read("my site/old.html"), read("my site/page.html")}
	if !slices.Equal(got.Loaded, want) {
		t.Errorf("loaded is %v, want %v", got.Loaded, want)
	}
	if !strings.Contains(strings.Join(got.Notes, "\n"), "asked for JS/Main.mjs and was given js/main.mjs") {
		t.Errorf("the notes are %q", got.Notes)
	}
}

func TestFileAnswerListsWhatWasMissed(t *testing.T) {
	request := form(t.Context(), servertest.URL(t)+"/v1/render", `{"source":{"html":"<img src='a, b.png'><img src=/C.png><img src=d/é.png>"},`+small+`}`,
		files{"c.png": blankPNG(t, 1, 1)})
	request.Header.Set("X-Request-Id", "mine-1")
	got := send(request)
	if got.header.Get(api.MissingHeader) != "a%2C+b.png,d%2F%C3%A9.png" || !strings.Contains(got.header.Get(api.NotesHeader), "C.png") ||
		got.header.Get("X-Request-Id") != "mine-1" || got.header.Get("Content-Type") != "image/png" {
		t.Errorf("got %d with %v", got.status, got.header)
	}
}

func TestMediaIsToldByContent(t *testing.T) {
	got := post(t, servertest.URL(t)+"/v1/render", "", files{"picture.html": blankPNG(t, 30, 20)})
	if size, err := png.DecodeConfig(strings.NewReader(string(got.body))); err != nil || size.Width != 30 || size.Height != 20 {
		t.Errorf("got %d, %+v, %v; want the picture at its own size", got.status, size, err)
	}
}

func TestStrictChangesOnlyTheStatus(t *testing.T) {
	address, offCenter := servertest.URL(t)+"/v1/checks/contract", files{"a.html": strings.Replace(square, "25%", "0 50% 50% 0", 1)}
	plain := decoded[api.Result](t, post(t, address, "{"+small+"}", offCenter), 200)
	strict := decoded[api.Result](t, post(t, address+"?strict", "{"+small+"}", offCenter), 409)
	if plain.Verdict != api.Fail || strict.Verdict != api.Fail || strict.Renderer.Compositor != "gl" || strict.ElapsedMS <= 0 {
		t.Errorf("got %s and %s, drawn by %+v in %d ms", plain.Verdict, strict.Verdict, strict.Renderer, strict.ElapsedMS)
	}
}

func TestGuardHoldsForEveryWayOut(t *testing.T) {
	var connections, requests atomic.Int32
	inside := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if r.URL.Path == "/socket" {
			websocket.Handler(func(*websocket.Conn) {}).ServeHTTP(w, r)
		}
	}))
	inside.Config.ConnState = func(net.Conn, http.ConnState) { connections.Add(1) }
	inside.Start()
	defer inside.Close()
	door := httptest.NewServer(http.RedirectHandler(inside.URL+"/redirected", http.StatusFound))
	defer door.Close()
	page := files{"a.html": fmt.Sprintf(`<img src="%[1]s/image"><iframe src="%[1]s/frame"></iframe><img src="%[2]s">
		<script>
		fetch("%[1]s/fetch", {mode: "no-cors"}).catch(() => {})
		new WebSocket("%[1]s/socket").onclose = () => window.socketClosed = true
		</script>`, inside.URL, door.URL)}
	const request = `{"view":{"width":100,"height":100,"clock":"real"},"steps":[{"wait_until":"window.socketClosed"},{"wait_ms":200}]}`

	guarded := servertest.Start(t, func(c *server.Config) { c.Allow = []string{door.Listener.Addr().String()} })
	remedy := "--allow " + inside.Listener.Addr().String()
	got := decoded[api.Measurement](t, post(t, guarded+"/v1/measure", request, page), 200)
	if !strings.Contains(strings.Join(got.Notes, "\n"), remedy) || !slices.Contains(got.Loaded, api.Loaded{URL: inside.URL + "/image"}) {
		t.Errorf("the refusal is not reported: %q, %v", got.Notes, got.Loaded)
	}
	for _, address := range []string{inside.URL, door.URL} {
		wantProblem(t, post(t, guarded+"/v1/render", `{"source":{"url":"`+address+`"}}`, nil), 403, api.Blocked, remedy)
	}
	if connections.Load() != 0 {
		t.Fatal("the guarded service connected")
	}

	decoded[api.Measurement](t, post(t, servertest.URL(t)+"/v1/measure", request, page), 200)
	if requests.Load() != 5 {
		t.Errorf("unguarded, %d of the 5 ways out arrived", requests.Load())
	}
}
