package media

import (
	"cmp"
	"errors"
	"math"
	"os"

	"github.com/asticode/go-astiav"

	"github.com/vernier/vernier/media/pcm"
)

// soundReel is a part of a file's sound, decoded to disk. Each sample lies at the index of its time in the file.
type soundReel struct {
	file *os.File
	// from and until are the indexes between which samples are wanted. Outside them the file may have holes.
	from, until int64
	// length is the index after the last sample decoded.
	length int64
	begun  bool
}

// decode reads the main sound of an input as far as it is wanted.
func (r *soundReel) decode(in *input, report reporter) error {
	d, err := newDecoder(in, in.audio)
	if err != nil {
		return err
	}
	defer d.free()
	frame := astiav.AllocFrame()
	defer frame.Free()
	convert := soundFilter{describe: stereoFrom, take: r.keep}
	defer convert.free()
	originMS, hasOrigin := in.originMS()
	for !in.ended && r.length < r.until {
		packet := in.read()
		report(in)
		if packet != nil && packet.StreamIndex() != in.audio.Index() {
			continue
		}
		for d.send(packet); d.receive(frame); {
			atMS := pcm.Millis(r.length)
			if start, _ := frameTime(frame); start != astiav.NoPtsValue {
				if !hasOrigin {
					originMS, hasOrigin = millis(start, in.audio.TimeBase()), true
				}
				atMS = millis(start, in.audio.TimeBase()) - originMS
			}
			frame.SetPts(int64(math.Round(atMS * float64(frame.SampleRate()) / 1000)))
			if err := convert.push(frame); err != nil {
				return cmp.Or(asDiskFault(err), in.unreadable(err))
			}
		}
		if err := cmp.Or(d.failure, in.damage); err != nil {
			return err
		}
	}
	if d.frames == 0 {
		return in.unreadable(errors.New("none of its sound decodes"))
	}
	return convert.push(nil)
}

// asDiskFault is nil unless the error is of a file of ours.
func asDiskFault(err error) error {
	if _, ok := errors.AsType[*os.PathError](err); ok {
		return withoutPath(err)
	}
	return nil
}

// stereoFrom plays one channel at full level on both sides, as a browser does. FFmpeg would take 3 dB off it.
func stereoFrom(frame *astiav.Frame) string {
	if frame.ChannelLayout().Channels() == 1 {
		return "aformat=sample_fmts=flt,pan=stereo|c0=c0|c1=c0," + toPCM
	}
	return toPCM
}

// keep puts a frame straight after the last, unless its time shows a gap. Containers round times.
func (r *soundReel) keep(frame *astiav.Frame) error {
	const leastGap = pcm.Rate / 20
	at, samples := r.length, samplesIn(frame)
	if !r.begun || frame.Pts()-at > leastGap {
		at, r.begun = frame.Pts(), true
	}
	if r.length = at + int64(len(samples)); r.length <= r.from || at >= r.until {
		return nil
	}
	for i, sample := range samples {
		if level := float64(sample[0]) + float64(sample[1]); math.IsNaN(level) || math.IsInf(level, 0) { // a float file can hold them
			samples[i] = pcm.Sample{}
		}
	}
	return pcm.WriteAt(r.file, samples, at)
}

// originMS is the time on a film's clock from which its frames count. In a file of sound alone, it is that of the first sample.
func (in *input) originMS() (ms float64, known bool) {
	if in.video == nil || in.video.StartTime() == astiav.NoPtsValue {
		return 0, false
	}
	return millis(in.video.StartTime(), in.video.TimeBase()) - in.leadBefore(in.video.StartTime()), true
}
