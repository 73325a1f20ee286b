package picture

import (
	"image"
	"image/color"
	"math"
	"strings"
	"sync"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// In px.
const (
	gap             = 6
	textSize        = 13
	lineHeight      = 17
	minCaptionWidth = 160
)

const maxCaptionLines = 12

// Row sets pictures side by side.
func Row(pictures ...*image.NRGBA) *image.NRGBA { return Grid(len(pictures), pictures...) }

// Grid sets pictures in rows of so many columns. Each column is as wide, and each row as tall, as it needs.
func Grid(columns int, pictures ...*image.NRGBA) *image.NRGBA {
	columns = max(min(columns, len(pictures)), 1)
	widths, heights := make([]int, columns), make([]int, (len(pictures)+columns-1)/columns)
	for i, p := range pictures {
		widths[i%columns] = max(widths[i%columns], p.Rect.Dx())
		heights[i/columns] = max(heights[i/columns], p.Rect.Dy())
	}
	out := blank(image.Pt(offset(widths), offset(heights)), paper)
	for i, p := range pictures {
		paste(out, image.Pt(offset(widths[:i%columns]), offset(heights[:i/columns])), p)
	}
	return out
}

// offset is where the cell after these begins.
func offset(cells []int) int {
	sum := gap
	for _, cell := range cells {
		sum += cell + gap
	}
	return sum
}

func paste(onto *image.NRGBA, at image.Point, p *image.NRGBA) {
	if !p.Opaque() {
		p = OnChecker(p)
	}
	draw.Copy((*image.RGBA)(onto), at, (*image.RGBA)(p), p.Rect, draw.Src, nil) // the same for opaque pixels, and only RGBA has a fast path
}

var goRegular = sync.OnceValue(func() *opentype.Font {
	parsed, err := opentype.Parse(goregular.TTF)
	if err != nil {
		panic("picture: " + err.Error())
	}
	return parsed
})

func faceOf(sizePx float64) font.Face {
	face, err := opentype.NewFace(goRegular(), &opentype.FaceOptions{Size: sizePx, DPI: 72, Hinting: font.HintingFull})
	if err != nil {
		panic("picture: " + err.Error())
	}
	return face
}

// Label writes a few characters on a tab of a colour, against a box and where it hides least.
func Label(p *image.NRGBA, box image.Rectangle, text string, c color.NRGBA) {
	const sizePx, height, padding = 17, 21, 4
	face := faceOf(sizePx)
	size := image.Pt(font.MeasureString(face, text).Ceil()+2*padding+1, height)
	tab, least := image.Rectangle{Min: box.Min, Max: box.Min.Add(size)}, math.Inf(1)
	for _, corner := range []image.Point{
		{box.Min.X - size.X, box.Min.Y}, {box.Max.X, box.Min.Y}, {box.Min.X, box.Min.Y - size.Y}, {box.Max.X - size.X, box.Min.Y - size.Y},
		{box.Min.X, box.Max.Y}, {box.Max.X - size.X, box.Max.Y}, {box.Max.X - size.X, box.Min.Y},
	} {
		if place := (image.Rectangle{Min: corner, Max: corner.Add(size)}); place.In(p.Rect) {
			if hidden := detailIn(p, place, c); hidden < least {
				tab, least = place, hidden
			}
		}
	}
	Fill(p, tab, c)
	pen := font.Drawer{Dst: p, Src: image.NewUniform(white), Face: face}
	for bolder := range 2 {
		pen.Dot = fixed.P(tab.Min.X+padding+bolder, tab.Min.Y+sizePx)
		pen.DrawString(text)
	}
}

// detailIn counts the sharp changes in an area, and the pixels of marks in a colour.
func detailIn(p *image.NRGBA, area image.Rectangle, marks color.NRGBA) (count float64) {
	const sharp = 24 // levels of green
	for y := area.Min.Y + 1; y < area.Max.Y-1; y++ {
		for x := area.Min.X + 2; x < area.Max.X-1; x++ {
			here, left := p.NRGBAAt(x, y), p.NRGBAAt(x-1, y)
			if here == marks || max(here.G, left.G)-min(here.G, left.G) > sharp {
				count++
			}
		}
	}
	return count
}

// Caption gives the picture with text below it, wrapped to its width.
func Caption(p *image.NRGBA, text string) *image.NRGBA {
	face := faceOf(textSize)
	width := max(p.Rect.Dx(), minCaptionWidth)
	lines := wrap(face, text, width-2*gap)
	out := blank(image.Pt(width, p.Rect.Dy()+len(lines)*lineHeight+2*gap), paper)
	paste(out, image.Pt((width-p.Rect.Dx())/2, 0), p)
	pen := font.Drawer{Dst: out, Src: image.NewUniform(white), Face: face}
	for i, line := range lines {
		pen.Dot = fixed.P(gap, p.Rect.Dy()+gap+i*lineHeight+textSize)
		pen.DrawString(line)
	}
	return out
}

// wrap breaks text at line ends and spaces. A word wider than the line runs off it.
func wrap(face font.Face, text string, width int) (lines []string) {
	for paragraph := range strings.Lines(text) {
		line := ""
		for word := range strings.FieldsSeq(paragraph) {
			if line != "" && font.MeasureString(face, line+word).Ceil() > width {
				lines, line = append(lines, line), ""
			}
			if len(lines) >= maxCaptionLines {
				return append(lines, "…")
			}
			line += word + " "
		}
		lines = append(lines, line)
	}
	return lines
}
