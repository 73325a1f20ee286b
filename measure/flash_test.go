package measure

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// flashScreen is WCAG's screen at half its size, so a field of view is 171×128 px, and a quarter of one is 74 px square.
var flashScreen = image.Rect(0, 0, 512, 384)

func greyLevel(level uint8) color.NRGBA { return color.NRGBA{R: level, G: level, B: level, A: 255} }

func paintBox(p *image.NRGBA, box image.Rectangle, c color.NRGBA) {
	draw.Draw(p, box, image.NewUniform(c), image.Point{}, draw.Src)
}

// blinking paints boxes in two colours by turns, so many times a second.
func blinking(hz float64, a, b color.NRGBA, boxes ...image.Rectangle) func(*image.NRGBA, float64) {
	return func(p *image.NRGBA, seconds float64) {
		for _, box := range boxes {
			paintBox(p, box, [2]color.NRGBA{a, b}[int(2*hz*seconds+1e-6)%2])
		}
	}
}

func TestEveryPixelCountsOnceInItsCell(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, size := range []image.Point{{1, 1}, {7, 301}, {641, 363}, {1283, 719}} {
		whole := image.NewNRGBA(image.Rectangle{Max: size.Add(image.Pt(3, 2))})
		for i := range whole.Pix {
			whole.Pix[i] = uint8(random.Uint32())
		}
		part, meter := whole.SubImage(image.Rect(3, 2, 3+size.X, 2+size.Y)).(*image.NRGBA), NewFlashMeter(size)
		meter.Add(part, 0)
		sums := make([][4]float64, len(meter.light))
		for y := range size.Y {
			for x := range size.X {
				c, sum := part.NRGBAAt(3+x, 2+y), &sums[y*meter.grid.Y/size.Y*meter.grid.X+x*meter.grid.X/size.X]
				*sum = [4]float64{sum[0] + linear[c.R], sum[1] + linear[c.G], sum[2] + linear[c.B], sum[3] + 1}
			}
		}
		for i, sum := range sums {
			for channel, got := range meter.light[i] {
				if want := sum[channel] / sum[3]; !(math.Abs(got-want) < 1e-12) {
					t.Fatalf("at %v, cell %d has %g in channel %d, not %g", size, i, got, channel, want)
				}
			}
		}
	}
}

func BenchmarkFlashMeter(b *testing.B) {
	picture := image.NewNRGBA(image.Rect(0, 0, 1920, 1080))
	meter := NewFlashMeter(picture.Rect.Size())
	for b.Loop() {
		meter.Add(picture, 0)
	}
}

func TestFlashes(t *testing.T) {
	dark, bright, red := greyLevel(0), greyLevel(255), color.NRGBA{R: 255, A: 255}
	square := func(x, y, side int) image.Rectangle { return image.Rect(x, y, x+side, y+side) }
	random := rand.New(rand.NewPCG(1, 2))
	for name, test := range map[string]struct {
		paint        func(p *image.NRGBA, seconds float64)
		general, red float64
	}{
		"five a second":            {blinking(5, dark, bright, flashScreen), 5, 0},
		"exactly three":            {blinking(3, dark, bright, flashScreen), 3, 0},
		"just under a tenth":       {blinking(5, dark, greyLevel(88), flashScreen), 0, 0},    // luminance 0.098
		"just over a tenth":        {blinking(5, dark, greyLevel(90), flashScreen), 5, 0},    // 0.102
		"both brighter than 0.8":   {blinking(5, greyLevel(232), bright, flashScreen), 0, 0}, // 0.807
		"the darker under 0.8":     {blinking(5, greyLevel(230), bright, flashScreen), 5, 0}, // 0.791
		"under a quarter of field": {blinking(5, dark, bright, square(100, 100, 66)), 0, 0},
		"over a quarter of field":  {blinking(5, dark, bright, square(100, 100, 78)), 5, 0},
		"two small ones, close":    {blinking(5, dark, bright, square(100, 100, 60), square(200, 100, 60)), 5, 0},
		"two small ones, far":      {blinking(5, dark, bright, square(20, 20, 60), square(400, 300, 60)), 0, 0},
		"red and grey as bright":   {blinking(5, red, greyLevel(127), flashScreen), 0, 5},
		"dark red and black":       {blinking(5, color.NRGBA{R: 110, A: 255}, dark, flashScreen), 0, 5},
		"noise near black":         {blinking(5, color.NRGBA{R: 6, A: 255}, color.NRGBA{B: 6, A: 255}, flashScreen), 0, 0},
		"pink is not saturated":    {blinking(5, color.NRGBA{R: 255, G: 120, B: 120, A: 255}, color.NRGBA{G: 185, B: 120, A: 255}, flashScreen), 0, 0},
		"a smooth pulse": {func(p *image.NRGBA, seconds float64) { // no one step is a tenth
			paintBox(p, flashScreen, greyLevel(uint8(70+40*math.Sin(2*math.Pi*3.75*seconds))))
		}, 4, 0},
		"halves by turns": {func(p *image.NRGBA, seconds float64) { // the mean never changes
			blinking(5, dark, bright, image.Rect(0, 0, 256, 384))(p, seconds)
			blinking(5, bright, dark, image.Rect(256, 0, 512, 384))(p, seconds)
		}, 5, 0},
		"a fine pattern": {func(p *image.NRGBA, _ float64) {
			for pix := p.Pix; len(pix) > 0; pix = pix[4:] {
				level := uint8(64 + random.IntN(96))
				pix[0], pix[1], pix[2] = level, level, level
			}
		}, 0, 0},
	} {
		meter, frame := NewFlashMeter(flashScreen.Size()), image.NewNRGBA(flashScreen)
		for i := range 45 {
			test.paint(frame, float64(i)/30)
			meter.Add(frame, math.Round(float64(i)*1000/30))
		}
		if got, all := meter.Worst(); got.PerSecond != max(test.general, test.red) || got.Red != (test.red > 0) || all.PerSecond != got.PerSecond {
			t.Errorf("%s: %+v, and of any grain %+v; want %g general and %g red a second", name, got, all, test.general, test.red)
		}
	}
}

func TestFlashesOfAnyShapeAndSize(t *testing.T) {
	for _, size := range []image.Point{{1, 1}, {2, 2}, {16, 16}, {728, 90}, {90, 728}, {640, 360}} {
		meter, frame := NewFlashMeter(size), image.NewNRGBA(image.Rectangle{Max: size})
		for i := range 20 {
			blinking(5, greyLevel(0), greyLevel(255), frame.Rect)(frame, float64(i)/10)
			meter.Add(frame, float64(i)*100)
		}
		if general, _ := meter.Worst(); general.PerSecond != 5 || general.AtMS != 1000 || !general.Field.In(frame.Rect) {
			t.Errorf("%v: %+v, want 5 a second by 1000 ms", size, general)
		}
	}
}

func TestThinStripesFlashButNotBroadly(t *testing.T) {
	meter, frame := NewFlashMeter(flashScreen.Size()), image.NewNRGBA(flashScreen)
	for i := range 12 {
		for y := 0; y < 384; y += 8 { // half a degree each
			paintBox(frame, image.Rect(0, y, 512, y+8), greyLevel(uint8(255*((i+y/8)%2))))
		}
		meter.Add(frame, float64(i)*100)
	}
	if broad, all := meter.Worst(); broad.PerSecond != 0 || all.PerSecond != 5 {
		t.Errorf("broad %+v and all %+v, want 0 and 5 a second", broad, all)
	}
}

func TestChangeDiscountsWhatACodecDoesToEdges(t *testing.T) {
	first := image.NewNRGBA(image.Rect(0, 0, 66, 33))
	paintBox(first, first.Rect, greyLevel(0))
	paintBox(first, image.Rect(0, 0, 16, 33), greyLevel(250))
	for name, test := range map[string]struct {
		box   image.Rectangle
		level uint8
		want  int
	}{
		"a smear beside the edge":   {image.Rect(16, 0, 24, 33), 40, 0},
		"the same in the open":      {image.Rect(40, 0, 48, 33), 40, 40},
		"the edge moves":            {image.Rect(16, 0, 20, 33), 250, 125 - 250/5},
		"a dot of 4 px":             {image.Rect(40, 8, 44, 12), 240, 60},
		"a dot in the short corner": {image.Rect(65, 32, 66, 33), 200, 100},
	} {
		later := Crop(first, first.Rect)
		paintBox(later, test.box, greyLevel(test.level))
		if got := NewChangeMeter(first).Of(later); got != test.want {
			t.Errorf("%s: %d levels, want %d", name, got, test.want)
		}
	}
}

func TestTheChangedPartsOfFramesMeasureAsTheWholeDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := image.Pt(rapid.IntRange(1, 300).Draw(t, "width"), rapid.IntRange(1, 120).Draw(t, "height"))
		frame, changed := plain(size.X, size.Y, white), []image.Rectangle{{Max: size}}
		whole, parts, changes := NewFlashMeter(size), NewFlashMeter(size), NewChangeMeter(frame)
		var mostOfWhole, mostOfParts int
		for i := range 12 {
			whole.Add(frame, float64(i)*120)
			parts.AddChanged(frame, changed, float64(i)*120)
			mostOfWhole, mostOfParts = max(mostOfWhole, changes.Of(frame)), max(mostOfParts, changes.Within(frame, changed))
			if !slices.Equal(whole.light, parts.light) || !slices.Equal(whole.general.cells, parts.general.cells) ||
				whole.all != parts.all || whole.broad != parts.broad || mostOfWhole != mostOfParts {
				t.Fatalf("at frame %d: %+v and %d levels, where whole frames give %+v and %d", i, parts.all, mostOfParts, whole.all, mostOfWhole)
			}
			x, y := rapid.IntRange(0, size.X), rapid.IntRange(0, size.Y)
			changed[0] = image.Rect(x.Draw(t, "x"), y.Draw(t, "y"), x.Draw(t, "x"), y.Draw(t, "y"))
			paint := rapid.SampledFrom([]color.NRGBA{white, {A: 255}, {R: 255, A: 255}}).Draw(t, "paint")
			draw.Draw(frame, changed[0], image.NewUniform(paint), image.Point{}, draw.Src)
		}
	})
}
