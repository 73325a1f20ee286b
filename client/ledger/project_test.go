package ledger_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/internal/ledgertest"
	"github.com/vernier/vernier/client/ledger"
)

type files = map[string]string

const wholeProject = `version: 1
root: .
checks:
  contract: {limits: {height: {min: 30}}}
  stages:
reviews: [visual]
subjects:
  - glob: models/*.html
  - id: models/clock
    checks: {contract: {class: wide, limits: {height: {max: 80}}}}
    because: |
      A flip clock stands
      on one line.
  - id: shop
    url: http://localhost:5173/
    inputs: ["src/**"]
    checks: {smoke: {}, phone: {check: smoke, view: {width: 390}}, contract: false, stages: false}
    because: An application, not a model.
`

func TestAProjectReadsTheSameHoweverItWasSaved(t *testing.T) {
	p := ledgertest.New(t, files{"models/clock.html": "", "models/a b.html": "", "models/.draft.html": "", "src/deep/app.js": ""})
	const want = `models/a b models/a b.html [] [visual] "" contract=contract{"limits":{"height":{"min":30}}} stages=stages{}
models/clock models/clock.html [] [visual] "A flip clock stands\non one line." ` +
		`contract=contract{"class":"wide","limits":{"height":{"max":80,"min":30}}} stages=stages{}
shop http://localhost:5173/ [src/**] [visual] "An application, not a model." smoke=smoke{} phone=smoke{"view":{"width":390}}
`
	crlf := strings.ReplaceAll(wholeProject, "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	p.Must(err)
	for how, text := range (files{
		"clean": wholeProject, "BOM": "\ufeff" + wholeProject, "CRLF": crlf, "BOM and CRLF": "\ufeff" + crlf, "UTF-16": utf16,
		"no version": strings.Replace(wholeProject, "version: 1", "---", 1), "backslashes": strings.Replace(wholeProject, "models/*", `models\*`, 1),
	}) {
		p.Write(ledger.ProjectFile, text)
		var got strings.Builder
		for _, s := range p.Look().Project.Subjects {
			fmt.Fprintf(&got, "%s %s %v %v %q", s.ID, s.Source(), s.Inputs, s.Reviews, s.Because)
			for _, check := range s.Checks {
				fmt.Fprintf(&got, " %s=%s%s", check.Name, check.Kind, check.Options)
			}
			got.WriteString("\n")
		}
		if got.String() != want {
			t.Errorf("%s reads as\n%swant\n%s", how, &got, want)
		}
	}
}

func TestAMistakeNamesItsLineAndRemedy(t *testing.T) {
	const start = "checks: {one: {}}\nsubjects:\n  - glob: '*.html'\n"
	p := ledgertest.New(t, files{"a.html": "", "site/b.html": ""})
	for _, c := range []struct {
		text   string
		line   int
		remedy string
	}{
		{"", 1, "vernier init"},
		{"checks: {one: {}}\nsubjects: []\n", 2, "add one such as"},
		{"future: true\nversion: 2\n", 2, "upgrade vernier"},
		{start + "review: [visual]\n", 4, "reviews"},
		{start + "  - glob: nowhere/*.html\n", 4, "matches no file"},
		{start + "  - glob: *.svg\n", 4, "quotes"},
		{start + "\t- glob: site/*.html\n", 4, "indent with spaces"},
		{start + "  - {id: a, url: 'http://localhost/'}\n", 4, "used twice, here and at line 3"},
		{start + "  - id: a\n  - id: a\n", 5, "used twice, here and at line 4"},
		{start + "  - glob: a.html\n", 4, "used twice"},
		{start + "  - id: b\n", 4, "they are a"},
		{start + "  - id: a\n    checks: {one: {class: wide}}\n", 4, "because:"},
		{start + "  - id: a\n    checks: {one: false}\n", 4, "because:"},
		{start + "  - id: a\n    checks: {on: false}\n    because: x\n", 5, "correct the name"},
		{start + "  - {id: b, url: 'http://localhost/', inputs: [src/**]}\n", 4, "matches no file"},
		{start + "  - {id: b, url: 'file:///a.html'}\n", 4, "use file"},
		{start + "checks: {two: {}}\n", 4, "keep one"},
		{start + "<<<<<<< HEAD\nroot: .\n=======\nroot: site\n>>>>>>> other\n", 4, "keep one side"},
		{start + "root: nowhere\n", 4, "must be a folder"},
		{start + "root: site\n", 3, "change root"},
		{start + "# caf\xe9\n", 4, "save the file as UTF-8"},
		{"checks:\n  one:\n    view:\n      background: #fff\n", 4, "quotes"},
		{"checks: [one]\n", 1, "contract: {}"},
		{"subjects: [{file: a.html}]\nchecks:\n  three: {}\n", 3, "use one of one, two"},
		{"subjects: [{file: a.html}]\nchecks:\n  one: {source: {headers: {Key: '${VERNIER_TEST_UNSET}'}}}\n", 3, "set it in the environment"},
	} {
		p.Write(ledger.ProjectFile, c.text)
		_, err := p.Gate(t.Context(), client.New(p.Service.URL), ledger.GateOptions{})
		if mistake, ok := errors.AsType[*ledger.Mistake](err); !ok || mistake.Line != c.line || !strings.Contains(mistake.Message, c.remedy) {
			t.Errorf("%q gave %v, want line %d and %q", c.text, err, c.line, c.remedy)
		}
	}
	if jobs := p.Service.TakeJobs(); len(jobs) > 0 {
		t.Errorf("%d jobs ran in spite of a mistake", len(jobs))
	}
}

func TestInitFindsEveryPageAndReplacesNothing(t *testing.T) {
	p := ledgertest.New(t, files{"index.html": "", "blog/[slug]/index.html": "", "a: b/old.htm": "", "node_modules/x/demo.html": "", ".cache/x.html": ""})
	_, err := ledger.Init(p.Dir, []string{"one"})
	p.Says(err, "already")
	p.Says(p.Read(ledger.ProjectFile), ledgertest.TwoChecks)

	p.Must(os.Remove(p.Path(ledger.ProjectFile)))
	_, err = ledger.Init(p.Dir, []string{"one"})
	p.Must(err)
	p.Stands("a: b/old.htm unproven not_run; blog/[slug]/index unproven not_run; index unproven not_run")

	_, err = ledger.Init(t.TempDir(), []string{"one"})
	p.Says(err, "no .html file")
}
