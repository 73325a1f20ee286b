package look

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strconv"

	"github.com/vernier/vernier/measure/picture"
)

// In px.
const (
	// longestSide is as large as vision models take a picture without scaling it down.
	longestSide = 1568
	// What a grid and a caption add to each cell.
	gapPx, captionPx = 6, 29
	stripHeight      = 170
)

// leastScale keeps text of 16 px legible.
const leastScale = 0.55

// draw sets the screens that have findings, and as many others as fit, above a strip of the first screen's moments.
func draw(a album, findings []finding, moments []moment) *image.NRGBA {
	strip := drawStrip(changing(moments))
	room := image.Pt(longestSide-2*gapPx, longestSide-2*gapPx)
	if strip != nil {
		room.Y -= strip.Rect.Dy() + gapPx
	}
	chosen := byImportance(a, findings)
	columns, scale := arrange(a.screens[0], len(chosen), room)
	for scale < leastScale && len(chosen) > 1 {
		chosen = chosen[:len(chosen)-1]
		columns, scale = arrange(a.screens[0], len(chosen), room)
	}
	slices.SortStableFunc(chosen, func(i, j int) int { return cmp.Compare(a.screens[i].downPx, a.screens[j].downPx) })
	var tiles []*image.NRGBA
	for _, index := range chosen {
		s := a.screens[index]
		caption := fmt.Sprintf("Scrolled %.0f px", s.downPx)
		if hidden := len(a.screens) + a.passedOver - len(chosen); len(tiles) == 0 && hidden > 0 {
			caption += fmt.Sprintf(" (%s not shown)", counted(hidden, "other screen"))
		}
		tiles = append(tiles, picture.Caption(s.draw(scale, findings), caption))
	}
	if strip == nil {
		return picture.Grid(columns, tiles...)
	}
	return picture.Grid(1, picture.Grid(columns, tiles...), strip)
}

// byImportance orders screens: the first, those of the worst findings, and then the rest from the top.
func byImportance(a album, findings []finding) []int {
	order := []int{0}
	add := func(index int) {
		if index >= 0 && !slices.Contains(order, index) {
			order = append(order, index)
		}
	}
	for _, selector := range selectorsToMark(findings) {
		add(a.bestFor(selector))
	}
	for index := range a.screens {
		add(index)
	}
	return order
}

// arrange gives the number of columns in which so many screens come out largest, and their pixels for each CSS px.
func arrange(like screen, count int, room image.Point) (columns int, scale float64) {
	for across := 1; across <= count; across++ {
		down := (count + across - 1) / across
		fits := min(1, float64((room.X-gapPx)/across-gapPx)/like.canvas.Width, float64((room.Y-gapPx)/down-gapPx-captionPx)/like.canvas.Height)
		if fits >= scale {
			columns, scale = across, fits
		}
	}
	return columns, scale
}

func (s screen) draw(scale float64, findings []finding) *image.NRGBA {
	small, factor := picture.Fit(s.picture, max(1, int(scale*s.canvas.Width)), max(1, int(scale*s.canvas.Height)))
	small = picture.OnChecker(small)
	type mark struct {
		box    image.Rectangle
		number int
	}
	var marks []mark
	for _, f := range findings {
		for _, selector := range f.selectors {
			if box, shows := s.boxes[selector]; shows {
				if area := picture.Scaled(s.canvas.Snap(box), factor).Inset(-2).Intersect(small.Rect); !area.Empty() {
					marks = append(marks, mark{area, f.Number})
					picture.Outline(small, area, picture.Fault)
				}
			}
		}
	}
	var taken []image.Rectangle
	for _, m := range marks {
		taken = append(taken, picture.Label(small, m.box, strconv.Itoa(m.number), picture.Fault, taken))
	}
	return small
}

func drawStrip(moments []moment) *image.NRGBA {
	if len(moments) == 0 {
		return nil
	}
	var frames []*image.NRGBA
	for _, m := range moments {
		small, _ := picture.Thumbnail(m.picture, (longestSide-3*gapPx)/len(moments)-gapPx, stripHeight)
		frames = append(frames, picture.Caption(small, fmt.Sprintf("At %.0f ms", m.atMS)))
	}
	return picture.Row(frames...)
}
