package measure

import (
	"image"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestAnExtentHoldsThePixelsThatDifferCounts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, threshold := anyPicture(t, anySize(t)), rapid.IntRange(0, 60).Draw(t, "threshold")
		b := &image.NRGBA{Pix: slices.Clone(a.Pix), Stride: a.Stride, Rect: a.Rect}
		opaque := rapid.Bool().Draw(t, "opaque")
		for i := range b.Pix {
			if opaque && i%4 == 3 {
				a.Pix[i], b.Pix[i] = 255, 255
				continue
			}
			nudge := rapid.SampledFrom([]int{0, 0, 0, 0, 0, threshold, -threshold, threshold, -threshold, threshold + 1, -threshold - 1}).Draw(t, "nudge")
			b.Pix[i] = uint8(min(max(int(a.Pix[i])+nudge, 0), 255))
		}
		mask := DifferenceMask(a, b, threshold)
		layer := image.NewNRGBA(mask.Rect)
		for i, alpha := range mask.Pix {
			layer.Pix[4*i+3] = alpha
		}
		if got, want := ExtentOfDifference(a, b, threshold), (Extent{Differ(a, b, threshold).Box, TrimmedBox(layer)}); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
