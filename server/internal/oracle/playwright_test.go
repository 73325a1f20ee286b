package oracle

import (
	"bufio"
	"encoding/json"
	"image"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/media"
	"github.com/vernier/vernier/server/browser"
	"github.com/vernier/vernier/server/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// playwright is testdata/playwright.mjs, running.
type playwright struct {
	requests *json.Encoder
	answers  *bufio.Scanner
}

func startPlaywright(t *testing.T, compositor string) playwright {
	t.Helper()
	if os.Getenv("VERNIER_TEST_MODULES") == "" {
		t.Fatal(`Playwright cannot be found; run make test, or deploy/setup.sh test-tools and eval "$(make -s env)"`)
	}
	chromium, err := browser.Find()
	must(t, err)
	node := exec.Command("node", "testdata/playwright.mjs", chromium, compositor)
	node.Stderr = os.Stderr
	stdin, err := node.StdinPipe()
	must(t, err)
	stdout, err := node.StdoutPipe()
	must(t, err)
	must(t, node.Start())
	t.Cleanup(func() {
		_ = stdin.Close()
		_ = node.Wait()
	})
	return playwright{json.NewEncoder(stdin), bufio.NewScanner(stdout)}
}

// screenshot scrolls through a lazy page first.
func (p playwright) screenshot(t *testing.T, scene api.Scene, lazy bool) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "playwright.png")
	must(t, p.requests.Encode(struct {
		URL   string     `json:"url"`
		View  api.View   `json:"view"`
		Steps []api.Step `json:"steps"`
		Lazy  bool       `json:"lazy"`
		Path  string     `json:"path"`
	}{scene.Source.URL, scene.View, scene.Steps, lazy, path}))
	if !p.answers.Scan() || p.answers.Text() != "saved" {
		t.Fatalf("Playwright said %q", p.answers.Text())
	}
	png, err := os.ReadFile(path)
	must(t, err)
	return png
}

func render(t *testing.T, request api.RenderRequest) []byte {
	t.Helper()
	stream, err := client.New(servertest.URL(t)).Render(t.Context(), request)
	must(t, err)
	defer func() { _ = stream.Close() }()
	png, err := io.ReadAll(stream)
	must(t, err)
	if len(stream.Notes) > 0 {
		t.Logf("notes: %q", stream.Notes)
	}
	return png
}

// wantAlike allows each channel of each pixel to be some levels apart. It keeps both pictures where they are not.
func wantAlike(t *testing.T, ours, theirs []byte, levels int) {
	t.Helper()
	var pictures [2]*image.NRGBA
	for i, png := range [][]byte{ours, theirs} {
		var err error
		pictures[i], err = media.DecodePNG(png)
		must(t, err)
	}
	if pictures[0].Rect != pictures[1].Rect {
		t.Errorf("our picture is %v, and Playwright's %v", pictures[0].Rect.Size(), pictures[1].Rect.Size())
	} else if difference := measure.Differ(pictures[0], pictures[1], levels); difference.Pixels > 0 {
		t.Errorf("%d pixels differ by up to %d levels, within %v", difference.Pixels, difference.MaxError, difference.Box)
	} else {
		t.Logf("%v alike within %d levels", pictures[0].Rect.Size(), difference.MaxError)
	}
	if t.Failed() {
		kept, err := os.MkdirTemp("", "oracle-")
		must(t, err)
		must(t, os.WriteFile(filepath.Join(kept, "vernier.png"), ours, 0o644))
		must(t, os.WriteFile(filepath.Join(kept, "playwright.png"), theirs, 0o644))
		t.Logf("both are in %s", kept)
	}
}
