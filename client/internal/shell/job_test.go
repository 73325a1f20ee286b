//go:build unix

package shell

import (
	"bufio"
	"io"
	"testing"
	"time"
)

// stubborn starts a job whose child ignores SIGTERM, and returns once that child runs.
func stubborn(t *testing.T) *Job {
	printed, printer := io.Pipe()
	job, err := Start(`(trap '' TERM; echo ready; exec sleep 600) & wait`, t.TempDir(), nil, printer)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { endJob(job.cmd.Process, true) })
	if _, err := bufio.NewReader(printed).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	return job
}

// wantAllEnded goes by the job's output, which stays open for as long as the child lives.
func wantAllEnded(t *testing.T, job *Job) {
	select {
	case <-job.silent:
	case <-time.After(30 * time.Second):
		t.Error("the child is still running")
	}
}

func TestStopKillsWhatWillNotEnd(t *testing.T) {
	t.Parallel()
	job := stubborn(t)
	job.stdin = io.NopCloser(job.stdin.(io.Reader)) // so that the watcher does not do the work
	job.Stop()
	wantAllEnded(t, job)
}

func TestAJobEndsWhenThisProgramDies(t *testing.T) {
	t.Parallel()
	job := stubborn(t)
	_ = job.stdin.Close() // as the system would
	wantAllEnded(t, job)
}
