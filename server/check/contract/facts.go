package contract

import (
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/figure"
)

// facts are the frames that decide a rule. Of equals the first is kept, and the others are let go.
type facts struct {
	frames      int
	gaps        check.Gaps
	movesAtRest bool
	whole       bool // every state was visited to its end

	rest                     figure.Figure
	left, top, right, bottom figure.Figure // whose solid ink reaches furthest that way
	nearest                  figure.Figure // to an edge
	barest                   figure.Figure // with the least cover
}

// add takes in a frame. The first is the one at rest.
func (f *facts) add(frame figure.Figure) {
	f.frames++
	if f.frames == 1 {
		f.rest, f.left, f.top, f.right, f.bottom, f.nearest, f.barest = frame, frame, frame, frame, frame, frame, frame
		return
	}
	keep := func(held *figure.Figure, further bool) {
		if further {
			*held = frame
		}
	}
	if solid := frame.Solid; !solid.Empty() {
		first := f.hull().Empty()
		keep(&f.left, first || solid.Left < f.left.Solid.Left)
		keep(&f.top, first || solid.Top < f.top.Solid.Top)
		keep(&f.right, first || solid.Right > f.right.Solid.Right)
		keep(&f.bottom, first || solid.Bottom > f.bottom.Solid.Bottom)
	}
	keep(&f.nearest, !frame.All.Empty() && (f.nearest.All.Empty() || frame.Clearance < f.nearest.Clearance))
	keep(&f.barest, frame.Cover < f.barest.Cover)
}

// hull holds the solid ink of every frame.
func (f *facts) hull() figure.Box {
	return figure.Box{Left: f.left.Solid.Left, Top: f.top.Solid.Top, Right: f.right.Solid.Right, Bottom: f.bottom.Solid.Bottom}
}

// axis is one direction of a box, so that each rule is written once for both.
type axis struct {
	extent        string // tall or wide
	before, after string // the two ways off the middle
	ends          func(figure.Box) (low, high float64)
	strip         func(middle, size float64) figure.Box
	furthest      func(*facts) (low, high figure.Figure)
}

var (
	across = axis{
		extent: "wide", before: "left of", after: "right of", strip: figure.Columns,
		ends:     func(b figure.Box) (float64, float64) { return b.Left, b.Right },
		furthest: func(f *facts) (figure.Figure, figure.Figure) { return f.left, f.right },
	}
	down = axis{
		extent: "tall", before: "above", after: "below", strip: figure.Rows,
		ends:     func(b figure.Box) (float64, float64) { return b.Top, b.Bottom },
		furthest: func(f *facts) (figure.Figure, figure.Figure) { return f.top, f.bottom },
	}
)

func (a axis) size(b figure.Box) float64 {
	low, high := a.ends(b)
	return high - low
}

func (a axis) middle(b figure.Box) float64 {
	low, high := a.ends(b)
	return (low + high) / 2
}

// stretcher is the frame that takes the hull furthest past the drawing at rest.
func (a axis) stretcher(f *facts) figure.Figure {
	lowFrame, highFrame := a.furthest(f)
	low, high := a.ends(f.hull())
	if restLow, restHigh := a.ends(f.rest.Solid); high-restHigh > restLow-low {
		return highFrame
	}
	return lowFrame
}

// shifter is the frame that reaches furthest on the side to which the hull leans.
func (a axis) shifter(f *facts) figure.Figure {
	lowFrame, highFrame := a.furthest(f)
	if a.middle(f.hull()) > 0 {
		return highFrame
	}
	return lowFrame
}
