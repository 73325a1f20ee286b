package fonts_test

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server"
	"github.com/vernier/vernier/server/browser"
	"github.com/vernier/vernier/server/internal/fonts"
	"github.com/vernier/vernier/server/servertest"
)

// drawing is the service's fingerprint of its fonts, and the hashes of the two test pages.
type drawing struct{ fonts, text, blends string }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func draw(t *testing.T, choice, chromium string) (drawn drawing) {
	t.Run("with "+filepath.Base(choice), func(t *testing.T) {
		service := client.New(servertest.Start(t, func(c *server.Config) { c.Fonts, c.Chromium = choice, chromium }))
		info, err := service.Info(t.Context())
		must(t, err)
		hashOf := func(page string) string {
			scene := api.Scene{Source: api.Source{File: page}, View: api.View{Width: 560, Height: 260}}
			measured, err := service.Measure(t.Context(), api.MeasureRequest{Scene: scene}, client.Needed("testdata"))
			must(t, err)
			if choice != fonts.System && len(measured.Notes) > 0 {
				t.Errorf("the pinned fonts should have every character of %s: %q", page, measured.Notes)
			}
			return measured.Frames[0].SHA256
		}
		drawn = drawing{info.Fonts, hashOf("mixed.html"), hashOf("blends.html")}
	})
	return drawn
}

// useAnotherHome gives the user a new font, Extra Family, and settings that swap Arial for a serif and switch antialiasing off.
func useAnotherHome(t *testing.T) {
	original, err := exec.Command("fc-match", "--format", "%{file}", "DejaVu Serif").Output()
	must(t, err)
	font, err := os.ReadFile(string(original))
	must(t, err)
	for _, between := range []string{"", "\x00"} { // a font has its names in one byte a letter, and in two
		spelled := func(name string) []byte { return []byte(strings.Join(strings.Split(name, ""), between)) }
		font = bytes.ReplaceAll(font, spelled("DejaVu Serif"), spelled("Extra Family"))
	}
	font[16]++ // the first table's checksum
	const settings = `<fontconfig>
		<match target="font"><edit name="antialias"><bool>false</bool></edit></match>
		<alias binding="strong"><family>Arial</family><prefer><family>DejaVu Serif</family></prefer></alias></fontconfig>`
	cache, err := os.UserCacheDir()
	must(t, err)
	home := t.TempDir()
	must(t, errors.Join(
		os.MkdirAll(filepath.Join(home, "fontconfig"), 0o700), os.WriteFile(filepath.Join(home, "fontconfig/fonts.conf"), []byte(settings), 0o600),
		os.MkdirAll(filepath.Join(home, "fonts"), 0o700), os.WriteFile(filepath.Join(home, "fonts/extra.ttf"), font, 0o600),
		os.Symlink(filepath.Join(cache, "vernier"), filepath.Join(home, "vernier")),
	))
	for _, variable := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"} {
		t.Setenv(variable, home)
	}
}

// withoutAVX2 is a browser that paints as it would on a processor that has none.
func withoutAVX2(t *testing.T, chromium string) string {
	script := filepath.Join(t.TempDir(), "chromium")
	must(t, os.WriteFile(script, []byte("#!/bin/sh\nexec '"+chromium+`' --disable-skia-runtime-opts "$@"`), 0o700))
	return script
}

func TestPinnedPixelsAreTheSameOnAnotherMachine(t *testing.T) {
	found, _ := browser.Find()
	chromium := cmp.Or(os.Getenv("VERNIER_CHROMIUM"), found)
	system, pinned := draw(t, fonts.System, chromium), draw(t, fonts.Pinned, chromium)

	useAnotherHome(t)
	awkward := filepath.Join(t.TempDir(), "a & <b>")
	must(t, os.Mkdir(awkward, 0o700))
	t.Setenv("TMPDIR", awkward)
	if other := draw(t, fonts.Pinned, withoutAVX2(t, chromium)); other != pinned {
		t.Errorf("the pinned fonts drew\n%+v, and then\n%+v", pinned, other)
	}
	if other := draw(t, fonts.System, chromium); other.fonts == system.fonts || other.text == system.text {
		t.Errorf("the other home should change the machine's own fonts, which drew\n%+v, and then\n%+v", system, other)
	}
}
