package states

import (
	"context"
	"fmt"
	"image"

	"github.com/vernier/vernier/client/api"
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

// Visit calls look for the frames of every state, beginning at rest. unexamined counts the controls and
// moments that were left out, each kind with a note on the job. If one of the request's own states cannot be
// reached, the others are still visited before its error is returned.
func Visit(ctx context.Context, job scene.Job, subject api.Scene, options api.Exploring, look func(*Frame) error) (unexamined int, err error) {
	return VisitThen(ctx, job, subject, options, look, func(Route) error { return nil })
}

// VisitThen is Visit that also calls then after each state that it reached, when no scene is open.
func VisitThen(
	ctx context.Context, job scene.Job, subject api.Scene, options api.Exploring, look func(*Frame) error, then func(Route) error,
) (unexamined int, err error) {
	v := visit{job: job, subject: subject, look: look}
	rest := State{Name: Rest, ReadyMS: options.RestMS}
	found, err := v.filmRest(ctx, rest, options.States == nil)
	if err != nil {
		return v.leftOut, err
	}
	plan := newPlan(job, subject, options, found, "examined")
	err = then(Route{rest})
	if err == nil {
		err = plan.Each(func(s State) error {
			if err := v.filmState(ctx, s); err != nil {
				return err
			}
			return then(Route{s})
		})
	}
	return v.leftOut + plan.LeftOut, err
}

// visit films states for one check.
type visit struct {
	job     scene.Job
	subject api.Scene
	look    func(*Frame) error
	leftOut int // moments, and films cut short
}

// filmRest films the scene untouched. With search, it looks for controls in the same load, wherever the scene stands still.
func (v *visit) filmRest(ctx context.Context, rest State, search bool) (*finder, error) {
	opened, err := openAs[scene.Scene](ctx, v.job, v.subject, rest.ReadyMS, nil)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	found := &finder{}
	return found, v.film(ctx, opened, rest, rest.ReadyMS, restSteps, func(frame *Frame) error {
		frame.AtRest = *frame.Where.AtMS == rest.ReadyMS
		if err := v.look(frame); err != nil {
			return err
		}
		if search && (frame.AtRest || frame.Settled) {
			return found.survey(ctx, frame)
		}
		return nil
	})
}

// filmState films one state in a fresh load.
func (v *visit) filmState(ctx context.Context, s State) error {
	opened, err := openAs[scene.Scene](ctx, v.job, v.subject, s.ReadyMS, nil)
	if err != nil {
		return err
	}
	defer opened.Close()
	if len(s.Steps) == 0 {
		return v.film(ctx, opened, s, s.ReadyMS, otherSteps, v.look)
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
		return v.look(frame)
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
		v.leaveOut(f.leftOut, "The page has more keyframes than are examined; even steps stand in for those left out.")
	}
	if f.cut {
		v.leaveOut(1, "The page runs scripts and its motion lasts over %d s; only that much was examined.", tickedMS/1000)
	}
	return err
}

func (v *visit) leaveOut(count int, format string, args ...any) {
	v.leftOut += count
	v.job.Note(fmt.Sprintf(format, args...))
}
