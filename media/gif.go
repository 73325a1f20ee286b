package media

import (
	"bytes"
	"encoding/gob"
	"errors"
	"image"
	"io"
	"os"

	"github.com/asticode/go-astiav"
)

// gifSpool keeps a film's frames on disk, as PNGs, while it learns which colours they need.
type gifSpool struct {
	size    image.Point
	file    *os.File
	records *gob.Encoder
	png     *encoder
	palette *filter
}

func newGIFSpool(folder string, size image.Point) (s *gifSpool, err error) {
	file, err := os.CreateTemp(folder, ".gif-frames-")
	if err != nil {
		return nil, withoutPath(err)
	}
	s = &gifSpool{size: size, file: file, records: gob.NewEncoder(file)}
	// With no name, it is gone however this process ends.
	err = withoutPath(os.Remove(file.Name()))
	if err == nil {
		s.png, err = newEncoder(pngRecipe(true), size, astiav.NewRational(1, 1))
	}
	if err == nil {
		s.palette, err = newFilter("palettegen", rgbaShape(size))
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
	reduce, err := newFilter("[in1]paletteuse", rgbaShape(s.size), shapeOf(palette))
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
		if err := take(reduced); err != nil {
			return err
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
