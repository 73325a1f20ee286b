package export

import (
	"fmt"
	"image"

	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/server/check"
)

// Levels from the backdrop. A codec moves a soft edge's contour a long way by changing it a little, so the
// file's ink has to reach the screen's strong ink and stay within its faint ink.
const (
	faintInk  = 16
	plainInk  = 28
	strongInk = 40
)

func (j judge) box(p pair) {
	gauge := j.sheet.Rule("box")
	if !gauge.Wanted() {
		return
	}
	behind := backdrop(p.screen, p.ink)
	screen := measure.Extent{
		All:  measure.ExtentOfDifference(p.screen, behind, faintInk).All.Union(detail(p.screen)),
		Body: measure.ExtentOfDifference(p.screen, behind, strongInk).Body,
	}
	file := measure.ExtentOfDifference(p.file, behind, plainInk)
	if screen.Body.Empty() && file.Body.Empty() {
		return
	}
	percent, fault := edgeShift(screen, file, p.file.Rect.Size())
	seen := check.Observation{
		Value: percent, Where: p.where(), Evidence: p.boxes(screen.Body, file.Body),
		Message: fault + ", which is " + check.Amount + " of the side",
	}
	own := stillBoxLimit
	if p.film {
		own = filmBoxLimit
	}
	if shared := *gauge.Limit().Max; shared != own && !j.ownBoxLimit && percent > 0 {
		seen.Value *= shared / own
		seen.Message = fmt.Sprintf("%s, which is %.2f%% of the side; this kind of file may move by %g%%, so it counts as %s",
			fault, percent, own, check.Amount)
	}
	gauge.Observe(seen)
}

// edgeShift finds the edge that has moved most, in percent of its side.
func edgeShift(screen, file measure.Extent, size image.Point) (percent float64, fault string) {
	switch {
	case file.All.Empty():
		return 100, "The screen has ink and the file has none"
	case screen.All.Empty():
		return 100, "The file has ink and the screen has none"
	}
	fault = "The ink's edges have moved by 0 px"
	for _, edge := range []struct {
		name  string
		side  int
		reach func(image.Rectangle) int // grows outwards
	}{
		{"left", size.X, func(r image.Rectangle) int { return -r.Min.X }},
		{"top", size.Y, func(r image.Rectangle) int { return -r.Min.Y }},
		{"right", size.X, func(r image.Rectangle) int { return r.Max.X }},
		{"bottom", size.Y, func(r image.Rectangle) int { return r.Max.Y }},
	} {
		consider := func(body, all image.Rectangle, way string) {
			px := edge.reach(body) - edge.reach(all)
			if share := 100 * float64(px) / float64(edge.side); !body.Empty() && share > percent {
				percent, fault = share, fmt.Sprintf("The ink's %s edge is %d px further %s than on the screen", edge.name, px, way)
			}
		}
		consider(screen.Body, file.All, "in")
		consider(file.Body, screen.All, "out")
	}
	return percent, fault
}

// detail holds the screen's sharp changes, where a codec's error in a patterned backdrop can look like ink.
func detail(screen *image.NRGBA) (box image.Rectangle) {
	for _, step := range []image.Point{{X: 1}, {Y: 1}} {
		here := screen.SubImage(image.Rectangle{Min: screen.Rect.Min, Max: screen.Rect.Max.Sub(step)}).(*image.NRGBA)
		next := screen.SubImage(image.Rectangle{Min: screen.Rect.Min.Add(step), Max: screen.Rect.Max}).(*image.NRGBA)
		if here.Rect.Empty() {
			continue
		}
		// The box holds the pixel before each change. Where ink begins, that pixel is not part of it.
		if changes := measure.ExtentOfDifference(here, next, plainInk).All; !changes.Empty() {
			box = box.Union(image.Rectangle{Min: changes.Min.Add(step), Max: changes.Max})
		}
	}
	return box
}

// backdrop is the screen with its ink painted over from either side. A file has no ink layer, so its ink is
// what differs from this; one colour would not do, for it takes a gradient for ink.
func backdrop(screen, ink *image.NRGBA) *image.NRGBA {
	size := screen.Rect.Size()
	if measure.InkOf(ink).PaintedPercent() > 98 && measure.Opaque(screen) {
		ink = measure.KeyOut(screen) // an element that fills the canvas serves as its backdrop
	}
	behind := measure.Crop(screen, image.Rectangle{Max: size})
	var covered []int
	var lastOpen []uint8
	line := func(y int) []uint8 { return behind.Pix[y*behind.Stride:][:4*size.X] }
	for y := range size.Y {
		if paintOver(line(y), ink.Pix[y*ink.Stride:]) {
			lastOpen = line(y)
		} else {
			covered = append(covered, y)
		}
		if lastOpen != nil {
			for _, y := range covered {
				copy(line(y), lastOpen)
			}
			covered = covered[:0]
		}
	}
	if lastOpen == nil {
		clear(behind.Pix)
	}
	return behind
}

// paintOver fills each run of ink in a row with a blend of the pixels at its ends. It is false if the row is all ink.
func paintOver(line, ink []uint8) bool {
	width := len(line) / 4
	for start := 0; start < width; start++ {
		if ink[4*start+3] == 0 {
			continue
		}
		end := start
		for end < width && ink[4*end+3] != 0 {
			end++
		}
		left, right := start-1, end
		switch {
		case left < 0 && right == width:
			return false
		case left < 0:
			left = right
		case right == width:
			right = left
		}
		for x := start; x < end; x++ {
			for c := range 4 {
				from, to := int(line[4*left+c]), int(line[4*right+c])
				line[4*x+c] = uint8(from + (to-from)*(x-start+1)/(end-start+1))
			}
		}
		start = end
	}
	return true
}
