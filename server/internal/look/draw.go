package look

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"
	"strconv"
	"sync"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/scene"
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
func draw(a album, findings []finding, moments []moment) (*image.NRGBA, error) {
	if err := decodeAll(a, moments); err != nil {
		return nil, err
	}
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
	tiles, marks := make([]*image.NRGBA, len(chosen)), marksOn(a, chosen, findings)
	var drawing sync.WaitGroup
	for i, index := range chosen {
		caption := fmt.Sprintf("Scrolled %.0f px", a.screens[index].downPx)
		if hidden := len(a.screens) + a.passedOver - len(chosen); i == 0 && hidden > 0 {
			caption += fmt.Sprintf(" (%s not shown)", counted(hidden, "other screen"))
		}
		drawing.Go(func() { tiles[i] = picture.Caption(a.screens[index].draw(scale, marks[index]), caption) })
	}
	drawing.Wait()
	if strip == nil {
		return picture.Grid(columns, tiles...), nil
	}
	return picture.Grid(1, picture.Grid(columns, tiles...), strip), nil
}

// decodeAll decodes the shots side by side. Each keeps its picture.
func decodeAll(a album, moments []moment) error {
	var shots []scene.Shot
	for _, s := range a.screens {
		shots = append(shots, s.shot)
	}
	for _, m := range moments {
		shots = append(shots, m.shot)
	}
	failures := make([]error, len(shots))
	var decoding sync.WaitGroup
	for i, shot := range shots {
		decoding.Go(func() { _, failures[i] = shot.Picture() })
	}
	decoding.Wait()
	return errors.Join(failures...)
}

func pictureOf(decoded scene.Shot) *image.NRGBA {
	picture, _ := decoded.Picture() // decodeAll has met any failure
	return picture
}

type mark struct {
	box    api.Box
	number int
}

// marksOn marks each element once, on the screen that shows most of it. They are by the index of the screen.
func marksOn(a album, chosen []int, findings []finding) map[int][]mark {
	marks := map[int][]mark{}
	for _, f := range findings {
		for _, selector := range f.selectors {
			if index := a.bestOf(chosen, selector); index >= 0 {
				marks[index] = append(marks[index], mark{a.screens[index].boxes[selector], f.Number})
			}
		}
	}
	return marks
}

// byImportance orders screens: the first, those of the worst findings, and then from the top the rest that are not blank.
func byImportance(a album, findings []finding) []int {
	order := []int{0}
	add := func(index int) {
		if index >= 0 && !slices.Contains(order, index) {
			order = append(order, index)
		}
	}
	for _, selector := range selectorsToMark(findings, mostMarked) {
		add(a.bestFor(selector))
	}
	for index, s := range a.screens {
		if !isBlank(pictureOf(s.shot)) {
			add(index)
		}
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

func (s screen) draw(scale float64, marks []mark) *image.NRGBA {
	small, factor := picture.Shrink(opaque(pictureOf(s.shot)), max(1, int(scale*s.canvas.Width)), max(1, int(scale*s.canvas.Height)))
	area := func(m mark) image.Rectangle {
		return picture.Scaled(s.canvas.Snap(m.box), factor).Inset(-2).Intersect(small.Rect)
	}
	for _, m := range marks {
		picture.Outline(small, area(m), picture.Fault)
	}
	for _, m := range marks {
		picture.Label(small, area(m), strconv.Itoa(m.number), picture.Fault)
	}
	return small
}

func opaque(p *image.NRGBA) *image.NRGBA {
	if measure.Opaque(p) {
		return p
	}
	return picture.OnChecker(p)
}

// isBlank says whether every pixel is like the one before it.
func isBlank(p *image.NRGBA) bool { return bytes.Equal(p.Pix[4:], p.Pix[:len(p.Pix)-4]) }

func drawStrip(moments []moment) *image.NRGBA {
	if len(moments) == 0 {
		return nil
	}
	var frames []*image.NRGBA
	for _, m := range moments {
		small, _ := picture.Shrink(opaque(pictureOf(m.shot)), (longestSide-3*gapPx)/len(moments)-gapPx, stripHeight)
		frames = append(frames, picture.Caption(small, fmt.Sprintf("At %.0f ms", m.atMS)))
	}
	return picture.Row(frames...)
}
