package isolation

import (
	"context"
	"fmt"
	"image"
	"image/color"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/states"
	"github.com/vernier/vernier/server/scene"
)

const (
	thresholdLevels = 24
	// Of a state's frames, the first, the settled ones and one in so many of the rest are compared.
	frameStride = 4
	// keptBytes bounds the pictures of one state that wait to be compared.
	keptBytes = 256 << 20
)

// comparer films each state with no host, and then takes the same way into it under each host, in a fresh load:
// a script that measures the page as it starts must meet the host's CSS too.
type comparer struct {
	job        scene.Job
	subject    api.Scene
	hostStyles []api.Host
	sheet      *check.Sheet

	state  string
	frames int
	shots  []shot
	bytes  int
}

// shot is a frame with no host.
type shot struct {
	where   api.Where
	picture *image.NRGBA
	boxes   []box
}

// under always has some CSS, since a page's content security policy is lifted only for a scene that has.
func (c *comparer) under(css string) api.Scene {
	subject := c.subject
	subject.View.CSS = css + "\n" + subject.View.CSS
	return subject
}

func (c *comparer) keep(ctx context.Context, frame *states.Frame) (err error) {
	page, ok := frame.Scene.(scene.Page)
	if !ok {
		return api.Problemf(api.Unsupported, "the source is an image or a video, which no CSS can change; check the page that shows it")
	}
	if frame.Where.State != c.state {
		c.state, c.frames, c.shots, c.bytes = frame.Where.State, 0, nil, 0
	}
	c.frames++
	if !frame.Settled && ((c.frames-1)%frameStride != 0 || c.bytes > keptBytes) {
		return nil
	}
	s := shot{where: frame.Where}
	if s.picture, err = page.Picture(ctx); err != nil {
		return err
	}
	if last := len(c.shots) - 1; last >= 0 && c.shots[last].picture == s.picture {
		s.boxes = c.shots[last].boxes
	} else {
		s.boxes, err = boxesOf(ctx, page)
		c.bytes += len(s.picture.Pix)
	}
	c.shots = append(c.shots, s)
	return err
}

func (c *comparer) compare(ctx context.Context, route states.Route) error {
	for _, style := range c.hostStyles {
		gauge := c.sheet.Rule(style.Name)
		worst, err := c.worstUnder(ctx, route, style.CSS)
		if err != nil {
			return err
		}
		if !check.Holds(gauge.Limit(), worst.Value) {
			// Only a page that repeats itself can be said to have changed because of the host.
			control, err := c.worstUnder(ctx, route, "")
			if err != nil {
				return err
			}
			if !check.Holds(gauge.Limit(), control.Value) && check.Holds(gauge.Limit(), max(worst.Value-2*control.Value, 0)) {
				gauge.Undecided(api.Reason{Code: api.Unsteady, Message: fmt.Sprintf(
					"Two loads with no host differ in %.2f%% of their pixels; hide what changes with view.hide.", control.Value)}, control.Evidence)
				continue
			}
		}
		gauge.Observe(worst)
	}
	return nil
}

// worstUnder compares the kept frames with those of a load under some CSS.
func (c *comparer) worstUnder(ctx context.Context, route states.Route, css string) (worst check.Observation, err error) {
	var timesMS []float64
	for _, s := range c.shots {
		timesMS = append(timesMS, *s.where.AtMS)
	}
	err = route.Follow(ctx, c.job, c.under(css), timesMS, func(i int, page scene.Page) error {
		styled, err := page.Picture(ctx)
		if err != nil {
			return err
		}
		plain, styled := sameSize(c.shots[i].picture, styled)
		difference := measure.Differ(plain, styled, thresholdLevels)
		if i > 0 && difference.Percent <= worst.Value {
			return nil
		}
		var most change
		worst = check.Observation{
			Value: difference.Percent, Where: c.shots[i].where, Examined: len(c.shots), Message: check.Amount + " of the pixels change under the host's CSS",
		}
		canvas := page.Canvas()
		if changed := canvas.Box(difference.Box); changed != nil {
			most, err = mostChanged(ctx, page, c.shots[i].boxes, *changed)
			if most.selector != "" {
				worst.Where.Selector, worst.Itemize, worst.Box = most.selector, true, &most.after
				worst.Message = most.String() + " under the host's CSS, and " + check.Amount + " of the pixels change"
			}
		}
		worst.Evidence = func() *image.NRGBA { return draw(plain, styled, most, canvas.Scale) }
		return err
	})
	return worst, err
}

// sameSize pads two pictures, since a canvas that follows an element can itself change.
func sameSize(a, b *image.NRGBA) (_, _ *image.NRGBA) {
	both := a.Rect.Union(b.Rect)
	pad := func(p *image.NRGBA) *image.NRGBA {
		if p.Rect == both {
			return p
		}
		padded := image.NewNRGBA(both)
		for y := range p.Rect.Dy() {
			copy(padded.Pix[y*padded.Stride:], p.Pix[y*p.Stride:][:4*p.Rect.Dx()])
		}
		return padded
	}
	return pad(a), pad(b)
}

func draw(plain, styled *image.NRGBA, most change, scale float64) *image.NRGBA {
	const side = 560 // px
	panel := func(p *image.NRGBA, at api.Box, mark color.NRGBA, caption string) *image.NRGBA {
		small, factor := picture.Fit(p, side, side)
		small = picture.OnChecker(small)
		if at.Width > 0 {
			px := func(css float64) int { return int(css * scale * factor) }
			picture.Outline(small, image.Rect(px(at.X), px(at.Y), px(at.X+at.Width), px(at.Y+at.Height)), mark)
		}
		return picture.Caption(small, caption)
	}
	return picture.Row(
		panel(plain, most.before, picture.Reference, "On its own"),
		panel(styled, most.after, picture.Fault, "Under the host's CSS"),
		panel(picture.Highlight(plain, styled, thresholdLevels), api.Box{}, picture.Fault, "What changed"),
	)
}
