package media

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
	"os"
	"testing"

	"github.com/vernier/vernier/measure"
)

// passing is a square that crosses a gradient, and then stands still for two frames.
func passing(alpha uint8) (frames []*image.NRGBA) {
	for index := range 12 {
		p := image.NewNRGBA(image.Rect(0, 0, 161, 91))
		for y := range 91 {
			for x := range 161 {
				p.SetNRGBA(x, y, color.NRGBA{R: uint8(x * 3 / 2), G: uint8(y * 2), B: uint8(200 - x), A: alpha})
			}
		}
		fill(p, image.Rect(0, 0, 21, 21).Add(image.Pt(13, 7).Mul(min(index, 9))), color.NRGBA{R: 255, G: 255, B: uint8(20 * min(index, 9)), A: 255})
		frames = append(frames, p)
	}
	return frames
}

// rmsError is over all channels of all frames, in levels.
func rmsError(t *testing.T, want, got []*image.NRGBA) float64 {
	if len(got) != len(want) {
		t.Fatalf("there are %d frames, want %d", len(got), len(want))
	}
	var squares float64
	for i := range want {
		for at, level := range want[i].Pix {
			squares += math.Pow(float64(level)-float64(got[i].Pix[at]), 2)
		}
	}
	return math.Sqrt(squares / float64(len(want)*len(want[0].Pix)))
}

func picturesOf(frames []Frame) (pictures []*image.NRGBA) {
	for _, frame := range frames {
		pictures = append(pictures, frame.Picture)
	}
	return pictures
}

func pixelsOf(frames []*image.NRGBA) (raw []byte) {
	for _, frame := range frames {
		raw = append(raw, frame.Pix...)
	}
	return raw
}

func TestAnAnimatedWebPKeepsEveryFrameAndItsTime(t *testing.T) {
	workers := newWorkers(t, 1, Limits{})
	for _, c := range []struct {
		quality int
		alpha   uint8
		within  float64
	}{{100, 255, 0}, {100, 128, 0}, {0, 255, 4}, {0, 128, 4}} {
		want := passing(c.alpha)
		path := writeFilm(t, FilmSpec{Format: WebP, Width: 161, Height: 91, FPS: 30, Quality: c.quality, Alpha: c.alpha < 255}, want)
		frames, info, err := readAll(t, workers, path)
		check(t, err)
		if off := rmsError(t, want, picturesOf(frames)); off > c.within || info.DurationMS != 400 || frames[2].AtMS != 67 || info.Alpha != (c.alpha < 255) {
			t.Errorf("%+v is %.2f levels off, has its third frame at %g ms, and is %+v", c, off, frames[2].AtMS, info)
		}
	}
}

// libwebp writes parts of frames, and blends them over what is there.
func TestLibwebpsAnimationsAreRead(t *testing.T) {
	workers := newWorkers(t, 1, Limits{})
	for _, alpha := range []uint8{255, 0} {
		want := passing(alpha)[:10]
		path := ffmpeg(t, "a.webp", pixelsOf(want), "-f rawvideo -pix_fmt rgba -s 161x91 -r 20 -i - -c:v libwebp_anim -lossless 1 -pix_fmt bgra -loop 0")
		frames, _, err := readAll(t, workers, path)
		check(t, err)
		for i, frame := range frames {
			if found := measure.Differ(want[i], frame.Picture, 0); !found.Box.Empty() || frame.AtMS != float64(50*i) {
				t.Errorf("frame %d, at %g ms, differs in %v", i, frame.AtMS, found.Box)
			}
		}
		probe, err := workers.Probe(t.Context(), path)
		if check(t, err); len(frames) != 10 || probe.Video.Frames != 10 || !probe.Video.Loops || !probe.Complete || probe.DurationMS != 500 {
			t.Errorf("%d frames were read, and the probe is %+v, %+v", len(frames), probe, probe.Video)
		}
		whole := load(t, path)
		if probe, err := workers.Probe(t.Context(), save(t, "cut.webp", whole[:len(whole)-20])); err != nil || probe.Complete || probe.Video.Frames != 9 {
			t.Errorf("cut short, it gave %+v and %v", probe, err)
		}
		if _, err := newWorkers(t, 1, Limits{MaxSide: 100}).Probe(t.Context(), path); !errors.Is(err, ErrTooLarge) {
			t.Errorf("past the limit, it gave %v", err)
		}
	}
}

func TestAGIFsQualityBuysBytesAndIsNoLargerThanFFmpegs(t *testing.T) {
	want := passing(255)
	measured := func(path string) (bytes int64, off float64) {
		stat, err := os.Stat(path)
		check(t, err)
		return stat.Size(), rmsError(t, want, ffmpegFrames(t, path, want[0].Rect.Size()))
	}
	lastBytes, lastOff := int64(0), math.Inf(1)
	for _, quality := range []int{1, 30, 60, 90, 93, 100} {
		bytes, off := measured(writeFilm(t, FilmSpec{Format: GIF, Width: 161, Height: 91, FPS: 10, Quality: quality}, want))
		colors, dither := gifPalette(quality)
		if bytes <= lastBytes || dither == "none" && off >= lastOff {
			t.Errorf("quality %d is %d bytes and %.2f levels off, after %d and %.2f", quality, bytes, off, lastBytes, lastOff)
		}
		peerBytes, peerOff := measured(ffmpeg(t, "peer.gif", pixelsOf(want), fmt.Sprintf(
			"-f rawvideo -pix_fmt rgba -s 161x91 -r 10 -i - -vf split[a][b];[a]palettegen=max_colors=%d[p];[b][p]paletteuse=dither=%s", colors, dither)))
		if bytes > peerBytes || off > 1.02*peerOff || quality == 100 && bytes > peerBytes/2 {
			t.Errorf("quality %d is %d bytes and %.2f levels off, and ffmpeg's %d and %.2f", quality, bytes, off, peerBytes, peerOff)
		}
		lastBytes, lastOff = bytes, off
	}
}
