package export

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"math"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/colortags"
	"github.com/vernier/vernier/server/scene"
)

const wrongLuma = 40 // levels

// judge turns facts into readings. It does no I/O.
type judge struct {
	sheet *check.Sheet
	// ownBoxLimit says that the request set the limit of box, which then holds for stills and films alike.
	ownBoxLimit bool
}

// pair is a frame of a file, and the screen at the same moment. The pictures have one size.
type pair struct {
	exportName        string
	atMS              float64
	film              bool
	screen, ink, file *image.NRGBA
	// keyed says that the screen alone tells where its ink is.
	keyed bool
}

func (p pair) where() api.Where { return api.Where{Stage: p.exportName, AtMS: new(p.atMS)} }

// file judges what a probe can tell.
func (j judge) file(asked api.Export, probe api.Probe) {
	where, video := api.Where{Stage: exportName(asked)}, probe.Video
	if asked.Width != 0 || asked.Height != 0 {
		width, height := cmp.Or(asked.Width, video.DisplayWidth), cmp.Or(asked.Height, video.DisplayHeight)
		j.sheet.Rule("size").Observe(check.Observation{
			Value: max(distance(video.DisplayWidth, width), distance(video.DisplayHeight, height)), Where: where, Itemize: true,
			Message: fmt.Sprintf("The file is %d×%d px and %d×%d was asked for, which is %s off",
				video.DisplayWidth, video.DisplayHeight, width, height, check.Amount),
		})
	}
	off, message := framesOff(asked, probe)
	j.sheet.Rule("frames").Observe(check.Observation{Value: off, Examined: video.Frames, Where: where, Itemize: true, Message: message})
	if !probe.Complete {
		// The rest of the file was never seen, so even a request that skips frames cannot pass it.
		j.unreadRest(asked)
	}
	colortags.Judge(j.sheet, probe, where)
}

func (j judge) unreadRest(asked api.Export) {
	for _, rule := range []string{"picture-mean", "picture-pixels"} {
		j.sheet.Rule(rule).Undecided(api.Reason{
			Code: api.Unsupported, Message: exportName(asked) + " is cut off or damaged, so not all of it could be compared.",
		}, nil)
	}
}

// framesOff holds a file to the length and rate asked for, and to its own where none was.
func framesOff(asked api.Export, probe api.Probe) (off float64, message string) {
	frames, ownFPS := probe.Video.Frames, probe.Video.FPS
	if !probe.Complete {
		declared := scene.FrameCount(cmp.Or(asked.DurationMS, probe.DurationMS), cmp.Or(asked.FPS, ownFPS))
		return max(distance(frames, declared), 1), fmt.Sprintf(
			"The file is cut off or damaged: %d frames decode, and the count is at least %s off", frames, check.Amount)
	}
	ownMS := probe.DurationMS
	if ownFPS > 0 {
		ownMS = float64(frames) * 1000 / ownFPS // the sound may run on after the last frame
	}
	durationMS, fps := cmp.Or(asked.DurationMS, ownMS), cmp.Or(asked.FPS, ownFPS)
	if fps == 0 && asked.DurationMS > 0 {
		fps = scene.DefaultFPS // a still, where a film was asked for
	}
	want := scene.FrameCount(durationMS, fps)
	if played := scene.FrameCount(ownMS, fps); frames == want && frames > 1 && played != want {
		return distance(played, want), fmt.Sprintf("The file plays its %d frames in %.0f ms and not in %.0f, which is %s frames off",
			frames, ownMS, durationMS, check.Amount)
	}
	return distance(frames, want), fmt.Sprintf("Frames that decode: %d of the %d expected, which is %s off", frames, want, check.Amount)
}

func distance(a, b int) float64 { return math.Abs(float64(a - b)) }

// compareFrame judges one moment.
func (j judge) compareFrame(p pair) {
	j.alpha(p)
	if measure.Opaque(p.file) != measure.Opaque(p.screen) && j.sheet.Rule("alpha").Wanted() {
		// Lost transparency is the alpha rule's to report. The others go on with what a white page would show.
		white := color.NRGBA{R: 255, G: 255, B: 255, A: 255}
		p.screen, p.file = measure.Over(p.screen, white), measure.Over(p.file, white)
	}
	j.box(p)
	j.picture(p)
	j.color(p)
}

func (j judge) picture(p pair) {
	mean, percentOver := measure.LumaError(p.screen, p.file, wrongLuma)
	j.sheet.Rule("picture-mean").Observe(check.Observation{
		Value: mean, Where: p.where(), Evidence: p.differences(6),
		Message: "The file's brightness is " + check.Amount + " from the screen's on average",
	})
	j.sheet.Rule("picture-pixels").Observe(check.Observation{
		Value: percentOver, Where: p.where(), Evidence: p.differences(wrongLuma),
		Message: fmt.Sprintf("%s of the pixels are over %d levels brighter or darker than on the screen", check.Amount, wrongLuma),
	})
}

func (j judge) color(p pair) {
	found := measure.FlatColorError(p.screen, p.file, p.ink)
	if found.Examined == 0 {
		return
	}
	mean, worst := j.sheet.Rule("color-mean"), j.sheet.Rule("color-max")
	cause := ""
	if !check.Holds(mean.Limit(), found.Mean) || !check.Holds(worst.Limit(), float64(found.Max)) {
		if sentence := measure.LikelyCause(p.screen, p.file, p.ink); sentence != "" {
			cause = " (likely cause: " + strings.Replace(strings.TrimSuffix(sentence, "."), "The ", "the ", 1) + ")"
		}
	}
	mean.Observe(check.Observation{
		Value: found.Mean, Where: p.where(), Evidence: p.colors(found),
		Message: "Flat colours are " + check.Amount + " off on average" + cause,
	})
	worst.Observe(check.Observation{
		Value: float64(found.Max), Where: p.where(), Evidence: p.colors(found),
		Message: fmt.Sprintf("At %d,%d px the screen shows %s and the file %s, which is %s off%s",
			found.At.X, found.At.Y, css(found.Want), css(found.Got), check.Amount, cause),
	})
}

func css(c color.NRGBA) string {
	if c.A == 255 {
		return fmt.Sprintf("rgb(%d %d %d)", c.R, c.G, c.B)
	}
	return fmt.Sprintf("rgb(%d %d %d / %.2f)", c.R, c.G, c.B, float64(c.A)/255)
}
