package access

import (
	"context"
	"fmt"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check/states"
	"github.com/vernier/vernier/server/scene"
)

// mostInnerStops is how often Tab may stay on one element, as it does in a date field, before that is a trap.
const mostInnerStops = 12

// retakeWaitsMS are the times, rising, that a script is given to take the focus back. Most need only the first.
var retakeWaitsMS = []float64{50, 1000}

// stop is where the focus is. The zero value is outside the page.
type stop struct {
	id       int64
	selector string
	element  scene.Element
}

// round is the stops through which a key takes the focus again and again.
type round []stop

// closed says that the focus never leaves the page.
func (r round) closed() bool {
	return len(r) > 0 && !slices.ContainsFunc(r, func(s stop) bool { return s.id == 0 })
}

func (r round) String() string {
	if len(r) == 1 {
		return r[0].selector
	}
	return fmt.Sprintf("the %d stops from %s to %s", len(r), r[0].selector, r[len(r)-1].selector)
}

// goRound repeats some steps until the focus repeats itself. naming is the function of the script that names each stop.
func (a *audit) goRound(ctx context.Context, naming string, steps ...api.Step) (round, error) {
	var way []stop
	for range 3 * mostControls {
		now, err := a.currentStop(ctx, naming)
		if err != nil {
			return nil, err
		}
		way = append(way, now)
		if found := roundOf(way); found != nil {
			return found, nil
		}
		if left, err := a.hasLeftNewControls(ctx, now, naming); err != nil || left {
			return round{{}}, err
		}
		if err := a.page.Do(ctx, steps...); err != nil {
			return nil, err
		}
	}
	return nil, api.Problemf(api.Unsupported, "Tab never came round to its first stop: the page has too many, or keeps adding more")
}

// hasLeftNewControls says that Tab has stopped at every control that a state brings, and gone on to the page that was there at rest.
func (a *audit) hasLeftNewControls(ctx context.Context, now stop, naming string) (bool, error) {
	if now.element == nil || naming != "noteStop" || a.state.Name == states.Rest || a.state.Own {
		return false, nil
	}
	left, err := scene.Call[bool](ctx, now.element, script, "hasLeftNewControls")
	return left.Value && left.Frame.Prefix == "", err
}

// roundOf gives the round in which a way has just ended, or nil. A stop alone does not tell, since a page may send the
// focus back to one on its way elsewhere: the move to it must be a repeat as well. Every way begins outside the page.
func roundOf(way []stop) round {
	last := len(way) - 1
	before := func(i int) int64 {
		if i == 0 {
			return 0
		}
		return way[i-1].id
	}
	repeats := 0
	for i := last - 1; i >= 0; i-- {
		switch {
		case way[i].id != way[last].id || before(i) != before(last):
		case before(last) != way[last].id:
			if i > 0 {
				i, last = i-1, last-1 // the round began with the stop that the move was made from
			}
			return slices.CompactFunc(slices.Clone(way[i:last]), func(a, b stop) bool { return a.id == b.id })
		default:
			repeats++
		}
	}
	if repeats < mostInnerStops {
		return nil
	}
	return way[last:]
}

func (a *audit) currentStop(ctx context.Context, naming string) (stop, error) {
	focused, err := a.page.Focused(ctx)
	if err != nil || focused == nil {
		return stop{}, err
	}
	name, err := scene.Call[string](ctx, focused, script, naming)
	if err != nil {
		return stop{}, err
	}
	id, err := focused.ID(ctx)
	return stop{id: id, selector: name.Frame.Prefix + name.Value, element: focused}, err
}

// judgeTrap looks for stops that no usual key leads out of. It passes time and presses Escape, so the page is then good for nothing else.
func (a *audit) judgeTrap(ctx context.Context) error {
	if !a.wanted(keyboard) || a.round == nil {
		return nil
	}
	if meant, err := isOverlay(ctx, a.round); err != nil || meant {
		return err
	}
	trap, wait, fault := a.round, api.Step{WaitMS: &retakeWaitsMS[0]}, "Tab, Shift+Tab and Escape do not lead out of "
	if !trap.closed() {
		waitMS, err := a.timeToRetake(ctx)
		if err != nil || waitMS == 0 {
			return err
		}
		wait, fault = api.Step{WaitMS: &waitMS}, "a script takes the focus back each time that it leaves "
		if trap, err = a.goRound(ctx, "name", api.Step{Press: "Tab"}, wait); err != nil || !trap.closed() {
			return err
		}
		if meant, err := isOverlay(ctx, trap); err != nil || meant {
			return err
		}
	}
	for _, keys := range [][]api.Step{{{Press: "Shift+Tab"}, wait}, {{Press: "Escape"}, {Press: "Tab"}, wait}} {
		if left, err := a.leaves(ctx, trap, keys); err != nil || left {
			return err
		}
	}
	c, err := a.candidateAt(ctx, trap[0])
	if err != nil {
		return err
	}
	what := trap.String()
	if len(trap) == 1 {
		what = "it"
	}
	return a.record(ctx, c, keyboard, "is a keyboard trap: "+fault+what+".")
}

// isOverlay says whether a round is closed because a dialog or the like is open.
func isOverlay(ctx context.Context, r round) (bool, error) {
	if !r.closed() {
		return false, nil
	}
	for _, s := range r {
		if within, err := scene.Call[bool](ctx, s.element, script, "isInOverlay"); err != nil || within.Value {
			return within.Value, err
		}
	}
	return false, nil
}

// timeToRetake takes the focus off the page, and gives the time within which a script puts it back, or 0.
// No time passed while Tab went round, so the timers that it set off are still waiting.
func (a *audit) timeToRetake(ctx context.Context) (float64, error) {
	if _, err := a.page.Inspect(ctx, script, "letGo"); err != nil {
		return 0, err
	}
	if err := catchUp(ctx, a.page); err != nil {
		return 0, err
	}
	for _, waitMS := range retakeWaitsMS {
		motion, err := a.page.Motion(ctx)
		if err != nil || (!motion.Undeclared && waitMS != retakeWaitsMS[0]) {
			return 0, err
		}
		if err := a.page.Seek(ctx, waitMS); err != nil {
			return 0, err
		}
		if focused, err := a.page.Focused(ctx); err != nil || focused != nil {
			return waitMS, err
		}
	}
	return 0, nil
}

// leaves says whether some keys take the focus from a trap out of the page.
func (a *audit) leaves(ctx context.Context, trap round, keys []api.Step) (bool, error) {
	if _, err := trap[0].element.Call(ctx, script, "setFocus", true); err != nil {
		return false, err
	}
	after, err := a.goRound(ctx, "name", keys...)
	return !after.closed(), err
}

// candidateAt finds a stop among the candidates, or lists it.
func (a *audit) candidateAt(ctx context.Context, s stop) (*candidate, error) {
	for _, c := range a.candidates {
		if id, err := c.element.ID(ctx); err != nil || id == s.id {
			return c, err
		}
	}
	c := &candidate{control: control{where: api.Where{State: a.state.Name, Selector: s.selector}, findings: map[string]finding{}}, element: s.element}
	a.listed = append(a.listed, c)
	return c, nil
}
