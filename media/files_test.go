package media

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/vernier/vernier/measure"
)

func TestAPictureEndsWhereItsOwnFramingSays(t *testing.T) {
	workers, film := newWorkers(t, 1, testLimits), load(t, ffmpeg(t, "a.mp4", nil, pattern+"-frames:v 3"))
	for name, frames := range map[string]int{"a.jpg": 1, "a.png": 1, "a.gif": 30} {
		whole := load(t, ffmpeg(t, name, nil, pattern+map[int]string{1: "-frames:v 1"}[frames]))
		if name == "a.jpg" { // a thumbnail has an end marker of its own
			thumbnail := load(t, ffmpeg(t, "b.jpg", nil, pattern+"-frames:v 1 -s 16x12"))
			whole = slices.Concat(whole[:2], binary.BigEndian.AppendUint16([]byte{0xff, 0xe5}, uint16(2+len(thumbnail))), thumbnail, whole[2:])
		}
		if got, err := workers.Probe(t.Context(), save(t, name, slices.Concat(whole, film))); err != nil || !got.Complete || got.Video.Frames != frames {
			t.Errorf("%s with a video after it: %+v, %v", name, got, err)
		}
		if got, _ := workers.Probe(t.Context(), save(t, name, whole[:len(whole)*3/4])); got.Complete {
			t.Errorf("%s is complete without its last quarter", name)
		}
	}
}

func TestAnUntaggedImageIsBT601AtEverySize(t *testing.T) {
	workers, want := newWorkers(t, 1, testLimits), chart(320)
	data, input := yuv420(want, rec601, false, 8)
	for name, args := range map[string]string{"a.avif": "-cpu-used 8 -usage realtime -crf 0", "a.heic": x265 + "-f mp4 -brand heic"} {
		frames, info, err := readAll(t, workers, ffmpeg(t, name, data, input+"-frames:v 1 "+args))
		check(t, err)
		if off := measure.FlatColorError(want, frames[0].Picture, want); off.Max > 2 || off.Examined == 0 || "a."+info.Format != name {
			t.Errorf("%s, read as %s, is off: %+v", name, info.Format, off)
		}
	}
}

func TestSixteenBitsGiveBackTheEightThatTheyWereMadeFrom(t *testing.T) {
	workers, deep := newWorkers(t, 1, testLimits), image.NewNRGBA64(image.Rect(0, 0, 256, 2))
	want := image.NewNRGBA(deep.Rect)
	for i := range want.Pix {
		want.Pix[i] = uint8(i/4 + 64*(i%4))
		deep.Pix[2*i], deep.Pix[2*i+1] = want.Pix[i], want.Pix[i]
	}
	png := pngOf(t, deep)
	for _, path := range []string{save(t, "a.png", png), ffmpeg(t, "a.tiff", png, "-i - -pix_fmt rgba64le")} {
		frames, info, err := readAll(t, workers, path)
		check(t, err)
		if !bytes.Equal(frames[0].Picture.Pix, want.Pix) {
			t.Errorf("%s is off: %+v", info.Format, measure.Differ(want, frames[0].Picture, 0))
		}
	}
}

func TestAFileThatStartsLateLastsAsLongAsItPlays(t *testing.T) {
	workers := newWorkers(t, 1, testLimits)
	for _, name := range []string{"a.mkv", "a.mp4", "a.flv", "a.ts", "a.m2ts"} {
		whole := load(t, ffmpeg(t, name, nil, pattern+x264+"-output_ts_offset 10"))
		got, err := workers.Probe(t.Context(), save(t, "file", whole))
		check(t, err)
		if !got.Complete || math.Abs(got.DurationMS-1000) > 35 || got.Video.Frames != 30 || "a."+got.Format != name || !Sniff(whole[:512]) {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestPicturesThatStartAfterTheSoundKeepTheirTime(t *testing.T) {
	workers := newWorkers(t, 1, testLimits)
	counting := ffmpeg(t, "a.mp4", nil, "-f lavfi -i color=s=32x32:r=10:d=1,format=rgb24,geq=r=8*N:g=8*N:b=8*N -pix_fmt yuv420p "+x264)
	for _, name := range []string{"a.mkv", "a.mp4"} {
		path := ffmpeg(t, name, nil, "-itsoffset 0.5 -i "+counting+" "+tone+"-c:v copy -c:a flac")
		got, err := workers.Probe(t.Context(), path)
		check(t, err)
		if math.Abs(got.DurationMS-1500) > 1 || !strings.Contains(strings.Join(got.Notes, " "), "start 500 ms after the sound") {
			t.Errorf("%s: %+v", name, got)
		}
		reader, err := workers.Open(t.Context(), path)
		check(t, err)
		for _, due := range [][2]float64{{0, 0}, {550, 0}, {650, 1}, {1450, 9}} {
			frame, err := reader.At(due[0])
			check(t, err)
			if shown := math.Round(float64(frame.Picture.Pix[0]) / 8); shown != due[1] {
				t.Errorf("%s shows frame %g at %g ms, want %g", name, shown, due[0], due[1])
			}
		}
		reader.Close()
	}
}

func TestShortDelaysAreStretchedWithANote(t *testing.T) {
	workers := newWorkers(t, 1, testLimits)
	for _, c := range []struct {
		name, fps string
		ms        float64
	}{{"a.gif", "100", 1000}, {"a.gif", "50", 200}, {"a.apng", "100", 1000}, {"a.apng", "80", 125}} {
		got, err := workers.Probe(t.Context(), ffmpeg(t, c.name, nil, "-f lavfi -i testsrc2=s=32x32:r="+c.fps+" -frames:v 10"))
		check(t, err)
		if math.Abs(got.DurationMS-c.ms) > 0.1 || slices.Contains(got.Notes, stretchedNote) != (c.ms == 1000) {
			t.Errorf("%s at %s fps: %+v", c.name, c.fps, got)
		}
	}
	if err := (FilmSpec{Format: APNG, Width: 8, Height: 8, FPS: 91}).Check(); !errors.Is(err, ErrInvalid) {
		t.Errorf("an APNG of 91 fps: %v", err)
	}
}
