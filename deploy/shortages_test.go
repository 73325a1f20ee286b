package deploy_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
)

func TestOutOfFileDescriptorsItWaitsAndGoesOn(t *testing.T) {
	s, gate := start(t, t.TempDir(), "--browsers", "1", "--allow", "loopback"), newGate(t, "")
	_, err := s.limit(unix.RLIMIT_NOFILE, 256)
	must(t, err)
	taken := make(chan error)
	go func() { taken <- nthSquare(1).askContract(t.Context(), s.client, gate.tag+gate.tag) }()
	gate.await(t, 1)
	leave, err := s.crowd(300)
	must(t, err)
	defer leave()
	eventually(t, "the crowd is let in", func() bool { return s.openFiles() > 128 })
	gate.open()
	must(t, <-taken)
	if open := s.openFiles(); open > 128+40 {
		t.Errorf("%d of 256 files are open, so too few are left for jobs", open)
	}
	go func() { taken <- nthSquare(2).askContract(t.Context(), s.client, "") }()
	leave()
	must(t, <-taken)

	// With none at all, it is accepting itself that fails.
	lift, err := s.limit(unix.RLIMIT_NOFILE, 3)
	must(t, err)
	leave, err = s.crowd(1)
	must(t, err)
	defer leave()
	time.Sleep(200 * time.Millisecond)
	must(t, lift())
	eventually(t, "a new connection is served", func() bool { return ready(s) })
}

func TestARemovedFolderIsMadeAgain(t *testing.T) {
	s, gate := start(t, t.TempDir(), "--browsers", "1", "--allow", "loopback", "--fonts", "pinned"), newGate(t, "")
	lettering := func() string {
		got, err := s.client.Measure(t.Context(), api.MeasureRequest{Scene: sceneOf("<p style='font-family:monospace'>Hamburgefonts")})
		must(t, err)
		return got.Frames[0].SHA256
	}
	before := lettering()
	eventually(t, "the folder can be removed", func() bool { return os.RemoveAll(s.dir) == nil })
	if after := lettering(); after != before {
		t.Error("text is drawn differently, so the fonts are gone")
	}
	if replaced := s.metric(t, `vernier_browser_restarts_total{reason="folder"}`); replaced < 1 {
		t.Error("the browser that lost its files was kept")
	}

	// The page asks for its style only once its uploads have gone. Judged as it is then, it would pass.
	answered := make(chan *api.Result, 1)
	go func() {
		scene := sceneOf("")
		scene.Source = api.Source{File: "a.html"}
		page := nthSquare(0).html() + gate.tag + `<script>document.write("<link rel=stylesheet href=" + "low.css>")</script>`
		result, err := s.client.Contract(t.Context(), api.ContractRequest{Scene: scene},
			client.Bytes("a.html", []byte(page)), client.Bytes("low.css", []byte("div { translate: 0 12vmin !important }")))
		if err != nil {
			t.Error(err)
		}
		answered <- result
	}()
	gate.await(t, 1)
	uploads, _ := filepath.Glob(s.dir + "/*/request-*")
	must(t, os.RemoveAll(uploads[0]))
	gate.open()
	if result := <-answered; result != nil && result.Verdict != api.Fail {
		t.Errorf("a page that lost its style gave %s", result.Verdict)
	}
	if refused := s.metric(t, `vernier_requests_total{route="/v1/checks/contract",status="503"}`); refused != 1 {
		t.Errorf("%v answers were taken back, want 1", refused)
	}
	_ = s.process.Signal(syscall.SIGTERM)
	s.wantCleanExit(t)
}

// A limit on the size of files stands in for a full disk, which takes a right to mount. The soak has a real one.
func TestWithoutRoomOnDiskItIsNotReady(t *testing.T) {
	s := start(t, t.TempDir(), "--browsers", "1", "--lazy-browsers")
	lift, err := s.limit(unix.RLIMIT_FSIZE, 1<<20)
	must(t, err)
	_, err = s.client.Probe(t.Context(), api.ProbeRequest{}, client.Bytes("a.mp4", make([]byte, 2<<20)))
	must(t, wantProblem(err, api.Unavailable, "no room on the disk"))
	must(t, s.readiness())

	_, err = s.limit(unix.RLIMIT_FSIZE, 0)
	must(t, err)
	must(t, wantProblem(s.readiness(), api.Unavailable, "no room on the disk"))
	must(t, wantProblem(nthSquare(0).askContract(t.Context(), s.client, ""), api.Unavailable, "no room on the disk"))
	must(t, problemIn(http.Get(s.url+"/healthz")))

	must(t, lift())
	must(t, s.readiness())
	must(t, nthSquare(0).askContract(t.Context(), s.client, ""))
}

func TestLargeRequestsAreRefusedBeforeTheyCost(t *testing.T) {
	s := start(t, t.TempDir(), "--browsers", "1")
	for name, ask := range map[string]func() error{
		"1.3 million steps":    func() error { return s.askManySteps(t.Context()) },
		"a million readings":   func() error { return s.askManyReadings(t.Context()) },
		"a value of 40 MB":     func() error { return s.askHugeValue(t.Context()) },
		"a list of that value": func() error { return s.askValues(t, `["x".repeat(40e6)]`, 1) },
		"1 MB at 100 times":    func() error { return s.askValues(t, `"x".repeat(1e6)`, 100) },
	} {
		before := s.metric(t, "go_memstats_alloc_bytes_total")
		if err := ask(); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		if allocated := s.metric(t, "go_memstats_alloc_bytes_total") - before; allocated > 35e6 {
			t.Errorf("refusing %s allocated %.0f MB", name, allocated/1e6)
		}
	}
}

// askValues repeats one time, so that the value is worked out only once.
func (s *service) askValues(t *testing.T, expression string, times int) error {
	_, err := s.client.Measure(t.Context(), api.MeasureRequest{Scene: sceneOf("a"), TimesMS: make([]float64, times), Values: map[string]string{"it": expression}})
	return wantProblem(err, api.Invalid, "--max-value-bytes")
}

func TestAPageStopsSavingWithItsJob(t *testing.T) {
	s := start(t, t.TempDir(), "--browsers", "1", "--max-files", "12")
	for n := range 2 {
		must(t, s.askSavingPage(t.Context(), nthSquare(n)))
	}
	must(t, nthSquare(2).askContract(t.Context(), s.client, ""))
	if left, _ := filepath.Glob(s.dir + "/*/request-*"); len(left) > 0 {
		t.Errorf("written after the answer: %v", left)
	}

	scene := sceneOf(`<script>setInterval(() => Object.assign(document.createElement("a"), {href: "data:,a", download: "a.txt"}).click(), 50)</script>`)
	scene.View.Clock, scene.Steps = api.ClockReal, []api.Step{{WaitMS: new(3000.0)}}
	_, err := s.client.Render(t.Context(), api.RenderRequest{Scene: scene, Format: "download"})
	must(t, wantProblem(err, api.StepFailed, "a page may save 12 files"))
}

func TestAnUploadMustKeepMoving(t *testing.T) {
	s := start(t, t.TempDir(), "--lazy-browsers", "--upload-wait-ms", "1500")
	slowButSteady := make(chan error)
	go func() { slowButSteady <- s.upload(t.Context(), 25, 8<<10, 100*time.Millisecond) }()
	must(t, s.trickle(t.Context()))
	must(t, wantProblem(<-slowButSteady, api.UnreadableMedia, ""))
	if left, _ := filepath.Glob(s.dir + "/*/request-*"); len(left) > 0 {
		t.Errorf("the uploads left %v", left)
	}
}

func TestAJobWhoseWorkerIsKilledRunsOnceMore(t *testing.T) {
	s, shape := start(t, t.TempDir(), "--browsers", "1", "--allow", "loopback"), nthSquare(0)
	film, err := shape.film(t.Context(), s.client, 4)
	must(t, err)
	// The film is open in a worker by the time that the page beside it loads.
	var kills atomic.Int64
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if kills.Add(-1) >= 0 {
			s.killWorkers()
		}
		_, _ = io.WriteString(w, shape.html())
	}))
	defer site.Close()
	request := api.CompareRequest{DurationMS: 100}
	request.A.Source.File, request.B.Scene = "a.mp4", sceneOf("")
	request.B.Source = api.Source{URL: site.URL}

	undisturbed, err := s.client.Compare(t.Context(), request, client.Bytes("a.mp4", film))
	must(t, err)
	kills.Store(1)
	got, err := s.client.Compare(t.Context(), request, client.Bytes("a.mp4", film))
	must(t, err)
	if got.Frames != 3 || got.MeanError != undisturbed.MeanError || !slices.Contains(got.Notes, "the media worker died, so the job was run again in a new one") {
		t.Errorf("got %+v, and undisturbed %+v", got, undisturbed)
	}
	kills.Store(100)
	_, err = s.client.Compare(t.Context(), request, client.Bytes("a.mp4", film))
	must(t, wantProblem(err, api.Unavailable, "a media worker was killed"))
}

func TestTheHeapProfileNeedsTheToken(t *testing.T) {
	s := start(t, t.TempDir(), "--lazy-browsers")
	must(t, wantProblem(problemIn(http.Get(s.url+"/debug/heap")), api.Unauthorized, ""))
	unpacked, err := gzip.NewReader(bytes.NewReader(s.get(t, "/debug/heap")))
	must(t, err)
	if profile, _ := io.ReadAll(unpacked); !bytes.Contains(profile, []byte("inuse_space")) || s.metric(t, "go_gc_heap_live_bytes") < 1e5 {
		t.Errorf("got %.100q", profile)
	}
}
