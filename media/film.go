package media

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/png"
	"os"

	"github.com/asticode/go-astiav"
)

var errFilmEnded = errors.New("the video is already closed")

// Film is a film being written to disk, in memory that does not grow with its length.
// End it with Close or Abort. It is not safe for concurrent use.
type Film struct {
	// Revisit, if set, is called as Close takes up each frame again, which it does for a GIF once it has the palette.
	// An error ends the work.
	Revisit func() error

	spec   FilmSpec
	path   string
	writer filmWriter // nil once the film has ended
	added  int
	pngs   pngDecoder
}

// filmWriter writes one kind of film.
type filmWriter interface {
	add(*image.NRGBA) error
	finish(revisit func() error) error
	free()
}

// NewFilm creates the file at path.
func NewFilm(path string, spec FilmSpec) (*Film, error) {
	if err := spec.Check(); err != nil {
		return nil, err
	}
	spec.Alpha = spec.Alpha && spec.Format != MP4
	start := startMuxed
	switch spec.Format {
	case APNG:
		start = startAPNG
	case WebP:
		start = startWebP
	}
	writer, err := start(path, spec)
	if err != nil {
		return nil, err
	}
	return &Film{spec: spec, path: path, writer: writer}, nil
}

// Add appends a picture of the film's size. It does not keep p.
func (f *Film) Add(p *image.NRGBA) error {
	if f.writer == nil {
		return errFilmEnded
	}
	if size := p.Rect.Size(); size != f.spec.size() {
		return faultf(ErrInvalid, "frame %d is %d×%d in a video of %d×%d; keep the canvas at one size", f.added, size.X, size.Y, f.spec.Width, f.spec.Height)
	}
	if !f.spec.Alpha {
		p = flattened(p)
	}
	f.added++
	return f.writer.add(p)
}

// AddPNG is Add for a PNG that has no alpha and is of the film's size, and reports whether it was such a one and could be added that way.
// It makes no picture on the way, and is for trusted data only, as DecodePNG is.
func (f *Film) AddPNG(data []byte) (added bool, err error) {
	writer, isMuxed := f.writer.(*muxedWriter)
	if !isMuxed || !writer.takesRGB() || !isOpaquePNG(data, f.spec.size()) {
		return false, nil
	}
	frame, err := f.pngs.decode(data)
	if err != nil || frame.PixelFormat() != astiav.PixelFormatRgb24 { // a later chunk can make one colour transparent
		return false, err
	}
	f.added++
	return true, writer.encode(frame)
}

func isOpaquePNG(data []byte, size image.Point) bool {
	header, err := png.DecodeConfig(bytes.NewReader(data))
	return err == nil && header.ColorModel == color.RGBAModel && image.Pt(header.Width, header.Height) == size
}

// Close finishes the file. If it fails, the file is removed.
func (f *Film) Close() error {
	if f.writer == nil {
		return errFilmEnded
	}
	defer f.Abort()
	if f.added == 0 {
		return faultf(ErrInvalid, "the video has no frames; make it at least one frame long")
	}
	if err := f.writer.finish(f.Revisit); err != nil {
		return err
	}
	f.writer.free()
	f.writer = nil
	return nil
}

// Abort gives up and removes the file. After Close it does nothing, so it can be deferred.
func (f *Film) Abort() {
	f.pngs.free()
	if f.writer != nil {
		f.writer.free()
		f.writer = nil
		_ = os.Remove(f.path) // whatever made the caller give up matters more
	}
}

// copyRows copies the whole of the rows that a box lies in, between pictures of one size.
func copyRows(to, from *image.NRGBA, box image.Rectangle) {
	for y := box.Min.Y; y < box.Max.Y; y++ {
		copy(to.Pix[y*to.Stride:][:to.Stride], from.Pix[y*from.Stride:])
	}
}
