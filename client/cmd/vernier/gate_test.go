package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/internal/ledgertest"
	"github.com/vernier/vernier/client/ledger"
)

// These tests need checks that end on cue, so they use the ledger's stand-in.

func cued(t *testing.T, pages map[string]string) (workspace, *ledgertest.Service) {
	service, files := ledgertest.NewService(t), map[string]string{"vernier.yaml": ledgertest.TwoChecks}
	maps.Copy(files, pages)
	return newWorkspace(t, service.URL, files), service
}

func TestAKilledGateLosesNothingAndResumes(t *testing.T) {
	for _, signal := range []os.Signal{os.Kill, os.Interrupt} {
		w, service := cued(t, fivePages)
		var arrived atomic.Int32
		held := make(chan struct{})
		service.Hook(func(ledgertest.Job, *api.Result) {
			if arrived.Add(1) == 5 {
				close(held)
				<-t.Context().Done()
			}
		})
		gate := w.start("gate", "--jobs", "1")
		<-held
		w.env = append(w.env, "VERNIER_SERVER=") // only the locks are asked
		w.run(exit.Holds, "now").says(fmt.Sprintf("running: gate (process %d): 4 of 10 done", gate.cmd.Process.Pid))
		w.must(gate.cmd.Process.Signal(signal))
		if gate.cmd.Wait() == nil || strings.Contains(gate.stdout.String(), "GATE HOLDS") {
			t.Errorf("after %v the gate held: %s", signal, &gate.stdout)
		}
		w.run(exit.Holds, "now", "--json").says(`"state":"idle"`)
		w.run(exit.Unproven, "status").says("4 pass", "6 not run")
		w.run(exit.Holds, "gate", "--server", service.URL)
		if arrived.Load() != 5+6 {
			t.Errorf("the second gate ran %d checks, want 6", arrived.Load()-5)
		}
	}
}

func TestTwoGatesAtOnce(t *testing.T) {
	pages := map[string]string{"low.html": "two.size=1"}
	for i := range 29 {
		pages[fmt.Sprint(i, ".html")] = fmt.Sprint(i)
	}
	w, service := cued(t, pages)
	var arrived atomic.Int32
	both := make(chan struct{})
	service.Hook(func(ledgertest.Job, *api.Result) {
		if arrived.Add(1) == 3 { // one gate has only two out
			close(both)
		}
		<-both
	})
	const tally = "GATE FAILS: 30 subjects = 29 approved + 1 failing + 0 unproven; " +
		"60 cells = 59 pass + 1 fail + 0 no verdict + 0 not applicable + 0 stale + 0 not run + 0 waived"
	for _, gate := range []*invocation{w.start("gate", "--jobs", "2"), w.start("gate", "--jobs", "2")} {
		gate.exits(exit.Failed).endsWith(tally)
	}
	w.run(exit.Failed, "gate").says("Ran 0 of").endsWith(tally)
}

func TestAPassSaysWhatItLeftUnexamined(t *testing.T) {
	pages := map[string]string{}
	for i := range 12 {
		pages[fmt.Sprintf("p%02d.html", i)] = ""
	}
	w, service := cued(t, pages)
	w.run(exit.Holds, "gate")
	w.run(exit.Holds, "snapshot")
	service.Hook(func(job ledgertest.Job, result *api.Result) {
		if job.Check == "two" {
			result.Readings[0].Unexamined, result.Readings[0].LeftOut = 3, "3 controls past max_controls"
		}
	})
	const first, last = "pass  p00  two  not examined: 3 controls past max_controls", "pass  p11  two  not examined: 3 controls"
	w.run(exit.Holds, "gate", "--all").says(first, "GATE HOLDS")
	w.run(exit.Holds, "snapshot")
	w.must(os.RemoveAll(w.path(".vernier")))
	status := w.run(exit.Holds, "status").says(first, "… and 2 more cells only partly examined", "0 waived; 12 cells only partly examined")
	if len(status.lines()) != 12 {
		t.Errorf("want ten cells, the count of the rest and the tally:\n%s", &status.stdout)
	}
	w.run(exit.Holds, "status", "--verbose").says(first, last, "pass  p11  one\n")
	w.run(exit.Holds, "status", "--json").says(`"partly_examined":12`, `"unexamined":"not examined: 3 controls past max_controls"`)
}

// asReader runs vernier with no right to write in the workspace. Root may write anywhere, so it becomes another user.
func (w workspace) asReader(want exit.Code, args ...string) *invocation {
	w.Helper()
	i := &invocation{T: w.T, cmd: exec.CommandContext(w.Context(), w.program, args...)}
	i.cmd.Dir, i.cmd.Env, i.cmd.Stdout, i.cmd.Stderr = w.dir, w.env, &i.stdout, &i.stderr
	if os.Getuid() == 0 {
		const nobody = 65534
		i.cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		w.must(cmp.Or(os.Chmod(programs, 0o755), os.Chmod(filepath.Dir(w.dir), 0o755)))
	}
	w.must(exec.Command("chmod", "-R", "a+rX,a-w", w.dir).Run())
	defer func() { w.must(exec.Command("chmod", "-R", "u+w", w.dir).Run()) }()
	w.must(i.cmd.Start())
	return i.exits(want)
}

func TestStatusReadsAReadOnlyCheckout(t *testing.T) {
	w, service := cued(t, map[string]string{"a.html": ""})
	w.run(exit.Holds, "gate")
	w.run(exit.Holds, "snapshot")
	w.must(os.RemoveAll(w.path(".vernier")))
	w.asReader(exit.Holds, "status").says("GATE HOLDS")
	w.asReader(exit.Holds, "snapshot", "--verify")
	w.asReader(exit.CouldNotRun, "gate").says(".vernier cannot be written", "vernier status")

	// What only the database knows counts too, also while it is still in the log of a command that holds it open.
	service.Hook(func(_ ledgertest.Job, result *api.Result) { ledgertest.Set(result, "size", "11") })
	w.run(exit.Failed, "gate", "--all", "--check", "one")
	w.asReader(exit.Failed, "status").says("1 pass + 1 fail")
	held, err := ledger.Open(w.dir)
	w.must(err)
	defer func() { _ = held.Close() }()
	w.run(exit.Failed, "gate", "--all")
	w.asReader(exit.Failed, "status").says("0 pass + 2 fail")
	w.must(os.Remove(w.path(".vernier/open.lock"))) // which a reader cannot make again
	w.asReader(exit.Failed, "status").says("0 pass + 2 fail")
}

// A limit of 0 on the size of files fails every write, as a full disk does.
func TestAFullDiskIsNotTakenForDamage(t *testing.T) {
	w, _ := cued(t, map[string]string{"a.html": "one.size=11"})
	full := w
	full.program = w.path("full.sh")
	w.must(os.WriteFile(full.program, fmt.Appendf(nil, "#!/bin/sh\nulimit -f 0\nexec %q \"$@\"\n", w.program), 0o755))
	for _, status := range []exit.Code{exit.Unproven, exit.Failed} {
		gate := full.run(exit.CouldNotRun, "gate").says("free some space")
		if strings.Contains(gate.stderr.String(), "move") {
			t.Errorf("it advises throwing the records away: %s", &gate.stderr)
		}
		full.run(status, "status")
		w.run(exit.Failed, "gate")
	}
	if got := w.read(".vernier/.gitignore"); got != "*\n" {
		t.Errorf("git is told to ignore %q", got)
	}
}

func TestShardsFromOtherMachines(t *testing.T) {
	w, service := cued(t, fivePages)
	var reports []string
	for _, shard := range []string{"1/2", "2/2"} {
		other, _ := cued(t, fivePages)
		other.run(exit.Holds, "gate", "--shard", shard, "--server", service.URL).says("partial run of 5 cells")
		other.run(exit.Holds, "snapshot", "--out", "shard.json")
		reports = append(reports, other.path("shard.json"))
	}
	w.run(exit.Holds, "snapshot", reports[0])
	w.run(exit.Unproven, "status").says("5 pass", "5 not run")
	w.run(exit.Holds, "snapshot", "--merge", reports[1])
	w.run(exit.Holds, "status")
	w.run(exit.Usage, "gate", "--shard", "0/2").says("from 1 to N")
}

func TestDecisionsAsPeopleTypeThem(t *testing.T) {
	w, _ := cued(t, map[string]string{"a.html": "one.size=11", "b.html": "size=11"})
	w.run(exit.Failed, "gate")
	terms := []string{"--owner", "Ada", "--reason", "Soon.", "--until", "2999-01-01"}
	for _, rule := range [][]string{{"--rule", "one/size"}, {"one/size"}, {"one", "size"}, {"--rule", "size"}, {"--check", "one", "--rule", "size"}} {
		w.run(exit.Holds, append(append([]string{"waive", "a.html"}, rule...), terms...)...)
		w.stands(exit.Failed, "a approved one:waived two:pass; b failing one:fail two:fail")
		w.run(exit.Holds, append([]string{"waive", "a", "--remove"}, rule...)...)
	}
	w.run(exit.Usage, append([]string{"waive", "b", "--rule", "size"}, terms...)...).says("write one/size or two/size")
	w.run(exit.Usage, append([]string{"waive", "a"}, terms...)...).says("--rule CHECK/RULE")
	w.run(exit.Usage, "waive", "a", "--rule", "size", "--owner", "Ada", "--reason", "Soon.").says("--until")
	w.run(exit.Usage, "waive", "a", "--rule", "size", "--owner", "Ada", "--reason", "Soon.", "--expires", "soon").says("YYYY-MM-DD")

	w.run(exit.Holds, "debt", "--reason", "From before the gate.").says("Recorded 3 ceilings")
	w.run(exit.Holds, "gate")
	w.run(exit.Usage, "review", "a", "--reason", "Fine.").says("--accept")
	w.run(exit.Holds, "review", "a", "--kind", "text", "--verdict", "object", "--model", "critic-1", "--reason", "A typo.")
	w.run(exit.Failed, "status").says("the model critic-1 objected: A typo.")

	w.must(os.Remove(w.path("a.html")))
	w.run(exit.Failed, "gate").says("for a: the subject is gone")
	w.run(exit.Holds, "accept", "--reason", "Retired.")
	w.run(exit.Holds, "gate")
	w.save("vernier.lock.json", "<<<<<<< HEAD\n")
	w.run(exit.Usage, "snapshot").says("vernier.lock.json:1: a merge")
}

func TestChecklist(t *testing.T) {
	const (
		proven   = "\ufeff- [x] A page. Proof: `test -f a.html`\r\n"
		unproven = "- [x] Approved. Proof: `vernier status`\n- [ ] Liked.\n"
		conflict = "- [x] Two. Proof: `ls b.html`\n"
	)
	w, _ := cued(t, map[string]string{"a.html": "", "1.md": proven, "3.md": proven + unproven, "4.md": proven + unproven + conflict, "0.md": "# Nothing"})
	w.env = append(w.env, "PATH=/usr/bin:/bin")
	w.run(exit.Holds, "checklist", "1.md")
	w.run(exit.Unproven, "checklist", "3.md").says("GATE UNPROVEN")
	w.run(exit.Failed, "checklist", "4.md").says("CONFLICT  4.md:4  Two.").endsWith("4 items = 1 proven + 1 conflict + 0 open + 2 not evaluated")
	w.run(exit.Usage, "checklist", "0.md").says("has no items")
}

func TestNowAsksTheServiceToo(t *testing.T) {
	w := served(t, map[string]string{"hangs.html": "<script>for (;;);</script>"})
	w.run(exit.Holds, "now").says("idle: the service has no jobs")
	job := w.start("render", "hangs.html", "--timeout-ms", "60000")
	for polls := 0; !strings.Contains(w.run(exit.Holds, "now").stdout.String(), "on the service: /v1/render"); polls++ {
		if polls == 2000 {
			t.Fatalf("the job never showed: %s", &job.stderr)
		}
	}
	w.must(job.cmd.Process.Kill())
	_ = job.cmd.Wait()
	newWorkspace(t, "", nil).run(exit.Unproven, "now").says("could not tell")
}
