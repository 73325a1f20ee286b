package access

import (
	"context"
	"image"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/server/check/states"
	"github.com/vernier/vernier/server/scene"
)

const (
	// fewestRingPixels is less than a text caret has.
	fewestRingPixels = 4
	// ringReach is how far from its control, in CSS px, a sign of focus is looked for where time has to pass.
	ringReach  = 48
	unpictured = "control(s) whose focus could not be pictured"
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
	for i, c := range a.candidates {
		if a.state.Name == states.Rest {
			a.job.Progress(i, len(a.candidates)+len(a.plan.States))
		}
		if !c.Seen && !c.tabbed {
			continue
		}
		if err := a.compareFocus(ctx, c); err != nil {
			return err
		}
	}
	return nil
}

// compareFocus looks near the control first, where nearly every ring is, and at the whole screen only if it finds none.
func (a *audit) compareFocus(ctx context.Context, c *candidate) (err error) {
	isVirtual := a.request.View.Clock != api.ClockReal
	if isVirtual {
		if c.ring, err = a.ringOf(ctx, c, true, a.moveFocusUnheard); err != nil || c.ring == ringShows {
			return err
		}
	}
	if c.ring == ringUntried {
		c.ring, err = a.ringOf(ctx, c, true, a.moveFocus)
	}
	if err == nil && c.ring == ringLate && isVirtual {
		c.ring, err = a.ringAnywhere(ctx, c)
	}
	if err != nil || c.ring != ringLate || !c.tabbed {
		return err
	}
	return a.record(ctx, c, focus, c.noRing())
}

// ringAnywhere takes pictures of the whole screen only if the browser has redrawn any of it.
func (a *audit) ringAnywhere(ctx context.Context, c *candidate) (_ ring, err error) {
	if took, err := a.moveFocus(ctx, c.element, true); err != nil || !took {
		return ringUntried, err
	}
	if c.mayRingLater, err = a.mayRingLater(ctx, c); err != nil {
		return ringUntried, err
	}
	let := false
	redrawn, err := a.page.MayChange(ctx, func() (err error) {
		let, err = a.moveFocus(ctx, c.element, false)
		return err
	})
	switch {
	case err != nil || !let:
		return ringUntried, err
	case !redrawn:
		return ringLate, nil
	}
	return a.ringOf(ctx, c, false, a.moveFocus)
}

func (a *audit) ringOf(ctx context.Context, c *candidate, near bool, moveFocus focusMover) (ring, error) {
	if took, err := moveFocus(ctx, c.element, true); err != nil || !took {
		return ringUntried, err
	}
	box, err := reveal(ctx, a.page, c.element)
	if err != nil {
		return ringUntried, err
	}
	canvas := a.page.Canvas()
	area := pixelsOf(box, ringReach, canvas.Scale)
	if !near {
		area = pixelsOf(api.Box{Width: canvas.Width, Height: canvas.Height}, 0, canvas.Scale)
	}
	if c.mayRingLater || a.request.View.Clock == api.ClockReal {
		if c.mayRingLater, err = a.mayRingLater(ctx, c); err != nil {
			return ringUntried, err
		}
	}
	focused, err := a.page.PictureOf(ctx, area)
	if err != nil {
		return ringUntried, err
	}
	if let, err := moveFocus(ctx, c.element, false); err != nil || !let {
		return ringUntried, err
	}
	plain, err := a.page.PictureOf(ctx, area)
	if err != nil {
		return ringUntried, err
	}
	if a.request.View.Clock == api.ClockReal {
		if again, err := a.page.PictureOf(ctx, area); err != nil || differs(plain, again, area) {
			return ringUntried, err
		}
	}
	if differs(focused, plain, area) {
		return ringShows, nil
	}
	return ringLate, nil
}

// mayRingLater is asked while the control has the focus. It is false if nothing is pending that could draw a ring.
func (a *audit) mayRingLater(ctx context.Context, c *candidate) (bool, error) {
	hidden, err := scene.Call[bool](ctx, c.element, script, "mayMoveUnseen")
	if err != nil || hidden.Value {
		return true, err
	}
	motion, err := a.page.Motion(ctx)
	return motion.Undeclared, err
}

// noRing tells a control that lacks a ring from one on which no ring could be seen.
func (c *candidate) noRing() string {
	switch {
	case c.Sizeless:
		return "takes the focus and has no size, so it cannot be seen."
	case !c.Seen:
		return "takes the focus where it cannot be seen; show it when it has the focus, or make it inert while it is hidden."
	case c.cover != "":
		return "takes the focus where it cannot be seen, behind " + c.cover + "; uncover it, or make it inert while it is covered."
	}
	return "looks the same with the focus as without."
}

// focusMover gives a control the focus or takes it away, and says whether the page let it.
type focusMover func(ctx context.Context, control scene.Element, on bool) (bool, error)

// moveFocusUnheard draws no frame, and so refuses a page whose scripts could answer.
func (a *audit) moveFocusUnheard(ctx context.Context, control scene.Element, on bool) (bool, error) {
	moved, err := scene.Call[bool](ctx, control, script, "setFocusUnheard", on)
	return moved.Value, err
}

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
	area = area.Sub(a.Rect.Min)
	return a.Rect != b.Rect || measure.Differ(measure.Crop(a, area), measure.Crop(b, area), changeLevels).Pixels >= fewestRingPixels
}

// judgeFocus settles the controls that the keyboard reaches.
func (a *audit) judgeFocus(ctx context.Context) error {
	for _, c := range a.candidates {
		switch {
		case !a.wanted(focus) || !c.reached || (c.ring == ringUntried && !c.tabbed):
			continue
		case c.ring == ringUntried:
			c.findings[focus] = finding{unexamined: unpictured}
		case c.ring == ringShows:
			c.findings[focus] = finding{}
		case !c.tabbed:
			if err := a.record(ctx, c, focus, c.noRing()); err != nil {
				return err
			}
		}
	}
	return nil
}
