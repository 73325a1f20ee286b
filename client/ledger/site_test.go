package ledger_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/internal/ledgertest"
	"github.com/vernier/vernier/client/ledger"
)

func oneCheckOf(subjects ...string) string {
	return "checks: {one: {}}\nsubjects:\n  - " + strings.Join(subjects, "\n  - ") + "\n"
}

func wantIDs(t *testing.T, p *ledgertest.Project, choice []string, want string) {
	t.Helper()
	run, err := p.Look().AsRun(ledger.Choice{Subjects: choice})
	p.Must(err)
	var ids []string
	for _, row := range run.Rows() {
		ids = append(ids, row.ID)
	}
	if got := strings.Join(ids, " "); got != want {
		t.Errorf("%q chooses\n%s, want\n%s", choice, got, want)
	}
}

func TestEachRouteAndCombinationHasAReadableID(t *testing.T) {
	p := ledgertest.New(t, files{"dist/index.html": "", "a.html": ""})
	for _, matrix := range []string{"{device: [desktop, phone], color_scheme: [light, dark]}", "{color_scheme: [dark, light], device: [phone, desktop]}"} {
		p.Write(ledger.ProjectFile, oneCheckOf("{id: shop, site: dist, spa: true, routes: [/, /pricing], matrix: "+matrix+"}", "{id: shopping, file: a.html}"))
		wantIDs(t, p, []string{"shop"}, "shop/index/desktop-dark shop/index/desktop-light shop/index/phone-dark shop/index/phone-light "+
			"shop/pricing/desktop-dark shop/pricing/desktop-light shop/pricing/phone-dark shop/pricing/phone-light")
		wantIDs(t, p, []string{"shop/*/phone-dark"}, "shop/index/phone-dark shop/pricing/phone-dark")
	}
	p.Write(ledger.ProjectFile, oneCheckOf(`{site: dist, spa: true, routes: ["/docs/a.html", "/p?plan=team&x=$(y)", "/#/inbox", "/caf%C3%A9/", "/.hidden/it's"]}`,
		"{glob: a.html, matrix: {width: [390], reduced_motion: [true]}}"))
	wantIDs(t, p, nil, "a/reduced_motion-true-width-390 dist/café dist/docs/a dist/hidden/it-s dist/inbox dist/p-plan-team-x-y")

	p.Write(ledger.ProjectFile, oneCheckOf(`{id: s, site: dist, spa: true, routes: ["/a b", /A-b, /a-b, /, /index]}`))
	status, names := p.Look(), map[string]bool{}
	for _, row := range status.Rows {
		names[strings.ToLower(row.ID)] = true
	}
	if len(names) != 5 || status.Row("s/a-b").Subject.Route != "/a-b" || status.Row("s/index").Subject.Route != "/" {
		t.Errorf("five routes that look alike are named %v", names)
	}
}

func TestASubjectsSceneReachesEveryCheck(t *testing.T) {
	p := ledgertest.New(t, files{"dist/index.html": "", "dist/docs/index.html": "", "dist/docs/a.html": "", ledger.ProjectFile: `
checks:
  one: {}
  two: {view: {locale: de, color_scheme: light}, steps: [{click: "#b"}]}
subjects:
  - {id: app, site: dist, spa: true, routes: ["/docs/a?x=1"], matrix: {color_scheme: [dark]}, view: {locale: fr}, steps: [{click: "#a"}]}
  - {id: app/docs, source: {headers: {Key: k}}}
  - {id: docs, site: dist, routes: [/docs/, "/docs/a?x=1"], checks: {two: false}, because: Plain.}
  - {id: live, url: "http://shop.test/v2/", routes: [/cart], checks: {two: false}, because: Plain.}
`})
	var got []string
	for cell := range p.Look().AllCells() {
		request, err := cell.Subject.Request(*cell.Check)
		p.Must(err)
		got = append(got, string(request.Body))
	}
	const app = `{"source":{"file":"index.html","headers":{"Key":"k"},"path":"/docs/a?x=1","spa":true},`
	want := []string{
		app + `"steps":[{"click":"#a"}],"view":{"color_scheme":"dark","locale":"fr"}}`,
		app + `"steps":[{"click":"#a"},{"click":"#b"}],"view":{"color_scheme":"dark","locale":"de"}}`,
		`{"source":{"file":"docs/index.html","path":"/"}}`,
		`{"source":{"file":"docs/a.html","path":"/a?x=1"}}`,
		`{"source":{"path":"/cart","url":"http://shop.test/v2/"}}`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("the requests are\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestASitesResultsRestOnWhatEachPageLoaded(t *testing.T) {
	build := files{"dist/index.html": `<script src="/assets/x.js"></script>`, "dist/assets/x.js": "1", "dist/about.html": "", "other/index.html": ""}
	p := ledgertest.New(t, files{"index.html": "size=99", "assets/x.js": "", ledger.ProjectFile: oneCheckOf(
		"{id: s, site: dist, routes: [/, /about]}", "{id: t, site: other, spa: true, routes: [/new]}")})
	rebuild := func() {
		p.Must(os.RemoveAll(p.Path("dist")))
		for name, text := range build {
			p.Write(name, text)
		}
	}
	rebuild()
	p.Run()
	p.Must(p.Review("s/index", ledger.Review{Kind: "visual", Verdict: ledger.Accept, By: "Ada", Reason: "Fine."}))
	rebuild()
	p.Write("assets/x.js", "the source")
	p.Write("dist/assets/unused.js", "")
	status := p.Stands("s/about approved pass; s/index approved pass; t/new approved pass")
	p.Says(status.Row("s/index").Reviews[0].Current, "true")

	p.Write("dist/assets/x.js", "2")
	p.Write("other/new/index.html", "")
	status = p.Stands("s/about approved pass; s/index unproven stale; t/new unproven stale")
	p.Says(status.Row("s/index").Cells[0].Why, "dist/assets/x.js changed")
	p.Says(status.Row("s/index").Reviews[0].Why, "dist/assets/x.js changed")
	p.Says(status.Row("t/new").Cells[0].Why, "other/new/index.html was added")
}

func TestTheRatchetSeesASitesKeys(t *testing.T) {
	const before = "{id: s, site: dist, spa: true, routes: [/, /a], matrix: {device: [desktop, phone]}, view: {locale: de}}"
	p := ledgertest.New(t, files{"dist/index.html": "", "dist/a.html": "", "old/index.html": "", ledger.ProjectFile: oneCheckOf(before)})
	p.Run()
	p.Must(p.Review("s/a/phone", ledger.Review{Kind: "visual", Verdict: ledger.Accept, By: "Ada", Reason: "Fine."}))
	p.Must(p.Snapshot(""))
	for _, c := range [][3]string{
		{"[/, /a]", "[/]", "[{the subject is gone [s/a/desktop s/a/phone]}]"},
		{"desktop, ", "", "[{the subject is gone [s/a/desktop s/index/desktop]}]"},
		{"site: dist", "site: old", "the source changed from /a in dist to /a in old"},
		{"spa: true, ", "", "one: source.spa was taken out"},
		{"locale: de", "locale: de, hide: [nav]", `one: view.hide gained "nav"`},
		{"view:", "steps: [{click: a}], view:", "one: steps was set"},
		{"view:", "source: {init_script: 'a()'}, view:", "one: source.init_script was set"},
		{"[/, /a], matrix: {device: [", "[/b, /a, /], matrix: {device: [tablet, ", "[]"},
	} {
		p.Write(ledger.ProjectFile, oneCheckOf(strings.Replace(before, c[0], c[1], 1)))
		p.Says(p.Look().Loosenings(), c[2])
	}
	p.Write(ledger.ProjectFile, oneCheckOf(strings.Replace(before, "locale: de", "locale: fr", 1)))
	row := p.Look().Row("s/a/phone")
	p.Says(fmt.Sprint(row.Cells[0].Why, row.Reviews[0].Why), "the options changed", "its source, view or steps changed")
}

const stories = `{"v": 5, "entries": {"button--docs": {"type": "docs"}, "button--primary": {"type": "story"}, "draft--one": {"type": "story"}}}`

func TestEachStoryIsASubject(t *testing.T) {
	p := ledgertest.New(t, files{"sb/iframe.html": "", "sb/index.json": stories, ledger.ProjectFile: oneCheckOf("{id: ui, storybook: sb, exclude: [draft--*]}")})
	p.Run()
	p.Stands("ui/button--primary approved pass")
	source := p.Service.TakeJobs()[0].Request.Source
	p.Says(source.File+" "+source.Path, "iframe.html /iframe.html?id=button--primary&viewMode=story")
}

func TestAMistakeAboutASiteNamesItsRemedy(t *testing.T) {
	p := ledgertest.New(t, files{
		"dist/index.html": "", "empty/x.js": "", "a.html": "", "old/iframe.html": "", "cut/iframe.html": "", "cut/index.json": stories[:30],
		"none/iframe.html": "", "none/index.json": "{}",
	})
	for subject, remedy := range (files{
		"{site: build}":                                       "there is no folder build; build the site first",
		"{site: empty}":                                       "empty has no index.html",
		"{site: /dist}":                                       "by its path from this file",
		"{site: dist, routes: [/pricing]}":                    "add spa: true",
		"{site: dist, routes: [pricing]}":                     "a plain path from /",
		"{site: dist, routes: [/../a.html]}":                  "a plain path from /",
		"{site: dist, routes: []}":                            "there are no routes",
		"{site: dist, spa: perhaps}":                          "true or false",
		"{site: dist, file: a.html}":                          "one of glob, file, url, site and storybook",
		"{site: dist, exclude: [/a]}":                         "routes: crawl",
		"{site: dist, matrix: {devices: [phone]}}":            "use device",
		"{site: dist, matrix: {device: []}}":                  "would leave no subject",
		"{site: dist, matrix: {}}":                            "the matrix is empty",
		"{site: dist, matrix: {device: [phone, phone]}}":      "twice",
		"{site: dist, matrix: {hide: [[a]]}}":                 "a word or a number",
		"{site: dist, source: {url: 'http://a.test/'}}":       `no key "url"`,
		"{site: dist, steps: {click: a}}":                     "must be a list",
		"{site: dist, serve: {command: a, url: 'http://a/'}}": "needs no server",
		"{id: a, serve: {command: a}}":                        "the url at which it answers",
		"{id: a, serve: {command: a, timeout_ms: soon}}":      "milliseconds",
		"{file: a.html, routes: [/]}":                         "routes go with",
		"{file: a.html, spa: true}":                           "spa goes with",
		"{id: a, matrix: {device: [phone]}}":                  "a matrix makes subjects",
		"{storybook: sb}":                                     "there is no folder sb; run storybook build",
		"{storybook: dist}":                                   "dist has no iframe.html",
		"{storybook: old}":                                    "version 7 or later",
		"{storybook: cut}":                                    "cut/index.json is not a list of stories",
		"{storybook: none}":                                   "lists no story",
	}) {
		p.Write(ledger.ProjectFile, oneCheckOf(subject))
		_, err := p.Status()
		if mistake, ok := errors.AsType[*ledger.Mistake](err); !ok || mistake.Line != 3 || !strings.Contains(mistake.Message, remedy) {
			t.Errorf("%s gave %v, want line 3 and %q", subject, err, remedy)
		}
	}
}

func TestInitPrefersTheBuild(t *testing.T) {
	const source, built = `<script type="module" src="/src/main.tsx"></script>`, `<script src="/assets/a.js"></script>`
	for _, c := range []struct {
		files files
		want  string
	}{
		{files{"index.html": source, "dist/index.html": built, "dist/404.html": ""}, "site: dist\n    spa: true"},
		{files{"_site/index.html": built, "_site/about/index.html": ""}, "site: _site\n    routes: crawl"},
		{files{"dist/shop/browser/index.html": built}, "site: dist/shop/browser\n"},
		{files{"hugo.toml": "", "public/index.html": ""}, "site: public\n"},
		{files{"public/index.html": ""}, "glob: public/*.html"},
		{files{"dist/index.html": built, "dist/iframe.html": "", "dist/index.json": stories}, "subjects:\n  - id: stories\n    storybook: dist\n"},
		{files{"build/index.html": "", "storybook-static/iframe.html": "", "storybook-static/index.json": stories}, "]}\n  - id: stories"},
		{files{"index.html": source}, "build it first"},
		{files{"index.html": `<script type=module src=/src/main.js>`, "package.json": `{"devDependencies": {"vite": "*"}}`}, "build it first"},
		{files{"index.html": `<script type=module src=/src/main.js>`}, `glob: "*.html"`},
		{files{".storybook/main.js": ""}, "run storybook build first"},
	} {
		p := ledgertest.New(t, c.files)
		p.Must(os.Remove(p.Path(ledger.ProjectFile)))
		if _, err := ledger.Init(p.Dir, []string{"one"}); err != nil {
			p.Says(err, c.want)
		} else {
			p.Says(p.Read(ledger.ProjectFile), c.want)
		}
	}
}
