package measure

import "image"

// DiscountAntialiasing clears from a DifferenceMask of two pictures the pixels that only smooth an edge differently:
// each is a blend of its neighbours in one picture, and in both lies within the range of the other's neighbours.
func DiscountAntialiasing(mask *image.Alpha, a, b *image.NRGBA) {
	for y := range mask.Rect.Dy() {
		for x, differs := range mask.Pix[y*mask.Stride:][:mask.Rect.Dx()] {
			if differs == 0 {
				continue
			}
			p, q := row(a, y)[4*x:][:4], row(b, y)[4*x:][:4]
			aroundA, aroundB := rangeAround(a, x, y), rangeAround(b, x, y)
			if aroundB.holds(p) && aroundA.holds(q) && (aroundA.blends(p) || aroundB.blends(q)) {
				mask.Pix[y*mask.Stride+x] = 0
			}
		}
	}
}

// levelRange is the least and the most of each channel around a pixel.
type levelRange struct {
	low, high [4]uint8
	// alike counts the pixels there that have its very colour, itself included.
	alike int
}

func rangeAround(p *image.NRGBA, x, y int) levelRange {
	r := levelRange{low: [4]uint8{255, 255, 255, 255}}
	own := [4]uint8(row(p, y)[4*x:])
	for v := max(y-1, 0); v < min(y+2, p.Rect.Dy()); v++ {
		for line := row(p, v)[4*max(x-1, 0) : 4*min(x+2, p.Rect.Dx())]; len(line) > 0; line = line[4:] {
			for channel, level := range line[:4] {
				r.low[channel], r.high[channel] = min(r.low[channel], level), max(r.high[channel], level)
			}
			if [4]uint8(line) == own {
				r.alike++
			}
		}
	}
	return r
}

func (r levelRange) holds(pixel []uint8) bool {
	for channel, level := range pixel {
		if level < r.low[channel] || level > r.high[channel] {
			return false
		}
	}
	return true
}

// blends is false for the corner of a flat area, whose colour may lie between two others by chance.
func (r levelRange) blends(pixel []uint8) bool {
	const mostAlongAnEdge = 3
	if r.alike > mostAlongAnEdge {
		return false
	}
	for channel, level := range pixel {
		if level > r.low[channel] && level < r.high[channel] {
			return true
		}
	}
	return false
}
