package measure

import (
	"hash/maphash"
	"image"
)

// Absent stands in an Alignment for the row that one picture lacks.
const Absent = -1

// Alignment lays two pictures over each other row by row, as a text diff does lines. Each entry is a row of the first
// and one of the second, so a page that grew differs by the strip that was inserted, and not by all that moved.
type Alignment [][2]int

// Align finds the rows that two pictures share. The threshold, in levels, only helps to place a strip among rows that changed.
func Align(a, b *image.NRGBA, threshold int) (rows Alignment) {
	seed, width := maphash.MakeSeed(), 4*min(a.Rect.Dx(), b.Rect.Dx())
	hashes := func(p *image.NRGBA) []uint64 {
		all := make([]uint64, p.Rect.Dy())
		for y := range all {
			all[y] = maphash.Bytes(seed, row(p, y)[:width])
		}
		return all
	}
	next := [2]int{}
	for _, pair := range Match(hashes(a), hashes(b)) {
		rows = append(append(rows, alignGap(a, b, next, pair, threshold)...), pair)
		next = [2]int{pair[0] + 1, pair[1] + 1}
	}
	return append(rows, alignGap(a, b, next, [2]int{a.Rect.Dy(), b.Rect.Dy()}, threshold)...)
}

// alignGap pairs rows that have no equal. The taller side's surplus goes where it leaves the fewest pixels differing.
func alignGap(a, b *image.NRGBA, from, to [2]int, threshold int) (rows Alignment) {
	heights := [2]int{to[0] - from[0], to[1] - from[1]}
	paired, width := min(heights[0], heights[1]), min(a.Rect.Dx(), b.Rect.Dx())
	fromTop := func(i int) [2]int { return [2]int{from[0] + i, from[1] + i} }
	fromBottom := func(i int) [2]int { return [2]int{to[0] - paired + i, to[1] - paired + i} }
	cost := func(pair [2]int) int {
		return Differ(rowOf(a, pair[0], width), rowOf(b, pair[1], width), threshold).Pixels
	}
	split := 0
	for i, sum, least := 0, 0, 0; i < paired && heights[0] != heights[1]; i++ {
		sum += cost(fromTop(i)) - cost(fromBottom(i))
		if sum <= least {
			split, least = i+1, sum
		}
	}
	for i := range split {
		rows = append(rows, fromTop(i))
	}
	for i := split; i < split+heights[0]-paired; i++ {
		rows = append(rows, [2]int{from[0] + i, Absent})
	}
	for i := split; i < split+heights[1]-paired; i++ {
		rows = append(rows, [2]int{Absent, from[1] + i})
	}
	for i := split; i < paired; i++ {
		rows = append(rows, fromBottom(i))
	}
	return rows
}

func rowOf(p *image.NRGBA, y, width int) *image.NRGBA {
	return &image.NRGBA{Pix: row(p, y), Stride: p.Stride, Rect: image.Rect(0, 0, width, 1)}
}

// Apply gives both pictures at one size, with their rows as aligned. Where one has no pixel it is given one that differs from the other's.
func (rows Alignment) Apply(a, b *image.NRGBA) (alignedA, alignedB *image.NRGBA) {
	bounds := image.Rect(0, 0, max(a.Rect.Dx(), b.Rect.Dx()), len(rows))
	from, to := [2]*image.NRGBA{a, b}, [2]*image.NRGBA{image.NewNRGBA(bounds), image.NewNRGBA(bounds)}
	for y, pair := range rows {
		var filled [2]int
		for side, source := range pair {
			if source != Absent {
				filled[side] = copy(row(to[side], y), row(from[side], source))
			}
		}
		for side := range to {
			own, other := row(to[side], y), row(to[1-side], y)
			for alpha := filled[side] + 3; alpha < filled[1-side]; alpha += 4 {
				if other[alpha] < 128 {
					own[alpha] = 255
				}
			}
		}
	}
	return to[0], to[1]
}

// OneSize gives two pictures as they are if they have one size, and else aligned.
func OneSize(a, b *image.NRGBA, threshold int) (*image.NRGBA, *image.NRGBA) {
	if a.Rect.Size() == b.Rect.Size() {
		return a, b
	}
	return Align(a, b, threshold).Apply(a, b)
}
