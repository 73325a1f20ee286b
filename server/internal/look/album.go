package look

import (
	"context"
	_ "embed"
	"image"
	"math"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check/states"
	"github.com/vernier/vernier/server/scene"
)

//go:embed look.js
var source string

var script = scene.Script{Name: "look", Source: source}

const (
	// mostToured bounds the screens that are kept from the tour, and mostSought those that are then taken for a finding on none of them.
	mostToured, mostSought = 4, 3
)

// album is some screens of a page, kept as it was toured.
type album struct {
	screens []screen
	// passedOver counts the stops of which no picture was kept.
	passedOver int
}

type screen struct {
	shot   scene.Shot // decoded only if it is shown
	canvas scene.Canvas
	downPx float64
	boxes  map[string]api.Box // by selector, of the elements at fault that show on it
}

// decoded is a shot that has been, or nil for no picture.
func decoded(picture *image.NRGBA) scene.Shot {
	if picture == nil {
		return nil
	}
	return scene.Decoded(picture)
}

// add keeps the screen that the page stands at, while there is room. shown is its picture, or nil if none has been taken.
func (a *album) add(ctx context.Context, page scene.Page, shown scene.Shot) error {
	if len(a.screens) >= mostToured {
		a.passedOver++
		return nil
	}
	return a.keep(ctx, page, shown)
}

func (a *album) keep(ctx context.Context, page scene.Page, shown scene.Shot) error {
	documents, err := scene.Inspect[float64](ctx, page, script, "noteScreen", len(a.screens))
	if err != nil {
		return err
	}
	kept := screen{shot: shown, canvas: page.Canvas(), boxes: map[string]api.Box{}}
	for _, document := range documents {
		kept.downPx = max(kept.downPx, document.Value)
	}
	if shown == nil && slices.ContainsFunc(a.screens, func(s screen) bool { return s.downPx == kept.downPx }) {
		return nil // a tour begins where the page stood
	}
	if shown == nil {
		kept.shot, err = page.Shoot(ctx)
	}
	if err == nil {
		a.screens = append(a.screens, kept)
	}
	return err
}

// turnTo scrolls the page as it was for a screen.
func (a *album) turnTo(ctx context.Context, page scene.Page, index int) error {
	return a.locateOn(ctx, page, index, []string{})
}

// locate finds elements on the screens, and takes a few more for the leaders that are on none. It leaves the page at the first.
func (a *album) locate(ctx context.Context, page scene.Page, leaders, others []string) error {
	selectors := slices.Concat(leaders, others)
	if len(selectors) == 0 {
		return nil
	}
	for index := range a.screens {
		if err := a.locateOn(ctx, page, index, selectors); err != nil {
			return err
		}
	}
	sought := 0
	for _, selector := range leaders {
		if a.bestFor(selector) >= 0 || sought == mostSought {
			continue
		}
		sought++
		element, _, _ := strings.Cut(selector, "::")
		if err := states.Missed(page.Center(ctx, element)); states.IsMissed(err) {
			continue
		} else if err != nil {
			return err
		}
		shown, err := page.Shoot(ctx)
		if err == nil {
			err = a.keep(ctx, page, shown)
		}
		if err == nil {
			err = a.locateOn(ctx, page, len(a.screens)-1, selectors)
		}
		if err != nil {
			return err
		}
	}
	return a.turnTo(ctx, page, 0)
}

func (a *album) locateOn(ctx context.Context, page scene.Page, index int, selectors []string) error {
	// A document does not know the way to itself, so each is asked for every tail of a selector.
	tails := []string{}
	for _, selector := range selectors {
		for rest, found := selector, true; found; _, rest, found = strings.Cut(rest, " >>> ") {
			tails = append(tails, rest)
		}
	}
	documents, err := scene.Inspect[[]*api.Box](ctx, page, script, "boxesOn", index, tails)
	for _, document := range documents {
		for i, box := range document.Value {
			if selector := document.Frame.Prefix + tails[i]; box != nil && slices.Contains(selectors, selector) {
				a.screens[index].boxes[selector] = document.Frame.Box(*box)
			}
		}
	}
	return err
}

// bestFor is the screen that shows most of an element, or -1.
func (a *album) bestFor(selector string) int {
	all := make([]int, len(a.screens))
	for index := range all {
		all[index] = index
	}
	return a.bestOf(all, selector)
}

func (a *album) bestOf(indexes []int, selector string) int {
	best, most := -1, 0.0
	for _, index := range indexes {
		s := a.screens[index]
		box, shows := s.boxes[selector]
		height := min(box.Y+box.Height, s.canvas.Height) - max(box.Y, 0)
		if area := math.Round(box.Width * height); shows && area > most {
			best, most = index, area
		}
	}
	return best
}
