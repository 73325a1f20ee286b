package access

import (
	"context"
	"image"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/server/check/states"
	"github.com/vernier/vernier/server/scene"
)

// hit is what a pointer meets at a point. See hit in access.js.
type hit struct {
	Lands bool `json:"lands"`
	// Beside says that the control's shape does not hold the point, as a ring's does not hold its middle.
	Beside bool   `json:"beside"`
	On     string `json:"on"`
	// Deaf says that the control has pointer-events: none.
	Deaf bool `json:"deaf"`
	// OffSwitch is the attribute that disables a control of its kind.
	OffSwitch string `json:"offSwitch"`
}

// tryPointer also finds what covers a control, which the rule on focus names.
func (a *audit) tryPointer(ctx context.Context) error {
	if !a.wanted(pointer) && !a.wanted(focus) {
		return nil
	}
	for _, c := range a.candidates {
		if c.Transparent {
			c.findings[pointer] = finding{unexamined: "transparent control(s)"}
		}
		if !c.Seen {
			continue
		}
		if err := a.aim(ctx, c); err != nil {
			return err
		}
	}
	return nil
}

// aim tries the middle of a control's box. Only where that misses does it need pictures, to find what is drawn.
func (a *audit) aim(ctx context.Context, c *candidate) error {
	box, err := reveal(ctx, a.page, c.element)
	if err != nil {
		return err
	}
	met, err := a.hitAt(ctx, c, api.Offset{X: box.X + box.Width/2, Y: box.Y + box.Height/2})
	if err != nil || met.Lands {
		c.findings[pointer] = finding{}
		return err
	}
	ink, err := a.inkOf(ctx, c)
	if err != nil {
		return err
	}
	middle, nearest, drawn := middleOf(ink)
	if !drawn {
		if !met.Beside && !met.Deaf {
			c.cover = met.On
		}
		c.findings[pointer] = finding{
			fault: "draws nothing that can be seen, so it has no middle to click.", exempt: true, box: box, unexamined: "control(s) wholly covered or blank",
		}
		return nil
	}
	scale := a.page.Canvas().Scale
	inCSS := func(p image.Point) api.Offset {
		return api.Offset{X: (float64(p.X) + 0.5) / scale, Y: (float64(p.Y) + 0.5) / scale}
	}
	met, err = a.hitAt(ctx, c, inCSS(middle))
	if err == nil && met.Beside {
		middle = nearest
		met, err = a.hitAt(ctx, c, inCSS(middle))
	}
	if err == nil && !met.Lands {
		met, err = a.hitHovered(ctx, c, inCSS(middle), met)
	}
	switch {
	case err != nil:
		return err
	case met.Lands:
		return a.record(ctx, c, pointer, "")
	case met.Deaf:
		return a.record(ctx, c, pointer, "has pointer-events: none, so a click on its middle lands on "+met.On+
			"; if it is meant to be off, give it "+met.OffSwitch+".", middle)
	}
	return a.record(ctx, c, pointer, "misses a click on its middle, which lands on "+met.On+".", middle)
}

func (a *audit) hitAt(ctx context.Context, c *candidate, at api.Offset) (hit, error) {
	frame, err := c.element.Frame(ctx)
	if err != nil {
		return hit{}, err
	}
	met, err := scene.Call[hit](ctx, c.element, script, "hit", (at.X-frame.X)/frame.ScaleX, (at.Y-frame.Y)/frame.ScaleY)
	if err != nil || frame.Prefix == "" {
		return met.Value, err
	}
	// Something in a document around the control's own may lie over the frame.
	top, err := a.page.ElementAt(ctx, at.X, at.Y)
	if err != nil || top == nil {
		return hit{On: "nothing"}, err
	}
	name, err := scene.Call[string](ctx, top, script, "name")
	met.Value.On = name.Frame.Prefix + name.Value
	if name.Frame.Prefix != frame.Prefix {
		met.Value.Lands = false
	}
	return met.Value, err
}

// hitHovered asks again with the pointer there, as it is before any click: a cover may give way to it.
func (a *audit) hitHovered(ctx context.Context, c *candidate, at api.Offset, before hit) (hit, error) {
	if err := states.Missed(a.page.Do(ctx, api.Step{Hover: api.Point(at.X, at.Y)})); states.IsMissed(err) {
		return before, nil
	} else if err != nil {
		return before, err
	}
	if err := catchUp(ctx, a.page); err != nil {
		return before, err
	}
	return a.hitAt(ctx, c, at)
}

// inkOf marks the pixels that a control draws, by taking the page with and without it.
func (a *audit) inkOf(ctx context.Context, c *candidate) (*image.Alpha, error) {
	box, err := scene.Call[api.Box](ctx, c.element, script, "box")
	area := pixelsOf(box.Frame.Box(box.Value), 0, a.page.Canvas().Scale)
	var pictures [2]*image.NRGBA
	for i, visible := range []bool{false, true} {
		if err == nil {
			_, err = c.element.Call(ctx, script, "show", visible)
		}
		if err == nil {
			pictures[i], err = a.page.PictureOf(ctx, area)
		}
	}
	if err != nil || pictures[0].Rect != pictures[1].Rect {
		return &image.Alpha{}, err
	}
	ink := measure.DifferenceMask(measure.Crop(pictures[0], area.Sub(area.Min)), measure.Crop(pictures[1], area.Sub(area.Min)), changeLevels)
	ink.Rect = pictures[0].Rect
	return ink, nil
}

// middleOf gives the middle of the box around some ink, and the point nearest to it that lies well inside the ink.
func middleOf(ink *image.Alpha) (middle, nearest image.Point, drawn bool) {
	const fewest = 8     // pixels; fewer are an edge that shows from behind something
	const deepEnough = 3 // pixels
	var points []image.Point
	var box image.Rectangle
	for y := ink.Rect.Min.Y; y < ink.Rect.Max.Y; y++ {
		for x := ink.Rect.Min.X; x < ink.Rect.Max.X; x++ {
			if ink.AlphaAt(x, y).A > 0 {
				points, box = append(points, image.Pt(x, y)), box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	middle = box.Min.Add(box.Max).Div(2)
	least := -1
	for _, p := range points {
		d := p.Sub(middle)
		far := d.X*d.X + d.Y*d.Y
		for _, step := range [...]image.Point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
			for depth := 1; depth <= deepEnough; depth++ {
				if ink.AlphaAt(p.X+depth*step.X, p.Y+depth*step.Y).A == 0 {
					far += len(ink.Pix) // a pixel near the edge may be outside the shape, which smoothing widens
				}
			}
		}
		if least < 0 || far < least {
			least, nearest = far, p
		}
	}
	return middle, nearest, len(points) >= fewest
}
