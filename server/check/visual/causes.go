package visual

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
)

const maxCauses = 50

// cause is one change to the page.
type cause struct {
	selector, change string
	// alike counts the other elements with the very same change.
	alike int
	// effect follows the change, as in ", and everything below moved 8 px".
	effect string
	box    *api.Box
}

func (c cause) String() string {
	subject := cmp.Or(c.selector, "another renderer")
	if c.alike > 0 {
		subject += fmt.Sprintf(" and %d more", c.alike)
	}
	return subject + ": " + c.change + c.effect
}

func (c cause) where(state string) *api.Where { return &api.Where{State: state, Selector: c.selector} }

// causesOf explains a difference as far as the records can. before may be nil.
func causesOf(before, now *record, d *difference, motion bool) (causes []cause) {
	switch {
	case before == nil:
		return nil
	case motion:
		causes = motionCauses(before.Movers, now.Movers)
	default:
		causes = detective{pairing: pair(before, now), difference: d}.causes()
	}
	causes = fold(causes)
	// Another renderer goes first, since every other cause may follow from that.
	if other := rendererChange(before.Renderer, now.Renderer); other != "" {
		causes = slices.Insert(causes, 0, cause{change: other})
	}
	return causes[:min(len(causes), maxCauses)]
}

// fold lets the first element with a change stand for all that have it, as when a class is edited.
func fold(causes []cause) (folded []cause) {
	first := map[string]int{}
	for _, one := range causes {
		if at, known := first[one.change]; known && one.change != redrawn {
			folded[at].alike, folded[at].effect = folded[at].alike+1, ""
			continue
		}
		first[one.change], folded = len(folded), append(folded, one)
	}
	return folded
}

const redrawn = "its pixels changed, and not its text or style"

// detective finds the changes to elements that account for a difference.
type detective struct {
	pairing
	difference *difference
}

func (d detective) causes() (causes []cause) {
	before, now := d.before, d.now
	var explained []image.Rectangle
	moved := false
	add := func(r *record, at, side int, change string, movesOthers bool) {
		const shadowPx = 32
		e := r.Elements[at]
		area := d.difference.shown(e.Box.Pixels(r.Scale).Inset(-int(shadowPx*r.Scale)), side)
		if count, _ := d.difference.within(area); count == 0 && !movesOthers {
			return
		}
		explained = append(explained, area)
		causes = append(causes, cause{selector: e.Selector, change: change, box: e.box()})
		if side == inNow {
			causes[len(causes)-1].effect = d.effectBelow(at)
		}
	}
	for at, e := range now.Elements {
		was := d.earlier[at]
		if was == none {
			if e.Parent == none || d.earlier[e.Parent] != none {
				add(now, at, inNow, "is new"+quoteWords(now.wordsWithin(at)), false)
			}
			continue
		}
		moved = moved || e.Box != before.Elements[was].Box
		if changes := d.changesOf(was, at); len(changes) > 0 {
			add(now, at, inNow, strings.Join(changes, ", "), e.Box != before.Elements[was].Box || d.effectBelow(at) != "")
		}
	}
	for was, e := range before.Elements {
		if d.later[was] == none && (e.Parent == none || d.later[e.Parent] != none) {
			add(before, was, inBefore, "is gone"+quoteWords(before.wordsWithin(was)), false)
		}
	}
	// Once things have moved, any pixel may differ for that reason.
	if len(causes) == 0 || !moved {
		causes = append(causes, d.unexplained(explained)...)
	}
	return causes
}

func quoteWords(words string) string {
	if words == "" {
		return ""
	}
	return fmt.Sprintf(" (%s)", quote(words))
}

// effectBelow says how far an element has moved what lies under it, if it has moved all of that alike.
func (d detective) effectBelow(at int) string {
	before, now := d.before.Elements, d.now.Elements
	own, shiftAbove := now[at].Box, 0.0
	shifts, below := map[float64]int{}, 0
	for i, e := range now {
		if d.earlier[i] == none || e.Box.Area() == 0 {
			continue
		}
		shift := math.Round(100*(e.Box[1]-before[d.earlier[i]].Box[1])) / 100
		switch {
		case i < at && e.Box[3] <= own[1]:
			shiftAbove = shift
		case i > at && e.Box[1] >= own[3]-0.5:
			shifts[shift]++
			below++
		}
	}
	for shift, count := range shifts {
		switch by := math.Round(100*(shift-shiftAbove)) / 100; {
		case by == 0 || 10*count < 9*below:
		case by < 0:
			return fmt.Sprintf(", and everything below moved up %g px", -by)
		default:
			return fmt.Sprintf(", and everything below moved %g px", by)
		}
	}
	return ""
}

// unexplained names the smallest element around each patch of the difference that lies outside some areas, such as a
// canvas, or an image whose file changed.
func (d detective) unexplained(explained []image.Rectangle) (causes []cause) {
	const reachPx, mostPatches = 16, 10
	now := d.now
	marks := image.NewNRGBA(d.difference.mask.Rect)
	for i, differs := range d.difference.mask.Pix {
		marks.Pix[4*i+3] = differs
	}
	patches := measure.Patches(image.NewNRGBA(d.difference.mask.Rect), marks, 0, reachPx)
	patches = slices.DeleteFunc(patches, func(p measure.Patch) bool { return slices.ContainsFunc(explained, p.Box.Overlaps) })
	slices.SortStableFunc(patches, func(a, b measure.Patch) int { return cmp.Compare(b.Pixels, a.Pixels) })
	if len(patches) == 0 {
		return nil
	}
	areas := make([]image.Rectangle, len(now.Elements))
	for i, e := range now.Elements {
		areas[i] = d.difference.shown(e.Box.Pixels(now.Scale), inNow).Inset(-2)
	}
	for _, patch := range patches[:min(len(patches), mostPatches)] {
		smallest := none
		for i, e := range now.Elements {
			if patch.Box.In(areas[i]) && !e.isPseudo() && (smallest == none || e.Box.Area() <= now.Elements[smallest].Box.Area()) {
				smallest = i
			}
		}
		if smallest == none {
			continue
		}
		found := cause{selector: now.Elements[smallest].Selector, change: redrawn, box: now.Elements[smallest].box()}
		if !slices.ContainsFunc(causes, func(other cause) bool { return other.selector == found.selector }) {
			causes = append(causes, found)
		}
	}
	return causes
}

// motionCauses compares what moved. Of a script's doing it gives only the first moment that differs.
func motionCauses(before, now []mover) (causes []cause) {
	before = slices.Clone(before)
	for _, one := range now {
		at := slices.IndexFunc(before, func(other mover) bool { return other.Selector == one.Selector && other.Name == one.Name })
		if at < 0 {
			causes = append(causes, cause{selector: one.Selector, change: one.title() + " is new"})
			continue
		}
		var changes []string
		for _, f := range one.Facts {
			earlier := slices.IndexFunc(before[at].Facts, func(other fact) bool { return other.Name == f.Name })
			if earlier >= 0 && before[at].Facts[earlier].Value != f.Value && (one.Name != "" || changes == nil) {
				changes = append(changes, fmt.Sprintf("%s %s → %s", f.Name, before[at].Facts[earlier].Value, f.Value))
			}
		}
		if changes != nil {
			causes = append(causes, cause{selector: one.Selector, change: strings.Join(changes, ", ")})
		}
		before = slices.Delete(before, at, at+1)
	}
	for _, gone := range before {
		causes = append(causes, cause{selector: gone.Selector, change: gone.title() + " is gone"})
	}
	return causes
}

func (m mover) title() string {
	if m.Name == "" {
		return "its motion by a script"
	}
	return "the animation " + m.Name
}
