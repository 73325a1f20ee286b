package media

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
)

var (
	all709  = api.ColorTags{ColorSpace: "bt709", ColorPrimaries: "bt709", ColorTransfer: "bt709", ColorRange: "tv"}
	all601  = api.ColorTags{ColorSpace: "smpte170m", ColorPrimaries: "smpte170m", ColorTransfer: "smpte170m", ColorRange: "pc"}
	unknown = api.ColorTags{ColorSpace: "unknown", ColorPrimaries: "unknown", ColorTransfer: "unknown", ColorRange: "unknown"}
)

const (
	x264 = "-c:v libx264 -preset ultrafast -qp 0 "
	x265 = "-c:v libx265 -preset ultrafast -x265-params lossless=1:log-level=none "
	vp9  = "-c:v libvpx-vp9 -lossless 1 "
)

func TestEveryCodingOfColourComesBackTheSame(t *testing.T) {
	workers := newWorkers(t, 1, testLimits)
	for _, c := range []struct {
		name, args string
		matrix     matrix
		full       bool
		bits, side int
		note       string
	}{
		{"709.mp4", x264 + tagged709, rec709, false, 8, 32, ""},
		{"601.mp4", x264 + "-vf setparams=colorspace=smpte170m", rec601, false, 8, 32, ""},
		{"601-hd.mp4", x264 + "-vf setparams=colorspace=bt470bg", rec601, false, 8, 240, ""},
		{"709-full.mov", x264 + "-vf setparams=colorspace=bt709:range=pc", rec709, true, 8, 32, ""},
		{"709.ts", x264 + tagged709, rec709, false, 8, 32, ""},
		{"2020.mp4", x265 + "-vf setparams=colorspace=bt2020nc:color_primaries=bt2020", rec2020, false, 8, 32, "wide primaries"},
		{"10-bit.mkv", x265 + tagged709, rec709, false, 10, 32, ""},
		{"10-bit-full.webm", vp9 + "-vf setparams=colorspace=bt709:range=pc", rec709, true, 10, 32, ""},
		{"pq.mp4", x265 + "-vf setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc=smpte2084", rec2020, false, 10, 32, "HDR"},
		{"vp9-full.webm", vp9 + "-vf setparams=colorspace=bt470bg:range=pc", rec601, true, 8, 32, ""},
		{"vp8.webm", "-c:v libvpx -qmin 0 -qmax 0 -crf 0 -b:v 1M", rec601, false, 8, 32, ""},
		{"vp8-709.webm", "-c:v libvpx -qmin 0 -qmax 0 -crf 0 -b:v 1M " + tagged709, rec709, false, 8, 32, ""},
		{"av1.mp4", "-c:v libaom-av1 -cpu-used 8 -aom-params lossless=1 " + tagged709, rec709, false, 8, 32, ""},
		{"prores.mov", "-c:v prores_ks " + tagged709, rec709, false, 10, 32, ""},
		{"untagged-small.mp4", x264, rec601, false, 8, 32, "read as BT.601"},
		{"untagged-large.mp4", x264, rec709, false, 8, 240, "read as BT.709"},
	} {
		t.Run(c.name, func(t *testing.T) {
			want := chart(c.side)
			data, input := yuv420(want, c.matrix, c.full, c.bits)
			frames, info, err := readAll(t, workers, ffmpeg(t, c.name, data, input+c.args))
			check(t, err)
			if len(frames) != 3 {
				t.Fatalf("%d frames, want 3", len(frames))
			}
			if off := measure.FlatColorError(want, frames[2].Picture, want); off.Mean > 0.6 || off.Max > 2 || off.Examined == 0 {
				t.Errorf("colours are off: %+v", off)
			}
			if notes := strings.Join(info.Notes, " "); !strings.Contains(notes, c.note) || (notes == "") != (c.note == "") || info.HDR != (c.note == "HDR") {
				t.Errorf("notes %q and HDR %v, want a note on %q", notes, info.HDR, c.note)
			}
		})
	}
}

// layered makes a rotated film with sound and BT.709 pixels, and the tags of each layer set apart.
func layered(t *testing.T, name, codec string, container, bitstream bool) string {
	data, input := yuv420(chart(32), rec709, false, 8)
	if bitstream {
		codec += tagged709
	}
	stream := ffmpeg(t, "stream.ts", data, input+tone+codec+"-c:a aac")
	outer := "-colorspace unknown -color_primaries unknown -color_trc unknown -color_range unknown"
	if container {
		outer = "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv"
	}
	return ffmpeg(t, name, nil, "-display_rotation 90 -i "+stream+" -c copy "+outer)
}

func TestTheTwoLayersAreReadApartAndRetaggedTogether(t *testing.T) {
	workers := newWorkers(t, 1, testLimits)
	tagsIf := map[bool]api.ColorTags{true: all709, false: unknown}
	for _, c := range []struct {
		name, codec          string
		container, bitstream bool
		asked, want          api.ColorTags
	}{
		{"outer.mp4", x264, true, false, api.ColorTags{}, all709},
		{"outer-hevc.mp4", x265 + "-tag:v hvc1 ", true, false, api.ColorTags{}, all709},
		{"outer.mkv", x264, true, false, api.ColorTags{}, all709},
		{"both.mp4", x264, true, true, all601, all601},
		{"inner-hevc.mkv", x265, false, true, all601, all601},
		{"neither.mp4", x264, false, false, all709, all709},
	} {
		t.Run(c.name, func(t *testing.T) {
			in, out := layered(t, c.name, c.codec, c.container, c.bitstream), filepath.Join(t.TempDir(), "out")
			before, err := workers.Probe(t.Context(), in)
			check(t, err)
			if want := (api.ColorLayers{Container: tagsIf[c.container], Bitstream: tagsIf[c.bitstream]}); before.Video.Color != want {
				t.Errorf("before: %+v, want %+v", before.Video.Color, want)
			}
			check(t, workers.Retag(t.Context(), in, out, c.asked))
			after, err := workers.Probe(t.Context(), out)
			check(t, err)
			if after.Video.Color != (api.ColorLayers{Container: c.want, Bitstream: c.want}) || after.Format != before.Format ||
				!after.Complete || after.Video.Rotation != 90 {
				t.Errorf("after: %+v %+v", after, after.Video)
			}
			if said := run(t, nil, "mediainfo", "--Inform=Video;%matrix_coefficients_Source%", out); !strings.Contains(string(said), "Container / Stream") {
				t.Errorf("mediainfo finds the matrix in %q", said)
			}
			samples := func(path string) string {
				return string(run(t, nil, "ffmpeg", "-v", "error", "-i", path, "-fps_mode", "passthrough", "-f", "streamhash", "-"))
			}
			if was, is := samples(in), samples(out); was != is || strings.Count(is, "\n") != 2 {
				t.Errorf("decoded pictures and sound were\n%sand are\n%s", was, is)
			}
		})
	}
}

func TestRetagRefusesWhatItCannotMend(t *testing.T) {
	workers, out := newWorkers(t, 1, testLimits), filepath.Join(t.TempDir(), "out.mp4")
	bare := ffmpeg(t, "bare.mp4", nil, pattern+x264+"-movflags faststart")
	whole := load(t, bare)
	for _, c := range []struct {
		in, out string
		tags    api.ColorTags
		kind    error
		word    string
	}{
		{bare, out, api.ColorTags{}, ErrInvalid, "no colour tags"},
		{bare, out, api.ColorTags{ColorSpace: "rec709"}, ErrInvalid, "one of bt709"},
		{bare, out, api.ColorTags{ColorSpace: "bt709"}, ErrInvalid, "color.color_primaries"},
		{bare, bare, all709, ErrInvalid, "its own input"},
		{ffmpeg(t, "a.webm", nil, pattern+"-frames:v 2"), out, all709, ErrUnsupported, "vp9"},
		{save(t, "cut.mp4", whole[:len(whole)/2]), out, all709, ErrUnreadable, "cut short"},
	} {
		if err := workers.Retag(t.Context(), c.in, c.out, c.tags); !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.word) {
			t.Errorf("got %v, want %v on %q", err, c.kind, c.word)
		}
		if _, err := os.Stat(out); err == nil || len(load(t, bare)) != len(whole) {
			t.Fatalf("%q left a file, or harmed its input", c.word)
		}
	}
}

func TestRetagKeepsAPixelAspectThatOnlyTheContainerStates(t *testing.T) {
	workers, out := newWorkers(t, 1, testLimits), filepath.Join(t.TempDir(), "out")
	square := ffmpeg(t, "square.mp4", nil, "-f lavfi -i testsrc2=s=64x32:d=0.2")
	check(t, workers.Retag(t.Context(), ffmpeg(t, "wide.mp4", nil, "-i "+square+" -aspect 4:1 -c copy"), out, all709))
	if facts := ffprobe(t, out); facts["sample_aspect_ratio"] != "2:1" || facts["color_space"] != "bt709" {
		t.Errorf("ffprobe finds %v", facts)
	}
}
