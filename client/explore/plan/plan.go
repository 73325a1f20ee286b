// Package plan chooses which parts to put together next. It is pure: the same seed and history give the same plan.
// It serves package explore, and is not meant for users.
package plan

import (
	"math/rand/v2"
	"slices"
	"sort"
)

const (
	// MostParts is the size of the largest composition.
	MostParts = 4
	// Window is how many plans LeastTested chooses among.
	Window = 1200

	mostRoom        = 2
	freshnessGain   = 0.8
	unseenPairScore = 0.6
)

// sizes are drawn from evenly. Four parts make six pairs for the price of one load, and two hide nothing behind a third.
var sizes = []int{2, 3, 3, 4, 4, 4, 4, 4}

// Room weighs a part by the scale at which it fits a slot. It is 0 for one that is out of reach.
func Room(fit, minScale float64) float64 {
	if fit < minScale {
		return 0
	}
	return min(mostRoom, fit/minScale)
}

// History is what has been tried, of parts that are known by their numbers.
type History struct {
	// Cursor is the number of the next plan in the seed's endless series.
	Cursor uint64

	room     []float64
	selected []int
	partners []int  // how many each part has met
	met      []bool // by pair, both ways round
	inReach  []int
}

// NewHistory is that of parts with this much room each, none of which has been tried.
func NewHistory(room []float64) *History {
	n := len(room)
	h := &History{room: room, selected: make([]int, n), partners: make([]int, n), met: make([]bool, n*n)}
	for part, r := range room {
		if r > 0 {
			h.inReach = append(h.inReach, part)
		}
	}
	return h
}

// InReach counts the parts that can be chosen. A plan needs two.
func (h *History) InReach() int { return len(h.inReach) }

// Select counts one more composition for a part.
func (h *History) Select(part int) { h.selected[part]++ }

// Meet records that two parts have been judged side by side, and says whether that is new.
func (h *History) Meet(a, b int) bool {
	if h.hasMet(a, b) {
		return false
	}
	h.met[a*len(h.room)+b], h.met[b*len(h.room)+a] = true, true
	h.partners[a]++
	h.partners[b]++
	return true
}

func (h *History) hasMet(a, b int) bool { return h.met[a*len(h.room)+b] }

func (h *History) neglect(part int) float64 { return 1 / float64(1+h.selected[part]) }

func freshness(unseen, partners int) float64 {
	return 1 + freshnessGain*float64(unseen)/float64(partners)
}

// Plan is one composition.
type Plan struct {
	Seed  uint32 // for whatever in its parts is random
	Parts []int  // in the order of their slots
}

// Next gives the next plan of the weighted round robin, and moves the cursor past it.
func (h *History) Next(seed uint64) Plan { return h.best(seed, 1) }

// LeastTested gives the best-scoring of the next Window plans, and moves the cursor past them all.
func (h *History) LeastTested(seed uint64) Plan { return h.best(seed, Window) }

func (h *History) best(seed uint64, window int) (best Plan) {
	d, bestScore := h.newDeck(), -1.0
	for range window {
		d.source.Seed(seed, h.Cursor)
		h.Cursor++
		candidate := d.deal()
		if score := h.Score(candidate.Parts); score > bestScore {
			best, bestScore = candidate, score
		}
	}
	return best
}

// Score is Σ 1/(1 + selected), and 0.6 for each unseen pair.
func (h *History) Score(parts []int) (score float64) {
	for i, part := range parts {
		score += h.neglect(part) + unseenPairScore*float64(h.unseen(part, parts[:i]))
	}
	return score
}

func (h *History) unseen(part int, partners []int) (count int) {
	for _, partner := range partners {
		if !h.hasMet(part, partner) {
			count++
		}
	}
	return count
}

// deck holds what all the plans of one window share.
type deck struct {
	*History
	source  *rand.PCG
	random  *rand.Rand
	running []float64 // the running sum of room × neglect, over the parts in reach
	due     []int     // the parts of the greatest weight, whose turn it is
}

func (h *History) newDeck() *deck {
	d := &deck{History: h, source: rand.NewPCG(0, 0)}
	d.random = rand.New(d.source)
	sum, heaviest, others := 0.0, 0.0, len(h.inReach)-1
	for _, part := range h.inReach {
		weight := h.room[part] * h.neglect(part)
		sum += weight
		d.running = append(d.running, sum)
		weight *= freshness(max(0, others-h.partners[part]), others)
		if weight > heaviest {
			heaviest, d.due = weight, d.due[:0]
		}
		if weight == heaviest {
			d.due = append(d.due, part)
		}
	}
	return d
}

// deal takes the part whose turn it is, so that none waits for luck, and draws its partners by weight.
func (d *deck) deal() Plan {
	size := min(sizes[d.random.IntN(len(sizes))], len(d.inReach))
	parts := append(make([]int, 0, size), d.due[d.random.IntN(len(d.due))])
	for len(parts) < size {
		part := d.inReach[sort.SearchFloat64s(d.running, d.random.Float64()*d.running[len(d.running)-1])]
		// Keeping a draw in proportion to its freshness gives the whole weight, with no pass over every part.
		if !slices.Contains(parts, part) && d.random.Float64()*(1+freshnessGain) < freshness(d.unseen(part, parts), len(parts)) {
			parts = append(parts, part)
		}
	}
	d.random.Shuffle(size, func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
	return Plan{Seed: 1 + d.random.Uint32N(999_999), Parts: parts}
}
