package measure

import (
	"image"
	"slices"
)

const (
	solidAlpha    = 128 // solid ink has at least this alpha
	faintAlpha    = 24  // all ink has more than this
	backdropLevel = 28  // in an opaque picture, ink is more than this far from the backdrop
)

// Ink says where a layer is painted. An empty rectangle means that there is no such ink.
type Ink struct {
	Solid   image.Rectangle // holds every pixel with alpha of 128 or more
	All     image.Rectangle // holds every pixel with alpha over 24
	Painted int             // pixels with alpha over 24
	Size    image.Point     // of the layer
}

// InkOf measures a layer whose backdrop is transparent.
func InkOf(layer *image.NRGBA) Ink {
	ink := Ink{Size: layer.Rect.Size()}
	for y := range ink.Size.Y {
		var solid, all span
		line, painted := row(layer, y), 0
		for i := 3; i < len(line); {
			i += clearBytes(line[i-3:])
			for end := min(i+4*blockBytes, len(line)); i < end; i += 4 {
				if alpha := line[i]; alpha > faintAlpha {
					painted++
					all.mark(i >> 2)
					if alpha >= solidAlpha {
						solid.mark(i >> 2)
					}
				}
			}
		}
		ink.Painted += painted
		ink.Solid = ink.Solid.Union(solid.box(y))
		ink.All = ink.All.Union(all.box(y))
	}
	return ink
}

// PaintedPercent is the share of the layer that has any ink.
func (ink Ink) PaintedPercent() float64 { return percent(ink.Painted, ink.Size.X*ink.Size.Y) }

// KeyOut returns the ink layer of an opaque picture: the same colours, with alpha 255 where a channel
// is more than 28 levels from the median colour of the border, and 0 elsewhere.
func KeyOut(picture *image.NRGBA) *image.NRGBA {
	layer := Crop(picture, image.Rectangle{Max: picture.Rect.Size()})
	if layer.Rect.Empty() {
		return layer
	}
	key := keyOf(layer)
	for pix := layer.Pix; len(pix) >= 4; pix = pix[4:] {
		pix[3] = key.alpha(pix)
	}
	return layer
}

// Blank reports whether KeyOut would find no ink in an opaque picture. It stops at the first that it finds.
func Blank(picture *image.NRGBA) bool {
	key := keyOf(picture)
	for y := range picture.Rect.Dy() {
		for line := row(picture, y); len(line) >= 4; line = line[4:] {
			if key.alpha(line) != 0 {
				return false
			}
		}
	}
	return true
}

// key holds, for each level of each colour channel, 255 if it is far enough from the backdrop to be ink.
type key [3][256]uint8

func keyOf(picture *image.NRGBA) (k key) {
	for c, backdrop := range borderMedian(picture) {
		for level := range 256 {
			if abs(level-int(backdrop)) > backdropLevel {
				k[c][level] = 255
			}
		}
	}
	return k
}

func (k *key) alpha(pixel []uint8) uint8 { return k[0][pixel[0]] | k[1][pixel[1]] | k[2][pixel[2]] }

// borderMedian returns the median of each colour channel over the outermost pixels.
func borderMedian(p *image.NRGBA) (median [3]uint8) {
	size := p.Rect.Size()
	var counts [3][256]int
	pixels := 0
	for y := range size.Y {
		line, step := row(p, y), max(size.X-1, 1)
		if y == 0 || y == size.Y-1 {
			step = 1
		}
		for x := 0; x < size.X; x += step {
			pixels++
			for c := range counts {
				counts[c][line[4*x+c]]++
			}
		}
	}
	for c := range median {
		for upTo := counts[c][0]; upTo <= pixels/2 && median[c] < 255; upTo += counts[c][median[c]] {
			median[c]++
		}
	}
	return median
}

// TrimmedBox returns the box of all ink less any hairline tail, which a codec may keep or lose. A tail is
// the outermost rows or columns that hold 2 px of ink at most (more above 1080p) and, between
// them, no more than a twentieth of all ink, so that a drawing made of hairlines keeps its box.
func TrimmedBox(layer *image.NRGBA) image.Rectangle {
	size := layer.Rect.Size()
	columns, rows := make([]int, size.X), make([]int, size.Y)
	for y := range rows {
		line := row(layer, y)
		for x := clearBytes(line) / 4; x < size.X; x++ {
			if line[4*x+3] > faintAlpha {
				columns[x]++
				rows[y]++
			}
		}
	}
	return trimmed(columns, rows)
}

// trimmed is TrimmedBox from the pixels of ink in each column and each row, which it leaves reversed.
func trimmed(columns, rows []int) image.Rectangle {
	size, painted := image.Pt(len(columns), len(rows)), 0
	for _, count := range rows {
		painted += count
	}
	if painted == 0 {
		return image.Rectangle{}
	}
	hairline := max(2, min(size.X, size.Y)/500)
	tail := func(counts []int) (length int) {
		for spare := painted / 20; counts[length] <= min(hairline, spare); length++ {
			spare -= counts[length]
		}
		return length
	}
	left, top := tail(columns), tail(rows)
	slices.Reverse(columns)
	slices.Reverse(rows)
	return image.Rect(left, top, size.X-tail(columns), size.Y-tail(rows))
}
