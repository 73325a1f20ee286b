package access

import (
	"context"
	"image"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/server/scene"
)

// mostRingTries bounds the pairs of loads that one state's late rings get.
const mostRingTries = 3

// awaitRings looks for a ring that takes time to appear. It may close the page.
func (a *audit) awaitRings(ctx context.Context) (err error) {
	if !a.wanted(focus) {
		return nil
	}
	if err := a.retryAtPeace(ctx); err != nil {
		return err
	}
	late := a.lateRings()
	if len(late) == 0 {
		return nil
	}
	a.shared.Close()
	a.page.Close()
	faults := map[*candidate]finding{}
	for _, c := range late {
		faults[c], c.findings[focus] = c.findings[focus], finding{unexamined: unpictured}
	}
	for try := 0; try < mostRingTries && len(late) > 0 && err == nil; try++ {
		late, err = a.compareLoads(ctx, late, faults)
	}
	return err
}

func (a *audit) lateRings() []*candidate {
	return slices.DeleteFunc(slices.Clone(a.candidates), func(c *candidate) bool { return !c.reached || c.ring != ringLate || !c.mayRingLater })
}

// retryAtPeace lets the page's timers run out, and then gives the focus again. If that sets none, no ring is on its way.
func (a *audit) retryAtPeace(ctx context.Context) error {
	late := a.lateRings()
	for _, c := range late {
		if unseen, err := scene.Call[bool](ctx, c.element, script, "mayMoveUnseen"); err != nil {
			return err
		} else if unseen.Value {
			continue
		}
		if _, err := reveal(ctx, a.page, c.element); err != nil { // many pages answer a scroll
			return err
		}
		if quiet, err := a.awaitPeace(ctx, len(late)+2); err != nil || !quiet {
			return err
		}
		ring, err := a.ringOf(ctx, c, true, a.moveFocus)
		if err != nil {
			return err
		}
		if ring == ringShows {
			c.ring, c.findings[focus] = ring, finding{}
		}
		c.mayRingLater = c.mayRingLater || ring == ringUntried
	}
	return nil
}

// awaitPeace passes time, if need be, and says whether the page's scripts then have nothing left to do.
// A pair of loads would spend four waits on each control.
func (a *audit) awaitPeace(ctx context.Context, mostWaits int) (bool, error) {
	for waits := 0; a.request.View.Clock != api.ClockReal; waits++ {
		motion, err := a.page.Motion(ctx)
		if err != nil || !motion.Undeclared || waits == mostWaits {
			return err == nil && !motion.Undeclared, err
		}
		if err := a.page.Do(ctx, api.Step{WaitMS: new(float64(answerMS))}); err != nil {
			return false, err
		}
	}
	return false, nil
}

// compareLoads has two loads pass the same times, one of them giving the focus, so that whatever else moves is the same in both.
// It gives the controls to try again: those under something that an earlier one's focus left behind, such as a date picker.
func (a *audit) compareLoads(ctx context.Context, late []*candidate, faults map[*candidate]finding) (again []*candidate, err error) {
	plain, err := a.surroundings(ctx, late, false)
	if err != nil {
		return nil, err
	}
	focused, err := a.surroundings(ctx, late, true)
	for i, with := range focused {
		switch {
		case with == nil || plain[i] == nil:
		case with.divergesFrom(*plain[i]):
			late[i].findings[focus] = finding{}
		case i > 0 && differs(with.own, plain[i].own, with.own.Rect):
			again = append(again, late[i])
		default:
			late[i].findings[focus] = faults[late[i]]
		}
	}
	return again, err
}

// surroundings pictures each control in turn in a fresh load. An entry is nil if that load lacks the control.
func (a *audit) surroundings(ctx context.Context, controls []*candidate, focused bool) (pictures []*focusPictures, err error) {
	if a.page, err = a.enter(ctx, a.state); err != nil {
		return nil, err
	}
	defer a.page.Close()
	elements, err := a.controlsOf(ctx)
	if err == nil {
		err = a.page.Unhover(ctx)
	}
	if err == nil {
		err = a.page.Do(ctx, api.Step{Press: "Shift"}) // scripts show a ring only to those who have used the keyboard
	}
	for _, c := range controls {
		var around *focusPictures
		if err == nil && c.index < len(elements) {
			around, err = a.surrounding(ctx, elements[c.index], focused)
		}
		pictures = append(pictures, around)
	}
	return pictures, err
}

// focusPictures is the page around a control, before and after its turn to have the focus. own is the control alone, before.
type focusPictures struct{ before, after, own *image.NRGBA }

// divergesFrom says whether two loads come to differ during a control's turn. What an earlier control's focus left behind does not count.
func (t focusPictures) divergesFrom(other focusPictures) bool {
	if t.after.Rect != other.after.Rect || t.before.Rect != t.after.Rect || other.before.Rect != t.after.Rect {
		return true
	}
	earlier, later := measure.DifferenceMask(t.before, other.before, changeLevels), measure.DifferenceMask(t.after, other.after, changeLevels)
	parted := 0
	for i, alpha := range later.Pix {
		if alpha > earlier.Pix[i] {
			parted++
		}
	}
	return parted >= fewestRingPixels
}

func (a *audit) surrounding(ctx context.Context, control scene.Element, focused bool) (*focusPictures, error) {
	box, err := reveal(ctx, a.page, control)
	if err != nil {
		return nil, err
	}
	var pictures [2]*image.NRGBA
	var own *image.NRGBA
	for i, on := range []bool{false, focused} {
		if _, err := control.Call(ctx, script, "setFocus", on); err != nil {
			return nil, err
		}
		// A transition starts in the frame that follows the focus, so one must be drawn before time passes.
		if err := a.page.Do(ctx, api.Step{WaitMS: new(0.0)}, api.Step{WaitMS: new(float64(answerMS))}); err != nil {
			return nil, err
		}
		whole, err := a.page.Picture(ctx)
		if err != nil {
			return nil, err
		}
		pictures[i] = measure.Crop(whole, pixelsOf(box, ringReach, a.page.Canvas().Scale))
		if i == 0 {
			own = measure.Crop(whole, pixelsOf(box, 0, a.page.Canvas().Scale))
		}
	}
	return &focusPictures{pictures[0], pictures[1], own}, nil
}
