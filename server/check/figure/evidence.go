package figure

import (
	"image"
	"image/color"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/check"
)

const (
	shownSide = 720 // px; the most that evidence shows a frame at
	bandAlpha = 80
	far       = 1e5 // vmin; off any canvas
)

// Show gives the frame as a picture to draw on.
func (f Figure) Show() *image.NRGBA {
	small, _ := picture.Fit(f.Picture, shownSide, shownSide)
	return picture.OnChecker(small)
}

// Outline draws the box on a picture of the canvas.
func (b Box) Outline(p *image.NRGBA, c color.NRGBA) {
	if !b.Empty() {
		picture.Outline(p, b.In(p), c)
	}
}

// Middle is the box's middle in a picture of the canvas.
func (b Box) Middle(p *image.NRGBA) image.Point {
	r := b.In(p)
	return r.Min.Add(r.Max).Div(2)
}

// Allow tints what lies in outer and not in inner as the place where a measured line may be.
func Allow(p *image.NRGBA, outer, inner image.Rectangle) {
	picture.Band(p, outer, inner, picture.Translucent(picture.Allowed, bandAlpha))
}

// Rows is the strip across the canvas that is so many vmin tall, about y.
func Rows(y, height float64) Box { return Box{-far, y - height/2, far, y + height/2} }

// Columns is the strip down the canvas that is so many vmin wide, about x.
func Columns(x, width float64) Box { return Box{x - width/2, -far, x + width/2, far} }

// Bounds gives a limit's two ends, with open ones at 0 and off the canvas.
func Bounds(limit api.Limit) (low, high float64) {
	low, high = 0, far
	if limit.Min != nil {
		low = min(max(*limit.Min, 0), far)
	}
	if limit.Max != nil {
		high = min(max(*limit.Max, 0), far)
	}
	return low, high
}

// LineColor is the colour for a measured line: Fault if its value is outside the limit.
func LineColor(limit api.Limit, value float64) color.NRGBA {
	if check.Holds(limit, value) {
		return picture.Reference
	}
	return picture.Fault
}

// CoverRule is the rule for scenes that are meant to fill their canvas.
var CoverRule = check.Rule{
	Name: "cover", Unit: "%", Limit: check.AtLeast(98),
	About: "With class full-canvas: how much of both sides of the canvas is spanned at every moment.",
}

// CoverOf is what CoverRule observes in a frame.
func CoverOf(f Figure, limit api.Limit) check.Observation {
	return check.Observation{
		Value: f.Cover, Where: f.Where, Message: "The drawing spans " + check.Amount + " of a side of the canvas",
		Evidence: func() *image.NRGBA {
			p := f.Show()
			low, _ := Bounds(limit)
			least := picture.Scaled(p.Rect, low/100)
			Allow(p, p.Rect, least.Add(p.Rect.Max.Sub(least.Max).Div(2)))
			f.All.Outline(p, LineColor(limit, f.Cover))
			return p
		},
	}
}

// Toward says which way an offset points.
func Toward(offset float64, negative, positive string) string {
	if offset < 0 {
		return negative
	}
	return positive
}
