package page

import (
	"cmp"
	"context"
	"time"

	"github.com/chromedp/cdproto/input"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/browser"
	"github.com/vernier/vernier/server/scene"
)

func (p *Page) tap(ctx context.Context, at aim) error {
	started, ended := p.sendTap(at)
	if err := p.drawUntil(ctx, ended.Ready, p.clock.nudge); err != nil {
		return err
	}
	if err := await(ctx, started, ended); err != nil {
		return err
	}
	return p.leaveNothingHovered(ctx)
}

// sendTap touches a point and lets go at once, so that a slow machine makes no long press of it. It is answered only after a frame.
func (p *Page) sendTap(at aim) (started, ended sent) {
	start := input.DispatchTouchEventParams{
		Type: input.DispatchTouchEventTypeTouchStart, TouchPoints: []*input.TouchPoint{{X: at.X * p.view.Scale, Y: at.Y * p.view.Scale}},
	}
	if p.settings.Virtual {
		// Taps are stamped a second apart, or the machine's speed would decide whether two make a double tap.
		p.lastTapS = max(p.lastTapS+1, float64(time.Now().UnixMilli())/1000)
		start.Timestamp = input.TimeSinceEpoch(p.lastTapS)
	}
	end := input.DispatchTouchEventParams{Type: input.DispatchTouchEventTypeTouchEnd, TouchPoints: []*input.TouchPoint{}, Timestamp: start.Timestamp}
	return browser.Send(p.session, input.DispatchTouchEvent, start), browser.Send(p.session, input.DispatchTouchEvent, end)
}

// leaveNothingHovered takes the pointer off a touch device's page, where Chrome keeps it on what was tapped.
// The move waits in line behind the tap's click, so the page has had that too.
func (p *Page) leaveNothingHovered(ctx context.Context) error {
	if !p.display.touch {
		return nil
	}
	return p.mouse(ctx, moved(offPage))
}

// timeTap gives the span from a touch to the end of the frame after its click. The touch itself takes frames to arrive.
func (p *Page) timeTap(ctx context.Context, target api.Target) (*scene.Span, error) {
	at, err := p.reach(ctx, target)
	if err != nil {
		return nil, err
	}
	var span scene.Span
	err = p.alone(ctx, func(frame func(context.Context) error) error {
		span.FromMS = machineMS()
		started, ended := p.sendTap(at)
		for !ended.Ready() {
			if err := frame(ctx); err != nil {
				return err
			}
		}
		err := cmp.Or(await(ctx, started, ended), ignoreRefusal(p.run(ctx, p.watch.top(), "echo")), frame(ctx))
		span.ToMS = machineMS()
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := p.doStep(ctx, p.leaveNothingHovered, true); err != nil {
		return nil, err
	}
	return &span, p.doSteps(ctx, nil)
}
