package page

import (
	"context"
	"image"
	"math"

	"github.com/vernier/vernier/client/api"
)

// shootPieces pictures the canvas: at once if it lies in the viewport, else tile by tile where it stands, and
// by scrolling to whatever the browser does not draw there.
func (p *Page) shootPieces(ctx context.Context) (pieces []piece, err error) {
	if !p.canvas.onlyByScrolling {
		if pieces, err = p.shootInPlace(ctx); err != nil {
			return nil, err
		}
	}
	for _, hidden := range p.canvas.outOfSight {
		more, err := p.shootByScrolling(ctx, hidden)
		if ignoreRefusal(err) != nil {
			return nil, err
		}
		pieces = append(pieces, more...)
	}
	if p.view.FullPage && len(p.canvas.outOfSight) > 0 {
		_, err = callEverywhere[struct{}](ctx, p, "showAsSeen")
	}
	return pieces, err
}

func (p *Page) shootInPlace(ctx context.Context) (pieces []piece, err error) {
	scale := p.view.Scale
	if area := pixelsOf(p.canvas.box, scale); area.In(pixelsOf(p.viewport(), scale)) {
		png, err := p.shootTile(ctx, image.Rectangle{})
		return []piece{{png: png, from: area}}, err
	}
	area := pixelsOf(p.canvas.inDocument(), scale)
	drawable := image.Rect(0, 0, math.MaxInt32, math.MaxInt32) // nothing lies left of a document or above it
	for _, t := range tilesOf(area.Intersect(drawable)) {
		png, err := p.shootTile(ctx, t.drawn)
		if err != nil {
			return nil, err
		}
		pieces = append(pieces, piece{png: png, from: t.kept.Sub(t.drawn.Min), to: t.kept.Min.Sub(area.Min)})
	}
	return pieces, nil
}

// shootTile pictures an area of the document, or the viewport if that is empty.
func (p *Page) shootTile(ctx context.Context, tile image.Rectangle) ([]byte, error) {
	if err := p.showTile(ctx, tile); err != nil {
		return nil, err
	}
	p.allowPicture(pixelsOf(p.shownArea(), p.view.Scale).Size())
	return p.clock.shoot(ctx)
}

// shootByScrolling pictures an element part by part as scrolling brings each into view, and then scrolls back.
func (p *Page) shootByScrolling(ctx context.Context, subject element) (pieces []piece, err error) {
	scale := p.view.Scale
	box, err := p.viewportBox(ctx, subject)
	if err != nil {
		return nil, err
	}
	onCanvas := pixelsOf(p.canvas.local(box), scale)
	if subject == p.canvas.element {
		onCanvas = onCanvas.Sub(onCanvas.Min)
	}
	err = p.awayAndBack(ctx, subject, func(chain []element) error {
		if err := p.run(ctx, subject.in, "unstickWithin", subject.handle); err != nil {
			return err
		}
		_, err := p.sweep(ctx, chain, wholeViews, func(view partInView) (bool, error) {
			if err := p.clock.show(ctx); err != nil {
				return false, err
			}
			if err := p.hideCovers(ctx, chain); err != nil {
				return false, err
			}
			png, err := p.shootTile(ctx, image.Rectangle{})
			from := view.pixels(scale)
			pieces = append(pieces, piece{png: png, from: from, to: onCanvas.Min.Add(from.Min.Sub(pixelsOf(view.whole, scale).Min))})
			return true, err
		})
		return err
	})
	return pieces, err
}

// pixels are those of a screenshot that show the part. It shares its outer edges with the whole element's pixels.
func (v partInView) pixels(scale float64) image.Rectangle {
	whole := pixelsOf(v.whole, scale)
	at := func(px float64) int { return int(math.Round(px * scale)) }
	local := api.Box{X: v.part.X - v.whole.X, Y: v.part.Y - v.whole.Y}
	return image.Rect(at(local.X), at(local.Y), at(local.X+v.part.Width), at(local.Y+v.part.Height)).Add(whole.Min)
}
