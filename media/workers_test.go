package media

import (
	"context"
	"errors"
	"fmt"
	"image"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// neverOpens returns a path on which a worker blocks as it would in a stuck decoder.
func neverOpens(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "pipe")
	check(t, syscall.Mkfifo(path, 0o600))
	return path
}

func TestACrashCostsOneRequest(t *testing.T) {
	workers, path := newWorkers(t, 1, testLimits), save(t, "a.png", pngOf(t, chart(4)))
	reader, err := workers.Open(t.Context(), path)
	check(t, err)
	check(t, reader.lease.command.Process.Signal(syscall.SIGABRT))
	<-reader.lease.exited
	if _, err := reader.Next(); !errors.Is(err, ErrUnreadable) || !strings.Contains(err.Error(), "crashed") {
		t.Errorf("got %v", err)
	}
	reader.Close()
	_, err = workers.Probe(t.Context(), path)
	check(t, err)
	workers.idle[0].stop() // and a death between requests costs none
	_, err = workers.Probe(t.Context(), path)
	check(t, err)
}

func TestAKilledWorkerIsNotTheFilesFault(t *testing.T) {
	workers, path := newWorkers(t, 1, testLimits), save(t, "a.png", pngOf(t, chart(4)))
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM} {
		heard := 0
		reader, err := workers.Open(WatchingKills(t.Context(), func() { heard++ }), path)
		check(t, err)
		check(t, reader.lease.command.Process.Signal(signal))
		<-reader.lease.exited
		if _, err := reader.Next(); !errors.Is(err, ErrKilled) || errors.Is(err, ErrUnreadable) || heard != 1 {
			t.Errorf("%v gave %v, and was heard %d times", signal, err, heard)
		}
		reader.Close()
	}
}

func TestADeadlineKillsAStuckWorker(t *testing.T) {
	workers, path := newWorkers(t, 1, testLimits), save(t, "a.png", pngOf(t, chart(4)))
	_, err := workers.Probe(t.Context(), path)
	check(t, err)
	stuck := workers.idle[0]
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := workers.Probe(ctx, neverOpens(t)); !errors.Is(err, context.DeadlineExceeded) || stuck.alive() {
		t.Errorf("got %v, and the worker is alive: %v", err, stuck.alive())
	}
	_, err = workers.Probe(t.Context(), path)
	check(t, err)
}

func TestWorkersAreBoundedReusedAndToldNothing(t *testing.T) {
	t.Setenv("VERNIER_TOKEN", "secret")
	workers, path := newWorkers(t, 1, testLimits), save(t, "a.png", pngOf(t, chart(4)))
	first, err := workers.Open(t.Context(), path)
	check(t, err)
	worker := first.lease.process
	if environment := load(t, fmt.Sprintf("/proc/%d/environ", worker.command.Process.Pid)); strings.Contains(string(environment), "secret") {
		t.Error("the worker has our environment")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	defer cancel()
	if _, err := workers.Probe(ctx, path); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("with the one worker held, a probe gives %v", err)
	}
	first.Close()
	second, err := workers.Open(t.Context(), path)
	check(t, err)
	defer second.Close()
	if second.lease.process != worker {
		t.Error("the worker was not reused")
	}
	workers.Close()
	if _, err := second.Next(); !errors.Is(err, errClosed) || worker.alive() {
		t.Errorf("after Close: %v, and the worker is alive: %v", err, worker.alive())
	}
}

func TestAStuckWorkerEndsWithItsParent(t *testing.T) {
	worker, err := startProcess(testLimits)
	check(t, err)
	defer worker.stop()
	check(t, worker.requests.Encode(request{Op: opProbe, Path: neverOpens(t)}))
	check(t, worker.stdin.Close()) // as the kernel does when a process dies
	select {
	case <-worker.exited:
	case <-time.After(time.Minute):
		t.Error("the worker lives on")
	}
}

func TestAWorkerCannotPassItsMemoryLimit(t *testing.T) {
	large := save(t, "large.png", pngOf(t, image.NewNRGBA64(image.Rect(0, 0, 5000, 5000)))) // 200 MB decoded
	_, err := newWorkers(t, 1, testLimits).Probe(t.Context(), large)
	check(t, err)
	tight := newWorkers(t, 1, Limits{MemoryBytes: 190e6})
	if _, err := tight.Probe(t.Context(), large); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v", err)
	}
	_, err = tight.Probe(t.Context(), save(t, "small.png", pngOf(t, chart(4))))
	check(t, err)
}
