// Package deploy_test runs vernierd as a program: under signals, behind HAProxy, and for the examples.
package deploy_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/vernier/vernier/client"
)

const token = "open-sesame"

var vernierd string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "programs-")
	if err != nil {
		panic(err)
	}
	vernierd = filepath.Join(dir, "vernierd")
	code := 1
	if out, err := exec.Command("go", "build", "-ldflags=-w", "-o", vernierd, "../server/cmd/vernierd").CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "building vernierd: %v\n%s", err, out)
	} else {
		code = m.Run()
	}
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

// service is a vernierd in a session of its own, by which all that it starts can be told from other processes.
type service struct {
	url, dir string
	client   *client.Client
	process  *os.Process
	exit     func() error // waits for it
}

// start keeps the service's temporary files in dir.
func start(t *testing.T, dir string, flags ...string) *service {
	t.Helper()
	return startProgram(t, vernierd, dir, flags...)
}

func startProgram(t *testing.T, program, dir string, flags ...string) *service {
	t.Helper()
	cmd := exec.Command(program)
	cmd.SysProcAttr = new(syscall.SysProcAttr)
	return startCommand(t, cmd, dir, flags...)
}

func startCommand(t *testing.T, cmd *exec.Cmd, dir string, flags ...string) *service {
	t.Helper()
	cmd.Args = slices.Concat(cmd.Args, []string{"--listen", "127.0.0.1:0", "--offline", "--log-level", "warn", "--exit-with-stdin"}, flags)
	cmd.Env = append(os.Environ(), "TMPDIR="+dir, "VERNIER_TOKEN="+token)
	cmd.Stderr, cmd.SysProcAttr.Setsid = struct{ io.Writer }{os.Stderr}, true // through a pipe, which no limit on files' sizes touches
	cmd.WaitDelay = time.Second
	stdin, _ := cmd.StdinPipe() // these fail only where Start does
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	s := &service{dir: dir, process: cmd.Process, exit: sync.OnceValue(cmd.Wait)}
	t.Cleanup(func() { _, _ = stdin.Close(), s.exit() })
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatalf("vernierd did not start: %v", s.exit())
	}
	s.url = strings.TrimSpace(strings.TrimPrefix(line, "vernierd listening on "))
	s.client = client.New(s.url, client.WithToken(token))
	return s
}

func (s *service) address() string { return strings.TrimPrefix(s.url, "http://") }

func (s *service) openFiles() int {
	files, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", s.process.Pid))
	return len(files)
}

// processes gives the command of each living process in the service's session, by its id.
func (s *service) processes() map[int]string {
	found := map[int]string{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if session, _ := unix.Getsid(pid); session == s.process.Pid {
				if command, _ := os.ReadFile("/proc/" + entry.Name() + "/cmdline"); len(command) > 0 {
					found[pid] = string(command)
				}
			}
		}
	}
	return found
}

func (s *service) get(t *testing.T, path string) []byte {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, s.url+path, nil)
	request.Header.Set("Authorization", "Bearer "+token)
	answer, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = answer.Body.Close() }()
	body, _ := io.ReadAll(answer.Body)
	return body
}

// metric adds up the series whose names, with their labels, begin with prefix.
func (s *service) metric(t *testing.T, prefix string) (sum float64) {
	t.Helper()
	for line := range strings.Lines(string(s.get(t, "/metrics"))) {
		if words := strings.Fields(line); strings.HasPrefix(line, prefix) {
			value, _ := strconv.ParseFloat(words[len(words)-1], 64)
			sum += value
		}
	}
	return sum
}

func (s *service) wantNoProcess(t *testing.T) {
	t.Helper()
	for end := time.Now().Add(20 * time.Second); len(s.processes()) > 0; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(end) {
			for pid, command := range s.processes() {
				t.Errorf("still running: %.200q", command)
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
			return
		}
	}
}

func (s *service) wantCleanExit(t *testing.T) {
	t.Helper()
	if err := s.exit(); err != nil {
		t.Errorf("vernierd ended with %v", err)
	}
	s.wantNoProcess(t)
	if left, _ := os.ReadDir(s.dir); len(left) > 0 {
		t.Errorf("still on disk: %v", left)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for end := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatalf("never happened: %s", what)
		}
	}
}
