package media

import (
	"errors"
	"fmt"
	"math"
	"syscall"

	"github.com/asticode/go-astiav"
)

// lengthSlackMS is how far short of its declared length a whole file may end: writers round, and some
// give their last packet no duration.
const lengthSlackMS = 150

var errOutOfMemory = faultf(ErrTooLarge, "the file needs more memory to decode than a media worker may use; send a smaller one, or raise the memory limit")

func outOfMemory(err error) bool { return errors.Is(err, astiav.Error(-int(syscall.ENOMEM))) }

// progress is what reading a file's packets has shown so far.
type progress struct {
	packets    int
	reachedMS  float64 // the latest end of any packet, on the file's clock
	lastStepMS float64 // the last step forward that reachedMS made
	delayTicks float64 // the exact end of the last packet of an animated image
	stretched  bool    // one of its delays was too short for a browser
	ended      bool
	damage     error // the first sign that the file is not whole
}

// damaged records why the file is not whole, unless that is known already.
func (p *progress) damaged(format string, args ...any) {
	if p.damage == nil {
		p.damage = faultf(ErrUnreadable, "the file is cut short or corrupt: %s; send it again, or export it again", fmt.Sprintf(format, args...))
	}
}

func millis(ticks int64, timeBase astiav.Rational) float64 {
	return float64(ticks) * 1000 * float64(timeBase.Num()) / float64(max(timeBase.Den(), 1))
}

// declaredMS returns the length that the file states, or 0.
func (in *input) declaredMS() float64 {
	if in.still() || in.animatedImage() || durationIsGuess(in.format) {
		return 0
	}
	return float64(max(in.format.Duration(), 0)) / 1000
}

// lengthMS is declaredMS less any time before the file starts, once it has been read to its end. Some writers declare
// the length and some the time of the end, even in one kind of container, so the packets decide.
func (in *input) lengthMS() float64 {
	declared, start := in.declaredMS(), float64(max(in.format.StartTime(), 0))/1000
	// An MP3 starts late only by its codec's delay.
	if declared > start && in.reachedMS < declared+start/2 && in.container.demuxer != "mp3" {
		return declared - start
	}
	return declared
}

// read returns the next packet of any stream, good until the next call, or nil at the end.
func (in *input) read() *astiav.Packet {
	if in.ended {
		return nil
	}
	in.packet.Unref()
	var err error = astiav.ErrEof
	if in.animation != nil {
		err = in.animation.readFrame(in.packet)
	} else if !in.still() || in.packets == 0 { // cameras put depth maps and films after a photograph
		err = in.format.ReadFrame(in.packet)
	}
	if takeDemuxerErrors() > 0 && in.container.demuxer == "matroska" {
		in.damaged("its structure breaks off after %.0f ms", in.reachedMS)
	}
	if err != nil {
		in.end(err)
		return nil
	}
	in.packets++
	if in.animatedImage() {
		in.retime()
	}
	// A WAV file of unstated length always ends on a short packet.
	if in.packet.Flags().Has(astiav.PacketFlagCorrupt) && in.container.demuxer != "wav" {
		in.damaged("data is missing after %.0f ms", in.reachedMS)
	}
	if start := in.packet.Pts(); start != astiav.NoPtsValue {
		end := millis(start+in.packet.Duration(), in.format.Streams()[in.packet.StreamIndex()].TimeBase())
		if end > in.reachedMS {
			in.lastStepMS, in.reachedMS = end-in.reachedMS, end
		}
	}
	return in.packet
}

func (in *input) end(cause error) {
	in.ended = true
	switch declared := in.declaredMS(); {
	case !errors.Is(cause, astiav.ErrEof):
		in.damaged("it cannot be read past %.0f ms (%v)", in.reachedMS, cause)
	case in.cut:
		in.damaged("it has fewer bytes than it declares")
	case statesItsLength[in.container.demuxer] && in.reachedMS < declared-max(lengthSlackMS, in.lastStepMS):
		in.damaged("it declares %.0f ms and ends at %.0f ms", declared, in.reachedMS)
	}
}

// statesItsLength holds the demuxers whose durations come from the header and whose packets all have times.
var statesItsLength = map[string]bool{"mov": true, "matroska": true, "flv": true, "ivf": true, "flac": true, "mp3": true}

// timeline gathers the times of a film's frames, in ms.
type timeline struct {
	frames            int
	first, last, end  float64
	shortest, longest float64 // of the gaps between frames, if they are added in order
}

func (t *timeline) add(start, length float64) {
	if t.frames == 0 {
		t.first, t.last, t.end = start, start, start
	}
	if gap := start - t.last; t.frames == 1 {
		t.shortest, t.longest = gap, gap
	} else {
		t.shortest, t.longest = min(t.shortest, gap), max(t.longest, gap)
	}
	t.frames++
	t.first, t.last, t.end = min(t.first, start), max(t.last, start), max(t.end, start+length)
}

// meanGap is 0 for fewer than two frames.
func (t *timeline) meanGap() float64 { return (t.last - t.first) / float64(max(t.frames-1, 1)) }

// lengthMS gives a last frame that has no duration the mean one.
func (t *timeline) lengthMS() float64 {
	if t.end > t.last {
		return t.end - t.first
	}
	return t.last + t.meanGap() - t.first
}

// fps prefers the declared rate, which is free of the clock's rounding, as long as the frames bear it out.
func (t *timeline) fps(declared astiav.Rational) float64 {
	const slackMS = 2
	length := t.lengthMS()
	if rate := declared.Float64(); rate > 0 && math.Abs(1000*float64(t.frames)/rate-length) <= slackMS {
		return rate
	}
	if length <= 0 {
		return 0
	}
	return 1000 * float64(t.frames) / length
}

// variable reports whether the gaps differ by more than rounding to the stream's clock explains.
func (t *timeline) variable(timeBase astiav.Rational) bool {
	const finestMS, coarsestMS = 1, 10 // Matroska's clock, which outlives remuxing, and GIF's
	return t.longest-t.shortest > 1.01*min(max(millis(1, timeBase), finestMS), coarsestMS)
}
