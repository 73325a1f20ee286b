package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/browser"
	"github.com/vernier/vernier/server/scene"
)

// waitPatienceMS is the page time after which wait_for and wait_until fail.
const waitPatienceMS = 30_000

// Do does more steps. Times then count from the last of them.
func (p *Page) Do(ctx context.Context, steps ...api.Step) error {
	return p.guarded(ctx, func(ctx context.Context) error { return p.doSteps(ctx, steps) })
}

func (p *Page) doSteps(ctx context.Context, steps []api.Step) error {
	// Scripts that answer a step must find the page as its author made it.
	if err := p.showLayer(ctx, wholeLayer); err != nil {
		return err
	}
	for i, step := range steps {
		name, do := p.action(step)
		if step.WaitMS == nil && step.WaitFor == "" && step.WaitUntil == "" {
			p.watch.nameState("after the step "+stepWords(name, step), false)
		}
		leave := p.enter(fmt.Sprintf("step %d, %s", i+1, name))
		var err error
		if last := i == len(steps)-1; step.WaitMS != nil {
			err = p.doUnaimed(ctx, do, last)
		} else {
			err = p.doStep(ctx, do, last)
		}
		leave(&err)
		if problem, ok := errors.AsType[*api.Problem](err); ok && (problem.Code == api.StepFailed || problem.Code == api.Invalid) {
			return api.Problemf(problem.Code, "step %d (%s): %s", i+1, name, problem.Detail)
		}
		if err != nil {
			return err
		}
	}
	if err := p.followNavigation(ctx); err != nil {
		return err
	}
	p.originMS = p.clock.nowMS()
	return nil
}

// doStep does a step, and draws the page's answer. last says that a picture may come next.
func (p *Page) doStep(ctx context.Context, do func(context.Context) error, last bool) error {
	if err := p.showViewport(ctx); err != nil {
		return err
	}
	return p.doUnaimed(ctx, do, last)
}

// doUnaimed is doStep for one that sends no input, and so does not mind what part of the document frames show.
func (p *Page) doUnaimed(ctx context.Context, do func(context.Context) error, last bool) error {
	p.options.Host.Allow(pictureAllowance)
	if err := p.refitLayout(ctx); err != nil {
		return err
	}
	if err := p.clock.readyForInput(ctx); err != nil {
		return err
	}
	err := do(ctx)
	p.moved()
	if err != nil {
		return err
	}
	if err := p.scrollUnclipped(ctx); err != nil {
		return err
	}
	for _, in := range p.watch.documents() { // not waited for: the page takes it ahead of what show sends
		p.start(in, "answerStep", true, last)
	}
	return p.clock.show(ctx)
}

func (p *Page) action(s api.Step) (name string, do func(context.Context) error) {
	switch {
	case s.Click != nil:
		return "click", func(ctx context.Context) error { return p.click(ctx, *s.Click) }
	case s.Hover != nil:
		return "hover", func(ctx context.Context) error { return p.hover(ctx, *s.Hover) }
	case s.Drag != nil:
		return "drag", func(ctx context.Context) error {
			if err := p.drag(ctx, *s.Drag); err != nil {
				return err
			}
			return p.leaveNothingHovered(ctx)
		}
	case s.Scroll != nil:
		return "scroll", func(ctx context.Context) error { return p.scroll(ctx, *s.Scroll) }
	case s.Focus != "":
		return "focus", func(ctx context.Context) error { return p.operate(ctx, s.Focus, "focusElement") }
	case s.Press != "":
		return "press", func(ctx context.Context) error { return p.press(ctx, s.Press) }
	case s.Type != nil:
		return "type", func(ctx context.Context) error { return p.typeText(ctx, *s.Type) }
	case s.Select != nil:
		return "select", func(ctx context.Context) error {
			return p.operate(ctx, s.Select.Selector, "chooseOption", s.Select.Value)
		}
	case s.Upload != nil:
		return "upload", func(ctx context.Context) error { return p.upload(ctx, *s.Upload) }
	case s.Resize != nil:
		return "resize", func(ctx context.Context) error { return p.resize(ctx, *s.Resize) }
	case s.Goto != "":
		return "goto", func(ctx context.Context) error { return p.goTo(ctx, s.Goto) }
	case s.Eval != "":
		return "eval", func(ctx context.Context) error { return p.eval(ctx, s.Eval) }
	case s.WaitFor != "":
		return "wait_for", func(ctx context.Context) error { return p.waitFor(ctx, s.WaitFor) }
	case s.WaitUntil != "":
		return "wait_until", func(ctx context.Context) error { return p.waitUntil(ctx, s.WaitUntil) }
	case s.WaitMS != nil:
		return "wait_ms", func(ctx context.Context) error { return p.passTo(ctx, p.clock.nowMS()+int64(math.Round(*s.WaitMS))) }
	}
	return "none", func(context.Context) error { return api.Problemf(api.Invalid, "it has no action") }
}

// findToUse is find, with a moment's patience on the real clock, where a page can be ready a little after it loads.
func (p *Page) findToUse(ctx context.Context, selector string) (element, error) {
	for until := time.Now().Add(time.Second); ; {
		found, err := p.find(ctx, selector)
		if p.settings.Virtual || !failedStep(err) || time.Now().After(until) {
			return found, err
		}
		if err := p.passTo(ctx, p.clock.nowMS()+50); err != nil {
			return found, err
		}
	}
}

func failedStep(err error) bool {
	problem, ok := errors.AsType[*api.Problem](err)
	return ok && problem.Code == api.StepFailed
}

// operate calls a toolkit function that acts on an element and says what, if anything, is wrong with it.
func (p *Page) operate(ctx context.Context, selector, name string, args ...any) error {
	found, err := p.findToUse(ctx, selector)
	if err != nil {
		return err
	}
	fault, err := call[string](ctx, p, found.in, name, append([]any{found.handle}, args...)...)
	if err == nil && fault != "" {
		return api.Problemf(api.StepFailed, "%s %s", selector, fault)
	}
	return err
}

func (p *Page) upload(ctx context.Context, input api.FileInput) error {
	found, err := p.findToUse(ctx, input.Selector)
	if err != nil {
		return err
	}
	params := dom.SetFileInputFilesParams{ObjectID: runtime.RemoteObjectID(found.handle)}
	for _, name := range input.Files {
		path, err := p.namedCopy(name)
		if err != nil {
			return err
		}
		params.Files = append(params.Files, path)
	}
	if err = browser.Send(p.session, dom.SetFileInputFiles, params).Err(ctx); refused(err) {
		return api.Problemf(api.StepFailed, "%s is not an input of type file", input.Selector)
	}
	return err
}

func (p *Page) resize(ctx context.Context, size api.Size) error {
	scale := p.display.scale
	if err := scene.ValidateSize("resize", float64(size.Width)*scale, float64(size.Height)*scale, p.options.Host.Limits()); err != nil {
		return err
	}
	p.display.width, p.display.height = size.Width, size.Height
	if p.display.touch {
		return p.fitLayout(ctx)
	}
	if err := p.layOutAt(ctx, size.Width, false); err != nil {
		return err
	}
	return p.clock.nudge(ctx) // a tile that is composited together with a new size lacks what is in pinned boxes
}

func (p *Page) goTo(ctx context.Context, address string) error {
	url, err := call[string](ctx, p, p.watch.top(), "resolveURL", address)
	if err != nil {
		return err
	}
	if url == "" {
		return api.Problemf(api.Invalid, "%q is not an http or https address", address)
	}
	return p.navigate(ctx, url)
}

func (p *Page) waitFor(ctx context.Context, selector string) error {
	return p.passUntil(ctx, fmt.Sprintf("%s was never visible", selector), func() (bool, error) {
		found, err := p.find(ctx, selector)
		if failedStep(err) {
			return false, nil
		}
		if err != nil {
			return false, err
		}
		shown, err := call[bool](ctx, p, found.in, "isShown", found.handle)
		return shown, ignoreRefusal(err)
	})
}

// passUntil passes page time a tick at a time until a condition holds.
func (p *Page) passUntil(ctx context.Context, never string, holds func() (bool, error)) error {
	fromMS := p.clock.nowMS()
	for {
		done, err := holds()
		if done {
			return nil
		}
		if err == nil && p.clock.nowMS() < fromMS+waitPatienceMS {
			if err = p.passTo(ctx, tickAfter(p.clock.nowMS(), p.view.RefreshHz)); err == nil {
				err = p.clock.ensureShown(ctx)
			}
			if err == nil {
				continue
			}
		}
		// The deadline running out on a page that was still moving is this wait's doing.
		waitedMS := p.clock.nowMS() - fromMS
		if problem, ok := errors.AsType[*api.Problem](err); err == nil || (ok && problem.Code == api.Timeout && p.responds()) {
			return api.Problemf(api.StepFailed, "%s in %d ms of page time", never, waitedMS)
		}
		return err
	}
}

// responds reports whether the page still runs scripts when asked.
func (p *Page) responds() bool {
	ctx, cancel := context.WithTimeout(p.life, 500*time.Millisecond)
	defer cancel()
	return p.run(ctx, p.watch.top(), "echo") == nil
}

// stepWords names a step by its kind and what it is aimed at, and never by what it types.
func stepWords(name string, s api.Step) string {
	aim := cmp.Or(s.Focus, s.Press)
	if target := cmp.Or(s.Click, s.Hover); target != nil {
		aim = target.Selector
	}
	return strings.TrimSpace(name + " " + aim)
}
