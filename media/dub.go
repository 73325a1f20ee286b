package media

import (
	"fmt"
	"math"
	"os"

	"github.com/asticode/go-astiav"

	"github.com/vernier/vernier/media/pcm"
)

// soundRecipe says how sound is coded.
type soundRecipe struct {
	codec   string
	format  astiav.SampleFormat
	options options
}

var soundRecipes = map[Format]soundRecipe{
	// At this rate the fast coder is also the truer one: the default makes bursts of noise where a note changes.
	MP4:  {"aac", astiav.SampleFormatFltp, options{"b": "192k", "aac_coder": "fast", "flags": "+global_header+bitexact"}},
	WebM: {"libopus", astiav.SampleFormatFlt, options{"b": "160k", "compression_level": "5", "flags": "+global_header+bitexact"}},
	MOV:  {"pcm_s16le", astiav.SampleFormatS16, options{}},
}

// dub copies a silent film of ours with a file of pcm's samples as its sound, in a worker. It gives their peak, in dBFS.
func dub(film, mixPath, outPath string, format Format, report reporter) (peakDB float64, err error) {
	in, err := openInput(film, Limits{})
	if err != nil {
		return 0, err
	}
	defer in.close()
	out, err := createOutput(outPath, string(format))
	if err != nil {
		return 0, err
	}
	defer out.free()
	pictures, err := copyStream(out, in.video)
	if err != nil {
		return 0, err
	}
	sound := &soundWriter{recipe: soundRecipes[format], out: out, frame: astiav.AllocFrame(), packet: astiav.AllocPacket()}
	defer sound.free()
	if err := sound.start(mixPath); err != nil {
		return 0, err
	}
	if err := out.start(); err != nil {
		return 0, err
	}
	for packet := in.read(); packet != nil; packet = in.read() {
		report(in)
		if err := sound.writeUntil(pcm.Count(millis(packet.Pts(), in.video.TimeBase()))); err != nil {
			return 0, err
		}
		if err := out.write(packet, in.video.TimeBase(), pictures); err != nil {
			return 0, err
		}
	}
	if in.damage != nil {
		return 0, in.damage
	}
	if err := sound.finish(); err != nil {
		return 0, err
	}
	return decibels(sound.peak), out.finish()
}

// soundWriter codes a file of samples into a stream of an output.
type soundWriter struct {
	recipe  soundRecipe
	out     *output
	stream  *astiav.Stream
	context *astiav.CodecContext
	frame   *astiav.Frame
	packet  *astiav.Packet

	file            *os.File
	written, length int64
	block           []pcm.Sample
	peak            float64
}

func (w *soundWriter) start(mixPath string) (err error) {
	codec := astiav.FindEncoderByName(w.recipe.codec)
	if codec == nil {
		return faultf(ErrUnsupported, "this FFmpeg has no %s encoder; choose another format, or install a build that has it", w.recipe.codec)
	}
	if w.file, err = os.Open(mixPath); err != nil {
		return withoutPath(err)
	}
	stat, err := w.file.Stat()
	if err != nil {
		return withoutPath(err)
	}
	w.length = stat.Size() / pcm.SampleBytes
	w.context = astiav.AllocCodecContext(codec)
	w.context.SetSampleRate(pcm.Rate)
	w.context.SetSampleFormat(w.recipe.format)
	w.context.SetChannelLayout(astiav.ChannelLayoutStereo)
	w.context.SetTimeBase(astiav.NewRational(1, pcm.Rate))
	if err := w.recipe.options.use(func(d *astiav.Dictionary) error { return w.context.Open(codec, d) }); err != nil {
		return fmt.Errorf("starting the %s encoder: %w", w.recipe.codec, err)
	}
	w.block = make([]pcm.Sample, w.context.FrameSize())
	if len(w.block) == 0 { // PCM takes any number
		w.block = make([]pcm.Sample, 1024)
	}
	w.stream = w.out.format.NewStream(nil)
	w.stream.SetTimeBase(w.context.TimeBase())
	w.stream.SetDispositionFlags(astiav.NewDispositionFlags(astiav.DispositionFlagDefault))
	return w.context.ToCodecParameters(w.stream.CodecParameters())
}

// writeUntil codes whole frames until the sample with this index is among them, or the sound ends.
func (w *soundWriter) writeUntil(index int64) error {
	for w.written < min(index, w.length) {
		samples := w.block[:min(int64(len(w.block)), w.length-w.written)]
		if err := pcm.ReadAt(w.file, samples, w.written); err != nil {
			return withoutPath(err)
		}
		if err := prepareSound(w.frame, w.recipe.format, len(samples), w.written); err != nil {
			return err
		}
		fillSound(w.frame, samples)
		w.written, w.peak = w.written+int64(len(samples)), max(w.peak, pcm.Peak(samples))
		if err := w.encode(w.frame); err != nil {
			return err
		}
	}
	return nil
}

// fillSound cuts levels off at full scale only where the format cannot hold more, so that too loud a mix can still be measured.
func fillSound(frame *astiav.Frame, samples []pcm.Sample) {
	switch frame.SampleFormat() {
	case astiav.SampleFormatFltp:
		left, right := levelsIn[float32](frame, 0, len(samples)), levelsIn[float32](frame, 1, len(samples))
		for i, sample := range samples {
			left[i], right[i] = sample[0], sample[1]
		}
	case astiav.SampleFormatS16:
		whole := levelsIn[[2]int16](frame, 0, len(samples))
		for i, sample := range samples {
			for side, level := range sample {
				whole[i][side] = int16(min(max(math.Round(float64(level)*(1<<15)), math.MinInt16), math.MaxInt16))
			}
		}
	default:
		copy(samplesIn(frame), samples)
	}
}

func (w *soundWriter) encode(frame *astiav.Frame) error {
	return encodeFrame(w.context, frame, w.packet, func(packet *astiav.Packet) error { return w.out.write(packet, w.context.TimeBase(), w.stream) })
}

func (w *soundWriter) finish() error {
	if err := w.writeUntil(w.length); err != nil {
		return err
	}
	return w.encode(nil)
}

func (w *soundWriter) free() {
	if w.context != nil {
		w.context.Free()
	}
	w.frame.Free()
	w.packet.Free()
	_ = w.file.Close() // it was only read
}
