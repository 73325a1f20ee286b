package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"golang.org/x/sys/unix"

	"github.com/vernier/vernier/client/api"
)

// startPool fails the test if a process or a file outlives the pool.
func startPool(t *testing.T, browsers, queue int, changes ...func(*PoolConfig)) *Pool {
	t.Helper()
	path, err := Find()
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	config := PoolConfig{Config: Config{Path: path, Dir: dir}, Browsers: browsers, Queue: queue}
	for _, change := range changes {
		change(&config)
	}
	pool, err := NewPool(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		pool.Close()
		if left := runningProfiles(dir); len(left) > 0 {
			t.Errorf("still running: %v", left)
		}
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("still on disk: %v", left)
		}
	})
	return pool
}

// runningProfiles asks the kernel, not the pool, which browsers under dir have a process.
func runningProfiles(dir string) []string {
	profile := regexp.MustCompile(regexp.QuoteMeta(dir) + `/browser-\d+`)
	commands, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	var found []string
	for _, path := range commands {
		command, _ := os.ReadFile(path)
		found = append(found, profile.FindAllString(string(command), 1)...)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func borrow(t *testing.T, pool *Pool, compositor string) (*Lease, *Browser) {
	t.Helper()
	lease, err := pool.Acquire(t.Context(), compositor)
	if err != nil {
		t.Fatal(err)
	}
	b, err := lease.Browser(t.Context(), compositor)
	if err == nil {
		_, err = Call(t.Context(), b.Session, cdpbrowser.GetVersion, cdp.Empty{})
	}
	if err != nil {
		lease.Release()
		t.Fatal(err)
	}
	return lease, b
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for end := time.Now().Add(30 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatalf("never happened: %s", what)
		}
	}
}

func idle(pool *Pool, count int) func() bool {
	return func() bool {
		pool.mu.Lock()
		defer pool.mu.Unlock()
		return len(pool.idle) == count
	}
}

func TestCountIsNeverExceeded(t *testing.T) {
	pool := startPool(t, 2, 8, func(c *PoolConfig) { c.RecycleJobs = 1 })
	eventually(t, "both slots are idle", idle(pool, 2))
	most := len(runningProfiles(pool.config.Dir))
	var jobs sync.WaitGroup
	for i := range 6 {
		jobs.Go(func() {
			lease, err := pool.Acquire(t.Context(), api.CompositorGL)
			if err != nil {
				t.Error(err)
				return
			}
			defer lease.Release()
			if _, err := lease.Browser(t.Context(), []string{api.CompositorGL, api.CompositorSoftware}[i%2]); err != nil {
				t.Error(err)
			}
			if i%3 == 0 {
				lease.Abort()
			}
		})
	}
	finished := make(chan struct{})
	go func() { jobs.Wait(); close(finished) }()
	for running := true; running; {
		// One pass over /proc takes time, and can see a browser and its successor. Two passes that agree cannot.
		before, after := runningProfiles(pool.config.Dir), runningProfiles(pool.config.Dir)
		most = max(most, len(slices.DeleteFunc(before, func(p string) bool { return !slices.Contains(after, p) })))
		select {
		case <-finished:
			running = false
		case <-time.After(10 * time.Millisecond):
		}
	}
	if most != 2 {
		t.Errorf("at most %d browsers ran at once, want 2", most)
	}
}

func TestQueueIsFirstComeAndBounded(t *testing.T) {
	pool := startPool(t, 1, 4)
	holder, _ := borrow(t, pool, api.CompositorGL)
	var served []int
	var jobs sync.WaitGroup
	impatient, leave := context.WithCancel(t.Context())
	for i, ctx := range []context.Context{t.Context(), impatient, t.Context(), t.Context()} {
		jobs.Go(func() {
			if lease, err := pool.Acquire(ctx, api.CompositorGL); err == nil {
				served = append(served, i)
				lease.Release()
			}
		})
		eventually(t, "the job queues", func() bool { return pool.Load().Queued == i+1 })
	}
	soon, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	_, err := pool.Acquire(soon, api.CompositorGL)
	if problem, ok := errors.AsType[*api.Problem](err); !ok || problem.Code != api.Busy {
		t.Errorf("a fifth job got %v, want busy", err)
	}
	leave()
	eventually(t, "a cancelled job leaves the queue", func() bool { return pool.Load().Queued == 3 })
	holder.Release()
	jobs.Wait()
	if !slices.Equal(served, []int{0, 2, 3}) || pool.Load() != (Load{}) {
		t.Errorf("served %v and left %+v, want 0, 2, 3 and nothing", served, pool.Load())
	}
}

func TestAllSlotsAreTakenInTurn(t *testing.T) {
	pool := startPool(t, 2, 8)
	holder, _ := borrow(t, pool, api.CompositorGL)
	eventually(t, "the other slot is idle", idle(pool, 1))

	// A job behind one that wants every slot waits, though a slot is idle, until that one gives up.
	impatient, leave := context.WithCancel(t.Context())
	var jobs sync.WaitGroup
	served := make(chan string, 4)
	ask := func(ctx context.Context, name string, acquire func(context.Context, string) (*Lease, error)) {
		queued := pool.Load().Queued
		jobs.Go(func() {
			if lease, err := acquire(ctx, api.CompositorGL); err == nil {
				served <- fmt.Sprint(name, " beside ", pool.Load().Running-1)
				lease.Release()
			}
		})
		eventually(t, name+" queues", func() bool { return pool.Load().Queued == queued+1 })
	}
	ask(impatient, "impatient", pool.AcquireAll)
	ask(t.Context(), "small", pool.Acquire)
	leave()
	jobs.Wait()

	ask(t.Context(), "first", pool.AcquireAll)
	ask(t.Context(), "second", pool.AcquireAll)
	ask(t.Context(), "last", pool.Acquire)
	holder.Release()
	jobs.Wait()
	got := []string{<-served, <-served, <-served, <-served}
	if want := []string{"small beside 1", "first beside 0", "second beside 0", "last beside 0"}; !slices.Equal(got, want) || pool.Load() != (Load{}) {
		t.Errorf("served %q and left %+v, want %q and nothing", got, pool.Load(), want)
	}
}

func TestSlotKeepsItsCompositor(t *testing.T) {
	pool := startPool(t, 2, 0)
	lease, software := borrow(t, pool, api.CompositorSoftware)
	lease.Release()
	eventually(t, "both slots are idle", idle(pool, 2))
	lease, again := borrow(t, pool, api.CompositorSoftware)
	lease.Release()
	if again != software || software.Compositor != api.CompositorSoftware {
		t.Error("a job was not given the idle browser that had its compositor")
	}
}

func TestUnsoundBrowserIsReplacedBeforeTheNextJob(t *testing.T) {
	pool := startPool(t, 1, 0)
	for name, spoil := range map[string]func(*Browser) error{
		"killed": func(b *Browser) error { return syscall.Kill(-b.process.Process.Pid, syscall.SIGKILL) },
		"frozen": func(b *Browser) error { return syscall.Kill(-b.process.Process.Pid, syscall.SIGSTOP) },
		"left with a context": func(b *Browser) error {
			_, err := Call(t.Context(), b.Session, target.CreateBrowserContext, target.CreateBrowserContextParams{})
			return err
		},
	} {
		lease, spoilt := borrow(t, pool, api.CompositorGL)
		if err := spoil(spoilt); err != nil {
			t.Error(name, err)
		}
		lease.Release()
		eventually(t, "the slot is ready again", idle(pool, 1))
		if running := runningProfiles(pool.config.Dir); len(running) != 1 || running[0] == spoilt.profileDir {
			t.Errorf("%s: running %v, want one new browser", name, running)
		}
	}

	lease, b := borrow(t, pool, api.CompositorGL)
	lease.Release()
	eventually(t, "the slot is idle", idle(pool, 1))
	b.kill()
	eventually(t, "a browser that died while idle is replaced", func() bool {
		running := runningProfiles(pool.config.Dir)
		return len(running) == 1 && running[0] != b.profileDir
	})
}

func TestSpareTabIsGivenOnceAndOnlyAlive(t *testing.T) {
	pool := startPool(t, 1, 0)
	lease, b := borrow(t, pool, api.CompositorGL)
	spare := b.TakeSpare(t.Context())
	if again := b.TakeSpare(t.Context()); spare == nil || again != nil {
		t.Fatalf("a ready browser gave %v, and then %v", spare, again)
	}
	spare.Tab.Close()
	_ = spare.Proxy.Close()
	lease.Release()

	lease, b = borrow(t, pool, api.CompositorGL)
	defer lease.Release()
	if err := Send(b.spare.Tab.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"}).Err(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, pid := range b.pids() {
		if strings.Contains(commandOf(pid), "--type=renderer") {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
	if dead, why := b.TakeSpare(t.Context()), b.examine(); dead != nil || why != "" {
		t.Errorf("with its renderer killed, the spare is %v and the browser %q", dead, why)
	}
}

func TestBrowserIsRecycled(t *testing.T) {
	for why, c := range map[Why]struct {
		change func(*PoolConfig)
		want   []int // jobs that each browser does
	}{
		Worn:    {func(c *PoolConfig) { c.RecycleJobs, c.RecycleBytes = 3, 4<<30 }, []int{3, 1}},
		Swollen: {func(c *PoolConfig) { c.RecycleBytes = 1 << 20 }, []int{1, 1, 1, 1}},
	} {
		pool := startPool(t, 1, 0, c.change)
		var last *Browser
		var got []int
		for range 4 {
			lease, b := borrow(t, pool, api.CompositorGL)
			if again, _ := lease.Browser(t.Context(), api.CompositorGL); again != b {
				t.Errorf("%s: a browser was replaced within a job", why)
			}
			if b != last {
				got, last = append(got, 0), b
			}
			got[len(got)-1]++
			lease.Release()
		}
		if !slices.Equal(got, c.want) || pool.Replaced(why) < len(got)-1 {
			t.Errorf("%s: browsers did %v jobs and %d were counted, want %v", why, got, pool.Replaced(why), c.want)
		}
	}
}

func TestLazyPoolLaunchesOnNeed(t *testing.T) {
	pool := startPool(t, 2, 0, func(c *PoolConfig) { c.Lazy = true })
	eventually(t, "both slots are idle", idle(pool, 2))
	before := runningProfiles(pool.config.Dir)
	lease, b := borrow(t, pool, api.CompositorGL)
	defer lease.Release()
	if pool.Version() == "" || pool.Version() != b.Version {
		t.Errorf("the pool gives the version %q, and its browser %q", pool.Version(), b.Version)
	}
	if after := runningProfiles(pool.config.Dir); len(before) != 0 || len(after) != 1 {
		t.Errorf("ran %v before the first page and %v with it", before, after)
	}
}

func TestFailedLaunchSaysWhy(t *testing.T) {
	path := filepath.Join(t.TempDir(), "chromium")
	if err := os.WriteFile(path, []byte("#!/bin/sh\necho 'No usable sandbox!' >&2\nexit 1\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	_, err := NewPool(t.Context(), PoolConfig{Config: Config{Path: path, Sandbox: true, Dir: t.TempDir()}, Browsers: 2})
	if err == nil || !strings.Contains(err.Error(), "No usable sandbox!") || !strings.Contains(err.Error(), "--no-sandbox") {
		t.Errorf("got %v, want the browser's words and the remedy", err)
	}
}

// Orphans fall to a subreaper as they do to process 1.
func TestAReplacedBrowserLeavesNoZombie(t *testing.T) {
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0) }()
	pool := startPool(t, 1, 1)
	lease, first := borrow(t, pool, api.CompositorGL)
	had := first.pids()
	lease.Abort()
	lease.Release()
	lease, _ = borrow(t, pool, api.CompositorGL)
	defer lease.Release()
	if left := first.pids(); len(had) < 4 || len(left) > 0 {
		t.Errorf("of the processes %v, these are left: %v", had, left)
	}
}

func TestOnDemandAFurtherBrowserWaitsForASecondJob(t *testing.T) {
	pool := startPool(t, 3, 0, func(c *PoolConfig) { c.OnDemand = true })
	running := func() int { return len(runningProfiles(pool.config.Dir)) }
	first, _ := borrow(t, pool, api.CompositorGL)
	defer first.Release()
	if got := running(); got != 1 {
		t.Errorf("%d browsers run for one job", got)
	}
	second, _ := borrow(t, pool, api.CompositorGL)
	defer second.Release()
	if got := running(); got != 2 {
		t.Errorf("%d browsers run for two jobs", got)
	}
}
