package measure

import (
	"image"
	"image/color"
	"math"
)

// MarkedGlyph is a glyph that was drawn in a marker colour on one flat colour.
type MarkedGlyph struct {
	// Box holds its pixels.
	Box  image.Rectangle
	Back color.NRGBA
	// Strength is from 0 to 255, where some pixel is the marker's very colour, so that nothing lies over the glyph there.
	Strength int
}

// FindMarked reads the glyph in a cell of a picture. around holds the cell and some background. flat is false unless
// every pixel there is the marker, one opaque background colour, or a blend of the two.
func FindMarked(p *image.NRGBA, cell, around image.Rectangle, marker color.NRGBA) (glyph MarkedGlyph, flat bool) {
	const leastLevels = 96 // between the marker and the background, or a blend tells too little
	around = around.Intersect(p.Rect)
	offset := func(c color.NRGBA) (d [3]int) {
		return [3]int{int(c.R) - int(marker.R), int(c.G) - int(marker.G), int(c.B) - int(marker.B)}
	}
	dot := func(a, b [3]int) int { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }
	farthest := 0
	for y := around.Min.Y; y < around.Max.Y; y++ {
		for x := around.Min.X; x < around.Max.X; x++ {
			if c := p.NRGBAAt(x, y); dot(offset(c), offset(c)) > farthest {
				farthest, glyph.Back = dot(offset(c), offset(c)), c
			}
		}
	}
	if farthest < leastLevels*leastLevels {
		return glyph, false
	}
	back := offset(glyph.Back)
	for y := around.Min.Y; y < around.Max.Y; y++ {
		for x := around.Min.X; x < around.Max.X; x++ {
			c := p.NRGBAAt(x, y)
			here := offset(c)
			share := float64(dot(here, back)) / float64(farthest) // of the background
			slack := 1.5 // levels
			if share < 0.97 {
				slack = 3 // a glyph's fill and its stroke are each rounded
			}
			for i := range here {
				if c.A < 255 || math.Abs(float64(here[i])-share*float64(back[i])) > slack {
					return glyph, false
				}
			}
			if strength := int(math.Round(255 * (1 - math.Abs(share)))); strength > probeNoise && image.Pt(x, y).In(cell) {
				glyph.Box, glyph.Strength = glyph.Box.Union(image.Rect(x, y, x+1, y+1)), max(glyph.Strength, strength)
			}
		}
	}
	return glyph, true
}

// Contrast is what the glyph has in its own colour: red, green and blue in levels, and alpha to 1.
func (g MarkedGlyph) Contrast(own [4]float64) Contrast {
	pixel := mix(own, []uint8{0, 0, 0}, []uint8{255, 255, 255}, []uint8{g.Back.R, g.Back.G, g.Back.B})
	text := color.NRGBA{R: pixel[0], G: pixel[1], B: pixel[2], A: 255}
	return Contrast{ContrastRatio(text, g.Back), text, g.Back}
}
