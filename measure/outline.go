package measure

import "image"

// outlineLevels is the least step between two neighbouring pixels that draws a line. Dither and compression stay under it.
const outlineLevels = 12

// OutlinedBox holds every sharp step of a picture, and so all that is drawn on a flat or smoothly changing ground.
func OutlinedBox(p *image.NRGBA) image.Rectangle {
	size := p.Rect.Size()
	box := image.Rectangle{Min: size}
	widen := func(left, top, right, bottom int) {
		box = image.Rectangle{Min: image.Pt(min(box.Min.X, left), min(box.Min.Y, top)), Max: image.Pt(max(box.Max.X, right), max(box.Max.Y, bottom))}
	}
	for y := range size.Y {
		line, above := row(p, y), row(p, max(y-1, 0))
		for x := range size.X {
			pixel := line[4*x:][:4]
			if x > 0 && levelsApart(pixel, line[4*x-4:][:4]) >= outlineLevels {
				widen(x, y, x, y+1)
			}
			if levelsApart(pixel, above[4*x:][:4]) >= outlineLevels {
				widen(x, y, x+1, y)
			}
		}
	}
	if box.Min.X > box.Max.X {
		return image.Rectangle{}
	}
	// A lone straight step has no thickness of its own.
	box.Max = image.Pt(max(box.Max.X, box.Min.X+1), max(box.Max.Y, box.Min.Y+1))
	return box
}
