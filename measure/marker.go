package measure

import (
	"image"
	"image/color"
	"math"
)

// MarkedGlyph is a glyph that was drawn in a marker colour.
type MarkedGlyph struct {
	// Box holds its pixels.
	Box image.Rectangle
	// Strength is from 0 to 255, where some pixel is the marker's very colour, so that nothing lies over the glyph there.
	Strength int

	around, under extremes // of the background
}

// FindMarked reads the glyph in a cell of a picture. around holds the cell and some background. flat is false unless
// every pixel there is the marker, one opaque background colour, or a blend of the two.
func FindMarked(p *image.NRGBA, cell, around image.Rectangle, marker color.NRGBA) (glyph MarkedGlyph, flat bool) {
	around = around.Intersect(p.Rect)
	var back color.NRGBA
	farthest := 0
	for y := around.Min.Y; y < around.Max.Y; y++ {
		for line := p.Pix[p.PixOffset(around.Min.X, y):][:4*around.Dx()]; len(line) > 0; line = line[4:] {
			if pixel := (color.NRGBA{R: line[0], G: line[1], B: line[2], A: line[3]}); pixel != back {
				if d := offsetFrom(marker, pixel); dot(d, d) > farthest {
					farthest, back = dot(d, d), pixel
				}
			}
		}
	}
	return findMarked(p, cell, around, marker, func(int, int) color.NRGBA { return back })
}

// FindMarkedOn is FindMarked on any opaque background, of which bare is a picture.
func FindMarkedOn(p, bare *image.NRGBA, cell image.Rectangle, marker color.NRGBA) (glyph MarkedGlyph, blends bool) {
	return findMarked(p, cell, cell.Intersect(p.Rect), marker, bare.NRGBAAt)
}

func findMarked(p *image.NRGBA, cell, around image.Rectangle, marker color.NRGBA, backAt func(x, y int) color.NRGBA) (glyph MarkedGlyph, blends bool) {
	strengths := make([]uint8, around.Dx()*around.Dy())
	at := func(x, y int) *uint8 { return &strengths[(y-around.Min.Y)*around.Dx()+x-around.Min.X] }
	var lastPixel, lastBack color.NRGBA
	strength := -1
	for y := around.Min.Y; y < around.Max.Y; y++ {
		var inked span
		for x := around.Min.X; x < around.Max.X; x++ {
			if pixel, back := p.NRGBAAt(x, y), backAt(x, y); strength < 0 || pixel != lastPixel || back != lastBack {
				if strength, blends = markerStrength(pixel, marker, back); !blends {
					return glyph, false
				}
				lastPixel, lastBack, strength = pixel, back, max(strength, 0)
			}
			if *at(x, y) = uint8(strength); strength > probeNoise && image.Pt(x, y).In(cell) {
				inked.mark(x)
				glyph.Strength = max(glyph.Strength, strength)
			}
		}
		glyph.Box = glyph.Box.Union(inked.box(y))
	}
	for y := glyph.Box.Min.Y; y < glyph.Box.Max.Y; y++ {
		for x := glyph.Box.Min.X; x < glyph.Box.Max.X; x++ {
			back, side := backAt(x, y), &glyph.around
			if int(*at(x, y)) >= glyph.Strength-1 {
				side = &glyph.under
			}
			side.add([3]uint8{back.R, back.G, back.B})
		}
	}
	return glyph, !around.Empty()
}

// markerStrength is how much of a pixel is the marker, from 0 to 255, if the rest of it is the background.
func markerStrength(pixel, marker, back color.NRGBA) (strength int, blends bool) {
	const leastLevels = 96 // between the marker and the background, or a blend tells too little
	here, whole := offsetFrom(marker, pixel), offsetFrom(marker, back)
	if pixel.A < 255 || back.A < 255 || dot(whole, whole) < leastLevels*leastLevels {
		return 0, false
	}
	share, slack := float64(dot(here, whole))/float64(dot(whole, whole)), 1.5 // of the background; levels
	if share < 0.97 {
		slack = 3 // a glyph's fill and its stroke are each rounded
	}
	for i := range here {
		if math.Abs(float64(here[i])-share*float64(whole[i])) > slack {
			return 0, false
		}
	}
	return int(math.Round(255 * (1 - math.Abs(share)))), true
}

func offsetFrom(from, to color.NRGBA) [3]int {
	return [3]int{int(to.R) - int(from.R), int(to.G) - int(from.G), int(to.B) - int(from.B)}
}

func dot(a, b [3]int) int { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }

// Contrast is what the glyph has in its own colour, which is red, green and blue in levels and alpha to 1.
// It is judged as CharacterContrast judges.
func (g MarkedGlyph) Contrast(own [4]float64) Contrast {
	var text extremes
	for _, under := range []color.NRGBA{g.under.dark, g.under.bright} {
		text.add(mix(own, []uint8{0, 0, 0}, []uint8{255, 255, 255}, []uint8{under.R, under.G, under.B}))
	}
	if !g.around.any {
		return highestContrast(text, g.under)
	}
	return highestContrast(text, g.around)
}
