package main

import (
	"image/png"
	"os"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/internal/exit"
)

// These tests run against the real service.

func pricePage(price string) string { return `<!doctype html><p id="price">` + price + `</p>` }

func TestGateAndApprove(t *testing.T) {
	const baseline = "vernier.baselines/shop.visual.png"
	w := served(t, map[string]string{
		"dist/shop.html": pricePage("$19"), "vernier.baselines/gone.visual.png": "",
		"vernier.yaml": "root: dist\nchecks: {visual: {view: {width: 120, height: 60}}}\nsubjects: [{id: shop, file: dist/shop.html}]",
	})
	w.run(exit.Usage, "approve").says("or --all")
	w.run(exit.Unproven, "approve", "--all").says("REFUSED  shop  visual", "vernier gate shop")
	w.run(exit.Unproven, "gate").says("There is no baseline "+baseline+". Look at the screenshot, then: vernier approve shop\n",
		"screenshot: .vernier/evidence/", "vernier board", "vernier approve --prune")
	w.run(exit.Holds, "approve", "shop", "--prune").says("approved  shop  visual  added "+baseline, "removed  vernier.baselines/gone.visual.png")

	w.must(os.WriteFile(w.path("dist/shop.html"), []byte(pricePage("$79")), 0o644))
	w.run(exit.Usage, "gate", "--screenshots", "vernier.baselines")
	w.run(exit.Failed, "gate", "--screenshots", "kept", "--markdown", "summary.md").says(`#price: text "$19" → "$79"`, "difference: .vernier/evidence/")
	if summary := w.read("summary.md"); !strings.Contains(summary, "  - `#price: text \"$19\" → \"$79\"`") {
		t.Errorf("the summary lacks the cause:\n%s", summary)
	}
	if w.read("kept/shop.visual.before.png") != w.read(baseline) {
		t.Error("the picture from before is not the baseline")
	}
	w.must(os.RemoveAll(w.path(".vernier")))
	w.run(exit.Holds, "approve", "--all", "--from", "kept", "--json").says(`"adopted":["` + baseline + `"]`)
	w.run(exit.Holds, "gate")

	w.must(os.WriteFile(w.path(baseline), []byte("version https://git-lfs.github.com/spec/v1\n"), 0o644))
	w.run(exit.Unproven, "gate").says("The baseline " + baseline + " is a Git LFS pointer")
}

func TestCheckAgainstABaselineOnDisk(t *testing.T) {
	// The site has a file of the baseline's name, which is not the baseline.
	w := served(t, map[string]string{"dist/index.html": pricePage("$19"), "dist/shots/home.png": "a logo"})
	check := []string{"check", "visual", "dist", "--width", "120", "--height", "60", "--baseline", "shots/home.png", "--out", "out"}
	const screenshot = "out/dist/visual/home.after.png"
	w.run(exit.Unproven, check...).says("There is no baseline shots/home.png.", "to adopt it: mkdir -p shots && cp "+screenshot+" shots/home.png\n")
	w.must(os.Mkdir(w.path("shots"), 0o755))
	w.must(os.Rename(w.path(screenshot), w.path("shots/home.png")))
	w.run(exit.Holds, check...)

	w.must(os.WriteFile(w.path("dist/index.html"), []byte(pricePage("$79")), 0o644))
	w.run(exit.Failed, check...).says("#price: text", "to adopt it: cp "+screenshot)
	if size, err := png.DecodeConfig(strings.NewReader(w.read("out/dist/visual/home.difference.png"))); err != nil || size.Width != 120 {
		t.Errorf("the difference is %d px wide, want 120: %v", size.Width, err)
	}
	w.run(exit.Usage, append(check, "dist/index.html")...).says("a baseline is of one page")
}

// A fresh clone does not know the routes that a crawl would find.
func TestTheBaselinesOfCrawledRoutes(t *testing.T) {
	w := served(t, map[string]string{
		"dist/index.html": `<a href="about.html">About</a>`, "dist/about.html": "About",
		"vernier.yaml": "checks: {visual: {}}\nsubjects: [{id: shop, site: dist, routes: crawl, view: {width: 120, height: 60}}]",
	})
	w.run(exit.Unproven, "gate", "--screenshots", "kept")
	w.must(os.RemoveAll(w.path(".vernier")))
	w.run(exit.Holds, "approve", "--all", "--from", "kept").says("2 cells approved")
	w.must(os.RemoveAll(w.path(".vernier")))
	w.run(exit.Usage, "approve", "--prune").says("the routes of shop are not known")
}
