package measure

import (
	"encoding/binary"
	"image"
)

// Extent is where two pictures differ.
type Extent struct {
	All  image.Rectangle // Difference.Box
	Body image.Rectangle // All without any hairline tail, as in TrimmedBox
}

// ExtentOfDifference finds the pixels that Differ counts, in a fraction of its time where most are only a little off.
func ExtentOfDifference(a, b *image.NRGBA, threshold int) (found Extent) {
	size := sharedSize(a, b)
	columns, rows := make([]int, size.X), make([]int, size.Y)
	for y := range rows {
		var over span
		p, q := row(a, y), row(b, y)
		for x := nearPixels(p, q, threshold); x < size.X; x += 1 + nearPixels(p[4*x+4:], q[4*x+4:], threshold) {
			pr, pg, pb := premultiplied(p[4*x:])
			qr, qg, qb := premultiplied(q[4*x:])
			if max(abs(qr-pr), abs(qg-pg), abs(qb-pb), abs(int(q[4*x+3])-int(p[4*x+3]))) > threshold {
				columns[x]++
				rows[y]++
				over.mark(x)
			}
		}
		found.All = found.All.Union(over.box(y))
	}
	found.Body = trimmed(columns, rows)
	return found
}

// nearPixels is how many pixels, in whole pairs, two lines begin with that are the same, or opaque and within some levels.
func nearPixels(p, q []uint8, levels int) int {
	// Every other byte is a number of 16 bits. With 256 added, its ninth bit says that a subtraction stayed above zero.
	const lanes, ninthBits = 0x00ff00ff_00ff00ff, 0x01000100_01000100
	room := ninthBits + uint64(min(max(levels, 0), 255))*(ninthBits>>8)
	within := func(a, b uint64) uint64 {
		ahead, behind := a+room-b, b+room-a
		return (ahead | ahead>>1) & (behind | behind>>1) // the sum may reach the tenth bit
	}
	at := 0
	for ; len(p)-at >= 8; at += 8 {
		a, b := binary.LittleEndian.Uint64(p[at:]), binary.LittleEndian.Uint64(q[at:])
		if a != b && (a&b&alphaBits != alphaBits || within(a&lanes, b&lanes)&within(a>>8&lanes, b>>8&lanes)&ninthBits != ninthBits) {
			break
		}
	}
	return at / 4
}
