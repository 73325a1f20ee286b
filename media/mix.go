package media

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/asticode/go-astiav"

	"github.com/vernier/vernier/media/pcm"
)

// mixBlock is how many samples are in memory at once.
const mixBlock = 8192

// mix lays cues of one file's sound over a file of pcm's samples, in a worker, and says how much of its sound it decoded.
func mix(path, mixPath string, cues []pcm.Cue, limits Limits, report reporter) (soundMS float64, err error) {
	limits.MaxSide, limits.MaxPixels, limits.MaxFrames = 0, 0, 0 // no picture is kept
	in, err := openInput(path, limits)
	if err != nil {
		return 0, err
	}
	defer in.close()
	if in.audio == nil {
		return 0, nil
	}
	m := mixer{progressed: func() { report(in) }}
	if m.file, err = os.OpenFile(mixPath, os.O_RDWR, 0); err != nil {
		return 0, withoutPath(err)
	}
	defer func() { err = cmp.Or(err, withoutPath(m.file.Close())) }()
	stat, err := m.file.Stat()
	if err != nil {
		return 0, withoutPath(err)
	}
	m.length = stat.Size() / pcm.SampleBytes
	if m.reel.file, err = namelessFile(filepath.Dir(mixPath)); err != nil {
		return 0, err
	}
	defer func() { _ = m.reel.file.Close() }() // nothing in it is wanted now
	m.reel.from, m.reel.until = spanOf(cues, m.length)
	if err := m.reel.decode(in, report); err != nil {
		return 0, err
	}
	for _, cue := range cues {
		if err := m.lay(cue); err != nil {
			return 0, withoutPath(err)
		}
	}
	return pcm.Millis(m.reel.length), nil
}

// spanOf is the part of a file that cues can reach in a mix of so many samples, and a second more, which a change of tempo looks into.
func spanOf(cues []pcm.Cue, mixSamples int64) (from, until int64) {
	from, until = math.MaxInt64, pcm.Rate
	for _, cue := range cues {
		start, played := pcm.Count(cue.FromMS), max(mixSamples-pcm.Count(cue.AtMS), 0)
		if cue.LengthMS > 0 {
			played = min(played, pcm.Count(cue.LengthMS))
		}
		from, until = min(from, start), max(until, start+int64(float64(played)*cmp.Or(cue.Speed, 1))+pcm.Rate)
		if cue.Loop != nil {
			from = min(from, pcm.Count(cue.Loop.FromMS))
		}
	}
	return from, until
}

type mixer struct {
	file       *os.File
	length     int64 // of the mix, in samples
	reel       soundReel
	progressed func()
	block      []pcm.Sample
}

func (m *mixer) lay(cue pcm.Cue) error {
	at, end := pcm.Count(cue.AtMS), cue.End(m.length, m.reel.length)
	if at < 0 { // it began before the mix
		cue.FromMS, at = cue.FromMS-cue.AtMS*cmp.Or(cue.Speed, 1), 0
	}
	add := func(frame *astiav.Frame) error {
		samples := samplesIn(frame)
		samples = samples[:min(int64(len(samples)), end-at)]
		m.block = append(m.block[:0], samples...) // for its length
		if err := pcm.ReadAt(m.file, m.block, at); err != nil {
			return err
		}
		cue.Add(m.block, samples, at, end)
		at += int64(len(samples))
		return pcm.WriteAt(m.file, m.block, at-int64(len(samples)))
	}
	speed := soundFilter{describe: func(*astiav.Frame) string { return speedFilter(cue) }, take: add}
	defer speed.free()
	frame := astiav.AllocFrame()
	defer frame.Free()
	tape := cue.Tape(m.reel.file, m.reel.length)
	for read := int64(0); at < end; read += mixBlock {
		if err := prepareSound(frame, astiav.SampleFormatFlt, mixBlock, read); err != nil {
			return err
		}
		if err := tape.Read(samplesIn(frame)); err != nil {
			return err
		}
		if err := speed.push(frame); err != nil {
			return err
		}
		m.progressed()
	}
	return nil
}

func speedFilter(cue pcm.Cue) string {
	speed := cmp.Or(cue.Speed, 1)
	switch {
	case speed == 1:
		return "anull"
	case !cue.KeepsPitch:
		return fmt.Sprintf("asetrate=%.0f,%s", speed*pcm.Rate, toPCM)
	}
	// One atempo takes no less than a half, and past double it skips samples.
	steps := int(math.Ceil(math.Abs(math.Log2(speed))))
	return strings.Repeat(fmt.Sprintf("atempo=%f,", math.Pow(speed, 1/float64(steps))), steps) + toPCM
}
