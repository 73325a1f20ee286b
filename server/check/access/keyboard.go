package access

import (
	"context"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check/states"
	"github.com/vernier/vernier/server/scene"
)

var arrows = []string{"ArrowDown", "ArrowRight", "ArrowUp", "ArrowLeft"}

// reach is how the keyboard gets to a control. See reach in access.js.
type reach struct {
	Tabbed bool `json:"tabbed"`
	// Served says that another stop does its job: one of its radio group, or a link to the same address.
	Served bool `json:"served"`
	// Entries counts the stops from which arrow keys might lead to it.
	Entries int `json:"entries"`
	// Gone says that it is no longer shown, as a menu's items are not once Tab has left them.
	Gone bool `json:"gone"`
	// Excused says that it is not meant for the keyboard.
	Excused bool `json:"excused"`
}

// tab presses Tab until the focus comes round again, and has the script note each stop.
func (a *audit) tab(ctx context.Context) error {
	worth, err := a.hasStops(ctx)
	if err != nil || !worth {
		return err
	}
	if a.round, err = a.goRound(ctx, "noteStop", api.Step{Press: "Tab"}); err != nil {
		return err
	}
	return a.noteTabbed(ctx)
}

// hasStops says whether Tab has anything to show. What is no control, such as a game's canvas, can still be a trap.
func (a *audit) hasStops(ctx context.Context) (bool, error) {
	if len(a.candidates) > 0 {
		return a.wanted(keyboard) || a.wanted(focus) || a.wanted(names), nil
	}
	if !a.wanted(keyboard) || (a.state.Name != states.Rest && !a.state.Own) {
		return false, nil
	}
	answers, err := scene.Inspect[bool](ctx, a.page, script, "hasOtherStops")
	return slices.ContainsFunc(answers, func(answer scene.Answer[bool]) bool { return answer.Value }), err
}

func (a *audit) noteTabbed(ctx context.Context) error {
	for _, c := range a.candidates {
		how, err := scene.Call[reach](ctx, c.element, script, "reach")
		if err != nil {
			return err
		}
		c.tabbed = how.Value.Tabbed
	}
	return nil
}

// judgeReach tries arrow keys for the controls that Tab missed. They change what is chosen, so this comes last.
func (a *audit) judgeReach(ctx context.Context) error {
	reaches := make([]reach, len(a.candidates))
	for i, c := range a.candidates {
		how, err := scene.Call[reach](ctx, c.element, script, "reach")
		if err != nil {
			return err
		}
		reaches[i] = how.Value
	}
	for i, c := range a.candidates {
		how := reaches[i]
		c.reached = c.tabbed || how.Served
		switch {
		case c.reached:
			c.findings[keyboard] = finding{}
		case !c.Seen || how.Excused:
		case how.Gone:
			c.findings[keyboard] = finding{unexamined: "control(s) that went away as Tab was pressed"}
		default:
			if err := a.judgeArrows(ctx, c, how.Entries); err != nil {
				return err
			}
		}
	}
	return a.noteMarked(ctx)
}

// noteMarked credits the item on which a list opens with the mark that arrow keys showed on the others.
func (a *audit) noteMarked(ctx context.Context) error {
	for _, c := range a.candidates {
		if c.ring != ringLate {
			continue
		}
		marked, err := scene.Call[bool](ctx, c.element, script, "isMarkedByArrows")
		if err != nil {
			return err
		}
		if marked.Value {
			c.ring = ringShows
		}
	}
	return nil
}

func (a *audit) judgeArrows(ctx context.Context, c *candidate, entries int) error {
	for entry := range entries {
		for _, key := range arrows {
			did, err := a.tryArrow(ctx, c, entry, key)
			if did.Shows {
				c.ring = ringShows
			}
			c.reached = did.Works
			if err != nil || c.reached {
				c.findings[keyboard] = finding{}
				return err
			}
		}
	}
	if a.round.closed() {
		return a.record(ctx, c, keyboard, "is never reached, as Tab does not leave "+a.round.String()+".")
	}
	if entries > 0 {
		return a.record(ctx, c, keyboard, "is reached neither by Tab nor by arrow keys from the stops beside it.")
	}
	return a.record(ctx, c, keyboard, "is never reached by Tab.")
}

// arrowEffect is what arrow keys do in a control's group.
type arrowEffect struct {
	Works bool `json:"works"`
	// Shows says that the picture changed with the key. Many lists mark their current item on a key, and not on focus.
	Shows bool `json:"shows"`
}

// tryArrow presses a key in a control's group, unless that has been tried.
func (a *audit) tryArrow(ctx context.Context, c *candidate, entry int, key string) (arrowEffect, error) {
	worth, err := scene.Call[bool](ctx, c.element, script, "enterGroup", entry, key)
	changed := false
	if err == nil && worth.Value {
		changed, err = a.pressShows(ctx, key)
	}
	if err != nil {
		return arrowEffect{}, err
	}
	did, err := scene.Call[arrowEffect](ctx, c.element, script, "arrowsServe", changed)
	return did.Value, err
}

// pressShows presses a key, and says whether that changed the picture within the control that it leaves the focus on.
func (a *audit) pressShows(ctx context.Context, key string) (bool, error) {
	if err := catchUp(ctx, a.page); err != nil {
		return false, err
	}
	before, err := a.page.Picture(ctx)
	if err == nil {
		err = a.page.Do(ctx, api.Step{Press: key}, api.Step{WaitMS: new(50.0)})
	}
	if err != nil {
		return false, err
	}
	focused, err := a.page.Focused(ctx)
	if err != nil || focused == nil {
		return false, err
	}
	box, err := scene.Call[api.Box](ctx, focused, script, "box")
	if err != nil {
		return false, err
	}
	after, err := a.page.Picture(ctx)
	return err == nil && differs(before, after, pixelsOf(box.Frame.Box(box.Value), 0, a.page.Canvas().Scale)), err
}
