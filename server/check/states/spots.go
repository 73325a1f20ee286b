package states

import (
	"cmp"
	"image"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
)

// inkSpots gives places to hover, in CSS px: on the piece of ink nearest the drawing's middle, then on each piece at
// one of its four sides, since those are the pieces that can stretch it.
func inkSpots(layer *image.NRGBA, scale float64) (spots []api.Offset) {
	ink := measure.InkOf(layer)
	box, floor := ink.Solid, uint8(128)
	if box.Empty() {
		box, floor = ink.All, 25
	}
	if box.Empty() {
		return nil
	}
	all := runsOf(layer, box, floor)
	left := pieces{runs: all, taken: make([]bool, len(all))}
	leftmost := slices.MinFunc(all, func(a, b run) int { return a.first - b.first })
	rightmost := slices.MaxFunc(all, func(a, b run) int { return a.last - b.last })
	_, central := middlemost(all)
	for _, seed := range []run{central, all[0], all[len(all)-1], leftmost, rightmost} {
		if piece := left.take(seed); len(piece) > 0 {
			spot, _ := middlemost(piece)
			spots = append(spots, api.Offset{X: (float64(spot.X) + 0.5) / scale, Y: (float64(spot.Y) + 0.5) / scale})
		}
	}
	return spots
}

// run is inked pixels that lie side by side in a row.
type run struct{ y, first, last int }

// runsOf gives the runs in a box, in reading order.
func runsOf(layer *image.NRGBA, box image.Rectangle, leastAlpha uint8) (runs []run) {
	for y := box.Min.Y; y < box.Max.Y; y++ {
		row := layer.Pix[y*layer.Stride:]
		for x := box.Min.X; x < box.Max.X; x++ {
			first := x
			for x < box.Max.X && row[4*x+3] >= leastAlpha {
				x++
			}
			if x > first {
				runs = append(runs, run{y, first, x - 1})
			}
		}
	}
	return runs
}

// middlemost is the pixel nearest the mean of them all, and the run that holds it.
func middlemost(runs []run) (image.Point, run) {
	var sum image.Point
	pixels := 0
	for _, r := range runs {
		length := r.last - r.first + 1
		sum, pixels = sum.Add(image.Pt((r.first+r.last)*length/2, r.y*length)), pixels+length
	}
	mean := sum.Div(pixels)
	nearest := func(r run) image.Point { return image.Pt(min(max(mean.X, r.first), r.last), r.y) }
	far := func(r run) int {
		away := nearest(r).Sub(mean)
		return away.X*away.X + away.Y*away.Y
	}
	best := slices.MinFunc(runs, func(a, b run) int { return far(a) - far(b) })
	return nearest(best), best
}

// pieces holds runs in reading order, and which are in a piece already.
type pieces struct {
	runs  []run
	taken []bool
}

// take removes and returns the runs that are joined to seed.
func (p pieces) take(seed run) (piece []run) {
	addMeeting := func(y, first, last int) {
		i, _ := slices.BinarySearchFunc(p.runs, first, func(r run, x int) int { return cmp.Or(r.y-y, r.last-x) })
		for ; i < len(p.runs) && p.runs[i].y == y && p.runs[i].first <= last; i++ {
			if !p.taken[i] {
				p.taken[i], piece = true, append(piece, p.runs[i])
			}
		}
	}
	addMeeting(seed.y, seed.first, seed.last)
	for i := 0; i < len(piece); i++ {
		r := piece[i]
		addMeeting(r.y+1, r.first, r.last)
		addMeeting(r.y-1, r.first, r.last)
	}
	return piece
}
