package page

import (
	"context"

	"github.com/vernier/vernier/client/api"
)

// chainOf gives an element and the frame elements around it, the innermost first.
func (p *Page) chainOf(ctx context.Context, subject element) ([]element, error) {
	chain := []element{subject}
	for at := subject; at.in.frame != p.watch.mainFrame; {
		owner, err := p.ownerOf(ctx, at.in)
		if err != nil {
			return nil, err
		}
		at, chain = owner, append(chain, owner)
	}
	return chain, nil
}

// runAlong calls a toolkit function on each element of a chain.
func (p *Page) runAlong(ctx context.Context, chain []element, name string, args ...any) error {
	for _, at := range chain {
		if err := p.run(ctx, at.in, name, append([]any{at.handle}, args...)...); err != nil {
			return err
		}
	}
	return nil
}

// scrolling says which scrollers clipAlong may move.
type scrolling struct {
	Moves bool `json:"moves"`
	// PastViewport counts what lies outside the main viewport as in view, since tiles can picture it.
	PastViewport bool `json:"pastViewport"`
	// Tour is about what the element scrolls, not its own box, and stops clear of the edges where bars are pinned.
	Tour bool `json:"tour"`
}

// extentOf gives the box that a way of scrolling is about, in the viewport of the element's document.
func (p *Page) extentOf(ctx context.Context, subject element, how scrolling) (api.Box, error) {
	if how.Tour {
		return call[api.Box](ctx, p, subject.in, "scrolledExtentOf", subject.handle)
	}
	return call[api.Box](ctx, p, subject.in, "extentOf", subject.handle)
}

// clipAlong gives the part of a box that everything around a chain's first element lets show, having scrolled the box's
// start into view if it may. The box is in the viewport of that element's document, and the answer in the main one.
func (p *Page) clipAlong(ctx context.Context, chain []element, box api.Box, how scrolling) (_ api.Box, err error) {
	for i, at := range chain {
		if i > 0 {
			frame, err := call[placement](ctx, p, at.in, "placeFrame", at.handle)
			if err != nil {
				return box, err
			}
			box = frame.box(box)
		}
		if box, err = call[api.Box](ctx, p, at.in, "clipByScrollers", at.handle, box, how); err != nil {
			return box, err
		}
	}
	return box, nil
}

// isClipped reports whether scrollers or frames keep part of a chain's first element from showing.
func (p *Page) isClipped(ctx context.Context, chain []element, how scrolling) (bool, error) {
	own, err := call[api.Box](ctx, p, chain[0].in, "extentOf", chain[0].handle)
	if err != nil {
		return false, err
	}
	at, err := p.place(ctx, chain[0].in)
	if err != nil {
		return false, err
	}
	shown, err := p.clipAlong(ctx, chain, own, how)
	whole := at.box(own)
	return whole.Width-shown.Width >= slackPx || whole.Height-shown.Height >= slackPx, err
}

// slackPx allows for sizes with fractions, since scrolling goes by whole CSS px.
const slackPx = 1

// partInView is an element and the part of it that shows, both in the main viewport.
type partInView struct{ whole, part api.Box }

// A sweep's stride is the share of each view by which it moves on.
const (
	wholeViews = 1.0
	halfViews  = 0.5
)

// sweep scrolls every part of a chain's first element into view, row by row, for as long as visit says to go on.
// The element is measured anew for each part, as it may grow. whole says that no part was out of reach.
func (p *Page) sweep(ctx context.Context, chain []element, stride float64, visit func(partInView) (goOn bool, err error)) (whole bool, err error) {
	return p.sweepBy(ctx, chain, stride, scrolling{Moves: true}, visit)
}

func (p *Page) sweepBy(ctx context.Context, chain []element, stride float64, how scrolling, visit func(partInView) (bool, error)) (whole bool, err error) {
	whole = true
	for next := (api.Offset{}); ; {
		view, found, err := p.scrollToPart(ctx, chain, next, how)
		if err != nil || !found {
			return whole, err
		}
		start := api.Offset{X: view.part.X - view.whole.X, Y: view.part.Y - view.whole.Y}
		end := api.Offset{X: start.X + view.part.Width, Y: start.Y + view.part.Height}
		inReach := view.part.Width >= slackPx && view.part.Height >= slackPx
		whole = whole && inReach && start.X-next.X < slackPx && start.Y-next.Y < slackPx
		if !inReach && next.X == 0 {
			return false, nil
		}
		if inReach {
			if goOn, err := visit(view); err != nil || !goOn {
				return whole, err
			}
		}
		switch {
		case inReach && view.whole.Width-end.X >= slackPx:
			next.X = end.X
		case !inReach:
			next = api.Offset{Y: next.Y + float64(p.view.Height)*halfViews}
		case view.whole.Height-end.Y < slackPx:
			next = api.Offset{Y: end.Y}
		default:
			next = api.Offset{Y: start.Y + max(slackPx, view.part.Height*stride)}
		}
	}
}

// scrollToPart brings into view as much as it can of an element from a point on, in CSS px from its corner.
// found is false if the element ends before the point.
func (p *Page) scrollToPart(ctx context.Context, chain []element, from api.Offset, how scrolling) (view partInView, found bool, err error) {
	subject := chain[0]
	rest, err := p.extentOf(ctx, subject, how)
	if err != nil {
		return view, false, err
	}
	at, err := p.place(ctx, subject.in)
	skipped := api.Offset{X: from.X / at.ScaleX, Y: from.Y / at.ScaleY}
	rest = api.Box{X: rest.X + skipped.X, Y: rest.Y + skipped.Y, Width: rest.Width - skipped.X, Height: rest.Height - skipped.Y}
	if err != nil || rest.Width < slackPx || rest.Height < slackPx {
		return view, false, err
	}
	p.options.Host.Allow(pictureAllowance)
	if view.part, err = p.clipAlong(ctx, chain, rest, how); err != nil {
		return view, false, err
	}
	own, err := p.extentOf(ctx, subject, how)
	if err != nil {
		return view, false, err
	}
	at, err = p.place(ctx, subject.in)
	view.whole = at.box(own)
	return view, true, err
}

// awayAndBack does work that scrolls around an element, and then puts every scroller back and lets the page answer.
func (p *Page) awayAndBack(ctx context.Context, subject element, work func(chain []element) error) error {
	chain, err := p.chainOf(ctx, subject)
	if err != nil {
		return err
	}
	if err := p.showViewport(ctx); err != nil {
		return err
	}
	if err := p.runAlong(ctx, chain, "leaveHome"); err != nil {
		return err
	}
	if err := work(chain); err != nil {
		return err
	}
	if err := p.runAlong(ctx, chain, "returnHome"); err != nil {
		return err
	}
	return p.clock.show(ctx)
}

// hideCovers hides what our scrolling has brought over a chain's first element.
func (p *Page) hideCovers(ctx context.Context, chain []element) error {
	return p.runAlong(ctx, chain, "hideCovers")
}
