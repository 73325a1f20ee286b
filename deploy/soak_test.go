//go:build soak

package deploy_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/vernier/vernier/client/api"
)

var (
	jobs     = flag.Int("jobs", 1000, "how many jobs the soak sends")
	callers  = flag.Int("callers", 40, "how many callers send them")
	only     = flag.String("only", "", "send only jobs of this `kind`, and make no fault from outside")
	profiles = flag.String("profiles", "../out/soak", "the `folder` for a heap profile of each quarter")
)

const (
	browsers  = 2
	diskBytes = 256 << 20
	openFiles = 256
	// mostSends bounds how often one job is sent again after answers that a fault explains.
	mostSends = 10
)

// soak is one run. Every job ends in exactly one of the counts right, wrong and lost.
type soak struct {
	*service
	t       *testing.T
	disk    string // the service's TMPDIR, as this process reaches it
	mix     []kind
	files   []filesOfSquare
	outside outside

	right, wrong, lost         atomic.Int64
	unavailable, browsersTwice atomic.Int64 // answers after which a job was sent again
	samples                    []sample
	mostBrowsers               int
}

func TestSoak(t *testing.T) {
	building := cpuSeconds(syscall.RUSAGE_CHILDREN)
	// The queue is shorter than the line of callers, so some are told to come again. The cap makes a crash quick.
	s := &soak{t: t, service: startConfined(t, "--browsers", "2", "--queue", "32", "--max-memory-bytes", "805306368", "--upload-wait-ms", "5000")}
	s.disk, s.mix = fmt.Sprintf("/proc/%d/root%s", s.process.Pid, s.dir), mixOf(t, *only)
	s.outside.ended = map[string][]time.Time{}
	s.makeFiles()
	started := time.Now()
	var rests [4]rest
	for quarter := range rests {
		s.send(quarter**jobs/4, (quarter+1)**jobs/4)
		rests[quarter] = s.rest(quarter)
		t.Logf("after %d jobs and %.0f s: %s", s.ended(), time.Since(started).Seconds(), rests[quarter])
	}
	t.Logf("%d jobs from %d callers in %.0f s: %d right, %d wrong, %d lost",
		*jobs, *callers, time.Since(started).Seconds(), s.right.Load(), s.wrong.Load(), s.lost.Load())
	t.Logf("faults from outside: %s", &s.outside)
	t.Logf("%.0f jobs run again, %.0f browsers replaced, at most %d at once; jobs sent again: %d after unavailable, %d after browser_crashed",
		s.metric(t, "vernier_jobs_retried_total"), s.metric(t, "vernier_browser_restarts_total"), s.mostBrowsers, s.unavailable.Load(), s.browsersTwice.Load())
	if s.mostBrowsers != browsers {
		t.Errorf("want %d browsers at once", browsers)
	}
	judgeMemory(t, s.samples, rests)

	_ = s.process.Signal(syscall.SIGTERM)
	must(t, s.exit())
	t.Logf("CPU: %.1f s in the service and its children, %.1f s in the callers",
		cpuSeconds(syscall.RUSAGE_CHILDREN)-building, cpuSeconds(syscall.RUSAGE_SELF))
}

func cpuSeconds(whose int) float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(whose, &usage) // it fails only for an unknown whose
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}

// startConfined runs the service as process 1, with few open files and a small disk that only it has mounted.
func startConfined(t *testing.T, flags ...string) *service {
	cmd := exec.Command("sh", "-ec", fmt.Sprintf(`mount -t proc proc /proc; mount -t tmpfs -o size=%d disk "$TMPDIR"; ulimit -n %d
		GODEBUG=memprofilerate=32768 exec "$0" "$@"`, diskBytes, openFiles), vernierd)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWPID | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	return startCommand(t, cmd, t.TempDir(), flags...)
}

func (s *soak) ended() int { return int(s.right.Load() + s.wrong.Load() + s.lost.Load()) }

// send has the jobs from first up to end done, and meanwhile makes faults and takes samples.
func (s *soak) send(first, end int) {
	var taken atomic.Int64
	next := func() int { return first + int(taken.Add(1)) - 1 }
	var calls sync.WaitGroup
	defer calls.Wait()
	for range *callers {
		calls.Go(func() {
			for n := next(); n < end; n = next() {
				s.do(n)
			}
		})
	}
	for ; s.ended() < end; time.Sleep(250 * time.Millisecond) {
		s.samples = append(s.samples, s.sample(s.ended()))
		if living := s.browserGroups(); len(living) > s.mostBrowsers {
			// One pass over /proc can see a browser and its successor. Two passes that agree cannot.
			again := s.browserGroups()
			s.mostBrowsers = max(s.mostBrowsers, len(slices.DeleteFunc(living, func(group int) bool { return !slices.Contains(again, group) })))
		}
		if *only == "" {
			s.makeDueFaults()
		}
	}
}

// do sends a job until it has an answer that no fault from outside explains, and counts that.
func (s *soak) do(n int) {
	ctx, cancel := context.WithTimeout(s.t.Context(), 5*time.Minute)
	defer cancel()
	which := s.mix[n%len(s.mix)]
	var err error
	for range mostSends {
		sent := time.Now()
		if err = which.ask(s, ctx, n); !s.explained(err, sent) {
			break
		}
		time.Sleep(time.Second)
	}
	switch _, isWrong := errors.AsType[wrong](err); {
	case err == nil:
		s.right.Add(1)
	case isWrong:
		s.t.Errorf("job %d (%s) is wrong: %v", n, which.name, err)
		s.wrong.Add(1)
	default:
		s.t.Errorf("job %d (%s) is lost: %v", n, which.name, err)
		s.lost.Add(1)
	}
}

// explained says that an answer asks for the job again, and names a fault that was really made while it was out.
func (s *soak) explained(err error, sent time.Time) bool {
	made := func(name string) int { return s.outside.madeSince(name, sent.Add(-time.Second)) } // the service may meet a fault a moment late
	is := func(code api.Code, says string) bool { return err != nil && wantProblem(err, code, says) == nil }
	switch {
	case is(api.Unavailable, "no room on the disk") && made(diskFilled) > 0,
		is(api.Unavailable, "temporary folder") && made(folderRemoved) > 0,
		is(api.Unavailable, "media worker was killed") && made(workersKilled) > 1:
		s.unavailable.Add(1)
	case is(api.BrowserCrashed, "") && made(browserKilled)+made(diskFilled)+made(folderRemoved) > 1:
		s.browsersTwice.Add(1)
	default:
		return false
	}
	return true
}

// rest waits until the service is idle, and wants nothing left of its jobs.
func (s *soak) rest(quarter int) rest {
	eventually(s.t, "no job holds a slot", func() bool { return s.metric(s.t, "vernier_slots_busy ") == 0 })
	var folders []string
	defer func() {
		if s.t.Failed() {
			s.t.Logf("at rest there are the folders %q and %d zombies", folders, s.zombies())
		}
	}()
	eventually(s.t, "only the living browsers have files and processes", func() bool {
		folders, _ = filepath.Glob(s.disk + "/*/*-*")
		return len(folders) == browsers && len(s.browserGroups()) == browsers && s.zombies() == 0
	})
	must(s.t, os.MkdirAll(*profiles, 0o755))
	http.DefaultClient.CloseIdleConnections() // each holds buffers in the service
	goHeap := math.Inf(1)
	for range 3 { // writing a profile may set off a collection, which finds its buffers alive
		must(s.t, os.WriteFile(filepath.Join(*profiles, fmt.Sprintf("heap-%d.pprof", quarter+1)), s.get(s.t, "/debug/heap"), 0o644))
		goHeap = min(goHeap, s.metric(s.t, "go_gc_heap_live_bytes"))
	}
	return rest{
		goHeap: goHeap / (1 << 20), cHeap: s.metric(s.t, "vernier_c_heap_bytes") / (1 << 20),
		resident: s.sample(0).service, goroutines: int(s.metric(s.t, "go_goroutines")), files: s.openFiles(),
	}
}

// browserGroups gives the process group of each of the service's browsers.
func (s *service) browserGroups() []int {
	groups := map[int]bool{}
	for pid, command := range s.processes() {
		if group, err := syscall.Getpgid(pid); err == nil && strings.Contains(command, "--user-data-dir="+s.dir) {
			groups[group] = true
		}
	}
	return slices.Collect(maps.Keys(groups))
}

func (s *service) zombies() (count int) {
	statuses, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range statuses {
		if status, _ := os.ReadFile(path); strings.Contains(string(status), fmt.Sprintf(") Z %d ", s.process.Pid)) {
			count++
		}
	}
	return count
}
