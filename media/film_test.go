package media

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/vernier/vernier/measure"
)

func writeFilm(t testing.TB, spec FilmSpec, frames []*image.NRGBA) string {
	t.Helper()
	spec.Width, spec.Height = frames[0].Rect.Dx(), frames[0].Rect.Dy()
	path := filepath.Join(t.TempDir(), "a video:1."+string(spec.Format))
	film, err := NewFilm(path, spec)
	check(t, err)
	defer film.Abort()
	for _, frame := range frames {
		check(t, film.Add(frame))
	}
	check(t, film.Close())
	if left, _ := os.ReadDir(filepath.Dir(path)); len(left) != 1 {
		t.Errorf("the folder holds %v, want the video alone", left)
	}
	return path
}

func TestMovingFilmsKeepFlatColours(t *testing.T) {
	size, workers := image.Pt(400, 260), newWorkers(t, 1, testLimits)
	var want []*image.NRGBA
	for i := range 30 {
		want = append(want, drifting(chart(70), size, i))
	}
	for _, c := range []struct {
		format Format
		codec  string
		mean   float64
		worst  int
	}{{MP4, "h264", 0.5, 2}, {WebM, "vp9", 0.5, 2}, {MOV, "prores", 0.5, 1}, {GIF, "gif", 0, 0}, {APNG, "apng", 0, 0}} {
		t.Run(string(c.format), func(t *testing.T) {
			path := writeFilm(t, FilmSpec{Format: c.format, FPS: 30}, want)
			if facts := ffprobe(t, path); facts["codec_name"] != c.codec || facts["nb_read_frames"] != "30" {
				t.Fatalf("ffprobe finds %s frames of %s", facts["nb_read_frames"], facts["codec_name"])
			}
			ours, info, err := readAll(t, workers, path)
			check(t, err)
			if len(ours) != 30 || math.Abs(info.DurationMS-1000) > 1 || math.Abs(info.FPS-30) > 0.01 || len(info.Notes) > 0 {
				t.Fatalf("read %d frames of %+v", len(ours), info)
			}
			var mean float64
			var worst int
			for i, theirs := range ffmpegFrames(t, path, size) {
				for _, got := range []*image.NRGBA{theirs, ours[i].Picture} {
					off := measure.FlatColorError(want[i], got, measure.KeyOut(want[i]))
					if off.Examined < 20000 {
						t.Fatalf("frame %d has only %d flat pixels", i, off.Examined)
					}
					mean, worst = max(mean, off.Mean), max(worst, off.Max)
				}
			}
			t.Logf("mean %.2f, worst %d, %d bytes", mean, worst, len(load(t, path)))
			if mean > c.mean || worst > c.worst {
				t.Errorf("flat colours are off by %.2f on average and %d at worst, want %g and %d", mean, worst, c.mean, c.worst)
			}
		})
	}
}

func TestAFilmOfPNGsIsTheFilmOfTheirPictures(t *testing.T) {
	size := image.Pt(102, 66)
	var frames []*image.NRGBA
	for i := range 6 {
		frames = append(frames, drifting(chart(20), size, i))
	}
	fill(frames[2], image.Rect(0, 0, 30, 30), color.NRGBA{B: 200, A: 100})
	for _, c := range []struct {
		spec   FilmSpec
		direct int
	}{{FilmSpec{Format: MP4}, 5}, {FilmSpec{Format: WebM, Alpha: true}, 5}, {FilmSpec{Format: MOV}, 0}, {FilmSpec{Format: APNG}, 0}} {
		spec, path := c.spec, filepath.Join(t.TempDir(), "film")
		spec.Width, spec.Height, spec.FPS = size.X, size.Y, 30
		film, err := NewFilm(path, spec)
		check(t, err)
		if added, err := film.AddPNG(pngOf(t, drifting(chart(20), size.Add(image.Pt(2, 0)), 0))); added || err != nil {
			t.Errorf("%s: a PNG of another size gave %v, %v", spec.Format, added, err)
		}
		direct := 0
		for _, frame := range frames {
			added, err := film.AddPNG(pngOf(t, frame))
			check(t, err)
			if added {
				direct++
			} else {
				check(t, film.Add(frame))
			}
		}
		check(t, film.Close())
		if same := bytes.Equal(load(t, path), load(t, writeFilm(t, spec, frames))); direct != c.direct || !same {
			t.Errorf("%s: %d frames went in as PNG, want %d; the files are the same: %v", spec.Format, direct, c.direct, same)
		}
	}
}

func TestMP4IsAtLeastAsGoodAsVeryfastCRF18(t *testing.T) {
	size := image.Pt(320, 240)
	source := ffmpeg(t, "source.nut", nil, "-f lavfi -i mandelbrot=s=320x240:r=30 -t 0.7 -c:v rawvideo")
	want := ffmpegFrames(t, source, size)
	ours := ffmpegFrames(t, writeFilm(t, FilmSpec{Format: MP4, FPS: 30}, want), size)
	theirs := ffmpegFrames(t, ffmpeg(t, "a.mp4", nil, "-i "+source+" -pix_fmt yuv420p -preset veryfast -crf 18"), size)
	for i := range want {
		if got, bar := measure.SSIM(want[i], ours[i]), measure.SSIM(want[i], theirs[i]); got < bar {
			t.Errorf("frame %d has an SSIM of %.4f, against %.4f", i, got, bar)
		}
	}
}

func TestMP4IsTaggedInBothLayersAndStartsFast(t *testing.T) {
	path := writeFilm(t, FilmSpec{Format: MP4, FPS: 30}, []*image.NRGBA{chart(16), chart(16)})
	said := run(t, nil, "mediainfo", "--Inform=Video;%matrix_coefficients% %colour_primaries% %transfer_characteristics% %colour_range% "+
		"%ChromaSubsampling% %matrix_coefficients_Source%", path)
	if want := "BT.709 BT.709 BT.709 Limited 4:2:0 Container / Stream"; strings.TrimSpace(string(said)) != want {
		t.Errorf("mediainfo says %q, want %q", said, want)
	}
	if data := load(t, path); bytes.Index(data, []byte("moov")) > bytes.Index(data, []byte("mdat")) {
		t.Error("the index comes after the frames")
	}
}

func TestFilmsLastAsLongAsTheirFrames(t *testing.T) {
	workers := newWorkers(t, 1, testLimits)
	for _, format := range []Format{MP4, WebM, MOV, GIF, APNG} {
		for _, c := range []struct {
			frames int
			fps    float64
		}{{1, 10}, {2, 0.5}, {7, 30}, {30, 29.97}} {
			t.Run(fmt.Sprint(format, c), func(t *testing.T) {
				var frames []*image.NRGBA
				for range c.frames { // all alike, which an encoder might merge
					frames = append(frames, chart(4))
				}
				path := writeFilm(t, FilmSpec{Format: format, FPS: c.fps}, frames)
				facts, wantMS, slackMS := ffprobe(t, path), 1000*float64(c.frames)/c.fps, 1.0
				if format == GIF {
					slackMS = 5
				}
				seconds, _ := strconv.ParseFloat(facts["duration"], 64) // APNG states none
				if facts["nb_read_frames"] != strconv.Itoa(c.frames) || format != APNG && math.Abs(1000*seconds-wantMS) > slackMS {
					t.Errorf("ffprobe finds %s frames in %g s, want %.1f ms", facts["nb_read_frames"], seconds, wantMS)
				}
				if c.frames == 1 && format == GIF {
					wantMS = 0 // a still
				}
				got, err := workers.Probe(t.Context(), path)
				check(t, err)
				if !got.Complete || got.Video.Frames != c.frames || got.Video.VariableRate || math.Abs(got.DurationMS-wantMS) > slackMS {
					t.Errorf("probe is %+v %+v, want %.1f ms", got, got.Video, wantMS)
				}
			})
		}
	}
}

func TestFilmsKeepAlphaOnlyWhereAsked(t *testing.T) {
	veil := image.NewNRGBA(image.Rect(0, 0, 96, 32))
	fill(veil, image.Rect(0, 0, 32, 32), color.NRGBA{255, 0, 0, 128})
	fill(veil, image.Rect(64, 0, 96, 32), color.NRGBA{0, 0, 255, 255})
	workers := newWorkers(t, 1, testLimits)
	for _, format := range []Format{MP4, WebM, MOV, APNG} {
		for _, alpha := range []bool{true, false} {
			path := writeFilm(t, FilmSpec{Format: format, FPS: 30, Alpha: alpha}, []*image.NRGBA{veil, veil})
			want, kept := veil, alpha && format != MP4
			if !kept {
				want = measure.Over(veil, color.NRGBA{255, 255, 255, 255})
			}
			ours, info, err := readAll(t, workers, path)
			check(t, err)
			theirs := ffmpegFrames(t, path, veil.Rect.Max, map[Format][]string{WebM: {"-c:v", "libvpx-vp9"}}[format]...)
			for _, got := range []*image.NRGBA{ours[1].Picture, theirs[1]} {
				for x := 14; x < 96; x += 32 {
					middle := image.Rect(x, 14, x+4, 18)
					if off := measure.Differ(measure.Crop(want, middle), measure.Crop(got, middle), 0); off.MaxError > 2 ||
						info.Alpha != kept || got.NRGBAAt(80, 16).A != 255 {
						t.Errorf("%s, alpha %v: %v at x=%d, want %v; info says %v", format, alpha, got.NRGBAAt(x, 14), x, want.NRGBAAt(x, 14), info.Alpha)
					}
				}
			}
		}
	}
}

func TestGIFHasOnePaletteAndLeavesNoTrail(t *testing.T) {
	var want []*image.NRGBA
	for i, c := range swatches { // each colour is in one frame alone
		frame := image.NewNRGBA(image.Rect(0, 0, 60, 20))
		if i%3 == 0 {
			fill(frame, frame.Rect, c)
		} else if i != 4 {
			fill(frame, image.Rect(4*i, 5, 4*i+10, 15), c)
		}
		want = append(want, frame)
	}
	path := writeFilm(t, FilmSpec{Format: GIF, FPS: 12, Alpha: true}, want)
	got := ffmpegFrames(t, path, image.Pt(60, 20))
	for i := range want {
		if off := measure.Differ(want[i], got[i], 0); off.Pixels > 0 {
			t.Errorf("frame %d: %+v", i, off)
		}
	}
	whole, err := gif.DecodeAll(bytes.NewReader(load(t, path)))
	check(t, err)
	total := 0
	for _, delay := range whole.Delay {
		total += delay
	}
	if total != 100 || whole.LoopCount != 0 {
		t.Errorf("delays add up to %d cs with loop count %d, want 100 and 0 (endless)", total, whole.LoopCount)
	}
}

func TestBadFilmsAreRefusedAndLeaveNothing(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "film")
	for word, spec := range map[string]FilmSpec{
		"even": {MP4, 101, 76, 30, 0, false}, "format": {PNG, 8, 8, 30, 0, false}, "fps": {WebM, 8, 8, math.NaN(), 0, false},
		"quality": {MP4, 8, 8, 30, 101, false}, "width": {MOV, 0, 8, 30, 0, false}, "GIF": {GIF, 8, 8, 60, 0, false},
	} {
		if _, err := NewFilm(path, spec); !errors.Is(err, ErrInvalid) || !strings.Contains(err.Error(), word) {
			t.Errorf("%+v: %v, want a word on %q", spec, err, word)
		}
	}
	film, err := NewFilm(path, FilmSpec{Format: GIF, Width: 8, Height: 8, FPS: 10})
	check(t, err)
	if wrongSize, empty := film.Add(chart(4)), film.Close(); !errors.Is(wrongSize, ErrInvalid) || !errors.Is(empty, ErrInvalid) {
		t.Errorf("a frame of another size: %v; no frames: %v", wrongSize, empty)
	}
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestAGIFCanBeStoppedWhileItFinishes(t *testing.T) {
	path, calls := filepath.Join(t.TempDir(), "film"), 0
	film, err := NewFilm(path, FilmSpec{Format: GIF, Width: 8, Height: 8, FPS: 10})
	check(t, err)
	film.Revisit = func() error {
		if calls++; calls == 2 {
			return os.ErrDeadlineExceeded
		}
		return nil
	}
	for range 4 {
		check(t, film.Add(image.NewNRGBA(image.Rect(0, 0, 8, 8))))
	}
	err = film.Close()
	if _, left := os.Stat(path); !errors.Is(err, os.ErrDeadlineExceeded) || calls != 2 || left == nil {
		t.Errorf("%v after %d frames, and of the file: %v", err, calls, left)
	}
}
