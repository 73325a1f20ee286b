package expect

import (
	"context"
	"fmt"
	"image"
	"math"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/scene"
)

// paint is the ink within an area of the canvas.
type paint struct {
	box     *api.Box // nil if there is none
	percent float64
}

func ofBox(side func(api.Box) float64) property[paint] {
	return property[paint]{"px", func(p paint) float64 {
		if p.box == nil {
			return math.NaN()
		}
		return side(*p.box)
	}}
}

var inkProperties = map[string]property[paint]{
	"left":            ofBox(func(b api.Box) float64 { return b.X }),
	"top":             ofBox(func(b api.Box) float64 { return b.Y }),
	"right":           ofBox(func(b api.Box) float64 { return b.X + b.Width }),
	"bottom":          ofBox(func(b api.Box) float64 { return b.Y + b.Height }),
	"width":           ofBox(func(b api.Box) float64 { return b.Width }),
	"height":          ofBox(func(b api.Box) float64 { return b.Height }),
	"painted_percent": {"%", func(p paint) float64 { return p.percent }},
}

func measureInk(ctx context.Context, opened scene.Scene, e api.Expectation, limit api.Limit, shown snapshot, area image.Rectangle) (check.Observation, error) {
	layer, err := opened.Ink(ctx)
	if err != nil {
		return check.Observation{}, err
	}
	ink := measure.InkOf(measure.Crop(layer, area))
	box := ink.All.Add(area.Min)
	value := inkProperties[e.Ink].of(paint{opened.Canvas().Box(box), ink.PaintedPercent()})
	seen := check.Observation{
		Value: value, Where: api.Where{AtMS: &e.AtMS}, Message: fmt.Sprintf("The ink's %s is %s", e.Ink, check.Amount),
		Evidence: shown.evidence(box, check.Holds(limit, value)),
	}
	if e.Ink == "painted_percent" {
		seen.Message = "Ink covers " + check.Amount
	} else if math.IsNaN(value) {
		seen.Message = "Nothing is drawn, so the ink has no " + e.Ink
	}
	return seen, nil
}
