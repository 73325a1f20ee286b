// Package measure turns pixels into numbers: ink, colour and difference. It is pure Go, does no I/O, and is meant for users.
//
// Pictures are *image.NRGBA with straight alpha, and may be sub-images. Every point and box, given or
// returned, counts from the picture's own top left corner. A level is 1/255 of a channel. Functions of
// two pictures panic unless their sizes are equal.
package measure

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"image"
	"image/color"
)

// Opaque reports whether every pixel has full alpha.
func Opaque(p *image.NRGBA) bool {
	for y := range p.Rect.Dy() {
		line := row(p, y)
		for ; len(line) >= blockBytes; line = line[blockBytes:] {
			if a, b, c, d := words(line); a&b&c&d&alphaBits != alphaBits {
				return false
			}
		}
		for ; len(line) >= 4; line = line[4:] {
			if line[3] != 255 {
				return false
			}
		}
	}
	return true
}

// A block is eight pixels, which loops that look for the unusual one read as four words.
const (
	blockBytes = 32
	alphaBits  = 0xff000000_ff000000
)

func words(block []uint8) (a, b, c, d uint64) {
	_ = block[blockBytes-1]
	order := binary.LittleEndian
	return order.Uint64(block), order.Uint64(block[8:]), order.Uint64(block[16:]), order.Uint64(block[24:])
}

// clearBytes is the length of the whole blocks with no alpha at the start of a line.
func clearBytes(line []uint8) (length int) {
	for ; len(line)-length >= blockBytes; length += blockBytes {
		if a, b, c, d := words(line[length:]); (a|b|c|d)&alphaBits != 0 {
			break
		}
	}
	return length
}

// Over returns the picture laid over a background colour, which may itself be translucent.
func Over(p *image.NRGBA, background color.NRGBA) *image.NRGBA {
	out := image.NewNRGBA(image.Rectangle{Max: p.Rect.Size()})
	behind := [4]uint8{background.R, background.G, background.B, background.A}
	for y := range p.Rect.Dy() {
		line := row(out, y)
		copy(line, row(p, y))
		for ; len(line) >= 4; line = line[4:] {
			switch pixel := (*[4]uint8)(line); pixel[3] {
			case 255:
			case 0:
				*pixel = behind
			default:
				blend(pixel, behind)
			}
		}
	}
	return out
}

// blend puts behind under a pixel whose alpha is not 0.
func blend(pixel *[4]uint8, behind [4]uint8) {
	front := uint32(pixel[3]) * 255
	back := uint32(behind[3]) * uint32(255-pixel[3])
	both := front + back
	for c := range 3 {
		pixel[c] = uint8((uint32(pixel[c])*front + uint32(behind[c])*back + both/2) / both)
	}
	pixel[3] = uint8((both + 127) / 255)
}

// Crop returns a copy, with its origin at 0,0, of the part of box that lies inside the picture.
func Crop(p *image.NRGBA, box image.Rectangle) *image.NRGBA {
	box = box.Intersect(image.Rectangle{Max: p.Rect.Size()})
	out := image.NewNRGBA(image.Rectangle{Max: box.Size()})
	for y := range box.Dy() {
		copy(row(out, y), row(p, box.Min.Y+y)[4*box.Min.X:])
	}
	return out
}

// Hash returns the SHA-256, in hex, of the pixels' RGBA bytes, row after row.
func Hash(p *image.NRGBA) string {
	sum := sha256.New()
	for y := range p.Rect.Dy() {
		sum.Write(row(p, y))
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// row returns the bytes of the yth row from the top.
func row(p *image.NRGBA, y int) []uint8 {
	return p.Pix[y*p.Stride:][:4*p.Rect.Dx()]
}

func area(p *image.NRGBA) int { return p.Rect.Dx() * p.Rect.Dy() }

// sharedSize returns the size of two pictures that must have the same one.
func sharedSize(a, b *image.NRGBA) image.Point {
	if a.Rect.Size() != b.Rect.Size() {
		panic(fmt.Sprintf("measure: pictures of different sizes, %v and %v", a.Rect.Size(), b.Rect.Size()))
	}
	return a.Rect.Size()
}

// premultiplied returns a pixel's red, green and blue as they show over black.
func premultiplied(pixel []uint8) (r, g, b int) {
	r, g, b = int(pixel[0]), int(pixel[1]), int(pixel[2])
	if a := int(pixel[3]); a != 255 {
		return (r*a + 127) / 255, (g*a + 127) / 255, (b*a + 127) / 255
	}
	return r, g, b
}

// span is the run of marked pixels in one row, from the first to the last.
type span struct{ from, to int }

func (s *span) mark(x int) {
	if s.to == 0 {
		s.from = x
	}
	s.to = x + 1
}

// box is empty, and so changes no union, if nothing was marked.
func (s span) box(y int) image.Rectangle {
	if s.to == 0 {
		return image.Rectangle{}
	}
	return image.Rect(s.from, y, s.to, y+1)
}

// ratio is 0 where there is nothing to divide by.
func ratio(part, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

func percent(part, whole int) float64 { return ratio(100*part, whole) }

func abs(n int) int { return max(n, -n) }
