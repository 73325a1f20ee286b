package access

import (
	"context"
	"image"
	"image/draw"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/culprit"
	"github.com/vernier/vernier/server/check/states"
	"github.com/vernier/vernier/server/scene"
)

const (
	pauseMS = 4000
	// graceMS lets the usual way of honouring reduced motion, a duration of next to nothing, come to its end.
	graceMS = 50
	// changeLevels is the least change of a pixel that a person could notice.
	changeLevels = 8
)

// watchPaused counts the pixels that are ever unlike those of the first frame.
func watchPaused(ctx context.Context, job scene.Job, request *api.AccessRequest, gauge *check.Gauge) error {
	subject, fromMS := request.Scene, request.RestMS+graceMS
	subject.View.ReducedMotion = true
	page, err := states.OpenPage(ctx, job, subject, fromMS)
	if err != nil {
		return err
	}
	defer page.Close()
	if _, err := page.Inspect(ctx, script, "hideCaret"); err != nil {
		return err
	}
	first, err := page.Picture(ctx)
	if err != nil {
		return err
	}
	times, err := pauseTimes(ctx, page, fromMS)
	if err != nil {
		return err
	}
	seen := movement{first: first, furthest: first, changed: image.NewAlpha(first.Rect), where: api.Where{State: states.Rest}}
	for _, atMS := range times {
		if err = seen.look(ctx, page, atMS); err != nil {
			break
		}
	}
	gauge.Observe(check.Observation{
		Value: float64(seen.pixels()), Examined: seen.frames + 1, Where: seen.where, Evidence: seen.draw,
		Message: "With reduced motion, " + check.Amount + " change over 4 s",
	})
	if err == nil {
		gauge.Done()
	}
	return err
}

// pauseTimes are even steps, of a prime number so that no loop hides between them, and the animations' own moments.
func pauseTimes(ctx context.Context, page scene.Page, fromMS float64) ([]float64, error) {
	motion, err := page.Motion(ctx)
	if err != nil {
		return nil, err
	}
	steps := 1
	switch {
	case motion.Undeclared:
		steps = 79
	case motion.LoopMS > 0:
		steps = 23
	}
	times, _, err := page.Moments(ctx, fromMS+pauseMS)
	for i := 1; i <= steps; i++ {
		times = append(times, fromMS+float64(pauseMS*i/steps))
	}
	slices.Sort(times)
	return slices.Compact(times), err
}

// movement is how far a page has strayed from its first frame.
type movement struct {
	first, furthest *image.NRGBA
	changed         *image.Alpha
	frames, most    int
	where           api.Where
}

func (s *movement) look(ctx context.Context, page scene.Page, atMS float64) error {
	if err := page.Seek(ctx, atMS); err != nil {
		return err
	}
	now, err := page.Picture(ctx)
	if err != nil {
		return err
	}
	if now.Rect != s.first.Rect {
		return api.Problemf(api.Unsteady, "the canvas changed its size while the page was left alone; set rest_ms to a moment after that")
	}
	s.frames++
	difference := measure.Differ(s.first, now, changeLevels)
	if difference.Pixels == 0 {
		return nil
	}
	draw.Draw(s.changed, difference.Box, measure.DifferenceMask(s.first, now, changeLevels), difference.Box.Min, draw.Over)
	if difference.Pixels > s.most+s.most/2 { // naming costs a walk through the page, so only a clear lead counts
		s.most, s.furthest, s.where.AtMS = difference.Pixels, now, &atMS
		s.where.Selector, err = culprit.Of(ctx, page, *page.Canvas().Box(difference.Box))
	}
	return err
}

func (s *movement) pixels() (count int) {
	for _, alpha := range s.changed.Pix {
		count += int(alpha / 255)
	}
	return count
}

func (s *movement) draw() *image.NRGBA {
	marked := picture.Highlight(s.first, s.first, 0)
	draw.DrawMask(marked, marked.Rect, image.NewUniform(picture.Fault), image.Point{}, s.changed, image.Point{}, draw.Over)
	return picture.Row(panel(s.first, "at first"), panel(s.furthest, "later"), panel(marked, "all that changed"))
}

func panel(p *image.NRGBA, caption string) *image.NRGBA {
	small, _ := picture.Fit(p, panelSide, panelSide)
	return picture.Caption(small, caption)
}
