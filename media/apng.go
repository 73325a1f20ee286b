package media

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"os"

	"github.com/vernier/vernier/measure"
)

// pngHeaderSize covers the signature and the IHDR chunk.
const pngHeaderSize = 33

// apngWriter codes what changed in each frame as a PNG, and moves that PNG's data into the film. FFmpeg's
// own encoder compresses every frame up to six ways, and makes a still of a film that has one frame.
type apngWriter struct {
	spec             FilmSpec
	file             *os.File
	out              *bufio.Writer // keeps the first error for Flush
	shown            *image.NRGBA
	png              bytes.Buffer
	frames, sequence uint32
}

func startAPNG(path string, spec FilmSpec) (filmWriter, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	return &apngWriter{spec: spec, file: file, out: bufio.NewWriter(file), shown: image.NewNRGBA(image.Rectangle{Max: spec.size()})}, nil
}

func (w *apngWriter) add(p *image.NRGBA) error {
	changed := w.shown.Rect
	if w.frames > 0 {
		// A threshold under 0 counts even a change too faint to show, since such changes add up.
		if changed = measure.Differ(w.shown, p, -1).Box; changed.Empty() {
			changed = image.Rect(0, 0, 1, 1)
		}
	}
	copyRows(w.shown, p, changed)
	w.png.Reset()
	r, _ := w.spec.recipe()
	if err := encodeOne(&w.png, w.shown.SubImage(changed).(*image.NRGBA), r); err != nil {
		return err
	}
	if w.frames == 0 {
		w.write(w.png.Bytes()[:pngHeaderSize])
		w.write(w.animationControl())
	}
	w.write(w.frameControl(changed))
	for rest := w.png.Bytes()[pngHeaderSize:]; len(rest) > 0; {
		whole := rest[:12+binary.BigEndian.Uint32(rest)]
		switch rest = rest[len(whole):]; {
		case string(whole[4:8]) != "IDAT":
		case w.frames == 0:
			w.write(whole)
		default:
			w.write(chunk("fdAT", append(words(w.nextInSequence()), whole[8:len(whole)-4]...)))
		}
	}
	w.frames++
	return withoutPath(w.out.Flush())
}

func (w *apngWriter) animationControl() []byte {
	const playsForever = 0
	return chunk("acTL", words(w.frames, playsForever))
}

func (w *apngWriter) frameControl(box image.Rectangle) []byte {
	const stays, replaces = 0, 0 // how the frame is disposed of, and how it is blended
	rate := fraction(w.spec.FPS)
	delay := uint32(rate.Den())<<16 | uint32(rate.Num())
	fields := words(w.nextInSequence(), uint32(box.Dx()), uint32(box.Dy()), uint32(box.Min.X), uint32(box.Min.Y), delay)
	return chunk("fcTL", append(fields, stays, replaces))
}

func (w *apngWriter) nextInSequence() uint32 {
	w.sequence++
	return w.sequence - 1
}

func (w *apngWriter) write(data []byte) { _, _ = w.out.Write(data) }

func (w *apngWriter) finish(func() error) error {
	w.write(chunk("IEND", nil))
	flushed := w.out.Flush()
	_, counted := w.file.WriteAt(w.animationControl(), pngHeaderSize)
	return withoutPath(errors.Join(flushed, counted, w.file.Close()))
}

func (w *apngWriter) free() { _ = w.file.Close() } // finish has reported on any file that is kept

func words(values ...uint32) (data []byte) {
	for _, value := range values {
		data = binary.BigEndian.AppendUint32(data, value)
	}
	return data
}

func chunk(name string, data []byte) []byte {
	whole := append(append(words(uint32(len(data))), name...), data...)
	return binary.BigEndian.AppendUint32(whole, crc32.ChecksumIEEE(whole[4:]))
}
