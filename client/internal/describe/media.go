package describe

import (
	"fmt"

	"github.com/vernier/vernier/client/api"
)

// Probe gives one line about a file as a whole, and the lines about its streams.
func Probe(p *api.Probe) (summary string, details []string) {
	summary = Join(", ", p.Format, when(p.DurationMS > 0, Number(p.DurationMS)+" ms"), when(p.Complete, "complete"), when(!p.Complete, "NOT COMPLETE"))
	if v := p.Video; v != nil {
		details = append(details, "video: "+video(v), "container: "+colorTags(v.Color.Container), "bitstream: "+colorTags(v.Color.Bitstream))
	}
	if s := p.Audio; s != nil {
		details = append(details, fmt.Sprintf("audio: %s, %s, %d Hz, peak %s dBFS, RMS %s dBFS, %s LUFS, true peak %s dBTP",
			s.Codec, Count(s.Channels, "channel"), s.SampleRate, Number(s.PeakDB), Number(s.RMSDB), Number(s.LUFS), Number(s.TruePeakDB)))
	}
	return summary, append(details, Remarks(p.Notes, nil)...)
}

func video(v *api.VideoProbe) string {
	return Join(", ", v.Codec, v.PixFmt, fmt.Sprintf("%d×%d", v.Width, v.Height),
		when(v.DisplayWidth != v.Width || v.DisplayHeight != v.Height, fmt.Sprintf("shown as %d×%d", v.DisplayWidth, v.DisplayHeight)),
		when(v.Rotation != 0, fmt.Sprintf("turned by %d°", v.Rotation)), Count(v.Frames, "frame"),
		when(v.FPS > 0, fmt.Sprintf("%g fps", v.FPS)), when(v.VariableRate, "variable rate"),
		when(v.Loops, "loops"), when(v.Alpha, "alpha"), when(v.HDR, "HDR"))
}

func colorTags(t api.ColorTags) string {
	return fmt.Sprintf("matrix %s, primaries %s, transfer %s, range %s", t.ColorSpace, t.ColorPrimaries, t.ColorTransfer, t.ColorRange)
}

// Comparison gives the lines that say how two sources differ.
func Comparison(found *api.Comparison) []string {
	var lines []string
	add := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	if found.Frames > 1 {
		add("%d of %d frames differ; the worst is at %s ms", found.DifferingFrames, found.Frames, Number(found.AtMS))
	}
	add("differing: %s (%.3g%%)%s", Count(found.DifferingPixels, "pixel"), found.DifferingPercent, when(found.Box != nil, ", within "+Box(found.Box)))
	shift := found.MeanShift
	add("error: mean %s, max %d levels; mean shift R %+.2f G %+.2f B %+.2f; SSIM %.4f",
		Number(found.MeanError), found.MaxError, shift[0], shift[1], shift[2], found.SSIM)
	return append(lines, Remarks(found.Notes, Missing(found.Loaded))...)
}
