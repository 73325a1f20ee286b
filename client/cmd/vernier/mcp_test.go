package main

import (
	"bytes"
	"encoding/json"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

type toolAnswer struct {
	Text     string
	IsError  bool
	Images   [][]byte
	Progress []float64
}

type toolCase struct {
	name, arguments, says string
	images                int
	isError               bool
}

// callTools gives the list of tools as JSON, and the answers.
func (w workspace) callTools(cases []toolCase) (string, []toolAnswer) {
	var calls []string
	for _, c := range cases {
		name, cancels := strings.CutPrefix(c.name, "cancelled ")
		call, _ := json.Marshal(map[string]any{"name": name, "arguments": json.RawMessage(c.arguments), "cancels": cancels})
		calls = append(calls, string(call))
	}
	script, _ := filepath.Abs("testdata/mcp.mjs")
	node := exec.CommandContext(w.Context(), "node", script, w.program)
	node.Dir, node.Stdin, node.Stderr = w.dir, strings.NewReader("["+strings.Join(calls, ",")+"]"), os.Stderr
	node.Env = append(w.env, "VERNIER_TEST_MODULES="+os.Getenv("VERNIER_TEST_MODULES"))
	printed, err := node.Output()
	w.must(err)
	var answers []toolAnswer
	for line := range bytes.Lines(printed) {
		answers = append(answers, toolAnswer{})
		w.must(json.Unmarshal(line, &answers[len(answers)-1]))
	}
	for i, c := range cases {
		if got := answers[i+1]; !strings.Contains(got.Text, c.says) || len(got.Images) != c.images || got.IsError != c.isError {
			w.Errorf("%s %s gave %d images, isError %t and %q; want %+v", c.name, c.arguments, len(got.Images), got.IsError, got.Text, c)
		}
	}
	return answers[0].Text, answers[1:]
}

func TestAnAgentsTools(t *testing.T) {
	w := newWorkspace(t, "", map[string]string{
		"low.html": square(10), "even.html": square(0), "cart.html": "<h1 id=total>$NaN</h1>", "long.html": `<div style="height: 9000px">Long</div>`,
		"spin.html":    `<div style="animation: a 1s infinite">Spin</div><style>@keyframes a { to { rotate: 1turn } }</style>`,
		"vernier.yaml": "checks: {contract: {}}\nsubjects: [{file: low.html}, {file: even.html}]",
	})
	listed, answers := w.callTools([]toolCase{
		{"look", `{"source": "cart.html", "view": {"device": "phone"}}`, "1. #total  NaN has leaked", 1, false},
		{"cancelled render", `{"source": "spin.html", "duration_ms": 200000, "out": "never.mp4"}`, "AbortError", 0, true},
		{"render", `{"source": "long.html", "view": {"full_page": true}}`, "It was not saved.", 1, false},
		{"render", `{"source": "spin.html", "view": {"width": 64, "height": 64}, "out": "made/spin.webm"}`, "Wrote made/spin.webm.", 0, false},
		{"check", `{"source": "low.html", "check": "contract", "options": {"skip": ["rest-center"]}}`, "contract/center-y  The drawing sits 10 vmin below", 1, false},
		{"measure", `{"source": "cart.html?a=7", "values": {"query": "location.search"}}`, `query = "?a=7"`, 0, false},
		{"compare", `{"a": "low.html", "b": "even.html", "view": {"width": 100, "height": 100}}`, "differing: 1000 pixels", 1, false},
		{"gate", `{}`, "GATE FAILS: 2 subjects = 1 approved + 1 failing", 1, false},
		{"look", `{"source": "cart.html", "veiw": {}}`, "veiw", 0, true},
		{"look", `{}`, "source is not given", 0, true},
	})
	var tools []struct{ Name string }
	w.must(json.Unmarshal([]byte(listed), &tools))
	if len(tools) != 6 || len(listed) > 12_000 {
		t.Errorf("the tools are %v, in %d bytes", tools, len(listed))
	}
	if told := answers[1].Progress; len(told) != 2 || !slices.IsSorted(told) {
		t.Errorf("the progress was %v", told)
	}
	for _, answer := range answers {
		for _, picture := range answer.Images {
			if size, _, err := image.DecodeConfig(bytes.NewReader(picture)); err != nil || max(size.Width, size.Height) > 1568 {
				t.Errorf("an image is %d×%d: %v", size.Width, size.Height, err)
			}
		}
	}
	if _, err := os.Stat(w.path("never.mp4")); err == nil || len(w.read("made/spin.webm")) < 1000 {
		t.Error("the cancelled render left a file, or the other none")
	}
}

func TestAnAgentStaysInItsFolderAndApprovesNothing(t *testing.T) {
	outside := t.TempDir()
	w := served(t, map[string]string{"a.html": square(0), ".git/config": "secret",
		"vernier.yaml": "root: ..\nchecks: {smoke: {}}\nsubjects: [{id: app, url: 'http://localhost/'}]"})
	w.must(os.WriteFile(outside+"/secret.html", []byte("secret"), 0o600))
	w.must(os.Symlink(outside, w.path("link")))
	w.must(os.Symlink(outside+"/new.png", w.path("dangling.png")))
	const away = "is not under the working folder"
	w.callTools([]toolCase{
		{"look", `{"source": "` + outside + `/secret.html"}`, away, 0, true},
		{"measure", `{"source": "link/secret.html"}`, away, 0, true},
		{"compare", `{"a": "a.html", "b": "../x.html"}`, away, 0, true},
		{"render", `{"source": ".git/config"}`, "hidden by a leading dot", 0, true},
		{"render", `{"source": "a.html", "out": "link/new.png"}`, away, 0, true},
		{"render", `{"source": "a.html", "out": "dangling.png"}`, away, 0, true},
		{"render", `{"source": "a.html", "out": "a.mp4", "audio": [{"file": "` + outside + `/secret.html"}]}`, away, 0, true},
		{"check", `{"source": "a.html", "check": "visual", "options": {"baseline": "link/new.png"}}`, away, 0, true},
		{"gate", `{}`, away, 0, true},
		{"render", `{"source": "a.html", "out": "vernier.baselines/a/visual.png"}`, "only a person may approve", 0, true},
		{"render", `{"source": "a.html", "format": "png", "out": "vernier.lock.json"}`, "give it that extension", 0, true},
		{"render", `{"source": "a.html", "format": "download", "out": "a.download"}`, "only the command line", 0, true},
		{"approve", `{}`, "unknown tool", 0, true},
	})
	if left, _ := os.ReadDir(outside); len(left) != 1 {
		t.Errorf("outside there are %v", left)
	}
}
