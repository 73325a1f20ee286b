package budget_test

import (
	"os"
	"strings"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check/checktest"
	"github.com/vernier/vernier/server/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

func run(t *testing.T, html string, skip ...string) *api.Result {
	t.Helper()
	var request api.BudgetRequest
	request.Source.HTML, request.Skip, request.View = "<!doctype html>"+html, skip, api.View{Width: 120, Height: 100}
	result, err := client.New(servertest.URL(t)).Budget(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestElementsInShadowRootsAndFramesCount(t *testing.T) {
	result := run(t, `<div id=host></div><iframe srcdoc="`+strings.Repeat("<b></b>", 100)+`"></iframe>
		<script>host.attachShadow({mode: "open"}).innerHTML = "<ul>" + "<li>".repeat(200)</script>`, "leak", "frame-p95", "input")
	// Two documents of html, head and body, and the div, the iframe, the script and the list.
	checktest.Expect(t, result, api.Fail, checktest.Fails("elements", 300+2*3+4, 0.1))
	if got := checktest.Reading(t, result, "elements"); !strings.Contains(got.Message, "200 of them ul > li") {
		t.Errorf("the crowd is not named: %s", got.Message)
	}
}

func TestLeaks(t *testing.T) {
	const add = `const added = document.body.appendChild(document.createElement("i"));`
	for name, c := range map[string]struct {
		onclick string
		want    checktest.Want
	}{
		"never removed":           {add, checktest.Fails("leak", 25, 0.1).In("using #go")},
		"removed after 5 seconds": {add + `setTimeout(() => added.remove(), 5000)`, checktest.Passes("leak", 0, 0.1)},
		"a log of the last ten":   {add + `document.querySelector("i:nth-last-of-type(11)")?.remove()`, checktest.Passes("leak", 5, 0.1)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result := run(t, `<button id=go>Go</button><script>go.onclick = () => {`+c.onclick+`}</script>`, "frame-p95", "input")
			checktest.Expect(t, result, c.want.Verdict, c.want)
		})
	}
}

// A page that waits on the clock in every frame would hold the virtual clock up until the deadline.
func TestASlowPageIsStillCounted(t *testing.T) {
	burn, err := os.ReadFile("proofs/burn.js")
	if err != nil {
		t.Fatal(err)
	}
	result := run(t, `<script>`+string(burn)+`(function frame() { burn(90); requestAnimationFrame(frame) })()</script>`)
	checktest.Expect(t, result, api.Fail,
		checktest.Is("frame-p95", api.Fail).In("rest"), checktest.Passes("elements", 4, 0.1), checktest.Is("input", api.NotApplicable))
	if got := checktest.Reading(t, result, "frame-p95"); got.Measured == nil || *got.Measured < 60 || !strings.Contains(got.Message, "an empty page") {
		t.Errorf("frames of 90 ms: %s", got.Message)
	}
}
