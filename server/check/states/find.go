package states

import (
	"context"
	"fmt"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/scene"
)

const defaultMaxControls = 12

// finder learns from the untouched page what can be done to it, and when.
type finder struct {
	controls []readyControl
	hovers   bool
	spots    []api.Offset // on the ink, in CSS px
	spotsMS  float64
	spotless bool // none are wanted
	// entering is true while the last survey was made during an entrance. What it found may have been on its
	// way in, so the next survey replaces it.
	entering bool
}

type readyControl struct {
	scene.Control
	readyMS float64
}

func (f *finder) survey(ctx context.Context, frame *Frame) error {
	page, ok := frame.Scene.(scene.Page)
	if !ok {
		return nil
	}
	atMS := *frame.Where.AtMS
	motion, err := page.Motion(ctx)
	if err != nil {
		return err
	}
	controls, err := page.Controls(ctx)
	if err != nil {
		return err
	}
	for _, control := range controls {
		i := slices.IndexFunc(f.controls, func(c readyControl) bool { return c.Selector == control.Selector })
		switch {
		case control.Disabled:
		case i < 0:
			f.controls = append(f.controls, readyControl{control, atMS})
		case f.entering:
			f.controls[i] = readyControl{control, atMS}
		}
	}
	f.hovers = f.hovers || motion.Hovers
	// A script may yet bring in something that answers the pointer.
	if !f.spotless && (motion.Hovers || motion.Undeclared) && (f.entering || len(f.spots) == 0) {
		ink, err := frame.Ink(ctx)
		if err != nil {
			return err
		}
		if spots := inkSpots(ink, page.Canvas().Scale); len(spots) > 0 {
			f.spots, f.spotsMS = spots, atMS
		}
	}
	f.entering = (frame.AtRest || f.entering) && motion.SettleMS > atMS
	return nil
}

// states lists what to visit, and counts the controls past the limit. Links, which are only hovered, have a
// limit of their own so that they cannot crowd out the buttons.
func (f *finder) states(limit int) (states []State, leftOut int) {
	var chosen []readyControl
	taken := map[bool]int{}
	for _, control := range f.controls {
		switch {
		case control.Leaves && !f.hovers:
		case taken[control.Leaves] == limit:
			leftOut++
		default:
			taken[control.Leaves]++
			chosen = append(chosen, control)
		}
	}
	if f.hovers {
		states = f.hoverStates(chosen)
	}
	for _, control := range chosen {
		if control.Leaves {
			continue
		}
		for i, steps := range control.Uses {
			name := "using " + control.Selector
			if len(control.Uses) > 1 {
				name += fmt.Sprintf(" (%d of %d)", i+1, len(control.Uses))
			}
			states = append(states, State{Name: name, Selector: control.Selector, ReadyMS: control.readyMS, Steps: steps})
		}
	}
	return states, leftOut
}

// hoverStates puts the pointer on the ink, and on each control that this does not already reach.
func (f *finder) hoverStates(controls []readyControl) (states []State) {
	for i, spot := range f.spots {
		name := "hover"
		if i > 0 {
			if slices.ContainsFunc(controls, func(c readyControl) bool { return holds(c.Box, spot) }) {
				continue
			}
			name = fmt.Sprintf("hover at %.0f,%.0f", spot.X, spot.Y)
		}
		states = append(states, State{Name: name, ReadyMS: f.spotsMS, Steps: []api.Step{{Hover: api.Point(spot.X, spot.Y)}}})
	}
	reached := func(c readyControl) bool { return len(f.spots) > 0 && holds(c.Box, f.spots[0]) }
	// Where boxes overlap there is no telling which of them the pointer met.
	unambiguous := len(slices.DeleteFunc(slices.Clone(controls), func(c readyControl) bool { return !reached(c) })) == 1
	for _, control := range controls {
		if !unambiguous || !reached(control) {
			states = append(states, State{
				Name: "hover on " + control.Selector, Selector: control.Selector, ReadyMS: control.readyMS,
				Steps: []api.Step{{Hover: api.Element(control.Selector)}},
			})
		}
	}
	return states
}

func holds(box api.Box, at api.Offset) bool {
	return at.X >= box.X && at.X < box.X+box.Width && at.Y >= box.Y && at.Y < box.Y+box.Height
}
