package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/server"
	"github.com/vernier/vernier/server/servertest"
)

// programs is the folder that holds vernier and vernierd, built as users get them.
var programs string

func TestMain(m *testing.M) {
	var err error
	if programs, err = os.MkdirTemp("", "vernier-programs"); err != nil {
		log.Fatal(err)
	}
	for program, cgo := range map[string]string{".": "0", "../../../server/cmd/vernierd": "1"} {
		build := exec.Command("go", "build", "-o", programs, program)
		build.Env = append(os.Environ(), "CGO_ENABLED="+cgo)
		if out, err := build.CombinedOutput(); err != nil {
			log.Fatalf("building %s: %v\n%s", program, err, out)
		}
	}
	defer func() { _ = os.RemoveAll(programs) }()
	m.Run()
}

// square is a page with a square of 50 vmin, so many vmin below the middle.
func square(below int) string {
	return fmt.Sprintf(`<div style="position: absolute; inset: 0; margin: auto; width: 50vmin; height: 50vmin;
		translate: 0 %dvmin; background: teal"></div>`, below)
}

// workspace is a working folder in which to run vernier.
type workspace struct {
	*testing.T
	dir, program string
	env          []string
}

func newWorkspace(t *testing.T, server string, files map[string]string) workspace {
	t.Helper()
	w := workspace{T: t, dir: t.TempDir(), program: filepath.Join(programs, "vernier")}
	w.env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "VERNIER_") && !strings.HasPrefix(v, "VERNIER_CHROMIUM=")
	})
	w.env = append(w.env, "VERNIER_SERVER="+server)
	for name, text := range files {
		w.must(os.MkdirAll(filepath.Dir(w.path(name)), 0o755))
		w.must(os.WriteFile(w.path(name), []byte(text), 0o755))
	}
	return w
}

func served(t *testing.T, files map[string]string) workspace {
	t.Helper()
	return newWorkspace(t, servertest.Start(t, func(c *server.Config) { c.Limits.Browsers = 2 }), files)
}

func (w workspace) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w workspace) path(name string) string { return filepath.Join(w.dir, name) }

func (w workspace) read(name string) string {
	w.Helper()
	data, err := os.ReadFile(w.path(name))
	w.must(err)
	return string(data)
}

// invocation is one run of vernier.
type invocation struct {
	*testing.T
	cmd            *exec.Cmd
	stdout, stderr bytes.Buffer
}

func (w workspace) start(args ...string) *invocation {
	w.Helper()
	i := &invocation{T: w.T, cmd: exec.CommandContext(w.Context(), w.program, args...)}
	i.cmd.Dir, i.cmd.Env, i.cmd.Stdout, i.cmd.Stderr = w.dir, w.env, &i.stdout, &i.stderr
	w.must(i.cmd.Start())
	return i
}

func (w workspace) run(want exit.Code, args ...string) *invocation {
	w.Helper()
	return w.start(args...).exits(want)
}

func (i *invocation) exits(want exit.Code) *invocation {
	i.Helper()
	if err := i.cmd.Wait(); i.cmd.ProcessState.ExitCode() != int(want) {
		i.Fatalf("%q ended with %v, want %v\n%s%s", i.cmd.Args[1:], err, want, &i.stdout, &i.stderr)
	}
	return i
}

func (i *invocation) lines() []string {
	return strings.Split(strings.TrimSpace(i.stdout.String()), "\n")
}

func (i *invocation) says(texts ...string) *invocation {
	i.Helper()
	for _, text := range texts {
		if all := i.stdout.String() + i.stderr.String(); !strings.Contains(all, text) {
			i.Errorf("%q did not say %q:\n%s", i.cmd.Args[1:], text, all)
		}
	}
	return i
}

func (i *invocation) endsWith(tally string) {
	i.Helper()
	if lines := i.lines(); lines[len(lines)-1] != tally {
		i.Errorf("the last line should be %q:\n%s%s", tally, &i.stdout, &i.stderr)
	}
}
