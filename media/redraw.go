package media

import (
	"bytes"
	"image"

	"github.com/asticode/go-astiav"
)

// Frames are compared in tiles of this many px. Both are multiples of a codec's blocks.
const tileWidth, tileHeight = 32, 16

// plane is one array of a frame's samples.
type plane struct {
	index, sampleBytes int
	chroma             bool // half as wide and tall, and blended with the samples around
}

// planesOf is for RGBA, and for shapes that are is420.
func planesOf(format astiav.PixelFormat) []plane {
	if format == astiav.PixelFormatRgba {
		return []plane{{sampleBytes: 4}}
	}
	size := (bitsOf420[format] + 7) / 8
	planes := []plane{{0, size, false}, {1, size, true}, {2, size, true}}
	if format == astiav.PixelFormatYuva420P {
		planes = append(planes, plane{3, size, false})
	}
	return planes
}

// changedBoxes holds every pixel that can differ between two frames of one shape, in boxes that do not overlap.
func changedBoxes(before, now *astiav.Frame) (boxes []image.Rectangle) {
	whole, planes := image.Rect(0, 0, now.Width(), now.Height()), planesOf(now.PixelFormat())
	changed := make([]bool, (whole.Dx()+tileWidth-1)/tileWidth)
	for top := 0; top < whole.Dy(); top += tileHeight {
		band := image.Rect(0, top, whole.Dx(), top+tileHeight).Intersect(whole)
		clear(changed)
		for _, p := range planes {
			p.markChanges(changed, before, now, band)
		}
		for tile := range changed {
			box := image.Rect(tile*tileWidth, top, (tile+1)*tileWidth, band.Max.Y).Intersect(whole)
			switch {
			case !changed[tile]:
			case tile > 0 && changed[tile-1]:
				boxes[len(boxes)-1].Max.X = box.Max.X
			default:
				boxes = append(boxes, box)
			}
		}
	}
	return boxes
}

// markChanges marks the tiles of a band whose pixels depend on a sample of this plane that has changed.
func (p plane) markChanges(changed []bool, before, now *astiav.Frame, band image.Rectangle) {
	top, bottom, length, step, reach := band.Min.Y, band.Max.Y, band.Dx(), tileWidth, 0
	if p.chroma {
		top, bottom, length, step, reach = max(top/2-1, 0), min((bottom+1)/2+1, (now.Height()+1)/2), (length+1)/2, step/2, 1
	}
	length, step, reach = length*p.sampleBytes, step*p.sampleBytes, reach*p.sampleBytes
	for y := top; y < bottom; y++ {
		was, is := planeRow(before, p.index, y, length), planeRow(now, p.index, y, length)
		same := func(first, end int) bool {
			from, to := max(first*step-reach, 0), min(end*step+reach, length)
			return bytes.Equal(was[from:to], is[from:to])
		}
		// Most rows add nothing to the marks of those above, so each run of unmarked tiles is first compared in one go.
		for first, end := 0, 0; first < len(changed); first = end + 1 {
			for end = first; end < len(changed) && !changed[end]; {
				end++
			}
			if first == end || same(first, end) {
				continue
			}
			for tile := first; tile < end; tile++ {
				changed[tile] = !same(tile, tile+1)
			}
		}
	}
}

// copyBoxes copies parts of an RGBA picture, whose whole rows row gives, to one of the same size with no gap between rows.
func copyBoxes(to []byte, row func(y int) []byte, boxes []image.Rectangle) {
	for _, box := range boxes {
		for y := box.Min.Y; y < box.Max.Y; y++ {
			from := row(y)
			copy(to[y*len(from)+4*box.Min.X:], from[4*box.Min.X:4*box.Max.X])
		}
	}
}
