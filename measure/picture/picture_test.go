package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"strings"
	"testing"

	"github.com/vernier/vernier/measure"
)

var black = color.NRGBA{A: 255}

func TestOutlineSurroundsItsBoxAndStaysInSight(t *testing.T) {
	for box, want := range map[image.Rectangle]image.Rectangle{
		image.Rect(10, 10, 30, 20): image.Rect(7, 7, 33, 23),
		image.Rect(-5, 0, 50, 40):  image.Rect(0, 0, 40, 40),
	} {
		p := blank(image.Pt(40, 40), black)
		Outline(p, box, Fault)
		if got := measure.Differ(p, blank(image.Pt(40, 40), black), 0).Box; got != want || p.NRGBAAt(15, 15) != black {
			t.Errorf("the outline of %v covers %v, want %v with its inside bare", box, got, want)
		}
	}
}

func TestHighlightMarksWhatDiffers(t *testing.T) {
	a, b := blank(image.Pt(20, 20), black), blank(image.Pt(20, 20), black)
	Fill(b, image.Rect(2, 2, 6, 7), white)
	if got := 100 - measure.Unlike(Highlight(a, b, 24), Fault, 0); got != 5 {
		t.Errorf("%v%% is marked, want 5", got)
	}
}

func TestLayout(t *testing.T) {
	small, factor := Fit(blank(image.Pt(800, 400), Fault), 200, 200)
	if small.Rect.Size() != image.Pt(200, 100) || factor != 0.25 {
		t.Fatalf("fitted to %v by %v", small.Rect, factor)
	}
	grid := Grid(2, small, small, image.NewNRGBA(image.Rect(0, 0, 10, 10)))
	if want := image.Pt(400+3*gap, 110+3*gap); grid.Rect.Size() != want || !grid.Opaque() {
		t.Errorf("the grid is %v, want %v and opaque", grid.Rect.Size(), want)
	}
	decoded, err := png.Decode(bytes.NewReader(PNG(Caption(small, strings.Repeat("word ", 8)+"\nend"))))
	if want := image.Pt(200, 100+3*lineHeight+2*gap); err != nil || decoded.Bounds().Size() != want {
		t.Errorf("captioned: %v, %v, want %v", decoded.Bounds(), err, want)
	}
}

func TestAThumbnailRedrawnInPartsEqualsOneRedrawnWhole(t *testing.T) {
	for _, size := range []image.Point{{1000, 563}, {250, 301}, {100, 60}} {
		p := blank(size, black)
		last, _ := Thumbnail(p, 240, 240)
		for i := range 50 {
			box := image.Rect(0, 0, 1+i%7, 1+i%5).Add(image.Pt(i*37%size.X, i*23%size.Y)).Intersect(p.Rect)
			Fill(p, box, color.NRGBA{R: 255, G: uint8(5 * i), A: 255})
			last = NextThumbnail(last, p, []image.Rectangle{box})
		}
		if want := NextThumbnail(blank(last.Rect.Size(), color.NRGBA{}), p, []image.Rectangle{p.Rect}); !bytes.Equal(last.Pix, want.Pix) {
			t.Errorf("at %v: %+v", size, measure.Differ(want, last, 0))
		}
	}
}
