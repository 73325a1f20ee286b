package layout

import (
	"context"
	"image"
	"math"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/figure"
	"github.com/vernier/vernier/server/check/states"
)

// inkJudge writes the rules that are about ink, a frame at a time.
type inkJudge struct {
	sheet *check.Sheet
	layer *image.NRGBA // the last frame's
	ink   measure.Ink
}

func (j *inkJudge) observe(ctx context.Context, frame *states.Frame, layer *image.NRGBA) error {
	if layer != j.layer {
		j.layer, j.ink = layer, measure.InkOf(layer)
	}
	blank := check.Tally{Examined: 1, Message: "Frames with no ink: " + check.Amount}
	if j.ink.Painted > 0 {
		if err := j.observeMargin(ctx, frame, layer); err != nil {
			return err
		}
	} else if j.sheet.Rule(blankRule).Wanted() {
		drawn := figure.Figure{Picture: layer}
		if err := drawn.AddBackdrop(ctx, frame.Scene); err != nil {
			return err
		}
		if where := frame.Where; drawn.Painted == 0 {
			blank.Items, blank.Evidence = []api.Item{{Message: "Nothing is drawn.", Where: &where}}, drawn.Show
		}
	}
	j.sheet.Rule(blankRule).Count(blank)
	return nil
}

// observeMargin holds only outlines against the scene: a gradient or a glow in the margin is backdrop, which may be cropped.
func (j *inkJudge) observeMargin(ctx context.Context, frame *states.Frame, layer *image.NRGBA) error {
	safe := j.sheet.Rule(safeRule)
	if !safe.Wanted() {
		return nil
	}
	nearest := clearance(layer, j.ink.All, frame.Where, safe.Limit())
	if !check.Holds(safe.Limit(), nearest.Value) {
		seen, err := frame.Scene.Picture(ctx)
		if err != nil {
			return err
		}
		outlined := measure.OutlinedBox(seen).Intersect(j.ink.All)
		if outlined.Empty() {
			return nil
		}
		nearest = clearance(layer, outlined, frame.Where, safe.Limit())
	}
	safe.Observe(nearest)
	return nil
}

var sideNames = [4]string{"left", "top", "right", "bottom"}

// clearance is how near the box of all ink comes to an edge of its layer.
func clearance(layer *image.NRGBA, ink image.Rectangle, where api.Where, limit api.Limit) check.Observation {
	size := layer.Rect.Size()
	least, nearest := math.Inf(1), 0
	for side, gap := range [4]int{ink.Min.X, ink.Min.Y, size.X - ink.Max.X, size.Y - ink.Max.Y} {
		if percent := 100 * float64(gap) / float64([2]int{size.X, size.Y}[side%2]); percent < least {
			least, nearest = percent, side
		}
	}
	return check.Observation{
		Value: least, Where: where, Message: "Ink comes within " + check.Amount + " of the " + sideNames[nearest] + " edge",
		Evidence: func() *image.NRGBA {
			p := figure.Figure{Picture: layer}.Show()
			margin := picture.Scaled(p.Rect, *limit.Min/100).Max
			picture.Band(p, p.Rect, image.Rectangle{Min: margin, Max: p.Rect.Max.Sub(margin)}, picture.Translucent(picture.Fault, 60))
			figure.BoxOf(ink, size).Outline(p, figure.LineColor(limit, least))
			return p
		},
	}
}
