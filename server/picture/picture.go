// Package picture forwards to measure/picture, so that code that imports this path still builds. It is not meant for users.
package picture

import (
	"image"
	"image/color"

	"github.com/vernier/vernier/measure/picture"
)

// The colours of evidence.
var (
	Fault     = picture.Fault
	Allowed   = picture.Allowed
	Reference = picture.Reference
)

// Stills is [picture.Stills].
type Stills picture.Stills

// Around is [picture.Stills.Around].
func (s Stills) Around(box image.Rectangle) *image.NRGBA { return picture.Stills(s).Around(box) }

// Row is [picture.Row].
func Row(pictures ...*image.NRGBA) *image.NRGBA { return picture.Row(pictures...) }

// Grid is [picture.Grid].
func Grid(columns int, pictures ...*image.NRGBA) *image.NRGBA {
	return picture.Grid(columns, pictures...)
}

// Caption is [picture.Caption].
func Caption(p *image.NRGBA, text string) *image.NRGBA { return picture.Caption(p, text) }

// Translucent is [picture.Translucent].
func Translucent(c color.NRGBA, alpha uint8) color.NRGBA { return picture.Translucent(c, alpha) }

// Fill is [picture.Fill].
func Fill(p *image.NRGBA, box image.Rectangle, c color.NRGBA) { picture.Fill(p, box, c) }

// Band is [picture.Band].
func Band(p *image.NRGBA, outer, inner image.Rectangle, c color.NRGBA) {
	picture.Band(p, outer, inner, c)
}

// Outline is [picture.Outline].
func Outline(p *image.NRGBA, box image.Rectangle, c color.NRGBA) { picture.Outline(p, box, c) }

// Cross is [picture.Cross].
func Cross(p *image.NRGBA, at image.Point, c color.NRGBA) { picture.Cross(p, at, c) }

// OnChecker is [picture.OnChecker].
func OnChecker(p *image.NRGBA) *image.NRGBA { return picture.OnChecker(p) }

// Fit is [picture.Fit].
func Fit(p *image.NRGBA, width, height int) (*image.NRGBA, float64) {
	return picture.Fit(p, width, height)
}

// Thumbnail is [picture.Thumbnail].
func Thumbnail(p *image.NRGBA, width, height int) (*image.NRGBA, float64) {
	return picture.Thumbnail(p, width, height)
}

// Scaled is [picture.Scaled].
func Scaled(box image.Rectangle, factor float64) image.Rectangle { return picture.Scaled(box, factor) }

// Highlight is [picture.Highlight].
func Highlight(a, b *image.NRGBA, threshold int) *image.NRGBA {
	return picture.Highlight(a, b, threshold)
}

// PNG is [picture.PNG].
func PNG(p *image.NRGBA) []byte { return picture.PNG(p) }

// NewStills is [picture.NewStills].
func NewStills(frame *image.NRGBA) Stills { return Stills(picture.NewStills(frame)) }

// Magnify is [picture.Magnify].
func Magnify(p *image.NRGBA, box image.Rectangle, width, height int) *image.NRGBA {
	return picture.Magnify(p, box, width, height)
}
