package ledger_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/ledgertest"
	"github.com/vernier/vernier/client/ledger"
)

func link(p *ledgertest.Project, name, target string) {
	p.Must(os.MkdirAll(filepath.Dir(p.Path(name)), 0o777))
	p.Must(os.Symlink(target, p.Path(name)))
}

func mistakeOf(t *testing.T, p *ledgertest.Project) error {
	t.Helper()
	_, err := p.Gate(t.Context(), client.New(p.Service.URL), ledger.GateOptions{})
	if _, isMistake := errors.AsType[*ledger.Mistake](err); !isMistake {
		t.Errorf("got %v, want a mistake", err)
	}
	return err
}

func TestAFileOnDiskIsSentOrNamed(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "t.css")
	for _, c := range []struct{ page, file, link, target, says string }{
		{page: "get caf\u00e9.css", file: "site/cafe\u0301.css"},
		{page: "url(/e\u0301/\ud55c.css)", file: "site/\u00c9/\u1112\u1161\u11ab.css"},
		{page: "get .well-known/t.css", file: "site/.well-known/t.css"},
		{page: "get lib/t.css", file: "shared/t.css", link: "site/lib", target: "../shared"},
		{page: "get node_modules/x/t.css", file: "site/node_modules/.pnpm/x@1/t.css", link: "site/node_modules/x", target: ".pnpm/x@1"},
		{page: "get .build/t.css", file: "site/.build/t.css", says: ".build/t.css is on disk and was not sent: what has a leading dot"},
		{page: "get .BUILD/t.css", file: "site/.build/t.css", says: "rename or move it"},
		{page: "get t.css", file: ".env", link: "site/t.css", target: "../.env", says: "t.css is on disk and was not sent: a link leads to ../.env"},
		{page: "get t.css", link: "site/t.css", target: outside, says: "copy the file in"},
		{page: `<img src="../up/t.css"> get up/t.css`, file: "up/t.css", says: "../up/t.css is on disk and was not sent: it lies above the root"},
		{page: `load("../" + name) get t.css`, file: "t.css", says: "above the root"},
	} {
		p := ledgertest.New(t, files{"site/a.html": c.page, ledger.ProjectFile: "root: site\nchecks: {one: {}}\nsubjects: [{id: a, file: site/a.html}]"})
		loadPages(t, p)
		p.Run()
		p.Stands("a approved pass")
		if c.file != "" {
			p.Write(c.file, "bad")
		}
		p.Must(os.WriteFile(outside, []byte("bad"), 0o666))
		if c.link != "" {
			link(p, c.link, c.target)
		}
		p.Stands("a unproven stale")
		p.Run()
		if c.says == "" {
			p.Stands("a failing fail")
		} else {
			p.Says(p.Stands("a unproven no_verdict").Rows[0].Cells[0].Why, "not_sent: ", c.says)
		}
	}
}

func TestANamesakeAboveTheRootIsNoFaultOfAPageThatNeverClimbs(t *testing.T) {
	for _, page := range []string{"get config.json", `url(/config.json) <img src="../other.png">`} {
		p := ledgertest.New(t, files{"site/a.html": page, "config.json": "bad", ledger.ProjectFile: "root: site\nchecks: {one: {}}\nsubjects: [{file: site/a.html}]"})
		loadPages(t, p)
		p.Run()
		p.Stands("site/a approved pass")
	}
}

func TestANewFileThatThePageWouldGetExpiresItsResult(t *testing.T) {
	for _, c := range [][3]string{
		{"url(/Theme.css)", "theme.css", "Theme.css"}, {"get Theme.css", "theme.css", "Theme.css"},
		{"get CSS/t.css", "css/t.css", "CSS/t.css"}, {"get theme.css", "other.css", "THEME.css"},
	} {
		p := ledgertest.New(t, files{"a.html": c[0], c[1]: "good", ledger.ProjectFile: oneCheck})
		loadPages(t, p)
		p.Run()
		p.Must(p.Review("a", review("visual", ledger.Object, "Bo")))
		p.Write(c[2], "bad")
		p.Says(p.Stands("a unproven stale").Rows[0].Cells[0].Why, c[2]+" was added")
		p.Run()
		p.Stands("a failing fail")
	}
}

func TestGlobsSeeThroughLinksAndSurviveLoops(t *testing.T) {
	p := ledgertest.New(t, files{"pages/a.html": "", "more/deep/b.html": "", "src/app.js": "", "ui/t.css": "", ledger.ProjectFile: `checks: {one: {}}
subjects: [{glob: "pages/**/*.html", inputs: ["src/**"]}]`})
	for name, target := range (files{
		"pages/more": "../more", "pages/self": ".", "more/deep/back": "../../pages", "pages/knot": "knot", "pages/all": "../..", "pages/gone": "nowhere",
		"src/ui": "../ui", "ui/src": "../src", "src/knot": "knot",
	}) {
		link(p, name, target)
	}
	p.Must(syscall.Mkfifo(p.Path("src/pipe"), 0o666))
	// There are nearly a million ways through these.
	for i := range 9 * 9 {
		link(p, fmt.Sprintf("src/net/%d/to-%d", i/9, i%9), fmt.Sprintf("../%d", i%9))
	}
	p.Run()
	p.Stands("pages/a approved pass; pages/more/deep/b approved pass")
	p.Write("ui/t.css", "edited")
	p.Says(p.Stands("pages/a unproven stale; pages/more/deep/b unproven stale").Rows[0].Cells[0].Why, "src/ui/t.css changed")

	link(p, "src/lost", "../nowhere")
	p.Says(mistakeOf(t, p), "cannot be read: src/lost")
	link(p, "pages/lost.html", "nowhere.html")
	p.Says(mistakeOf(t, p), "pages/lost.html is a link that leads nowhere")

	elsewhere := ledgertest.New(t, files{"c.html": ""})
	link(p, "pages/elsewhere", elsewhere.Dir)
	p.Says(mistakeOf(t, p), "pages/elsewhere/c.html cannot be sent: a link leads to")
}

func TestTheProjectFileFindsAnAccentInEitherSpelling(t *testing.T) {
	p := ledgertest.New(t, files{"cafe\u0301/a.html": "", "the\u0301.html": "", ledger.ProjectFile: "checks: {one: {}}\n" +
		"subjects: [{glob: caf\u00e9/*.html}, {id: tea, file: th\u00e9.html}]"})
	p.Run()
	p.Stands("cafe\u0301/a approved pass; tea approved pass")
}

func TestAnOptionThatNamesAFileReadsIt(t *testing.T) {
	const session = `{"cookies": [{"name": "id", "value": "0123456789abcdef", "url": "http://localhost/"}], "origins": [{"origin": "http://localhost",
		"indexedDB": [{"name": "auth", "version": 1, "stores": [{"name": "users", "records": [{"key": 1, "value": {"token": "eyJhbGciOi.eyJzdWIiOi.c2ln"}}]}]}]}]}`
	p := ledgertest.New(t, files{
		"site/a.html": "", "host.css": "\ufeffa { color: red }", "site/js/set up.js": "say(`${HOME}`)", ".auth/user.json": session,
		ledger.ProjectFile: `root: site
checks:
  one: {view: {css: host.css}, source: {init_script: js/set up.js, storage_state: .auth/user.json, headers: {css: none.css}}}
  two: {view: {css: "b { top: 0 }"}, source: {init_script: "window.entry = app.js"}}
subjects: [{id: a, file: site/a.html}]`,
	})
	p.Service.Hook(func(_ ledgertest.Job, result *api.Result) {
		result.Notes = []string{"id=0123456789abcdef eyJhbGciOi.eyJzdWIiOi.c2ln"}
	})
	p.Run()
	for _, job := range p.Service.TakeJobs() {
		source := job.Request.Source
		got := fmt.Sprint(job.Request.View.CSS, "|", source.InitScript, "|", source.Headers["css"], "|", source.StorageState != nil)
		if want := (files{"one": "a { color: red }|say(`${HOME}`)|none.css|true", "two": "b { top: 0 }|window.entry = app.js||false"})[job.Check]; got != want {
			t.Errorf("%s was sent %s, want %s", job.Check, got, want)
		}
	}
	detail, err := p.Detail(p.Stands("a approved pass pass").Rows[0].Cells[0])
	p.Must(err)
	p.Says(detail.Notes, "id=[a value of .auth/user.json] [a value of .auth/user.json]")
	p.Must(p.Snapshot(""))
	for _, name := range []string{"host.css", "site/js/set up.js", ".auth/user.json"} {
		clone := p.Clone()
		clone.Stands("a approved pass pass")
		clone.Write(name, "edited")
		p.Says(clone.Stands("a unproven stale pass").Rows[0].Cells[0].Why, name+" changed")
	}
	p.Must(os.Remove(p.Path("host.css")))
	p.Says(mistakeOf(t, p), `vernier.yaml:3: css: there is no file "host.css"`)
}

func TestTheNameOfAFileIsNoVariable(t *testing.T) {
	t.Setenv("VERNIER_TEST_KEY", "value")
	p := ledgertest.New(t, files{"${VERNIER_TEST_KEY}.html": "", ledger.ProjectFile: "checks: {one: {}}\n" +
		"subjects: [{file: '${VERNIER_TEST_KEY}.html?key=${VERNIER_TEST_KEY}'}]"})
	p.Run()
	if got := p.Service.TakeJobs()[0].Request.Source.File; got != "${VERNIER_TEST_KEY}.html?key=value" {
		t.Errorf("the service was asked for %s", got)
	}
}

func TestAnOlderPassStaysReplaced(t *testing.T) {
	for _, fromLock := range []bool{false, true} {
		p := ledgertest.New(t, files{"a.html": "", "late.js": "", ledger.ProjectFile: oneCheck})
		p.Run()
		if fromLock {
			p.Must(p.Snapshot(""))
			p = p.Clone()
		}
		p.Service.Hook(func(job ledgertest.Job, result *api.Result) {
			if _, sent := job.Files["late.js"]; !sent {
				result.Loaded = append(result.Loaded, api.Loaded{Path: "late.js", Missing: true})
			}
			ledgertest.Set(result, "errors", "1")
		})
		p.Run(everything)
		p.Stands("a failing fail")
		p.Write("late.js", "edited")
		p.Says(p.Stands("a unproven stale").Rows[0].Cells[0].Why, "late.js changed")

		// More edits than the database keeps results for.
		for i := range 6 {
			p.Write("a.html", fmt.Sprint("edit ", i))
			p.Run()
		}
		p.Write("a.html", "")
		p.Stands("a unproven stale")
	}
}

func TestConvertedLineEndsAreNamedAsSuch(t *testing.T) {
	const lf, crlf = "one\ntwo\n", "one\r\ntwo\r\n"
	for before, after := range (files{lf: crlf, crlf: lf}) {
		p := ledgertest.New(t, files{"a.html": before, ledger.ProjectFile: oneCheck})
		p.Run()
		p.Write("a.html", after)
		p.Says(p.Stands("a unproven stale").Rows[0].Cells[0].Why, "a.html differs only in its line ends", ".gitattributes")
		p.Write("a.html", after+"three")
		if why := p.Look().Rows[0].Cells[0].Why; why != "a.html changed" {
			t.Errorf("an edit reads as %q", why)
		}
	}
}

func TestOnlyAFailureFailsTheGate(t *testing.T) {
	for page, want := range (files{"": "GATE HOLDS", "size=timeout": "GATE UNPROVEN", "size=11": "GATE FAILS"}) {
		p := ledgertest.New(t, files{"a.html": page})
		if got := p.Run().Headline(); got != want {
			t.Errorf("%q: %s, want %s", page, got, want)
		}
		if got := p.Run(ledger.GateOptions{Choice: ledger.Choice{Checks: []string{"one"}}}).Headline(); page != "" && !strings.HasPrefix(got, want+" (partial") {
			t.Errorf("%q: a partial run says %s", page, got)
		}
	}
}
