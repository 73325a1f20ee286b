package scene

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/media/pcm"
)

const (
	maxTracks = 256
	// maxSoundMS bounds a mix on disk, to 1.4 GB.
	maxSoundMS = 3_600_000
)

// Filming says how a page is going to be filmed.
type Filming struct {
	// UntilMS is when the film ends, if that is known.
	UntilMS float64
	// Sound has what the page plays recorded.
	Sound bool
}

// Sound is what a page has played.
type Sound struct {
	// Sounded says that it made any sound. That is known without a recording.
	Sounded bool
	Plays   []Play
}

// Play is a cue of a file that is either on disk or at an address.
type Play struct {
	pcm.Cue
	Path, URL string
	// Name is what a message calls the file.
	Name string
}

// HoldsSound says whether a format can have any.
func HoldsSound(format string) bool { return slices.Contains([]string{"mp4", "webm", "mov"}, format) }

// WantsSound says whether a request asks for any.
func WantsSound(sound api.Soundtrack) bool { return sound.PageAudio || len(sound.Audio) > 0 }

// ValidateSoundLength is for a film that has sound.
func ValidateSoundLength(field string, durationMS float64) error {
	if durationMS > maxSoundMS {
		return invalid("%s is %.10g, and a video with sound may last %d; make it in parts", field, durationMS, maxSoundMS)
	}
	return nil
}

// ValidateSoundtrack refuses sound that cannot be made of a scene.
func ValidateSoundtrack(sound api.Soundtrack, subject api.Scene) error {
	const loudest = 100 // times
	if sound.PageAudio && subject.View.Clock == api.ClockReal {
		return invalid("page_audio records on page time, and view.clock is real; leave one of them out")
	}
	if len(sound.Audio) > maxTracks {
		return invalid("audio has %d tracks; the limit is %d, so mix some of them first", len(sound.Audio), maxTracks)
	}
	for i, track := range sound.Audio {
		field := func(name string) string { return fmt.Sprintf("audio[%d].%s", i, name) }
		faults := []error{
			ValidateTime(field("at_ms"), track.AtMS), ValidateTime(field("from_ms"), track.FromMS), ValidateTime(field("duration_ms"), track.DurationMS),
			ValidateTime(field("fade_in_ms"), track.FadeInMS), ValidateTime(field("fade_out_ms"), track.FadeOutMS),
		}
		if track.File == "" {
			faults = append(faults, invalid("%s is not given; name an uploaded sound or video", field("file")))
		}
		if track.Volume != nil {
			faults = append(faults, Between(field("volume"), *track.Volume, 0, loudest))
		}
		if err := cmp.Or(faults...); err != nil {
			return err
		}
	}
	return nil
}
