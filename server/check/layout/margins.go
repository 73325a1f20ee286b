package layout

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/figure"
	"github.com/vernier/vernier/server/check/states"
	"github.com/vernier/vernier/server/scene"
)

var sideNames = [4]string{"left", "top", "right", "bottom"}

func bySide(m api.Margins) [4]float64 { return [4]float64{m.Left, m.Top, m.Right, m.Bottom} }

// margins are how much more than margin_percent each side asks for, in the order of sideNames.
type margins [4]float64

func marginsOf(request *api.LayoutRequest) (more margins) {
	for side, percent := range bySide(request.Margins) {
		more[side] = max(percent-request.MarginPercent, 0)
	}
	return more
}

func validateMargins(request *api.LayoutRequest) error {
	faults := []error{scene.Between("margin_percent", request.MarginPercent, 0, 49)}
	for side, percent := range bySide(request.Margins) {
		faults = append(faults, scene.Between("margins."+sideNames[side], percent, 0, 99))
	}
	if more := marginsOf(request); max(more[0]+more[2], more[1]+more[3])+2*request.MarginPercent >= 100 {
		faults = append(faults, api.Problemf(api.Invalid, "margins leave no room between two opposite sides; they are in percent"))
	}
	return cmp.Or(faults...)
}

// observeMargin holds only outlines against the scene: a gradient or a glow in the margin is backdrop, which may be cropped.
func (j *inkJudge) observeMargin(ctx context.Context, frame *states.Frame, layer *image.NRGBA) error {
	safe := j.sheet.Rule(safeRule)
	if !safe.Wanted() {
		return nil
	}
	nearest := j.margins.clearance(layer, j.ink.All, frame.Where, safe.Limit())
	if !check.Holds(safe.Limit(), nearest.Value) {
		seen, err := frame.Scene.Picture(ctx)
		if err != nil {
			return err
		}
		outlined := measure.OutlinedBox(seen).Intersect(j.ink.All)
		if outlined.Empty() {
			return nil
		}
		nearest = j.margins.clearance(layer, outlined, frame.Where, safe.Limit())
	}
	safe.Observe(nearest)
	return nil
}

// clearance is how near the box of all ink comes to an edge of its layer. A reading has one limit, so what a side asks beyond that is taken off.
func (m margins) clearance(layer *image.NRGBA, ink image.Rectangle, where api.Where, limit api.Limit) check.Observation {
	size := layer.Rect.Size()
	least, nearest := math.Inf(1), 0
	for side, gap := range [4]int{ink.Min.X, ink.Min.Y, size.X - ink.Max.X, size.Y - ink.Max.Y} {
		if percent := 100*float64(gap)/float64([2]int{size.X, size.Y}[side%2]) - m[side]; percent < least {
			least, nearest = percent, side
		}
	}
	message := "Ink comes within " + check.Amount + " of the " + sideNames[nearest] + " edge"
	if m[nearest] > 0 {
		message = fmt.Sprintf("Ink comes within %.1f%% of the %s edge, whose margin is %g%%.", least+m[nearest], sideNames[nearest], *limit.Min+m[nearest])
	}
	return check.Observation{
		Value: least, Where: where, Message: message,
		Evidence: func() *image.NRGBA {
			p := figure.Figure{Picture: layer}.Show()
			margin := func(side int) image.Point { return picture.Scaled(p.Rect, (*limit.Min+m[side])/100).Max }
			safe := image.Rect(margin(0).X, margin(1).Y, p.Rect.Max.X-margin(2).X, p.Rect.Max.Y-margin(3).Y)
			picture.Band(p, p.Rect, safe, picture.Translucent(picture.Fault, 60))
			figure.BoxOf(ink, size).Outline(p, figure.LineColor(limit, least))
			return p
		},
	}
}
