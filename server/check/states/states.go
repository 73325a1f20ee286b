// Package states finds the states of a scene (at rest, hovered, after using each control) and walks through them.
// Every state has a fresh load, so that none leaks into another, or a SharedLoad that has been seen to be back at rest.
//
// Plan.Each is the walk. A check that moves the page by itself gets its plan from Survey. One that only looks
// calls Walk, which makes the plan, walks it, and shows the check the frames of each state that matter. It is not meant for users.
package states

import (
	"context"
	"fmt"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/scene"
)

// Rest names the state in which nothing has been done to the scene.
const Rest = "rest"

// State is the page after Steps, done at ReadyMS.
type State struct {
	Name, Selector string
	ReadyMS        float64
	Steps          []api.Step
	// Own says that the request named it.
	Own bool
}

// Where places a value in the state.
func (s State) Where() api.Where { return api.Where{State: s.Name, Selector: s.Selector} }

// Hovers says that the state was found by itself, and only puts the pointer somewhere.
func (s State) Hovers() bool { return !s.Own && len(s.Steps) == 1 && s.Steps[0].Hover != nil }

// Enter does the state's steps in a page that Open gave. A state found by itself must stay in its document.
func (s State) Enter(ctx context.Context, page scene.Page) error {
	if !s.Own {
		if _, err := page.Value(ctx, documentMark+" = true"); err != nil {
			return err
		}
	}
	if err := s.doSteps(ctx, page); err != nil {
		return err
	}
	return s.checkDocument(ctx, page)
}

func (s State) doSteps(ctx context.Context, page scene.Page) error {
	page.NameState(s.Name)
	return Missed(page.Do(ctx, s.Steps...))
}

// LeadsAway is why a state is missed whose steps go to another document.
const LeadsAway = "it leads to another document"

// documentMark is set on the document in which a state was entered.
const documentMark = `document[Symbol.for("vernier.state")]`

// checkDocument refuses another document, to which a script may go when a control is used.
// The request's own states may go where they like.
func (s State) checkDocument(ctx context.Context, page scene.Page) error {
	if s.Own {
		return nil
	}
	marked, err := page.Value(ctx, documentMark)
	if err == nil && string(marked) != "true" {
		return &missedError{api.Problemf(api.StepFailed, LeadsAway)}
	}
	return err
}

// Validate refuses options that no scene could be explored with.
func Validate(options api.Exploring, limits api.ServiceLimits) error {
	if options.MaxControls != nil {
		if err := scene.Between("max_controls", float64(*options.MaxControls), 0, float64(limits.Steps)); err != nil {
			return err
		}
	}
	if len(options.States) > limits.Steps {
		return api.Problemf(api.Invalid, "states has %d entries; the limit is %d", len(options.States), limits.Steps)
	}
	named := map[string]bool{"": true}
	for i, state := range options.States {
		if named[state.Name] {
			return api.Problemf(api.Invalid, "states[%d].name is %q; give each state a name of its own", i, state.Name)
		}
		named[state.Name] = true
		if err := scene.ValidateSteps(fmt.Sprintf("states[%d].steps", i), state.Steps, limits); err != nil {
			return err
		}
	}
	return scene.ValidateTime("rest_ms", options.RestMS)
}
