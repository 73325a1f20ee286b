package visual

import (
	"image"
	"image/color"
	"image/draw"

	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/measure/picture"
)

// difference is where a screenshot departs from its baseline.
type difference struct {
	// pixels is how many differ: in place if the two have one size, and else with their rows aligned.
	pixels int
	// before and now are the two as they are shown, with one size. mask is opaque where they differ.
	before, now *image.NRGBA
	mask        *image.Alpha
	// rows is nil if they are shown in place.
	rows measure.Alignment
}

func differenceOf(before, now *image.NRGBA, threshold int, ignoreAntialiasing bool) *difference {
	between := func(a, b *image.NRGBA, rows measure.Alignment) *difference {
		d := &difference{before: a, now: b, rows: rows, mask: measure.DifferenceMask(a, b, threshold)}
		if ignoreAntialiasing {
			measure.DiscountAntialiasing(d.mask, a, b)
		}
		d.pixels, _ = d.within(d.mask.Rect)
		return d
	}
	var inPlace *difference
	if before.Rect.Size() == now.Rect.Size() {
		if measure.Differ(before, now, threshold).Pixels == 0 {
			return &difference{}
		}
		inPlace = between(before, now, nil)
	}
	rows := measure.Align(before, now, threshold)
	a, b := rows.Apply(before, now)
	aligned := between(a, b, rows)
	switch {
	case inPlace == nil:
		return aligned
	case 2*aligned.inPairedRows() < inPlace.pixels: // the content moved within a page of fixed height
		aligned.pixels = inPlace.pixels
		return aligned
	}
	return inPlace
}

// inPairedRows counts the differing pixels outside the strips that only one picture has.
func (d *difference) inPairedRows() int {
	count := d.pixels
	for _, pair := range d.rows {
		if pair[inBefore] == measure.Absent || pair[inNow] == measure.Absent {
			count -= d.mask.Rect.Dx()
		}
	}
	return count
}

// within counts the differing pixels in an area of the pictures as they are shown, and gives their box.
func (d *difference) within(area image.Rectangle) (count int, box image.Rectangle) {
	area = area.Intersect(d.mask.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		first, last := -1, 0
		for x, differs := range d.mask.Pix[d.mask.PixOffset(area.Min.X, y):][:area.Dx()] {
			if differs != 0 && first < 0 {
				first = x
			}
			if differs != 0 {
				count, last = count+1, x
			}
		}
		if first >= 0 {
			box = box.Union(image.Rect(area.Min.X+first, y, area.Min.X+last+1, y+1))
		}
	}
	return count, box
}

// Sides of an Alignment.
const inBefore, inNow = 0, 1

// shown turns an area of one of the two pictures into the area where it is shown.
func (d *difference) shown(area image.Rectangle, side int) image.Rectangle {
	if d.rows == nil {
		return area
	}
	top, bottom := 0, len(d.rows)
	for y, pair := range d.rows {
		if pair[side] != measure.Absent && pair[side] < area.Min.Y {
			top = y + 1
		}
		if pair[side] >= area.Max.Y {
			bottom = y
			break
		}
	}
	return image.Rect(area.Min.X, top, area.Max.X, max(top, bottom))
}

// draw fades what stayed, and marks what differs. A strip that only one picture has shows through its tint.
func (d *difference) draw() *image.NRGBA {
	out := picture.OnChecker(d.now)
	picture.Fill(out, out.Rect, color.NRGBA{R: 255, G: 255, B: 255, A: 170})
	draw.DrawMask(out, out.Rect, image.NewUniform(picture.Fault), image.Point{}, d.mask, image.Point{}, draw.Over)
	for y, pair := range d.rows {
		line := image.Rect(0, y, out.Rect.Dx(), y+1)
		switch measure.Absent {
		case pair[inBefore]:
			draw.Draw(out, line, d.now, line.Min, draw.Over)
			picture.Fill(out, line, picture.Translucent(picture.Fault, 120))
		case pair[inNow]:
			draw.Draw(out, line, d.before, line.Min, draw.Over)
			picture.Fill(out, line, picture.Translucent(picture.Reference, 120))
		}
	}
	return out
}

// evidence sets the two pictures and their difference side by side, around the first change and at their own size.
func (d *difference) evidence() *image.NRGBA {
	const width, height, margin = 640, 640, 80 // px
	_, all := d.within(d.mask.Rect)
	_, first := d.within(image.Rect(all.Min.X, all.Min.Y, all.Max.X, all.Min.Y+height-2*margin))
	area := first.Inset(-margin)
	area.Max.X = max(area.Max.X, area.Min.X+width/2)
	panel := func(p *image.NRGBA, name string) *image.NRGBA {
		small, _ := picture.Fit(measure.Crop(p, area), width, height)
		return picture.Caption(picture.OnChecker(small), name)
	}
	return picture.Row(panel(d.before, "the baseline"), panel(d.now, "now"), panel(d.draw(), "where they differ"))
}
