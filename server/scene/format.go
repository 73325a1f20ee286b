package scene

import (
	"math"
	"slices"

	"github.com/vernier/vernier/client/api"
)

// DefaultFPS is the frame rate of a film that states none.
const DefaultFPS = 30

// The formats in which a scene's pictures can be written.
var (
	StillFormats = []string{"png", "jpeg", "webp"}
	FilmFormats  = []string{"mp4", "webm", "mov", "gif", "apng"}
)

// IsFilm says whether a format always holds many frames.
func IsFilm(format string) bool { return slices.Contains(FilmFormats, format) }

// MakesFilm says whether a request for a format is for a film. WebP is one where it is given a length or a rate.
func MakesFilm(format string, durationMS, fps float64) bool {
	return IsFilm(format) || format == "webp" && (durationMS != 0 || fps != 0)
}

// HoldsAlpha says whether a format can be transparent at all.
func HoldsAlpha(format string) bool { return format != "jpeg" && format != "mp4" }

// FrameCount is how many frames a film has. The moment at its very end is not among them, so that a loop joins up.
func FrameCount(durationMS, fps float64) int { return max(1, int(math.Round(durationMS*fps/1000))) }

// ValidateFilm refuses a length or a frame rate that cannot be written. Either may be 0, for its default.
// prefix, such as "exports[1].", places the fields in their request.
func ValidateFilm(prefix, format string, durationMS, fps float64, limits api.ServiceLimits) error {
	const (
		fastest     = 240
		fastestGIF  = 50 // browsers stretch a delay under 20 ms to 100 ms
		fastestAPNG = 90 // and in an APNG or a WebP, one under 11 ms
	)
	if fps == 0 {
		fps = DefaultFPS
	}
	if err := Between(prefix+"fps", fps, 0.01, fastest); err != nil {
		return err
	}
	if err := ValidateTime(prefix+"duration_ms", durationMS); err != nil {
		return err
	}
	if format == "gif" && fps > fastestGIF {
		return invalid("%sfps is %g, and browsers play a GIF of over %d fps slowly; lower it, or use apng or webm", prefix, fps, fastestGIF)
	}
	if (format == "apng" || format == "webp") && fps > fastestAPNG {
		return invalid("%sfps is %g, and browsers play an APNG or a WebP of over %d fps at 10; lower it, or use webm or mov", prefix, fps, fastestAPNG)
	}
	if frames := FrameCount(durationMS, fps); frames > limits.Frames {
		return invalid("%sduration_ms of %.10g at %g fps is %d frames; the limit is %d, so shorten the video or lower fps",
			prefix, durationMS, fps, frames, limits.Frames)
	}
	return nil
}

// longestSides are those of the formats that a whole page can outgrow, in px.
var longestSides = map[string]int{"mp4": 16384, "webm": 65535, "mov": 65534, "gif": 65535, "jpeg": 65500}

// ValidateSides refuses a size in pixels that a format cannot have. A side that is not known yet is 0.
func ValidateSides(field, format string, width, height int) error {
	for _, side := range []int{width, height} {
		if longest := longestSides[format]; longest > 0 && side > longest {
			return invalid("%s has a side of %d px, and %s holds %d at most; give size or a lower view.scale, or use png or apng", field, side, format, longest)
		}
		if format == "mp4" && side%2 != 0 {
			return invalid("%s has a side of %d px, and MP4 needs even sides; make it %d, or use webm or mov", field, side, side+1)
		}
	}
	return nil
}

// FollowsPage says whether the page, and not the view alone, decides the canvas's size.
func FollowsPage(scene api.Scene) bool {
	return scene.View.Selector != "" || scene.View.FullPage ||
		slices.ContainsFunc(scene.Steps, func(step api.Step) bool { return step.Resize != nil })
}
