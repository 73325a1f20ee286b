package media

import "github.com/asticode/go-astiav"

// shallowFormat is the 8 bit twin of a format of 16.
type shallowFormat struct {
	format           astiav.PixelFormat
	planes, channels int // channels in each plane
	highByte         int
}

// shallowFormats covers what PNG and TIFF decode to. FFmpeg's scaler dithers those, so that half of all levels come out one too high.
var shallowFormats = map[astiav.PixelFormat]shallowFormat{
	astiav.PixelFormatGray16Be: {astiav.PixelFormatGray8, 1, 1, 0}, astiav.PixelFormatGray16Le: {astiav.PixelFormatGray8, 1, 1, 1},
	astiav.PixelFormatYa16Be: {astiav.PixelFormatYa8, 1, 2, 0}, astiav.PixelFormatYa16Le: {astiav.PixelFormatYa8, 1, 2, 1},
	astiav.PixelFormatRgb48Be: {astiav.PixelFormatRgb24, 1, 3, 0}, astiav.PixelFormatRgb48Le: {astiav.PixelFormatRgb24, 1, 3, 1},
	astiav.PixelFormatRgba64Be: {astiav.PixelFormatRgba, 1, 4, 0}, astiav.PixelFormatRgba64Le: {astiav.PixelFormatRgba, 1, 4, 1},
	astiav.PixelFormatGbrp16Be: {astiav.PixelFormatGbrp, 3, 1, 0}, astiav.PixelFormatGbrp16Le: {astiav.PixelFormatGbrp, 3, 1, 1},
	astiav.PixelFormatGbrap16Be: {astiav.PixelFormatGbrap, 4, 1, 0}, astiav.PixelFormatGbrap16Le: {astiav.PixelFormatGbrap, 4, 1, 1},
}

// fill makes to hold the high byte of each sample of from, which is what a browser shows.
func (f shallowFormat) fill(to, from *astiav.Frame) error {
	s := shapeOf(from)
	s.format = f.format
	if err := s.prepare(to); err != nil {
		return err
	}
	length := f.channels * s.size.X
	for plane := range f.planes {
		for y := range s.size.Y {
			shallow, deep := planeRow(to, plane, y, length), planeRow(from, plane, y, 2*length)
			for i := range shallow {
				shallow[i] = deep[2*i+f.highByte]
			}
		}
	}
	return nil
}
