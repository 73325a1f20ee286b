package measure

import (
	"image"
	"image/color"
)

const (
	changeBlock = 8 // px
	// edgeDiscount is the part of an edge's contrast by which a codec at a low rate may stain the blocks beside it.
	edgeDiscount = 5
)

// ChangeMeter tells a picture that moves from one that a codec only redraws a little differently.
type ChangeMeter struct {
	first     *image.NRGBA // a pixel for each block
	discounts []int        // in levels, for each block
}

// NewChangeMeter measures against a film's first frame.
func NewChangeMeter(first *image.NRGBA) *ChangeMeter {
	m := &ChangeMeter{first: blockMeans(first)}
	for y := range m.first.Rect.Dy() {
		for x := range m.first.Rect.Dx() {
			around, contrast := image.Rect(x-1, y-1, x+2, y+2).Intersect(m.first.Rect), 0
			for v := around.Min.Y; v < around.Max.Y; v++ {
				for u := around.Min.X; u < around.Max.X; u++ {
					contrast = max(contrast, levelsApart(row(m.first, y)[4*x:], row(m.first, v)[4*u:]))
				}
			}
			m.discounts = append(m.discounts, contrast/edgeDiscount)
		}
	}
	return m
}

// Of gives the most levels by which the mean of any square of 8 px differs from the first frame's, less a fifth
// of that square's contrast with its neighbours there.
func (m *ChangeMeter) Of(frame *image.NRGBA) (levels int) {
	return m.Within(frame, []image.Rectangle{{Max: frame.Rect.Size()}})
}

// Within is Of for only the squares that these boxes touch.
func (m *ChangeMeter) Within(frame *image.NRGBA, boxes []image.Rectangle) (levels int) {
	sharedSize(m.first, &image.NRGBA{Rect: blocksIn(image.Rectangle{Max: frame.Rect.Size()})})
	for _, box := range boxes {
		blocks := blocksIn(box).Intersect(m.first.Rect)
		for y := blocks.Min.Y; y < blocks.Max.Y; y++ {
			for x := blocks.Min.X; x < blocks.Max.X; x++ {
				i, now := y*m.first.Rect.Dx()+x, blockMean(frame, x, y)
				levels = max(levels, levelsApart(m.first.Pix[4*i:], []uint8{now.R, now.G, now.B, now.A})-m.discounts[i])
			}
		}
	}
	return levels
}

// blocksIn gives the blocks that a box of pixels touches.
func blocksIn(box image.Rectangle) image.Rectangle {
	return image.Rectangle{Min: box.Min.Div(changeBlock), Max: box.Max.Add(image.Pt(changeBlock-1, changeBlock-1)).Div(changeBlock)}
}

// levelsApart is the worst channel's error, as Differ counts it.
func levelsApart(p, q []uint8) int {
	pr, pg, pb := premultiplied(p)
	qr, qg, qb := premultiplied(q)
	return max(abs(pr-qr), abs(pg-qg), abs(pb-qb), abs(int(p[3])-int(q[3])))
}

// blockMeans gives a pixel for each block. Those at the right and the bottom may be smaller.
func blockMeans(p *image.NRGBA) *image.NRGBA {
	out := image.NewNRGBA(blocksIn(image.Rectangle{Max: p.Rect.Size()}))
	for y := range out.Rect.Dy() {
		for x := range out.Rect.Dx() {
			out.SetNRGBA(x, y, blockMean(p, x, y))
		}
	}
	return out
}

// blockMean is the Mean of the block in a column and a line of them. A whole opaque one is summed by words, in lanes of 16 bits.
func blockMean(p *image.NRGBA, column, line int) color.NRGBA {
	const lanes, pixels = 0x00ff00ff_00ff00ff, changeBlock * changeBlock
	left, top := column*changeBlock, line*changeBlock
	block := &image.NRGBA{Pix: p.Pix[top*p.Stride+4*left:], Stride: p.Stride}
	block.Rect.Max = image.Pt(min(changeBlock, p.Rect.Dx()-left), min(changeBlock, p.Rect.Dy()-top))
	if area(block) != pixels {
		return Mean(block)
	}
	var redBlue, greenAlpha uint64
	for y := range changeBlock {
		a, b, c, d := words(block.Pix[y*block.Stride:])
		redBlue += a&lanes + b&lanes + c&lanes + d&lanes
		greenAlpha += a>>8&lanes + b>>8&lanes + c>>8&lanes + d>>8&lanes
	}
	redBlue, greenAlpha = redBlue+redBlue>>32, greenAlpha+greenAlpha>>32
	if uint16(greenAlpha>>16) != 255*pixels {
		return Mean(block)
	}
	level := func(sum uint64) uint8 { return uint8((uint16(sum) + pixels/2) / pixels) }
	return color.NRGBA{R: level(redBlue), G: level(greenAlpha), B: level(redBlue >> 16), A: 255}
}
