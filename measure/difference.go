package measure

import (
	"bytes"
	"image"
)

// Difference says how far two pictures are apart. Colours are weighted by their alpha, so what is hidden
// under alpha 0 makes no difference, and no channel's error is less than the change in alpha.
type Difference struct {
	Pixels    int             // whose worst channel is more than the threshold off
	Percent   float64         // Pixels as a share of the picture
	MeanError float64         // in levels, over every pixel's red, green and blue
	MaxError  int             // in levels
	MeanShift [3]float64      // the second picture less the first, in levels of red, green and blue
	Box       image.Rectangle // holds the Pixels; empty if there are none
}

// Differ compares two pictures of one size. The threshold is in levels.
func Differ(a, b *image.NRGBA, threshold int) Difference { return differ(a, b, threshold, nil) }

// DifferenceMask is opaque at the pixels that Differ counts, and clear elsewhere.
func DifferenceMask(a, b *image.NRGBA, threshold int) *image.Alpha {
	mask := image.NewAlpha(image.Rectangle{Max: a.Rect.Size()})
	differ(a, b, threshold, mask)
	return mask
}

func differ(a, b *image.NRGBA, threshold int, mask *image.Alpha) (d Difference) {
	var total, shiftR, shiftG, shiftB int
	for y := range sharedSize(a, b).Y {
		p, q := row(a, y), row(b, y)
		if bytes.Equal(p, q) {
			continue
		}
		var over span
		for x, run := 0, 0; 4*x < len(p); x += run {
			p, q := p[4*x:], q[4*x:]
			if run = equalPixels(p, q); run > 0 {
				continue
			}
			run = repeatedPixels(p, q)
			pr, pg, pb := premultiplied(p)
			qr, qg, qb := premultiplied(q)
			shiftR, shiftG, shiftB = shiftR+run*(qr-pr), shiftG+run*(qg-pg), shiftB+run*(qb-pb)
			alpha := abs(int(q[3]) - int(p[3]))
			red, green, blue := max(abs(qr-pr), alpha), max(abs(qg-pg), alpha), max(abs(qb-pb), alpha)
			total += run * (red + green + blue)
			worst := max(red, green, blue)
			d.MaxError = max(d.MaxError, worst)
			if worst <= threshold {
				continue
			}
			d.Pixels += run
			over.mark(x)
			over.mark(x + run - 1)
			for i := 0; mask != nil && i < run; i++ {
				mask.Pix[y*mask.Stride+x+i] = 255
			}
		}
		d.Box = d.Box.Union(over.box(y))
	}
	n := area(a)
	d.Percent, d.MeanError = percent(d.Pixels, n), ratio(total, 3*n)
	d.MeanShift = [3]float64{ratio(shiftR, n), ratio(shiftG, n), ratio(shiftB, n)}
	return d
}

// equalPixels is how many pixels two lines of one length begin with that are the same in both.
func equalPixels(p, q []uint8) int {
	at := 0
	for len(p)-at >= 8 && [8]uint8(p[at:]) == [8]uint8(q[at:]) {
		at += 8
	}
	if at < len(p) && [4]uint8(p[at:]) == [4]uint8(q[at:]) {
		at += 4
	}
	return at / 4
}

// repeatedPixels is for how many pixels both lines keep their first colours, at least 1. A codec leaves a flat area flat, but
// a level off, and such a run is worked out once.
func repeatedPixels(p, q []uint8) int {
	at := 4
	for len(p)-at >= 8 && [8]uint8(p[at:]) == [8]uint8(p[at-4:]) && [8]uint8(q[at:]) == [8]uint8(q[at-4:]) {
		at += 8
	}
	return at / 4
}

// lumaScale is how many units of luma make a level.
const lumaScale = 10000

// luma is BT.709's, of the pixel as it shows over black.
func luma(pixel []uint8) int {
	r, g, b := premultiplied(pixel)
	return 2126*r + 7152*g + 722*b
}

// LumaError compares brightness alone, which chroma subsampling leaves intact. It returns the mean error in
// levels and the percent of pixels more than threshold off. No error is less than the change in alpha.
func LumaError(a, b *image.NRGBA, threshold int) (mean, percentOver float64) {
	var total, over int
	for y := range sharedSize(a, b).Y {
		for p, q, run := row(a, y), row(b, y), 0; len(p) > 0; p, q = p[4*run:], q[4*run:] {
			if run = equalPixels(p, q); run > 0 {
				continue
			}
			run = repeatedPixels(p, q)
			off := max(abs(luma(p)-luma(q)), lumaScale*abs(int(p[3])-int(q[3])))
			total += run * off
			if off > threshold*lumaScale {
				over += run
			}
		}
	}
	return ratio(total, lumaScale*area(a)), percent(over, area(a))
}
