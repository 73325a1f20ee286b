package scroll

import (
	"context"
	"math"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/scene"
)

const (
	// notchPX is a wheel's step. A longer page is turned faster, to take about legFrames each way, but never by more
	// than most of its viewport, which would skip what loads lazily.
	notchPX   = 120
	legFrames = 150
	// mostFrames is where the way down is given up, as a feed has no end.
	mostFrames = 600
	// stuckFrames without progress show that the wheel does not move the page.
	stuckFrames = 6
	// dwellMS is the stop at either end, for what loads there.
	dwellMS = 250
)

// startState is the page before it is scrolled. See begin in scroll.js.
type startState struct {
	Fault  string  `json:"fault"`
	LoadMS float64 `json:"loadMs"`
	// Range is how far it can scroll, and Height how much of it shows at once.
	Range  float64 `json:"range"`
	Height float64 `json:"height"`
}

// position is how far the page has scrolled from where it began, and how far it could go on.
type position struct {
	Top  float64 `json:"top"`
	Left float64 `json:"left"`
	// Snaps says that it rests only at certain points, of which the last may lie short of the end.
	Snaps bool `json:"snaps"`
}

// trip is one journey to a page's end and back.
type trip struct {
	page  scene.Timer
	root  scene.Element
	start startState

	frames []scene.Span
	// forced says that the page took the wheel and did not move, and endless that its end was never reached.
	forced, endless bool
	// shifts is the furthest that anything had moved at each end.
	shifts []shift
}

func startTrip(ctx context.Context, page scene.Timer, scroller string) (*trip, error) {
	roots, err := page.Elements(ctx, script, "root")
	if err != nil {
		return nil, err
	}
	if len(roots) == 0 {
		return nil, api.Problemf(api.Unsupported, "the canvas shows no document to scroll")
	}
	// Where the outermost document has nothing to scroll, one in its frames may.
	var first *trip
	for _, root := range roots {
		start, err := scene.Call[startState](ctx, root, script, "begin", scroller)
		if err != nil {
			return nil, err
		}
		t := &trip{page: page, root: root, start: start.Value}
		if first == nil {
			first = t
		}
		if t.start.Range > 0 {
			t.start.LoadMS = first.start.LoadMS
			return t, nil
		}
	}
	if first.start.Fault != "" {
		return nil, api.Problemf(api.StepFailed, "scroller: %s %s", scroller, first.start.Fault)
	}
	return first, nil
}

func (t *trip) travel(ctx context.Context) error {
	for _, way := range []float64{1, -1} {
		if err := t.leg(ctx, way); err != nil {
			return err
		}
		moved, err := scene.Call[shift](ctx, t.root, script, "furthestShift", way < 0)
		if err != nil {
			return err
		}
		if moved.Value.Selector != "" {
			moved.Value.Selector = moved.Frame.Prefix + moved.Value.Selector
		}
		t.shifts = append(t.shifts, moved.Value)
	}
	return nil
}

// leg scrolls one way, a step a frame, until the page has stood at that end for a while.
func (t *trip) leg(ctx context.Context, way float64) error {
	step := way * math.Round(min(max(notchPX, t.start.Range/legFrames), 0.9*t.start.Height))
	var stuck, moving int
	furthest, arrivedMS, resting := math.Inf(-1), math.Inf(1), map[int]bool{}
	drawn, err := t.page.TimeFrames(ctx, func(drawn []scene.Span) (bool, error) {
		answer, err := scene.Call[position](ctx, t.root, script, "position")
		now := answer.Value
		if err != nil {
			return false, err
		}
		stuck++
		if now.Top*way > furthest {
			stuck, furthest = 0, now.Top*way
		}
		there := now.Left < 1 || (now.Snaps && stuck > 2*stuckFrames && now.Left < t.start.Height)
		if way < 0 {
			there = now.Top < 1 || !math.IsInf(arrivedMS, 1) // a page that then moves has drifted
		}
		if there && len(drawn) > 0 {
			nowMS := drawn[len(drawn)-1].ToMS
			arrivedMS, resting[len(drawn)] = min(arrivedMS, nowMS), true
			return nowMS < arrivedMS+dwellMS, nil
		}
		if !math.IsInf(arrivedMS, 1) { // it has grown
			arrivedMS, stuck = math.Inf(1), 0
		}
		moving++
		if isPutBack := stuck > 5*stuckFrames; isPutBack || (moving > mostFrames && (way > 0 || moving > 2*mostFrames)) {
			t.endless = t.endless || way > 0 || !isPutBack
			return false, nil
		}
		t.forced = t.forced || (stuck > stuckFrames && !now.Snaps)
		// A page that snaps comes back from a short step.
		_, err = t.root.Call(ctx, script, "turnWheel", step*float64(max(1, stuck-stuckFrames)), t.forced || stuck > stuckFrames)
		return true, err
	})
	for i, frame := range drawn {
		if !resting[i] { // frames of standing still would flatter the percentile
			t.frames = append(t.frames, frame)
		}
	}
	return err
}
