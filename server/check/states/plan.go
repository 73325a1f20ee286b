package states

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/scene"
)

// Plan is the states of a scene, and the walk through them.
type Plan struct {
	// States leaves out rest.
	States []State
	// ReadyMS is when the untouched page has ended its entrance and shown all of its controls.
	ReadyMS float64
	// LeftOut counts the controls past max_controls, and the states that Each could not reach.
	LeftOut int

	unreached int // those states
	job       scene.Job
	subject   api.Scene
}

// Gaps says what LeftOut counts.
func (p *Plan) Gaps() check.Gaps {
	return check.Gaps{}.Plus(
		check.Gap{Count: p.LeftOut - p.unreached, What: "control(s) past max_controls"},
		check.Gap{Count: p.unreached, What: "state(s) that could not be reached"})
}

// Survey finds the states of a page that stands at rest. It passes time, so the page is then past Plan.ReadyMS.
func Survey(ctx context.Context, job scene.Job, subject api.Scene, page scene.Page, options api.Exploring) (*Plan, error) {
	return (&finder{}).plan(ctx, job, subject, page, options)
}

// SurveyUses is Survey for a check that does not hover. It takes no picture.
func SurveyUses(ctx context.Context, job scene.Job, subject api.Scene, page scene.Page, options api.Exploring) (*Plan, error) {
	return (&finder{spotless: true}).plan(ctx, job, subject, page, options)
}

func (f *finder) plan(ctx context.Context, job scene.Job, subject api.Scene, page scene.Page, options api.Exploring) (*Plan, error) {
	survey := func(atMS float64) error {
		return f.survey(ctx, &Frame{Scene: page, Where: api.Where{AtMS: &atMS}})
	}
	readyMS, motion, err := Settle(ctx, page, options.RestMS)
	if err == nil {
		err = survey(readyMS)
	}
	if lateMS := options.RestMS + undeclaredMS; err == nil && motion.Undeclared && readyMS < lateMS {
		if err = page.Seek(ctx, lateMS); err == nil {
			err = survey(lateMS)
		}
	}
	if err != nil {
		return nil, err
	}
	plan := newPlan(job, subject, options, f, "used")
	plan.ReadyMS = readyMS
	for _, control := range f.controls {
		plan.ReadyMS = max(plan.ReadyMS, control.readyMS)
	}
	return plan, nil
}

// newPlan lists the request's own states or, if it names none, those that were found.
// verb is for the note that says what was not done to the controls past max_controls.
func newPlan(job scene.Job, subject api.Scene, options api.Exploring, found *finder, verb string) *Plan {
	plan := &Plan{job: job, subject: subject}
	if options.States != nil {
		for _, own := range options.States {
			plan.States = append(plan.States, State{Name: own.Name, ReadyMS: options.RestMS, Steps: own.Steps, Own: true})
		}
		return plan
	}
	limit := *cmp.Or(options.MaxControls, new(defaultMaxControls))
	plan.States, plan.LeftOut = found.states(limit)
	if plan.LeftOut > 0 {
		job.Note(fmt.Sprintf("Controls past max_controls (%d) were not %s: %d.", limit, verb, plan.LeftOut))
	}
	return plan
}

// Open loads the page afresh, and moves it to where the state's steps are due.
func (p *Plan) Open(ctx context.Context, s State) (scene.Holder, error) {
	return OpenPage(ctx, p.job, p.subject, s.ReadyMS)
}

// Each calls visit for every state. One that cannot be reached is left out with a note. If it is the request's own,
// its error is returned once the others have been visited.
func (p *Plan) Each(visit func(State) error) (unreached error) {
	for i, s := range p.States {
		p.job.Progress(i+1, len(p.States)+1)
		err := visit(s)
		missed, isMiss := errors.AsType[*missedError](err)
		switch {
		case isMiss && s.Own:
			unreached = cmp.Or[error](unreached, api.Problemf(missed.Code, "state %q: %s", s.Name, missed.Detail))
		case isMiss:
			p.LeftOut, p.unreached = p.LeftOut+1, p.unreached+1
			p.job.Note(fmt.Sprintf("The state %q was not examined: %s", s.Name, missed.Detail))
		case err != nil:
			return err
		}
	}
	return unreached
}
