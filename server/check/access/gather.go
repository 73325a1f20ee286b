package access

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check/states"
	"github.com/vernier/vernier/server/scene"
)

//go:embed access.js
var source string

var script = scene.Script{Name: "access", Source: source}

const (
	// mostControls bounds one state's work: each control costs a key press and two pictures.
	mostControls = 2000
	// answerMS is how long a script is given to answer a click or the focus.
	answerMS = 400
)

// description is what describe in access.js says of a control.
type description struct {
	Selector   string `json:"selector"`
	Text       string `json:"text"`
	AriaHidden bool   `json:"ariaHidden"`
	// Seen is false where a control is transparent, clipped away or out of every reach of scrolling.
	Seen bool `json:"seen"`
}

// gatherer collects the controls of every state.
type gatherer struct {
	job     scene.Job
	request *api.AccessRequest
	wanted  func(rule string) bool

	plan     *states.Plan
	seen     map[string]bool // selectors examined in an earlier state
	pictured map[string]int  // by rule
	controls []control
	leftOut  int
}

func (g *gatherer) everyState(ctx context.Context) error {
	g.pictured = map[string]int{}
	page, err := states.OpenPage(ctx, g.job, g.request.Scene, g.request.RestMS)
	if err != nil {
		return err
	}
	defer page.Close()
	if g.plan, err = states.Survey(ctx, g.job, g.request.Scene, page, g.request.Exploring); err != nil {
		return err
	}
	if err := g.examine(ctx, page, states.State{Name: states.Rest, ReadyMS: g.plan.ReadyMS}); err != nil {
		return err
	}
	return g.plan.Each(func(s states.State) error {
		if s.Hovers() {
			return nil
		}
		page, err := g.enter(ctx, s)
		if err != nil {
			return err
		}
		return g.examine(ctx, page, s)
	})
}

// enter loads a state. In one that was found by itself, only the controls that it brings are listed.
func (g *gatherer) enter(ctx context.Context, s states.State) (scene.Holder, error) {
	page, err := g.plan.Open(ctx, s)
	if err != nil || len(s.Steps) == 0 {
		return page, err
	}
	if !s.Own {
		_, err = page.Inspect(ctx, script, "passOver")
	}
	if err == nil {
		err = s.Enter(ctx, page)
	}
	if err == nil {
		err = page.Seek(ctx, answerMS)
	}
	if err == nil {
		_, _, err = states.Settle(ctx, page, answerMS)
	}
	if err != nil {
		page.Close()
	}
	return page, err
}

// examine runs the rules on the controls of a page, and closes it.
func (g *gatherer) examine(ctx context.Context, page scene.Holder, s states.State) error {
	defer page.Close()
	a := audit{gatherer: g, page: page, state: s}
	err := a.run(ctx)
	for _, c := range a.candidates {
		g.seen[c.where.Selector] = true
		g.controls = append(g.controls, c.control)
	}
	if errors.Is(err, scene.ErrLeft) {
		err = api.Problemf(api.StepFailed, "the page went to another document while its controls were examined")
		if s.Name != states.Rest {
			return states.Missed(err)
		}
	}
	return err
}

// audit is the examination of one state.
type audit struct {
	*gatherer
	page       scene.Holder
	state      states.State
	candidates []*candidate
	trap       string // the element that Tab never left, if there is one
}

// candidate is a control that is being examined.
type candidate struct {
	control
	description
	element scene.Element
	index   int // among the page's controls, which is how another load finds it
	// tabbed says that Tab stops at it, and reached that the keyboard gets there in any way.
	tabbed, reached bool
	ring            ring
}

// run goes from what disturbs the page least to what disturbs it most.
func (a *audit) run(ctx context.Context) error {
	if err := a.list(ctx); err != nil || len(a.candidates) == 0 {
		return err
	}
	nodes := make([]scene.Accessible, len(a.candidates))
	for i, c := range a.candidates {
		var err error
		if nodes[i], err = c.element.Accessible(ctx); err != nil {
			return err
		}
	}
	for _, try := range []func(context.Context) error{a.tryPointer, a.tab, a.tryFocus} {
		if err := try(ctx); err != nil {
			return err
		}
	}
	for i, c := range a.candidates {
		if !c.tabbed && (c.AriaHidden || !c.Seen) {
			continue // it is offered to nobody who would need its name
		}
		if err := a.record(ctx, c, names, nameFault(nodes[i], c.description)); err != nil {
			return err
		}
	}
	if err := a.judgeReach(ctx); err != nil {
		return err
	}
	return a.judgeFocus(ctx)
}

func (a *audit) list(ctx context.Context) error {
	elements, err := a.page.Elements(ctx, script, "controls")
	if err != nil {
		return err
	}
	if over := len(elements) - mostControls; over > 0 {
		a.leftOut += over
		a.job.Note(fmt.Sprintf("Controls past the first %d were not examined: %d.", mostControls, over))
		elements = slices.Clip(elements[:mostControls])
	}
	for i, element := range elements {
		about, err := scene.Call[description](ctx, element, script, "describe")
		if err != nil {
			return err
		}
		where := api.Where{State: a.state.Name, Selector: about.Frame.Prefix + about.Value.Selector}
		if a.state.Own || !a.seen[where.Selector] {
			a.candidates = append(a.candidates, &candidate{
				control: control{where: where, findings: map[string]finding{}}, description: about.Value, element: element, index: i,
			})
		}
	}
	return nil
}

// record keeps a rule's finding, with a picture of the page as it is now if that is a fault.
func (a *audit) record(ctx context.Context, c *candidate, rule, fault string, marks ...image.Point) (err error) {
	found := finding{fault: fault}
	if fault != "" && a.wanted(rule) {
		if found.box, err = reveal(ctx, a.page, c.element); err != nil {
			return err
		}
		a.pictured[rule]++
		if a.pictured[rule] <= mostPanels {
			found.shown, err = mark(ctx, a.page, found.box, marks...)
		}
	}
	c.findings[rule] = found
	return err
}
