package scroll_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check/checktest"
	"github.com/vernier/vernier/server/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

var timedRules = []string{"load", "frame-p95", "long-tasks"}

func request(source api.Source, skip ...string) (r api.ScrollRequest) {
	r.Source, r.Skip, r.View = source, skip, api.View{Width: 320, Height: 300}
	return r
}

func run(t *testing.T, r api.ScrollRequest) *api.Result {
	t.Helper()
	result, err := client.New(servertest.URL(t)).Scroll(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// site has a sticky header, smooth scrolling, reveals, lazy pictures, and frames that come and go.
func site(t *testing.T) api.Source {
	t.Helper()
	served := httptest.NewServer(http.FileServer(http.Dir("testdata/site")))
	t.Cleanup(served.Close)
	return api.Source{URL: served.URL}
}

// soundReadings follow from the site's source. Two or three frames are in view at the end. Eight were made on the way down.
var soundReadings = []checktest.Want{
	checktest.Passes("drift", 0, 0.1), checktest.Passes("errors", 0, 0.1), checktest.Passes("heap", 2.5, 2.4), checktest.Passes("documents", 3.5, 2.5),
}

func TestASoundSitePasses(t *testing.T) {
	checktest.Expect(t, run(t, request(site(t), timedRules...)), api.Pass, soundReadings...)
}

// A busy machine may leave the timed rules without a verdict. TestTimedProofs shows that they can pass.
func TestASoundSiteRaisesNoAlarmWhenTimed(t *testing.T) {
	result := run(t, request(site(t)))
	checktest.NotBlamed(t, result, timedRules...)
	checktest.ExpectReadings(t, result, soundReadings...)
}

func TestWhatASiteDoesOnlyWhenScrolled(t *testing.T) {
	source := site(t)
	source.InitScript = `if (self === top) addEventListener("scroll", () => {
		if (scrollY < 1000 || self.kept) return;
		self.kept = new Float64Array(8 << 20);
		document.querySelector("#knot-2 .demo").style.height = "117px";
		comments.load();
	})`
	result := run(t, request(source, timedRules...))
	checktest.Expect(t, result, api.Fail, checktest.Fails("drift", 117-80, 1), checktest.Fails("heap", 66, 2.5))
	checktest.Offenders(t, result, "errors", "comments is not defined")
	if where := checktest.Reading(t, result, "drift").Where; where == nil || !strings.Contains(where.Selector, "knot-") {
		t.Errorf("the drift is placed at %+v", where)
	}
}

func TestTheEndIsReached(t *testing.T) {
	const failsAtTheEnd = `<div style="height: 900px"></div><p id=end>End</p>
		<script>new IntersectionObserver(([e]) => { if (e.isIntersecting) throw new Error("at the end") }).observe(end)</script>`
	for name, html := range map[string]string{
		"in a pane":               `<body style="margin: 0; overflow: hidden"><main style="height: 100vh; overflow: auto">` + failsAtTheEnd,
		"when the wheel is taken": `<script>addEventListener("wheel", e => e.preventDefault(), {passive: false})</script>` + failsAtTheEnd,
		"when it snaps": `<style>html { scroll-snap-type: y mandatory } div, p { height: 100vh !important; scroll-snap-align: start }</style>` +
			`<div></div>` + failsAtTheEnd,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			checktest.Offenders(t, run(t, request(api.Source{HTML: "<!doctype html>" + html}, timedRules...)), "errors", "at the end")
		})
	}
}

func TestAPageThatCannotBeScrolledToItsEndDoesNotPass(t *testing.T) {
	result := run(t, request(api.Source{HTML: `<!doctype html><body style="height: 3000px" onscroll="scrollTo(0, 0)">`}, timedRules...))
	checktest.Expect(t, result, api.NoVerdict, checktest.Is("errors", api.NoVerdict))
}

func TestTheVirtualClockIsRefused(t *testing.T) {
	r := request(api.Source{HTML: "<p>"})
	r.View.Clock = api.ClockVirtual
	_, err := client.New(servertest.URL(t)).Scroll(t.Context(), r)
	if problem, ok := errors.AsType[*api.Problem](err); !ok || !strings.Contains(problem.Detail, "view.clock") {
		t.Errorf("got %v", err)
	}
}
