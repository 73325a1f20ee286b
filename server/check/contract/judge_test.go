package contract

import (
	"image"
	"image/color"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/checktest"
	"github.com/vernier/vernier/server/check/figure"
)

// boxFigure paints a box on a canvas of 120 by 100 px, where a pixel is a vmin.
func boxFigure(state string, alpha uint8, left, top, right, bottom int) figure.Figure {
	layer := image.NewNRGBA(image.Rect(0, 0, 120, 100))
	picture.Fill(layer, image.Rect(left, top, right, bottom), color.NRGBA{B: 200, A: alpha})
	return figure.Of(layer, 1, api.Where{State: state})
}

func TestJudge(t *testing.T) {
	const exactly = 1e-9
	square, flat := boxFigure("rest", 255, 35, 25, 85, 75), boxFigure("rest", 255, 17, 40, 103, 60)
	late := api.Problemf(api.Timeout, "too slow")
	passes, fails, is := checktest.Passes, checktest.Fails, checktest.Is
	for name, c := range map[string]struct {
		class   string
		frames  []figure.Figure
		failure error
		verdict api.Verdict
		wants   []checktest.Want
	}{
		"one box holds every frame": {
			frames:  []figure.Figure{square, boxFigure("up", 255, 35, 20, 85, 70), boxFigure("down", 255, 35, 45, 85, 95), boxFigure("gone", 0, 0, 0, 0, 0)},
			verdict: api.Fail,
			wants: []checktest.Want{
				fails("height", 75, exactly).In("down"), fails("center-y", 7.5, exactly).In("down"), passes("edge", 5, exactly).In("down"),
				passes("width", 50, exactly).In("rest"), passes("rest-height", 50, exactly), passes("rest-center", 0, exactly),
			},
		},
		"faint ink has an edge and no size": {
			frames: []figure.Figure{boxFigure("rest", 60, 0, 25, 85, 75)}, verdict: api.Fail,
			wants: []checktest.Want{fails("height", 0, exactly), is("width", api.NotApplicable), is("center-x", api.NotApplicable), fails("edge", 0, exactly)},
		},
		"a class that is needed": {
			class: api.ClassWide, frames: []figure.Figure{flat}, verdict: api.Pass,
			wants: []checktest.Want{passes("class", 2, exactly), is("rest-height", api.NotApplicable)},
		},
		"a class that is not": {
			class: api.ClassExpands, frames: []figure.Figure{square}, verdict: api.Fail, wants: []checktest.Want{fails("class", 0, exactly)},
		},
		"cut short while it could still grow": {
			class: api.ClassExpands, frames: []figure.Figure{flat, boxFigure("left", 255, 12, 40, 20, 70)}, failure: late, verdict: api.NoVerdict,
			wants: []checktest.Want{is("height", api.NoVerdict), is("center-y", api.NoVerdict), is("class", api.NoVerdict), is("painted", api.Pass)},
		},
		"cut short when already too tall": {
			frames: []figure.Figure{square, boxFigure("hover", 255, 35, 10, 85, 90)}, failure: late, verdict: api.Fail,
			wants: []checktest.Want{fails("height", 80, exactly), is("width", api.NoVerdict)},
		},
		"cover at its least": {
			class: api.ClassFullCanvas, frames: []figure.Figure{boxFigure("rest", 60, 0, 0, 120, 100), boxFigure("hover", 60, 0, 0, 108, 100)},
			verdict: api.Fail, wants: []checktest.Want{fails("cover", 90, exactly).In("hover"), is("edge", api.NotApplicable)},
		},
	} {
		t.Run(name, func(t *testing.T) {
			seen := facts{whole: c.failure == nil}
			for _, f := range c.frames {
				seen.add(f)
			}
			sheet, err := check.NewSheet(rulesFor(c.class), api.Judging{Evidence: "all"})
			if err != nil {
				t.Fatal(err)
			}
			judge(seen, api.Judging{}, sheet)
			result, err := sheet.Result(c.failure)
			if err != nil {
				t.Fatal(err)
			}
			checktest.Expect(t, &result, c.verdict, c.wants...)
		})
	}
}
