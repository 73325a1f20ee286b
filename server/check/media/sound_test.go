package media_test

import (
	"os"
	"strings"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check/checktest"
	"github.com/vernier/vernier/server/servertest"
)

// sine is a stereo tone of 1 kHz whose peak is an expression.
func sine(peak, seconds string) string {
	return "aevalsrc='" + peak + "*sin(2*PI*997*t)':c=stereo:s=48000:d=" + seconds
}

func TestClippingAndShortSound(t *testing.T) {
	const picture = "testsrc2=64x64:r=10:d=2;"
	for name, c := range map[string]struct {
		file, graph string
		wants       []checktest.Want
	}{
		"mastered a little over": {"a.m4a", sine("1.06", "2"), []checktest.Want{checktest.Passes("clipping", 1.5, 1.2), checktest.Passes("flat-tops", 0, 0)}},
		"at full scale, and low": {"a.wav", "aevalsrc='sin(2*PI*30*t)':d=2", []checktest.Want{checktest.Passes("clipping",
			0, 0.1), checktest.Passes("flat-tops", 0, 0.5)}},
		"four times too loud": {"a.opus", sine("4", "2"), []checktest.Want{checktest.Fails("clipping", 12, 0.7)}},
		// Doubled, a sine lies over full scale for two thirds of its time, less the first two samples of each top.
		"cut off in PCM":        {"a.wav", sine("2", "2"), []checktest.Want{checktest.Fails("flat-tops", 66.7-8.3, 0.5), checktest.Fails("clipping", 6, 0.3)}},
		"cut off, then coded":   {"a.m4a", sine("4", "2") + ",aformat=s16,volume=0.97", []checktest.Want{checktest.Is("clipping", api.Fail)}},
		"half as long":          {"a.mkv", picture + sine("0.5", "1"), []checktest.Want{checktest.Fails("sound-length", 1000, 30)}},
		"late, to the very end": {"a.mov", picture + sine("0.5", "1") + ",asetpts=PTS+1/TB", []checktest.Want{checktest.Passes("sound-length", 0, 30)}},
	} {
		t.Run(name, func(t *testing.T) {
			checktest.ExpectReadings(t, judged(t, made(t, c.file, c.graph), api.MediaRequest{}), c.wants...)
		})
	}
}

// EBU Tech 3341 has a stereo sine of 1 kHz at -23 dBFS read -23 LUFS. A sine at a quarter of the rate, sampled 45° off its tops, hides 3 dB.
func TestLoudnessIsEBUR128s(t *testing.T) {
	service := client.New(servertest.URL(t))
	for graph, want := range map[string][2]float64{
		sine("0.0708", "3"): {-23, -23}, "aevalsrc='0.5*sin(PI/4+n*PI/2)*min(t,1)':c=stereo:s=48000:d=20": {-2.8, -6},
	} {
		probe, err := service.Probe(t.Context(), api.ProbeRequest{}, client.File(made(t, "a.wav", graph)))
		if err != nil {
			t.Fatal(err)
		}
		if got := probe.Audio; max(got.LUFS-want[0], want[0]-got.LUFS, got.TruePeakDB-want[1], want[1]-got.TruePeakDB) > 0.2 {
			t.Errorf("%s gave %+v, want LUFS and a true peak of %v", graph, got, want)
		}
	}
}

func TestAPlatformsSpec(t *testing.T) {
	path := made(t, "a.mp4", "testsrc2=64x48:r=10:d=2,format=yuv420p;"+sine("0.0708", "2"), "-movflags", "faststart")
	stat, err := os.Stat(path)
	if err != nil {
		t.Fatal(err)
	}
	bytes := stat.Size()
	met := api.MediaSpec{
		Container: "mov, MP4", Codec: "h264", PixFmt: "yuv420p", AudioCodec: "aac", SampleRate: 48000, Channels: 2, Faststart: new(true), MaxBytes: bytes,
		MinWidth: 64, MaxWidth: 64, MinHeight: 48, MaxHeight: 48, MinFPS: 10, MaxFPS: 10, MinDurationMS: 2000, MaxDurationMS: 2000,
		MinBitRate: 4 * bytes, MaxBitRate: 4 * bytes, MinLUFS: new(-24.0), MaxLUFS: new(-22.0), MinTruePeakDB: new(-24.0), MaxTruePeakDB: new(0.0),
	}
	if got := checktest.Reading(t, judged(t, path, api.MediaRequest{Spec: met}), "spec"); got.Verdict != api.Pass || got.Examined != 22 {
		t.Errorf("got %+v", got)
	}
	for says, spec := range map[string]api.MediaSpec{
		"container is mp4, not webm or mkv": {Container: "webm,mkv"}, "codec is h264, not hevc": {Codec: "hevc"}, "pix_fmt is yuv420p": {PixFmt: "yuv444p"},
		"audio_codec is aac": {AudioCodec: "opus"}, "sample_rate is 48000": {SampleRate: 44100}, "channels is 2": {Channels: 1},
		"faststart is true": {Faststart: new(false)}, "bytes is": {MaxBytes: bytes - 1}, "width is 64, under 65": {MinWidth: 65},
		"width is 64, over 63": {MaxWidth: 63},
		"height is 48, under":  {MinHeight: 49}, "height is 48, over": {MaxHeight: 47}, "fps is 10, under": {MinFPS: 23}, "fps is 10, over": {MaxFPS: 9.9},
		"2000, under 2001": {MinDurationMS: 2001}, "2000, over 1999": {MaxDurationMS: 1999}, "bit_rate is": {MaxBitRate: 4*bytes - 1},
		", under 900000": {MinBitRate: 9e5},
		"under -16":      {MinLUFS: new(-16.0)}, "over -30": {MaxLUFS: new(-30.0)}, "true_peak_db is": {MaxTruePeakDB: new(-25.0)},
		"under -1)": {MinTruePeakDB: new(-1.0)},
	} {
		request := skipping("blank", "frozen", "flash")
		request.Spec = spec
		if got := checktest.Reading(t, judged(t, path, request), "spec"); got.Verdict != api.Fail || *got.Measured != 1 || !strings.Contains(got.Message, says) {
			t.Errorf("%s gave %s: %s", says, got.Verdict, got.Message)
		}
	}
	silent := api.MediaRequest{Spec: api.MediaSpec{Faststart: new(true), MaxLUFS: new(-14.0), AudioCodec: "aac"}}
	checktest.ExpectReadings(t, judged(t, made(t, "b.mp4", "testsrc2=64x48:r=10:d=1"), silent), checktest.Fails("spec", 3, 0))
	_, err = client.New(servertest.URL(t)).Media(t.Context(), api.MediaRequest{Spec: api.MediaSpec{MinFPS: 60, MaxFPS: 30}}, client.File(path))
	if err == nil || !strings.Contains(err.Error(), "spec.min_fps is 60, which is over spec.max_fps of 30") {
		t.Errorf("an empty range gave %v", err)
	}
}
