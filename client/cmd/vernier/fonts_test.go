package main

import (
	"os"
	"testing"

	"github.com/vernier/vernier/client/internal/exit"
)

func TestBaselinesGetAPrivateServiceWithPinnedFonts(t *testing.T) {
	const subjects = "\nsubjects: [{file: p.html}]\n"
	w := newWorkspace(t, "", map[string]string{"p.html": "", "vernierd": "#!/bin/sh\necho \"fonts: [$VERNIER_FONTS]\" >&2"})
	program, err := os.ReadFile(w.program)
	w.must(err)
	w.program = w.path("vernier")
	w.must(os.WriteFile(w.program, program, 0o755))

	w.run(exit.CouldNotRun, "check", "smoke", "p.html").says("fonts: []")
	w.run(exit.CouldNotRun, "check", "smoke,visual", "p.html").says("fonts: [pinned]")
	w.save("vernier.yaml", "checks: {smoke: {}}"+subjects)
	w.run(exit.CouldNotRun, "gate").says("fonts: [system]")
	w.save("vernier.yaml", "checks: {smoke: {}, looks: {check: visual}}"+subjects)
	w.run(exit.CouldNotRun, "gate", "--check", "smoke").says("fonts: [pinned]")
	w.run(exit.CouldNotRun, "doctor").says("fonts: [pinned]")
	w.env = append(w.env, "VERNIER_FONTS=system")
	w.run(exit.CouldNotRun, "gate").says("fonts: [system]")
}
