package pcm

import (
	"io"
	"math"
	"math/cmplx"
)

// Difference is how one sound departs from another.
type Difference struct {
	// OffsetMS is how late it comes, as far as maxOffsetMS either way. A sound with no feature to tell by has 0.
	OffsetMS float64
	// Percent is how far their spectra lie apart at the worst moment, once that offset is taken out, as a share of the louder.
	// Half the amplitude gives 50, and silence or another pitch 100.
	Percent float64
	// AtMS is that moment, and the others are the two levels there, in dBFS.
	AtMS, WantDB, GotDB float64
}

const (
	maxOffsetMS = 500
	// window is the samples of one spectrum: 85 ms.
	window = 4096
	// faintest is -50 dBFS. A difference is a share of no less, so that a codec's noise in a pause does not count.
	faintest = 0.003
)

// Compare reads so many samples of two files.
func Compare(want, got io.ReaderAt, length int64) (d Difference, err error) {
	wantLevels, err := envelope(want, length)
	if err != nil {
		return d, err
	}
	gotLevels, err := envelope(got, length)
	if err != nil {
		return d, err
	}
	d = Difference{OffsetMS: float64(lagOf(wantLevels, gotLevels)), Percent: -1}
	lag := Count(d.OffsetMS)
	// Only what both can have is compared.
	first, end := max(0, -lag), min(length, length-lag)
	wantSpectra, gotSpectra := newAnalyser(want, first, end), newAnalyser(got, first+lag, end+lag)
	for at := first - window/2; at < end; at += window / 2 {
		a, err := wantSpectra.bandsAt(at)
		if err != nil {
			return d, err
		}
		b, err := gotSpectra.bandsAt(at + lag)
		if err != nil {
			return d, err
		}
		// A codec smears an attack over its neighbours, so the loudest that is near sets the scale.
		near := wantLevels[min(max(int(Millis(at)), 0), len(wantLevels)):min(max(int(Millis(at+window))+1, 0), len(wantLevels))]
		if percent := min(100*a.distance(b)/max(a.level(), b.level(), float64(largest(near))/4, faintest), 100); percent > d.Percent {
			d.Percent, d.AtMS, d.WantDB, d.GotDB = percent, math.Round(min(Millis(at+window/2), Millis(length))), Decibels(a.level()), Decibels(b.level())
		}
	}
	d.Percent = max(d.Percent, 0)
	return d, nil
}

// Decibels gives a level in dBFS, and -120 for silence.
func Decibels(level float64) float64 { return max(20*math.Log10(level), -120) }

func largest(levels []float32) (most float32) {
	for _, level := range levels {
		most = max(most, level)
	}
	return most
}

// envelope is the root mean square of each ms.
func envelope(file io.ReaderAt, length int64) (levels []float32, err error) {
	const perMS = Rate / 1000
	second := make([]Sample, Rate)
	for at := int64(0); at < length; at += Rate {
		if err := ReadAt(file, second, at); err != nil {
			return nil, err
		}
		for start := 0; start < Rate && at+int64(start) < length; start += perMS {
			var squares float64
			for _, sample := range second[start : start+perMS] {
				left, right := clipped(sample[0]), clipped(sample[1])
				squares += left*left + right*right
			}
			levels = append(levels, float32(math.Sqrt(squares/(2*perMS))))
		}
	}
	return levels, nil
}

// clipped is a level as it is played.
func clipped(level float32) float64 { return float64(min(max(level, -1), 1)) }

// lagOf is the shift of got, in ms, at which it is most like want. A further one must fit clearly better than a nearer,
// since a steady tone or a beat fits at many.
func lagOf(want, got []float32) (best int) {
	const (
		clearly = 0.5
		// noise is a misfit that is a codec's own, as a share of the sounds' energy.
		noise = 0.002
	)
	reach := min(maxOffsetMS, len(want)/2)
	misfits := make([]float64, 2*reach+1)
	least := math.Inf(1)
	for lag := -reach; lag <= reach; lag++ {
		misfits[reach+lag] = misfit(want[max(0, -lag):len(want)-max(0, lag)], got[max(0, lag):len(got)-max(0, -lag)])
		least = min(least, misfits[reach+lag])
	}
	for distance := range reach + 1 {
		for _, lag := range []int{distance, -distance} {
			if misfits[reach+lag] > least/clearly+noise {
				continue
			}
			// This is the slope of the nearest valley that is deep enough, and the answer is at its foot.
			for step := min(max(lag, -1), 1); step != 0 && max(lag, -lag) < reach && misfits[reach+lag+step] < misfits[reach+lag]; {
				lag += step
			}
			return lag
		}
	}
	return 0
}

// misfit is 0 for envelopes of one shape, at whatever volume, and 1 for those that have nothing in common.
func misfit(a, b []float32) float64 {
	var both, first, second float64
	for i, level := range a {
		both, first, second = both+float64(level*b[i]), first+float64(level*level), second+float64(b[i]*b[i])
	}
	if first == 0 || second == 0 {
		return 1
	}
	return 1 - both*both/(first*second)
}

// bandCount is the thirds of an octave from 47 Hz to 12 kHz, above which codecs keep little.
const bandCount = 24

// bands are the levels in each band, on each side.
type bands [2 * bandCount]float64

func (b bands) level() float64 { return b.distance(bands{}) }

func (b bands) distance(other bands) float64 {
	var squares float64
	for i := range b {
		squares += (b[i] - other[i]) * (b[i] - other[i])
	}
	return math.Sqrt(squares)
}

// analyser hears a file between two indexes, and silence outside them.
type analyser struct {
	file       io.ReaderAt
	first, end int64
	samples    []Sample
	hann       []float64
	turns      []complex128
	in, out    []complex128
}

func newAnalyser(file io.ReaderAt, first, end int64) *analyser {
	a := &analyser{file: file, first: first, end: end, samples: make([]Sample, window), in: make([]complex128, window), out: make([]complex128, window)}
	for i := range window {
		angle := 2 * math.Pi * float64(i) / window
		a.hann, a.turns = append(a.hann, (1-math.Cos(angle))/2), append(a.turns, cmplx.Rect(1, -angle))
	}
	return a
}

func (a *analyser) bandsAt(at int64) (levels bands, err error) {
	const (
		lowestBin = 4
		// toLevel makes the bands of a steady sound add up to its root mean square. 3/8 is the mean square of the Hann window.
		toLevel = 1 / (window * window * 3.0 / 8)
	)
	if err := ReadAt(a.file, a.samples, at); err != nil {
		return levels, err
	}
	for i, sample := range a.samples {
		if a.in[i] = 0; at+int64(i) >= a.first && at+int64(i) < a.end {
			a.in[i] = complex(a.hann[i]*clipped(sample[0]), a.hann[i]*clipped(sample[1])) // one transform serves both sides
		}
	}
	a.transform(a.out, a.in, 1)
	for bin := 1; bin < lowestBin<<(bandCount/3); bin++ {
		band := max(int(3*math.Log2(float64(bin)/lowestBin)), 0)
		mirrored := cmplx.Conj(a.out[window-bin])
		for side, value := range []complex128{(a.out[bin] + mirrored) / 2, (a.out[bin] - mirrored) / 2} {
			levels[2*band+side] += real(value)*real(value) + imag(value)*imag(value)
		}
	}
	for i, energy := range levels {
		levels[i] = math.Sqrt(energy * toLevel)
	}
	return levels, nil
}

// transform is the fast Fourier transform of every stride-th value of in.
func (a *analyser) transform(out, in []complex128, stride int) {
	if len(out) == 1 {
		out[0] = in[0]
		return
	}
	half := len(out) / 2
	a.transform(out[:half], in, 2*stride)
	a.transform(out[half:], in[stride:], 2*stride)
	for i := range half {
		even, odd := out[i], a.turns[i*stride]*out[half+i]
		out[i], out[half+i] = even+odd, even-odd
	}
}
