package media

import (
	"image"
	"os"
	"path/filepath"

	"github.com/asticode/go-astiav"
)

// muxedWriter writes a film with one of FFmpeg's encoders and muxers.
type muxedWriter struct {
	spec    FilmSpec
	frame   *astiav.Frame
	encoder *encoder
	output  *output
	stream  *astiav.Stream
	spool   *gifSpool // for a GIF, whose palette is known only at the end
	encoded int64
}

func startMuxed(path string, spec FilmSpec) (filmWriter, error) {
	w := &muxedWriter{spec: spec, frame: astiav.AllocFrame()}
	if err := w.start(path); err != nil {
		w.free()
		if w.output != nil {
			_ = os.Remove(path) // the first error is the one to tell
		}
		return nil, err
	}
	return w, nil
}

func (w *muxedWriter) start(path string) (err error) {
	r, _ := w.spec.recipe()
	rate := fraction(w.spec.FPS)
	if w.encoder, err = newEncoder(r, w.spec.size(), rate); err != nil {
		return err
	}
	if w.output, err = createOutput(path, string(w.spec.Format)); err != nil {
		return err
	}
	w.stream = w.output.format.NewStream(nil)
	w.stream.SetTimeBase(rate.Invert())
	w.stream.SetAvgFrameRate(rate)
	if err := w.encoder.context.ToCodecParameters(w.stream.CodecParameters()); err != nil {
		return err
	}
	if w.spec.Format == GIF {
		if w.spool, err = newGIFSpool(filepath.Dir(path), w.spec.size(), w.spec.Quality); err != nil {
			return err
		}
	}
	return w.output.start()
}

func (w *muxedWriter) add(p *image.NRGBA) error {
	if err := fillFrame(w.frame, p); err != nil {
		return err
	}
	if w.spool != nil {
		return w.spool.add(w.frame)
	}
	return w.encode(w.frame)
}

// takesRGB reports whether encode takes frames without alpha among those with it. A filter is made for one kind only.
func (w *muxedWriter) takesRGB() bool {
	r := w.encoder.recipe
	return shape{w.spec.size(), r.format, r.colors}.is420()
}

func (w *muxedWriter) encode(frame *astiav.Frame) error {
	w.encoded++
	return w.encoder.encode(frame, w.encoded-1, w.write)
}

func (w *muxedWriter) write(packet *astiav.Packet) error {
	if w.spool != nil && w.spec.Alpha {
		clearAfterShowing(payload(packet))
	}
	// A frame lasts until the next begins. Rounding both ends keeps a coarse clock, such as GIF's, from drifting.
	from, to := w.encoder.context.TimeBase(), w.stream.TimeBase()
	start, end := astiav.RescaleQ(packet.Pts(), from, to), astiav.RescaleQ(packet.Pts()+1, from, to)
	packet.RescaleTs(from, to)
	packet.SetDuration(end - start)
	return w.output.write(packet, to, w.stream)
}

func (w *muxedWriter) finish(revisit func() error) error {
	if w.spool != nil {
		if err := w.spool.replay(func(frame *astiav.Frame) error {
			if revisit != nil {
				if err := revisit(); err != nil {
					return err
				}
			}
			return w.encode(frame)
		}); err != nil {
			return err
		}
	}
	if err := w.encode(nil); err != nil {
		return err
	}
	return w.output.finish()
}

func (w *muxedWriter) free() {
	w.spool.free()
	w.output.free()
	w.encoder.free()
	w.frame.Free()
}
