package media

import (
	"bytes"
	"errors"
	"image"
	"math"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/api"
)

// probeAfter probes through a reader that has been asked for so many frames, whatever it answered.
func probeAfter(t *testing.T, workers *Workers, path string, frames int) api.Probe {
	t.Helper()
	reader, err := workers.Open(t.Context(), path)
	check(t, err)
	defer reader.Close()
	for range frames {
		_, _ = reader.Next()
	}
	probe, err := reader.Probe()
	check(t, err)
	return probe
}

func TestWholeFilesAreCompleteAndCutOnesAreNot(t *testing.T) {
	workers := newWorkers(t, 1, testLimits)
	const one = pattern + "-frames:v 1 "
	for _, c := range []struct {
		name, args string
		frames     int
		ms         float64
	}{
		{"a.mp4", pattern + tone + "-c:a libopus -movflags faststart", 30, 1000},
		{"fragments.mp4", pattern + "-bf 0 -g 10 -movflags frag_keyframe+empty_moov", 30, 1000},
		{"a.mov", pattern + "-c:v prores", 30, 1000},
		{"a.mkv", pattern + tone + "-c:a flac", 30, 1000},
		{"a.webm", pattern + tone + "-deadline realtime", 30, 1000},
		{"live.webm", pattern + "-c:v libvpx -live 1", 30, 1000},
		{"a.avi", pattern, 30, 1000},
		{"a.gif", pattern, 30, 1000},
		{"a.apng", pattern, 30, 1000},
		{"a.png", one, 1, 0}, {"a.jpg", one, 1, 0}, {"a.webp", one, 1, 0}, {"a.bmp", one, 1, 0}, {"a.tiff", one, 1, 0},
		{"a.avif", one + "-cpu-used 8", 1, 0},
		{"a.wav", tone, 0, 1000}, {"u8.wav", tone + "-c:a pcm_u8", 0, 1000}, {"s24.wav", tone + "-ac 2 -af pan=stereo|c0=c0|c1=c0 -c:a pcm_s24le", 0, 1000},
		{"f64.wav", tone + "-c:a pcm_f64le", 0, 1000}, {"a.aiff", tone, 0, 1000},
		{"a.flac", tone, 0, 1000}, {"a.mp3", tone, 0, 1000}, {"a.m4a", tone + "-c:a alac", 0, 1000}, {"a.ogg", tone, 0, 1000},
	} {
		t.Run(c.name, func(t *testing.T) {
			path := ffmpeg(t, c.name, nil, c.args)
			whole, facts := load(t, path), ffprobe(t, path)
			got, err := workers.Probe(t.Context(), save(t, "misnamed.txt", whole))
			check(t, err)
			if !Sniff(whole[:min(512, len(whole))]) || !got.Complete || "."+got.Format != filepath.Ext(c.name) || math.Abs(got.DurationMS-c.ms) > 35 {
				t.Errorf("probe is %+v", got)
			}
			if v := got.Video; (v != nil) != (c.frames > 0) {
				t.Errorf("video is %+v", v)
			} else if v != nil && (v.Frames != c.frames || v.Codec != facts["codec_name"] || v.PixFmt != facts["pix_fmt"] ||
				v.Width != 128 || math.Abs(v.FPS-30*c.ms/1000) > 0.05) {
				t.Errorf("video is %+v; ffprobe says %s, %s", v, facts["codec_name"], facts["pix_fmt"])
			}
			if a := got.Audio; (a != nil) != strings.Contains(c.args, tone) || a != nil &&
				(math.Abs(a.PeakDB+6.02) > 1.5 || math.Abs(a.RMSDB+9.03) > 0.6 || a.SampleRate != 48000) {
				t.Errorf("audio is %+v", a)
			}
			if c.frames > 0 {
				for _, played := range []int{0, c.frames / 2, c.frames + 1} {
					if after := probeAfter(t, workers, path, played); !reflect.DeepEqual(after, got) {
						t.Errorf("after asking for %d frames, the probe is %+v with %+v", played, after, after.Video)
					}
				}
			}
			for _, length := range []int{20, len(whole) / 2, len(whole) * 4 / 5} {
				cut := save(t, c.name, whole[:length])
				if got, err := workers.Probe(t.Context(), cut); got.Complete || err != nil && !errors.Is(err, ErrUnreadable) {
					t.Errorf("cut to %d of %d bytes, the probe is %+v, %v", length, len(whole), got, err)
				}
				if frames, _, err := readAll(t, workers, cut); c.frames > 0 && !errors.Is(err, ErrUnreadable) {
					t.Errorf("cut to %d of %d bytes, it reads %d frames and ends with %v", length, len(whole), len(frames), err)
				}
			}
		})
	}
}

func TestDamageInTheMiddleIsFound(t *testing.T) {
	workers := newWorkers(t, 1, testLimits)
	// These two still give every frame: the decoder patches over the first, and only a checksum shows the second.
	patched, misread := load(t, ffmpeg(t, "a.mp4", nil, pattern+"-profile:v baseline")), pngOf(t, chart(4))
	clear(patched[1500:1600])
	misread[len(misread)-13]++
	files := map[string][]byte{"patched.mp4": patched, "misread.png": misread}
	for name, args := range map[string]string{
		"h264.mp4": "", "hevc.mp4": "-c:v libx265 -x265-params log-level=none", "vp9.webm": "-deadline realtime", "a.png": "-frames:v 1",
	} {
		data := load(t, ffmpeg(t, name, nil, pattern+args))
		clear(data[len(data)/2:][:len(data)/8])
		files[name] = data
	}
	for name, data := range files {
		path := save(t, name, data)
		if got, err := workers.Probe(t.Context(), path); got.Complete {
			t.Errorf("%s: probe is %+v, %v", name, got, err)
		}
		frames, _, err := readAll(t, workers, path)
		if !errors.Is(err, ErrUnreadable) {
			t.Errorf("%s: reading ends with %v", name, err)
		}
		if len(frames) > 0 && probeAfter(t, workers, path, 31).Complete {
			t.Errorf("%s: it is complete once it has been played", name)
		}
	}
}

func TestAReaderThatSawEveryPictureStillFindsDamagedSound(t *testing.T) {
	workers := newWorkers(t, 1, testLimits)
	whole := ffmpeg(t, "a.mkv", nil, pattern+tone+"-c:a flac")
	sound := run(t, nil, "ffmpeg", "-v", "error", "-i", whole, "-map", "0:a", "-c", "copy", "-frames:a", "1", "-f", "data", "-")
	data := load(t, whole)
	data[bytes.Index(data, sound)+len(sound)/2] ^= 0xff
	path := save(t, "a.mkv", data)
	if frames, _, err := readAll(t, workers, path); len(frames) != 30 || err != nil {
		t.Fatalf("the pictures are damaged too: %d, %v", len(frames), err)
	}
	if got := probeAfter(t, workers, path, 31); got.Complete || got.Video.Frames != 30 || !strings.Contains(got.Notes[len(got.Notes)-1], "audio frame") {
		t.Errorf("probe is %+v", got)
	}
}

func TestNoMomentOfACutFilmIsJudged(t *testing.T) {
	whole := load(t, ffmpeg(t, "a.mp4", nil, pattern+"-movflags faststart"))
	reader, err := newWorkers(t, 1, testLimits).Open(t.Context(), save(t, "cut.mp4", whole[:len(whole)-1]))
	check(t, err)
	defer reader.Close()
	if _, err := reader.At(0); !errors.Is(err, ErrUnreadable) {
		t.Errorf("got %v", err)
	}
}

func TestOddButWholeFilesAreComplete(t *testing.T) {
	workers := newWorkers(t, 1, testLimits)
	photo := load(t, ffmpeg(t, "a.jpg", nil, pattern+"-frames:v 1"))
	piped := func(args string) []byte { return run(t, nil, "ffmpeg", strings.Fields("-v error "+args+" -")...) }
	for name, data := range map[string][]byte{
		"a photograph with more after it": append(bytes.Repeat(photo, 2), noise(20, 20).Pix...),
		"a WAV of unstated length":        piped(tone + "-f wav"),
		"an MP3 of unstated length":       piped(tone + "-q:a 4 -f mp3"),
		"raw AAC":                         piped(tone + "-f adts"),
		"a transport stream":              piped(pattern + tone + "-f mpegts"),
		"an MP3 with cover art":           load(t, ffmpeg(t, "a.mp3", photo, tone+"-i - -map 0 -map 1 -c:v copy")),
		"sound that outlasts the picture": load(t, ffmpeg(t, "a.mp4", nil, "-t 0.2 "+pattern+tone)),
		"an MP4 with a camera's trailer":  append(load(t, ffmpeg(t, "a.mp4", nil, pattern)), "some maker's notes"...),
	} {
		got, err := workers.Probe(t.Context(), save(t, "file", data))
		if err != nil || !got.Complete || got.Format == "mp3" && got.Video != nil || got.Format == "jpg" && got.Video.Frames != 1 {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

func TestSilenceStopsAtTheFloor(t *testing.T) {
	got, err := newWorkers(t, 1, testLimits).Probe(t.Context(), ffmpeg(t, "a.wav", nil, "-f lavfi -i anullsrc=d=0.1"))
	check(t, err)
	if a := got.Audio; a.PeakDB != -120 || a.RMSDB != -120 || a.Channels != 2 {
		t.Errorf("audio is %+v", a)
	}
}

func TestTextIsNotMediaAndListsAreNotFollowed(t *testing.T) {
	workers, film := newWorkers(t, 1, testLimits), ffmpeg(t, "film.ts", nil, pattern)
	t.Chdir(filepath.Dir(film)) // where a list with no name of its own would look for the film
	const concat = "ffconcat version 1.0\nfile film.ts\n"
	playlist := "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n" + film + "\n#EXT-X-ENDLIST\n"
	if facts := ffprobe(t, save(t, "control.m3u8", []byte(playlist))); facts["nb_read_frames"] != "30" {
		t.Fatalf("unguarded, the playlist should play: %v", facts)
	}
	for content, word := range map[string]string{
		"": "empty", playlist: "playlist", concat: "playlist",
		"<!doctype html><p>hello": "not an image", `<svg xmlns="http://www.w3.org/2000/svg"/>`: "not an image",
		"GIF89a is a format": "not an image", "\xff\xfe<\x00p\x00>\x00": "not an image",
		"ID3\x04\x00\x00\x00\x00\x00\x00" + concat + strings.Repeat("\n", 40): "corrupt", // FFmpeg looks past the tag
	} {
		path := save(t, "film.mp4", []byte(content))
		_, err := workers.Probe(t.Context(), path)
		if !errors.Is(err, ErrUnreadable) || !strings.Contains(err.Error(), word) || strings.Contains(err.Error(), filepath.Dir(path)) {
			t.Errorf("%q: %v, want a word on %q and no path", content, err, word)
		}
		if Sniff([]byte(content)) != (word == "corrupt" || word == "playlist") {
			t.Errorf("%q is sniffed wrongly", content)
		}
	}
	if _, err := workers.Probe(t.Context(), film+".gone"); err == nil || strings.Contains(err.Error(), film) {
		t.Errorf("a missing file: %v", err)
	}
}

func TestFilesPastTheLimitsAreRefused(t *testing.T) {
	mp4, mkv := ffmpeg(t, "a.mp4", nil, pattern), ffmpeg(t, "a.mkv", nil, pattern)
	// With no pixels after the header, decoding could only find it unreadable.
	header := save(t, "header.png", pngOf(t, image.NewGray(image.Rect(0, 0, 128, 96)))[:40])
	for limits, paths := range map[Limits][]string{
		{MaxSide: 127}: {mp4, mkv, header}, {MaxPixels: 128*96 - 1}: {mp4, header}, {MaxFrames: 29}: {mp4, mkv},
	} {
		workers := newWorkers(t, 1, limits)
		for _, path := range paths {
			_, probed := workers.Probe(t.Context(), path)
			_, opened := workers.Open(t.Context(), path)
			if !errors.Is(probed, ErrTooLarge) || !errors.Is(opened, ErrTooLarge) {
				t.Fatalf("%s under %+v: %v; %v", filepath.Base(path), limits, probed, opened)
			}
		}
	}
	if frames, _, err := readAll(t, newWorkers(t, 1, Limits{MaxSide: 128, MaxPixels: 128 * 96, MaxFrames: 30}), mp4); len(frames) != 30 || err != nil {
		t.Errorf("exactly at the limits: %d frames, %v", len(frames), err)
	}
}
