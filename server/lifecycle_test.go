package server_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server"
	"github.com/vernier/vernier/server/servertest"
)

// heldJob is a request that keeps its slot until its page's server is let go.
type heldJob struct {
	answered chan answer
	asked    chan struct{} // hears each request for the page
	letGo    func()
	hangUp   func()
}

// hold returns once the job is running.
func hold(t *testing.T, base string) heldJob {
	t.Helper()
	asked, released := make(chan struct{}, 100), make(chan struct{})
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		asked <- struct{}{}
		<-released
		_, _ = io.WriteString(w, square)
	}))
	ctx, hangUp := context.WithCancel(t.Context())
	job := heldJob{make(chan answer, 1), asked, sync.OnceFunc(func() { close(released) }), hangUp}
	t.Cleanup(func() { job.letGo(); site.Close() })
	go func() {
		job.answered <- send(form(ctx, base+"/v1/render", `{"source":{"url":"`+site.URL+`"},"timeout_ms":600000,`+small+`}`, nil))
	}()
	await(t, "the job loads its page", asked)
	return job
}

func wantServing(t *testing.T, base string) {
	t.Helper()
	got := decoded[api.Measurement](t, post(t, base+"/v1/measure", "{"+small+"}", files{"a.html": square}), 200)
	if box := got.Frames[0].Ink.Solid; box == nil || *box != (api.Box{X: 25, Y: 25, Width: 50, Height: 50}) {
		t.Errorf("the next job measured %+v", box)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for end := time.Now().Add(15 * time.Second); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatalf("never happened: %s", what)
		}
	}
}

// browsersUnder gives the processes whose profile is in dir.
func browsersUnder(dir string) (pids []int) {
	commands, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range commands {
		if command, _ := os.ReadFile(path); bytes.Contains(command, []byte("--user-data-dir="+dir)) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			pids = append(pids, pid)
		}
	}
	return pids
}

func kill(t *testing.T, dir, word string) {
	t.Helper()
	signal(t, dir, word, syscall.SIGKILL)
}

// signal reaches those processes of the browsers under dir that have this word in their command.
func signal(t *testing.T, dir, word string, which syscall.Signal) {
	t.Helper()
	groups, victims := browsersUnder(dir), 0
	commands, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range commands {
		pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
		group, _ := syscall.Getpgid(pid)
		if command, _ := os.ReadFile(path); slices.Contains(groups, group) && bytes.Contains(command, []byte(word)) && syscall.Kill(pid, which) == nil {
			victims++
		}
	}
	if victims == 0 {
		t.Errorf("no process has %s", word)
	}
}

func TestEveryFaultFreesTheSlot(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	base := servertest.Start(t, func(c *server.Config) { c.Limits.Queue = 0 })
	t.Run("a page that never yields", func(t *testing.T) {
		wantProblem(t, post(t, base+"/v1/render", `{"timeout_ms":700}`, files{"a.html": "<script>for(;;);</script>"}), 504, api.Timeout, "timeout_ms")
		wantServing(t, base)
	})
	for _, victim := range []string{"--user-data-dir", "--type=gpu-process", "NetworkService"} {
		t.Run("a browser that loses "+victim, func(t *testing.T) {
			job := hold(t, base)
			kill(t, dir, victim)
			await(t, "the page is loaded again", job.asked)
			job.letGo()
			if got := await(t, "an answer", job.answered); got.status != 200 || !strings.Contains(got.header.Get(api.NotesHeader), "run+again") {
				t.Errorf("got %d with the notes %q: %.200q", got.status, got.header.Get(api.NotesHeader), got.body)
			}
		})
	}
	t.Run("two browsers that die", func(t *testing.T) {
		job := hold(t, base)
		kill(t, dir, "--user-data-dir")
		await(t, "the page is loaded again", job.asked)
		kill(t, dir, "--user-data-dir")
		wantProblem(t, await(t, "an answer", job.answered), 503, api.BrowserCrashed, "again")
		wantServing(t, base)
	})
	t.Run("a client that hangs up", func(t *testing.T) {
		job := hold(t, base)
		ask := func() answer { return post(t, base+"/v1/render", "{"+small+"}", files{"a.html": square}) }
		busy := ask()
		if wantProblem(t, busy, 429, api.Busy, "--queue"); busy.header.Get("Retry-After") == "" {
			t.Error("a 429 came without Retry-After")
		}
		wantProblem(t, post(t, base+"/v1/checks/contract", `{"source":{"file":"gone.html"}}`, nil), 422, api.Invalid, "gone.html")
		job.hangUp()
		eventually(t, "the slot is free", func() bool { return ask().status == 200 })
	})
	wantMetrics(t, base, map[string]float64{
		"vernier_jobs_retried_total": 4, `vernier_browser_restarts_total{reason="died"}`: 5, `vernier_browser_restarts_total{reason="cut_short"}`: 2,
		`vernier_requests_total{route="/v1/render",status="504"}`: 1, `vernier_requests_total{route="/v1/render",status="499"}`: 1,
	})
	if left, _ := filepath.Glob(dir + "/*/request-*"); len(left) > 0 {
		t.Errorf("requests left %v", left)
	}
}

func TestShutdownDrainsAndLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	config := server.DefaultConfig()
	config.Listen, config.Allow, config.Offline = "127.0.0.1:0", []string{"loopback"}, true
	service, err := server.Start(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	base := service.URL()
	quick, slow := hold(t, base), hold(t, base)
	patience, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	stopped := make(chan struct{})
	go func() { service.Shutdown(patience); close(stopped) }()

	eventually(t, "it stops being ready", func() bool { return get(t, base+"/readyz").status == 503 })
	wantProblem(t, post(t, base+"/v1/render", "", files{"a.html": square}), 503, api.Draining, "again")
	quick.letGo()
	if got := await(t, "an answer", quick.answered); got.status != 200 {
		t.Errorf("a job taken before the shutdown got %d: %.200s", got.status, got.body)
	}
	giveUp()
	wantProblem(t, await(t, "an answer", slow.answered), 503, api.Draining, "again")
	await(t, "the shutdown ends", stopped)
	if left, _ := os.ReadDir(dir); len(left) > 0 || len(browsersUnder(dir)) > 0 {
		t.Errorf("left the files %v and the processes %v", left, browsersUnder(dir))
	}
}

func TestLogHasOneLineARequestAndNoSecret(t *testing.T) {
	core, log := observer.New(zap.DebugLevel)
	base := servertest.Start(t, func(c *server.Config) { c.Token, c.Allow, c.Log = "s3cret", nil, zap.New(core) })
	site := httptest.NewServer(nil)
	defer site.Close()
	for i, route := range []string{"/v1/render", "/v1/render?key=s3cret"} {
		request := form(t.Context(), base+route, `{"source":{"url":"`+site.URL+`/?s3cret","headers":{"X-Key":"s3cret"}}}`, nil)
		request.Header.Set("Authorization", "Bearer s3cret")
		got := send(request)
		lines := log.FilterField(zap.String("id", got.header.Get("X-Request-Id"))).FilterField(zap.Int("status", got.status))
		if lines.Len() != 1 || log.FilterMessage("request").Len() != i+1 {
			t.Errorf("%s: logged %v", route, log.All())
		}
	}
	if text := fmt.Sprint(log.All()); strings.Contains(text, "s3cret") {
		t.Errorf("a secret is in %s", text)
	}
}
