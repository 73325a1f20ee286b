package media

import (
	"bufio"
	"encoding/binary"
	"io"
)

// pictureEnds holds, by demuxer, how to find where an image ends by its own framing. Browsers ignore what follows, which may be
// a phone's film or depth map. Each gives 0 if the image has no end.
var pictureEnds = map[string]func(*io.SectionReader) int64{"jpeg_pipe": jpegEnd, "png_pipe": pngEnd, "gif": gifEnd}

// walker reads a file forwards. Past the end it gives zeros, and ended is set.
type walker struct {
	from  *bufio.Reader
	at    int64
	ended bool
}

func newWalker(file *io.SectionReader) *walker {
	return &walker{from: bufio.NewReaderSize(io.NewSectionReader(file, 0, file.Size()), 1<<16)}
}

func (w *walker) next() int {
	b, err := w.from.ReadByte()
	w.at, w.ended = w.at+1, w.ended || err != nil
	return int(b)
}

func (w *walker) skip(n int) {
	_, err := w.from.Discard(n)
	w.at, w.ended = w.at+int64(n), w.ended || err != nil
}

// jpegEnd steps over each segment, since a thumbnail in one has an end marker of its own.
func jpegEnd(file *io.SectionReader) int64 {
	const prefix, firstSegment, firstRestart, startOfImage, endOfImage = 0xff, 0xc0, 0xd0, 0xd8, 0xd9
	for w := newWalker(file); !w.ended; {
		if w.next() != prefix { // coded data
			continue
		}
		marker := w.next()
		for marker == prefix { // padding
			marker = w.next()
		}
		switch {
		case marker == endOfImage:
			return w.at
		case marker < firstSegment, marker >= firstRestart && marker <= startOfImage: // these have no length
		default:
			w.skip(max(w.next()<<8+w.next()-2, 0))
		}
	}
	return 0
}

func pngEnd(file *io.SectionReader) int64 {
	const checksumSize = 4
	last := pngChunk(file, "IEND")
	if last == nil {
		return 0
	}
	_, at, size := last.Outer()
	return min(at+size+checksumSize, file.Size())
}

// pngChunk returns the data of the first chunk of that name, or nil.
func pngChunk(file io.ReaderAt, name string) *io.SectionReader {
	for at := int64(8); ; {
		chunk := bytesAt(file, at, 8)
		if chunk == nil {
			return nil
		}
		size := int64(binary.BigEndian.Uint32(chunk))
		if string(chunk[4:]) == name {
			return io.NewSectionReader(file, at+8, size)
		}
		at += 12 + size
	}
}

func gifEnd(file *io.SectionReader) int64 {
	const extension, frame, trailer, padding = '!', ',', ';', 0
	w := newWalker(file)
	paletteSize := func(flags int) int { return flags >> 7 * 3 * (2 << (flags & 7)) }
	w.skip(10) // the signature and the size
	w.skip(paletteSize(w.next()) + 2)
	for !w.ended {
		switch w.next() {
		case extension:
			w.skip(1)
		case frame:
			w.skip(8) // its place and size
			w.skip(paletteSize(w.next()) + 1)
		case trailer:
			return w.at
		case padding:
			continue
		default:
			return 0
		}
		for size := w.next(); size > 0; size = w.next() {
			w.skip(size)
		}
	}
	return 0
}
