package client_test

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
)

func page(name string) api.ContractRequest {
	return api.ContractRequest{Scene: api.Scene{Source: api.Source{File: name}}}
}

func TestNamesArriveAsTheyAre(t *testing.T) {
	want := received{`a b/Café "1".html`: "1", "日本/語.css": "2", "back\\slash%20;.js": "3", "line\nbreak": "4"}
	dir := folderOf(t, want)
	must(t, os.WriteFile(filepath.Join(dir, ".env"), nil, 0o600))
	for kind, upload := range map[string]client.Upload{"Folder": client.Folder(dir), "FS": client.FS(os.DirFS(dir))} {
		c, rounds := scripted(t, func(w http.ResponseWriter, _ int) { passes(w) })
		_, err := c.Check(t.Context(), "contract", nil, upload)
		must(t, err)
		if !maps.Equal((*rounds)[0], want) {
			t.Errorf("%s sent %q", kind, (*rounds)[0])
		}
	}
}

func TestAMissingFileFailsBeforeAnythingIsSent(t *testing.T) {
	c, rounds := scripted(t, func(w http.ResponseWriter, _ int) { passes(w) })
	_, err := c.Check(t.Context(), "contract", nil, client.File(filepath.Join(t.TempDir(), "gone.html")))
	if !errors.Is(err, fs.ErrNotExist) || len(*rounds) != 0 {
		t.Errorf("got %v after %d requests", err, len(*rounds))
	}
}

func TestPlainReferencesGoInTheFirstRequest(t *testing.T) {
	files := map[string]string{
		"site/index.html": `<link rel=stylesheet href="../css/a.css?v=2"><link rel="next" href="next.html"><a href="next.html">on</a>
			<script type="module" src='/js/main.js'></script><img alt="a > b" srcset="my%20cat.png 1x, cat&amp;dog.png 2x">
			<iframe src="inner/"></iframe><p style="background: url(Paper.PNG)">`,
		"css/a.css":  `@import "b.css"; @font-face { src: url('font.woff2#x') }`,
		"js/main.js": "import {a} from './lib.js'; fetch(`data.json`); new URL('w.js', import.meta.url)",
		"js/lib.js":  `import "./main.js"`,
	}
	for _, name := range []string{"css/b.css", "css/font.woff2", "js/w.js", "site/data.json", "site/my cat.png", "site/cat&dog.png",
		"site/paper.png", "site/inner/index.html", "film.mp4", "stage.html", "given.txt", "base.png", "known.bin"} {
		files[name] = ""
	}
	want := received(files).names()
	files["site/next.html"], files["site/unrelated.png"] = "", ""

	c, rounds := scripted(t, func(w http.ResponseWriter, _ int) { passes(w) })
	request := json.RawMessage(`{"source": {"file": "site/index.html?x=1"}, "exports": [{"file": "film.mp4"}],
		"stages": [{"source": {"file": "stage.html"}}], "steps": [{"upload": {"files": ["given.txt"]}}],
		"expect": [{"baseline": "base.png"}], "values": {"file": "site/next.html"}}`)
	_, err := c.Check(t.Context(), "any", request, client.Needed(folderOf(t, files), "known.bin"))
	must(t, err)
	if got := (*rounds)[0].names(); len(*rounds) != 1 || !slices.Equal(got, want) {
		t.Errorf("%d requests, the first with\n%q, want one with\n%q", len(*rounds), got, want)
	}
}

func TestMissedFilesAreSentHoweverTheMissIsReported(t *testing.T) {
	root := folderOf(t, map[string]string{"p.html": "", "a,b.js": `import "./c.js"`, "c.js": "", "other.js": ""})
	misses := map[string]func(http.ResponseWriter){
		"result": func(w http.ResponseWriter) { passes(w, "a,b.js", "nowhere.js") },
		"problem": func(w http.ResponseWriter) {
			w.WriteHeader(http.StatusUnprocessableEntity)
			_ = json.NewEncoder(w).Encode(api.Problem{Code: api.StepFailed, Detail: "no", Missing: []string{"a,b.js"}})
		},
		"header": func(w http.ResponseWriter) { w.Header().Set(api.MissingHeader, "a%2Cb.js,nowhere.js") },
	}
	for kind, miss := range misses {
		c, rounds := scripted(t, func(w http.ResponseWriter, _ int) { miss(w) })
		var err error
		if kind == "header" {
			var stream *client.Stream
			if stream, err = c.Render(t.Context(), api.RenderRequest{Scene: page("p.html").Scene}, client.Needed(root)); err == nil {
				err = stream.Close()
			}
		} else {
			_, err = c.Contract(t.Context(), page("p.html"), client.Needed(root))
		}
		if (err != nil) != (kind == "problem") {
			t.Errorf("%s: error %v", kind, err)
		}
		if len(*rounds) != 2 || strings.Join((*rounds)[1].names(), " ") != "a,b.js c.js p.html" {
			t.Errorf("%s: sent %q", kind, *rounds)
		}
	}
}

func TestNothingHiddenOrOutsideIsSent(t *testing.T) {
	dir := folderOf(t, map[string]string{"outside.txt": "no", "root/.env": "no", "root/.git/config": "no", "root/open.txt": "yes",
		"root/p.html": `<img src=".env"><img src="../outside.txt"><img src="out.txt">`})
	root := filepath.Join(dir, "root")
	for link, target := range map[string]string{"out.txt": "../outside.txt", "up": "..", "env.txt": ".env", "git": ".git", "in.txt": "open.txt"} {
		must(t, os.Symlink(target, filepath.Join(root, link)))
	}
	c, rounds := scripted(t, func(w http.ResponseWriter, _ int) {
		passes(w, ".env", ".git/config", "git/config", "env.txt", "../outside.txt", filepath.Join(dir, "outside.txt"),
			"out.txt", "up/outside.txt", "in.txt", "open.txt")
	})
	for _, upload := range []client.Upload{client.Needed(root), client.Folder(root)} {
		result, err := c.Contract(t.Context(), page("p.html"), upload)
		must(t, err)
		if result.Verdict != api.NoVerdict || result.Reason.Code != api.NotSent || len(result.Notes) != 5 {
			t.Errorf("six files were withheld, one for the reason and five for the notes; got %s, %v and %q", result.Verdict, result.Reason, result.Notes)
		}
		if got := (*rounds)[len(*rounds)-1].names(); strings.Join(got, " ") != "in.txt open.txt p.html" {
			t.Errorf("sent %q", got)
		}
	}
}

func TestOnlyACheckThatReadsTheWholeSiteGetsItAtOnce(t *testing.T) {
	root := folderOf(t, map[string]string{"index.html": `<a href="next.html">on</a>`, "next.html": "", "robots.txt": "", "unlinked.html": ""})
	for check, want := range map[string]string{"seo": "index.html next.html robots.txt", "smoke": "index.html", "newer": "index.html"} {
		c, rounds := scripted(t, func(w http.ResponseWriter, _ int) { passes(w) })
		_, err := c.Check(t.Context(), check, json.RawMessage(`{}`), client.Needed(root))
		must(t, err)
		if got := strings.Join((*rounds)[0].names(), " "); got != want {
			t.Errorf("%s was sent %q, want %q", check, got, want)
		}
	}
}
