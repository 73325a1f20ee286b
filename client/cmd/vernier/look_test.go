package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/exit"
)

func TestPicturesCanBeHadByTheirPaths(t *testing.T) {
	w := served(t, map[string]string{"cart.html": "<h1>$NaN</h1>", "low.html": square(10)})
	var found api.Look
	w.must(json.Unmarshal(w.run(exit.Failed, "look", "cart.html", "--json").stdout.Bytes(), &found))
	var result api.Result
	w.must(json.Unmarshal(w.run(exit.Failed, "check", "contract", "low.html", "--json", "--evidence-paths").stdout.Bytes(), &result))
	for _, picture := range []api.Evidence{*found.Picture, result.Evidence[0]} {
		if picture.Data != nil || !strings.HasPrefix(picture.Path, ".vernier/") || !strings.HasPrefix(w.read(picture.Path), "\x89PNG") {
			t.Errorf("a picture has %d bytes and the path %q", len(picture.Data), picture.Path)
		}
	}
	if w.read(".vernier/.gitignore") != "*\n" {
		t.Error("git is not told to ignore them")
	}
	w.run(exit.Unproven, "look", "low.html", "--step", "click=#absent").says("NO VERDICT", "step_failed")
}

func TestAProjectsOwnClassAndAWholeChecksWaiver(t *testing.T) {
	const project = "classes: {icon: {height: {min: 20, max: 30}}}\n" +
		"checks: {contract: {class: icon}, smoke: {at_ms: 0}, stages: {class: icon}}\nsubjects: [{file: a.html}]"
	small := func(below int) string { return strings.ReplaceAll(square(below), "50vmin", "25vmin") }
	w := served(t, map[string]string{"a.html": small(0), "vernier.yaml": project})
	w.run(exit.Holds, "gate")
	w.run(exit.Holds, "snapshot")
	w.save("vernier.yaml", strings.Replace(project, "max: 30", "max: 35", 1))
	w.run(exit.Failed, "status").says("the max of height went from 30 to 35", "STALE  a  contract  ")
	w.save("vernier.yaml", strings.Replace(project, "{height: {min: 20, max: 30}}", "{height: [20, 30]}", 1))
	w.run(exit.Usage, "status").says("the class icon must give rules a min and a max")
	w.save("vernier.yaml", project)

	w.save("a.html", small(10))
	w.run(exit.Failed, "gate").says("contract/center-y", "contract/rest-center")
	w.run(exit.Holds, "waive", "a", "--rule", "contract", "--owner", "Ada", "--reason", "Redrawn soon.", "--until", "2999-01-01")
	w.run(exit.Holds, "gate").says("1 waived")
	w.save("a.html", small(0))
	w.run(exit.Failed, "gate").says("waiver of contract/* for a is no longer needed")
	w.run(exit.Holds, "waive", "a", "--rule", "contract", "--remove")
	w.run(exit.Holds, "gate")
}
