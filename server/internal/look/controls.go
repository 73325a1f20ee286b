package look

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/states"
	"github.com/vernier/vernier/server/scene"
)

const (
	mostControls = 30
	// answerMS is how long a page is given to answer the use of a control.
	answerMS = 600
)

func (r *Run) chooseControls(ctx context.Context, page scene.Page) error {
	s := r.seen
	all, err := page.Controls(ctx)
	switch s.controls = toUse(all); {
	case len(s.controls) == 0:
	case !*cmp.Or(r.request.UseControls, new(r.request.Source.URL == "")):
		s.notExamined, s.controls = append(s.notExamined, fmt.Sprintf("the use of %s (use_controls)", counted(len(s.controls), "control"))), nil
	case len(s.controls) > mostControls:
		s.notExamined = append(s.notExamined, fmt.Sprintf("the use of %s past the first %d", counted(len(s.controls)-mostControls, "control"), mostControls))
		s.controls = s.controls[:mostControls]
	}
	return err
}

func selectorsOf(controls []scene.Control) (selectors []string) {
	for _, control := range controls {
		selectors = append(selectors, control.Selector)
	}
	return selectors
}

// tryControls uses one control after another, as a visitor might, and counts what they throw.
func (r *Run) tryControls(ctx context.Context, job scene.Job, page scene.Holder) error {
	controls := r.seen.controls
	if len(controls) == 0 {
		return nil
	}
	t := trial{job: job, subject: r.request.Scene, page: page, known: map[string]bool{}, fresh: true}
	defer t.close()
	if _, err := t.newErrors(ctx); err != nil {
		return err
	}
	unusable := 0
	for i, control := range controls {
		job.Progress(i, len(controls))
		thrown, err := t.use(ctx, control)
		if states.IsMissed(err) {
			unusable++
		} else if err != nil {
			return err
		}
		tally := check.Tally{Message: "Uncaught errors: " + check.Amount}
		for _, text := range thrown {
			tally.Items = append(tally.Items, api.Item{Message: "Using it throws " + text, Where: &api.Where{Selector: control.Selector}})
		}
		r.seen.smoke.Rule("errors").Count(tally)
	}
	if unusable > 0 {
		r.seen.notExamined = append(r.seen.notExamined, counted(unusable, "control")+" that could not be used")
	}
	return nil
}

// toUse leaves out what is disabled or leads elsewhere. One of each kind comes first, so that a long list cannot crowd out the rest.
func toUse(all []scene.Control) (controls []scene.Control) {
	var repeats []scene.Control
	met := map[string]bool{}
	for _, control := range all {
		kind := particulars.ReplaceAllString(control.Selector, "")
		switch {
		case control.Disabled || control.Leaves || len(control.Uses) == 0:
		case met[kind]:
			repeats = append(repeats, control)
		default:
			met[kind], controls = true, append(controls, control)
		}
	}
	return slices.Concat(controls, repeats)
}

// trial is the page in which controls are used. It is loaded again only when one has put the next out of reach.
type trial struct {
	job     scene.Job
	subject api.Scene
	page    scene.Holder // nil between loads
	fresh   bool         // no control has been used in it
	known   map[string]bool
}

func (t *trial) use(ctx context.Context, control scene.Control) (thrown []string, err error) {
	if t.page == nil {
		if t.page, err = states.OpenPage(ctx, t.job, t.subject, scriptsMS); err != nil {
			return nil, err
		}
		t.fresh = true
		if _, err := t.newErrors(ctx); err != nil {
			return nil, err
		}
	}
	wasFresh := t.fresh
	missed := states.State{Name: "using " + control.Selector, Steps: control.Uses[0]}.Enter(ctx, t.page)
	switch {
	case missed == nil:
		t.fresh = false
		if err := t.page.Seek(ctx, answerMS); err != nil {
			return nil, err
		}
		return t.newErrors(ctx)
	case !states.IsMissed(missed):
		return nil, missed
	case strings.Contains(missed.Error(), states.LeadsAway): // it has done its work, and what the next page throws is not this one's
		t.close()
		return nil, nil
	case wasFresh:
		return nil, missed
	}
	t.close()
	return t.use(ctx, control)
}

func (t *trial) newErrors(ctx context.Context) (thrown []string, err error) {
	facts, err := t.page.Facts(ctx)
	for _, text := range facts.Errors {
		if !t.known[text] {
			t.known[text], thrown = true, append(thrown, text)
		}
	}
	return thrown, err
}

func (t *trial) close() {
	if t.page != nil {
		t.page.Close()
		t.page = nil
	}
}
