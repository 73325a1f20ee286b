//go:build linux

package ledger_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/ledgertest"
	"github.com/vernier/vernier/client/ledger"
)

// BenchmarkUnchanged times the built program on a project in which all is current, in the database and in the
// lock file. Each subject is a page of 8 kB with a shared stylesheet, and has 9 checks of 8 rules.
func BenchmarkUnchanged(b *testing.B) {
	program := filepath.Join(b.TempDir(), "vernier")
	build := exec.Command("go", "build", "-o", program, "../cmd/vernier")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	for _, subjects := range []int{135, 1350} {
		b.Run(fmt.Sprintf("%dx9", subjects), func(b *testing.B) {
			p := largeProject(b, subjects)
			// The program also fills the ledger, since a child's peak memory starts from its parent's.
			vernier := func(command string) (peakMB float64) {
				run := exec.Command(program, command, "--server", p.Service.URL)
				run.Dir = p.Dir
				if out, err := run.CombinedOutput(); err != nil {
					b.Fatalf("%s: %v\n%s", command, err, out[max(0, len(out)-1000):])
				}
				return float64(run.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) * 1024 / 1e6
			}
			p.Service.Hook(func(ledgertest.Job, *api.Result) { p.Service.TakeJobs() })
			vernier("gate")
			vernier("snapshot")
			p.Service.Hook(func(job ledgertest.Job, _ *api.Result) { b.Errorf("%s ran again", job.Request.Source.File) })
			for _, command := range []string{"gate", "status"} {
				b.Run(command, func(b *testing.B) {
					var peakMB float64
					for b.Loop() {
						peakMB = max(peakMB, vernier(command))
					}
					b.ReportMetric(peakMB, "peak-MB")
				})
			}
		})
	}
}

func largeProject(b *testing.B, subjects int) *ledgertest.Project {
	project := "subjects: [{glob: '*.html'}]\nchecks:\n"
	for i := range 9 {
		project += fmt.Sprintf("  check-%d: {check: one, view: {width: %d}}\n", i, 300+i)
	}
	p := ledgertest.New(b, files{ledger.ProjectFile: project, "style.css": strings.Repeat("a {}\n", 1000)})
	for i := range 6 {
		p.Service.Rules = append(p.Service.Rules, api.RuleInfo{Rule: fmt.Sprint("center-", i), Unit: "vmin", Limit: api.Limit{Max: new(4.25)}})
	}
	for i := range subjects {
		p.Write(fmt.Sprintf("scene-%d.html", i), fmt.Sprint(styled, i, strings.Repeat(" ", 8000)))
	}
	return p
}
