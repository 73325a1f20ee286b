package scroll

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/timing"
	"github.com/vernier/vernier/server/scene"
)

// shift is the element that has moved furthest since the trip began. See furthestShift in scroll.js.
type shift struct {
	// PX counts downwards.
	PX       float64 `json:"px"`
	Selector string  `json:"selector"`
	// Scrolled says that it is the page's scroll position that moved.
	Scrolled bool `json:"scrolled"`
	Examined int  `json:"examined"`
}

func (s shift) size() float64 { return max(s.PX, -s.PX) }

// aftermath is what a trip leaves behind. The machine's speed does not bear on it.
type aftermath struct {
	seen, endless bool
	memory        scene.Memory
	errors        []string
	shift         *shift
	// shown is the page, at the shifted element if there is one, and box that element's place in it.
	shown *image.NRGBA
	box   image.Rectangle
	scale float64
}

func (a *aftermath) gather(ctx context.Context, job scene.Job, page scene.Timer, t *trip, wanted func(string) bool) (err error) {
	if t.forced {
		job.Note("The wheel did not move the page all the way, so its scroll position was set.")
	}
	if wanted(heap) || wanted(documents) {
		if a.memory, err = page.Memory(ctx); err != nil {
			return err
		}
	}
	facts, err := page.Facts(ctx)
	if err != nil {
		return err
	}
	a.errors, a.endless, a.scale = facts.Errors, t.endless, page.Canvas().Scale
	if len(t.shifts) > 0 {
		a.shift = new(slices.MaxFunc(t.shifts, func(a, b shift) int { return cmp.Compare(a.size(), b.size()) }))
	}
	if a.shift != nil && a.shift.PX != 0 && !a.shift.Scrolled {
		box, err := scene.Call[api.Box](ctx, t.root, script, "showShifted")
		if err != nil {
			return err
		}
		on := box.Frame.Box(box.Value)
		a.box = picture.Scaled(image.Rect(int(on.X), int(on.Y), int(on.X+on.Width), int(on.Y+on.Height)), a.scale)
	}
	a.shown, err = page.Picture(ctx)
	a.seen = err == nil
	return err
}

func (a *aftermath) judge(sheet *check.Sheet) {
	if !a.seen {
		return
	}
	held := func(rule string, value float64, unit, message string) {
		gauge := sheet.Rule(rule)
		gauge.Observe(check.Observation{Value: value, Message: message, Evidence: timing.Chart([]float64{value}, *cmp.Or(gauge.Limit().Max, new(0.0)), unit)})
	}
	held(heap, a.memory.HeapBytes/(1<<20), "MB", "After collection the JavaScript heap holds "+check.Amount)
	held(documents, float64(a.memory.Documents), "documents", "Documents alive after collection: "+check.Amount)

	errors := check.Tally{Examined: 1, Message: "Uncaught errors: " + check.Amount, Evidence: a.draw}
	for _, text := range a.errors {
		errors.Items = append(errors.Items, api.Item{Message: text})
	}
	sheet.Rule(pageErrors).Count(errors)

	if s := a.shift; s != nil {
		message := "Content moves " + check.Amount + " within the page as it is scrolled"
		if s.Scrolled {
			message = "The page ends " + check.Amount + " from the top to which it was scrolled"
		}
		sheet.Rule(drift).Observe(check.Observation{
			Value: s.size(), Examined: s.Examined, Where: api.Where{Selector: s.Selector}, Message: message, Evidence: a.draw,
		})
	}
	for _, rule := range []string{frameP95, longTasks, heap, documents, drift, pageErrors} {
		if a.endless {
			sheet.Rule(rule).Undecided(api.Reason{Code: api.Unsupported, Message: fmt.Sprintf(
				"The page's end was not reached: it keeps growing, is put back as it scrolls, or takes over %d steps.", mostFrames)}, nil)
		}
	}
	for _, rule := range []string{heap, documents, drift, pageErrors} {
		sheet.Rule(rule).Done()
	}
}

// draw shows the page, with a shifted element outlined where it was and where it is.
func (a *aftermath) draw() *image.NRGBA {
	small, factor := picture.Fit(a.shown, 720, 720)
	shown := picture.OnChecker(small)
	if a.box.Empty() {
		return shown
	}
	picture.Outline(shown, picture.Scaled(a.box.Sub(image.Pt(0, int(a.shift.PX*a.scale))), factor), picture.Reference)
	picture.Outline(shown, picture.Scaled(a.box, factor), picture.Fault)
	return picture.Caption(shown, "Blue is where it was, and red where it is.")
}
