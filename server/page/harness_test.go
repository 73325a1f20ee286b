package page_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"mime"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/server/browser"
	"github.com/vernier/vernier/server/page"
	"github.com/vernier/vernier/server/scene"
)

var chromium *browser.Browser

func TestMain(m *testing.M) {
	program, err := browser.Find()
	if err == nil {
		chromium, err = browser.Launch(context.Background(), browser.Config{Path: program, Sandbox: os.Geteuid() != 0}, api.CompositorGL)
	}
	if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
	code := m.Run()
	chromium.Close()
	os.Exit(code)
}

// prelude gives each test page a red 20 px square, #s, and put(ms), which moves it 100 px a second.
const prelude = `<!doctype html><meta charset="utf-8"><style>html, body { margin: 0 }
#s { position: absolute; left: 0; top: 0; width: 20px; height: 20px; background: red }
iframe, img, video, canvas { position: absolute; left: 0; top: 0; width: 400px; height: 200px; border: 0 }
@keyframes move { to { transform: translateX(300px) } } .go { animation: move 3s linear forwards }</style>`

const square = `<div id="s"></div><script>const put = ms => s.style.transform = "translateX(" + ms / 10 + "px)", go = () => s.className = "go"</script>`

// site is a page, what it loads, and how it is opened.
type site struct {
	html     string
	files    map[string]string
	handlers map[string]http.HandlerFunc
	scene    api.Scene
	options  page.Options
	patience time.Duration
}

type host struct {
	dir   string
	mu    sync.Mutex
	count int
	notes []string
}

func (h *host) Upload(name string) (string, error) {
	stored := h.Scratch("")
	return stored, os.WriteFile(stored, []byte("text of "+name), 0o600)
}

func (h *host) Scratch(suffix string) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.count++
	return filepath.Join(h.dir, fmt.Sprint(h.count, suffix))
}

func (h *host) Note(text string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.notes = append(h.notes, text)
}

func (*host) Limits() api.ServiceLimits     { return scene.DefaultLimits }
func (*host) Requested(string)              {}
func (*host) Unreached(string) *api.Problem { return nil }
func (*host) Allow(time.Duration)           {}

// opened is a page under test. Its methods fail the test on any error.
type opened struct {
	*page.Page
	t    *testing.T
	ctx  context.Context
	host *host
}

func (s site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, "/")
	text, isFile := s.files[name]
	switch {
	case s.handlers[name] != nil:
		s.handlers[name](w, r)
	case s.handlers[path.Dir(name)] != nil:
		s.handlers[path.Dir(name)](w, r)
	case name == "":
		_, _ = fmt.Fprint(w, prelude, s.html)
	case isFile:
		w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
		_, _ = fmt.Fprint(w, text)
	default:
		http.ServeFile(w, r, "../../testdata/cases/clock/"+name)
	}
}

func (s site) try(t *testing.T) (*opened, error) {
	t.Helper()
	server := httptest.NewServer(s)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	if s.patience == 0 {
		s.patience = time.Minute
	}
	ctx, cancel := context.WithTimeoutCause(t.Context(), s.patience, api.Problemf(api.Timeout, "out of time"))
	t.Cleanup(cancel)
	o := &opened{t: t, ctx: ctx, host: &host{dir: t.TempDir()}}
	s.scene.View = scene.Inherit(scene.Inherit(s.scene.View, api.View{Width: 400, Height: 200, Now: "2025-01-01T10:10:00Z"}), scene.PageDefaults)
	s.options.Scene, s.options.URL, s.options.UploadOrigin, s.options.Host = s.scene, server.URL+"/", server.URL, o.host
	var err error
	if o.Page, err = page.Open(ctx, chromium, s.options); err == nil {
		t.Cleanup(o.Close)
	}
	return o, err
}

func (s site) open(t *testing.T) *opened {
	t.Helper()
	o, err := s.try(t)
	o.must(err)
	return o
}

func (o *opened) must(err error) {
	o.t.Helper()
	if err != nil {
		o.t.Fatal(err)
	}
}

func (o *opened) inkAt(ms float64) *image.NRGBA {
	o.t.Helper()
	o.must(o.Seek(o.ctx, ms))
	layer, err := o.Ink(o.ctx)
	o.must(err)
	return layer
}

func (o *opened) boxAt(ms float64) image.Rectangle {
	o.t.Helper()
	return measure.InkOf(o.inkAt(ms)).Solid
}

func (o *opened) picture() *image.NRGBA {
	o.t.Helper()
	picture, err := o.Picture(o.ctx)
	o.must(err)
	return picture
}

func (o *opened) facts() api.PageFacts {
	o.t.Helper()
	facts, err := o.Facts(o.ctx)
	o.must(err)
	return facts
}

func (o *opened) wantValue(expression, want string) {
	o.t.Helper()
	got, err := o.Value(o.ctx, expression)
	o.must(err)
	if string(got) != want {
		o.t.Errorf("%s is %s, want %s", expression, got, want)
	}
}

func (o *opened) notes() string {
	o.host.mu.Lock()
	defer o.host.mu.Unlock()
	return strings.Join(o.host.notes, "\n")
}

func wantProblem(t *testing.T, err error, code api.Code, words string) {
	t.Helper()
	if problem, ok := errors.AsType[*api.Problem](err); !ok || problem.Code != code || !strings.Contains(problem.Detail, words) {
		t.Errorf("got %#v, want a %s problem that says %q", err, code, words)
	}
}

func TestProve(t *testing.T) {
	if err := page.Prove(t.Context(), chromium); err != nil {
		t.Fatal(err)
	}
}
