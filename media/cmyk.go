package media

import (
	"image"
	"image/jpeg"
	"io"

	"github.com/asticode/go-astiav"
	"github.com/kovidgoyal/imaging/prism/meta/icc"
)

// printed is a CMYK JPEG with its printer's profile. FFmpeg mixes the inks to RGB as it decodes, so Go decodes them again.
type printed struct {
	inks    *image.CMYK
	profile *icc.Pipeline
}

// printedOf gives nil for any other file.
func printedOf(in *input, frame *astiav.Frame) *printed {
	if in.container.extension != "jpg" {
		return nil
	}
	profile, space, err := readICC(iccProfile(frame))
	if err != nil || space != icc.ColorSpaceCMYK {
		return nil
	}
	decoded, _ := jpeg.Decode(io.NewSectionReader(in.content, 0, in.content.Size()))
	inks, isCMYK := decoded.(*image.CMYK)
	if !isCMYK {
		return nil
	}
	return &printed{inks, profile}
}

// fill makes to hold the picture in sRGB.
func (p *printed) fill(to *astiav.Frame) error {
	size := p.inks.Rect.Size()
	if err := rgbaShape(size).prepare(to); err != nil {
		return err
	}
	in, out := make([]float64, 4), make([]float64, 4)
	for y := range size.Y {
		inks, line := p.inks.Pix[y*p.inks.Stride:], frameRow(to, y, 4*size.X)
		for x := 0; x < len(line); x += 4 {
			for c := range in {
				in[c] = float64(inks[x+c]) / 255
			}
			p.profile.TransformGeneral(out, in)
			levels := nearestLevels(out[0], out[1], out[2])
			line[x], line[x+1], line[x+2], line[x+3] = levels[0], levels[1], levels[2], 255
		}
	}
	return nil
}
