package measure

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"testing"

	"pgregory.net/rapid"
)

func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil { // -rapid.seed still overrides it
		panic(err)
	}
}

var (
	white = color.NRGBA{255, 255, 255, 255}
	black = color.NRGBA{0, 0, 0, 255}
	red   = color.NRGBA{255, 0, 0, 255}
)

func grey(level uint8) color.NRGBA { return color.NRGBA{level, level, level, 255} }

func plain(width, height int, c color.NRGBA) *image.NRGBA {
	return paint(image.NewNRGBA(image.Rect(0, 0, width, height)), image.Rect(0, 0, width, height), c)
}

func paint(p *image.NRGBA, box image.Rectangle, c color.NRGBA) *image.NRGBA {
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			p.SetNRGBA(x, y, c)
		}
	}
	return p
}

func near(got, want, within float64) bool { return math.Abs(got-want) <= within }

func anySize(t *rapid.T) image.Point {
	return image.Pt(rapid.IntRange(1, 12).Draw(t, "width"), rapid.IntRange(1, 12).Draw(t, "height"))
}

// anyPicture is always a sub-image, with other pixels around it, and often has levels at the thresholds.
func anyPicture(t *rapid.T, size image.Point) *image.NRGBA {
	whole := image.NewNRGBA(image.Rect(-1, -1, size.X+3, size.Y+2))
	level := rapid.OneOf(rapid.Byte(), rapid.SampledFrom([]byte{0, 24, 25, 127, 128, 255}))
	whole.Pix = rapid.SliceOfN(level, len(whole.Pix), len(whole.Pix)).Draw(t, "pixels")
	return whole.SubImage(image.Rectangle{Max: size}.Add(image.Pt(2, 1))).(*image.NRGBA)
}

// eachPixel is the slow, plain way through a picture, against which the fast ones are checked.
func eachPixel(p *image.NRGBA, visit func(at image.Point, c color.NRGBA)) {
	for y := range p.Rect.Dy() {
		for x := range p.Rect.Dx() {
			visit(image.Pt(x, y), p.NRGBAAt(p.Rect.Min.X+x, p.Rect.Min.Y+y))
		}
	}
}

func TestOverAgreesWithImageDraw(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, behind := anyPicture(t, anySize(t)), color.NRGBA{200, 30, 90, rapid.Byte().Draw(t, "alpha")}
		want := plain(p.Rect.Dx(), p.Rect.Dy(), behind)
		draw.Draw(want, want.Rect, p, p.Rect.Min, draw.Over)
		got := Over(p, behind)
		if off := Differ(want, got, 0); off.MaxError > 2 || behind.A == 255 && !Opaque(got) {
			t.Fatalf("%+v", off)
		}
	})
}

func TestCropAndHashSeeOnlyThePicturesOwnPixels(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, corner := anyPicture(t, anySize(t)), anySize(t).Sub(image.Pt(1, 1))
		var all, inside []byte
		eachPixel(p, func(at image.Point, c color.NRGBA) {
			all = append(all, c.R, c.G, c.B, c.A)
			if at.X >= corner.X && at.Y >= corner.Y {
				inside = append(inside, c.R, c.G, c.B, c.A)
			}
		})
		if want := fmt.Sprintf("%x", sha256.Sum256(all)); Hash(p) != want {
			t.Fatalf("hash is %s, want %s", Hash(p), want)
		}
		if got := Crop(p, image.Rect(corner.X, corner.Y, 99, 99)); string(got.Pix) != string(inside) || got.Rect.Min != (image.Point{}) {
			t.Fatalf("crop is %v, want %v", got, inside)
		}
	})
}

func TestAnEmptyPictureMeasuresAsNothing(t *testing.T) {
	p := Crop(plain(4, 4, red), image.Rect(9, 9, 12, 12))
	_, share := Dominant(p)
	sum := share + InkOf(KeyOut(p)).PaintedPercent() + Differ(p, p, 0).MeanError + Unlike(p, red, 0) + FlatColorError(p, p, p).Mean
	if sum != 0 || SSIM(p, p) != 1 {
		t.Errorf("the measures add up to %g", sum)
	}
}
