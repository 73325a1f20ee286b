package access

import (
	"context"
	_ "embed"
	"image"
	"image/draw"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/culprit"
	"github.com/vernier/vernier/server/check/states"
	"github.com/vernier/vernier/server/internal/ignore"
	"github.com/vernier/vernier/server/scene"
)

//go:embed pause.js
var pauseSource string

var pauseScript = scene.Script{Name: "access-pause", Source: pauseSource}

// How many looks the 4 s get. The numbers are prime, so that no loop hides between the looks.
const scriptedLooks, fewLooks = 79, 23

const (
	pauseMS      = 4000
	pauseMessage = "With reduced motion, " + check.Amount + " change over 4 s"
	// graceMS lets the usual way of honouring reduced motion, a duration of next to nothing, come to its end.
	graceMS = 50
	// changeLevels is the least change of a pixel that a person could notice.
	changeLevels = 8
	// A page that is starting may change at a stroke this often, within this long: a lazy route comes, and then its data.
	mostArrivals, arrivalMS = 2, 1000
)

// pauseWatch looks for movement with reduced motion. It ends at the first screen that fails.
type pauseWatch struct {
	job     scene.Job
	subject api.Scene
	fromMS  float64
	gauge   *check.Gauge
	ignored *ignore.List
	hidden  map[string]bool // the selectors of the ignored elements that have been listed
	failed  bool
}

// watchPaused watches the first screen, and then each screen on which a tour of the page finds something that may move.
func watchPaused(ctx context.Context, job scene.Job, request *api.AccessRequest, ignored *ignore.List, gauge *check.Gauge) error {
	w := pauseWatch{job: job, subject: request.Scene, fromMS: request.RestMS + graceMS, gauge: gauge, ignored: ignored, hidden: map[string]bool{}}
	w.subject.View.ReducedMotion = true
	// A pass that is to be shown needs its pictures, and the browser's word holds only for its viewport on the virtual clock.
	mayBeUnseen := request.Evidence != "all" && w.subject.View.Clock != api.ClockReal && !w.looksPastViewport()
	err := w.watchAll(ctx, mayBeUnseen)
	if err == nil {
		gauge.Done()
	}
	return err
}

// watchAll, with mayBeUnseen, takes no picture of a first screen that declares no motion. If the browser redraws any of it, it starts again.
func (w *pauseWatch) watchAll(ctx context.Context, mayBeUnseen bool) error {
	page, err := w.open(ctx)
	if err != nil {
		return err
	}
	defer page.Close()
	motion, err := page.Motion(ctx)
	if err != nil {
		return err
	}
	if mayBeUnseen && !motion.Undeclared && motion.LoopMS == 0 {
		var redrawn bool
		if redrawn, err = w.watchUnseen(ctx, page); redrawn && err == nil {
			page.Close()
			return w.watchAll(ctx, false)
		}
	} else {
		err = w.watch(ctx, page, w.fromMS, scriptedLooks, nil)
	}
	if err != nil || w.failed {
		return err
	}
	return w.watchTheRest(ctx, page)
}

// watchUnseen passes the screen unless the browser redraws some of it.
func (w *pauseWatch) watchUnseen(ctx context.Context, page scene.Holder) (redrawn bool, err error) {
	if err := w.setAside(ctx, page); err != nil {
		return false, err
	}
	redrawn, err = page.MayChange(ctx, func() error { return page.Seek(ctx, w.fromMS+pauseMS) })
	if err == nil && !redrawn {
		w.gauge.Observe(check.Observation{Examined: 2, Where: api.Where{State: states.Rest}, Message: pauseMessage})
	}
	return redrawn, err
}

func (w *pauseWatch) looksPastViewport() bool {
	return w.subject.View.FullPage || w.subject.View.Selector != ""
}

func (w *pauseWatch) open(ctx context.Context) (scene.Holder, error) {
	page, err := states.OpenPage(ctx, w.job, w.subject, w.fromMS)
	if err != nil {
		return nil, err
	}
	if _, err := page.Inspect(ctx, pauseScript, "begin", w.looksPastViewport()); err != nil {
		page.Close()
		return nil, err
	}
	return page, nil
}

// watch counts the pixels of the screen that are ever unlike those of its first frame. With near, only those count that it gives at each look.
func (w *pauseWatch) watch(ctx context.Context, page scene.Page, fromMS float64, looks int, near func() (image.Rectangle, error)) error {
	if err := w.setAside(ctx, page); err != nil {
		return err
	}
	first, err := page.Picture(ctx)
	if err != nil {
		return err
	}
	motion, err := page.Motion(ctx)
	if err != nil {
		return err
	}
	times, err := pauseTimes(ctx, page, motion, fromMS, looks)
	if err != nil {
		return err
	}
	seen := movement{first: first, last: first, furthest: first, changed: image.NewAlpha(first.Rect), where: api.Where{State: states.Rest}, near: near}
	message := pauseMessage
	if near != nil {
		message += " once the page is scrolled to them"
		seen.area, err = near()
	}
	for i, now := 0, motion; i < len(times) && err == nil; i++ {
		if !now.Undeclared && now.LoopMS == 0 { // nothing is under way or pending, so the last look stands for the rest
			i = len(times) - 1
		}
		if err = seen.look(ctx, page, times[i]); err == nil {
			now, err = page.Motion(ctx)
		}
	}
	pixels := float64(seen.pixels())
	if near == nil && err == nil && motion.LoopMS == 0 && seen.onlyArrives(fromMS) {
		pixels = 0
		w.gauge.List(api.Item{Message: "Content arrives at a stroke while the page starts, which is no motion.", Where: &seen.where, Ignored: true})
	}
	w.gauge.Observe(check.Observation{Value: pixels, Examined: seen.frames + 1, Where: seen.where, Evidence: seen.draw, Message: message})
	w.failed = !check.Holds(w.gauge.Limit(), pixels)
	return err
}

// setAside takes what is excused or ignored out of the pictures, and lists each ignored element once.
func (w *pauseWatch) setAside(ctx context.Context, page scene.Page) error {
	if _, err := page.Inspect(ctx, pauseScript, "excuse"); err != nil {
		return err
	}
	if err := w.ignored.Apply(ctx, page); err != nil {
		return err
	}
	documents, err := scene.Inspect[[]string](ctx, page, pauseScript, "hideIgnored")
	for _, document := range documents {
		for _, selector := range document.Value {
			selector = document.Frame.Prefix + selector
			if !w.hidden[selector] {
				w.gauge.List(api.Item{Message: selector + " was not watched.", Where: &api.Where{Selector: selector}, Ignored: true})
			}
			w.hidden[selector] = true
		}
	}
	return err
}

// pauseTimes are even steps, and the animations' own moments. scripted is how many steps motion needs that is not declared.
func pauseTimes(ctx context.Context, page scene.Page, motion scene.Motion, fromMS float64, scripted int) ([]float64, error) {
	steps := 1
	switch {
	case motion.Undeclared:
		steps = scripted
	case motion.LoopMS > 0:
		steps = fewLooks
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
	// last is the frame before. jumpsMS are the looks that differ from it, and flows says that two in a row did.
	last          *image.NRGBA
	jumpsMS       []float64
	jumped, flows bool
	// near, unless it is nil, gives where to look now, and area is all that it has given.
	near func() (image.Rectangle, error)
	area image.Rectangle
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
	if s.near != nil {
		area, err := s.near()
		if err != nil {
			return err
		}
		s.area = s.area.Union(area)
		now = patched(s.first, now, s.area)
	}
	jumps := now != s.last && measure.Differ(s.last, now, changeLevels).Pixels > 0
	if jumps {
		s.jumpsMS = append(s.jumpsMS, atMS)
	}
	s.last, s.jumped, s.flows = now, jumps, s.flows || (jumps && s.jumped)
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

// onlyArrives says that the page changed, but only at a stroke or two as it started, and did not go back.
func (s *movement) onlyArrives(fromMS float64) bool {
	count := len(s.jumpsMS)
	return count > 0 && count <= mostArrivals && s.jumpsMS[count-1] <= fromMS+arrivalMS && !s.flows &&
		measure.Differ(s.first, s.last, changeLevels).Pixels > 0
}

// patched is one picture with an area of another laid over it.
func patched(base, other *image.NRGBA, area image.Rectangle) *image.NRGBA {
	result := &image.NRGBA{Pix: slices.Clone(base.Pix), Stride: base.Stride, Rect: base.Rect}
	draw.Draw(result, area, other, area.Min, draw.Src)
	return result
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
