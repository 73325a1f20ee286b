package ledger_test

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/ledgertest"
	"github.com/vernier/vernier/client/ledger"
	"github.com/vernier/vernier/server/upload"
)

var seeds = flag.Int("seeds", 8, "how many random sequences of changes to try")

// In these tests a file asks for another with "get NAME", which only running it reveals, or with url(/NAME), which the client sees.
var asks = regexp.MustCompile(`(?:get |url\(/)([^\s)]+)`)

// isBad loads a file and all that it asks for, and reports whether any of them says "bad".
func isBad(name string, load func(name string) string, loaded map[string]bool) bool {
	if loaded[name] {
		return false
	}
	loaded[name] = true
	text := load(name)
	bad := strings.Contains(text, "bad")
	for _, match := range asks.FindAllStringSubmatch(text, -1) {
		bad = isBad(match[1], load, loaded) || bad
	}
	return bad
}

// loadPages has the stand-in load a page through the real service's lookup, and fail it if something that it got says "bad".
func loadPages(t *testing.T, p *ledgertest.Project) {
	scratch := t.TempDir()
	p.Service.Hook(func(job ledgertest.Job, result *api.Result) {
		uploads, err := upload.NewSet(scratch, 100)
		if err != nil {
			t.Error(err)
			return
		}
		for name, text := range job.Files {
			err = errors.Join(err, uploads.Add(name, strings.NewReader(text)))
		}
		load := func(name string) string {
			file, _ := uploads.Read(name)
			return job.Files[file.Name]
		}
		bad := strings.Contains(job.Request.View.CSS+job.Request.Source.InitScript, "bad")
		if job.Request.Source.URL != "" {
			bad = bad || sourcesAreBad(p)
		} else {
			bad = isBad(job.Request.Source.File, load, map[string]bool{}) || bad
		}
		if bad {
			ledgertest.Set(result, "errors", "1")
		}
		result.Loaded = uploads.Loaded()
		if err := cmp.Or(err, uploads.Remove()); err != nil {
			t.Error(err)
		}
	})
}

// sourcesAreBad is what a development server would make of the folder src.
func sourcesAreBad(p *ledgertest.Project) bool {
	return slices.ContainsFunc([]string{"src/app.js", "src/ui/t.css"}, func(name string) bool {
		text, _ := os.ReadFile(p.Path(name))
		return strings.Contains(string(text), "bad")
	})
}

const worldProject = `root: site
checks: {one: {view: {css: host.css}}}
subjects:
  - glob: site/**/*.html
  - {id: app, url: "http://localhost/", inputs: ["src/**"]}
`

var (
	worldNames = []string{"t.css", "T.css", "caf\u00e9.css", "u.css", "lib/t.css", "Lib/t.css", ".build/t.css", "favicon.ico"}
	worldFiles = []string{
		"site/t.css", "site/T.css", "site/cafe\u0301.css", "site/u.css", "site/lib/t.css", "site/Lib/t.css", "site/.build/t.css", "site/favicon.ico",
		"shared/t.css", ".cache/t.css", "src/app.js", "src/ui/t.css", "host.css", "site/a.html", "site/b.html", "shared/c.html", "site/lib/c.html",
	}
	worldLinks = [][2]string{
		{"site/lib", "../shared"}, {"site/Lib", "../.cache"}, {"site/Lib", "lib"}, {"site/u.css", "../shared/t.css"}, {"site/u.css", "../.cache/t.css"},
		{"site/u.css", "t.css"}, {"src/ui", "../shared"}, {"src/ui", "../.cache"}, {"site/loop", "."}, {"src/loop", "../src"},
	}
)

// world is a project that changes at random.
type world struct {
	*ledgertest.Project
	random  *rand.Rand
	history []string
	undo    []func()
}

func pick[T any](w *world, items []T) T { return items[w.random.IntN(len(items))] }

func (w *world) note(format string, args ...any) {
	w.history = append(w.history, fmt.Sprintf(format, args...))
}

// write makes a text from few enough parts that earlier ones come back.
func (w *world) write(name string) {
	text := pick(w, []string{"good", "good", "fine", "fine\r\n", "bad"})
	for range w.random.IntN(map[bool]int{true: 4, false: 2}[strings.HasSuffix(name, ".html")]) {
		text += fmt.Sprintf(pick(w, []string{" get %s", " url(/%s)"}), pick(w, worldNames))
	}
	if name == "host.css" {
		text = pick(w, []string{"good", "good", "fine", "bad"})
	}
	w.note("write %s: %q", name, text)
	if before, err := os.ReadFile(w.Path(name)); err == nil {
		w.undo = append(w.undo, func() { _ = os.WriteFile(w.Path(name), before, 0o666) })
	}
	_ = os.MkdirAll(filepath.Dir(w.Path(name)), 0o777)
	_ = os.WriteFile(w.Path(name), []byte(text), 0o666)
}

// change does one thing that a user might. One that the disk refuses is no loss.
func (w *world) change() {
	name, other, link := pick(w, worldFiles), pick(w, worldFiles), pick(w, worldLinks)
	needed := slices.Contains([]string{"host.css", "src/app.js", "site/a.html"}, name)
	switch kind := w.random.IntN(12); {
	case kind == 0 && !needed:
		w.note("remove %s", name)
		_ = os.Remove(w.Path(name))
	case kind == 1 && !needed && name != "site/u.css": // a relative link would not survive the move
		w.note("rename %s to %s", name, other)
		_ = os.Rename(w.Path(name), w.Path(other))
	case kind == 2 || kind == 3:
		w.note("link %s to %s", link[0], link[1])
		_ = os.RemoveAll(w.Path(link[0]))
		_ = os.Symlink(link[1], w.Path(link[0]))
	case kind == 4 && len(w.undo) > 0:
		w.note("undo a write")
		w.undo[len(w.undo)-1]()
		w.undo = w.undo[:len(w.undo)-1]
	case kind == 5:
		w.note("snapshot")
		_, _ = w.Accept("Ada", "Gone.")
		_ = w.Snapshot("")
	default:
		w.write(name)
	}
}

// truth works out a subject's state from the disk alone, as a forgiving web server over the folder site would serve it.
func (w *world) truth(subject *ledger.Subject) ledger.State {
	withheld := false
	load := func(name string) string {
		var served []string
		hidden := false
		for _, file := range append([]string{"site/" + subject.File}, worldFiles...) {
			target, err := filepath.EvalSymlinks(w.Path(file))
			switch {
			case err != nil || !strings.EqualFold(norm.NFC.String(file), "site/"+name) || slices.Contains(served, file):
			case strings.Contains(file, "/.") || strings.HasPrefix(path.Base(filepath.Dir(target)), "."):
				hidden = true
			default:
				served = append(served, file)
			}
		}
		if slices.Contains(served, "site/"+name) {
			return w.Read("site/" + name)
		} else if len(served) == 1 {
			return w.Read(served[0])
		}
		withheld = withheld || hidden
		return ""
	}
	bad := sourcesAreBad(w.Project)
	if subject.File != "" {
		bad = isBad(subject.File, load, map[string]bool{})
	}
	switch {
	case withheld:
		return ledger.NoVerdict
	case bad || strings.Contains(w.Read("host.css"), "bad"):
		return ledger.Fail
	}
	return ledger.Pass
}

func statesOf(run *ledger.Run) string {
	text := run.Headline()
	for cell := range run.Status.AllCells() {
		text += fmt.Sprintf("; %s %s", cell.Subject.ID, cell.State)
	}
	return text
}

func TestGateAgreesWithGateAllAfterAnyEditsLinksAndRenames(t *testing.T) {
	seen, spared := map[ledger.State]int{}, 0
	for seed := range uint64(*seeds) {
		w := &world{random: rand.New(rand.NewPCG(seed, 1)), Project: ledgertest.New(t, files{
			ledger.ProjectFile: worldProject, "host.css": "", "src/app.js": "", "shared/t.css": "", ".cache/t.css": "",
			"site/a.html": "get T.css url(/u.css)", "site/b.html": "get lib/t.css get caf\u00e9.css", "site/t.css": "",
		})}
		loadPages(t, w.Project)
		for range 20 {
			for range 1 + w.random.IntN(2) {
				w.change()
			}
			w.note("gate")
			run, err := w.Gate(t.Context(), client.New(w.Service.URL), ledger.GateOptions{})
			if _, refused := errors.AsType[*ledger.Mistake](err); refused {
				// A page behind a link into a dot folder, or an input whose link has lost its target, is refused aloud.
				w.note("refused: %v", err)
				w.Must(os.RemoveAll(w.Path("site/Lib")))
				continue
			}
			w.Must(err)
			spared += len(run.Chosen) - run.Due
			for _, name := range []string{"site/b.html", "site/lib/c.html"} {
				if _, err := os.Stat(w.Path(name)); errors.Is(err, fs.ErrNotExist) != (run.Status.Row(strings.TrimSuffix(name, ".html")) == nil) {
					t.Fatalf("seed %d: the subjects are wrong about %s after\n%s", seed, name, strings.Join(w.history, "\n"))
				}
			}
			for cell := range run.Status.AllCells() {
				seen[cell.State]++
				if want := w.truth(cell.Subject); cell.State != want {
					t.Fatalf("seed %d: %s is %s (%s), want %s, after\n%s", seed, cell.Subject.ID, cell.State, cell.Why, want, strings.Join(w.history, "\n"))
				}
			}
			// Not every time, since running all would hide what a series of plain gates gets wrong.
			if w.random.IntN(3) == 0 {
				w.note("gate --all")
				if plain, all := statesOf(run), statesOf(w.Run(everything)); plain != all {
					t.Fatalf("seed %d: gate says\n%s\nand gate --all\n%s\nafter\n%s", seed, plain, all, strings.Join(w.history, "\n"))
				}
			}
		}
	}
	t.Logf("states %v; %d cells were current", seen, spared)
	if min(seen[ledger.Pass], seen[ledger.Fail], seen[ledger.NoVerdict]) < 10 || spared < 100 {
		t.Errorf("the sequences prove little: they reached the states %v, and only %d cells were current", seen, spared)
	}
}
