package export

import (
	"cmp"
	"fmt"
	"image"
	"math"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/scene"
)

// A step is the percent of pixels that change by over so many levels. The seam has the higher threshold,
// because it alone crosses a key frame's fresh noise.
const (
	stepLevels = 24
	seamLevels = 32
	leastStep  = 0.02 // percent; less is noise
)

// loop collects the steps of a film of one loop. It is nil for any other file.
type loop struct {
	exportName string
	// doubled says that the film has one frame more than its loop.
	doubled bool
	// settlesMS is when the scene's entrance ends, if that is after the film begins.
	settlesMS float64
	endMS     float64

	first, last                      *image.NRGBA
	firstStep, lastStep, largestStep float64
	frames                           int
}

func newLoop(exported file, motion scene.Motion) *loop {
	video, asked := exported.probe.Video, exported.asked
	fps := cmp.Or(asked.FPS, video.FPS)
	spare := float64(video.Frames) - motion.LoopMS*fps/1000
	doubled := math.Abs(spare-1) < 0.1
	if !motion.Endless || !exported.probe.Complete || video.Frames < 3 || (math.Abs(spare) > 0.5 && !doubled) {
		return nil
	}
	found := &loop{exportName: exportName(asked), doubled: doubled, endMS: asked.AtMS + float64(video.Frames-1)*1000/fps}
	if motion.SettleMS > asked.AtMS {
		found.settlesMS = motion.SettleMS
	}
	return found
}

func (l *loop) add(frame *image.NRGBA) {
	if l == nil {
		return
	}
	l.frames++
	if l.frames == 1 {
		l.first, l.last = frame, frame
		return
	}
	l.lastStep = measure.Differ(l.last, frame, stepLevels).Percent
	if l.frames == 2 {
		l.firstStep = l.lastStep
	}
	l.last, l.largestStep = frame, max(l.largestStep, l.lastStep)
}

func (j judge) seam(l *loop) {
	if l == nil {
		return
	}
	seam := measure.Differ(l.last, l.first, seamLevels).Percent
	seen := check.Observation{
		Value: seam / max(l.largestStep, leastStep), Where: api.Where{Stage: l.exportName, AtMS: &l.endMS}, Itemize: true,
		Message:  "From its last frame to its first the video changes " + check.Amount + " times as much as in its largest step",
		Evidence: triptych("last frame", l.last, "first frame", l.first, seamLevels, nil),
	}
	if l.settlesMS > 0 {
		seen.Message += fmt.Sprintf(" (the scene repeats only from at_ms %g)", l.settlesMS)
	}
	if stall := min(l.firstStep, l.lastStep) / max(seam, leastStep); l.doubled && stall > seen.Value {
		seen.Value = stall
		seen.Message = "The last frame repeats the first, so the loop stalls: the steps beside the seam are " + check.Amount + " times its size"
	}
	j.sheet.Rule("loop-seam").Observe(seen)
}
