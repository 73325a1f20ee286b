package server_test

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/servertest"
)

func TestARouteOpensUnderItsSource(t *testing.T) {
	site := files{
		"index.html": "<p>app", "about.html": "<p>about", "docs/index.html": "<p>docs",
	}
	const seen = `location.href.slice(location.origin.length) + " " + document.body.innerText`
	server := slowSite(t, "<p>served")
	for source, want := range map[string]string{
		`"spa":true,"path":"/users/j.doe?tab=1#top"`: "/users/j.doe?tab=1#top app",
		`"path":"/about"`:                                      "/about about",
		`"spa":true,"path":"/docs"`:                            "/docs/ docs",
		`"file":"docs?lang=de","spa":true,"path":"/a/"`:        "/docs/a/?lang=de docs",
		`"html":"<p>inline","spa":true,"path":"/a"`:            "/a inline",
		`"url":"` + server + `/app","path":"/a"`:               "/app/a served",
		`"url":"` + server + `/index.html?a=1","path":"/?b=2"`: "/?b=2 served",
	} {
		if got := valueOf(t, servertest.URL(t), small+`,"source":{`+source+`}`, seen, site); got != want {
			t.Errorf("%s opened %q, want %q", source, got, want)
		}
	}
	measure := func(source string) answer {
		return post(t, servertest.URL(t)+"/v1/measure", `{`+small+`,"source":{`+source+`}}`, site)
	}
	wantProblem(t, measure(`"path":"pricing"`), 422, api.Invalid, "begins with a slash")
	wantProblem(t, measure(`"path":"/pricing"`), 422, api.LoadFailed, "pricing answered with status 404")
	wantProblem(t, measure(`"path":"/logo.png","spa":true`), 422, api.LoadFailed, "logo.png answered with status 404")
}

func TestARouteIsNoMissingFileAndAMissingAssetIsNoRoute(t *testing.T) {
	site := files{"index.html": `<p>app</p><link rel=stylesheet href=/theme><iframe src=/embed></iframe><script>fetch("/api/cart")</script>`}
	request := `{` + small + `,"source":{"spa":true,"path":"/pricing"},"at_ms":0}`
	result := decoded[api.Result](t, post(t, servertest.URL(t)+"/v1/checks/smoke", request, site), 200)
	var missing, routes []string
	for _, file := range result.Loaded {
		if file.Missing {
			missing = append(missing, file.Path)
		}
		if file.Route {
			routes = append(routes, file.Path)
		}
	}
	if got := fmt.Sprint(result.Verdict, " ", missing, routes); got != "fail [api/cart embed theme] [pricing pricing.html]" {
		t.Errorf("the verdict, the missing files and the routes are %s", got)
	}
}

// countedRequests is a transport that counts.
type countedRequests struct{ atomic.Int32 }

func (c *countedRequests) RoundTrip(request *http.Request) (*http.Response, error) {
	c.Add(1)
	return http.DefaultTransport.RoundTrip(request)
}

func TestTheSDKSendsWhatWouldAnswerARoute(t *testing.T) {
	root := t.TempDir()
	for name, text := range map[string]string{"index.html": "<p>app", "about.html": "<p>about<p id=about>here"} {
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	isAbout := api.Step{Eval: "about.id"}
	for _, c := range []struct {
		path   string
		steps  []api.Step
		rounds int32
	}{{"/pricing", nil, 1}, {"/about", []api.Step{isAbout}, 1}, {"/", []api.Step{{Goto: "/about"}, isAbout}, 2}, {"/", []api.Step{{Goto: "/about"}}, 2}} {
		var sent countedRequests
		service := client.New(servertest.URL(t), client.WithHTTPClient(&http.Client{Transport: &sent}))
		subject := api.Scene{Source: api.Source{File: "./", SPA: true, Path: c.path}, View: api.View{Width: 64, Height: 64}, Steps: c.steps}
		stream, err := service.Render(t.Context(), api.RenderRequest{Scene: subject}, client.Needed(root))
		if err != nil {
			t.Fatal(err)
		}
		if err := stream.Close(); err != nil || sent.Load() != c.rounds || len(stream.Missing) > 0 {
			t.Errorf("%s with %d steps took %d rounds, want %d, and missed %q (%v)", c.path, len(c.steps), sent.Load(), c.rounds, stream.Missing, err)
		}
	}
}

func TestTheCrawlerFollowsRoutes(t *testing.T) {
	site := files{"index.html": `<a href=/a>a</a><a href=/b>b</a><script>document.title = "The page at " + location.pathname</script>`}
	request := `{` + small + `,"source":{"file":"./","spa":true},"run_scripts":true}`
	result := decoded[api.Result](t, post(t, servertest.URL(t)+"/v1/checks/seo", request, site), 200)
	at := slices.IndexFunc(result.Readings, func(r api.Reading) bool { return r.Rule == "title" })
	if title := result.Readings[at]; title.Examined != 3 || title.Verdict != api.Pass {
		t.Errorf("the titles read %+v", title)
	}
}

// selfSigned serves a page over TLS, and counts the requests that get through.
func selfSigned(t *testing.T, page string) (address string, requests *atomic.Int32) {
	requests = new(atomic.Int32)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if to := r.URL.Query().Get("to"); to != "" {
			http.Redirect(w, r, to, http.StatusFound)
		}
		_, _ = io.WriteString(w, "<!doctype html>"+page)
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return server.URL, requests
}

func TestOnlyTheSourcesCertificateIsIgnored(t *testing.T) {
	other, reachedOther := selfSigned(t, "")
	own, _ := selfSigned(t, `<p>own<script>fetch("/own"); fetch("`+other+`/other", {mode: "no-cors"}).catch(() => {})</script>`)
	check := func(name, address string, ignore bool) api.Result {
		request := fmt.Sprintf(`{%s,"source":{"url":%q,"ignore_https_errors":%t}}`, small, address, ignore)
		return decoded[api.Result](t, post(t, servertest.URL(t)+"/v1/checks/"+name, request, nil), 200)
	}
	for _, name := range []string{"smoke", "seo"} {
		for address, ignore := range map[string]bool{own: false, own + "/?to=" + other: true} {
			reason := check(name, address, ignore).Reason
			if reason == nil || reason.Code != api.LoadFailed || !strings.Contains(strings.ToLower(reason.Message), "cert") {
				t.Errorf("%s of %s ended with %+v", name, address, reason)
			}
		}
	}
	if result := check("seo", own, true); result.Reason != nil {
		t.Errorf("the crawler was refused: %+v", result.Reason)
	}
	var faults []string
	for _, reading := range check("smoke", own, true).Readings {
		for _, item := range reading.Items {
			faults = append(faults, item.Message)
		}
	}
	if len(faults) != 1 || !strings.Contains(faults[0], other+"/other") || !strings.Contains(faults[0], "ERR_CERT") || reachedOther.Load() != 0 {
		t.Errorf("the faults are %q, and the other origin had %d requests", faults, reachedOther.Load())
	}
}
