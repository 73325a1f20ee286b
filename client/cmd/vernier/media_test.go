package main

import (
	"archive/zip"
	"image/png"
	"os"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/internal/exit"
)

func mediaFixture(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile("../../../testdata/cases/media/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestMediaCommands(t *testing.T) {
	w := served(t, map[string]string{
		"film.mp4": mediaFixture(t, "container-only.mp4"), "cut.mp4": mediaFixture(t, "truncated.mp4"), "words.mp4": "hello",
	})
	w.run(exit.Holds, "probe", "film.mp4").says("mp4, 1000 ms, complete", "640×360, 30 frames", "bitstream: matrix unknown")
	w.run(exit.Failed, "probe", "film.mp4", "cut.mp4").says("NOT COMPLETE", "2 files: 1 complete, 1 not complete, 0 not read")
	w.run(exit.CouldNotRun, "probe", "words.mp4", "--json").says(`"code":"unreadable_media"`)

	w.run(exit.Usage, "retag", "film.mp4", "-o", "film.mp4").says("is one of the inputs")
	w.run(exit.Holds, "retag", "film.mp4").endsWith("film.retagged.mp4")
	w.run(exit.Holds, "probe", "film.retagged.mp4").says("bitstream: matrix bt709, primaries bt709, transfer bt709, range tv")
	w.run(exit.Holds, "compare", "film.mp4", "film.retagged.mp4", "--fps", "5", "--threshold", "0").says("0 of 5 frames differ")
	w.run(exit.Holds, "retag", "film.mp4", "--color-space", "smpte170m", "-o", "wrong.mp4")
	w.run(exit.Failed, "compare", "film.mp4", "wrong.mp4", "--threshold", "10", "-o", "difference.png")
	w.run(exit.Holds, "compare", "film.mp4", "wrong.mp4", "--threshold", "10", "--max-percent", "50")

	w.run(exit.Holds, "frames", "film.mp4", "--duration-ms", "100").endsWith("film.zip")
	archive, err := zip.OpenReader(w.path("film.zip"))
	w.must(err)
	w.must(archive.Close())
	if len(archive.File) != 4 {
		t.Errorf("the zip has %d files, want 3 frames and the index", len(archive.File))
	}
	w.run(exit.Holds, "frames", "film.mp4", "--times-ms", "0,500", "-o", "sheet.png")
	for name, width := range map[string]int{"sheet.png": 2*646 + 6, "difference.png": 3*646 + 6} {
		if size, err := png.DecodeConfig(strings.NewReader(w.read(name))); err != nil || size.Width != width {
			t.Errorf("%s is %d px wide, want %d: %v", name, size.Width, width, err)
		}
	}
	w.run(exit.CouldNotRun, "frames", "cut.mp4").says("unreadable_media")
	if _, err := os.Stat(w.path("cut.zip")); err == nil {
		t.Error("a failure left a file")
	}
}

func TestCompareKeepsFilesOfOneNameApart(t *testing.T) {
	const site = `<link rel=stylesheet href=/look.css><body style="margin:0"><div style="height:10px;background:black"></div>`
	w := served(t, map[string]string{
		"old/index.html": site, "old/look.css": "div{width:10px}", "new/index.html": site, "new/look.css": "div{width:15px}",
	})
	w.run(exit.Failed, "compare", "old", "new", "--width", "40", "--height", "20", "--scale", "2").says("200 pixels", "within 5×10 at 10,0")

	// Each of these lies outside the working folder, and so is the root of its own files.
	before, after := t.TempDir()+"/shot.png", t.TempDir()+"/shot.png"
	w.run(exit.Holds, "render", "old", "--width", "40", "--height", "20", "-o", before)
	w.run(exit.Holds, "render", "new", "--width", "40", "--height", "20", "-o", after)
	w.run(exit.Failed, "compare", before, after).says("50 pixels")
	w.run(exit.Holds, "compare", "new", after).says("40×20 px")
}

func TestMediaAloneStartsNoBrowser(t *testing.T) {
	w := newWorkspace(t, "", map[string]string{"film.mp4": mediaFixture(t, "container-only.mp4"), "a.html": square(0)})
	// It says its version, and ends at once when it is launched.
	w.must(os.WriteFile(w.path("browser"), []byte("#!/bin/sh\n[ \"$1\" = --version ] && echo Chromium 156.0.0.0\n"), 0o700))
	w.env = append(w.env, "VERNIER_CHROMIUM="+w.path("browser"))
	w.run(exit.Holds, "probe", "film.mp4").says("640×360, 30 frames")
	w.run(exit.Failed, "check", "media", "film.mp4")
	w.run(exit.CouldNotRun, "check", "media,contract", "a.html").says("did not start")
}
