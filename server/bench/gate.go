package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// demoOutcome is what a gate of the demo gallery must say, or its time means nothing.
const demoOutcome = "= 8 approved + 3 failing + 0 unproven;"

// gate times vernier gate on the demo gallery, with the service that it starts for itself.
func (b *bench) gate(ctx context.Context) error {
	run := func(programs string, afresh bool) func() error {
		return func() error { return gateDemo(ctx, programs, filepath.Join(b.scratch, "demo"), afresh) }
	}
	contestants := []func() error{run(b.programs, true), run(b.programs, false)}
	if b.against != "" {
		contestants = append(contestants, run(b.against, true))
	}
	seconds, err := b.medians(contestants...)
	if err != nil {
		return err
	}
	fmt.Printf("\nthe demo gallery's gate: %.1f s; again, with nothing changed, %.2f s\n", seconds[0], seconds[1])
	if b.against != "" {
		fmt.Printf("with the programs in %s: %.1f s, %.1f×\n", b.against, seconds[2], seconds[2]/seconds[0])
	}
	return nil
}

func gateDemo(ctx context.Context, programs, project string, afresh bool) error {
	vernier, err := filepath.Abs(filepath.Join(programs, "vernier"))
	if err == nil && afresh {
		err = errors.Join(os.RemoveAll(project), os.CopyFS(project, os.DirFS("testdata/gallery")))
	}
	if err != nil {
		return err
	}
	command := exec.CommandContext(ctx, vernier, "gate")
	command.Dir = project
	if said, err := command.CombinedOutput(); !bytes.Contains(said, []byte(demoOutcome)) {
		return fmt.Errorf("%s gate (%w) said:\n%s", vernier, err, said)
	}
	return nil
}
