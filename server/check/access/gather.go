package access

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/states"
	"github.com/vernier/vernier/server/internal/ignore"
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
	Selector string `json:"selector"`
	// Text is the words that it shows. With NamedByBrowser, it is all that the page offers as its name.
	Text string `json:"text"`
	// NamedByBrowser says that the browser makes up a name, such as "Submit" or "Choose File", where the page gives none.
	NamedByBrowser bool `json:"namedByBrowser"`
	AriaHidden     bool `json:"ariaHidden"`
	Disabled       bool `json:"disabled"`
	// Ignored says that it is inside a match of the request's ignore.
	Ignored bool `json:"ignored"`
	// Chart says that it listens for clicks only as it follows the pointer.
	Chart bool `json:"chart"`
	// Seen is false where a control is without size, transparent, clipped away or out of every reach of scrolling.
	Seen        bool `json:"seen"`
	Sizeless    bool `json:"sizeless"`
	Transparent bool `json:"transparent"`
	InView      bool `json:"inView"`
}

// usable says that every rule applies to the control.
func (d description) usable() bool { return d.Seen && !d.Disabled }

// gatherer collects the controls of every state.
type gatherer struct {
	job     scene.Job
	request *api.AccessRequest
	wanted  func(rule string) bool
	ignored *ignore.List

	plan     *states.Plan
	shared   *states.SharedLoad
	seen     map[string]bool // whether it was usable, for each selector that an earlier state had
	pictured map[string]int  // by rule
	controls []control
	gaps     check.Gaps // of every rule
}

func (g *gatherer) everyState(ctx context.Context) error {
	g.pictured = map[string]int{}
	page, err := states.OpenPage(ctx, g.job, g.request.Scene, g.request.RestMS)
	if err != nil {
		return err
	}
	defer page.Close()
	if g.plan, err = states.SurveyUses(ctx, g.job, g.request.Scene, page, g.request.Exploring); err != nil {
		return err
	}
	if err := g.countUnused(ctx, page); err != nil {
		return err
	}
	if err := g.share(ctx, page); err != nil {
		return err
	}
	defer g.shared.Close()
	if err := g.examine(ctx, page, states.State{Name: states.Rest, ReadyMS: g.plan.ReadyMS}); err != nil {
		return err
	}
	return g.plan.Each(func(s states.State) error {
		if s.Hovers() {
			return nil
		}
		page, err := g.shared.Enter(ctx, s, answerMS, nil)
		if err == nil && page == nil {
			page, err = g.enter(ctx, s)
		}
		if err == nil {
			err = g.examine(ctx, page, s)
		}
		if states.IsMissed(err) {
			g.gaps = g.gaps.Plus(check.Gap{Count: 1, What: "state(s) that could not be reached"})
		}
		return err
	})
}

// share lets the states of a whole page take turns in its first load.
func (g *gatherer) share(ctx context.Context, page scene.Holder) error {
	if g.shared = states.NewSharedLoad(g.job, g.request.Scene, g.request.Exploring); g.shared == nil {
		return nil
	}
	g.shared.Prepare = func(page scene.Holder) error {
		_, err := page.Inspect(ctx, script, "noteRest")
		return err
	}
	if err := g.shared.Prepare(page); err != nil {
		return err
	}
	_, err := g.shared.Adopt(ctx, page)
	return err
}

// countUnused counts the controls that might bring others, and that the plan does not use. The plan's own count has links too.
func (g *gatherer) countUnused(ctx context.Context, page scene.Page) error {
	if g.plan.LeftOut == 0 {
		return nil
	}
	controls, err := page.Controls(ctx)
	unused := slices.DeleteFunc(controls, func(c scene.Control) bool {
		return c.Disabled || c.Leaves || len(c.Uses) == 0 ||
			slices.ContainsFunc(g.plan.States, func(s states.State) bool { return s.Selector == c.Selector && !s.Hovers() })
	})
	g.gaps = g.gaps.Plus(check.Gap{Count: len(unused), What: "state(s) past max_controls"})
	return err
}

// enter loads a state. In one that was found by itself, only the controls that it brings are listed.
func (g *gatherer) enter(ctx context.Context, s states.State) (scene.Holder, error) {
	page, err := g.plan.Open(ctx, s)
	if err != nil || len(s.Steps) == 0 {
		return page, err
	}
	if !s.Own {
		_, err = page.Inspect(ctx, script, "noteRest")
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

// examine runs the rules on the controls of a page, and closes it unless it is shared.
func (g *gatherer) examine(ctx context.Context, page scene.Holder, s states.State) error {
	if !g.shared.Holds(page) {
		defer page.Close()
	}
	a := audit{gatherer: g, page: page, state: s}
	err := a.run(ctx)
	for _, c := range a.listed {
		g.seen[c.where.Selector] = g.seen[c.where.Selector] || c.usable()
		g.controls = append(g.controls, c.control)
	}
	if errors.Is(err, scene.ErrLeft) {
		g.shared.Close()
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
	page  scene.Holder
	state states.State
	// listed is all that the state brings, and candidates those of them that can be operated.
	listed, candidates []*candidate
	round              round // of Tab
}

// candidate is a control that is being examined.
type candidate struct {
	control
	description
	element scene.Element
	node    scene.Accessible
	index   int // among the page's controls, which is how another load finds it
	// tabbed says that Tab stops at it, and reached that the keyboard gets there in any way.
	tabbed, reached bool
	ring            ring
	// mayRingLater says that a ring which is missing at once could still come.
	mayRingLater bool
	cover        string // what the pointer met in place of a control that draws nothing
}

// run goes from what disturbs the page least to what disturbs it most.
func (a *audit) run(ctx context.Context) error {
	steps := []func(context.Context) error{
		a.list, a.awaitEntrances, a.tryPointer, a.tab, a.tryFocus, a.judgeNames, a.judgeReach, a.judgeFocus, a.judgeTrap, a.awaitRings,
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (a *audit) judgeNames(ctx context.Context) error {
	for _, c := range a.listed {
		if c.Chart || !needsName(c.node, c.description, c.tabbed) {
			continue
		}
		if err := a.record(ctx, c, names, nameFault(c.node, c.description)); err != nil {
			return err
		}
	}
	return nil
}

func (a *audit) list(ctx context.Context) error {
	if err := a.ignored.Apply(ctx, a.page); err != nil {
		return err
	}
	elements, err := a.controlsOf(ctx)
	if err != nil {
		return err
	}
	if over := len(elements) - mostControls; over > 0 {
		a.gaps = a.gaps.Widest(check.Gap{Count: over, What: fmt.Sprintf("control(s) past the first %d", mostControls)})
		elements = slices.Clip(elements[:mostControls])
	}
	for i, element := range elements {
		about, err := scene.Call[description](ctx, element, script, "describe")
		if err != nil {
			return err
		}
		where := api.Where{State: a.state.Name, Selector: about.Frame.Prefix + about.Value.Selector}
		wasUsable, met := a.seen[where.Selector]
		if met && !a.state.Own && (wasUsable || !about.Value.usable()) {
			continue
		}
		c := &candidate{control: control{where: where, findings: map[string]finding{}}, description: about.Value, element: element, index: i}
		c.ignored = c.Ignored
		if c.node, err = element.Accessible(ctx); err != nil {
			return err
		}
		a.listed = append(a.listed, c)
		switch {
		case c.Chart:
			err = a.excuse(ctx, c, keyboard, "hears clicks only as it follows the pointer, as a chart does, and is not taken for a control.")
		case !c.Disabled:
			a.candidates = append(a.candidates, c)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// controlsOf gives the page's controls: in a state that was found by itself, only those that it brings.
func (a *audit) controlsOf(ctx context.Context) ([]scene.Element, error) {
	if a.state.Name == states.Rest || a.state.Own {
		return a.page.Elements(ctx, script, "controls")
	}
	return a.page.Elements(ctx, script, "newControls")
}

// awaitEntrances scrolls to the transparent controls, since many pages fade in what comes into view.
func (a *audit) awaitEntrances(ctx context.Context) error {
	for _, c := range a.candidates {
		if !c.Transparent {
			continue
		}
		about, err := scene.Call[description](ctx, c.element, script, "describe")
		if err == nil && about.Value.Transparent && !about.Value.InView {
			if err := a.page.Center(ctx, about.Frame.Prefix+about.Value.Selector); err != nil && !states.IsMissed(states.Missed(err)) {
				return err
			}
			about, err = scene.Call[description](ctx, c.element, script, "describe")
		}
		if err != nil {
			return err
		}
		c.Seen, c.Transparent = about.Value.Seen, about.Value.Transparent
	}
	return nil
}

// excuse lists a control under a rule without counting it.
func (a *audit) excuse(ctx context.Context, c *candidate, rule, why string) error {
	box, err := scene.Call[api.Box](ctx, c.element, script, "box")
	c.findings[rule] = finding{fault: why, exempt: true, box: box.Frame.Box(box.Value)}
	return err
}

// record keeps a rule's finding, with a picture of the page as it is now if that is a fault.
func (a *audit) record(ctx context.Context, c *candidate, rule, fault string, marks ...image.Point) (err error) {
	found := finding{fault: fault}
	if fault != "" && a.wanted(rule) {
		if found.box, err = reveal(ctx, a.page, c.element); err != nil {
			return err
		}
		if !c.ignored && a.pictured[rule] < mostPanels {
			a.pictured[rule]++
			found.shown, err = mark(ctx, a.page, found.box, marks...)
		}
	}
	c.findings[rule] = found
	return err
}
