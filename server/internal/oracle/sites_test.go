package oracle

import (
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/api"
)

var sites = flag.String("sites", "", "further sites to picture whole, with spaces between: each a folder, or FOLDER#PATH for a page in it")

// holdStill stops what never ends, which two clocks cannot catch at the same moment.
const holdStill = `for (const video of document.querySelectorAll("video")) { video.autoplay = false; video.pause(); video.currentTime = 0 }
for (const animation of document.getAnimations()) if (animation.effect.getComputedTiming().endTime === Infinity) animation.cancel()`

func TestWholeSites(t *testing.T) {
	oracle := startPlaywright(t, api.CompositorGL)
	for _, site := range append([]string{"testdata/lazy"}, strings.Fields(*sites)...) {
		folder, path, _ := strings.Cut(site, "#")
		files := httptest.NewServer(http.FileServer(http.Dir(folder)))
		defer files.Close()
		for _, scale := range []float64{1, 2} {
			t.Run(fmt.Sprint(site, " at ", scale), func(t *testing.T) {
				scene := api.Scene{Source: api.Source{URL: files.URL + "/" + path}, View: api.View{Width: 1280, Height: 800, Scale: scale, FullPage: true}}
				scene.Steps = []api.Step{{Eval: holdStill}}
				// Playwright's page has had seconds in which to finish what loading started. A curve's edge can round either way.
				wantAlike(t, render(t, api.RenderRequest{Scene: scene, AtMS: 3000}), oracle.screenshot(t, scene, true), 1)
			})
		}
	}
}
