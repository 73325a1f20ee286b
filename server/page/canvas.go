package page

import (
	"context"
	"errors"
	"math"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/scene"
)

// canvas is the part of a page that its pictures show. It is found after the steps, and then stays put.
type canvas struct {
	found bool
	// box is in CSS px of the viewport, on whole pixels of the picture. It may reach outside the viewport.
	box api.Box
	// document is the main document's own box in the viewport, when box was taken.
	document api.Box
	// outOfSight are elements of which the browser draws some part only once it is scrolled into view: the canvas's
	// own, inside a scroller or a frame, or frames from other origins. onlyByScrolling says that they make up the canvas.
	outOfSight      []element
	onlyByScrolling bool
	// backdrops are the documents whose own background is not ink: those around the canvas, and one that fills it.
	backdrops []document
	// element is view.selector's, if there is one.
	element element
}

func (c canvas) local(box api.Box) api.Box {
	box.X -= c.box.X
	box.Y -= c.box.Y
	return box
}

// inDocument is box from the main document's top left corner.
func (c canvas) inDocument() api.Box {
	return api.Box{X: c.box.X - c.document.X, Y: c.box.Y - c.document.Y, Width: c.box.Width, Height: c.box.Height}
}

// Canvas is the area that pictures show.
func (p *Page) Canvas() scene.Canvas {
	return scene.Canvas{Width: p.canvas.box.Width, Height: p.canvas.box.Height, Scale: p.view.Scale}
}

// prepareCanvas comes before the scene's steps. The page is scrolled through now, and afterwards only for what is new,
// since scrolling would close many a menu that the steps open.
func (p *Page) prepareCanvas(ctx context.Context) error {
	switch {
	case len(p.options.Scene.Steps) == 0:
		return nil
	case p.view.FullPage:
		return p.scrollThrough(ctx)
	case p.view.Selector != "":
		_, err := callEverywhere[struct{}](ctx, p, "notePinnedAtLoad")
		return err
	}
	return nil
}

func (p *Page) findCanvas(ctx context.Context) (err error) {
	if p.canvas.found {
		return nil
	}
	p.canvas = canvas{box: p.viewport(), backdrops: []document{p.watch.top()}}
	switch {
	case p.view.FullPage:
		err = p.findWholePage(ctx)
	case p.view.Selector != "":
		err = p.findCanvasElement(ctx)
	}
	p.canvas.found = err == nil
	return err
}

func (p *Page) findWholePage(ctx context.Context) error {
	if err := p.run(ctx, p.watch.top(), "showCovers"); err != nil {
		return err
	}
	if err := p.scrollThrough(ctx); err != nil {
		return err
	}
	p.noteScrolling()
	if err := p.noteApplicationScroller(ctx); err != nil {
		return err
	}
	if _, err := callEverywhere[struct{}](ctx, p, "showAsSeen"); err != nil {
		return err
	}
	if err := p.paintBeyondViewport(ctx); err != nil {
		return err
	}
	box, err := call[api.Box](ctx, p, p.watch.top(), "documentExtent")
	if err != nil {
		return err
	}
	if p.scrolled.cutAt > 0 {
		box.Height = min(box.Height, p.scrolled.cutAt)
	}
	return p.setCanvasBox(ctx, box)
}

// paintBeyondViewport has the part of the canvas that is out of view drawn as it would be in view.
func (p *Page) paintBeyondViewport(ctx context.Context) error {
	top, within := p.watch.top(), handle("")
	if p.canvas.element.in == top {
		within = p.canvas.element.handle
	}
	if err := p.run(ctx, top, "hideOffCanvas"); err != nil {
		return err
	}
	marked, err := call[bool](ctx, p, top, "paintSkipped", within)
	if err == nil && marked {
		err = p.clock.show(ctx) // what it holds may load now
	}
	if err != nil {
		return err
	}
	p.canvas.outOfSight, err = p.elements(ctx, top, p.start(top, "throttledFrames", false, within))
	return err
}

func (p *Page) setCanvasBox(ctx context.Context, box api.Box) (err error) {
	p.canvas.box = p.cssBox(pixelsOf(box, p.view.Scale))
	if p.canvas.box.Width == 0 || p.canvas.box.Height == 0 {
		return api.Problemf(api.StepFailed, "view.selector: %s has no size; if it appears later, add a wait_for step", p.view.Selector)
	}
	if err := p.checkCanvasSize(p.canvas.box); err != nil {
		return err
	}
	document, err := call[api.Box](ctx, p, p.watch.top(), "documentExtent")
	p.canvas.document = p.cssBox(pixelsOf(document, p.view.Scale))
	return err
}

// checkCanvasSize bounds only the number of pixels: a page may be far longer than it is wide.
func (p *Page) checkCanvasSize(box api.Box) error {
	scale, limit := p.view.Scale, p.options.Host.Limits().Pixels
	size := pixelsOf(box, scale).Size()
	if size.X*size.Y <= limit {
		return nil
	}
	what := "view.full_page: the page"
	if !p.view.FullPage {
		what = "view.selector: " + p.view.Selector
	}
	fits := math.Floor(100*math.Sqrt(float64(limit)/(box.Width*box.Height))/p.zoom()) / 100
	return api.Problemf(api.Invalid, "%s is %.0f×%.0f CSS px, which at scale %g is %d×%d px; the limit is %d pixels, "+
		"so lower view.scale to %g or raise vernierd's --max-pixels", what, box.Width, box.Height, p.display.scale, size.X, size.Y, limit, fits)
}

// findCanvasElement brings the element of view.selector into view, and marks what lies around it.
func (p *Page) findCanvasElement(ctx context.Context) error {
	found, err := p.find(ctx, p.view.Selector)
	if problem, ok := errors.AsType[*api.Problem](err); ok && ctx.Err() == nil {
		return api.Problemf(problem.Code, "view.selector: %s", problem.Detail)
	}
	if err != nil {
		return err
	}
	p.canvas.element = found
	chain, err := p.chainOf(ctx, found)
	if err != nil {
		return err
	}
	if err := p.bringIntoView(ctx, chain); err != nil {
		return err
	}
	if err := p.markBackdrop(ctx, chain); err != nil {
		return err
	}
	box, err := p.viewportBox(ctx, found)
	if err != nil {
		return err
	}
	return p.setCanvasBox(ctx, box)
}

// bringIntoView scrolls to the canvas's element, and through it if it does not show all at once.
func (p *Page) bringIntoView(ctx context.Context, chain []element) error {
	if err := p.runAlong(ctx, chain, "noteNeighbours"); err != nil {
		return err
	}
	if err := p.runAlong(ctx, chain[:1], "reveal"); err != nil {
		return err
	}
	if err := p.clock.show(ctx); err != nil { // what loads lazily loads now
		return err
	}
	if err := p.hideCovers(ctx, chain); err != nil {
		return err
	}
	if clipped, err := p.isClipped(ctx, chain, scrolling{}); err != nil || !clipped {
		return err
	}
	inScroller, err := p.isClipped(ctx, chain, scrolling{PastViewport: true})
	if err != nil {
		return err
	}
	whole, err := p.scrollThroughElement(ctx, chain[0], inScroller)
	if err != nil {
		return err
	}
	if !inScroller {
		return p.paintBeyondViewport(ctx)
	}
	if !whole {
		p.options.Host.Note("view.selector: part of " + p.view.Selector + " is cut off by an ancestor that cannot scroll to it")
	}
	p.canvas.outOfSight, p.canvas.onlyByScrolling = chain[:1], whole
	return nil
}

// scrollThroughElement has what waits to be seen in an element load, with page time standing still.
// Unless it must, it does so only if something waits. whole says that every part of the element can be scrolled to.
func (p *Page) scrollThroughElement(ctx context.Context, subject element, must bool) (whole bool, err error) {
	box, err := p.viewportBox(ctx, subject)
	if err != nil {
		return false, err
	}
	if err := p.checkCanvasSize(box); err != nil {
		return false, err
	}
	waits, err := call[bool](ctx, p, subject.in, "waitsToBeSeen")
	if err != nil || (!waits && !must) {
		return true, err
	}
	if err := p.run(ctx, subject.in, "beginReading"); err != nil {
		return false, err
	}
	err = p.awayAndBack(ctx, subject, func(chain []element) (err error) {
		whole, err = p.sweep(ctx, chain, halfViews, func(view partInView) (bool, error) {
			if err := p.clock.show(ctx); err != nil {
				return false, err
			}
			// An element that grows without end is read as far as it first reached.
			return view.part.Y-view.whole.Y < box.Height, p.run(ctx, subject.in, "rememberView")
		})
		return err
	})
	if err != nil {
		return false, err
	}
	if err := p.run(ctx, subject.in, "endReading"); err != nil {
		return false, err
	}
	return whole, p.run(ctx, subject.in, "showAsSeen")
}

// markBackdrop marks what lies behind and beside the canvas's element, in each document on the way to it.
func (p *Page) markBackdrop(ctx context.Context, chain []element) error {
	if _, err := callEverywhere[struct{}](ctx, p, "markCanvas", handle("")); err != nil {
		return err
	}
	p.canvas.backdrops = nil
	for _, at := range chain {
		p.canvas.backdrops = append(p.canvas.backdrops, at.in)
	}
	if err := p.runAlong(ctx, chain, "markCanvas"); err != nil {
		return err
	}
	return p.addFillingFrame(ctx, chain[0])
}

func (p *Page) addFillingFrame(ctx context.Context, canvas element) error {
	frame, err := p.callForHandle(ctx, canvas.in, "frameFilling", canvas.handle)
	if err != nil || frame == "" {
		return err
	}
	inner, isFrame, err := p.contentOf(ctx, element{canvas.in, frame})
	if isFrame {
		p.canvas.backdrops = append(p.canvas.backdrops, inner)
	}
	return err
}

// onCanvas reports whether a document is the canvas's own or lies within its element.
func (p *Page) onCanvas(ctx context.Context, in document) (bool, error) {
	if p.canvas.element.handle == "" || in == p.canvas.element.in {
		return true, nil
	}
	if in.frame == p.watch.mainFrame {
		return false, nil
	}
	owner, err := p.ownerOf(ctx, in)
	if err != nil {
		return false, err
	}
	if owner.in == p.canvas.element.in {
		return call[bool](ctx, p, owner.in, "encloses", p.canvas.element.handle, owner.handle)
	}
	return p.onCanvas(ctx, owner.in)
}
