package access

import (
	"context"
	"image"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/server/scene"
)

const (
	// fewestRingPixels is less than a text caret has.
	fewestRingPixels = 4
	// ringReach is how far from its control, in CSS px, a sign of focus is looked for where time has to pass.
	ringReach = 48
)

// ring is what the focus did to the picture.
type ring int

const (
	ringUntried ring = iota // the control takes no focus, or could not be told from what moves around it
	ringShows
	ringLate // missing at once; a script, or a transition inside a native control, may yet draw it
)

// tryFocus takes the page with and without the focus on each control, at one instant of page time.
func (a *audit) tryFocus(ctx context.Context) error {
	if !a.wanted(focus) || len(a.candidates) == 0 {
		return nil
	}
	if err := a.page.Unhover(ctx); err != nil { // hover and focus often share a style
		return err
	}
	if _, err := a.page.Inspect(ctx, script, "holdStill"); err != nil {
		return err
	}
	for _, c := range a.candidates {
		if !c.Seen && !c.tabbed {
			continue
		}
		if err := a.compareFocus(ctx, c); err != nil {
			return err
		}
	}
	return nil
}

func (a *audit) compareFocus(ctx context.Context, c *candidate) error {
	if took, err := a.moveFocus(ctx, c.element, true); err != nil || !took {
		return err
	}
	box, err := reveal(ctx, a.page, c.element)
	if err != nil {
		return err
	}
	focused, err := a.page.Picture(ctx)
	if err != nil {
		return err
	}
	if let, err := a.moveFocus(ctx, c.element, false); err != nil || !let {
		return err
	}
	plain, err := a.page.Picture(ctx)
	if err != nil {
		return err
	}
	area := plain.Rect
	if a.request.View.Clock == api.ClockReal {
		area = pixelsOf(box, ringReach, a.page.Canvas().Scale)
		if again, err := a.page.Picture(ctx); err != nil || differs(plain, again, area) {
			return err
		}
	}
	c.ring = ringLate
	if differs(focused, plain, area) {
		c.ring = ringShows
	}
	if c.ring == ringShows || !c.tabbed {
		return nil
	}
	return a.recordNoRing(ctx, c)
}

// recordNoRing tells a control that lacks a ring from one on which no ring could be seen.
func (a *audit) recordNoRing(ctx context.Context, c *candidate) error {
	if c.Sizeless {
		return a.record(ctx, c, focus, "takes the focus and has no size, so it cannot be seen.")
	}
	if !c.Seen {
		return a.record(ctx, c, focus, "takes the focus where it cannot be seen; show it when it has the focus, or make it inert while it is hidden.")
	}
	cover, err := a.coverOf(ctx, c)
	if err != nil {
		return err
	}
	if cover != "" {
		return a.record(ctx, c, focus, "takes the focus where it cannot be seen, behind "+cover+"; uncover it, or make it inert while it is covered.")
	}
	return a.record(ctx, c, focus, "looks the same with the focus as without.")
}

// coverOf names what hides all of a control, if anything does.
func (a *audit) coverOf(ctx context.Context, c *candidate) (string, error) {
	if a.wanted(pointer) {
		return c.cover, nil
	}
	box, err := reveal(ctx, a.page, c.element)
	if err != nil {
		return "", err
	}
	met, err := a.hitAt(ctx, c, api.Offset{X: box.X + box.Width/2, Y: box.Y + box.Height/2})
	if err != nil || met.Lands || met.Beside || met.Deaf {
		return "", err
	}
	ink, err := a.inkOf(ctx, c)
	if err != nil {
		return "", err
	}
	if _, _, drawn := middleOf(ink); drawn {
		return "", nil
	}
	return met.On, nil
}

// moveFocus gives a control the focus or takes it away, and says whether the page let it.
func (a *audit) moveFocus(ctx context.Context, control scene.Element, on bool) (bool, error) {
	if moved, err := scene.Call[bool](ctx, control, script, "setFocus", on); err != nil || !moved.Value {
		return false, err
	}
	if err := catchUp(ctx, a.page); err != nil {
		return false, err
	}
	has, err := scene.Call[bool](ctx, control, script, "hasFocus")
	return has.Value == on, err
}

func differs(a, b *image.NRGBA, area image.Rectangle) bool {
	return a.Rect != b.Rect || measure.Differ(measure.Crop(a, area), measure.Crop(b, area), changeLevels).Pixels >= fewestRingPixels
}

// judgeFocus settles the controls that the keyboard reaches.
func (a *audit) judgeFocus(ctx context.Context) error {
	for _, c := range a.candidates {
		switch {
		case !a.wanted(focus) || !c.reached || (c.ring == ringUntried && !c.tabbed):
			continue
		case c.ring == ringUntried:
			c.findings[focus] = finding{unexamined: "control(s) whose focus could not be pictured"}
		case c.ring == ringShows:
			c.findings[focus] = finding{}
		case !c.tabbed:
			if err := a.recordNoRing(ctx, c); err != nil {
				return err
			}
		}
	}
	return nil
}

// awaitRings looks for a ring that takes time to appear. Two loads pass the same times, one of them giving
// the focus, so that whatever else moves is the same in both. It may close the page.
func (a *audit) awaitRings(ctx context.Context) error {
	late := slices.DeleteFunc(slices.Clone(a.candidates), func(c *candidate) bool { return !c.reached || c.ring != ringLate })
	if len(late) == 0 || !a.wanted(focus) {
		return nil
	}
	a.page.Close()
	faults := make([]finding, len(late))
	for i, c := range late {
		faults[i], c.findings[focus] = c.findings[focus], finding{unexamined: "control(s) that a second load of the page lacked"}
	}
	plain, err := a.surroundings(ctx, late, false)
	if err != nil {
		return err
	}
	focused, err := a.surroundings(ctx, late, true)
	for i, with := range focused {
		switch {
		case with == nil || plain[i] == nil:
		case with.divergesFrom(*plain[i]):
			late[i].findings[focus] = finding{}
		default:
			late[i].findings[focus] = faults[i]
		}
	}
	return err
}

// surroundings pictures each control in turn in a fresh load. An entry is nil if that load lacks the control.
func (a *audit) surroundings(ctx context.Context, controls []*candidate, focused bool) (pictures []*focusPictures, err error) {
	if a.page, err = a.enter(ctx, a.state); err != nil {
		return nil, err
	}
	defer a.page.Close()
	elements, err := a.page.Elements(ctx, script, "controls")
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

// focusPictures is the page around a control, before and after its turn to have the focus.
type focusPictures struct{ before, after *image.NRGBA }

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
	}
	return &focusPictures{pictures[0], pictures[1]}, nil
}
