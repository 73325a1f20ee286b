package media

import (
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"syscall"
)

// process is one worker, as its parent sees it.
type process struct {
	command  *exec.Cmd
	stdin    io.WriteCloser // the worker lives only while this is open
	requests *gob.Encoder
	replies  *gob.Decoder
	canvas   *os.File // see newCanvas
	pipe     *os.File // the replies
	exited   chan struct{}
}

func startProcess(limits Limits) (_ *process, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("starting a media worker: %w", err)
		}
	}()
	canvas, err := newCanvas()
	if err != nil {
		return nil, err
	}
	p := &process{canvas: canvas, exited: make(chan struct{})}
	if err := p.start(); err != nil {
		p.closeFiles()
		return nil, err
	}
	go func() {
		_ = p.command.Wait() // ProcessState tells how it ended
		close(p.exited)
	}()
	_ = p.requests.Encode(limits) // if the worker has died already, the first exchange finds out why
	return p, nil
}

func (p *process) start() (err error) {
	var theirs *os.File
	if p.pipe, theirs, err = os.Pipe(); err != nil {
		return err
	}
	defer func() { _ = theirs.Close() }()
	p.command = exec.Command("/proc/self/exe") // still this program after its file is replaced
	p.command.Args = []string{"vernier-media-worker"}
	p.command.Env = []string{workerVariable + "=1", "GOMAXPROCS=2", "MALLOC_ARENA_MAX=2"}
	if libraries := os.Getenv("LD_LIBRARY_PATH"); libraries != "" {
		p.command.Env = append(p.command.Env, "LD_LIBRARY_PATH="+libraries)
	}
	p.command.ExtraFiles = []*os.File{theirs, p.canvas}
	// In a group of its own, it outlasts a Ctrl-C for as long as the parent drains.
	p.command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if p.stdin, err = p.command.StdinPipe(); err != nil {
		return err
	}
	p.requests, p.replies = gob.NewEncoder(p.stdin), gob.NewDecoder(p.pipe)
	return p.command.Start()
}

// exchange fails only if the worker is no longer of use.
func (p *process) exchange(r request, watch func(percent int)) (reply, error) {
	if err := p.requests.Encode(r); err != nil {
		return reply{}, err
	}
	for {
		var answer reply
		if err := p.replies.Decode(&answer); err != nil || answer.Percent == 0 {
			return answer, err
		}
		watch(answer.Percent)
	}
}

func (p *process) alive() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// stop kills the worker and waits until it is gone. It may be called again, and during an exchange.
func (p *process) stop() {
	_ = p.command.Process.Kill() // fails only if it has ended already
	<-p.exited
	p.closeFiles()
}

// wasKilled tells a worker that was ended by a signal from one that crashed. It must have exited.
func (p *process) wasKilled() bool {
	status := p.command.ProcessState.Sys().(syscall.WaitStatus)
	return status.Signaled() && slices.Contains([]syscall.Signal{syscall.SIGKILL, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP}, status.Signal())
}

func (p *process) closeFiles() {
	_, _ = p.canvas.Close(), p.pipe.Close() // both were only read
}
