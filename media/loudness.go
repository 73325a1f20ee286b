package media

import (
	"math"
	"strconv"

	"github.com/asticode/go-astiav"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/media/pcm"
)

const (
	quietestLUFS = -70 // EBU R 128 leaves out all that is quieter

	// nearFullScale is 1 dB under it. A lossy codec leaves a top that was cut off rippling within about that.
	nearFullScale = 0.891
	// atFullScale allows for the largest level of 8 bits.
	atFullScale = 0.99
)

// loudness gathers the levels of every sample of every channel, with full scale as 1.
type loudness struct {
	peak, squares float64
	samples       int
	lengthMS      float64
	// startMS and endMS are on the file's clock.
	startMS, endMS float64

	// flat counts the samples at full scale that equal the two before them. runs has each channel's last level, and how often it came.
	flat int
	runs []levelRun
	// second counts the samples of the second under way, and those of them near full scale. mostNear is the largest share of any second.
	second   struct{ samples, near int }
	mostNear float64

	lufs, truePeak float64
	levels, meter  soundFilter
	resampled      int64
}

type levelRun struct {
	level float64
	count int
}

func newLoudness() *loudness {
	l := &loudness{lufs: quietestLUFS}
	l.levels = soundFilter{describe: func(*astiav.Frame) string { return "aformat=sample_fmts=dbl" }, take: l.count}
	l.meter = soundFilter{describe: func(*astiav.Frame) string { return "ebur128=metadata=1:peak=true" }, take: l.readMeter}
	return l
}

// add takes a decoded frame of a stream with this time base.
func (l *loudness) add(frame *astiav.Frame, timeBase astiav.Rational) error {
	atMS, lengthMS := l.endMS, 1000*float64(frame.NbSamples())/float64(max(frame.SampleRate(), 1))
	if start, _ := frameTime(frame); start != astiav.NoPtsValue {
		atMS = millis(start, timeBase)
	}
	if l.lengthMS == 0 {
		l.startMS = atMS
	}
	l.lengthMS, l.endMS = l.lengthMS+lengthMS, atMS+lengthMS
	frame.SetPts(l.resampled)
	l.resampled += int64(frame.NbSamples())
	return l.levels.push(frame)
}

func (l *loudness) count(frame *astiav.Frame) error {
	channels := frame.ChannelLayout().Channels()
	if len(l.runs) != channels {
		l.runs = make([]levelRun, channels)
	}
	if err := frame.MakeWritable(); err != nil {
		return err
	}
	levels := levelsIn[float64](frame, 0, channels*frame.NbSamples())
	for i, signed := range levels {
		level := math.Abs(signed)
		if !(level <= math.MaxFloat32) { // a float file can hold NaN and infinity, which are no sound and which JSON cannot carry
			levels[i], signed, level = 0, 0, 0
		}
		l.peak = max(l.peak, level)
		l.squares += level * level
		run := &l.runs[i%channels]
		if signed != run.level {
			*run = levelRun{level: signed}
		}
		if run.count++; run.count >= 3 && level >= atFullScale {
			l.flat++
		}
		if level >= nearFullScale {
			l.second.near++
		}
		if l.second.samples++; l.second.samples >= channels*frame.SampleRate() {
			l.endSecond()
		}
	}
	l.samples += len(levels)
	return l.meter.push(frame)
}

func (l *loudness) endSecond() {
	l.mostNear = max(l.mostNear, float64(l.second.near)/float64(max(l.second.samples, 1)))
	l.second.samples, l.second.near = 0, 0
}

// readMeter takes the running totals that the filter writes on its frames.
func (l *loudness) readMeter(frame *astiav.Frame) error {
	if lufs, err := strconv.ParseFloat(lookUp(frame.Metadata(), "lavfi.r128.I"), 64); err == nil && lufs <= math.MaxFloat32 {
		l.lufs = max(lufs, quietestLUFS)
	}
	if peak, err := strconv.ParseFloat(lookUp(frame.Metadata(), "lavfi.r128.true_peak"), 64); err == nil && peak <= math.MaxFloat32 {
		l.truePeak = max(l.truePeak, peak)
	}
	return nil
}

// describe fills in the levels, after the last frame.
func (l *loudness) describe(sound *api.AudioProbe) error {
	if err := l.levels.push(nil); err != nil {
		return err
	}
	if err := l.meter.push(nil); err != nil {
		return err
	}
	if l.second.samples == l.samples { // it lasts under a second
		l.endSecond()
	}
	samples := float64(max(l.samples, 1))
	sound.PeakDB, sound.RMSDB = decibels(l.peak), decibels(math.Sqrt(l.squares/samples))
	sound.LUFS, sound.TruePeakDB = math.Round(10*l.lufs)/10, decibels(max(l.truePeak, l.peak)) // the meter leaves out the last 100 ms
	sound.FlatPercent = thousandths(100 * float64(l.flat) / samples)
	sound.DrivenDB = max(sound.PeakDB, decibels(drivenTo(l.mostNear)))
	return nil
}

// drivenTo is the peak that a sine must have for this share of it to lie near full scale or over. Music, which is peakier, needs more.
func drivenTo(share float64) float64 {
	const most = 100
	if share == 0 {
		return 0
	}
	return min(nearFullScale/math.Cos(share*math.Pi/2), most)
}

func (l *loudness) free() {
	l.levels.free()
	l.meter.free()
}

func decibels(level float64) float64 {
	return math.Round(100*pcm.Decibels(level)) / 100
}
