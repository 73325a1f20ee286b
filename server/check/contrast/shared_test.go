package contrast_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check/checktest"
	"github.com/vernier/vernier/server/servertest"
)

const plainButtons = greys + `<style>body { background: #fff } button, summary { color: #333; background: #fff; border: 0 }</style>`

var wholePage = api.ContrastRequest{Scene: api.Scene{View: api.View{Device: api.DeviceDesktop}}}

// visit checks a page at an address, and counts its loads.
func visit(t *testing.T, html string) (result *api.Result, loads int32) {
	t.Helper()
	var count atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			count.Add(1)
			_, _ = fmt.Fprint(w, "<!doctype html>", plainButtons, html)
		}
	}))
	defer site.Close()
	result, err := client.New(servertest.URL(t)).Contrast(t.Context(), api.ContrastRequest{Scene: api.Scene{Source: api.Source{URL: site.URL}}})
	if err != nil {
		t.Fatal(err)
	}
	return result, count.Load()
}

func TestStatesThatCanBeUndoneShareOneLoad(t *testing.T) {
	result, loads := visit(t, `<style>button { transition: .3s } #fades:hover { color: #aaa }</style>
		<button id=fades>Fades</button>
		<details><summary>More</summary><p id=folded style="color: #999">Folded</p></details>
		<button id=menu aria-expanded=false onclick="item.hidden = !item.hidden; this.ariaExpanded = !item.hidden">Menu</button>
		<p id=item hidden style="color: #777">Item</p>`)
	checktest.Expect(t, result, api.Fail, checktest.Fails("text", greyAAA, 0.02))
	checktest.Offenders(t, result, "text", "#fades", "#folded", "#item")
	if loads != 1 {
		t.Errorf("the page was loaded %d times", loads)
	}
}

func TestAStateThatLeavesATraceDoesNotSpoilTheNext(t *testing.T) {
	result, loads := visit(t, `<button onclick="later.remove()">Dismiss</button>
		<button onclick="document.querySelector('#later')?.removeAttribute('hidden'), later.firstChild.hidden = false">Show</button>
		<p id=later><span id=shown hidden class=pale>Shown</span>Here</p>`)
	checktest.Offenders(t, result, "text", "#shown")
	if loads != 2 {
		t.Errorf("the page was loaded %d times", loads)
	}
}

func TestWhatShowsOnlyForAWhileAfterAClickIsJudged(t *testing.T) {
	result, _ := visit(t, `<button onclick="toast.hidden = false; setTimeout(() => toast.hidden = true, 1500)">Save</button>
		<p id=toast hidden class=pale>Saved</p>`)
	checktest.Offenders(t, result, "text", "#toast")
}

func TestABoxThatAHoverPutsBehindATextCounts(t *testing.T) {
	expectRatios(t, plainButtons+`<style>i { position: absolute; inset: 0; z-index: -1 } button:hover + i { background: #777 }
		body { background: none } button { background: none }</style><button id=go>Go</button><i></i>`,
		wholePage, map[string]float64{"#go": grey333 / grey777})
}

func TestTextOnAGradientIsJudgedAtItsWorstCharacter(t *testing.T) {
	expectRatios(t, `<style>p { font: 20px monospace; width: 12ch; color: #fff; background: linear-gradient(90deg, #000, #999 9ch) }</style>
		<p id=solid>mmmmmmmmmmmm</p><p id=faint style="color: #fff8; background: linear-gradient(90deg, #000, #333 9ch)">mmmmmmmmmmmm</p>
		<p id=veiled style="position: relative">mmmmmmmmmmmm<i style="position: absolute; inset: 0 0 0 50%; background: #0008"></i></p>`,
		atRest(300, 120, 1), map[string]float64{"#solid": grey999, "#faint": 4.83, "#veiled": 2.07}) // #a0a0a0 on #333; #777 on #474747
}

func TestWhatAHoversScriptChangesFarBelowIsSought(t *testing.T) {
	result, _ := visit(t, `<a href=/map onmouseenter="legend.className = 'pale'" style="position: fixed; top: 0">Map</a>
		<p id=legend style="margin-top: 3000px">Legend</p>`)
	checktest.Offenders(t, result, "text", "#legend")
}

func TestAHoverReachesWhatIsPlacedInViewFromFarBelow(t *testing.T) {
	result, _ := visit(t, `<style>#tip { display: none; position: fixed; top: 40px } a:hover ~ footer #tip { display: block }</style>
		<a href=/help>Help</a><footer style="margin-top: 3000px"><p id=tip class=pale>Tip</p></footer>`)
	checktest.Offenders(t, result, "text", "#tip")
}
