package media

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"math"
	"slices"
	"testing"

	"github.com/vernier/vernier/measure"
)

func TestRotationFlipsAndPixelAspectShowAsInFFmpeg(t *testing.T) {
	workers := newWorkers(t, 1, testLimits)
	plain := ffmpeg(t, "plain.mp4", pngOf(t, chart(32)), "-i - -pix_fmt yuv420p "+x264)
	for _, c := range []struct {
		args     string
		size     image.Point
		rotation int
	}{
		{"-display_rotation 90", image.Pt(96, 128), 90}, {"-display_rotation 180", image.Pt(128, 96), -180},
		{"-display_rotation -90", image.Pt(96, 128), -90}, {"-display_vflip", image.Pt(128, 96), 0},
		{"-display_hflip", image.Pt(128, 96), -180}, {"-display_rotation 90 -display_hflip", image.Pt(96, 128), 90},
	} {
		path := ffmpeg(t, "turned.mp4", nil, c.args+" -i "+plain+" -c copy")
		frames, _, err := readAll(t, workers, path)
		check(t, err)
		got, err := workers.Probe(t.Context(), path)
		check(t, err)
		if v := got.Video; v.Rotation != c.rotation || v.Width != 128 || image.Pt(v.DisplayWidth, v.DisplayHeight) != c.size {
			t.Errorf("%s: %+v", c.args, v)
		}
		if off := measure.Differ(ffmpegFrames(t, path, c.size)[0], frames[0].Picture, 3); off.Percent > 20 {
			t.Errorf("%s: %+v", c.args, off)
		}
	}
	frames, _, err := readAll(t, workers, ffmpeg(t, "wide.mp4", nil, "-i "+plain+" -c copy -aspect 8:3"))
	check(t, err)
	if p := frames[0].Picture; p.Rect.Max != image.Pt(256, 96) || measure.Unlike(measure.Crop(p, image.Rect(200, 4, 250, 28)), swatches[3], 2) > 0 {
		t.Errorf("pixels twice as wide give %v, with %v at the top right", p.Rect, p.NRGBAAt(225, 16))
	}
}

// withOrientation returns a still that carries this EXIF orientation.
func withOrientation(t *testing.T, p *image.NRGBA, format Format, tag byte) []byte {
	var still bytes.Buffer
	check(t, EncodeStill(&still, p, format, 100))
	data := still.Bytes()
	exif := []byte("II*\x00\x08\x00\x00\x00\x01\x00\x12\x01\x03\x00\x01\x00\x00\x00" + string(tag) + "\x00\x00\x00\x00\x00\x00\x00")
	big, little := binary.BigEndian, binary.LittleEndian
	switch format {
	case JPEG:
		return slices.Concat(data[:2], big.AppendUint16([]byte{0xff, 0xe1}, uint16(8+len(exif))), []byte("Exif\x00\x00"), exif, data[2:])
	case PNG:
		chunk := append([]byte("eXIf"), exif...)
		return slices.Concat(data[:33], big.AppendUint32(nil, uint32(len(exif))), chunk, big.AppendUint32(nil, crc32.ChecksumIEEE(chunk)), data[33:])
	}
	header := []byte("WEBPVP8X\x0a\x00\x00\x00\x08\x00\x00\x00")
	header = append(header, byte(p.Rect.Dx()-1), 0, 0, byte(p.Rect.Dy()-1), 0, 0)
	body := slices.Concat(header, data[12:], little.AppendUint32([]byte("EXIF"), uint32(len(exif))), exif)
	return append(little.AppendUint32([]byte("RIFF"), uint32(len(body))), body...)
}

func TestEXIFOrientationIsObeyedButInWebP(t *testing.T) {
	workers := newWorkers(t, 1, testLimits)
	// The swatch that the EXIF standard puts at the top left; from 5 on, rows become columns.
	topLeft := map[byte]int{1: 0, 2: 3, 3: 11, 4: 8, 5: 0, 6: 8, 7: 11, 8: 3}
	for _, format := range []Format{JPEG, PNG, WebP} {
		for tag, swatch := range topLeft {
			frames, info, err := readAll(t, workers, save(t, "photo", withOrientation(t, chart(16), format, tag)))
			check(t, err)
			corner, turned := measure.Crop(frames[0].Picture, image.Rect(4, 4, 12, 12)), tag >= 5
			if format == WebP { // Chromium shows it as stored
				swatch, turned = 0, false
			}
			if measure.Unlike(corner, swatches[swatch], 3) > 0 || (info.Width == 48) != turned || !info.Still || len(frames) != 1 {
				t.Errorf("%s with orientation %d: %v at the top left of %+v", format, tag, measure.Mean(corner), info)
			}
		}
	}
}

func TestAtGivesTheFrameOnShow(t *testing.T) {
	workers := newWorkers(t, 1, testLimits)
	// Frame n is grey at level 8n, so the picture itself says which it is.
	const counting = "-f lavfi -i color=s=32x32:r=30:d=1,format=rgb24,geq=r=8*N:g=8*N:b=8*N "
	const coded = "-pix_fmt yuv420p -qp 1 -c:v libx264 "
	even := ffmpeg(t, "even.mp4", nil, counting+coded)
	for path, want := range map[string][][2]float64{ // each a time, and the frame for it
		even: {{0, 0}, {33, 0}, {100.0 / 3, 1}, {500, 15}, {510, 15}, {999, 29}, {math.Inf(1), 29}},
		ffmpeg(t, "late.mkv", nil, "-i "+even+" -c copy -output_ts_offset 5"):                     {{0, 0}, {200.0 / 3, 2}, {5000, 29}},
		ffmpeg(t, "edited.mp4", nil, "-ss 0.5 -i "+even+" -c copy"):                               {{0, 15}, {100, 18}},
		ffmpeg(t, "gap.mp4", nil, counting+coded+"-vf select=lt(n\\,3)+gt(n\\,19) -fps_mode vfr"): {{600, 2}, {670, 20}},
		ffmpeg(t, "a.apng", nil, counting):                                                        {{100, 3}, {2000, 29}},
	} {
		t.Run(fmt.Sprint(want), func(t *testing.T) {
			reader, err := workers.Open(t.Context(), path)
			check(t, err)
			defer reader.Close()
			for _, pair := range want {
				frame, err := reader.At(pair[0])
				check(t, err)
				if shown := math.Round(float64(frame.Picture.Pix[0]) / 8); shown != pair[1] || frame.AtMS > pair[0]+0.5 {
					t.Errorf("at %g ms: frame %g, due at %g", pair[0], shown, frame.AtMS)
				}
				clear(frame.Picture.Pix) // it is the caller's
			}
			if _, err := reader.At(0); !errors.Is(err, ErrInvalid) {
				t.Errorf("going back: %v", err)
			}
			got, err := newWorkers(t, 1, testLimits).Probe(t.Context(), path)
			check(t, err)
			if !got.Complete || got.Video.VariableRate != (want[0][0] == 600) {
				t.Errorf("probe is %+v %+v", got, got.Video)
			}
		})
	}
}

func TestAFilmThatChangesSizeKeepsItsFirst(t *testing.T) {
	part := func(side int) []byte {
		return load(t, ffmpeg(t, "part.h264", pngOf(t, chart(side)), "-i - -pix_fmt yuv420p "+x264))
	}
	path := ffmpeg(t, "grows.mp4", append(part(32), part(64)...), "-f h264 -i - -c copy")
	frames, _, err := readAll(t, newWorkers(t, 1, testLimits), path)
	check(t, err)
	if off := measure.FlatColorError(chart(32), frames[1].Picture, chart(32)); off.Max > 3 {
		t.Errorf("the larger frame is off: %+v", off)
	}
}

func TestAnAPNGKeepsTimeThoughItsDelaysAreNotRound(t *testing.T) {
	reader, err := newWorkers(t, 1, testLimits).Open(t.Context(), ffmpeg(t, "a.apng", nil, "-f lavfi -i testsrc2=s=32x32:r=24:d=2"))
	check(t, err)
	defer reader.Close()
	if length := reader.Info().DurationMS; length != 2000 {
		t.Errorf("it lasts %g ms", length)
	}
	for index := range 48 {
		if frame, err := reader.At(float64(index) * 1000 / 24); err != nil || frame.Index != index {
			t.Fatalf("frame %d is on show when %d is due: %v", frame.Index, index, err)
		}
	}
}
