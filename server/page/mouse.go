package page

import (
	"context"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/browser"
)

// aim is where a pointer goes, in the main viewport. See aimAt in scripts/controls.js.
type aim struct {
	X         float64 `json:"x"`
	Y         float64 `json:"y"`
	Box       api.Box `json:"box"`
	Hidden    bool    `json:"hidden"`
	CoveredBy string  `json:"coveredBy"`
}

var offPage = aim{X: -1, Y: -1}

func (p *Page) aimAt(ctx context.Context, target api.Target) (aim, error) {
	if target.Selector == "" {
		return p.aimAtPoint(ctx, *target.X, *target.Y)
	}
	found, err := p.findToUse(ctx, target.Selector)
	if err != nil {
		return aim{}, err
	}
	local, err := call[aim](ctx, p, found.in, "aimAt", found.handle)
	if err != nil {
		return aim{}, err
	}
	if local.Hidden {
		return aim{}, api.Problemf(api.StepFailed, "%s is not visible; if it shows later, put a wait_for step first", target.Selector)
	}
	at, err := p.place(ctx, found.in)
	if target.X != nil {
		box := at.box(local.Box)
		return aim{X: box.X + *target.X, Y: box.Y + *target.Y}, err
	}
	point := at.box(api.Box{X: local.X, Y: local.Y})
	return aim{X: point.X, Y: point.Y, CoveredBy: local.CoveredBy}, err
}

func (p *Page) aimAtPoint(ctx context.Context, x, y float64) (aim, error) {
	if err := p.followNavigation(ctx); err != nil {
		return aim{}, err
	}
	point := aim{X: p.canvas.box.X + x, Y: p.canvas.box.Y + y}
	if point.X < 0 || point.Y < 0 || point.X > float64(p.view.Width) || point.Y > float64(p.view.Height) {
		return aim{}, api.Problemf(api.StepFailed, "%g,%g is outside the %d×%d viewport; scroll to it first", x, y, p.view.Width, p.view.Height)
	}
	return point, nil
}

// mouse sends an event, and waits until the page has had it. A move is handled only in a frame.
func (p *Page) mouse(ctx context.Context, event input.DispatchMouseEventParams) error {
	handled := p.sendMouse(event)
	if event.Type == input.DispatchMouseEventTypeMouseMoved {
		if err := p.drawUntil(ctx, handled.Ready, p.clock.tick); err != nil {
			return err
		}
	}
	return handled.Err(ctx)
}

// sendMouse takes a point in CSS px. The browser takes it in the pixels of its frames.
func (p *Page) sendMouse(event input.DispatchMouseEventParams) sent {
	event.X, event.Y = event.X*p.view.Scale, event.Y*p.view.Scale
	return browser.Send(p.session, input.DispatchMouseEvent, event)
}

func moved(to aim) input.DispatchMouseEventParams {
	return input.DispatchMouseEventParams{Type: input.DispatchMouseEventTypeMouseMoved, X: to.X, Y: to.Y}
}

func (p *Page) button(ctx context.Context, at aim, down bool) error {
	event := input.DispatchMouseEventParams{Type: input.DispatchMouseEventTypeMouseReleased, X: at.X, Y: at.Y, Button: input.MouseButtonLeft, ClickCount: 1}
	if down {
		event.Type, event.Buttons = input.DispatchMouseEventTypeMousePressed, 1
	}
	return p.mouse(ctx, event)
}

func (p *Page) hover(ctx context.Context, target api.Target) error {
	at, err := p.aimAt(ctx, target)
	if err != nil {
		return err
	}
	if p.display.touch {
		p.options.Host.Note("nothing was hovered, since a " + p.view.Device + " has no mouse")
		return nil
	}
	return p.mouse(ctx, moved(at))
}

// reach is aimAt for a press, which is refused if it would land on something else.
func (p *Page) reach(ctx context.Context, target api.Target) (aim, error) {
	at, err := p.aimAt(ctx, target)
	if err == nil && at.CoveredBy != "" {
		return at, api.Problemf(api.StepFailed, "a pointer cannot reach %s: it would land on %s", target.Selector, at.CoveredBy)
	}
	return at, err
}

// pressAt moves to a target and presses the button there.
func (p *Page) pressAt(ctx context.Context, target api.Target) (aim, error) {
	at, err := p.reach(ctx, target)
	if err != nil {
		return at, err
	}
	// The press delivers the move that waits ahead of it, so no frame is needed between them.
	p.sendMouse(moved(at))
	return at, p.button(ctx, at, true)
}

func (p *Page) click(ctx context.Context, target api.Target) error {
	if p.display.touch {
		at, err := p.reach(ctx, target)
		if err != nil {
			return err
		}
		return p.tap(ctx, at)
	}
	at, err := p.pressAt(ctx, target)
	if err != nil {
		return err
	}
	return p.button(ctx, at, false)
}

// drag serves both kinds: a page that follows the pointer, and HTML's drag and drop, which Chrome hands to us.
func (p *Page) drag(ctx context.Context, drag api.Drag) error {
	const moves = 5
	if err := browser.Send(p.session, input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: true}).Err(ctx); err != nil {
		return err
	}
	from, err := p.pressAt(ctx, drag.From)
	if err != nil {
		return err
	}
	to, err := p.aimAt(ctx, drag.To)
	if err != nil {
		return err
	}
	for i := 1.0; i <= moves; i++ {
		move := moved(aim{X: from.X + (to.X-from.X)*i/moves, Y: from.Y + (to.Y-from.Y)*i/moves})
		move.Button, move.Buttons = input.MouseButtonLeft, 1
		if err := p.mouse(ctx, move); err != nil {
			return err
		}
		if data := p.watch.takeDrag(); data != nil {
			return p.drop(ctx, data, to)
		}
	}
	return p.button(ctx, to, false)
}

func (p *Page) drop(ctx context.Context, data *input.DragData, at aim) error {
	for _, kind := range []input.DispatchDragEventType{input.DispatchDragEventTypeDragEnter, input.DispatchDragEventTypeDragOver,
		input.DispatchDragEventTypeDrop} {
		if err := browser.Send(p.session, input.DispatchDragEvent, input.DispatchDragEventParams{Type: kind, X: at.X, Y: at.Y, Data: data}).Err(ctx); err != nil {
			return err
		}
	}
	return nil
}

// wheelEvent is Input.dispatchMouseEvent's wheel, with deltas that are sent even when 0.
type wheelEvent struct {
	Type   input.DispatchMouseEventType `json:"type"`
	X      float64                      `json:"x"`
	Y      float64                      `json:"y"`
	DeltaX float64                      `json:"deltaX"`
	DeltaY float64                      `json:"deltaY"`
}

var turnWheel = cdp.Command[wheelEvent, cdp.Empty]{Method: input.CommandDispatchMouseEvent}

// scroll brings an element into view, or turns the wheel over it or over the viewport's middle.
func (p *Page) scroll(ctx context.Context, target api.Target) error {
	wheel := wheelEvent{Type: input.DispatchMouseEventTypeMouseWheel, X: float64(p.view.Width) / 2, Y: float64(p.view.Height) / 2}
	if target.X != nil {
		wheel.DeltaX = *target.X
	}
	if target.Y != nil {
		wheel.DeltaY = *target.Y
	}
	if target.Selector != "" && target.X == nil && target.Y == nil {
		return p.operate(ctx, target.Selector, "reveal")
	}
	if target.Selector != "" {
		over, err := p.aimAt(ctx, api.Target{Selector: target.Selector})
		if err != nil {
			return err
		}
		wheel.X, wheel.Y = over.X, over.Y
	}
	wheel.X, wheel.Y = wheel.X*p.view.Scale, wheel.Y*p.view.Scale
	turned := browser.Send(p.session, turnWheel, wheel)
	if err := p.drawUntil(ctx, turned.Ready, p.clock.nudge); err != nil {
		return err
	}
	if err := turned.Err(ctx); err != nil {
		return err
	}
	// The wheel event is answered first. The scroll that it causes takes a frame to reach the compositor, and one to come back.
	for range 2 {
		if _, err := p.clock.shoot(ctx); err != nil {
			return err
		}
	}
	return nil
}
