package page_test

import (
	"image"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
)

const busy = `<body style="margin: 0; width: 2000px; height: 3000px; font: 30px serif; background: repeating-linear-gradient(30deg, red 0 9px, teal 0 23px)">
	<p style="position: fixed; left: 310px; top: 190px; background: #fff8; box-shadow: 0 0 9px">Fixed</p>`

func TestAPictureOfAnAreaIsThatPartOfTheWhole(t *testing.T) {
	const scrolled = `<script>scrollTo(document.dir ? -137 : 137, 411)</script>`
	for name, c := range map[string]struct {
		html  string
		scale float64
	}{
		"scrolled":          {busy + scrolled, 1},
		"at twice the size": {busy + scrolled, 2},
		"at an odd scale":   {busy + scrolled, 1.25},
		"right to left":     {`<html dir=rtl>` + busy + scrolled, 1},
		"under a blur":      {busy + `<div style="position: fixed; inset: 0; backdrop-filter: blur(9px)"></div>`, 1},
	} {
		t.Run(name, func(t *testing.T) {
			o := site{html: c.html, scene: api.Scene{View: api.View{Width: 1000, Height: 700, Scale: c.scale}}}.open(t)
			area := image.Rect(int(300*c.scale), int(200*c.scale), int(400*c.scale), int(260*c.scale))
			part, err := o.PictureOf(o.ctx, area)
			o.must(err)
			if part.Rect != area {
				t.Fatalf("the picture is of %v", part.Rect)
			}
			part.Rect = area.Sub(area.Min)
			if difference := measure.Differ(part, measure.Crop(o.picture(), area), 1); difference.Pixels > 0 {
				t.Errorf("%d pixels differ, by up to %d levels", difference.Pixels, difference.MaxError)
			}
		})
	}
}

func TestAPageCannotTellThatItIsDrawnSmall(t *testing.T) {
	o := site{html: `<body style="margin: 0"><div style="margin: 40px; width: 50vw; height: 80px; background: red"></div>
		<script>let resizes = 0; onresize = () => resizes++</script>`}.open(t)
	for _, by := range []int{4, 1} {
		o.Shrink(by)
		if got, want := o.boxAt(float64(200/by)), image.Rect(40/by, 40/by, 240/by, 120/by); got != want {
			t.Errorf("at 1/%d the box is %v, want %v", by, got, want)
		}
		o.wantValue(`[innerWidth, devicePixelRatio, resizes]`, `[400,1,0]`)
	}
}

func TestOnlyARuleThatCouldMatchAnswersThePointer(t *testing.T) {
	for css, want := range map[string]bool{
		`button:hover, .card:hover p { color: red }`: false, `p:hover { color: red }`: true, `:hover > button { color: red }`: true,
		`p { &:hover { color: red } }`: true, `body:has(.a\:b:hover) { color: red }`: true, `button:not(:hover) { color: red }`: true,
	} {
		o := site{html: `<style>` + css + `</style><p class="a:b">Words`}.open(t)
		if motion, err := o.Motion(o.ctx); err != nil || motion.Hovers != want {
			t.Errorf("%s: got %v, %v", css, motion.Hovers, err)
		}
		o.Close()
	}
}
