package server_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server"
	"github.com/vernier/vernier/server/servertest"
)

func metricsOf(t *testing.T, base string) map[string]float64 {
	t.Helper()
	values := map[string]float64{}
	for line := range strings.Lines(string(get(t, base+"/metrics").body)) {
		if name, value, _ := strings.Cut(strings.TrimSpace(line), " "); name != "#" {
			values[name], _ = strconv.ParseFloat(value, 64)
		}
	}
	return values
}

func wantMetrics(t *testing.T, base string, want map[string]float64) {
	t.Helper()
	got := metricsOf(t, base)
	for name, value := range want {
		if actual, present := got[name]; !present || actual != value {
			t.Errorf("%s is %v (present: %v), want %v", name, actual, present, value)
		}
	}
}

// valueOf gives what an expression is in the page that the fields of a request describe.
func valueOf(t *testing.T, base, fields, expression string, uploads files) string {
	t.Helper()
	request := fmt.Sprintf(`{%s,"values":{"it":%q}}`, fields, "String("+expression+")")
	return textOf(t, decoded[api.Measurement](t, post(t, base+"/v1/measure", request, uploads), 200), "it")
}

func TestMetricsFollowTheWork(t *testing.T) {
	base := servertest.Start(t, func(c *server.Config) {
		c.MinFreeBytes, c.MemoryWait = 1<<60, 200*time.Millisecond
	})
	job := hold(t, base)
	judged := make(chan answer)
	go func() { judged <- post(t, base+"/v1/checks/contract", "{"+small+"}", files{"a.html": square}) }()
	eventually(t, "a job queues", func() bool { return metricsOf(t, base)["vernier_jobs_queued"] == 1 })
	wantMetrics(t, base, map[string]float64{"vernier_jobs_running": 1, "vernier_slots_busy": 1, "vernier_slots": 1, "vernier_queue_capacity": 64})
	job.letGo()
	if result := decoded[api.Result](t, await(t, "a result", judged), 200); !slices.Contains(result.Notes, "ran under memory pressure") {
		t.Errorf("with no memory to spare, the notes are %q", result.Notes)
	}
	get(t, base+"/made-up")
	wantMetrics(t, base, map[string]float64{
		"vernier_jobs_running": 0, "vernier_jobs_queued": 0, "vernier_jobs_under_pressure_total": 2, "vernier_queue_seconds_count": 2,
		`vernier_queue_seconds_bucket{le="0.1"}`: 0, `vernier_job_seconds_count{route="/v1/checks/contract"}`: 1,
		`vernier_verdicts_total{check="contract",verdict="pass"}`: 1, `vernier_requests_total{route="other",status="404"}`: 1,
	})
	if got := metricsOf(t, base); got["vernier_browser_memory_bytes"] < 20<<20 || got["vernier_browser_memory_bytes"] > 1<<30 ||
		got["vernier_memory_available_bytes"] < 1<<20 {
		t.Errorf("a browser holds %v bytes, and %v are free", got["vernier_browser_memory_bytes"], got["vernier_memory_available_bytes"])
	}
}

// plainSite serves an empty page on loopback, under an address that a browser does not take for its own machine.
func plainSite(t *testing.T) (source, allow string) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<body>") }))
	t.Cleanup(site.Close)
	return small + `,"source":{"url":"` + strings.Replace(site.URL, "127.0.0.1", "[::ffff:127.0.0.1]", 1) + `"}`, site.Listener.Addr().String()
}

func TestPageMemoryIsCapped(t *testing.T) {
	const capMiB = 768
	named, allow := plainSite(t)
	base := servertest.Start(t, func(c *server.Config) { c.Limits.MemoryBytes, c.RecycleBytes, c.Allow = capMiB<<20, 1, []string{allow} })
	// The arrays are never touched, so they cost nothing where there is no cap.
	const grab = `(() => { const kept = []; try { while (kept.length < 64) kept.push(new Uint8Array(32 << 20)) } catch {} return kept.splice(0).length * 32 })()`
	for _, fields := range []string{small + `,"source":{"html":"<body>"}`, named} {
		got := post(t, base+"/v1/measure", fmt.Sprintf(`{%s,"values":{"it":%q}}`, fields, "String("+grab+")"), nil)
		if got.status == 422 { // at the very edge, the next thing that the page's process needs may end it
			wantProblem(t, got, 422, api.PageCrashed, "768 MiB")
		} else if miB, _ := strconv.Atoi(textOf(t, decoded[api.Measurement](t, got, 200), "it")); miB == 0 || miB > capMiB {
			t.Errorf("%s: a page got %d MiB under a cap of %d", fields, miB, capMiB)
		}
	}
	const glutton = `<script>for (const kept = [];;) kept.push(new Uint8Array(256 << 20))</script>`
	wantProblem(t, post(t, base+"/v1/render", "{"+small+"}", files{"a.html": glutton}), 422, api.PageCrashed, "768 MiB")
	const buffers = `<script>const gl = document.createElement("canvas").getContext("webgl"), data = new Uint8Array(32 << 20).fill(1), kept = []
		for (let i = 0; i < 48; i++) { kept[i] = gl.createBuffer(); gl.bindBuffer(gl.ARRAY_BUFFER, kept[i]); ` +
		`gl.bufferData(gl.ARRAY_BUFFER, data, gl.STATIC_DRAW); gl.getError() }
		for (;;);</script>`
	wantProblem(t, post(t, base+"/v1/render", `{"timeout_ms":60000,`+small+"}", files{"a.html": buffers}), 422, api.PageCrashed, "WebGL")
}

func TestHostNamedInAllowIsSecure(t *testing.T) {
	source, allow := plainSite(t)
	const secure = "[isSecureContext, typeof crypto.subtle]"
	if got := valueOf(t, servertest.Start(t, func(c *server.Config) { c.Allow = []string{allow} }), source, secure, nil); got != "true,object" {
		t.Errorf("a host that --allow names gave %s", got)
	}
	if got := valueOf(t, servertest.URL(t), source, secure, nil); got != "false,undefined" {
		t.Errorf("a host that is only in an allowed range gave %s", got)
	}
}

func TestJobsShareNothingAndReadNoFiles(t *testing.T) {
	base := servertest.Start(t, nil)
	page := files{"a.html": `<script>
		const look = async () => [document.cookie, localStorage.length, (await indexedDB.databases()).length, (await caches.keys()).length,
			(await fetch("secret.txt", {cache: "force-cache"})).status].join()
		;(async () => {
			window.before = await look()
			document.cookie = "a=1; max-age=999"; localStorage.a = 1; await caches.open("a")
			await new Promise(done => indexedDB.open("a").onsuccess = done)
			window.after = await look()
		})()</script>`, "secret.txt": "the first job's"}
	const fields = `"source":{"file":"a.html"},"view":{"width":100,"height":100,"clock":"real"},"steps":[{"wait_until":"window.after"}]`
	if got := valueOf(t, base, fields, "before + ' ' + after", page); got != ",0,0,0,200 a=1,1,1,1,200" {
		t.Errorf("the first job saw %s", got)
	}
	delete(page, "secret.txt")
	if got := valueOf(t, base, fields, "before", page); got != ",0,0,0,404" {
		t.Errorf("the next job in the same browser saw %s", got)
	}

	own := filepath.Join(t.TempDir(), "own.js")
	if err := os.WriteFile(own, []byte("window.read = true"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := valueOf(t, base, small, "window.read", files{"a.html": `<script src="file://` + own + `"></script>`}); got != "undefined" {
		t.Error("a page ran a file of the service's machine")
	}
	for _, request := range []string{`{"source":{"url":"file://%s"}}`, `{"source":{"url":"view-source:file://%s"}}`,
		`{"source":{"html":"a"},"steps":[{"goto":"file://%s"}]}`} {
		if got := post(t, base+"/v1/render", fmt.Sprintf(request, own), nil); got.status != 403 && got.status != 422 {
			t.Errorf("%s gave %d", request, got.status)
		}
	}
}
