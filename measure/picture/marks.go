package picture

import (
	"image"
	"image/color"

	"golang.org/x/image/draw"
)

const lineWidth = 2 // px

// Translucent is a colour with another alpha.
func Translucent(c color.NRGBA, alpha uint8) color.NRGBA {
	c.A = alpha
	return c
}

// Fill lays a colour over a box.
func Fill(p *image.NRGBA, box image.Rectangle, c color.NRGBA) {
	box = box.Intersect(p.Rect)
	if c.A < 255 {
		draw.Draw(p, box, image.NewUniform(c), image.Point{}, draw.Over)
		return
	}
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			p.SetNRGBA(x, y, c)
		}
	}
}

// Band lays a colour over what is inside outer and outside inner.
func Band(p *image.NRGBA, outer, inner image.Rectangle, c color.NRGBA) {
	inner = inner.Intersect(outer)
	if inner.Empty() {
		Fill(p, outer, c)
		return
	}
	Fill(p, image.Rect(outer.Min.X, outer.Min.Y, outer.Max.X, inner.Min.Y), c)
	Fill(p, image.Rect(outer.Min.X, inner.Max.Y, outer.Max.X, outer.Max.Y), c)
	Fill(p, image.Rect(outer.Min.X, inner.Min.Y, inner.Min.X, inner.Max.Y), c)
	Fill(p, image.Rect(inner.Max.X, inner.Min.Y, outer.Max.X, inner.Max.Y), c)
}

// Outline draws a line around a box, edged with white so that it shows on any colour.
// Where the box meets the picture's edge the line moves inside.
func Outline(p *image.NRGBA, box image.Rectangle, c color.NRGBA) {
	outer := box.Inset(-lineWidth).Intersect(p.Rect)
	Band(p, outer.Inset(-1), outer, white)
	Band(p, outer, outer.Inset(lineWidth), c)
}

// Cross marks a point.
func Cross(p *image.NRGBA, at image.Point, c color.NRGBA) {
	const reach = 8 // px
	arms := []image.Rectangle{image.Rect(-reach, -1, reach, 1).Add(at), image.Rect(-1, -reach, 1, reach).Add(at)}
	for _, arm := range arms {
		Fill(p, arm.Inset(-1), white)
	}
	for _, arm := range arms {
		Fill(p, arm, c)
	}
}
