package picture

import (
	"image"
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
	draw.Copy(onto, at, p, p.Rect, draw.Src, nil)
}

var goRegular = sync.OnceValue(func() *opentype.Font {
	parsed, err := opentype.Parse(goregular.TTF)
	if err != nil {
		panic("picture: " + err.Error())
	}
	return parsed
})

// Caption gives the picture with text below it, wrapped to its width.
func Caption(p *image.NRGBA, text string) *image.NRGBA {
	face, err := opentype.NewFace(goRegular(), &opentype.FaceOptions{Size: textSize, DPI: 72, Hinting: font.HintingFull})
	if err != nil {
		panic("picture: " + err.Error())
	}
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
