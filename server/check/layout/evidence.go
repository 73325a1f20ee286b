package layout

import (
	"image"

	"github.com/vernier/vernier/measure/picture"
)

// In px.
const (
	closeUpHeight = 220
	closeUpMargin = 12
)

// show outlines an area in its frame, and sets a close-up of it below.
func show(still *image.NRGBA, area image.Rectangle, fault bool) *image.NRGBA {
	closeUp := picture.Magnify(still, area.Inset(-closeUpMargin), still.Rect.Dx(), closeUpHeight)
	mark := picture.Reference
	if fault {
		mark = picture.Fault
	}
	picture.Outline(still, area.Inset(-2), mark)
	return picture.Grid(1, still, closeUp)
}

func unmarked(still *image.NRGBA) *image.NRGBA { return still }
