package shell

import (
	"io"
	"os"
	"os/exec"
	"time"
)

const (
	// grace is how long a job may take to tidy up before it is killed.
	grace = 5 * time.Second
	// lastOutput is how long to wait for what a command printed as it ended. What it started may keep the pipe open.
	lastOutput = 100 * time.Millisecond
)

// Job is a command that runs until it is stopped.
type Job struct {
	cmd    *exec.Cmd
	stdin  io.Closer
	ended  chan struct{} // the command has
	silent chan struct{} // so has all that shared its output
}

// Start runs a line in the system's shell. Its input stays open, since many servers take the end of that as the word to stop.
func Start(line, dir string, env []string, output io.Writer) (*Job, error) {
	j := &Job{cmd: jobCommand(line), ended: make(chan struct{}), silent: make(chan struct{})}
	printed, printer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = printer.Close() }()
	input, stdin, err := os.Pipe()
	if err != nil {
		_ = printed.Close()
		return nil, err
	}
	defer func() { _ = input.Close() }()
	j.stdin, j.cmd.Dir, j.cmd.Env, j.cmd.Stdin, j.cmd.Stdout, j.cmd.Stderr = stdin, dir, env, input, printer, printer
	if err := j.cmd.Start(); err != nil {
		_, _ = printed.Close(), stdin.Close()
		return nil, err
	}
	go func() {
		_, _ = io.Copy(output, printed)
		_ = printed.Close()
		close(j.silent)
	}()
	go func() {
		_ = j.cmd.Wait() // Outcome tells how it ended
		close(j.ended)
	}()
	return j, nil
}

// Ended is closed once the command has ended.
func (j *Job) Ended() <-chan struct{} { return j.ended }

// Outcome waits for the command's end and its last output, and says how it ended.
func (j *Job) Outcome() string {
	<-j.ended
	j.awaitSilence(lastOutput)
	return j.cmd.ProcessState.String()
}

// Stop asks the command and all that it started to end, and kills what does not.
func (j *Job) Stop() {
	endJob(j.cmd.Process, false)
	j.awaitSilence(grace)
	endJob(j.cmd.Process, true)
	<-j.ended
	j.awaitSilence(lastOutput)
	_ = j.stdin.Close()
}

func (j *Job) awaitSilence(longest time.Duration) {
	select {
	case <-j.silent:
	case <-time.After(longest):
	}
}
