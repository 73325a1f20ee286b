package media

import (
	"fmt"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/colortags"
)

var (
	partOnly = api.Reason{Code: api.Unsupported, Message: "The file is not complete, and the part that decodes says nothing of the rest."}
	notSRGB  = api.Reason{Code: api.Unsupported, Message: "The video is HDR, and flashes are counted in sRGB; check an SDR copy, or skip this rule."}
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
	judgeSound(sheet, probe)
	for _, name := range append([]string{"complete", colortags.TagsRule.Name, colortags.LayersRule.Name, "spec"}, soundRules...) {
		sheet.Rule(name).Done()
	}
}

var soundRules = []string{"silence", "clipping", "flat-tops", "sound-length"}

func judgeSound(sheet *check.Sheet, probe api.Probe) {
	sound := probe.Audio
	if sound == nil {
		return
	}
	if !probe.Complete {
		for _, name := range soundRules {
			sheet.Rule(name).Undecided(partOnly, nil)
		}
		return
	}
	peak := check.Observation{Value: sound.PeakDB, Message: "The sound peaks at " + check.Amount}
	sheet.Rule("silence").Observe(peak)
	if clipping := sheet.Rule("clipping"); check.Holds(clipping.Limit(), sound.PeakDB) && !check.Holds(clipping.Limit(), sound.DrivenDB) {
		peak = check.Observation{Value: sound.DrivenDB, Message: "The sound's tops are cut off, from a peak of at least " + check.Amount}
	}
	sheet.Rule("clipping").Observe(peak)
	sheet.Rule("flat-tops").Observe(check.Observation{Value: sound.FlatPercent, Message: check.Amount + " of the samples are cut off flat at full scale"})
	if isFilm(probe) {
		sheet.Rule("sound-length").Observe(check.Observation{
			Value: max(probe.Video.EndMS-sound.EndMS, 0), Where: api.Where{AtMS: new(min(sound.EndMS, probe.Video.EndMS))},
			Message: "The sound ends " + check.Amount + " before the picture",
		})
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
		motion.Message = "The video is one picture throughout (set still if it is meant to be): it changes by at most " + check.Amount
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
