package contract

import (
	"image"
	"math"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/figure"
)

func judge(seen facts, judging api.Judging, sheet *check.Sheet) {
	if seen.frames == 0 {
		return
	}
	judgeRest(seen.rest, sheet)
	if seen.movesAtRest {
		for _, rule := range []string{"painted", "rest-height", "rest-center"} {
			sheet.Rule(rule).Advise("The scene moves, and this is only its frame at rest_ms; set rest_ms to a moment at which it is whole.")
		}
	}
	judgeMotion(&seen, sheet)
	if class := sheet.Rule("class"); class.Wanted() && seen.whole {
		class.Observe(needForClass(seen, judging))
	}
}

func judgeRest(rest figure.Figure, sheet *check.Sheet) {
	painted, height, center := sheet.Rule("painted"), sheet.Rule("rest-height"), sheet.Rule("rest-center")
	painted.Observe(check.Observation{
		Value: rest.Painted, Where: rest.Where, Message: "At rest, " + check.Amount + " of the canvas is painted",
		Evidence: func() *image.NRGBA {
			p := rest.Show()
			rest.All.Outline(p, figure.LineColor(painted.Limit(), rest.Painted))
			return p
		},
	})
	observeSize(height, "At rest the drawing", down, rest.Solid, rest, 1)
	worse := down
	if math.Abs(rest.Solid.CenterX()) > math.Abs(rest.Solid.CenterY()) {
		worse = across
	}
	observeOffset(center, "At rest the drawing", worse, rest.Solid, rest, 1)
	painted.Done()
	height.Done()
	center.Done()
}

// judgeMotion judges the rules about every frame. Where a run was cut short, only what more frames could not
// have mended is written down: the hull can still grow to its least size, and come back to the middle.
func judgeMotion(seen *facts, sheet *check.Sheet) {
	hull := seen.hull()
	for _, rules := range []struct {
		axis
		size, center string
	}{{down, "height", "center-y"}, {across, "width", "center-x"}} {
		size := sheet.Rule(rules.size)
		if seen.whole || !check.Holds(api.Limit{Max: size.Limit().Max}, rules.axis.size(hull)) {
			observeSize(size, "The drawing", rules.axis, hull, rules.stretcher(seen), seen.frames)
		}
		if seen.whole {
			observeOffset(sheet.Rule(rules.center), "The drawing", rules.axis, hull, rules.shifter(seen), seen.frames)
		}
	}
	observeEdge(sheet.Rule("edge"), seen.nearest, seen.frames)
	cover := figure.CoverOf(seen.barest, sheet.Rule("cover").Limit())
	cover.Examined = seen.frames
	sheet.Rule("cover").Observe(cover)
	for _, rule := range []string{"height", "width", "center-x", "center-y", "edge", "cover"} {
		sheet.Rule(rule).Omit(seen.gaps...)
	}
}

// observeSize lets a drawing without solid ink fail for being too small, and never pass.
func observeSize(rule *check.Gauge, subject string, along axis, box figure.Box, frame figure.Figure, frames int) {
	message := subject + " is " + check.Amount + " " + along.extent
	if box.Empty() {
		if check.Holds(rule.Limit(), 0) {
			return
		}
		message = subject + " has no solid ink, so it is " + check.Amount + " " + along.extent
	}
	rule.Observe(check.Observation{
		Value: along.size(box), Examined: frames, Where: frame.Where, Message: message,
		Evidence: func() *image.NRGBA {
			p := frame.Show()
			low, high := figure.Bounds(rule.Limit())
			figure.Allow(p, along.strip(along.middle(box), high).In(p), along.strip(along.middle(box), low).In(p))
			box.Outline(p, figure.LineColor(rule.Limit(), along.size(box)))
			return p
		},
	})
}

func observeOffset(rule *check.Gauge, subject string, along axis, box figure.Box, frame figure.Figure, frames int) {
	if box.Empty() {
		return
	}
	offset, way := along.middle(box), "from"
	if offset != 0 {
		way = figure.Toward(offset, along.before, along.after)
	}
	rule.Observe(check.Observation{
		Value: math.Abs(offset), Examined: frames, Where: frame.Where,
		Message: subject + " sits " + check.Amount + " " + way + " the middle",
		Evidence: func() *image.NRGBA {
			p, color := frame.Show(), figure.LineColor(rule.Limit(), math.Abs(offset))
			_, high := figure.Bounds(rule.Limit())
			figure.Allow(p, along.strip(0, 2*high).In(p), image.Rectangle{})
			box.Outline(p, color)
			picture.Cross(p, box.Middle(p), color)
			return p
		},
	})
}

func observeEdge(rule *check.Gauge, nearest figure.Figure, frames int) {
	if nearest.All.Empty() {
		return
	}
	rule.Observe(check.Observation{
		Value: nearest.Clearance, Examined: frames, Where: nearest.Where,
		Message: "The ink is " + check.Amount + " clear of the " + nearest.Side + " edge",
		Evidence: func() *image.NRGBA {
			p := nearest.Show()
			nearest.All.Outline(p, figure.LineColor(rule.Limit(), nearest.Clearance))
			return p
		},
	})
}

// needForClass judges the same frames as the same request would without its class.
func needForClass(seen facts, judging api.Judging) check.Observation {
	plain, err := check.NewSheet(rulesFor(""), judging)
	if err != nil { // the request's limits make sense only beside the class's
		plain, _ = check.NewSheet(rulesFor(""), api.Judging{})
	}
	judge(seen, judging, plain)
	message := "The scene passes without its class, so remove the class."
	failed := plain.Failed()
	if len(failed) > 0 {
		message = "Without its class the scene would fail " + strings.Join(failed, ", ") + "."
	}
	return check.Observation{Value: float64(len(failed)), Message: message, Evidence: func() *image.NRGBA {
		p, hull := seen.rest.Show(), seen.hull()
		low, high := figure.Bounds(plain.Rule("height").Limit())
		figure.Allow(p, figure.Rows(hull.CenterY(), high).In(p), figure.Rows(hull.CenterY(), low).In(p))
		hull.Outline(p, picture.Reference)
		return p
	}}
}
