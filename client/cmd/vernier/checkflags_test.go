package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/exit"
)

func TestFlagsBecomeOptions(t *testing.T) {
	var sent atomic.Value
	w := newWorkspace(t, standIn(t, func(w http.ResponseWriter, r *http.Request) {
		sent.Store(r.FormValue("request"))
		answer(api.Result{Verdict: api.Pass})(w, r)
	}).URL, map[string]string{"p.html": "", "more.json": "\ufeff" + `[{"name": "c"}, {"name": "d"}]`})
	w.run(exit.Holds, "check", "one", "p.html", "--request", `{"expect": [{"name": "a"}]}`, "--expect", `{"name": "b"}`, "--expect", "@more.json",
		"--ignore", "x,y", "--ignore", "@z", "--at-ms", "0", "--matrix", "--max-pages", "9", "--spec", `{"fps": 25}`)
	const want = `{"at_ms":0,"evidence":"none","expect":[{"name":"a"},{"name":"b"},{"name":"c"},{"name":"d"}],"ignore":["x,y","@z"],` +
		`"matrix":true,"max_pages":9,"source":{"file":"p.html"},"spec":{"fps":25}}`
	if sent.Load() != want {
		t.Errorf("sent %v", sent.Load())
	}
	w.run(exit.Usage, "check", "one", "p.html", "--expect", "score>1").says("--expect", "JSON")
}

func TestSEOBringsTheSiteAndNothingElse(t *testing.T) {
	page := func(path, links string) string {
		return fmt.Sprintf(`<html lang=en><title>At %[1]s</title><link rel=canonical href="https://a.example%[1]s"><h1>Hello</h1>%s`, path, links)
	}
	w := served(t, map[string]string{
		"dist/index.html": page("/", `<a href=one/>1</a>`), "dist/one/index.html": page("/one/", `<a href=/two>2</a>`),
		"dist/two.html": page("/two", `<a href=https://a.example/three.pdf>3</a>`), "dist/three.pdf": "", "dist/alone.html": page("/alone.html", ""),
		"dist/unused.html": "", "dist/sitemap.xml": "https://a.example/\nhttps://a.example/one/\nhttps://a.example/two\nhttps://a.example/alone.html",
	})
	var result api.Result
	w.must(json.Unmarshal(w.run(exit.Holds, "check", "seo", "dist", "--skip", "description", "--json").stdout.Bytes(), &result))
	var read []string
	for _, file := range result.Loaded {
		if !file.Missing {
			read = append(read, file.Path)
		}
	}
	if want := []string{"alone.html", "index.html", "one/index.html", "sitemap.xml", "three.pdf", "two.html"}; !slices.Equal(read, want) {
		t.Errorf("read %q", read)
	}
	w.run(exit.Unproven, "check", "seo", "dist", "--skip", "description", "--max-pages", "3").says("max_pages, which is 3")

	w.run(exit.Holds, "selftest", "seo").says("pass  seo  8 proofs").endsWith("8 proofs: 8 held, 0 failed, 0 unproven")
	w.run(exit.Usage, "selftest", "sceo").says("the service has")
}

func TestSelftestDoesNotPassWhatIsUnproven(t *testing.T) {
	for want, verdict := range map[exit.Code]api.Verdict{exit.Failed: api.Fail, exit.Unproven: api.NoVerdict} {
		proofs := []api.Proof{{Verdict: api.Pass}, {Check: "one", Rule: "size", Verdict: verdict, Message: "Why."}}
		newWorkspace(t, standIn(t, answer(api.Selftest{Verdict: verdict, Proofs: proofs})).URL, nil).run(want, "selftest").says("one/size  Why.", "2 proofs: 1 held")
	}
	broken := func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) }
	newWorkspace(t, standIn(t, broken).URL, nil).run(exit.CouldNotRun, "selftest").says("1 check not run")
}
