package media

import (
	"fmt"
	"math"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/colortags"
)

var (
	partOnly = api.Reason{Code: api.Unsupported, Message: "The file is not complete, and the part that decodes says nothing of the rest."}
	notSRGB  = api.Reason{Code: api.Unsupported, Message: "The film is HDR, and flashes are counted in sRGB; check an SDR copy, or skip this rule."}
)

// judgeFile writes the rules that need only the probe.
func judgeFile(sheet *check.Sheet, probe api.Probe, spec api.MediaSpec) {
	whole := check.Observation{Message: "The file decodes to its end."}
	if !probe.Complete {
		whole = check.Observation{Value: 1, Message: probe.Notes[len(probe.Notes)-1]}
	}
	sheet.Rule("complete").Observe(whole)
	colortags.Judge(sheet, probe, api.Where{})
	judgeSpec(sheet.Rule("spec"), probe, spec)
	switch silence := sheet.Rule("silence"); {
	case probe.Audio == nil:
	case probe.Complete:
		silence.Observe(check.Observation{Value: probe.Audio.PeakDB, Message: "The sound peaks at " + check.Amount})
	default:
		silence.Undecided(partOnly, nil)
	}
	for _, name := range []string{"complete", colortags.TagsRule.Name, colortags.LayersRule.Name, "spec", "silence"} {
		sheet.Rule(name).Done()
	}
}

func judgeSpec(gauge *check.Gauge, probe api.Probe, spec api.MediaSpec) {
	const (
		rateSlack = 0.0005 // half of what parts 29.97 from 30
		// soundSlackMS is what codecs and muxers pad a film with, to line up its sound.
		soundSlackMS = 100
	)
	var video api.VideoProbe
	if probe.Video != nil {
		video = *probe.Video
	}
	lengthSlackMS := 1.0
	if video.FPS > 0 {
		lengthSlackMS = 500 / video.FPS
	}
	if probe.Audio != nil {
		lengthSlackMS = max(lengthSlackMS, soundSlackMS)
	}
	tally, faults := check.Tally{Message: "The file is as specified."}, []string{}
	differs := func(item api.Item) {
		faults = append(faults, item.Message)
		item.Message += "."
		tally.Items = append(tally.Items, item)
	}
	for _, field := range []struct {
		name             string
		want, got, slack float64
	}{
		{"width", float64(spec.Width), float64(video.DisplayWidth), 0},
		{"height", float64(spec.Height), float64(video.DisplayHeight), 0},
		{"fps", spec.FPS, video.FPS, spec.FPS * rateSlack},
		{"duration_ms", spec.DurationMS, probe.DurationMS, lengthSlackMS},
	} {
		if field.want == 0 {
			continue
		}
		tally.Examined++
		if math.Abs(field.got-field.want) > field.slack {
			differs(api.Item{Message: fmt.Sprintf("%s is %.10g, not %.10g", field.name, field.got, field.want), Measured: &field.got})
		}
	}
	if spec.Audio != nil {
		tally.Examined++
		if *spec.Audio != (probe.Audio != nil) {
			differs(api.Item{Message: fmt.Sprintf("audio is %t, not %t", !*spec.Audio, *spec.Audio)})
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

// judgePictures writes the rules that need the frames. Of a part of them, only flashes can be a certain fault.
func judgePictures(sheet *check.Sheet, probe api.Probe, seen *viewing, sawAll bool) {
	blank, frozen, flash := sheet.Rule("blank"), sheet.Rule("frozen"), sheet.Rule("flash")
	if isFilm(probe) && seen.frames > 0 {
		if probe.Video.HDR {
			flash.Undecided(notSRGB, nil)
		}
		flash.Observe(flashesOf(seen))
		if fine := seen.all; !check.Holds(flash.Limit(), fine.PerSecond) {
			flash.Undecided(api.Reason{Code: api.NeedsReview, Message: fmt.Sprintf(
				"A fine pattern flickers %g times a second at %.0f ms. Scrolling text does that, and so do stripes that are a hazard; look at it.",
				fine.PerSecond, fine.AtMS)}, fine.draw)
		}
	}
	if !probe.Complete {
		blank.Undecided(partOnly, nil)
	}
	if !probe.Complete && isFilm(probe) {
		frozen.Undecided(partOnly, nil)
		flash.Undecided(partOnly, nil)
	}
	if !sawAll {
		return
	}
	blanks := check.Observation{
		Value: 100 * float64(seen.blanks) / float64(seen.frames), Examined: seen.frames, Evidence: seen.drawBlanks,
		Message: fmt.Sprintf("Frames with no ink: %d of %d, or %s", seen.blanks, seen.frames, check.Amount),
	}
	if seen.firstBlank != nil {
		blanks.Where.AtMS = &seen.firstBlank.atMS
	}
	blank.Observe(blanks)
	if !isFilm(probe) {
		return
	}
	motion := check.Observation{
		Value: float64(seen.change), Examined: seen.frames, Where: api.Where{AtMS: &seen.changeAtMS}, Evidence: seen.drawOverview,
		Message: "The picture changes by up to " + check.Amount,
	}
	if !check.Holds(frozen.Limit(), motion.Value) {
		motion.Message = "The film is one picture throughout (set still if it is meant to be): it changes by at most " + check.Amount
	}
	frozen.Observe(motion)
}

func isFilm(probe api.Probe) bool {
	return probe.Video != nil && (probe.Video.FPS > 0 || probe.Video.Frames > 1)
}

func flashesOf(seen *viewing) check.Observation {
	found := seen.broad
	if found.PerSecond == 0 {
		return check.Observation{Examined: seen.frames, Message: "No flash covers more than a quarter of a field of view."}
	}
	kind := "General"
	if found.Red {
		kind = "Red"
	}
	return check.Observation{
		Value: found.PerSecond, Examined: seen.frames, Where: api.Where{AtMS: &found.AtMS}, Evidence: found.draw,
		Message: fmt.Sprintf("%s flashes that cover %.0f%% of a 10° field of view reach %s", kind, found.Percent, check.Amount),
	}
}
