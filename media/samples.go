package media

import (
	"fmt"
	"unsafe"

	"github.com/asticode/go-astiav"

	"github.com/vernier/vernier/media/pcm"
)

// toPCM ends a filter's description, so that its frames hold pcm's samples.
var toPCM = fmt.Sprintf("aresample=%d,aformat=sample_fmts=flt:channel_layouts=stereo", pcm.Rate)

// soundShape is all that a filter graph must know in advance about the sound at one input.
type soundShape struct {
	rate   int
	format astiav.SampleFormat
	layout string
}

func soundShapeOf(f *astiav.Frame) soundShape {
	return soundShape{f.SampleRate(), f.SampleFormat(), f.ChannelLayout().String()}
}

// newSoundFilter is newFilter for sound like that of a frame, whose times count samples.
func newSoundFilter(description string, like *astiav.Frame) (*filter, error) {
	return newFilterFrom(description, source{"abuffer", func(parameters *astiav.BuffersrcFilterContextParameters) {
		parameters.SetSampleRate(like.SampleRate())
		parameters.SetSampleFormat(like.SampleFormat())
		parameters.SetChannelLayout(like.ChannelLayout())
		parameters.SetTimeBase(astiav.NewRational(1, like.SampleRate()))
	}})
}

// soundFilter is a filter that is made when the first frame comes, and again wherever a stream changes its shape.
type soundFilter struct {
	describe func(*astiav.Frame) string
	take     func(*astiav.Frame) error

	filter *filter
	shape  soundShape
}

// push hands take all that comes of a frame; nil is the end.
func (s *soundFilter) push(frame *astiav.Frame) (err error) {
	if s.filter != nil && (frame == nil || soundShapeOf(frame) != s.shape) {
		err = s.filter.drain(nil, s.take)
		s.free()
	}
	if frame == nil || err != nil {
		return err
	}
	if s.filter == nil {
		if s.filter, err = newSoundFilter(s.describe(frame), frame); err != nil {
			return err
		}
		s.shape = soundShapeOf(frame)
	}
	return s.filter.drain(frame, s.take)
}

func (s *soundFilter) free() {
	s.filter.free()
	s.filter = nil
}

// prepareSound makes frame ready to be written with so many stereo samples, the first of which has this index.
func prepareSound(frame *astiav.Frame, format astiav.SampleFormat, count int, at int64) error {
	frame.Unref()
	frame.SetSampleRate(pcm.Rate)
	frame.SetSampleFormat(format)
	frame.SetChannelLayout(astiav.ChannelLayoutStereo)
	frame.SetNbSamples(count)
	frame.SetPts(at)
	return frame.AllocBuffer(0)
}

// levelsIn gives the first count values of one plane of a frame of sound, in place.
func levelsIn[Level any](frame *astiav.Frame, plane, count int) []Level {
	return unsafe.Slice((*Level)(unsafe.Pointer(unsafe.SliceData(planeRow(frame, plane, 0, 1)))), count)
}

// samplesIn is for a frame that holds pcm's samples.
func samplesIn(frame *astiav.Frame) []pcm.Sample {
	return levelsIn[pcm.Sample](frame, 0, frame.NbSamples())
}
