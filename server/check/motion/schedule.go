package motion

import (
	"cmp"
	"math"
	"slices"
)

const (
	// coarseTicks is the least stride of a coarse film, and coarseFrames the most even steps that it has.
	coarseTicks  = 3
	coarseFrames = 160
	// briefMS is so short that filming every tick costs less than a second load.
	briefMS = 1000
	// fineFrames bounds the second film of one state.
	fineFrames = 400
	// mostWraps is how many loops' ends are filmed closely whether or not they stand out.
	mostWraps = 6
)

// ticks count the display's frames from a state's time 0.
type ticks struct{ hz float64 }

func (t ticks) ms(tick int) float64 { return math.Round(float64(tick) * 1000 / t.hz) }

// at is the first tick that is not before a time.
func (t ticks) at(ms float64) int { return int(math.Ceil((ms - 0.5) * t.hz / 1000)) }

// span is the ticks from first to last, both included.
type span struct{ first, last int }

func (s span) every(stride int) (all []int) {
	for tick := s.first; tick < s.last; tick += stride {
		all = append(all, tick)
	}
	return append(all, s.last)
}

// coarse gives even steps through a span, and the ticks of some moments.
func (t ticks) coarse(whole span, momentsMS []float64) []int {
	all := whole.every(max(coarseTicks, (whole.last-whole.first+coarseFrames-1)/coarseFrames))
	for _, ms := range momentsMS {
		all = append(all, min(max(t.at(ms), whole.first), whole.last))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// closer picks the stretches of a coarse film to film at every tick: its start, where steady flicker would show, the
// ends of loops, and the steps that stand out most. leftOut counts suspects that did not fit.
func (t ticks) closer(film sequence, wrapsMS []float64) (spans []span, leftOut int) {
	first, margin := t.at(film[0].atMS), t.at(blinkMS)+1
	chosen := map[int]bool{}
	choose := func(fromMS, toMS float64) {
		for _, tick := range (span{max(first, t.at(fromMS)-margin), t.at(toMS) + margin}).every(1) {
			chosen[tick] = true
		}
	}
	choose(film[0].atMS, film[0].atMS+neighbourMS)
	for _, ms := range wrapsMS[max(0, len(wrapsMS)-mostWraps):] {
		choose(ms, ms)
	}
	var suspects []int
	suspicion := make([]float64, len(film)-1)
	for i := range suspicion {
		suspicion[i] = film.suspicion(i)
		if suspicion[i] > 0 {
			suspects = append(suspects, i)
		}
	}
	slices.SortStableFunc(suspects, func(a, b int) int { return cmp.Compare(suspicion[b], suspicion[a]) })
	for _, i := range suspects {
		if len(chosen) < fineFrames {
			choose(film[i].atMS, film[i+1].atMS)
		} else if !chosen[t.at(film[i].atMS)] {
			leftOut++
		}
	}
	for tick := range chosen {
		if !chosen[tick-1] {
			s := span{tick, tick}
			for chosen[s.last+1] {
				s.last++
			}
			spans = append(spans, s)
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return a.first - b.first })
	return spans, leftOut
}
