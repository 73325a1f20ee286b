package seo_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server"
	"github.com/vernier/vernier/server/check/checktest"
	"github.com/vernier/vernier/server/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

const public = "https://bakery.example/shop"

func page(title, canonical, body string) string {
	return fmt.Sprintf(`<!doctype html><html lang=en-GB><title>%[1]s</title><link rel=canonical href="%s">
		<meta name=description content="%[1]s: all that a customer of a small bakery could wish to know."><h1>%[1]s</h1>%[3]s`, title, canonical, body)
}

func sitemap(root string, paths ...string) string {
	return "<urlset><url><loc>" + root + strings.Join(paths, "</loc></url><url><loc>"+root) + "</loc></url></urlset>"
}

// bakery is sound. It is published in a folder, with clean addresses and a sitemap index.
func bakery() map[string]string {
	return map[string]string{
		"index.html": page("Home", public+"/", `<a href=menu>Menu</a> <a href="/shop/about?from=home#team">About</a> <a href=prices.pdf>Prices</a>
			<a href=thanks.html>Thanks</a> <a href=old.html>Old</a> <a href=print.html>Print</a> <a href=drafts/>Drafts</a>
			<a href="https://other.example/gone">Friends</a> <a href="mailto:a@bakery.example">Write</a>`),
		"menu/index.html":   "\uFEFF" + page("Menu", public+"/menu/", `<h2>Rye</h2><h3>Dark</h3><h2>Wheat</h2><a href="../index.html">Home</a>`),
		"about.html":        page("About", public+"/about", ""),
		"print.html":        page("About", public+"/about", ""),
		"crème brûlée.html": "<meta charset=windows-1252>" + page("Cr\xe8me"+strings.Repeat("\xe9", 65), public+"/cr%C3%A8me%20br%C3%BBl%C3%A9e.html", ""),
		"thanks.html":       `<meta name=robots content=noindex>`,
		"old.html":          `<meta http-equiv=refresh content="0; url=about">`,
		"drafts/index.html": `Not yet.`,
		"prices.pdf":        "%PDF-1.4",
		"robots.txt":        "User-agent: *\nDisallow: /shop/drafts/\nSitemap: " + public + "/maps.xml",
		"maps.xml":          "<sitemapindex><sitemap><loc>" + public + "/pages.xml</loc></sitemap></sitemapindex>",
		"pages.xml":         sitemap(public, "/", "/menu/", "/about", "/crème brûlée.html", "/prices.pdf"),
	}
}

func run(t *testing.T, request api.SEORequest, files map[string]string) *api.Result {
	t.Helper()
	folder := fstest.MapFS{}
	for name, text := range files {
		folder[name] = &fstest.MapFile{Data: []byte(text)}
	}
	result, err := client.New(servertest.URL(t)).SEO(t.Context(), request, client.FS(folder))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestASoundSitePasses(t *testing.T) {
	result := run(t, api.SEORequest{}, bakery())
	checktest.Expect(t, result, api.Pass, checktest.Passes("title", 70, 0.1), checktest.Is("json-ld", api.NotApplicable))
	if title, links := checktest.Reading(t, result, "title"), checktest.Reading(t, result, "links"); title.Examined != 4 || links.Examined != 9 {
		t.Errorf("%d pages and %d links were examined, want 4 and 9", title.Examined, links.Examined)
	}
	if at := slices.IndexFunc(result.Loaded, func(l api.Loaded) bool { return l.URL != "" }); at >= 0 {
		t.Errorf("the crawl left the upload for %s", result.Loaded[at].URL)
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for name, c := range map[string]struct {
		file, old, new, rule string
		offenders            []string
	}{
		"a long title":          {"menu/index.html", "<title>Menu", "<title>" + strings.Repeat("é", 71), "title", []string{"has 71 characters"}},
		"a shared description":  {"menu/index.html", `"Menu:`, `"Home:`, "description", []string{"is also that of /,"}},
		"home names a subpage":  {"index.html", public + `/"`, public + `/menu/"`, "canonical", nil},
		"another host":          {"menu/index.html", "https://bakery", "http://bakery", "canonical", []string{"lies outside the site"}},
		"a dead canonical":      {"menu/index.html", "/menu/", "/carte/", "canonical", []string{"/carte/, is not among the uploads"}},
		"a canonical in body":   {"menu/index.html", "<link", "<img src=a.png><link", "canonical", []string{"lies outside the head"}},
		"two h1, and a skip":    {"menu/index.html", "<h2>Rye</h2>", "<h1>Rye</h1>", "headings", []string{"h1:nth-of-type(2) “Rye”", "“Dark” is an h3"}},
		"a language by name":    {"menu/index.html", "en-GB", "english", "lang", []string{`/menu/ html The lang "english"`}},
		"a link of a noindex":   {"thanks.html", ">", "><a href=gone>", "links", []string{`/thanks.html a[href="gone"] The link to /gone is broken`}},
		"a whole address":       {"menu/index.html", "../index.html", public + "/gone.html", "links", []string{"/gone.html is broken"}},
		"what is not for index": {"pages.xml", "/prices.pdf", "/thanks.html", "sitemap", []string{"which says noindex"}},
		"a dead entry":          {"pages.xml", "/menu/", "/carte/", "sitemap", []string{"/carte/, which is not among", "/menu/ The page is not in the sitemap"}},
		"a sitemap cut short": {"pages.xml", "</urlset>", "", "sitemap",
			[]string{"/pages.xml cannot be read", "/ The page", "/menu/ The page", "/about.html The page"}},
	} {
		t.Run(name, func(t *testing.T) {
			files, request := bakery(), api.SEORequest{}
			files[c.file] = strings.Replace(files[c.file], c.old, c.new, 1)
			if c.offenders == nil { // the home page's own word on the address cannot be taken
				request.SiteURL, c.offenders = public, []string{"/ link[rel=\"canonical\"] The canonical link names another page"}
			}
			result := run(t, request, files)
			checktest.Expect(t, result, api.Fail, checktest.Is(c.rule, api.Fail))
			checktest.Offenders(t, result, c.rule, c.offenders...)
		})
	}
}

func TestPastThePageLimitThereIsNoVerdict(t *testing.T) {
	checktest.Expect(t, run(t, api.SEORequest{Crawling: api.Crawling{MaxPages: 7}}, bakery()), api.Pass)
	result := run(t, api.SEORequest{Crawling: api.Crawling{MaxPages: 6}}, bakery())
	checktest.Expect(t, result, api.NoVerdict, checktest.Is("title", api.NoVerdict), checktest.Is("sitemap", api.NoVerdict))
	if !strings.Contains(result.Reason.Message, "max_pages, which is 6") {
		t.Errorf("the reason is %q", result.Reason.Message)
	}
}

func TestScriptsRunOnlyIfAsked(t *testing.T) {
	files := map[string]string{
		"index.html":  strings.Replace(page("Home", public+"/", `<script>setTimeout(() => document.title = "Home", 500)</script>`), "<title>Home", "<title>", 1),
		"sitemap.xml": sitemap(public, "/"),
	}
	checktest.Expect(t, run(t, api.SEORequest{}, files), api.Fail, checktest.Fails("title", 0, 0.1))
	checktest.Expect(t, run(t, api.SEORequest{RunScripts: true}, files), api.Pass, checktest.Passes("title", 4, 0.1))
}

func TestALiveSite(t *testing.T) {
	var strays atomic.Int32
	stray := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strays.Add(1) })
	neighbour, routes := httptest.NewServer(stray), http.NewServeMux()
	defer neighbour.Close()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if cookie, err := r.Cookie("session"); err != nil || cookie.Value != "7" || r.Header.Get("X-Key") != "k" {
			http.Error(w, "", http.StatusUnauthorized)
			return
		}
		routes.ServeHTTP(w, r)
	}))
	defer site.Close()
	for path, text := range map[string]string{
		"/{$}": page("Home", site.URL+"/", `<a href=/moved>1</a> <a href=/away>2</a> <a href=/loop>3</a> <a href=/gone>4</a> <a href=/logout>5</a>
			<a href="/menu?sort=price">6</a> <a href="`+neighbour.URL+`">7</a>`),
		"/menu":        page("Menu", site.URL+"/menu", ""),
		"/robots.txt":  "User-agent: *\nDisallow: /logout",
		"/sitemap.xml": sitemap(site.URL, "/", "/moved"),
	} {
		routes.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, text) })
	}
	for from, to := range map[string]string{"/start": "/", "/moved": "/menu", "/away": neighbour.URL, "/loop": "/loop"} {
		routes.Handle(from, http.RedirectHandler(to, http.StatusMovedPermanently))
	}
	routes.Handle("/logout", stray)

	var request api.SEORequest
	request.Source.URL = site.URL + "/start"
	if result := run(t, request, nil); result.Verdict != api.NoVerdict || result.Reason.Code != api.LoadFailed {
		t.Errorf("signed out: %s, %+v", result.Verdict, result.Reason)
	}
	request.Source.Headers = map[string]string{"X-Key": "k"}
	request.Source.StorageState = &api.StorageState{Cookies: []api.Cookie{{Name: "session", Value: "7", Domain: "127.0.0.1", Path: "/"}}}
	result := run(t, request, nil)
	checktest.Expect(t, result, api.Fail, checktest.Is("title", api.Pass), checktest.Is("canonical", api.Pass))
	checktest.Offenders(t, result, "links", "/loop is broken: that redirects without end", "/gone is broken: that answers 404")
	checktest.Offenders(t, result, "sitemap", "/moved, which redirects")
	if !slices.Contains(result.Loaded, api.Loaded{URL: site.URL + "/menu"}) || strays.Load() > 0 {
		t.Errorf("%d requests strayed, and loaded is %v", strays.Load(), result.Loaded)
	}

	result, err := client.New(servertest.Start(t, func(c *server.Config) { c.Allow = nil })).SEO(t.Context(), request)
	if err != nil || result.Verdict != api.NoVerdict || result.Reason.Code != api.Blocked {
		t.Errorf("a service that may not reach the site gave %+v, %v", result, err)
	}
}
