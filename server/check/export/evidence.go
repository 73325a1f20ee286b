package export

import (
	"fmt"
	"image"

	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/check"
)

const panelSide = 480 // px

// marker draws on the two panels, which are scaled by factor.
type marker func(left, right *image.NRGBA, factor float64)

// triptych sets two pictures and their difference side by side. mark may be nil.
func triptych(leftName string, left *image.NRGBA, rightName string, right *image.NRGBA, levels int, mark marker) check.Drawing {
	return func() *image.NRGBA {
		panel := func(p *image.NRGBA) (*image.NRGBA, float64) {
			small, factor := picture.Fit(p, panelSide, panelSide)
			return picture.OnChecker(small), factor
		}
		a, factor := panel(left)
		b, _ := panel(right)
		difference, _ := panel(picture.Highlight(left, right, levels))
		if mark != nil {
			mark(a, b, factor)
		}
		return picture.Row(
			picture.Caption(a, leftName), picture.Caption(b, rightName),
			picture.Caption(difference, fmt.Sprintf("over %d levels apart", levels)),
		)
	}
}

func (p pair) differences(levels int) check.Drawing {
	return triptych("screen", p.screen, "file", p.file, levels, nil)
}

func (p pair) boxes(screen, file image.Rectangle) check.Drawing {
	return triptych("screen", p.screen, "file (blue: the screen's box)", p.file, plainInk, func(left, right *image.NRGBA, factor float64) {
		picture.Outline(left, picture.Scaled(screen, factor), picture.Reference)
		picture.Outline(right, picture.Scaled(screen, factor), picture.Reference)
		picture.Outline(right, picture.Scaled(file, factor), picture.Fault)
	})
}

func (p pair) colors(found measure.ColorError) check.Drawing {
	const levels = 3 // about the least that fails a mean of 1.5
	return triptych("screen: "+css(found.Want), p.screen, "file: "+css(found.Got), p.file, levels, func(left, right *image.NRGBA, factor float64) {
		at := picture.Scaled(image.Rectangle{Min: found.At, Max: found.At.Add(image.Pt(1, 1))}, factor).Inset(-8)
		picture.Outline(left, at, picture.Reference)
		picture.Outline(right, at, picture.Fault)
	})
}
