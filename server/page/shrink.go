package page

import "context"

// Shrink has frames drawn at 1/by of their size from now on, which the page cannot tell. It is false, and does
// nothing, where the canvas is not the plain viewport.
func (p *Page) Shrink(ctx context.Context, by int) (bool, error) {
	if p.view.FullPage || p.view.Selector != "" || p.display.touch {
		return false, nil
	}
	if float64(by) == p.display.shrink {
		return true, nil
	}
	p.display.shrink = float64(by)
	p.camera.forget()
	return true, p.guarded(ctx, func(ctx context.Context) error { return p.layOutAt(ctx, p.view.Width, false) })
}
