package motion

import (
	"image"
	"slices"

	"github.com/vernier/vernier/measure"
)

// shot is a frame, shrunk.
type shot struct {
	atMS    float64
	picture *image.NRGBA
}

const (
	shotSide = 320 // px; the most that a shot has on a side

	changeLevels = 24
	patchReach   = 6 // px of a shot

	// neighbourMS is how far on either side a step's neighbours lie, so that 10 frames a second still count as motion.
	neighbourMS = 105
	// blinkMS is the longest that B can last in a flicker.
	blinkMS = 140
	// popRatio is how many times its neighbours' change makes a step a pop.
	popRatio = 4
	// sameRatio is how many times less than a jump a change must be for two frames to count as the same.
	sameRatio = 3
	// fewestPercent of the canvas is too little to look into, whatever the limit.
	fewestPercent = 0.02
)

func shotOf(atMS float64, p *image.NRGBA) shot {
	return shot{atMS, measure.Shrink(p, (max(p.Rect.Dx(), p.Rect.Dy())+shotSide-1)/shotSide)}
}

// glitch is a flicker, a pop or a seam: a sudden change from one frame to the next.
type glitch struct {
	rule string
	// percent of the canvas changed, within box, which is in px of a shot.
	percent float64
	box     image.Rectangle
	// strip holds the frames around it, and marked is the first of them that shows it.
	strip  []shot
	marked int
}

func (g glitch) atMS() float64 { return g.strip[g.marked].atMS }

// sequence is frames in a row, none left out between them.
type sequence []shot

// glitches gives the largest flicker and the largest pop of each step that begins from fromMS to before untilMS.
func (r sequence) glitches(fromMS, untilMS float64) (found []glitch) {
	for i := 1; i+2 < len(r); i++ {
		if r[i].atMS < fromMS || r[i].atMS >= untilMS {
			continue
		}
		blinked := false
		for _, patch := range r.patches(i) {
			g := glitch{percent: 100 * float64(patch.Pixels) / float64(r.area()), box: patch.Box}
			back := r.blinkEnd(i, patch.Box)
			switch {
			case back > 0:
				g.rule, blinked = flicker, true
			case !blinked && r.pops(i, patch.Box):
				g.rule, back = pop, i+1
			default:
				continue
			}
			g.strip, g.marked = r.strip(i, back)
			if !slices.ContainsFunc(found, func(other glitch) bool { return other.rule == g.rule && other.atMS() == g.atMS() }) {
				found = append(found, g)
			}
		}
	}
	return found
}

func (r sequence) area() int { return r[0].picture.Rect.Dx() * r[0].picture.Rect.Dy() }

// patches are those of a step that are worth a look, the largest first.
func (r sequence) patches(i int) []measure.Patch {
	const most = 8
	patches := measure.Patches(r[i].picture, r[i+1].picture, changeLevels, patchReach)
	patches = slices.DeleteFunc(patches, func(p measure.Patch) bool { return 100*float64(p.Pixels) < fewestPercent*float64(r.area()) })
	slices.SortStableFunc(patches, func(a, b measure.Patch) int { return b.Pixels - a.Pixels })
	return patches[:min(len(patches), most)]
}

// around widens a patch by some share of the canvas, to hold where a moving thing was a step before and will be next.
func (r sequence) around(box image.Rectangle, share float64) image.Rectangle {
	canvas := r[0].picture.Rect
	return box.Inset(-int(share * float64(max(canvas.Dx(), canvas.Dy())))).Intersect(canvas)
}

// near is around for a thing that moves by no more than twice its own size in a step.
func (r sequence) near(box image.Rectangle) image.Rectangle {
	return box.Inset(-2*min(box.Dx(), box.Dy()) - 2).Intersect(r.around(box, 0.15))
}

func (r sequence) change(i, j int, box image.Rectangle) float64 {
	return measure.Change(r[i].picture, r[j].picture, box)
}

// pops says that a step changes far more than every step around it, and not only because a small thing moves fast.
func (r sequence) pops(i int, patch image.Rectangle) bool {
	box := r.near(patch)
	jump := r.change(i, i+1, box)
	for _, way := range []int{1, -1} {
		for n := i + way; n >= 0 && n+1 < len(r) && (n == i+way || (r[n].atMS-r[i].atMS)*float64(way) <= neighbourMS); n += way {
			if popRatio*r.change(n, n+1, box) > jump {
				return false
			}
		}
	}
	return !r.passesThrough(i, patch)
}

// passesThrough says that something of the patch's size changes close by in the step before or after: the patch is
// then where a fast thing starts or stops.
func (r sequence) passesThrough(i int, patch image.Rectangle) bool {
	wide := r.around(patch, 0.25)
	for _, n := range []int{i - 1, i + 1} {
		for _, other := range r.patches(n) {
			if size := other.Box.Size().Sub(patch.Size()); other.Box.Overlaps(wide) && 4*max(size.X, -size.X) <= patch.Dx() && 4*max(size.Y, -size.Y) <= patch.Dy() {
				return true
			}
		}
	}
	return false
}

// blinkEnd gives the frame at which a patch that went from A to B is back at A, or 0 if it is no flicker.
func (r sequence) blinkEnd(i int, patch image.Rectangle) int {
	box := r.around(patch, 0.2)
	little := r.change(i, i+1, box) / sameRatio
	// What bounces also comes back, but it was on its way there. What flickers was at A, or at B a moment ago.
	if min(r.change(i-1, i, box), r.change(i-1, i+1, box)) >= little {
		return 0
	}
	for back := i + 2; back < len(r) && r[back].atMS-r[i+1].atMS <= blinkMS; back++ {
		if r.change(i, back, box) < little {
			return back
		}
		if r.change(i+1, back, box) >= little {
			break
		}
	}
	return 0
}

// strip gives the two frames before a step, the first after it, and those at and after back.
func (r sequence) strip(i, back int) (strip []shot, marked int) {
	for _, n := range slices.Compact([]int{i - 1, i, i + 1, back, min(back+1, len(r)-1)}) {
		strip = append(strip, r[n])
	}
	return strip, 2
}

// suspicion is how far a step of a coarse film stands out from the calmer of its neighbours, or 0 if it does not.
func (r sequence) suspicion(i int) (most float64) {
	// A pop of popRatio, and two steps of what goes on around it, make one coarse step twice as large as another.
	const ratio = 1.6
	rate := func(n int, box image.Rectangle) float64 { return r.change(n, n+1, box) / (r[n+1].atMS - r[n].atMS) }
	for _, patch := range r.patches(i) {
		box := r.near(patch.Box)
		own := rate(i, box)
		calm, wild := own, 0.0
		for _, n := range []int{i - 1, i + 1} {
			if n >= 0 && n+1 < len(r) {
				calm, wild = min(calm, rate(n, box)), max(wild, rate(n, box))
			}
		}
		// Where the step beside it is wilder still, this one is only the foot of a slope.
		if own > ratio*calm && own*ratio > wild {
			most = max(most, float64(patch.Pixels)*(1-calm/own))
		}
	}
	return most
}
