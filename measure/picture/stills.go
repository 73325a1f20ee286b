package picture

import (
	"image"

	"golang.org/x/image/draw"

	"github.com/vernier/vernier/measure"
)

// In px.
const (
	stillWidth, stillHeight = 1280, 800
	stillMargin             = 120
)

// Stills cuts a frame into parts that are small enough to keep, and to read as evidence: a full page is neither.
type Stills struct {
	frame *image.NRGBA
	parts map[image.Point]*image.NRGBA
}

// NewStills takes a frame with its origin at 0,0.
func NewStills(frame *image.NRGBA) Stills {
	return Stills{frame: frame, parts: map[image.Point]*image.NRGBA{}}
}

// Around gives the part that holds the start of a box. It keeps the frame's coordinates, and is shared.
func (s Stills) Around(box image.Rectangle) *image.NRGBA {
	corner := box.Intersect(s.frame.Rect).Min
	corner = image.Pt(corner.X/stillWidth*stillWidth, corner.Y/stillHeight*stillHeight)
	area := image.Rect(0, 0, stillWidth, stillHeight).Add(corner).Inset(-stillMargin).Intersect(s.frame.Rect)
	if area == s.frame.Rect {
		return s.frame
	}
	if s.parts[corner] == nil {
		s.parts[corner] = measure.Crop(s.frame, area)
		s.parts[corner].Rect = area
	}
	return s.parts[corner]
}

// Magnify gives a box of a picture, in that picture's coordinates, as large as whole pixels fit in width by height.
func Magnify(p *image.NRGBA, box image.Rectangle, width, height int) *image.NRGBA {
	box = box.Intersect(p.Rect)
	factor := max(1, min(width/max(box.Dx(), 1), height/max(box.Dy(), 1)))
	out := image.NewNRGBA(image.Rectangle{Max: box.Size().Mul(factor)})
	draw.NearestNeighbor.Scale(out, out.Rect, p, box, draw.Src, nil)
	return out
}
