package measure

import (
	"image"
	"image/color"
	"math"
)

// Probe is one frame drawn with some glyphs black, white and left out. Where black and white differ is where the
// glyphs show, whatever their own colour, and how much they differ is how much of a glyph gets through to the eye.
// The pictures have the same bounds.
type Probe struct {
	Black, White, Bare *image.NRGBA
}

// probeNoise is the difference, in levels, that rounding and dithering can make between two pictures.
const probeNoise = 2

// Strength is from 0, where no glyph shows, to 255, where an opaque one covers the pixel.
func (p Probe) Strength(x, y int) int {
	at := p.Black.PixOffset(x, y)
	return apart(p.Black.Pix[at:at+3], p.White.Pix[at:at+3])
}

func apart(a, b []uint8) int {
	return max(abs(int(a[0])-int(b[0])), abs(int(a[1])-int(b[1])), abs(int(a[2])-int(b[2])))
}

// Glyphs gives the box of the glyph pixels within an area, and the greatest strength among them.
func (p Probe) Glyphs(area image.Rectangle) (box image.Rectangle, strength int) {
	area = area.Intersect(p.Black.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		var marked span
		for x := area.Min.X; x < area.Max.X; x++ {
			if here := p.Strength(x, y); here > probeNoise {
				marked.mark(x)
				strength = max(strength, here)
			}
		}
		box = box.Union(marked.box(y))
	}
	return box, strength
}

// Cells cuts the glyphs within an area into lines, and those into pieces of about a character's width.
func (p Probe) Cells(area image.Rectangle, width int) (cells []image.Rectangle) {
	area = area.Intersect(p.Black.Rect)
	var line image.Rectangle
	for y := area.Min.Y; y <= area.Max.Y; y++ {
		if row, _ := p.Glyphs(image.Rect(area.Min.X, y, area.Max.X, y+1).Intersect(area)); !row.Empty() {
			line = line.Union(row)
			continue
		}
		for i, count := 0, max(1, line.Dx()/max(width, 1)); i < count && !line.Empty(); i++ {
			cells = append(cells, image.Rect(line.Min.X+line.Dx()*i/count, line.Min.Y, line.Min.X+line.Dx()*(i+1)/count, line.Max.Y))
		}
		line = image.Rectangle{}
	}
	return cells
}

// Paint says how a character is drawn.
type Paint struct {
	// Color is red, green and blue in levels and alpha to 1, if that is known to be all that colours the glyph.
	// A thin stroke covers no pixel whole, so only this gives its true colour.
	Color *[4]float64
	// Outlined says that the glyph has an outline or copies behind it, which set it off as a background does.
	Outlined bool
}

// Contrast is the highest contrast between a character and what is around it, and the two colours that give it.
type Contrast struct {
	Ratio      float64
	Text, Back color.NRGBA
}

// CharacterContrast judges the character whose glyph pixels fill box, as W3C's ACT rule afw4f7 does: its darkest colour
// against the brightest around it, or its brightest against the darkest, whichever is more. seen is the frame as it is.
// The probe's glyphs must be a pixel wider on every side, so that they cover pixels whole and box takes in some background.
func (p Probe) CharacterContrast(seen *image.NRGBA, box image.Rectangle, strength int, paint Paint) Contrast {
	var text, back, under extremes
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			at, here := seen.PixOffset(x, y), p.Strength(x, y)
			pixel, bare := seen.Pix[at:at+3], p.Bare.Pix[at:at+3]
			untouched := apart(pixel, bare) == 0
			if here == 0 || untouched || paint.Outlined {
				back.add([3]uint8(pixel))
			}
			switch {
			case here >= strength-1:
				under.add([3]uint8(bare))
				if paint.Color != nil {
					text.add(mix(*paint.Color, p.Black.Pix[at:], p.White.Pix[at:], bare))
				} else if !untouched {
					text.add([3]uint8(pixel))
				}
			case paint.Color == nil && here > probeNoise && !untouched:
				text.add([3]uint8(pixel))
			}
		}
	}
	if !back.any {
		back = under
	}
	if !text.any {
		return Contrast{Ratio: 1, Text: under.dark, Back: under.dark}
	}
	return highestContrast(text, back)
}

func highestContrast(text, back extremes) Contrast {
	darker := Contrast{ContrastRatio(text.dark, back.bright), text.dark, back.bright}
	if brighter := (Contrast{ContrastRatio(text.bright, back.dark), text.bright, back.dark}); brighter.Ratio > darker.Ratio {
		return brighter
	}
	return darker
}

// mix is the pixel that a colour would give where black and white give these. Opacity and whatever lies over the
// glyph act on every colour alike, so it lies between them.
func mix(c [4]float64, black, white, bare []uint8) (pixel [3]uint8) {
	for i := range pixel {
		solid := float64(black[i]) + (float64(white[i])-float64(black[i]))*c[i]/255
		pixel[i] = uint8(math.Round(min(max(c[3]*solid+(1-c[3])*float64(bare[i]), 0), 255)))
	}
	return pixel
}

// extremes are the darkest and the brightest of some colours.
type extremes struct {
	any          bool
	last         [3]uint8
	dark, bright color.NRGBA
	least, most  float64
}

func (e *extremes) add(pixel [3]uint8) {
	if e.any && pixel == e.last {
		return
	}
	c := color.NRGBA{R: pixel[0], G: pixel[1], B: pixel[2], A: 255}
	light := Luminance(c)
	if !e.any || light < e.least {
		e.dark, e.least = c, light
	}
	if !e.any || light > e.most {
		e.bright, e.most = c, light
	}
	e.any, e.last = true, pixel
}
