package main

import (
	"maps"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/server"
	"github.com/vernier/vernier/server/servertest"
)

// Each project's pages must be green, and something that is easily overlooked makes one red or changes it.
func TestTheGateSeesWhatTheBrowserWould(t *testing.T) {
	const (
		green  = "<style>html { background: green }</style>"
		red    = "html { background: red !important }"
		checks = "checks: {expect: {view: {width: 40, height: 40}, expect: [{name: green, property: red, max: 20}]}}\n"
		onlyA  = checks + "subjects: [{file: a.html}]\n"
	)
	type files = map[string]string
	service := servertest.Start(t, func(c *server.Config) { c.LazyBrowsers = true })
	project := func(name string, given files, do func(w workspace)) {
		t.Run(name, func(t *testing.T) {
			all := files{"vernier.yaml": onlyA, "a.html": green}
			maps.Copy(all, given)
			do(newWorkspace(t, service, all))
		})
	}

	project("linked inputs", files{"vernier.yaml": checks + "subjects: [{file: a.html, inputs: [src/**]}]", "src/a": "", "ui/t.css": ""}, func(w workspace) {
		w.must(os.Symlink("../ui", w.path("src/ui")))
		w.run(exit.Holds, "gate")
		w.save("ui/t.css", red)
		w.run(exit.Unproven, "status").says("src/ui/t.css changed", "GATE UNPROVEN")
	})
	project("a page behind a link", files{"vernier.yaml": checks + "subjects: [{glob: pages/**/*.html}]", "pages/a.html": green, "more/b.html": ""},
		func(w workspace) {
			w.must(os.Symlink("../more", w.path("pages/more")))
			w.run(exit.Failed, "gate").says("FAIL  pages/more/b  expect/green")
		})
	project("a stylesheet in a dot folder", files{"a.html": "<link rel=stylesheet href=.build/t.css>" + green, ".build/t.css": red}, func(w workspace) {
		const cause, remedy = ".build/t.css is on disk and was not sent", "rename or move it"
		w.run(exit.Unproven, "gate").says("NO VERDICT  a  expect  not_sent: "+cause, remedy)
		w.run(exit.Unproven, "check", "smoke", "a.html", "--width", "40", "--height", "40").says("NO VERDICT", cause, remedy)
		w.run(exit.Holds, "render", "a.html", "--width", "40", "--height", "40").says(cause, remedy)
	})
	project("a stylesheet above the root", files{"site/index.html": "<link rel=stylesheet href=../t.css>" + green, "t.css": red}, func(w workspace) {
		w.run(exit.Holds, "measure", "site", "--width", "40", "--height", "40").says("../t.css is on disk and was not sent", "--root")
	})
	project("a file's name as css", files{"vernier.yaml": strings.Replace(onlyA, "width", "css: host.css, width", 1), "host.css": red}, func(w workspace) {
		w.run(exit.Failed, "gate").says("FAIL  a  expect/green  The region's mean colour is rgb(255 0 0)")
	})
	project("words in a fetched file", files{
		"vernier.yaml": onlyA + "reviews: [text]", "t.xml": "Free shipping",
		"a.html": green + `<p id=p></p><script>fetch("t.xml").then(r => r.text()).then(t => p.append(t))</script>`,
	}, func(w workspace) {
		w.run(exit.Unproven, "gate")
		w.run(exit.Holds, "review", "a", "--kind", "text", "--accept", "--by", "Ada", "--reason", "Read.")
		w.run(exit.Holds, "status")
		w.save("t.xml", "No refunds")
		w.run(exit.Unproven, "gate").says("its words changed")
	})
	project("a new file", files{"a.html": "<link rel=stylesheet href=Theme.css><img hidden src=favicon.ico>", "theme.css": "html { background: green }"},
		func(w workspace) {
			w.run(exit.Holds, "gate")
			w.save("favicon.ico", "")
			w.save("Theme.css", red)
			w.run(exit.Unproven, "status").says("Theme.css was added, favicon.ico was added")
			w.run(exit.Failed, "gate")
		})
	project("a name like a variable", files{"vernier.yaml": checks + "subjects: [{glob: '$*.html'}]", "${HOME}.html": green}, func(w workspace) {
		w.run(exit.Holds, "gate")
		w.run(exit.Holds, "snapshot")
		if lock := w.read("vernier.lock.json"); !chromiumVersion.MatchString(lock) {
			w.Errorf("a service with lazy browsers left no version of Chromium in\n%s", lock)
		}
	})
}

var chromiumVersion = regexp.MustCompile(`"renderer":"Chromium \d+,`)
