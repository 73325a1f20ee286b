package page

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"
	"slices"
	"sync"

	"github.com/vernier/vernier/media"
)

// piece is a screenshot, the part of it that shows the canvas, and where on the canvas that part goes.
type piece struct {
	png  []byte
	from image.Rectangle
	to   image.Point
}

// shot is a scene.Shot: pieces of a canvas, the later over the earlier.
type shot struct {
	size    image.Point
	pieces  []piece
	picture func() (*image.NRGBA, error)
}

func newShot(size image.Point, pieces []piece) *shot {
	s := &shot{size: size, pieces: pieces}
	s.picture = sync.OnceValues(s.assemble)
	return s
}

func (s *shot) Picture() (*image.NRGBA, error) { return s.picture() }

func (s *shot) PNG() []byte {
	if len(s.pieces) != 1 {
		return nil
	}
	only := s.pieces[0]
	size, err := png.DecodeConfig(bytes.NewReader(only.png))
	if whole := image.Rect(0, 0, size.Width, size.Height); err != nil || whole != only.from || whole.Size() != s.size {
		return nil
	}
	return only.png
}

func (s *shot) sameAs(other *shot) bool {
	return other != nil && s.size == other.size && slices.EqualFunc(s.pieces, other.pieces, func(a, b piece) bool {
		return a.from == b.from && a.to == b.to && bytes.Equal(a.png, b.png)
	})
}

func (s *shot) assemble() (*image.NRGBA, error) {
	if whole := s.PNG(); whole != nil {
		return media.DecodePNG(whole)
	}
	canvas := image.NewNRGBA(image.Rectangle{Max: s.size})
	for _, part := range s.pieces {
		screenshot, err := media.DecodePNG(part.png)
		if err != nil {
			return nil, err
		}
		part.paste(canvas, screenshot)
	}
	return canvas, nil
}

// paste allows for a screenshot that rounding at a fractional scale has left a pixel short.
func (p piece) paste(canvas, screenshot *image.NRGBA) {
	shift := p.to.Sub(p.from.Min)
	wanted := p.from.Add(shift).Intersect(canvas.Rect)
	shared := wanted.Intersect(screenshot.Rect.Add(shift))
	if shared != wanted {
		corner := screenshot.NRGBAAt(screenshot.Rect.Max.X-1, screenshot.Rect.Max.Y-1)
		draw.Draw(canvas, wanted, image.NewUniform(corner), image.Point{}, draw.Src)
	}
	for y := shared.Min.Y; y < shared.Max.Y; y++ {
		copy(canvas.Pix[canvas.PixOffset(shared.Min.X, y):][:shared.Dx()*4], screenshot.Pix[screenshot.PixOffset(shared.Min.X-shift.X, y-shift.Y):])
	}
}
