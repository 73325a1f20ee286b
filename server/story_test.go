package server_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server"
	"github.com/vernier/vernier/server/servertest"
)

// slowSite answers /slow after a while, /never never, and anything else with a page.
func slowSite(t *testing.T, page string) string {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/slow":
			time.Sleep(120 * time.Millisecond)
		case "/never":
			<-r.Context().Done()
		default:
			_, _ = io.WriteString(w, "<!doctype html>"+page)
		}
	}))
	t.Cleanup(site.Close)
	return site.URL
}

func TestATimeoutNamesWhatItWaitedFor(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	base := servertest.Start(t, nil)
	render := func(page, steps string) answer {
		return post(t, base+"/v1/render", fmt.Sprintf(`{"source":{"url":%q},"steps":[%s],"timeout_ms":2500,%s}`, slowSite(t, page), steps, small), nil)
	}
	const busy = `<script>(function burn() { for (let i = 0; i < 1e6; i++) self.x = i; requestAnimationFrame(burn) })()</script>`
	for words, c := range map[string]struct{ page, steps string }{
		"(step 1, eval) a script never yielded": {steps: `{"eval":"for (;;);"}`},
		"/never.":                               {page: `<a href="never">a</a>`, steps: `{"click":"a"}`},
		"the page kept polling": {page: `<script>(async () => { for (let i = 0; ; i++) await fetch("slow?" + i, ` +
			`{method: "POST"}), await fetch("slow/" + i) })()</script>`},
		"waiting in step 1 (wait_for): #gone was never visible": {page: busy, steps: `{"wait_for":"#gone"}`},
		"(step 1, wait_ms) nothing was stuck":                   {page: busy, steps: `{"wait_ms":60000}`},
	} {
		t.Run(words, func(t *testing.T) { wantProblem(t, render(c.page, c.steps), 504, api.Timeout, words) })
	}
	for victim, words := range map[string]string{"--user-data-dir": "the browser had stopped answering",
		"--type=gpu-process": "the browser had not finished a frame"} {
		t.Run(words, func(t *testing.T) {
			wantServing(t, base)
			asked := make(chan struct{}, 1)
			site := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
				if r.URL.Path == "/stop" {
					signal(t, dir, victim, syscall.SIGSTOP)
					asked <- struct{}{}
				}
			}))
			defer site.Close()
			wantProblem(t, render(square, `{"eval":"fetch('`+site.URL+`/stop', {mode: 'no-cors'}), 0"}`), 504, api.Timeout, words)
			await(t, "the process is stopped", asked)
		})
	}
}

func TestTheDebugLogTellsAJobsStory(t *testing.T) {
	for _, withProtocol := range []bool{false, true} {
		core, logged := observer.New(zap.DebugLevel)
		base := servertest.Start(t, func(c *server.Config) { c.Log, c.LogProtocol = zap.New(core), withProtocol })
		site := slowSite(t, `<script>fetch("slow?token=secret")</script>`)
		request := form(t.Context(), base+"/v1/render", `{"source":{"url":"`+site+`/?token=secret"},"steps":[{"press":"a"}],"at_ms":50,`+small+`}`, nil)
		request.Header.Set("X-Request-Id", "mine")
		send(request)
		var story []string
		messages := 0
		for _, entry := range logged.FilterField(zap.String("id", "mine")).All() {
			switch fields := entry.ContextMap(); entry.Message {
			case "protocol":
				messages++
			case "begun":
				story = append(story, fmt.Sprint(fields["phase"]))
			case "page time waits":
				story = append(story, fmt.Sprint("waits for ", fields["for"]))
			case "queued", "running":
				story = append(story, entry.Message)
			}
		}
		story = slices.DeleteFunc(story, func(line string) bool { return strings.HasPrefix(line+",", "waits for "+site+"/,") }) // the document itself
		want := []string{"queued", "running", "loading " + site + "/", "waits for " + site + "/slow", "step 1, press", "on the way to 50 ms", "taking a picture"}
		if !slices.Equal(story, want) || (messages > 50) != withProtocol || (messages > 0) != withProtocol {
			t.Errorf("the story is %q, with %d messages of the protocol", story, messages)
		}
	}
}
