package media

import (
	"fmt"
	"image"
	"slices"

	"github.com/vernier/vernier/measure/picture"
)

// strip sets out captioned frames. mark draws on a copy of each, and may add to its caption.
func strip(thumbnails []thumbnail, mark func(thumbnail, *image.NRGBA) string) *image.NRGBA {
	const columns = 6
	var cells []*image.NRGBA
	for _, g := range thumbnails {
		cell := picture.OnChecker(g.picture)
		remark := mark(g, cell)
		cells = append(cells, picture.Caption(cell, fmt.Sprintf("%.0f ms%s", g.atMS, remark)))
	}
	return picture.Grid(columns, cells...)
}

func (v *viewing) drawOverview() *image.NRGBA {
	return strip(v.overview, func(thumbnail, *image.NRGBA) string { return "" })
}

// drawBlanks shows the first blank frame even if it lies between those of the overview.
func (v *viewing) drawBlanks() *image.NRGBA {
	shown := slices.Clone(v.overview)
	if first := v.firstBlank; first != nil {
		at := slices.IndexFunc(shown, func(g thumbnail) bool { return g.atMS >= first.atMS })
		if at < 0 {
			at = len(shown) - 1
		}
		shown[at] = *first
	}
	return strip(shown, func(g thumbnail, cell *image.NRGBA) string {
		if !g.blank {
			return ""
		}
		picture.Outline(cell, cell.Rect, picture.Fault)
		return ": blank"
	})
}

// draw shows frames in a row, since a sample of them could fall in step with the flashes and hide them.
func (e flashEpisode) draw() *image.NRGBA {
	const most = 30
	return strip(e.frames[max(0, len(e.frames)-most):], func(g thumbnail, cell *image.NRGBA) string {
		picture.Outline(cell, picture.Scaled(e.Field, g.factor), picture.Reference)
		return ""
	})
}
