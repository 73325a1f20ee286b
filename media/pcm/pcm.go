// Package pcm is sound as Vernier mixes it: files of bare stereo samples, and the cues that lay one into another.
// It is pure Go, and is not meant for users.
package pcm

import (
	"cmp"
	"errors"
	"io"
	"math"
	"slices"
	"unsafe"
)

// Rate is in samples a second.
const Rate = 48000

// Sample is the left and the right level at one instant, with full scale as 1. A file holds them as memory does.
type Sample [2]float32

// SampleBytes is the size of a Sample.
const SampleBytes = int64(unsafe.Sizeof(Sample{}))

// Count is how many samples last so many ms.
func Count(ms float64) int64 { return int64(math.Round(ms * Rate / 1000)) }

// Millis is how long so many samples last.
func Millis(count int64) float64 { return float64(count) * 1000 / Rate }

// Bytes gives the samples' own memory.
func Bytes(samples []Sample) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(samples))), int64(len(samples))*SampleBytes)
}

// ReadAt fills samples from the one with this index on. Before a file's start and past its end there is silence.
func ReadAt(file io.ReaderAt, samples []Sample, at int64) error {
	clear(samples)
	early := min(max(-at, 0), int64(len(samples)))
	if _, err := file.ReadAt(Bytes(samples[early:]), max(at, 0)*SampleBytes); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// WriteAt puts samples in a file from this index on. Those before its start are dropped.
func WriteAt(file io.WriterAt, samples []Sample, at int64) error {
	early := min(max(-at, 0), int64(len(samples)))
	_, err := file.WriteAt(Bytes(samples[early:]), max(at, 0)*SampleBytes)
	return err
}

// Cue is a stretch of a file's sound, at a place in a mix.
type Cue struct {
	// AtMS is when it starts in the mix. What falls before 0 is not heard.
	AtMS float64
	// FromMS is where it starts in the file.
	FromMS float64
	// LengthMS is how long it lasts in the mix. 0 is until the file or the mix ends.
	LengthMS float64
	// Speed is 1 if it is 0. KeepsPitch says that only the tempo changes with it.
	Speed      float64
	KeepsPitch bool
	// Loop is nil for a cue that plays once.
	Loop *Loop
	// Volumes are in order of time. Without any, the volume is 1.
	Volumes             []Volume
	FadeInMS, FadeOutMS float64
}

// Loop goes back to FromMS of the file on reaching ToMS, or with 0 the end of its sound.
type Loop struct{ FromMS, ToMS float64 }

// Volume is a factor that holds from a time of the mix until the next one's.
type Volume struct{ AtMS, Level float64 }

// Earlier gives the cue in a mix that begins so many ms later.
func (c Cue) Earlier(byMS float64) Cue {
	c.AtMS, c.Volumes = c.AtMS-byMS, slices.Clone(c.Volumes)
	for i := range c.Volumes {
		c.Volumes[i].AtMS -= byMS
	}
	return c
}

// End is the index in a mix at which the cue ends, given how many samples the mix and the file have.
func (c Cue) End(mixSamples, fileSamples int64) int64 {
	start, end := Count(c.AtMS), mixSamples
	if c.LengthMS > 0 {
		end = min(end, Count(c.AtMS+c.LengthMS))
	}
	if c.Loop == nil {
		end = min(end, start+int64(float64(fileSamples-Count(c.FromMS))/cmp.Or(c.Speed, 1)))
	}
	return end
}

// Add lays the cue's samples over those of a mix, which begin at this index. The cue fades out towards end.
func (c Cue) Add(mix, samples []Sample, at, end int64) {
	start, fadeIn, fadeOut := Count(c.AtMS), float64(Count(c.FadeInMS)), float64(Count(c.FadeOutMS))
	level, later := 1.0, c.Volumes
	for i, sample := range samples {
		now := at + int64(i)
		for len(later) > 0 && Count(later[0].AtMS) <= now {
			level, later = later[0].Level, later[1:]
		}
		gain := level
		if since := float64(now - start); since < fadeIn {
			gain *= since / fadeIn
		}
		if left := float64(end - 1 - now); left < fadeOut {
			gain *= left / fadeOut
		}
		mix[i][0] += float32(gain) * sample[0]
		mix[i][1] += float32(gain) * sample[1]
	}
}

// Tape reads a file of samples as a cue plays it, round its loop and with no end.
type Tape struct {
	file             io.ReaderAt
	at               int64
	loopFrom, loopTo int64 // equal if it does not loop
}

// Tape starts at the cue's place in a file of so many samples.
func (c Cue) Tape(file io.ReaderAt, fileSamples int64) *Tape {
	t := &Tape{file: file, at: Count(c.FromMS)}
	if c.Loop != nil {
		t.loopFrom, t.loopTo = Count(c.Loop.FromMS), cmp.Or(Count(c.Loop.ToMS), fileSamples)
	}
	return t
}

// Read fills samples with what comes next.
func (t *Tape) Read(samples []Sample) error {
	for len(samples) > 0 {
		count := int64(len(samples))
		if lap := t.loopTo - t.loopFrom; lap > 0 {
			if t.at >= t.loopTo {
				t.at = t.loopFrom + (t.at-t.loopFrom)%lap
			}
			count = min(count, t.loopTo-t.at)
		}
		if err := ReadAt(t.file, samples[:count], t.at); err != nil {
			return err
		}
		t.at, samples = t.at+count, samples[count:]
	}
	return nil
}

// Peak is the largest level among the samples.
func Peak(samples []Sample) (peak float64) {
	for _, sample := range samples {
		peak = max(peak, math.Abs(float64(sample[0])), math.Abs(float64(sample[1])))
	}
	return peak
}
