package check

import (
	"image"

	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/measure/picture"
)

// SideBySide draws two pictures under their names and where they differ by over threshold levels.
func SideBySide(nameA string, a *image.NRGBA, nameB string, b *image.NRGBA, threshold int) Drawing {
	const side = 480 // px
	panel := func(p *image.NRGBA, name string) *image.NRGBA {
		small, _ := picture.Fit(p, side, side)
		return picture.Caption(picture.OnChecker(small), name)
	}
	return func() *image.NRGBA {
		alignedA, alignedB := measure.OneSize(a, b, threshold)
		return picture.Row(panel(a, nameA), panel(b, nameB), panel(picture.Highlight(alignedA, alignedB, threshold), "where they differ"))
	}
}
