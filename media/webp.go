package media

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"iter"
	"math"
	"os"

	"github.com/vernier/vernier/measure"
)

// The flags of a WebP's VP8X chunk, and of its ANMF chunks.
const (
	webpAnimated = 1 << 1
	webpAlpha    = 1 << 4
	webpProfile  = 1 << 5

	webpClearedAfter = 1 << 0
	webpReplaces     = 1 << 1
)

// webpHeaderSize covers RIFF, the file's size and WEBP.
const webpHeaderSize = 12

// webpWriter codes what changed in each frame as a still WebP, and moves its data into the film. FFmpeg's own encoder
// keeps the whole film in memory, and drops a frame that repeats the one before.
type webpWriter struct {
	spec   FilmSpec
	file   *os.File
	out    *bufio.Writer // keeps the first error for Flush
	shown  *image.NRGBA
	still  bytes.Buffer
	frames int
	bytes  int64
}

func startWebP(path string, spec FilmSpec) (filmWriter, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	w := &webpWriter{spec: spec, file: file, out: bufio.NewWriter(file), shown: image.NewNRGBA(image.Rectangle{Max: spec.size()})}
	flags := byte(webpAnimated)
	if spec.Alpha {
		flags |= webpAlpha
	}
	const clearAndEndless = "\x00\x00\x00\x00\x00\x00"
	w.write(webpFile(canvasChunk(flags, spec.size()), riffChunk("ANIM", []byte(clearAndEndless))))
	return w, nil
}

func (w *webpWriter) add(p *image.NRGBA) error {
	// Boxes lie on the codec's blocks, so that their edges do not show. A frame must also begin at even coordinates.
	const block = 16
	changed, quality := w.shown.Rect, w.spec.Quality
	if w.frames > 0 {
		box := measure.Differ(w.shown, p, -1).Box
		changed = image.Rectangle{Min: box.Min.Div(block).Mul(block), Max: box.Max.Add(image.Pt(block-1, block-1)).Div(block).Mul(block)}.Intersect(changed)
	}
	if changed.Empty() {
		changed, quality = image.Rect(0, 0, 1, 1), losslessQuality
	}
	copyRows(w.shown, p, changed)
	w.still.Reset()
	if err := EncodeStill(&w.still, w.shown.SubImage(changed).(*image.NRGBA), WebP, quality); err != nil {
		return err
	}
	// Rounding both ends of a frame keeps whole ms from drifting.
	startMS := func(frame int) int { return int(math.Round(float64(frame) * 1000 / w.spec.FPS)) }
	frame := threeBytes(changed.Min.X/2, changed.Min.Y/2, changed.Dx()-1, changed.Dy()-1, startMS(w.frames+1)-startMS(w.frames))
	frame = append(frame, webpReplaces)
	for name, content := range riffChunks(io.NewSectionReader(bytes.NewReader(w.still.Bytes()), webpHeaderSize, int64(w.still.Len())-webpHeaderSize)) {
		if name != "VP8X" {
			frame = append(frame, riffChunk(name, bytesAt(content, 0, int(content.Size())))...)
		}
	}
	w.frames++
	if w.write(riffChunk("ANMF", frame)); w.bytes > math.MaxUint32 {
		return faultf(ErrInvalid, "WebP holds 4 GB at most; make the video shorter or smaller, or ask for webm")
	}
	return withoutPath(w.out.Flush())
}

func (w *webpWriter) write(data []byte) {
	_, _ = w.out.Write(data)
	w.bytes += int64(len(data))
}

func (w *webpWriter) finish(func() error) error {
	_, err := w.file.WriteAt(binary.LittleEndian.AppendUint32(nil, uint32(w.bytes-8)), 4)
	return withoutPath(errors.Join(err, w.file.Close()))
}

func (w *webpWriter) free() { _ = w.file.Close() } // finish has reported on any file that is kept

func webpFile(chunks ...[]byte) []byte {
	return riffChunk("RIFF", append([]byte("WEBP"), bytes.Join(chunks, nil)...))
}

func canvasChunk(flags byte, size image.Point) []byte {
	return riffChunk("VP8X", append([]byte{flags, 0, 0, 0}, threeBytes(size.X-1, size.Y-1)...))
}

func riffChunk(name string, data []byte) []byte {
	whole := append(binary.LittleEndian.AppendUint32([]byte(name), uint32(len(data))), data...)
	return append(whole, make([]byte, len(data)%2)...)
}

// riffChunks gives the name and the content of each chunk. The last may claim more than there is.
func riffChunks(in *io.SectionReader) iter.Seq2[string, *io.SectionReader] {
	return func(yield func(string, *io.SectionReader) bool) {
		for at := int64(0); ; {
			head := bytesAt(in, at, 8)
			if head == nil {
				return
			}
			size := int64(binary.LittleEndian.Uint32(head[4:]))
			if !yield(string(head[:4]), io.NewSectionReader(in, at+8, size)) {
				return
			}
			at += 8 + size + size%2
		}
	}
}

func threeBytes(values ...int) (data []byte) {
	for _, value := range values {
		data = append(data, byte(value), byte(value>>8), byte(value>>16))
	}
	return data
}

// threeBytesAt reads the nth of some values that threeBytes could have written.
func threeBytesAt(data []byte, n int) int {
	return int(data[3*n]) | int(data[3*n+1])<<8 | int(data[3*n+2])<<16
}
