package visual

import (
	"context"
	"image"
	"image/color"
	"image/draw"

	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/scene"
)

// momentsMS do not depend on the page, or a slower animation would be pictured at the same points of its way.
// They are primes, so that a loop is met at a new phase each time.
var momentsMS = []float64{0, 47, 109, 211, 353, 541, 787, 1103, 1559, 2129, 2999, 4517, 7001}

// maxStripPixels bounds a strip. The moments that do not fit are left out, and counted.
const maxStripPixels = 24_000_000

// strip is the moments of a page's motion: the first whole, and of each other only what differs from that.
type strip struct {
	first   *image.NRGBA
	patches []*image.NRGBA // in the coordinates of first
	// moving marks the rows in which anything moved, and across holds the columns.
	moving  []bool
	across  image.Rectangle
	leftOut int
	// outlasts says that the page's motion goes on after the last moment.
	outlasts bool
}

// film pictures the page at each moment until its motion has ended, or has been once round its loop.
func (p photographer) film(ctx context.Context, page scene.Page) (*strip, error) {
	s := &strip{outlasts: true}
	for _, atMS := range momentsMS {
		if err := page.Seek(ctx, atMS); err != nil {
			return nil, err
		}
		if _, err := page.Inspect(ctx, recordScript, "noteMoment", atMS); err != nil {
			return nil, err
		}
		moment, _, err := p.shoot(ctx, page)
		if err != nil {
			return nil, err
		}
		s.add(moment)
		motion, err := page.Motion(ctx)
		if err != nil {
			return nil, err
		}
		if motion.SettleMS <= atMS && motion.LoopMS <= atMS && (!motion.Undeclared || atMS >= scriptedMS-1) {
			s.outlasts = false
			break
		}
	}
	return s, nil
}

func (s *strip) add(moment *image.NRGBA) {
	if s.first == nil {
		s.first, s.moving = moment, make([]bool, moment.Rect.Dy())
		return
	}
	moment = scene.Center(moment, s.first.Rect.Size(), color.NRGBA{}) // a page that goes to another document has another size
	box := measure.Differ(s.first, moment, 0).Box
	for y := box.Min.Y; y < box.Max.Y; y++ {
		line := image.Rect(box.Min.X, y, box.Max.X, y+1)
		s.moving[y] = s.moving[y] || measure.Differ(measure.Crop(s.first, line), measure.Crop(moment, line), 0).Pixels > 0
	}
	patch := measure.Crop(moment, box)
	patch.Rect = box
	s.patches, s.across = append(s.patches, patch), s.across.Union(box)
}

// picture stacks the moments, each with only the rows that moved and with a rule below it.
func (s *strip) picture() *image.NRGBA {
	const rulePx, stillSide = 4, 8
	var rows []int
	for y, moves := range s.moving {
		if moves {
			rows = append(rows, y)
		}
	}
	width, height := max(s.across.Dx(), stillSide), len(rows)+rulePx
	moments := append([]*image.NRGBA{{}}, s.patches...)
	if len(rows) == 0 {
		moments, height = moments[:1], stillSide
	}
	fit := min(len(moments), max(2, maxStripPixels/(width*height)))
	s.leftOut = len(moments) - fit
	out := image.NewNRGBA(image.Rect(0, 0, width, fit*height))
	picture.Fill(out, out.Rect, color.NRGBA{R: 128, G: 128, B: 128, A: 255})
	for i := range fit {
		patch := moments[i*len(moments)/fit]
		for n, y := range rows {
			line, from := image.Rect(0, 0, s.across.Dx(), 1).Add(image.Pt(0, i*height+n)), image.Pt(s.across.Min.X, y)
			draw.Draw(out, line, s.first, from, draw.Src)
			draw.Draw(out, line, patch, from, draw.Src)
		}
	}
	return out
}

// gaps is known once the picture has been made.
func (s *strip) gaps() check.Gaps {
	gaps := check.Gaps{}.Plus(check.Gap{Count: s.leftOut, What: "moment(s) that do not fit in a strip"})
	if s.outlasts {
		gaps = gaps.Plus(check.Gap{Count: 1, What: "state(s) after the first 7 s"})
	}
	return gaps
}
