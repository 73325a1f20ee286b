package measure_test

import (
	"image"
	"image/color"
	"image/draw"
	"testing"

	"github.com/vernier/vernier/measure"
)

func TestOutlinedBoxSeesPastAGradient(t *testing.T) {
	p := image.NewNRGBA(image.Rect(0, 0, 60, 40))
	for y := range 40 {
		for x := range 60 {
			p.SetNRGBA(x, y, color.NRGBA{uint8(4 * x), uint8(3 * y), 0, 255})
		}
	}
	if got := measure.OutlinedBox(p); !got.Empty() {
		t.Errorf("the gradient alone has an outline at %v", got)
	}
	want := image.Rect(7, 5, 31, 22)
	draw.Draw(p, want, image.White, image.Point{}, draw.Src)
	if got := measure.OutlinedBox(p); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
