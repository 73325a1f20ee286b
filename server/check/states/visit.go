package states

import (
	"context"
	"fmt"
	"image"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/scene"
)

// Frame is one moment of one state. It is good only until the function that was given it returns.
type Frame struct {
	// Scene stands at the moment. Look at it, and do not move it.
	Scene scene.Scene
	Where api.Where
	// AtRest marks the very first frame, which is the scene at rest.
	AtRest bool
	// Settled marks the frames where one-shot motion has just ended, and the last of a state that moves.
	Settled bool

	ink *image.NRGBA
}

// Ink is the scene's, taken once however often it is asked for.
func (f *Frame) Ink(ctx context.Context) (_ *image.NRGBA, err error) {
	if f.ink == nil {
		f.ink, err = f.Scene.Ink(ctx)
	}
	return f.ink, err
}

// Visitor is what a check does on a walk. Only Look is needed.
type Visitor struct {
	// Look is called for the frames of every state, beginning at rest.
	Look func(*Frame) error
	// Scroll gets each state's page once its frames have been looked at, and may move it.
	Scroll func(scene.Page, State) error
	// Glance, if set, stands in for Look and Scroll in the states of a SharedLoad. It is called wherever the page holds
	// still on its way into one, and with last at the end. Unless it then has seen enough, the state is filmed after all.
	Glance func(page scene.Page, state State, last bool) (enough bool, err error)
	// Then is called after each state that was reached, when no scene is open. It rules Glance out.
	Then func(Route) error
}

// Walk finds the states of a scene, and shows a visitor each. It gives the controls, states and moments that it left out.
// If one of the request's own states cannot be reached, the others are still visited before its error is returned.
func Walk(ctx context.Context, job scene.Job, subject api.Scene, options api.Exploring, visitor Visitor) (check.Gaps, error) {
	v := visit{job: job, subject: subject, Visitor: visitor}
	if v.Glance != nil && v.Then == nil {
		v.shared = NewSharedLoad(job, subject, options)
		defer v.shared.Close()
	}
	then := func(s State) error {
		if v.Then == nil {
			return nil
		}
		return v.Then(Route{s})
	}
	rest := State{Name: Rest, ReadyMS: options.RestMS}
	found, err := v.filmRest(ctx, rest, options.States == nil)
	if err != nil {
		return v.gaps, err
	}
	plan := newPlan(job, subject, options, found, "examined")
	err = then(rest)
	if err == nil {
		err = plan.Each(func(s State) error {
			if enough, err := v.glanceAt(ctx, s); enough || err != nil {
				return err
			}
			if err := v.filmState(ctx, s); err != nil {
				return err
			}
			return then(s)
		})
	}
	return v.gaps.Plus(plan.Gaps()...), err
}

// visit films states for one check.
type visit struct {
	Visitor
	job     scene.Job
	subject api.Scene
	shared  *SharedLoad
	gaps    check.Gaps
}

// filmRest films the scene untouched. With search, it looks for controls in the same load, wherever the scene stands still.
func (v *visit) filmRest(ctx context.Context, rest State, search bool) (*finder, error) {
	opened, err := openAs[scene.Scene](ctx, v.job, v.subject, rest.ReadyMS, nil)
	if err != nil {
		return nil, err
	}
	found := &finder{}
	err = v.film(ctx, opened, rest, rest.ReadyMS, restSteps, func(frame *Frame) error {
		frame.AtRest = *frame.Where.AtMS == rest.ReadyMS
		if err := v.Look(frame); err != nil {
			return err
		}
		if search && (frame.AtRest || frame.Settled) {
			return found.survey(ctx, frame)
		}
		return nil
	})
	adopted := false
	if err == nil {
		adopted, err = v.shared.Adopt(ctx, opened)
	}
	if !adopted {
		opened.Close()
	}
	return found, err
}

// glanceAt shows the visitor a state in the shared load. Unless that is enough, no page is left open.
func (v *visit) glanceAt(ctx context.Context, s State) (enough bool, err error) {
	page, err := v.shared.Enter(ctx, s, undeclaredMS, func(page scene.Page) error {
		_, err := v.Glance(page, s, false)
		return err
	})
	if page != nil {
		enough, err = v.Glance(page, s, true)
	}
	if !enough {
		v.shared.Close()
	}
	return enough, err
}

// filmState films one state in a fresh load.
func (v *visit) filmState(ctx context.Context, s State) error {
	opened, err := openAs[scene.Scene](ctx, v.job, v.subject, s.ReadyMS, nil)
	if err != nil {
		return err
	}
	defer opened.Close()
	if len(s.Steps) == 0 {
		return v.film(ctx, opened, s, s.ReadyMS, otherSteps, v.Look)
	}
	page, ok := opened.(scene.Page)
	if !ok {
		return api.Problemf(api.Invalid, "the state %q has steps, and the source is a media file; remove them", s.Name)
	}
	if err := s.Enter(ctx, page); err != nil {
		return err
	}
	return v.film(ctx, page, s, 0, otherSteps, func(frame *Frame) error {
		// A timer can take the page away long after the steps.
		if err := s.checkDocument(ctx, page); err != nil {
			return err
		}
		return v.Look(frame)
	})
}

// film shows look the frame at fromMS, where the scene stands, and the frames of its motion from there.
func (v *visit) film(ctx context.Context, opened scene.Scene, s State, fromMS, steps float64, look func(*Frame) error) error {
	f := film{scene: opened, steps: steps, stop: func(atMS float64, settled bool) error {
		return look(&Frame{Scene: opened, Settled: settled, Where: api.Where{State: s.Name, Selector: s.Selector, AtMS: &atMS}})
	}}
	if err := f.stop(fromMS, false); err != nil {
		return err
	}
	err := f.run(ctx, fromMS)
	if f.leftOut > 0 {
		v.gaps = v.gaps.Plus(check.Gap{Count: f.leftOut, What: "keyframe(s)"})
		v.job.Note("The page has more keyframes than are examined; even steps stand in for those left out.")
	}
	if f.cut {
		v.gaps = v.gaps.Plus(check.Gap{Count: 1, What: fmt.Sprintf("state(s) after the first %d s", tickedMS/1000)})
		v.job.Note(fmt.Sprintf("The page runs scripts and its motion lasts over %d s; only that much was examined.", tickedMS/1000))
	}
	if page, isPage := opened.(scene.Page); err == nil && isPage && v.Scroll != nil {
		err = v.Scroll(page, s)
	}
	return err
}

// Loop shows look one period of the endless animations that a page declares, from where it stands at time 0.
func Loop(ctx context.Context, page scene.Page, where api.Where, look func(*Frame) error) error {
	f := film{scene: page, steps: otherSteps, onlyDeclared: true, stop: func(atMS float64, settled bool) error {
		where.AtMS = &atMS
		return look(&Frame{Scene: page, Settled: settled, Where: where})
	}}
	return f.run(ctx, 0)
}
