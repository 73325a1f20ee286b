// Package private runs a vernierd for one command's use. It is not meant for users.
package private

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/vernier/vernier/client/tail"
)

const (
	announcement = "vernierd listening on "
	startTimeout = 2 * time.Minute
	stopTimeout  = 10 * time.Second
	keptLogBytes = 4 << 10
	// sizeForMachine is the value of --browsers with which the service chooses.
	sizeForMachine = "0"
)

// Service is a running vernierd that ends with this process, however that ends.
type Service struct {
	URL   string
	Token string

	process *os.Process
	stdin   io.Closer
	stderr  *tail.Writer
	exited  chan struct{}
	exitErr error // set before exited closes
}

// Start runs the vernierd beside this program, or else the one on PATH, and waits until it listens.
func Start(ctx context.Context, work Work) (*Service, error) {
	program, err := find()
	if err != nil {
		return nil, err
	}
	s := &Service{Token: rand.Text(), stderr: tail.New(keptLogBytes), exited: make(chan struct{})}
	allow := strings.TrimSuffix("loopback,"+os.Getenv("VERNIER_ALLOW"), ",")
	cmd := exec.Command(program, "--listen", "127.0.0.1:0", "--allow", allow, "--exit-with-stdin")
	cmd.Env = append(os.Environ(), "VERNIER_TOKEN="+s.Token, "VERNIER_FONTS="+cmp.Or(os.Getenv("VERNIER_FONTS"), work.fonts()))
	cmd.Env = append(cmd.Env, "VERNIER_BROWSERS="+cmp.Or(os.Getenv("VERNIER_BROWSERS"), sizeForMachine))
	if work.OpensNoPage {
		cmd.Env = append(cmd.Env, "VERNIER_LAZY_BROWSERS=true")
	}
	cmd.WaitDelay = time.Second
	leaveTerminalGroup(cmd)
	stdout, stdoutWriter := io.Pipe()
	cmd.Stdout, cmd.Stderr = stdoutWriter, s.stderr
	s.stdin, err = cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", program, err)
	}
	s.process = cmd.Process
	go func() {
		s.exitErr = cmd.Wait()
		_ = stdoutWriter.Close()
		close(s.exited)
	}()
	select {
	case s.URL = <-announced(stdout):
		return s, nil
	case <-s.exited:
		err = errors.New("it ended")
	case <-time.After(startTimeout):
		err = fmt.Errorf("it was not listening after %v", startTimeout)
	case <-ctx.Done():
		_ = s.Stop()
		return nil, ctx.Err()
	}
	_ = s.Stop()
	return nil, fmt.Errorf("%s did not start: %w%s", program, err, s.lastWords())
}

// Stop ends the service. The error, with the end of its log, is for one that had already died.
func (s *Service) Stop() error {
	_ = s.stdin.Close()
	select {
	case <-s.exited:
	case <-time.After(stopTimeout):
		_ = s.process.Kill()
		<-s.exited
		return nil
	}
	if s.exitErr != nil {
		return fmt.Errorf("vernierd died%s", s.lastWords())
	}
	return nil
}

func (s *Service) lastWords() string {
	words := strings.TrimRight("\n"+s.stderr.String(), "\n")
	if s.exitErr != nil {
		return fmt.Sprintf(" (%v)%s", s.exitErr, words)
	}
	return words
}

// announced reads stdout to its end, so that the service never blocks on it.
func announced(stdout io.Reader) <-chan string {
	address := make(chan string, 1)
	go func() {
		for lines := bufio.NewScanner(stdout); lines.Scan(); {
			if url, ok := strings.CutPrefix(lines.Text(), announcement); ok {
				address <- strings.TrimSpace(url)
				break
			}
		}
		_, _ = io.Copy(io.Discard, stdout)
	}()
	return address
}

func find() (string, error) {
	if self, err := os.Executable(); err == nil {
		if beside, err := exec.LookPath(filepath.Join(filepath.Dir(self), "vernierd")); err == nil {
			return beside, nil
		}
	}
	if program, err := exec.LookPath("vernierd"); err == nil {
		return program, nil
	}
	return "", errors.New("no service: give --server or set VERNIER_SERVER, or put vernierd beside vernier or on PATH")
}
