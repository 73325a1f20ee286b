package seo_test

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check/checktest"
)

// blog is a sound live site in a folder, whose home page links to /blog/logout.
type blog struct {
	*http.ServeMux
	url string
	// cookies holds the Cookie header that came with each path.
	cookies sync.Map
}

func say(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, text) }
}

func newBlog(t *testing.T) *blog {
	b := &blog{ServeMux: http.NewServeMux()}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		b.cookies.Store(r.URL.Path, r.Header.Get("Cookie"))
		b.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	b.url = server.URL + "/blog"
	b.Handle("/blog/{$}", say(page("Home", b.url+"/", `<a href=./>Home</a> <a href=logout>Out</a> <script type=application/ld+json>{}</script>`)))
	b.Handle("/blog/sitemap.xml", say(sitemap(b.url, "/")))
	return b
}

func (b *blog) request() (request api.SEORequest) {
	request.Source.URL, request.SiteURL = b.url+"/", b.url
	return request
}

func TestWhatRobotsForbidsIsNotAskedFor(t *testing.T) {
	const rule = "\nDisallow: /blog/logout\n"
	elsewhere := httptest.NewServer(say("User-agent: *" + rule))
	defer elsewhere.Close()
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
	}
	for name, c := range map[string]struct {
		robots  http.Handler
		asked   bool
		verdict api.Verdict
	}{
		"at the host's root":         {say("User-agent: *" + rule), false, api.Pass},
		"redirected to another":      {http.RedirectHandler(elsewhere.URL+"/rules", http.StatusFound), false, api.Pass},
		"open to Google alone":       {say("User-agent: Googlebot\nAllow: /\nUser-agent: *" + rule), false, api.Pass},
		"closed to us alone":         {say("User-agent: *\nAllow: /\nUser-agent: Vernier" + rule), false, api.Pass},
		"unavailable forbids all":    {status(http.StatusServiceUnavailable), false, api.NoVerdict},
		"a missing one forbids none": {status(http.StatusNotFound), true, api.Fail},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBlog(t)
			b.Handle("/robots.txt", c.robots)
			b.Handle("/blog/robots.txt", say("User-agent: *\nAllow: /"))
			checktest.Expect(t, run(t, b.request(), nil), c.verdict)
			if _, asked := b.cookies.Load("/blog/logout"); asked != c.asked {
				t.Errorf("that /blog/logout was asked for is %v", asked)
			}
		})
	}
}

func TestGooglesGroupDecidesWhatIsIndexed(t *testing.T) {
	files := bakery()
	files["robots.txt"] += "\nUser-agent: Googlebot/2.1\nDisallow: /shop/drafts/\nDisallow: /shop/menu/"
	checktest.Offenders(t, run(t, api.SEORequest{}, files), "sitemap", "/menu/, which is disallowed by robots.txt")
}

func TestCookiesGoAsABrowserSendsThem(t *testing.T) {
	b := newBlog(t)
	b.HandleFunc("/robots.txt", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Set-Cookie", `set={"b":2}; Path=/`) })
	request, state := b.request(), &api.StorageState{}
	for _, pair := range []string{`json={"a":1,"b":"c d"}`, `quoted="x y"`, `expired=1`, `elsewhere=1`} {
		name, value, _ := strings.Cut(pair, "=")
		state.Cookies = append(state.Cookies, api.Cookie{Name: name, Value: value, Domain: "127.0.0.1", Path: "/", Expires: -1})
	}
	state.Cookies[2].Expires, state.Cookies[3].Path = float64(time.Now().Unix()-60), "/shop"
	request.Source.StorageState = state
	run(t, request, nil)
	if got, _ := b.cookies.Load("/blog/logout"); got != `json={"a":1,"b":"c d"}; quoted="x y"; set={"b":2}` {
		t.Errorf("the cookies were %s", got)
	}
}

func TestAHeaderMayGiveTheCanonical(t *testing.T) {
	for inHead, verdict := range map[string]api.Verdict{"": api.Pass, "logout": api.Pass, "./": api.Fail} {
		b := newBlog(t)
		b.HandleFunc("/blog/logout", func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Link", "<"+b.url+`/logout>; rel="canonical"`)
			say(strings.Replace(page("Out", inHead, ""), `<link rel=canonical href="">`, "", 1))(w, r)
		})
		checktest.ExpectReadings(t, run(t, b.request(), nil), checktest.Is("canonical", verdict))
	}
}

// Chromium does not read the system's bundle, which Go does.
func TestTheCrawlerTrustsNoMoreThanTheBrowser(t *testing.T) {
	site := httptest.NewUnstartedServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was asked for", r.URL) }))
	site.Config.ErrorLog = log.New(io.Discard, "", 0)
	site.StartTLS()
	defer site.Close()
	bundle := filepath.Join(t.TempDir(), "roots.pem")
	if err := os.WriteFile(bundle, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: site.Certificate().Raw}), 0o644); err != nil {
		t.Fatal(err)
	}
	t.Setenv("SSL_CERT_FILE", bundle)
	var request api.SEORequest
	request.Source.URL = site.URL
	if reason := run(t, request, nil).Reason; reason == nil || !strings.Contains(reason.Message, "ERR_CERT_AUTHORITY_INVALID") {
		t.Errorf("the reason is %+v", reason)
	}
}
