package main

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/internal/ledgertest"
)

func TestTheBoardsCommandsRecordNothingUntilTheyAreFilledIn(t *testing.T) {
	const project = "checks: {one: {}, two: {limits: {size: {max: 9}}}}\nsubjects: [{file: a b.html, reviews: [visual]}]"
	w := newWorkspace(t, ledgertest.NewService(t).URL, map[string]string{"a b.html": "one.size=12 one.errors=0 two.size=needs_review", "vernier.yaml": project})
	w.run(exit.Failed, "gate")
	w.run(exit.Holds, "snapshot")
	w.must(os.WriteFile(w.path("vernier.yaml"), []byte(strings.Replace(project, ", reviews: [visual]", ", reviews: [text]", 1)), 0o644))
	w.run(exit.Holds, "board", "--out", ".vernier/board.html")
	commands := regexp.MustCompile(`vernier (review|waive|accept) [^"]*--reason [^"]*`).FindAllString(w.read(".vernier/board.html"), -1)
	if len(commands) != 4 {
		t.Fatalf("want a review, a ruling, a waiver and an acceptance, and the board offers %q", commands)
	}
	paste := func(command string) (string, error) {
		shell := exec.CommandContext(t.Context(), "sh", "-c", `"$0"`+strings.TrimPrefix(command, "vernier"), w.program)
		shell.Dir = w.dir
		said, err := shell.CombinedOutput()
		return string(said), err
	}
	for _, command := range commands {
		said, err := paste(command)
		if err == nil || !strings.Contains(said, "--reason") {
			t.Errorf("%s was not refused for its reason: %s", command, said)
		}
	}
	filler := strings.NewReplacer("--owner ''", "--owner Ada", "YYYY-MM-DD", "2999-01-01", "--reason ''", "--reason Seen")
	for _, command := range slices.Backward(commands) {
		said, err := paste(filler.Replace(command))
		if err != nil {
			t.Errorf("%s, filled in: %s", command, said)
		}
	}
	w.run(exit.Holds, "status")
}
