package media

import (
	"encoding/binary"
	"image"
)

// levels converts a colour of 8 bits a channel, rounded to the nearest.
func (convert toSRGB) levels(r, g, b uint8) [3]uint8 {
	return nearestLevels(convert(float64(r)/255, float64(g)/255, float64(b)/255))
}

func nearestLevels(r, g, b float64) [3]uint8 {
	return [3]uint8{uint8(255*r + 0.5), uint8(255*g + 0.5), uint8(255*b + 0.5)}
}

// changesNothing tells sRGB's many profiles by what they do, whatever they are called. Their coarse tables may be a level off.
func (convert toSRGB) changesNothing() bool {
	samples := []uint8{0, 8, 24, 64, 128, 192, 255}
	for _, r := range samples {
		for _, g := range samples {
			for _, b := range samples {
				got := convert.levels(r, g, b)
				for c, want := range []uint8{r, g, b} {
					if max(got[c], want)-min(got[c], want) > 1 {
						return false
					}
				}
			}
		}
	}
	return true
}

// recolorer converts pictures to sRGB. It remembers colours, since working one out takes as long as decoding dozens of pixels.
type recolorer struct {
	convert toSRGB
	known   [1 << 16]*[256]uint32 // by red and green, then by blue: the converted pixel with its alpha set, or 0
}

// apply converts boxes of an RGBA picture of that width in place.
func (c *recolorer) apply(pix []byte, width int, boxes []image.Rectangle) {
	for _, box := range boxes {
		for y := box.Min.Y; y < box.Max.Y; y++ {
			for line := pix[4*(y*width+box.Min.X):][:4*box.Dx()]; len(line) >= 4; line = line[4:] {
				blues := &c.known[binary.LittleEndian.Uint16(line)]
				if *blues == nil {
					*blues = new([256]uint32)
				}
				to := &(*blues)[line[2]]
				if *to == 0 {
					levels := c.convert.levels(line[0], line[1], line[2])
					*to = binary.LittleEndian.Uint32([]byte{levels[0], levels[1], levels[2], 255})
				}
				line[0], line[1], line[2] = uint8(*to), uint8(*to>>8), uint8(*to>>16)
			}
		}
	}
}
