package isolation_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check/checktest"
	"github.com/vernier/vernier/server/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

func run(t *testing.T, request api.IsolationRequest) *api.Result {
	t.Helper()
	request.View.Width, request.View.Height = 100, 100
	result, err := client.New(servertest.URL(t)).Isolation(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func page(html string, hosts ...api.Host) api.IsolationRequest {
	const square = `<!doctype html><style>body { margin: 0 } #a { width: 40px; height: 40px; background: #000 }</style>`
	return api.IsolationRequest{Scene: api.Scene{Source: api.Source{HTML: square + html}}, Hosts: hosts}
}

func expectMessage(t *testing.T, result *api.Result, rule, want string) {
	t.Helper()
	if got := checktest.Reading(t, result, rule).Message; !strings.HasPrefix(got, want) {
		t.Errorf("%s says %q, want it to begin %q", rule, got, want)
	}
}

// A square of 50 px that shrinks to 40 loses 9% of a canvas of 100 by 100.
const shrunk = 9

func TestTheElementThatChangedMostIsNamed(t *testing.T) {
	result := run(t, page(`<style>#a::after { content: ""; position: absolute; inset: 50px; width: 40px; height: 40px; padding: 5px; background: #000 }</style>
		<main style="width: fit-content"><div id=a></div></main>`,
		api.Host{Name: "padded", CSS: "div { padding: 5px }"}, api.Host{Name: "moved", CSS: "main { margin-left: 10px }"},
		api.Host{Name: "faded", CSS: "main { opacity: .5 }"}, api.Host{Name: "outranked", CSS: "#a { width: 10px }"}))
	checktest.Expect(t, result, api.Fail, checktest.Fails("box-sizing", shrunk, 0.01), checktest.Fails("padded", shrunk, 0.01),
		checktest.Fails("moved", 8, 0.01), checktest.Fails("faded", 41, 0.01), checktest.Passes("outranked", 0, 0.001))
	expectMessage(t, result, "box-sizing", "#a::after changes by 10 px, from 50×50 to 40×40")
	expectMessage(t, result, "padded", "#a changes by 10 px")
	expectMessage(t, result, "moved", "main moves by 10 px")
}

func TestStatesAndLoopsAreComparedAtTheSameMoments(t *testing.T) {
	const turning = `<style>@keyframes k { to { rotate: 1turn } }</style>` +
		`<div style="position: fixed; inset: 70px 10px 20px 70px; background: red; animation: k .2s infinite"></div>`
	checktest.Expect(t, run(t, page(turning+`<div id=a></div>`)), api.Pass, checktest.Passes("box-sizing", 0, 0.001))
	checktest.Expect(t, run(t, page(turning+`<div id=a onclick="style.padding = '5px'"></div>`)), api.Fail,
		checktest.Fails("box-sizing", shrunk, 0.01).In("using #a"))
}

func TestAPageThatDiffersByItselfHasNoVerdict(t *testing.T) {
	var loads atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			_, _ = fmt.Fprintf(w, `<!doctype html><body style="background: hsl(%ddeg 100%% 50%%)">`, 100*loads.Add(1))
		}
	}))
	defer site.Close()
	result := run(t, api.IsolationRequest{Scene: api.Scene{Source: api.Source{URL: site.URL}}})
	if result.Verdict != api.NoVerdict || result.Reason.Code != api.Unsteady {
		t.Errorf("got %s, %+v", result.Verdict, result.Reason)
	}
}
