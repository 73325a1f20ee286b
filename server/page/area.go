package page

import (
	"context"
	"image"
	"math"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
)

// leastSparedPixels is what a picture of an area must leave out to pay for resizing the frame there and back.
const leastSparedPixels = 400_000

// PictureOf is the part of Picture that lies in an area, and has the canvas's coordinates.
func (p *Page) PictureOf(ctx context.Context, area image.Rectangle) (*image.NRGBA, error) {
	return guard(ctx, p, func(ctx context.Context) (*image.NRGBA, error) {
		if err := p.followNavigation(ctx); err != nil {
			return nil, err
		}
		area = area.Intersect(image.Rectangle{Max: pixelsOf(p.canvas.box, p.view.Scale).Size()})
		tile, err := p.tileFor(ctx, area)
		if err != nil {
			return nil, err
		}
		var part *image.NRGBA
		if tile.Empty() {
			if part, err = p.capture(ctx, wholeLayer); err == nil {
				part = measure.Crop(part, area)
			}
		} else {
			part, err = p.captureTile(ctx, tile)
		}
		if err != nil {
			return nil, err
		}
		part.Rect = part.Rect.Add(area.Min)
		return part, nil
	})
}

// tileFor gives where in the document an area of the canvas lies, or nothing where drawing it alone would be no
// cheaper, or might give other pixels.
func (p *Page) tileFor(ctx context.Context, area image.Rectangle) (image.Rectangle, error) {
	scale, whole := p.view.Scale, pixelsOf(p.viewport(), p.view.Scale)
	virtual, isVirtual := p.clock.(*virtualClock)
	plain := isVirtual && !virtual.needsPreparing && !p.view.FullPage && p.view.Selector == "" && p.zoom() == 1 && scale == math.Trunc(scale)
	if !plain || area.Empty() || p.camera.current[wholeLayer] || whole.Dx()*whole.Dy()-area.Dx()*area.Dy() < leastSparedPixels {
		return image.Rectangle{}, nil
	}
	extents, err := callEverywhere[*api.Box](ctx, p, "extentToTile")
	if err != nil || len(extents) != len(p.watch.documents()) || len(extents) == 0 || slices.Contains(extents, nil) {
		return image.Rectangle{}, err
	}
	document := *extents[0]
	if x, y := document.X*scale, document.Y*scale; x != math.Trunc(x) || y != math.Trunc(y) || x > 0 || y > 0 {
		return image.Rectangle{}, nil
	}
	return area.Sub(pixelsOf(document, scale).Min), nil
}

func (p *Page) captureTile(ctx context.Context, tile image.Rectangle) (_ *image.NRGBA, err error) {
	defer p.enter("taking a picture")(&err)
	if err := p.showLayer(ctx, wholeLayer); err != nil {
		return nil, err
	}
	png, err := p.shootTile(ctx, tile)
	if err != nil {
		return nil, err
	}
	return newShot(tile.Size(), []piece{{png: png, from: image.Rectangle{Max: tile.Size()}}}).Picture()
}
