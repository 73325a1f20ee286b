package motion

import (
	"context"
	"image"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/states"
	"github.com/vernier/vernier/server/scene"
)

const (
	// effectLevels is the least change of a pixel that counts as an effect.
	effectLevels = 8
	// mostPriorControls is how many other controls are tried ahead of one that seems dead.
	mostPriorControls = 3
)

// effectTimesMS are when an effect is looked for. They are close at first, where a brief one would be.
var effectTimesMS = []float64{17, 50, 100, 167, 283, 450, 700, 1033, 1517, 2150, 3000}

// controlResponse is how the page went on after a control was used.
type controlResponse struct {
	shots []shot
	box   api.Box
	// hasUnseenEffect says that it did what no picture shows: it opened a dialog, or went to another address.
	hasUnseenEffect bool
	scale           float64 // px of a shot to a CSS px
}

// tryControls finds the controls that change nothing in any of their uses. One that has nothing to do yet, such as
// Reset or the tab that is chosen already, is tried again after a control that works.
func (e *examiner) tryControls(ctx context.Context, gauge *check.Gauge) error {
	alive, idle := map[string]bool{}, map[string]controlResponse{}
	var working, suspects []states.State
	uses := *e.plan
	uses.States = slices.DeleteFunc(slices.Clone(uses.States), states.State.Hovers)
	err := uses.Each(func(s states.State) error {
		if alive[s.Selector] {
			return nil
		}
		used, works, err := e.hasEffect(ctx, s, nil)
		alive[s.Selector] = works
		if works && !used.hasUnseenEffect {
			working = append(working, s)
		} else if !works && err == nil {
			suspects, idle[s.Selector] = append(suspects, s), used
		}
		return err
	})
	for _, s := range suspects {
		for _, prior := range nearest(working, s, uses.States) {
			if err != nil || alive[s.Selector] {
				break
			}
			_, alive[s.Selector], err = e.hasEffect(ctx, s, &prior)
			if states.IsMissed(err) {
				err = nil
			}
		}
	}
	if err != nil {
		return err
	}
	tally := check.Tally{Message: "Controls that change nothing when used: " + check.Amount}
	for _, s := range slices.CompactFunc(uses.States, func(a, b states.State) bool { return a.Selector == b.Selector }) {
		used, tried := idle[s.Selector]
		if tried || alive[s.Selector] {
			tally.Examined++
		}
		if tried && !alive[s.Selector] {
			tally.Items = append(tally.Items, api.Item{Message: "Using " + s.Selector + " changes nothing.", Where: new(s.Where()), Box: &used.box})
			if tally.Evidence == nil {
				tally.Evidence = used.draw
			}
		}
	}
	gauge.Count(tally)
	gauge.Omit(uses.Gaps()...)
	return nil
}

// nearest gives the few of some states that stand closest to one among all of them.
func nearest(some []states.State, to states.State, all []states.State) []states.State {
	place := func(s states.State) int {
		return slices.IndexFunc(all, func(other states.State) bool { return other.Name == s.Name })
	}
	far := func(s states.State) int { return max(place(s)-place(to), place(to)-place(s)) }
	sorted := slices.SortedStableFunc(slices.Values(some), func(a, b states.State) int { return far(a) - far(b) })
	return sorted[:min(len(sorted), mostPriorControls)]
}

// hasEffect compares a load in which the control is used with one in which it is only touched, so that neither a hover
// style, a focus ring nor whatever moves anyway passes for an effect.
func (e *examiner) hasEffect(ctx context.Context, s states.State, prior *states.State) (used controlResponse, works bool, err error) {
	used, err = e.try(ctx, s, prior, false, func(int, shot) bool { return true })
	if err != nil || used.hasUnseenEffect {
		return used, used.hasUnseenEffect, err
	}
	_, err = e.try(ctx, s, prior, true, func(i int, touched shot) bool {
		other := used.shots[i].picture
		works = other.Rect != touched.picture.Rect || measure.Differ(other, touched.picture, effectLevels).Pixels > 1
		return !works
	})
	return used, works, err
}

// try uses a control, or only touches it, and films what follows for as long as more says.
func (e *examiner) try(ctx context.Context, s states.State, prior *states.State, touchOnly bool, more func(int, shot) bool) (r controlResponse, err error) {
	page, err := e.plan.Open(ctx, s)
	if err != nil {
		return r, err
	}
	defer page.Close()
	if prior != nil {
		if err := states.Missed(page.Do(ctx, append(slices.Clone(prior.Steps), api.Step{WaitMS: new(1000.0)})...)); err != nil {
			return r, err
		}
	}
	before, err := page.Facts(ctx)
	if err != nil {
		return r, err
	}
	if touchOnly {
		if s.Steps, err = touch(ctx, page, s); err != nil {
			return r, err
		}
	}
	if _, err = page.Value(ctx, homeMark+" = "+address); err == nil {
		err = states.Missed(page.Do(ctx, s.Steps...))
	}
	if err != nil {
		return r, err
	}
	r.box, _ = page.Locate(ctx, s.Selector) // one that is gone has had an effect, and needs no box
	for i, atMS := range effectTimesMS {
		if err := page.Seek(ctx, atMS); err != nil {
			return r, err
		}
		frame, err := page.Picture(ctx)
		if err != nil {
			return r, err
		}
		r.shots = append(r.shots, shotOf(atMS, frame))
		if !more(i, r.shots[i]) {
			break
		}
	}
	r.scale = float64(r.shots[0].picture.Rect.Dx()) / page.Canvas().Width
	after, err := page.Facts(ctx)
	if err != nil {
		return r, err
	}
	home, err := page.Value(ctx, homeMark+" === "+address)
	r.hasUnseenEffect = len(after.Dialogs) > len(before.Dialogs) || string(home) != "true"
	return r, err
}

const (
	homeMark = `document[Symbol.for("vernier.motion")]`
	// address leaves out the bare # of a link that goes nowhere.
	address = `location.href.replace(/#$/, "")`
)

// touch gives steps that do to a control all that using it would, except use it.
func touch(ctx context.Context, page scene.Page, s states.State) ([]api.Step, error) {
	if click := s.Steps[0].Click; click != nil && click.X == nil {
		_, err := page.Inspect(ctx, script, "muffle")
		return s.Steps, err
	}
	return []api.Step{{Hover: api.Element(s.Selector)}}, nil
}

func (r controlResponse) draw() *image.NRGBA {
	at := func(px float64) int { return int(px * r.scale) }
	var outlined []shot
	for _, s := range spread(r.shots) {
		frame := picture.OnChecker(s.picture)
		picture.Outline(frame, image.Rect(at(r.box.X), at(r.box.Y), at(r.box.X+r.box.Width), at(r.box.Y+r.box.Height)), picture.Fault)
		outlined = append(outlined, shot{s.atMS, frame})
	}
	return stripOf(outlined, nil)()
}
