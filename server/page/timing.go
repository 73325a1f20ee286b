package page

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"golang.org/x/sys/unix"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/browser"
	"github.com/vernier/vernier/server/scene"
)

var _ scene.Timer = (*Page)(nil)

// machineMS reads the clock that Chrome stamps its traces with.
func machineMS() float64 {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &now) // every Linux has it
	return float64(now.Nano()) / 1e6
}

// alone keeps the real clock's own frames away during some work, which draws with frame.
func (p *Page) alone(ctx context.Context, work func(frame func(context.Context) error) error) error {
	frame := func(ctx context.Context) error {
		p.options.Host.Allow(tickAllowance)
		if _, _, err := p.screen.beginFrame(ctx, 0, seen); err != nil {
			return err
		}
		// A frame in which nothing changes does not wait for the main thread, however stuck that is.
		return ignoreRefusal(p.run(ctx, p.watch.top(), "echo"))
	}
	return p.screen.alone(ctx, func() error { return work(frame) })
}

// TimeFrames draws frames for as long as more says, and gives the span from each to the next.
func (p *Page) TimeFrames(ctx context.Context, more func([]scene.Span) (bool, error)) (drawn []scene.Span, err error) {
	err = p.guarded(ctx, func(ctx context.Context) error {
		return p.alone(ctx, func(frame func(context.Context) error) error {
			err := frame(ctx)
			for lastMS, dueMS := machineMS(), 0.0; err == nil; {
				if again, err := more(drawn); err != nil || !again {
					return err
				}
				time.Sleep(time.Duration((dueMS - machineMS()) * float64(time.Millisecond)))
				dueMS = max(dueMS, machineMS()-1) + p.screen.intervalMS
				err = frame(ctx)
				span := scene.Span{FromMS: lastMS, ToMS: machineMS()}
				drawn, lastMS = append(drawn, span), span.ToMS
			}
			return err
		})
	})
	return drawn, err
}

// TimeStep does a step, and gives the span from its input to the end of the next frame.
func (p *Page) TimeStep(ctx context.Context, step api.Step) (*scene.Span, error) {
	return guard(ctx, p, func(ctx context.Context) (*scene.Span, error) {
		if err := p.showViewport(ctx); err != nil {
			return nil, err
		}
		if step.Click != nil && p.display.touch {
			return p.timeTap(ctx, *step.Click)
		}
		send, rest, err := p.inputOf(ctx, step)
		if err != nil || send == nil {
			if err == nil {
				err = p.doSteps(ctx, []api.Step{step})
			}
			return nil, err
		}
		var span scene.Span
		err = p.alone(ctx, func(frame func(context.Context) error) error {
			span.FromMS = machineMS()
			if err := send(); err != nil {
				return err
			}
			err := frame(ctx)
			span.ToMS = machineMS()
			return err
		})
		if p.canvas.found = false; err == nil {
			err = p.doSteps(ctx, rest)
		}
		return &span, err
	})
}

// inputOf does all of a step that comes ahead of its input, such as aiming. rest is what comes after.
func (p *Page) inputOf(ctx context.Context, step api.Step) (send func() error, rest []api.Step, err error) {
	switch {
	case step.Hover != nil && !p.display.touch:
		at, err := p.aimAt(ctx, *step.Hover)
		return func() error {
			p.sendMouse(moved(at))
			return ignoreRefusal(p.run(ctx, p.watch.top(), "echo")) // it is then waiting for the frame
		}, nil, err
	case step.Click != nil:
		at, err := p.aimAt(ctx, *step.Click)
		if err != nil || at.CoveredBy != "" { // which the step itself reports
			return nil, nil, err
		}
		return func() error {
			if err := p.button(ctx, at, true); err != nil {
				return err
			}
			return p.button(ctx, at, false)
		}, nil, p.mouse(ctx, moved(at))
	case step.Type != nil && step.Type.Text != "":
		text := []rune(step.Type.Text)
		return func() error { return p.typeText(ctx, api.Typing{Text: string(text[0])}) },
			[]api.Step{{Type: &api.Typing{Text: string(text[1:])}}}, p.typeText(ctx, api.Typing{Selector: step.Type.Selector})
	case step.Press != "", step.Select != nil:
		_, do := p.action(step)
		return func() error { return do(ctx) }, nil, nil
	}
	return nil, nil, nil
}

// TimeReload loads the document again with an empty cache, and gives the span until its load event.
func (p *Page) TimeReload(ctx context.Context) (scene.Span, error) {
	return guard(ctx, p, func(ctx context.Context) (span scene.Span, err error) {
		w := p.watch
		mainDocuments := w.snapshot().mainDocuments
		if err = browser.Send(p.session, network.ClearBrowserCache, cdp.Empty{}).Err(ctx); err != nil {
			return span, err
		}
		span.FromMS = machineMS()
		err = browser.Send(p.session, cdppage.Reload, cdppage.ReloadParams{}).Err(ctx)
		for err == nil && w.snapshot().mainDocuments == mainDocuments {
			err = w.sleep(ctx, time.Second)
		}
		if err == nil {
			err = p.clock.loaded(ctx)
		}
		if err != nil {
			return span, err
		}
		loadMS, err := decode[float64](ctx, p.startFunction(w.top(), `() => performance.getEntriesByType("navigation")[0]?.loadEventEnd ?? 0`, true, nil))
		span.ToMS = span.FromMS + loadMS
		return span, err
	})
}
