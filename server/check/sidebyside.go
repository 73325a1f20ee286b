package check

import (
	"image"

	"github.com/vernier/vernier/measure/picture"
)

// SideBySide draws two pictures under their names and, if they have one size, where they differ by over threshold levels.
func SideBySide(nameA string, a *image.NRGBA, nameB string, b *image.NRGBA, threshold int) Drawing {
	const side = 480 // px
	panel := func(p *image.NRGBA, name string) *image.NRGBA {
		small, _ := picture.Fit(p, side, side)
		return picture.Caption(picture.OnChecker(small), name)
	}
	return func() *image.NRGBA {
		panels := []*image.NRGBA{panel(a, nameA), panel(b, nameB)}
		if a.Rect.Size() == b.Rect.Size() {
			panels = append(panels, panel(picture.Highlight(a, b, threshold), "where they differ"))
		}
		return picture.Row(panels...)
	}
}
