package export

import (
	"bytes"
	"image"

	"github.com/vernier/vernier/measure"
)

// inkFollowing finds a screen's ink without a second picture, or gives nil. The rules ask only where the ink is. That is plain
// if the screen is as before, or if the moment before was keyed and the screen still has that one colour all round.
// Where ink filled the screen it is taken to go on doing so, which can only give the rules more to compare.
func inkFollowing(before pair, screen *image.NRGBA) (ink *image.NRGBA, keyed bool) {
	switch {
	case before.screen == nil || before.screen.Rect != screen.Rect:
		return nil, false
	case bytes.Equal(before.screen.Pix, screen.Pix), measure.Opaque(before.ink) && measure.Opaque(screen):
		return before.ink, before.keyed
	case before.keyed && borderIs(screen, [4]uint8(before.screen.Pix)):
		return exactKey(screen), true
	}
	return nil, false
}

// exactKey takes for ink every pixel that is not exactly like the first. measure.KeyOut would lose faint ink.
func exactKey(screen *image.NRGBA) *image.NRGBA {
	ink, backdrop := image.NewNRGBA(screen.Rect), [4]uint8(screen.Pix)
	for at := 0; at < len(screen.Pix); at += 4 {
		if [4]uint8(screen.Pix[at:]) != backdrop {
			ink.Pix[at+3] = 255
		}
	}
	return ink
}

// canBeKeyed says that exactKey tells the rules what the real ink does: the backdrop has one colour, and the same flat
// areas are examined, give or take a fiftieth. Ink of the backdrop's own colour, or a wide glow, makes them differ.
func canBeKeyed(screen, ink *image.NRGBA) bool {
	backdrop := [4]uint8(screen.Pix)
	if !borderIs(screen, backdrop) {
		return false
	}
	for at := 0; at < len(screen.Pix); at += 4 {
		if ink.Pix[at+3] == 0 && [4]uint8(screen.Pix[at:]) != backdrop {
			return false
		}
	}
	examined := func(ink *image.NRGBA) int { return measure.FlatColorError(screen, screen, ink).Examined }
	want := examined(ink)
	return 50*distance(examined(exactKey(screen)), want) <= float64(want)
}

func borderIs(p *image.NRGBA, color [4]uint8) bool {
	size := p.Rect.Size()
	for y := range size.Y {
		step := max(size.X-1, 1)
		if y == 0 || y == size.Y-1 {
			step = 1
		}
		for x := 0; x < size.X; x += step {
			if [4]uint8(p.Pix[y*p.Stride+4*x:]) != color {
				return false
			}
		}
	}
	return true
}
