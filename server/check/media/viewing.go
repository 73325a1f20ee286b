package media

import (
	"context"
	"errors"
	"image"
	"image/color"
	"io"

	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/scene"
)

const (
	thumbnailSide = 240 // px
	stripFrames   = 12
)

// thumbnail is a frame, shrunk.
type thumbnail struct {
	atMS    float64
	picture *image.NRGBA
	factor  float64
	blank   bool
}

// meter counts flashes with a colour behind the film.
type meter struct {
	*measure.FlashMeter
	behind color.NRGBA
}

// viewing is what the frames have shown so far, in memory that does not grow with their number.
type viewing struct {
	header scene.Header

	frames, blanks int
	firstBlank     *thumbnail
	overview       []thumbnail // spread evenly over the film
	changes        *measure.ChangeMeter
	change         int // the most so far, in levels
	changeAtMS     float64

	meters     []meter
	lastSecond []thumbnail
	// broad and all are as measure.FlashMeter.Worst has them.
	broad, all flashEpisode
}

// flashEpisode is some flashing, with the second that leads up to it.
type flashEpisode struct {
	measure.Flashing
	frames []thumbnail
}

// newViewing counts the flashes of a transparent film over both black and white, which show wherever the
// background asked for lets them.
func newViewing(header scene.Header, flashes bool) *viewing {
	v := &viewing{header: header}
	if !flashes || header.Still {
		return v
	}
	v.meters = []meter{{measure.NewFlashMeter(header.Size), color.NRGBA{A: 255}}}
	if header.Alpha {
		v.meters = append(v.meters, meter{measure.NewFlashMeter(header.Size), color.NRGBA{R: 255, G: 255, B: 255, A: 255}})
	}
	return v
}

// decodedFrame is a picture of the film, with what can be told from it alone.
type decodedFrame struct {
	thumbnail
	shown   *image.NRGBA      // good only while it is being taken
	changed []image.Rectangle // outside these, it is the same as the frame before
}

// smoothThumbnail is for the few frames that are looked at for their detail.
func (f decodedFrame) smoothThumbnail() thumbnail {
	f.picture, _ = picture.Thumbnail(f.shown, thumbnailSide, thumbnailSide)
	return f.thumbnail
}

// play takes each frame where it was drawn. The decoder works ahead meanwhile, on threads of its own.
func (v *viewing) play(ctx context.Context, clip scene.Follower, take func(decodedFrame) (more bool)) error {
	now, err := v.fetch(ctx, clip, thumbnail{})
	for err == nil && take(now) {
		now, err = v.fetch(ctx, clip, now.thumbnail)
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (v *viewing) fetch(ctx context.Context, clip scene.Follower, last thumbnail) (f decodedFrame, err error) {
	if f.atMS, f.changed, err = clip.Follow(ctx); err != nil {
		return f, err
	}
	if f.shown, err = clip.Picture(ctx); err != nil {
		return f, err
	}
	if last.picture == nil {
		f.picture, f.factor = picture.Thumbnail(f.shown, thumbnailSide, thumbnailSide)
	} else {
		f.picture, f.factor = picture.NextThumbnail(last.picture, f.shown, f.changed), last.factor
	}
	f.blank, err = v.isBlank(ctx, clip, f.shown)
	return f, err
}

func (v *viewing) isBlank(ctx context.Context, clip scene.Clip, shown *image.NRGBA) (bool, error) {
	if !v.header.Alpha {
		return measure.Blank(shown), nil
	}
	ink, err := clip.Ink(ctx)
	return err == nil && measure.InkOf(ink).Painted == 0, err
}

func (v *viewing) see(f decodedFrame) {
	if f.blank {
		v.blanks++
		if v.firstBlank == nil {
			v.firstBlank = new(f.smoothThumbnail())
		}
	}
	if len(v.overview) < stripFrames && v.frames*stripFrames >= len(v.overview)*v.header.Frames {
		v.overview = append(v.overview, f.smoothThumbnail())
	}
	v.frames++
	if v.changes == nil {
		v.changes = measure.NewChangeMeter(f.shown)
	} else if change := v.changes.Within(f.shown, f.changed); change > v.change {
		v.change, v.changeAtMS = change, f.atMS
	}
	v.count(f)
}

func (v *viewing) count(f decodedFrame) {
	const mostKept = 240 // frames; a damaged file can give all of them one time
	v.lastSecond = append(v.lastSecond, f.thumbnail)
	for f.atMS-v.lastSecond[0].atMS > 1000 || len(v.lastSecond) > mostKept {
		v.lastSecond = v.lastSecond[1:]
	}
	for _, meter := range v.meters {
		if !v.header.Alpha {
			meter.AddChanged(f.shown, f.changed, f.atMS)
		} else {
			meter.AddChanged(measure.Over(f.shown, meter.behind), f.changed, f.atMS)
		}
		broad, all := meter.Worst()
		if broad.PerSecond > v.broad.PerSecond {
			v.broad = flashEpisode{broad, v.lastSecond}
		}
		if all.PerSecond > v.all.PerSecond {
			v.all = flashEpisode{all, v.lastSecond}
		}
	}
}
