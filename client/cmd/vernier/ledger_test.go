package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/vernier/vernier/client/internal/describe"
	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/server/servertest"
)

// These tests run the ledger's commands against the real service.

// relay stands in front of the service, to count its checks and to play a newer one.
type relay struct {
	*httptest.Server
	checks, renders atomic.Int32
	newer           atomic.Bool // smoke has rule version 99
}

var smokeVersion = regexp.MustCompile(`("smoke",\s*"rule_version":\s*)\d+`)

func newRelay(t *testing.T) *relay {
	r := &relay{}
	target, _ := url.Parse(servertest.Start(t, nil))
	r.Server = httptest.NewServer(&httputil.ReverseProxy{
		Rewrite: func(request *httputil.ProxyRequest) {
			request.SetURL(target)
			request.Out.Header.Del("Accept-Encoding")
			if strings.HasPrefix(request.In.URL.Path, "/v1/checks/") {
				r.checks.Add(1)
			} else if request.In.URL.Path == "/v1/render" {
				r.renders.Add(1)
			}
		},
		ModifyResponse: func(response *http.Response) error {
			if !r.newer.Load() {
				return nil
			}
			body, err := io.ReadAll(response.Body)
			response.Body, response.ContentLength = io.NopCloser(bytes.NewReader(smokeVersion.ReplaceAll(body, []byte("${1}99")))), -1
			response.Header.Del("Content-Length")
			return err
		},
	})
	t.Cleanup(r.Close)
	return r
}

func (w workspace) save(name, text string) {
	w.Helper()
	w.must(os.WriteFile(w.path(name), []byte(text), 0o644))
}

func (w workspace) git(args ...string) string {
	w.Helper()
	git := exec.Command("git", append([]string{"-c", "user.name=Ada", "-c", "user.email=ada@example.com", "-c", "commit.gpgSign=false"}, args...)...)
	git.Dir = w.dir
	out, err := git.CombinedOutput()
	if err != nil {
		w.Fatalf("git %q: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// stands holds status --json, read by the names that the manual gives, to a sketch of its rows.
func (w workspace) stands(code exit.Code, want string) *invocation {
	w.Helper()
	var status struct {
		Subjects      int
		Stages, Cells map[string]int
		Rows          []struct {
			ID, Stage string
			Checks    map[string]struct{ State, Why string }
		}
	}
	run := w.run(code, "status", "--json")
	w.must(json.Unmarshal(run.stdout.Bytes(), &status))
	var rows []string
	for _, row := range status.Rows {
		var cells []string
		for name, cell := range row.Checks {
			cells = append(cells, name+":"+cell.State)
			status.Cells[cell.State]--
		}
		slices.Sort(cells)
		rows = append(rows, describe.Join(" ", row.ID, row.Stage, describe.Join(" ", cells...)))
		status.Stages[row.Stage]--
	}
	if got := strings.Join(rows, "; "); got != want {
		w.Fatalf("the ledger stands at\n%s, want\n%s\n%s", got, want, &run.stdout)
	}
	if left := fmt.Sprint(status.Subjects-len(rows), status.Stages, status.Cells); strings.ContainsAny(left, "123456789") {
		w.Fatalf("the counts differ from the rows by %s", left)
	}
	return run
}

const quickSmoke = "smoke: {at_ms: 0, view: {width: 200, height: 160}}"

func TestTheWholeStory(t *testing.T) {
	const styled = `<link rel="stylesheet" href="../shared.css">`
	service := newRelay(t)
	w := newWorkspace(t, service.URL, map[string]string{"models/a.html": styled + square(0), "models/b.html": square(0), "shared.css": "", "README.md": ""})
	gate := func(code exit.Code, jobs int32, flags ...string) *invocation {
		t.Helper()
		run := w.run(code, append([]string{"gate"}, flags...)...)
		if ran := service.checks.Swap(0); ran != jobs {
			t.Fatalf("%d checks ran, want %d\n%s", ran, jobs, &run.stderr)
		}
		return run
	}
	commit := func() string {
		w.git("add", ".")
		w.git("commit", "-m", "Work")
		return w.git("rev-parse", "--short", "HEAD")
	}
	const b = "; models/b approved contract:pass smoke:pass"

	w.run(exit.Usage, "gate").says("vernier init")
	w.run(exit.Holds, "init", "--checks", "contract,smoke").says("2 subjects")
	w.save("vernier.yaml", strings.Replace(w.read("vernier.yaml"), "smoke: {}", quickSmoke, 1))
	w.stands(exit.Unproven, "models/a unproven contract:not_run smoke:not_run; models/b unproven contract:not_run smoke:not_run")

	if partial := gate(exit.Holds, 2, "models/a").says("partial"); strings.Contains(partial.stdout.String(), "GATE HOLDS") {
		t.Errorf("a partial run said %s", &partial.stdout)
	}
	gate(exit.Holds, 2).endsWith("GATE HOLDS: 2 subjects = 2 approved + 0 failing + 0 unproven; " +
		"4 cells = 4 pass + 0 fail + 0 no verdict + 0 not applicable + 0 stale + 0 not run + 0 waived")
	w.run(exit.Holds, "snapshot")
	w.git("init")
	commit()

	// An unrelated edit expires nothing, also in a fresh clone without a service.
	w.save("README.md", "Edited.")
	commit()
	gate(exit.Holds, 0)
	clone := newWorkspace(t, "", nil)
	clone.git("-c", "core.autocrlf=false", "clone", w.dir, ".")
	if _, err := os.Stat(clone.path(".vernier")); err == nil {
		t.Error(".vernier was committed")
	}
	clone.stands(exit.Holds, "models/a approved contract:pass smoke:pass"+b)
	clone.run(exit.Holds, "snapshot", "--verify")

	// A shared stylesheet expires only its users, and the old snapshot is caught.
	w.save("shared.css", "div { translate: 0 8vmin !important }")
	hash := commit()
	w.stands(exit.Unproven, "models/a unproven contract:stale smoke:stale"+b).says("shared.css changed in " + hash)
	w.run(exit.Unproven, "status", "models/a").says("STALE  models/a  contract,smoke")
	gate(exit.Failed, 2, "--junit", "junit.xml", "--markdown", "summary.md").
		says("FAIL  models/a  contract/center-y  The drawing sits 8 vmin", "evidence: .vernier/", "GATE FAILS")
	if !strings.Contains(w.read("junit.xml"), `tests="4" failures="1"`) || !strings.Contains(w.read("summary.md"), "center-y") {
		t.Errorf("the reports are\n%s\n%s", w.read("junit.xml"), w.read("summary.md"))
	}
	w.run(exit.Failed, "snapshot", "--verify").says("models/a contract: shared.css changed")
	w.run(exit.Usage, "status", "--junit", "shared.css").says("is one of the inputs")
	w.run(exit.Holds, "board", "--out", "board.html")
	if board := w.read("board.html"); !strings.Contains(board, "data:image/webp") || !strings.Contains(board, "data:image/png") {
		t.Error("the board lacks its thumbnails or its evidence")
	}

	// Limits cannot be loosened on the quiet.
	project := w.read("vernier.yaml")
	w.save("vernier.yaml", strings.Replace(project, "contract: {}", "contract: {limits: {center-y: {max: 9}}}", 1))
	w.run(exit.Failed, "status").says("the max of center-y went from 4 to 9", "vernier accept --reason")
	w.run(exit.Failed, "snapshot")
	w.save("vernier.yaml", project)
	w.save("shared.css", "")

	// A raised rule version expires one column.
	service.newer.Store(true)
	gate(exit.Holds, 0, "--check", "contract")
	w.stands(exit.Unproven, "models/a unproven contract:pass smoke:stale; models/b unproven contract:pass smoke:stale").says("rule version changed from", "to 99")
	gate(exit.Holds, 2)
	if drawn := service.renders.Load(); drawn != 4 {
		t.Errorf("%d thumbnails were drawn, want one for each subject and one for each edit of the stylesheet", drawn)
	}

	// A dead service is never a pass, even with nothing to run.
	service.Close()
	gate(exit.CouldNotRun, 0).says("GATE UNPROVEN", "no service answers")
	w.save("models/a.html", square(1))
	gate(exit.CouldNotRun, 0).says("GATE UNPROVEN")
	w.stands(exit.Unproven, "models/a unproven contract:stale smoke:stale"+b)
	w.run(exit.Unproven, "now").says("could not tell")
}

func TestSecretsAreNeverStored(t *testing.T) {
	const header, query = `h3ad"er+s3cret`, "qu3ry/s3cret &"
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" || r.Header.Get("Key") != header {
			http.NotFound(w, r)
			return
		}
		_, _ = fmt.Fprintf(w, `%s<script>console.error(%q, location.href); fetch('/gone?k=' + encodeURIComponent(%q))</script>`, square(0), header, query)
	}))
	defer site.Close()
	w := newWorkspace(t, servertest.Start(t, nil), map[string]string{"vernier.yaml": `checks:
  smoke: {at_ms: 300, view: {width: 200, height: 160}, source: {headers: {Key: "${KEY}"}}}
  step: {check: smoke, source: {headers: {Key: "${KEY}"}}, steps: [{eval: "throw Error('${QUERY}')"}]}
  refused: {check: smoke, skip: ["${QUERY}"]}
subjects: [{id: shop, url: "` + site.URL + `/?q=${QUERY}"}]`})
	w.run(exit.Usage, "gate").says("is not set")
	w.env = append(w.env, "KEY="+header, "QUERY="+query)
	run := w.run(exit.Failed, "gate", "--junit", "junit.xml", "--markdown", "summary.md").
		says("smoke/console-errors", "${KEY}", "smoke/failed-requests", "caption shows a secret")
	w.save("printed", run.stdout.String()+run.stderr.String())
	w.run(exit.Holds, "snapshot")
	if lock := w.read("vernier.lock.json"); !strings.Contains(lock, "Error: ${QUERY}") {
		t.Errorf("the failed step is not in the lock file: %s", lock)
	}
	w.run(exit.Holds, "board", "--out", "board.html")
	w.must(fs.WalkDir(os.DirFS(w.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if leak := regexp.MustCompile(`.{0,60}s3cret`).FindString(w.read(name)); leak != "" {
				t.Errorf("%s holds %q", name, leak)
			}
		}
		return err
	}))
}

func TestAPersonRulesOnWhatMotionFinds(t *testing.T) {
	w := newWorkspace(t, servertest.Start(t, nil), map[string]string{
		"jump.html":    `<style>div { animation: jump 1s steps(2) infinite } @keyframes jump { to { translate: 80vmin 0 } }</style>` + square(0),
		"vernier.yaml": "checks: {motion: {view: {width: 120, height: 80}}}\nsubjects: [{glob: '*.html'}]",
	})
	w.run(exit.Unproven, "gate").says("needs_review", "vernier review jump --rule motion --accept")
	w.run(exit.Holds, "review", "jump", "--rule", "motion", "--accept", "--reason", "The jump is meant.")
	w.run(exit.Holds, "gate").says("Ran 0 of")
}

func TestTheBoardListensOnLoopbackUntilInterrupted(t *testing.T) {
	w := newWorkspace(t, "", map[string]string{"a.html": "", "vernier.yaml": "checks: {smoke: {}}\nsubjects: [{file: a.html}]"})
	board := exec.CommandContext(t.Context(), w.program, "board", "--port", "0")
	board.Dir = w.dir
	out, err := board.StdoutPipe()
	w.must(err)
	w.must(board.Start())
	line, _ := bufio.NewReader(out).ReadString('\n')
	answer, err := http.Get(regexp.MustCompile(`http://127\.0\.0\.1:\d+/`).FindString(line) + "pulse")
	w.must(err)
	defer func() { _ = answer.Body.Close() }()
	if body, _ := io.ReadAll(answer.Body); !bytes.Contains(body, []byte(`"state":"not_run"`)) {
		t.Errorf("the board says %s", body)
	}
	w.must(board.Process.Signal(os.Interrupt))
	w.must(board.Wait())
}
