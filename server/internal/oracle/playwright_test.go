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
	"github.com/vernier/vernier/measure/picture"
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
func (p playwright) screenshot(t *testing.T, scene api.Scene, lazy bool) *image.NRGBA {
	t.Helper()
	path := filepath.Join(t.TempDir(), "strip")
	must(t, p.requests.Encode(struct {
		URL   string     `json:"url"`
		View  api.View   `json:"view"`
		Steps []api.Step `json:"steps"`
		Lazy  bool       `json:"lazy"`
		Path  string     `json:"path"`
	}{scene.Source.URL, scene.View, scene.Steps, lazy, path}))
	var strips []string
	if !p.answers.Scan() || json.Unmarshal(p.answers.Bytes(), &strips) != nil {
		t.Fatalf("Playwright said %q", p.answers.Text())
	}
	whole := new(image.NRGBA)
	for _, file := range strips {
		png, err := os.ReadFile(file)
		must(t, err)
		strip, err := media.DecodePNG(png)
		must(t, err)
		whole = &image.NRGBA{Pix: append(whole.Pix, strip.Pix...), Stride: strip.Stride, Rect: image.Rect(0, 0, strip.Rect.Dx(), whole.Rect.Dy()+strip.Rect.Dy())}
	}
	return whole
}

func render(t *testing.T, request api.RenderRequest) *image.NRGBA {
	t.Helper()
	stream, err := client.New(servertest.URL(t)).Render(t.Context(), request)
	must(t, err)
	defer func() { _ = stream.Close() }()
	png, err := io.ReadAll(stream)
	must(t, err)
	if len(stream.Notes) > 0 {
		t.Logf("notes: %q", stream.Notes)
	}
	decoded, err := media.DecodePNG(png)
	must(t, err)
	return decoded
}

// wantAlike allows each channel of each pixel to be some levels apart. It keeps both pictures where they are not.
func wantAlike(t *testing.T, ours, theirs *image.NRGBA, levels int) {
	t.Helper()
	if ours.Rect != theirs.Rect {
		t.Errorf("our picture is %v, and Playwright's %v", ours.Rect.Size(), theirs.Rect.Size())
	} else if difference := measure.Differ(ours, theirs, levels); difference.Pixels > 0 {
		t.Errorf("%d pixels differ by up to %d levels, within %v", difference.Pixels, difference.MaxError, difference.Box)
	} else {
		t.Logf("%v alike within %d levels", ours.Rect.Size(), difference.MaxError)
		return
	}
	kept, err := os.MkdirTemp("", "oracle-")
	must(t, err)
	must(t, os.WriteFile(filepath.Join(kept, "vernier.png"), picture.PNG(ours), 0o644))
	must(t, os.WriteFile(filepath.Join(kept, "playwright.png"), picture.PNG(theirs), 0o644))
	t.Logf("both are in %s", kept)
}
