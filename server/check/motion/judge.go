package motion

import (
	"fmt"
	"image"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/scene"
)

// mostGlitches is how many of each rule are reported for one state.
const mostGlitches = 3

var glitchMessages = map[string]string{
	flicker: "An area of " + check.Amount + " of the canvas changes and changes straight back",
	pop:     "An area of " + check.Amount + " of the canvas jumps in one frame",
	seam:    "An area of " + check.Amount + " of the canvas jumps where the loop starts again",
}

// footage is what filming one state found.
type footage struct {
	where  api.Where
	canvas scene.Canvas
	// overview is frames from the whole of it, steps how many were compared, and wrapsMS when a loop starts again.
	overview []shot
	steps    int
	wrapsMS  []float64
	glitches []glitch
	// culprits names the element of the glitch at that index, where it is known.
	culprits map[int]string
}

// add takes in glitches. A pop at the end of a loop is a seam, and one at the end of a flicker is part of it.
func (f *footage) add(glitches []glitch) {
	for _, g := range glitches {
		before := g.strip[g.marked-1].atMS
		if g.rule == pop && slices.ContainsFunc(f.wrapsMS, func(ms float64) bool { return ms >= before-1 && ms <= g.atMS()+1 }) {
			g.rule = seam
		}
		partOfFlicker := func(other glitch) bool {
			return other.rule == flicker && other.box.Overlaps(g.box) && g.atMS() >= other.atMS() && g.atMS() <= other.atMS()+blinkMS
		}
		if !slices.ContainsFunc(f.glitches, partOfFlicker) {
			f.glitches = append(f.glitches, g)
		}
	}
	slices.SortStableFunc(f.glitches, func(a, b glitch) int { return int(1000 * (b.percent - a.percent)) })
	kept := map[string]int{}
	f.glitches = slices.DeleteFunc(f.glitches, func(g glitch) bool {
		kept[g.rule]++
		return kept[g.rule] > mostGlitches
	})
}

// boxOf gives a glitch's place in CSS px.
func (f *footage) boxOf(g glitch) *api.Box {
	return scene.Canvas{Scale: float64(g.strip[0].picture.Rect.Dx()) / f.canvas.Width}.Box(g.box)
}

func (f *footage) judge(sheet *check.Sheet) {
	for _, rule := range filmed {
		examined := f.steps
		if rule == seam {
			examined = len(f.wrapsMS)
		}
		if examined > 0 {
			sheet.Rule(rule).Observe(check.Observation{
				Examined: examined, Where: f.where, Message: "Nothing of the kind was seen.", Evidence: stripOf(f.overview, nil),
			})
		}
	}
	for i, g := range f.glitches {
		where := f.where
		where.AtMS = new(g.atMS())
		if f.culprits[i] != "" {
			where.Selector = f.culprits[i]
		}
		sheet.Rule(g.rule).Observe(check.Observation{
			Value: g.percent, Where: where, Message: glitchMessages[g.rule], Itemize: true, Box: f.boxOf(g), Evidence: stripOf(g.strip, &g),
		})
	}
}

// stripOf sets frames side by side with their times, and outlines a glitch in the two frames of its step.
func stripOf(shots []shot, g *glitch) check.Drawing {
	return func() *image.NRGBA {
		var frames []*image.NRGBA
		for i, s := range shots {
			frame := picture.OnChecker(s.picture)
			if g != nil && i == g.marked {
				picture.Outline(frame, g.box, picture.Fault)
			} else if g != nil && i == g.marked-1 {
				picture.Outline(frame, g.box, picture.Reference)
			}
			frames = append(frames, picture.Caption(frame, fmt.Sprintf("%.0f ms", s.atMS)))
		}
		return picture.Grid(6, frames...)
	}
}

// spread picks a few frames from all over a film.
func spread(shots []shot) (few []shot) {
	const most = 6
	for i := range min(most, len(shots)) {
		few = append(few, shots[i*len(shots)/min(most, len(shots))])
	}
	return few
}
