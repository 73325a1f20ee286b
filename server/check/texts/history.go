package texts

import (
	"cmp"
	"math"
	"slices"
)

// A text whose opacity or size falls below this share of its most has gone, as far as a reader is concerned.
const goneShare = 0.15

// sighting is a finding, and how the text stood then.
type sighting struct {
	Finding
	opacity, size float64
	box           Edges
	// steady is false during an entrance or a transition. held says that the text has looked the same for heldMS.
	steady, held bool
}

// clearerThan says whether the text is more opaque than in another sighting or, if as opaque, further within its limit.
func (s *sighting) clearerThan(other *sighting) bool {
	return other == nil || cmp.Or(cmp.Compare(math.Round(50*s.opacity), math.Round(50*other.opacity)), cmp.Compare(s.Slack, other.Slack)) > 0
}

func (s *sighting) worseThan(other *sighting) bool { return other == nil || s.Slack < other.Slack }

// track is one text's steady frames in one state, for one rule.
type track struct {
	frames                      int
	worst, best, held, clearest *sighting
	last                        *sighting
	opacity, size               [2]float64 // least and most
	moves                       [4]int     // left, up, right and down
}

func (t *track) add(s *sighting) {
	t.frames++
	if t.frames == 1 {
		t.opacity, t.size = [2]float64{s.opacity, s.opacity}, [2]float64{s.size, s.size}
	} else if x, y := s.box[0]-t.last.box[0], s.box[1]-t.last.box[1]; max(math.Abs(x), math.Abs(y)) > 0.25 {
		steps := []float64{-x, -y, x, y}
		t.moves[slices.Index(steps, slices.Max(steps))]++
	}
	t.opacity = [2]float64{min(t.opacity[0], s.opacity), max(t.opacity[1], s.opacity)}
	t.size = [2]float64{min(t.size[0], s.size), max(t.size[1], s.size)}
	t.last = s
	if s.worseThan(t.worst) {
		t.worst = s
	}
	if t.best == nil || s.Slack > t.best.Slack {
		t.best = s
	}
	if s.held && s.worseThan(t.held) {
		t.held = s
	}
	if s.clearerThan(t.clearest) {
		t.clearest = s
	}
}

// outcome is the sighting that stands for a state of so many steady frames. Text that stays is judged at its worst.
// Text that comes and goes must be faint or cut on the way, so it is judged at its clearest and wherever it stands still.
func (t *track) outcome(frames int) *sighting {
	moves := t.moves[0] + t.moves[1] + t.moves[2] + t.moves[3]
	travels := moves >= 8 && 10*slices.Max(t.moves[:]) >= 9*moves
	stays := t.frames >= frames && t.opacity[0] >= goneShare*t.opacity[1] && t.size[0] >= goneShare*t.size[1]
	switch {
	case t.worst.Lasting:
		return t.best
	case t.worst.Passing && travels:
		excused := *t.clearest
		excused.Slack = max(excused.Slack, 0)
		return &excused
	case stays:
		return t.worst
	case t.held != nil && t.held.worseThan(t.clearest):
		return t.held
	}
	return t.clearest
}

// A text that is ignored in some states only is two subjects, so that an ignored fault cannot hide one that counts.
type subject struct {
	key, rule string
	ignored   bool
}

// history keeps, of all the frames of all states, the one finding that counts for each text and rule.
type history struct {
	order      []subject
	frames     int // steady ones, in this state
	tracks     map[subject]*track
	judged     map[subject]*sighting
	transient  map[subject]*sighting // the clearest, for text that shows only during one-shot motion
	settled    map[string]bool       // the texts that have been seen steady
	leastSlack map[string]float64    // by rule
}

func newHistory() *history {
	return &history{
		tracks: map[subject]*track{}, judged: map[subject]*sighting{}, transient: map[subject]*sighting{},
		settled: map[string]bool{}, leastSlack: map[string]float64{},
	}
}

// mayShow says whether a finding is the worst of its rule so far, and so may become the evidence.
func (h *history) mayShow(f Finding) bool {
	least, known := h.leastSlack[f.Rule]
	return !known || f.Slack < least
}

func (h *history) add(s *sighting) {
	if s.steady && !s.Ignored && h.mayShow(s.Finding) {
		h.leastSlack[s.Rule] = s.Slack
	}
	of := subject{s.key, s.Rule, s.Ignored}
	if h.tracks[of] == nil && h.judged[of] == nil && h.transient[of] == nil {
		h.order = append(h.order, of)
	}
	if !s.steady {
		if s.clearerThan(h.transient[of]) {
			h.transient[of] = s
		}
		return
	}
	if h.tracks[of] == nil {
		h.tracks[of] = &track{}
	}
	h.tracks[of].add(s)
	h.settled[s.key] = true
}

func (h *history) endState() {
	for of, t := range h.tracks {
		if outcome := t.outcome(h.frames); outcome.worseThan(h.judged[of]) {
			h.judged[of] = outcome
		}
	}
	clear(h.tracks)
	h.frames = 0
}

// findings are in the order in which their texts were first seen.
func (h *history) findings() (all []Finding) {
	h.endState()
	for _, of := range h.order {
		if s := h.judged[of]; s != nil {
			all = append(all, s.Finding)
		} else if !h.settled[of.key] {
			all = append(all, h.transient[of].Finding)
		}
	}
	return all
}
