package deploy_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/vernier/vernier/client/ledger"
)

// pipelineJob is as much of a job as says what it runs and keeps. Steps are GitHub's, and the rest GitLab's.
type pipelineJob struct {
	Steps []struct {
		Run, Uses string
		With      struct{ Path string }
	}
	Script    []string
	Artifacts struct{ Paths []string }
}

func readPipeline(t *testing.T, name string) (gate, verdict pipelineJob) {
	type jobs struct{ Gate, Verdict pipelineJob }
	var file struct {
		GitHub *jobs `yaml:"jobs"`
		GitLab jobs  `yaml:",inline"`
	}
	text, err := os.ReadFile(filepath.Join("ci", name))
	must(t, err)
	must(t, yaml.Unmarshal(text, &file))
	if file.GitHub != nil {
		return file.GitHub.Gate, file.GitHub.Verdict
	}
	return file.GitLab.Gate, file.GitLab.Verdict
}

// script is the job's own vernier commands, and then a copy of its artefacts to $ARTEFACTS. It exits as those commands did.
func (j pipelineJob) script() string {
	lines, kept := j.Script, j.Artifacts.Paths
	for _, step := range j.Steps {
		lines = append(lines, step.Run)
		if strings.Contains(step.Uses, "upload-artifact") {
			kept = append(kept, strings.Fields(step.With.Path)...)
		}
	}
	var commands []string
	for _, line := range lines {
		if strings.HasPrefix(line, "vernier ") {
			commands = append(commands, line)
		}
	}
	return fmt.Sprintf("%s\ncode=$?\ncp -R %s \"$ARTEFACTS\" 2>/dev/null\nexit $code", strings.Join(commands, " && "), strings.Join(kept, " "))
}

// Each job has a fresh checkout and the artefacts of those before it. Containers and networks are not tried.
func TestPipelinesGateAnApplication(t *testing.T) {
	live := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, "<!doctype html><h1>Live</h1>") }))
	defer live.Close()
	project := fmt.Sprintf(`subjects:
  - {id: shop, site: dist, spa: true, routes: [/, /pricing], view: {width: 120, height: 60}, checks: {visual: {}}}
  - {id: live, url: %q, view: {width: 120, height: 60}, checks: {smoke: {}}}`, live.URL)
	environment := append(os.Environ(), "PATH="+filepath.Dir(build(t, "..", "client/cmd/vernier"))+":"+os.Getenv("PATH"),
		"VERNIER_SERVER="+start(t, t.TempDir(), "--browsers", "1", "--allow", "loopback", "--fonts", "pinned").url, "VERNIER_TOKEN="+token)
	shell := func(dir, script string, variables ...string) (int, string) {
		cmd := exec.CommandContext(t.Context(), "sh", "-c", script)
		cmd.Dir, cmd.Env = dir, append(variables, environment...)
		out, _ := cmd.CombinedOutput()
		return cmd.ProcessState.ExitCode(), string(out)
	}
	for _, name := range []string{"github-actions.yml", "gitlab-ci.yml"} {
		gate, verdict := readPipeline(t, name)
		repository := newApplication(t, project)
		checkout := func() string {
			dir := t.TempDir()
			must(t, os.CopyFS(dir, os.DirFS(repository)))
			return dir
		}
		pipeline := func(wantCode int, want string) (artefacts string) {
			merging, artefacts := checkout(), t.TempDir()
			for _, shard := range []string{"1", "2"} {
				_, out := shell(checkout(), gate.script(), "ARTEFACTS="+merging, "SHARD="+shard, "SHARDS=2", "CI_NODE_INDEX="+shard, "CI_NODE_TOTAL=2")
				t.Log(out)
			}
			if code, out := shell(merging, verdict.script(), "ARTEFACTS="+artefacts); code != wantCode || !strings.Contains(out, want) {
				t.Fatalf("the verdict of %s exited with %d, want %d and %q:\n%s", name, code, wantCode, want, out)
			}
			return artefacts
		}
		artefacts := pipeline(3, "3 cells = 1 pass + 0 fail + 2 no verdict")
		if code, out := shell(repository, `vernier approve --all --from "$KEPT/screenshots" && rm -rf .vernier`, "KEPT="+artefacts); code != 0 {
			t.Fatalf("approving from the artefact of %s: %s", name, out)
		}
		pipeline(0, "GATE HOLDS")
	}
}

func newApplication(t *testing.T, project string) string {
	dir := t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, "dist"), 0o700))
	must(t, os.WriteFile(filepath.Join(dir, "dist/index.html"), []byte(`<!doctype html><script>document.write(location.pathname)</script>`), 0o600))
	must(t, os.WriteFile(filepath.Join(dir, ledger.ProjectFile), []byte(project), 0o600))
	return dir
}

func TestThePipelinesProjectHasThreeRoutesInFourViews(t *testing.T) {
	text, err := os.ReadFile("ci/vernier.yaml")
	must(t, err)
	project, err := ledger.ReadProject(newApplication(t, string(text)))
	must(t, err)
	if len(project.Subjects) != 12 || project.Subjects[0].Check("visual") == nil {
		t.Errorf("got %+v", project.Subjects)
	}
}
