package main

import (
	"encoding/json"
	"fmt"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/vernier/vernier/client/explore"
	"github.com/vernier/vernier/client/internal/exit"
)

// smallSlots keeps a composition cheap.
const smallSlots = `{checks: {smoke: {}}, subjects: [{glob: "parts/*.html"}], explore: {slot: {width: 80, height: 60}, times_ms: [100], press: false}`

// tile is a sound page, with a square of 30 px in a colour of its own.
func tile(n int) string {
	return fmt.Sprintf(`<!doctype html><style>:root { --hue: %d }
		body { margin: 0; height: 100vh; display: grid; place-items: center; background: hsl(var(--hue) 50%% 90%%) }
		.tile%d { width: 50vmin; height: 50vmin; background: hsl(var(--hue) 80%% 40%%) }</style><div class="tile%[2]d"></div>`, n*17, n)
}

func explored(run *invocation) (compositions []explore.Composition, findings []explore.Finding, coverage *explore.Coverage) {
	run.Helper()
	for _, line := range run.lines() {
		var record struct {
			explore.Composition
			Coverage *explore.Coverage
		}
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			run.Fatal(err)
		}
		coverage = record.Coverage
		if coverage == nil {
			compositions, findings = append(compositions, record.Composition), append(findings, record.Findings...)
		}
	}
	return compositions, findings, coverage
}

func TestExploreFindsOneLeakAmongTwenty(t *testing.T) {
	files := map[string]string{"vernier.yaml": smallSlots + "}"}
	for n := range 20 {
		files[fmt.Sprintf("parts/p%02d.html", n)] = tile(n)
	}
	w := served(t, files)
	_, _, coverage := explored(w.run(exit.Holds, "explore", "--count", "5", "--target", "least-tested", "--json").says("5 clean"))
	if coverage.ItemsReached != 20 || coverage.PairsReached != 30 || coverage.Pairs != 190 {
		t.Errorf("five compositions of four reached %d items and %d of %d pairs", coverage.ItemsReached, coverage.PairsReached, coverage.Pairs)
	}

	w.must(os.WriteFile(w.path("parts/odd.html"), []byte(tile(20)+"<style>div { visibility: hidden } .tile20 { visibility: visible }</style>"), 0o644))
	_, findings, _ := explored(w.run(exit.Failed, "explore", "--count", "1", "--json").says("Leaks: parts/odd,"))
	for _, f := range findings {
		if len(f.Parts) != 2 || !slices.Equal(f.Leaks, []string{"parts/odd"}) || f.Pixels != 30*30 || f.AtMS != 100 || !strings.Contains(f.Causes[0], "`div`") {
			t.Errorf("a square of 30 px is hidden by parts/odd, but got %+v", f)
		}
	}
	_, again, _ := explored(w.run(exit.Failed, append(strings.Fields(findings[0].Replay)[1:], "--json")...))
	if again[0].SHA256 != findings[0].SHA256 || w.read(again[0].Picture) == "" {
		t.Errorf("the replay drew %s, and the run %s", again[0].SHA256, findings[0].SHA256)
	}
	w.run(exit.Holds, "targets", "--no-sheets").says(" 1. parts/odd")
	w.run(exit.Holds, "board", "--out", ".vernier/board.html")
	w.run(exit.Holds, "measure", w.path(".vernier/board.html"), "--root", ".vernier", "--width", "400", "--height", "300",
		"--step", "eval=document.querySelector('#tabs button + button').click()",
		"--value", "crosses=document.querySelector('path.pair-finding').getAttribute('d').split('M').length - 1").
		says(fmt.Sprintf("crosses = %d", 2*len(findings)))

	// Mending the part expires its findings.
	w.must(os.WriteFile(w.path("parts/odd.html"), []byte(tile(20)), 0o644))
	_, _, coverage = explored(w.run(exit.Holds, "explore", "--count", "1", "--json"))
	if len(coverage.Findings) != 0 || coverage.Items[0].Selected != 1 {
		t.Errorf("after the edit: %+v, and %+v", coverage.Findings, coverage.Items[0])
	}
}

func TestExploreNamesEachKindOfLeak(t *testing.T) {
	const box = `<div style="width: 20px; height: 20px; background: teal; %s"></div>`
	w := served(t, map[string]string{
		"vernier.yaml":     smallSlots + "}",
		"parts/left.html":  fmt.Sprintf(box, "animation: go 1s paused") + `<style>@keyframes go { from { translate: 0 } }</style>`,
		"parts/right.html": fmt.Sprintf(box, "animation: go 1s paused") + `<style>@keyframes go { from { translate: 30px } }</style>`,
		"parts/late.html":  fmt.Sprintf(box, "") + `<script>var size = 10; setTimeout(() => { document.body.firstChild.style.width = size + 'px' }, 50)</script>`,
		"parts/loud.html":  fmt.Sprintf(box, "") + `<script>var size = 40</script>`,
		"parts/const.html": fmt.Sprintf(box, "") + `<script>const size = 1</script>`,
		"parts/gone.html":  fmt.Sprintf(box, "") + `<script>if (location.pathname !== '/parts/gone.html') document.body.replaceChildren()</script>`,
	})
	replay := func(want exit.Code, one, other string) *invocation {
		return w.run(want, "explore", "--replay", "parts/"+one, "--replay", "parts/"+other)
	}
	replay(exit.Failed, "left", "right").says("parts/left and parts/right leak into each other", "800 pixels", "@keyframes go")
	replay(exit.Failed, "late", "loud").says("parts/loud leaks into parts/late", "600 pixels", "the global `size`")
	replay(exit.Failed, "loud", "const").says("smoke/errors", "already been declared")
	replay(exit.Unproven, "left", "gone").says("nothing in a slot", "0 clean")
	replay(exit.Usage, "left", "left").says("twice")
	w.run(exit.Usage, "explore", "--target", "most").says("least-tested")
}

func TestExploreLeavesOrdinaryPagesClean(t *testing.T) {
	w := served(t, nil)
	w.must(os.CopyFS(w.dir, os.DirFS("../../explore/testdata/sound")))
	_, _, coverage := explored(w.run(exit.Holds, "explore", "--count", "2", "--target", "least-tested", "--json"))
	for _, item := range coverage.Items {
		if wide := item.ID == "b/wide"; item.Clean == 0 || item.Note != "" || wide != (item.Fit < 0.6) {
			t.Errorf("%+v", item)
		}
	}
}

func TestExploreBlamesNoNeighbourForAPartsOwnFault(t *testing.T) {
	var width atomic.Int64
	changing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "image/svg+xml")
		_, _ = fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" width="60" height="20"><rect width="%d" height="20"/></svg>`, width.Add(1))
	}))
	defer changing.Close()
	w := served(t, map[string]string{
		"vernier.yaml":        smallSlots + "}",
		"parts/sound.html":    tile(1),
		"parts/throws.html":   tile(2) + `<script>throw new Error('its own')</script>`,
		"parts/changing.html": `<img src="` + changing.URL + `">`,
	})
	w.run(exit.Holds, "explore", "--replay", "parts/sound", "--replay", "parts/throws")
	w.run(exit.Unproven, "explore", "--replay", "parts/sound", "--replay", "parts/changing").says("unsteady: parts/changing", "0 with findings")
}

func TestExploreSaysWhatIsOutOfReach(t *testing.T) {
	const project = `{checks: {smoke: {}}, subjects: [{glob: "parts/*"}], explore: {slot: {width: 80, height: 60}, times_ms: [100], %s}}`
	w := served(t, map[string]string{"vernier.yaml": fmt.Sprintf(project, "min_scale: 0.5"), "parts/sound.html": tile(1)})
	w.run(exit.Usage, "explore").says("has only one")
	w.must(os.WriteFile(w.path("parts/huge.html"), []byte(`<body style="margin: 0"><div style="width: 800px; height: 600px; background: teal">`), 0o644))
	w.must(os.WriteFile(w.path("parts/logo.svg"), []byte(`<svg xmlns="http://www.w3.org/2000/svg"/>`), 0o644))
	w.run(exit.Unproven, "explore", "--count", "2").
		says("parts/huge: at 800×600 px it fits a slot only at a scale of 0.10", "parts/logo.svg: it is not an HTML page", "Fewer than two").
		endsWith("2 compositions: 0 clean, 0 with findings, 0 without verdict, 2 not run")

	for setting, remedy := range map[string]string{
		"min_scale: 0": "above 0", "compose: host.html": "{ids}", "selector: .part": "{id}",
	} {
		w.must(os.WriteFile(w.path("vernier.yaml"), fmt.Appendf(nil, project, setting), 0o644))
		w.run(exit.Usage, "explore").says("vernier.yaml:1", remedy)
	}
}

func TestExploreOnAComposePage(t *testing.T) {
	w := served(t, map[string]string{
		"vernier.yaml": smallSlots + `, compose: "host.html?ids={ids}&seed={seed}"}`,
		"host.html": `<!doctype html><main style="display: flex; gap: 9px; background: linear-gradient(90deg, red, blue)"></main><script type="module">
			for (const id of new URLSearchParams(location.search).get('ids').split(',')) document.querySelector('main').innerHTML +=
				'<section style="flex: 1; height: 60px" data-part="' + id + '">' + await (await fetch(id + '.html')).text() + '</section>'</script>`,
		"parts/a.html":   `<p style="margin: 0; width: 50%; height: 30px; background: teal"></p>`,
		"parts/b.html":   `<b>Sound</b>`,
		"parts/odd.html": `<style>p { opacity: 0 }</style><i>Odd</i>`,
	})
	w.run(exit.Holds, "explore", "--replay", "parts/a", "--replay", "parts/b")
	w.run(exit.Failed, "explore", "--replay", "parts/odd", "--replay", "parts/a").says("parts/odd leaks into parts/a")
	w.must(os.Remove(w.path("host.html")))
	w.run(exit.Unproven, "explore", "--count", "1").says("0 of 3 items").endsWith("1 composition: 0 clean, 0 with findings, 1 without verdict, 0 not run")
}

func TestTargetsRecordOnlyACriticsSoundAnswer(t *testing.T) {
	w := served(t, map[string]string{
		"vernier.yaml": smallSlots + `, critic: sh critic.sh}`, "parts/it's $a.html": tile(1),
		"critic.sh": `cp "$1" seen.png && . ./answer.sh`, "answer.sh": `echo 'accept: fine'; exit 9`,
	})
	w.run(exit.Unproven, "targets").says("nothing was recorded", "exit status 9")
	w.must(os.WriteFile(w.path("answer.sh"), []byte(`echo '{"verdict": "lovely", "reason": "x"}'`), 0o644))
	w.run(exit.Unproven, "targets").says("never reviewed", "nothing was recorded", "lovely")
	w.must(os.WriteFile(w.path("answer.sh"), []byte(`echo '{"verdict": "object", "reason": "too dark", "model": "m-1"}'`), 0o644))
	w.run(exit.Failed, "targets").says("never reviewed")
	w.run(exit.Failed, "status").says("the model m-1 objected: too dark")
	w.run(exit.Holds, "targets").says("Showed 0")
	if _, err := png.Decode(strings.NewReader(w.read("seen.png"))); err != nil {
		t.Error(err)
	}
}
