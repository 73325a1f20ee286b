package output

import (
	"cmp"
	"context"
	"image"
	"math"
	"os"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/media"
	"github.com/vernier/vernier/server/scene"
)

// side is one of the two scenes of a comparison.
type side struct {
	api.Moment
	name   string
	isPage bool

	opened   scene.Scene
	canvas   scene.Canvas
	lengthMS float64  // from AtMS on
	spooled  []string // the paths of its pictures, if they were taken beforehand
}

func sidesOf(request api.CompareRequest) [2]*side {
	return [2]*side{{name: "a", Moment: request.A}, {name: "b", Moment: request.B}}
}

// openSides makes both ready to give pictures, and says at which times, counted from each one's own start.
func openSides(ctx context.Context, job Job, a, b *side, request api.CompareRequest) ([]float64, error) {
	for _, s := range []*side{a, b} {
		isMedia, err := job.IsMedia(s.Scene)
		if err != nil {
			return nil, err
		}
		s.isPage = !isMedia
	}
	first, second := a, b
	if a.isPage && !b.isPage {
		first, second = b, a
	}
	if err := first.open(ctx, job); err != nil {
		return nil, err
	}
	if first.isPage { // a job has one page open at a time
		times, err := timesToCompare(job, request, a.lengthMS)
		if err == nil {
			err = a.spool(ctx, job, times)
		}
		if err != nil {
			return nil, err
		}
		return times, b.open(ctx, job)
	}
	if second.isPage {
		second.sizeLike(first.canvas)
	}
	if err := second.open(ctx, job); err != nil {
		return nil, err
	}
	if !second.isPage && min(a.lengthMS, b.lengthMS) > 0 && request.DurationMS == 0 && request.FPS == 0 {
		job.Note("only one moment of the two videos was compared; give fps or duration_ms to compare them throughout")
	}
	return timesToCompare(job, request, max(a.lengthMS, b.lengthMS))
}

func timesToCompare(job Job, request api.CompareRequest, lengthMS float64) ([]float64, error) {
	if request.DurationMS == 0 && request.FPS == 0 {
		return []float64{0}, nil
	}
	durationMS, fps := cmp.Or(request.DurationMS, lengthMS), cmp.Or(request.FPS, scene.DefaultFPS)
	if durationMS <= 0 {
		return nil, invalid("the scenes declare no animation from at_ms on, so videos of them have no length; give duration_ms, or leave out fps")
	}
	if err := scene.ValidateFilm("", "", durationMS, fps, job.Limits()); err != nil {
		return nil, err
	}
	return spaced(0, scene.FrameCount(durationMS, fps), fps), nil
}

// sizeLike gives a page whose size is left open that of the file it is held against.
func (s *side) sizeLike(file scene.Canvas) {
	if s.View.Width != 0 || s.View.Height != 0 || s.View.Device != "" || scene.FollowsPage(s.Scene) {
		return
	}
	factor := file.Scale / cmp.Or(s.View.Scale, 1)
	s.View.Width, s.View.Height = int(math.Round(file.Width*factor)), int(math.Round(file.Height*factor))
}

func (s *side) open(ctx context.Context, job Job) error {
	opened, err := job.Open(ctx, s.Scene)
	if err != nil {
		return within(s.name, err)
	}
	s.opened, s.canvas = opened, opened.Canvas()
	motion, err := opened.Motion(ctx)
	if s.lengthMS = motion.LoopMS; !s.isPage {
		s.lengthMS -= s.AtMS
	}
	return within(s.name, err)
}

// spool takes every picture now, keeps them on disk and closes the scene.
func (s *side) spool(ctx context.Context, job Job, times []float64) error {
	defer s.close()
	for i, atMS := range times {
		picture, err := s.picture(ctx, i, atMS)
		if err != nil {
			return err
		}
		path := job.Scratch(".png")
		if err := writeFile(path, func(file *os.File) error { return media.EncodeStill(file, picture, media.PNG, 0) }); err != nil {
			return err
		}
		s.spooled = append(s.spooled, path)
		job.Progress(i+1, 2*len(times))
	}
	return noteFlaws(ctx, s.opened)
}

func (s *side) picture(ctx context.Context, index int, atMS float64) (*image.NRGBA, error) {
	if s.opened != nil {
		// Or a GIF of 30 fps would show every third frame late, and differ from the very film it was made from.
		if file, ok := s.opened.(interface{ RoundingMS() float64 }); ok && index > 0 {
			atMS += file.RoundingMS()
		}
		picture, err := pictureAt(ctx, s.opened, s.AtMS+atMS)
		return picture, within(s.name, err)
	}
	data, err := os.ReadFile(s.spooled[index])
	if err != nil {
		return nil, err
	}
	return media.DecodePNG(data)
}

func (s *side) close() {
	if s.opened != nil {
		s.opened.Close()
		s.opened = nil
	}
}
