// Package figure measures the drawing in one frame in units that do not depend on the canvas's size, so that
// frames and canvases can be compared. It is not meant for users.
package figure

import (
	"context"
	"image"
	"math"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/server/scene"
)

// Box is in vmin from the middle of the canvas, with y downwards. The zero Box holds nothing.
type Box struct{ Left, Top, Right, Bottom float64 }

// Empty says that the box holds nothing.
func (b Box) Empty() bool { return b.Right <= b.Left }

// Width is in vmin.
func (b Box) Width() float64 { return b.Right - b.Left }

// Height is in vmin.
func (b Box) Height() float64 { return b.Bottom - b.Top }

// CenterX is how far right of the canvas's middle the box's is, in vmin.
func (b Box) CenterX() float64 { return (b.Left + b.Right) / 2 }

// CenterY is how far below the canvas's middle the box's is, in vmin.
func (b Box) CenterY() float64 { return (b.Top + b.Bottom) / 2 }

// Union holds both boxes.
func (b Box) Union(other Box) Box {
	switch {
	case b.Empty():
		return other
	case other.Empty():
		return b
	}
	return Box{min(b.Left, other.Left), min(b.Top, other.Top), max(b.Right, other.Right), max(b.Bottom, other.Bottom)}
}

// BoxOf converts pixels of a picture of some size.
func BoxOf(r image.Rectangle, size image.Point) Box {
	if r.Empty() {
		return Box{}
	}
	vmin := func(px, side int) float64 { return float64(2*px-side) * 50 / float64(min(size.X, size.Y)) }
	return Box{vmin(r.Min.X, size.X), vmin(r.Min.Y, size.Y), vmin(r.Max.X, size.X), vmin(r.Max.Y, size.Y)}
}

// In gives the box in pixels of a picture of the canvas, of any size.
func (b Box) In(p *image.NRGBA) image.Rectangle {
	size := p.Rect.Size()
	px := func(vmin float64, side int) int {
		return int(math.Round(float64(side)/2 + vmin*float64(min(size.X, size.Y))/100))
	}
	return image.Rect(px(b.Left, size.X), px(b.Top, size.Y), px(b.Right, size.X), px(b.Bottom, size.Y))
}

// Figure is the drawing in one frame.
type Figure struct {
	Where      api.Where
	Solid, All Box
	// Painted is the percent of the canvas that has ink.
	Painted float64
	// Cover is the percent of the canvas's width or height, whichever is less, that all ink spans.
	Cover float64
	// Clearance is the CSS px between all ink and Side, the nearest edge of the canvas.
	Clearance float64
	Side      string
	// Picture shows the frame.
	Picture *image.NRGBA
}

// Of measures an ink layer that has scale pixels to a CSS px.
func Of(layer *image.NRGBA, scale float64, where api.Where) Figure {
	ink := measure.InkOf(layer)
	f := Figure{
		Where: where, Solid: BoxOf(ink.Solid, ink.Size), All: BoxOf(ink.All, ink.Size),
		Painted: ink.PaintedPercent(), Picture: layer,
	}
	if ink.All.Empty() {
		return f
	}
	f.Cover = 100 * min(float64(ink.All.Dx())/float64(ink.Size.X), float64(ink.All.Dy())/float64(ink.Size.Y))
	sides := [...]string{"top", "bottom", "left", "right"}
	for i, px := range [...]int{ink.All.Min.Y, ink.Size.Y - ink.All.Max.Y, ink.All.Min.X, ink.Size.X - ink.All.Max.X} {
		if gap := float64(px) / scale; i == 0 || gap < f.Clearance {
			f.Clearance, f.Side = gap, sides[i]
		}
	}
	return f
}

// AddBackdrop counts a page's backdrop as part of the figure if it is uneven, as a gradient or an image is.
// The figure must be fresh from Of, and the scene still at its frame. A media file has no backdrop of its own
// to see: what is left of it by its ink is flat by definition.
func (f *Figure) AddBackdrop(ctx context.Context, s scene.Scene) error {
	if _, isPage := s.(scene.Page); !isPage || f.Painted == 100 {
		return nil
	}
	seen, err := s.Picture(ctx)
	if err != nil || seen.Rect.Size() != f.Picture.Rect.Size() {
		return err
	}
	if percent := unevenPercent(seen, f.Picture); percent >= leastUnevenPercent {
		f.Painted, f.Cover = f.Painted+percent, 100
		f.All = BoxOf(image.Rectangle{Max: seen.Rect.Size()}, seen.Rect.Size())
	}
	f.Picture = seen
	return nil
}
