package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"

	"github.com/vernier/vernier/server/browser"
)

//go:embed regress.js
var regressScript []byte

// realPages are in the peers' packages. The last has two animated charts.
var realPages = []struct{ name, path string }{
	{"landing-page", "startbootstrap-landing-page/dist/index.html"},
	{"agency", "startbootstrap-agency/dist/index.html"},
	{"resume", "startbootstrap-resume/dist/index.html"},
	{"sb-admin-2", "startbootstrap-sb-admin-2/index.html"},
}

// serveRealPages serves each with a script added, and keeps it from asking any other host for anything.
func (b *bench) serveRealPages(script []byte) (pages []visit, stop func()) {
	modules := filepath.Join(filepath.Dir(b.peer), "node_modules")
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self' 'unsafe-inline' 'unsafe-eval' data:")
		file := filepath.Join(modules, path.Clean("/"+r.URL.Path))
		if filepath.Ext(file) != ".html" {
			http.ServeFile(w, r, file)
			return
		}
		page, _ := os.ReadFile(file)
		_, _ = w.Write(bytes.Replace(page, []byte("</head>"), slices.Concat([]byte("<script>"), script, []byte("</script></head>")), 1))
	}))
	for _, page := range realPages {
		pages = append(pages, visit{Name: page.name, URL: site.URL + "/" + page.path})
	}
	return pages, site.Close
}

// playwright runs peers/visual.spec.mjs. update is "all" to write its screenshots, or "none".
func (b *bench) playwright(visits []visit, update string) (outcomes []outcome, err error) {
	chromium, err := browser.Find()
	if err != nil {
		return nil, err
	}
	jobs, answers := filepath.Join(b.scratch, "jobs.json"), filepath.Join(b.scratch, "answers.json")
	listed, _ := json.Marshal(visits)
	if err := os.WriteFile(jobs, listed, 0o600); err != nil {
		return nil, err
	}
	command := exec.Command("npx", "playwright", "test", "visual.spec.mjs", "--timeout=0", "--update-snapshots="+update, "--output="+b.scratch+"/results")
	command.Dir, command.Env = filepath.Dir(b.peer), append(os.Environ(), "CHROMIUM="+chromium, "JOBS="+jobs, "ANSWERS="+answers)
	if output, err := command.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("playwright test: %w\n%s", err, output)
	}
	written, err := os.ReadFile(answers)
	if err == nil {
		err = json.Unmarshal(written, &outcomes)
	}
	return outcomes, err
}
