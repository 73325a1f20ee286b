package measure_test

import (
	"image"
	"image/color"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/vernier/vernier/measure"
)

func TestMatchPairsEqualItemsInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := rapid.SliceOf(rapid.IntRange(0, 9)).Draw(t, "a"), rapid.SliceOf(rapid.IntRange(0, 9)).Draw(t, "b")
		last := [2]int{-1, -1}
		for _, pair := range measure.Match(a, b) {
			if pair[0] <= last[0] || pair[1] <= last[1] || a[pair[0]] != b[pair[1]] {
				t.Fatalf("%v follows %v", pair, last)
			}
			last = pair
		}
	})
}

// striped has a row of each grey.
func striped(width int, greys []uint8) *image.NRGBA {
	p := image.NewNRGBA(image.Rect(0, 0, width, len(greys)))
	for y, grey := range greys {
		for x := range width {
			p.SetNRGBA(x, y, color.NRGBA{grey, grey, grey, 255})
		}
	}
	return p
}

func TestAPictureThatGrewDiffersByItsNewRows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := rapid.SliceOfNDistinct(rapid.Uint8Range(0, 200), 1, 40, rapid.ID).Draw(t, "rows")
		grown, strips := slices.Clone(rows), rapid.SliceOfN(rapid.IntRange(1, 5), 1, 3).Draw(t, "strips")
		for _, height := range strips {
			grown = slices.Insert(grown, rapid.IntRange(0, len(grown)).Draw(t, "at"), slices.Repeat([]uint8{255}, height)...)
		}
		a, b := measure.OneSize(striped(3, rows), striped(3, grown), 0)
		if got, want := measure.Differ(a, b, 0).Pixels, 3*(len(grown)-len(rows)); got != want {
			t.Fatalf("%d pixels differ, want %d", got, want)
		}
	})
}

func TestWhatOnlyOnePictureHasDiffersEvenIfClear(t *testing.T) {
	a, b := measure.OneSize(image.NewNRGBA(image.Rect(0, 0, 4, 3)), image.NewNRGBA(image.Rect(0, 0, 5, 5)), 0)
	if got := measure.Differ(a, b, 24).Pixels; got != 5*5-4*3 {
		t.Errorf("%d pixels differ, want 13", got)
	}
}
