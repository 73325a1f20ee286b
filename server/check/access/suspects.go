package access

import (
	"context"
	"encoding/json"
	"image"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/scene"
)

const (
	// mostScreens bounds the screens that are watched after the first. Each costs a load.
	mostScreens = 12
	// glanceMS is how long images and canvases are given to show that they move by themselves.
	glanceMS = 310
	// suspectReach is how far from a suspect's box, in CSS px, its movement counts.
	suspectReach = 24
)

// screen is the suspects of one stop of a tour: elements that may move there. Only pause.js reads them.
type screen []json.RawMessage

// arrival is what arrive in pause.js says of a stop.
type arrival struct {
	// TimerMS is the longest timer that the scroll set off and that the tour did not wait for.
	TimerMS float64 `json:"timerMs"`
	// Pictures says that an image or a canvas is in view, which could move unknown to any script.
	Pictures bool `json:"pictures"`
}

// watchTheRest closes the page. Watching every screen for 4 s would take minutes, and a tour ends the motion that it sets off,
// so the tour only finds suspects. Each screen that has some is then scrolled to in a fresh load.
func (w *pauseWatch) watchTheRest(ctx context.Context, page scene.Page) error {
	if _, err := page.Inspect(ctx, pauseScript, "leaveFirstScreen"); err != nil {
		return err
	}
	var screens []screen
	cut, err := page.Tour(ctx, func() (bool, error) {
		found, err := suspectsHere(ctx, page)
		if len(found) > 0 {
			screens = append(screens, found)
		}
		return true, err
	})
	page.Close()
	w.gauge.Omit(check.Gap{Count: cut, What: "scroller(s) too long to go through"})
	for i, suspects := range screens {
		if err != nil || w.failed {
			break
		}
		if i == mostScreens {
			w.gauge.Omit(check.Gap{Count: len(screens) - i, What: "more screen(s) on which something may move"})
			break
		}
		err = w.watchScreen(ctx, suspects)
	}
	return err
}

func suspectsHere(ctx context.Context, page scene.Page) (found screen, err error) {
	answers, err := scene.Inspect[arrival](ctx, page, pauseScript, "arrive")
	if err != nil {
		return nil, err
	}
	var here arrival
	for _, answer := range answers {
		here = arrival{TimerMS: max(here.TimerMS, answer.Value.TimerMS), Pictures: here.Pictures || answer.Value.Pictures}
	}
	picturesMove := false
	if here.Pictures {
		if picturesMove, err = changesAtAGlance(ctx, page); err != nil {
			return nil, err
		}
	}
	if here.TimerMS > 0 {
		if err := page.Seek(ctx, max(here.TimerMS, glanceMS)+graceMS); err != nil {
			return nil, err
		}
	}
	lists, err := scene.Inspect[screen](ctx, page, pauseScript, "leave", picturesMove)
	for _, list := range lists {
		found = append(found, list.Value...)
	}
	return found, err
}

func changesAtAGlance(ctx context.Context, page scene.Page) (bool, error) {
	if motion, err := page.Motion(ctx); err != nil || !motion.Undeclared {
		return false, err
	}
	before, err := page.Picture(ctx)
	if err != nil {
		return false, err
	}
	// One look could find a short loop back where it began.
	for _, atMS := range []float64{97, 199, glanceMS} {
		if err := page.Seek(ctx, atMS); err != nil {
			return false, err
		}
		after, err := page.Picture(ctx)
		if err != nil || differs(before, after, before.Rect) {
			return err == nil, err
		}
	}
	return false, nil
}

// watchScreen counts only what changes around the suspects, since the rest may be the page's plain answer to a scroll, such as a late image.
func (w *pauseWatch) watchScreen(ctx context.Context, suspects screen) error {
	page, err := w.open(ctx)
	if err != nil {
		return err
	}
	defer page.Close()
	var shown []scene.Answer[bool]
	// The second call mends what the first drew differently, as content-visibility lays a page out only as it is scrolled.
	for range 2 {
		if shown, err = scene.Inspect[bool](ctx, page, pauseScript, "scrollTo", suspects); err != nil {
			return err
		}
		if err := page.Do(ctx, api.Step{WaitMS: new(0.0)}); err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(shown, func(answer scene.Answer[bool]) bool { return answer.Value }) {
		w.gauge.Omit(check.Gap{Count: 1, What: "screen(s) that a second load of the page lacked"})
		return nil
	}
	if err := page.Seek(ctx, graceMS); err != nil {
		return err
	}
	return w.watch(ctx, page, graceMS, fewLooks, func() (area image.Rectangle, err error) {
		answers, err := scene.Inspect[[]api.Box](ctx, page, pauseScript, "boxes")
		for _, answer := range answers {
			for _, box := range answer.Value {
				area = area.Union(pixelsOf(answer.Frame.Box(box), suspectReach, page.Canvas().Scale))
			}
		}
		return area, err
	})
}
