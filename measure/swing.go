package measure

import "math"

// shade is a cell's colour as one kind of flash sees it: a height that has peaks and valleys, and for red
// flashes a place in the CIE 1976 UCS diagram.
type shade struct{ height, u, v float64 }

func brightnessOf(l light) shade { return shade{height: 0.2126*l[0] + 0.7152*l[1] + 0.0722*l[2]} }

// apartInBrightness is WCAG's: a tenth of the greatest relative luminance, with the darker under 0.8.
func apartInBrightness(low, high shade) bool {
	return high.height-low.height >= 0.1 && low.height < 0.8
}

// rednessOf adds the faint white that any screen reflects. Without it black has no hue, and noise near black has
// every hue. With it red counts against black from level 65 or so, as in WCAG 2.0's older formula.
func rednessOf(l light) shade {
	const reflected = 0.003
	r, g, b := l[0]+reflected, l[1]+reflected, l[2]+reflected
	x, y, z := 0.4124*r+0.3576*g+0.1805*b, 0.2126*r+0.7152*g+0.0722*b, 0.0193*r+0.1192*g+0.9505*b
	whole := x + 15*y + 3*z
	return shade{height: r / (r + g + b), u: 4 * x / whole, v: 9 * y / whole}
}

// apartInRed is WCAG 2.2's: one state is a saturated red, and the other over 0.2 from it in the diagram.
func apartInRed(low, high shade) bool {
	return high.height >= 0.8 && high.height > low.height && math.Hypot(high.u-low.u, high.v-low.v) > 0.2
}

type direction int8

const (
	rising  direction = 1
	falling direction = -1
)

// swing follows one cell from valley to peak and back, however many frames each way takes.
type swing struct {
	low, high shade
	way       direction // of its last change; 0 before the first
	moving    bool      // it made or carried on that change in the latest frame
	recent    int       // changes in the last second
}

// follow reports whether the cell has turned: gone far enough from its last peak or valley to count as a change.
func (s *swing) follow(now shade, apart func(low, high shade) bool) (turned bool) {
	switch {
	case s.way != rising && apart(s.low, now):
		s.way, s.high, turned = rising, now, true
	case s.way != falling && apart(now, s.high):
		s.way, s.low, turned = falling, now, true
	case s.way != falling && now.height > s.high.height:
		s.high = now
	case s.way != rising && now.height < s.low.height:
		s.low = now
	default:
		s.moving = false
		return false
	}
	s.moving = true
	return turned
}

// flashes reports whether the cell is now changing in a direction, and has made so many changes in the last second.
func (s *swing) flashes(way direction, changes int) bool {
	return s.moving && s.way == way && s.recent >= changes
}

// flashCounter counts each cell's changes of one kind in the last second.
type flashCounter struct {
	shadeOf func(light) shade
	apart   func(low, high shade) bool
	cells   []swing
	moving  []int32 // the cells that are
	begun   bool
	turns   []turns // oldest first
}

// turns are the cells that turned in one frame.
type turns struct {
	atMS  float64
	cells []int32
}

func newFlashCounter(cells int, shadeOf func(light) shade, apart func(low, high shade) bool) flashCounter {
	return flashCounter{shadeOf: shadeOf, apart: apart, cells: make([]swing, cells)}
}

// flashing counts the cells for which swing.flashes holds.
func (c *flashCounter) flashing(way direction, changes int) (count int) {
	for _, i := range c.moving {
		if c.cells[i].flashes(way, changes) {
			count++
		}
	}
	return count
}

// add looks only at the touched cells, since one that keeps its light neither moves nor turns.
func (c *flashCounter) add(frame []light, touched []bool, atMS float64) {
	for ; len(c.turns) > 0 && atMS-c.turns[0].atMS > flashWindowMS; c.turns = c.turns[1:] {
		for _, i := range c.turns[0].cells {
			c.cells[i].recent--
		}
	}
	for _, i := range c.moving {
		c.cells[i].moving = false
	}
	c.moving = c.moving[:0]
	latest := turns{atMS: atMS}
	for i, l := range frame {
		if !touched[i] {
			continue
		}
		cell, now := &c.cells[i], c.shadeOf(l)
		if !c.begun {
			cell.low, cell.high = now, now
		} else if cell.follow(now, c.apart) {
			cell.recent++
			latest.cells = append(latest.cells, int32(i))
		}
		if cell.moving {
			c.moving = append(c.moving, int32(i))
		}
	}
	c.begun, c.turns = true, append(c.turns, latest)
}
