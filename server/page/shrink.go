package page

import "context"

// Shrink has frames drawn at 1/by of their size, which the page cannot tell, from the next picture or resize on.
// It is false, and does nothing, where the canvas is not the plain viewport.
//
// Chrome holds a new size back until the last has been composited, and the frame that then gets it lacks the moving
// layers that lay outside the old one. So the size waits for a frame that is sure to be drawn.
func (p *Page) Shrink(by int) bool {
	if p.view.FullPage || p.view.Selector != "" || p.display.touch {
		return false
	}
	if p.display.wantedShrink = float64(by); p.display.wantedShrink != p.display.shrink {
		p.camera.forget()
	}
	return true
}

func (p *Page) applyShrink(ctx context.Context) error {
	if p.display.wantedShrink == p.display.shrink {
		return nil
	}
	return p.layOutAt(ctx, p.view.Width, false)
}
