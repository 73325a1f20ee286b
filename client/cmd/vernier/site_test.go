package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"github.com/vernier/vernier/client/internal/exit"
)

// routedApp has no link in its markup. Its second page is a chunk of its own, with the only link to the third.
var routedApp = map[string]string{
	"index.html":      `<script type="module" src="/src/main.jsx"></script>`,
	"dist/index.html": `<!doctype html><title>Shop</title><body><script type="module" src="/assets/app.js"></script>`,
	"dist/assets/app.js": `const pages = {"/": () => "<a href=/pricing>Pricing</a> <a href=mailto:a@shop.test>Mail</a> <a href=/export download>Export</a>",
		"/pricing": async () => (await import("/assets/pricing.js")).page, "/pricing/team": () => "<h1>Team</h1>"};
		document.body.appendChild(document.createElement("div")).attachShadow({mode: "open"}).innerHTML = await pages[location.pathname]();`,
	"dist/assets/pricing.js": `export const page = "<a href=pricing/team>Team</a>";`,
}

func TestInitGatesEveryRouteOfAClientRoutedBuild(t *testing.T) {
	w := served(t, routedApp)
	w.run(exit.Holds, "init")
	w.run(exit.Holds, "gate").says("site has 3 routes: /, /pricing, /pricing/team.", "GATE HOLDS: 3 subjects")

	w.must(os.WriteFile(w.path("pricing.html"), nil, 0o644)) // beside the build, where no page can get it
	w.run(exit.Holds, "status")
	w.must(os.WriteFile(w.path("dist/assets/pricing.js"), nil, 0o644))
	w.run(exit.Unproven, "status").says("site/pricing  smoke  dist/assets/pricing.js changed", "2 pass", "1 stale")
}

func TestACrawlStaysUnderItsURLAndKeepsADeadLink(t *testing.T) {
	routes := http.NewServeMux()
	routes.HandleFunc("/shop/{$}", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, `<!doctype html><title>Shop</title><a href="gone">Gone</a> <a href="/blog">Blog</a>`)
	})
	site := httptest.NewServer(routes)
	defer site.Close()
	w := served(t, map[string]string{"vernier.yaml": fmt.Sprintf(
		"checks: {smoke: {at_ms: 0}}\nsubjects: [{id: live, url: %s/shop/, routes: crawl, view: {width: 200, height: 100}}]", site.URL)})
	w.run(exit.Failed, "gate").says("live has 2 routes: /, /gone.", "FAIL  live/gone", "1 approved + 1 failing")
}
