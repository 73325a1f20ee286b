package media

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/scene"
)

// quantity is a number of a file, with what a spec asks of it. Nil asks nothing.
type quantity struct {
	name             string
	exact, min, max  *float64
	got              float64
	slack            float64 // how far it may be from exact
	ofPicture, heard bool    // it needs a picture, or a sound
}

// given is nil for 0, which stands for a field that is left out.
func given[Number int | int64 | float64](n Number) *float64 {
	if n == 0 {
		return nil
	}
	return new(float64(n))
}

func quantitiesOf(spec api.MediaSpec, probe api.Probe) []quantity {
	const (
		rateSlack = 0.0005 // half of what parts 29.97 from 30
		// soundSlackMS is what codecs and muxers pad a film with, to line up its sound.
		soundSlackMS = 100
	)
	video, audio := cmp.Or(probe.Video, &api.VideoProbe{}), cmp.Or(probe.Audio, &api.AudioProbe{})
	lengthSlackMS := 1.0
	if video.FPS > 0 {
		lengthSlackMS = 500 / video.FPS
	}
	if probe.Audio != nil {
		lengthSlackMS = max(lengthSlackMS, soundSlackMS)
	}
	return []quantity{
		{name: "width", exact: given(spec.Width), min: given(spec.MinWidth), max: given(spec.MaxWidth), got: float64(video.DisplayWidth), ofPicture: true},
		{name: "height", exact: given(spec.Height), min: given(spec.MinHeight), max: given(spec.MaxHeight), got: float64(video.DisplayHeight), ofPicture: true},
		{name: "fps", exact: given(spec.FPS), min: given(spec.MinFPS), max: given(spec.MaxFPS), got: video.FPS, slack: spec.FPS * rateSlack, ofPicture: true},
		{
			name: "duration_ms", exact: given(spec.DurationMS), min: given(spec.MinDurationMS), max: given(spec.MaxDurationMS),
			got: probe.DurationMS, slack: lengthSlackMS,
		},
		{name: "bytes", max: given(spec.MaxBytes), got: float64(probe.Bytes)},
		{name: "bit_rate", min: given(spec.MinBitRate), max: given(spec.MaxBitRate), got: float64(probe.BitRate)},
		{name: "sample_rate", exact: given(spec.SampleRate), got: float64(audio.SampleRate), heard: true},
		{name: "channels", exact: given(spec.Channels), got: float64(audio.Channels), heard: true},
		{name: "lufs", min: spec.MinLUFS, max: spec.MaxLUFS, got: audio.LUFS, heard: true},
		{name: "true_peak_db", min: spec.MinTruePeakDB, max: spec.MaxTruePeakDB, got: audio.TruePeakDB, heard: true},
	}
}

func validate(request *api.MediaRequest, limits api.ServiceLimits) error {
	spec := request.Spec
	if err := cmp.Or(
		scene.ValidateSize("spec (width and height)", float64(spec.Width), float64(spec.Height), limits),
		scene.Between("spec.fps", spec.FPS, 0, 1000),
		scene.ValidateTime("spec.duration_ms", spec.DurationMS),
	); err != nil {
		return err
	}
	for _, q := range quantitiesOf(spec, api.Probe{}) {
		if q.min != nil && q.max != nil && *q.min > *q.max {
			return api.Problemf(api.Invalid, "spec.min_%s is %g, which is over spec.max_%s of %g", q.name, *q.min, q.name, *q.max)
		}
		isLevel := q.heard && (q.min != nil || q.max != nil)
		if !isLevel && slices.ContainsFunc([]*float64{q.exact, q.min, q.max}, func(n *float64) bool { return n != nil && *n < 0 }) {
			return api.Problemf(api.Invalid, "spec asks for a %s under 0", q.name)
		}
	}
	return nil
}

// demand is one field of a spec that was given.
type demand struct {
	// fault is empty if the file meets it.
	fault    string
	measured *float64
}

func (q quantity) demands(probe api.Probe) (all []demand) {
	for _, bound := range []struct {
		limit  *float64
		words  string
		misses func(limit float64) bool
	}{
		{q.exact, "not", func(limit float64) bool { return math.Abs(q.got-limit) > q.slack }},
		{q.min, "under", func(limit float64) bool { return q.got < limit }},
		{q.max, "over", func(limit float64) bool { return q.got > limit }},
	} {
		switch {
		case bound.limit == nil:
		case q.heard && probe.Audio == nil:
			all = append(all, demand{fault: "there is no sound, so no " + q.name})
		case q.ofPicture && probe.Video == nil && bound.limit != q.exact:
			all = append(all, demand{fault: "there is no picture, so no " + q.name})
		case bound.misses(*bound.limit):
			all = append(all, demand{fmt.Sprintf("%s is %.10g, %s %.10g", q.name, q.got, bound.words, *bound.limit), &q.got})
		default:
			all = append(all, demand{})
		}
	}
	return all
}

func demandsOf(spec api.MediaSpec, probe api.Probe) (all []demand) {
	for _, q := range quantitiesOf(spec, probe) {
		all = append(all, q.demands(probe)...)
	}
	word := func(yes *bool) string {
		if yes == nil {
			return ""
		}
		return strconv.FormatBool(*yes)
	}
	video, audio := cmp.Or(probe.Video, &api.VideoProbe{}), cmp.Or(probe.Audio, &api.AudioProbe{})
	for _, field := range []struct{ name, allowed, got string }{
		{"audio", word(spec.Audio), word(new(probe.Audio != nil))},
		{"container", spec.Container, probe.Format},
		{"codec", spec.Codec, video.Codec},
		{"pix_fmt", spec.PixFmt, video.PixFmt},
		{"audio_codec", spec.AudioCodec, audio.Codec},
		{"faststart", word(spec.Faststart), word(probe.Faststart)},
	} {
		switch allowed := strings.Fields(strings.ReplaceAll(strings.ToLower(field.allowed), ",", " ")); {
		case len(allowed) == 0:
		case slices.Contains(allowed, field.got):
			all = append(all, demand{})
		default:
			all = append(all, demand{fault: fmt.Sprintf("%s is %s, not %s", field.name, cmp.Or(field.got, "absent"), strings.Join(allowed, " or "))})
		}
	}
	return all
}

func judgeSpec(gauge *check.Gauge, probe api.Probe, spec api.MediaSpec) {
	demands := demandsOf(spec, probe)
	tally := check.Tally{Examined: len(demands), Message: "The file is as specified."}
	var faults []string
	for _, d := range demands {
		if d.fault != "" {
			faults, tally.Items = append(faults, d.fault), append(tally.Items, api.Item{Message: d.fault + ".", Measured: d.measured})
		}
	}
	if len(faults) > 0 {
		tally.Message = "Fields of spec that the file does not match: " + check.Amount + " (" + strings.Join(faults, "; ") + ")"
	}
	gauge.Count(tally)
	if !probe.Complete && tally.Examined > 0 {
		gauge.Undecided(partOnly, nil)
	}
}
