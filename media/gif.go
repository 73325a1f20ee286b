package media

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"os"

	"github.com/asticode/go-astiav"
)

// gifSpool keeps a film's frames on disk, as PNGs, while it learns which colours they need.
type gifSpool struct {
	size    image.Point
	dither  string
	file    *os.File
	records *gob.Encoder
	png     *encoder
	palette *filter
}

// gifPalette is what a quality buys: from 8 colours at 1 to all at 90, and above that the dither that hides their steps.
func gifPalette(quality int) (colors int, dither string) {
	const fewest, most, allAt = 8, 256, 90
	switch {
	case quality == 0 || quality > 95:
		return most, "sierra2_4a"
	case quality > allAt:
		return most, "bayer:bayer_scale=5"
	}
	return int(math.Round(fewest * math.Pow(most/fewest, float64(quality-1)/(allAt-1)))), "none"
}

func newGIFSpool(folder string, size image.Point, quality int) (s *gifSpool, err error) {
	file, err := namelessFile(folder)
	if err != nil {
		return nil, err
	}
	colors, dither := gifPalette(quality)
	s = &gifSpool{size: size, dither: dither, file: file, records: gob.NewEncoder(file)}
	s.png, err = newEncoder(pngRecipe(true), size, astiav.NewRational(1, 1))
	if err == nil {
		s.palette, err = newFilter(fmt.Sprint("palettegen=max_colors=", colors), rgbaShape(size))
	}
	if err != nil {
		s.free()
		return nil, err
	}
	return s, nil
}

func (s *gifSpool) add(frame *astiav.Frame) error {
	if _, err := s.palette.apply(frame); !drained(err) {
		return errors.Join(errors.New("counting a frame's colours"), err)
	}
	return s.png.encode(frame, 0, func(packet *astiav.Packet) error {
		return withoutPath(s.records.Encode(payload(packet)))
	})
}

// replay hands on every frame, in the colours of one palette made for them all.
func (s *gifSpool) replay(take func(*astiav.Frame) error) error {
	palette, err := s.palette.apply(nil)
	if err != nil {
		return err
	}
	reduce, err := newFilter("[in1]paletteuse=dither="+s.dither, rgbaShape(s.size), shapeOf(palette))
	if err != nil {
		return err
	}
	defer reduce.free()
	palette.SetPts(0)
	if err := errors.Join(reduce.push(1, palette), reduce.push(1, nil)); err != nil {
		return err
	}
	if _, err := s.file.Seek(0, io.SeekStart); err != nil {
		return withoutPath(err)
	}
	records := gob.NewDecoder(s.file)
	var pngs pngDecoder
	defer pngs.free()
	var data []byte
	still := stillPixels{colors: make([]uint32, s.size.X*s.size.Y), indexes: make([]byte, s.size.X*s.size.Y)}
	for index := int64(0); ; index++ {
		if err := records.Decode(&data); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return withoutPath(err)
		}
		frame, err := pngs.decode(data)
		if err != nil {
			return err
		}
		frame.SetPts(index)
		reduced, err := reduce.apply(frame)
		if err != nil {
			return err
		}
		still.hold(reduced, frame, index == 0)
		if err := take(reduced); err != nil {
			return err
		}
	}
}

// stillPixels is each pixel of the frame before, and the index in the palette that it was given.
type stillPixels struct {
	colors  []uint32
	indexes []byte
}

// hold gives a pixel that has not changed the index that it had. Dither would make it flicker, and the file pay for that.
func (s stillPixels) hold(reduced, frame *astiav.Frame, isFirst bool) {
	width := frame.Width()
	for y := range frame.Height() {
		colors, indexes := frameRow(frame, y, 4*width), frameRow(reduced, y, width)
		for x := range indexes {
			at, color := y*width+x, binary.NativeEndian.Uint32(colors[4*x:])
			if color == s.colors[at] && !isFirst {
				indexes[x] = s.indexes[at]
			}
			s.colors[at], s.indexes[at] = color, indexes[x]
		}
	}
}

func (s *gifSpool) free() {
	if s != nil {
		_ = s.file.Close() // nothing in it is wanted now
		s.png.free()
		s.palette.free()
	}
}

// clearAfterShowing makes a coded GIF frame vanish when its time is up. FFmpeg leaves an opaque frame on
// show, and it would fill the transparent parts of the next.
func clearAfterShowing(frame []byte) {
	const (
		headerAndPalette  = 13 + 3*256
		controlBlock      = "\x21\xf9\x04"
		clearAndHasHoles  = 2<<2 | 1
		transparentColour = 255 // where palettegen puts it
	)
	if bytes.HasPrefix(frame, []byte("GIF")) {
		frame = frame[min(headerAndPalette, len(frame)):]
	}
	if _, control, found := bytes.Cut(frame, []byte(controlBlock)); found && len(control) >= 4 {
		control[0], control[3] = clearAndHasHoles, transparentColour
	}
}
