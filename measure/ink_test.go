package measure

import (
	"image"
	"image/color"
	"testing"

	"pgregory.net/rapid"
)

func TestInkIsWhereAlphaPassesItsThresholds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := Ink{Size: anySize(t)}
		layer := anyPicture(t, want.Size)
		eachPixel(layer, func(at image.Point, c color.NRGBA) {
			pixel := image.Rect(0, 0, 1, 1).Add(at)
			if c.A > 24 {
				want.All, want.Painted = want.All.Union(pixel), want.Painted+1
			}
			if c.A >= 128 {
				want.Solid = want.Solid.Union(pixel)
			}
		})
		if got := InkOf(layer); got != want {
			t.Fatalf("got %+v, want %+v", got, want)
		}
		if trimmed := TrimmedBox(layer); !trimmed.In(want.All) || trimmed.Empty() != want.All.Empty() {
			t.Fatalf("trimmed to %v from %v", trimmed, want.All)
		}
	})
}

func TestKeyOutTakesTheBordersMedianForBackdrop(t *testing.T) {
	picture := plain(100, 50, grey(100))
	paint(picture, image.Rect(0, 5, 90, 45), color.NRGBA{100, 129, 100, 255}) // most of the picture, and some of its border
	paint(picture, image.Rect(95, 0, 100, 5), grey(72))                       // 28 levels off, so not ink
	if ink := InkOf(KeyOut(picture)); ink.Solid != image.Rect(0, 5, 90, 45) || ink.PaintedPercent() != 72 || !Opaque(picture) {
		t.Errorf("got %+v", ink)
	}
}

func TestTrimmedBoxDropsOnlyAHairlineTail(t *testing.T) {
	body := image.Rect(100, 100, 200, 200)
	for name, c := range map[string]struct {
		painted []image.Rectangle
		want    image.Rectangle
	}{
		"tails":          {[]image.Rectangle{body, image.Rect(200, 150, 290, 151), image.Rect(150, 10, 152, 100)}, body},
		"a thick arm":    {[]image.Rectangle{body, image.Rect(200, 150, 290, 154)}, image.Rect(100, 100, 290, 200)},
		"only hairlines": {[]image.Rectangle{image.Rect(50, 150, 250, 151)}, image.Rect(60, 150, 240, 151)},
	} {
		layer := plain(300, 300, color.NRGBA{})
		for _, box := range c.painted {
			paint(layer, box, red)
		}
		if got := TrimmedBox(layer); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

// The loops that pass over blocks must see a lone pixel wherever it lies in one.
func TestALonePixelIsSeenAtEveryPlace(t *testing.T) {
	const width = 75
	for x := range width {
		at := image.Rect(x, 1, x+1, 2)
		layer, picture := paint(plain(width, 3, color.NRGBA{}), at, red), paint(plain(width, 3, white), at, color.NRGBA{A: 254})
		if InkOf(layer).Solid != at || TrimmedBox(layer) != at || Differ(picture, plain(width, 3, white), 0).Box != at || Opaque(picture) || Blank(picture) {
			t.Errorf("the pixel at %d was missed", x)
		}
	}
	if flat := plain(width, 3, white); !Blank(flat) || !Opaque(flat) {
		t.Error("a white picture is not blank and opaque")
	}
}

func TestBlockMeanIsTheMean(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		block := anyPicture(t, image.Pt(changeBlock, changeBlock))
		for _, p := range []*image.NRGBA{block, Over(block, white)} {
			if got, want := blockMean(p, 0, 0), Mean(p); got != want {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}
