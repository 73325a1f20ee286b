// Package picture draws evidence: pictures that show a person a fault at a glance.
// It serves the service and the command line, and is not meant for users.
//
// Functions that return a picture make a new one with its origin at 0,0. The others draw on the one given,
// so give them a copy, such as OnChecker's, never a scene's own.
package picture

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/png"
	"math"

	"golang.org/x/image/draw"

	"github.com/vernier/vernier/measure"
)

// The colours of evidence. Fault and Allowed also differ in lightness, for those who cannot tell red from green.
var (
	Fault     = color.NRGBA{R: 230, G: 20, B: 60, A: 255}
	Allowed   = color.NRGBA{R: 0, G: 200, B: 130, A: 255}
	Reference = color.NRGBA{R: 0, G: 130, B: 255, A: 255}

	paper = color.NRGBA{R: 28, G: 30, B: 38, A: 255}
	white = color.NRGBA{R: 255, G: 255, B: 255, A: 255}
)

const checkerSide = 8 // px

// OnChecker gives an opaque copy, with a checkerboard showing through what was transparent.
func OnChecker(p *image.NRGBA) *image.NRGBA {
	out := blank(p.Rect.Size(), color.NRGBA{R: 224, G: 224, B: 224, A: 255})
	for y := 0; y < out.Rect.Dy(); y += checkerSide {
		for x := y % (2 * checkerSide); x < out.Rect.Dx(); x += 2 * checkerSide {
			Fill(out, image.Rect(x, y, x+checkerSide, y+checkerSide), color.NRGBA{R: 196, G: 196, B: 196, A: 255})
		}
	}
	draw.Draw(out, out.Rect, p, p.Rect.Min, draw.Over)
	return out
}

// Fit gives a copy scaled down to fit width by height, never up, and the factor that it was scaled by.
func Fit(p *image.NRGBA, width, height int) (*image.NRGBA, float64) {
	return fit(p, width, height, func(out *image.NRGBA) { draw.BiLinear.Scale(out, out.Rect, p, p.Rect, draw.Src, nil) })
}

// Thumbnail is a rougher Fit whose cost does not grow with the picture, for keeping many frames in case one is wanted.
func Thumbnail(p *image.NRGBA, width, height int) (*image.NRGBA, float64) {
	return fit(p, width, height, func(out *image.NRGBA) {
		// Each pixel is the mean of the four around its centre. Treating straight alpha as any channel darkens soft edges a little.
		from, to := p.Rect.Size(), out.Rect.Size()
		around := func(at, from, to int) (before, after int) {
			after = min(((2*at+1)*from+to)/(2*to), from-1)
			return max(after-1, 0), after
		}
		columns := make([][2]int, to.X)
		for x := range columns {
			columns[x][0], columns[x][1] = around(x, from.X, to.X)
		}
		for y := range to.Y {
			above, below := around(y, from.Y, to.Y)
			upper, lower, line := p.Pix[above*p.Stride:], p.Pix[below*p.Stride:], out.Pix[y*out.Stride:]
			for x, pair := range columns {
				binary.LittleEndian.PutUint32(line[4*x:], meanPixel(meanOfPair(upper, pair), meanOfPair(lower, pair)))
			}
		}
	})
}

func meanOfPair(line []uint8, columns [2]int) uint32 {
	return meanPixel(binary.LittleEndian.Uint32(line[4*columns[0]:]), binary.LittleEndian.Uint32(line[4*columns[1]:]))
}

// meanPixel averages all four channels at once.
func meanPixel(a, b uint32) uint32 { return a&b + (a^b)&0xfefefefe>>1 }

// Shrink is Fit for an opaque picture, several times as quick. Each pixel is the mean of the area that it stands for.
func Shrink(p *image.NRGBA, width, height int) (*image.NRGBA, float64) {
	return fit(p, width, height, func(out *image.NRGBA) {
		across, down := sharesOf(p.Rect.Dx(), out.Rect.Dx()), sharesOf(p.Rect.Dy(), out.Rect.Dy())
		row := make([]uint32, 4*p.Rect.Dx())
		for y, rows := range down {
			clear(row)
			for i, weight := range rows.weights {
				for at, level := range p.Pix[(rows.first+i)*p.Stride:][:len(row)] {
					row[at] += weight * uint32(level)
				}
			}
			for x, columns := range across {
				var r, g, b uint32
				for i, weight := range columns.weights {
					pixel := row[4*(columns.first+i):][:3]
					r, g, b = r+weight*pixel[0], g+weight*pixel[1], b+weight*pixel[2]
				}
				const half = wholeShare * wholeShare / 2
				copy(out.Pix[y*out.Stride+4*x:], []uint8{uint8((r + half) / (2 * half)), uint8((g + half) / (2 * half)), uint8((b + half) / (2 * half)), 255})
			}
		}
	})
}

// wholeShare is what the weights of one share add up to.
const wholeShare = 1 << 10

// share is the pixels along one side that a smaller picture's pixel stands for.
type share struct {
	first   int
	weights []uint32
}

func sharesOf(from, to int) []share {
	shares := make([]share, to)
	for i := range shares {
		// In units of which a large pixel has to, and a small one from.
		start, end := i*from, (i+1)*from
		shares[i].first = start / to
		for at := start; at < end; {
			next := min((at/to+1)*to, end)
			shares[i].weights, at = append(shares[i].weights, uint32((next-start)*wholeShare/from-(at-start)*wholeShare/from)), next
		}
	}
	return shares
}

// NextThumbnail gives a copy of a thumbnail in which the boxes that have changed in its picture are drawn again. It blends no
// pixels there, which takes a third of the time.
func NextThumbnail(last, p *image.NRGBA, changed []image.Rectangle) *image.NRGBA {
	out, from, to := measure.Crop(last, last.Rect), p.Rect.Size(), last.Rect.Size()
	for _, box := range changed {
		// In the first thumbnail, a pixel blends those within one of its centre.
		box = box.Inset(-1)
		part := image.Rect(box.Min.X*to.X/from.X, box.Min.Y*to.Y/from.Y, box.Max.X*to.X/from.X+1, box.Max.Y*to.Y/from.Y+1)
		draw.NearestNeighbor.Scale((*image.RGBA)(out).SubImage(part).(*image.RGBA), out.Rect, (*image.RGBA)(p), p.Rect, draw.Src, nil)
	}
	return out
}

func fit(p *image.NRGBA, width, height int, scaleInto func(*image.NRGBA)) (*image.NRGBA, float64) {
	size := p.Rect.Size()
	factor := min(1, float64(width)/float64(size.X), float64(height)/float64(size.Y))
	if factor == 1 {
		return measure.Crop(p, image.Rectangle{Max: size}), 1
	}
	to := Scaled(image.Rectangle{Max: size}, factor)
	out := image.NewNRGBA(image.Rect(0, 0, max(to.Dx(), 1), max(to.Dy(), 1)))
	scaleInto(out)
	return out, factor
}

// Scaled gives a box as it lies in a picture scaled by factor.
func Scaled(box image.Rectangle, factor float64) image.Rectangle {
	scale := func(n int) int { return int(math.Round(float64(n) * factor)) }
	return image.Rect(scale(box.Min.X), scale(box.Min.Y), scale(box.Max.X), scale(box.Max.Y))
}

// Highlight gives b faded, with the pixels that differ from a by over threshold levels in the Fault colour.
// The two must have one size.
func Highlight(a, b *image.NRGBA, threshold int) *image.NRGBA {
	out := OnChecker(b)
	Fill(out, out.Rect, Translucent(white, 170))
	draw.DrawMask(out, out.Rect, image.NewUniform(Fault), image.Point{}, measure.DifferenceMask(a, b, threshold), image.Point{}, draw.Over)
	return out
}

// PNG encodes a picture, which must not be empty.
func PNG(p *image.NRGBA) []byte {
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, p); err != nil {
		panic("picture: " + err.Error())
	}
	return file.Bytes()
}

func blank(size image.Point, c color.NRGBA) *image.NRGBA {
	return &image.NRGBA{Pix: bytes.Repeat([]uint8{c.R, c.G, c.B, c.A}, size.X*size.Y), Stride: 4 * size.X, Rect: image.Rectangle{Max: size}}
}
