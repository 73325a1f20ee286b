package media

import (
	"encoding/binary"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/asticode/go-astiav"
)

// orientation is how a stored picture is turned for display: transposed first, then mirrored.
type orientation struct {
	transpose, flipX, flipY bool
	degrees                 int // counterclockwise, as ffprobe has it
}

// exifOrientations is indexed by the value of the EXIF tag.
var exifOrientations = [...]orientation{
	2: {flipX: true, degrees: -180},
	3: {flipX: true, flipY: true, degrees: -180},
	4: {flipY: true},
	5: {transpose: true, degrees: -90},
	6: {transpose: true, flipX: true, degrees: -90},
	7: {transpose: true, flipX: true, flipY: true, degrees: 90},
	8: {transpose: true, flipY: true, degrees: 90},
}

func orientationOf(in *input, frame *astiav.Frame) orientation {
	m, degrees := displayMatrix(frame)
	if m == nil { // only the JPEG decoder turns EXIF into a matrix
		if tag := exifOrientation(in, frame); tag > 0 && tag < len(exifOrientations) {
			return exifOrientations[tag]
		}
		return orientation{}
	}
	// The matrix takes (x, y) to (m[0]x + m[3]y, m[1]x + m[4]y).
	if math.Abs(float64(m[0])) >= math.Abs(float64(m[1])) {
		return orientation{flipX: m[0] < 0, flipY: m[4] < 0, degrees: degrees}
	}
	return orientation{transpose: true, flipX: m[3] < 0, flipY: m[1] < 0, degrees: degrees}
}

func (o orientation) filters() (chain string) {
	if o.transpose {
		chain += ",transpose=cclock_flip"
	}
	if o.flipX {
		chain += ",hflip"
	}
	if o.flipY {
		chain += ",vflip"
	}
	return chain
}

// exifOrientation returns the tag's value, or 0. FFmpeg gives it as metadata, except for PNG. Chromium ignores a WebP's.
func exifOrientation(in *input, frame *astiav.Frame) int {
	switch in.container.extension {
	case "png", "apng":
		return tiffTag(pngChunk(in.content, "eXIf"), orientationTag)
	case "webp":
		return 0
	}
	tag, _ := strconv.Atoi(strings.TrimSpace(lookUp(frame.Metadata(), "Orientation")))
	return tag
}

const compressionTag, orientationTag = 0x0103, 0x0112

// tiffTag looks for a short number in the first directory of a TIFF file or of EXIF data, which may be nil. It gives 0 if there is none.
func tiffTag(exif *io.SectionReader, tagNumber uint16) int {
	const entrySize = 12
	if exif == nil {
		return 0
	}
	header := bytesAt(exif, 0, 8)
	if header == nil {
		return 0
	}
	var order binary.ByteOrder = binary.BigEndian
	if header[0] == 'I' {
		order = binary.LittleEndian
	}
	// Entries are sorted by tag, and the directory begins with their count.
	for at := int64(order.Uint32(header[4:])) + 2; ; at += entrySize {
		entry := bytesAt(exif, at, entrySize)
		if entry == nil || order.Uint16(entry) > tagNumber {
			return 0
		}
		if order.Uint16(entry) == tagNumber {
			return int(order.Uint16(entry[8:]))
		}
	}
}
