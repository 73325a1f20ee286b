package texts

import (
	"context"
	"image"

	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/measure/picture"
)

// closeUpMarginPx is how much of a frame is kept around a text where the whole is not.
const closeUpMarginPx = 24

// keepStills gives each finding that could become evidence the picture to draw it on.
func (w *Watch) keepStills(ctx context.Context, findings []*Finding) (err error) {
	s := w.survey
	var near image.Rectangle
	for _, f := range findings {
		switch {
		case s.Picture != nil || (f.Slack >= 0 && !w.showsPasses):
		case w.history.mayShow(*f):
			if s.Picture, err = s.page.Picture(ctx); err != nil {
				return err
			}
		default:
			near = near.Union(f.Area.Inset(-closeUpMarginPx))
		}
	}
	frame := s.Picture
	if frame == nil && near.Empty() {
		return nil
	}
	if frame == nil {
		if frame, err = s.page.PictureOf(ctx, near); err != nil {
			return err
		}
	}
	stills := picture.NewStills(frame)
	for _, f := range findings {
		switch {
		case s.Picture != nil && (w.stop == nil || w.history.mayShow(*f)):
			f.Still = stills.Around(f.Area)
		case f.Area.Overlaps(frame.Rect): // a long page has too many frames to keep whole
			f.Still = partOf(frame, f.Area.Inset(-closeUpMarginPx))
		}
	}
	return nil
}

// partOf copies an area of a picture, and keeps its coordinates.
func partOf(p *image.NRGBA, area image.Rectangle) *image.NRGBA {
	area = area.Intersect(p.Rect)
	part := measure.Crop(p, area.Sub(p.Rect.Min))
	part.Rect = area
	return part
}
