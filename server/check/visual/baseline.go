package visual

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"image/png"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/media"
	"github.com/vernier/vernier/server/scene"
	"github.com/vernier/vernier/server/upload"
)

// baseline is an uploaded screenshot. Without a picture it is missing or, if it has a fault, unreadable.
type baseline struct {
	picture *image.NRGBA
	packed  []byte // its record
	// fault follows the file's name in a sentence.
	fault string
}

// A baseline keeps its record in a compressed text chunk, so that the two cannot be parted or get out of step.
const (
	pngSignature   = "\x89PNG\r\n\x1a\n"
	recordChunk    = "zTXt"
	recordKeyword  = "vernier.record\x00\x00"
	maxRecordBytes = 64 << 20
)

// readBaseline decodes while the page loads. The function that it gives waits for that.
func readBaseline(job scene.Job, name string) (func() baseline, error) {
	if _, err := upload.Clean(name); err != nil {
		return nil, err
	}
	path, err := job.Upload(name)
	if _, isMissing := errors.AsType[*api.Problem](err); isMissing {
		return func() baseline { return baseline{} }, nil
	}
	var file []byte
	if err == nil {
		file, err = os.ReadFile(path)
	}
	if err != nil {
		return nil, err
	}
	decoded := sync.OnceValue(func() baseline { return decodeBaseline(file, job.Limits().Pixels) })
	go decoded()
	return decoded, nil
}

func decodeBaseline(file []byte, maxPixels int) (b baseline) {
	switch {
	case bytes.HasPrefix(file, []byte("version https://git-lfs")):
		return baseline{fault: "is a Git LFS pointer, and not the picture; run git lfs pull, or check out with LFS"}
	case !bytes.HasPrefix(file, []byte(pngSignature)):
		return baseline{fault: "is not a PNG; restore it, and see that git treats *.png as binary"}
	}
	packed, whole := findRecord(file)
	size, err := png.DecodeConfig(bytes.NewReader(file))
	if whole && err == nil && size.Width*size.Height > maxPixels {
		return baseline{fault: fmt.Sprintf("has over %d pixels; raise vernierd's --max-pixels", maxPixels)}
	}
	if whole && err == nil {
		b.picture, err = media.DecodePNG(file)
	}
	if !whole || err != nil {
		return baseline{fault: "is damaged or cut short; restore it"}
	}
	b.packed = packed
	return b
}

// findRecord walks a PNG's chunks. whole says that each matched its checksum, up to the last.
func findRecord(file []byte) (packed []byte, whole bool) {
	const framing = 12 // bytes of a chunk's length, type and checksum
	for rest := file[len(pngSignature):]; len(rest) >= framing; {
		length := int(binary.BigEndian.Uint32(rest))
		if length > len(rest)-framing || crc32.ChecksumIEEE(rest[4:8+length]) != binary.BigEndian.Uint32(rest[8+length:]) {
			break
		}
		if body, isRecord := bytes.CutPrefix(rest[4:8+length], []byte(recordChunk+recordKeyword)); isRecord {
			packed = body
		}
		if string(rest[4:8]) == "IEND" {
			return packed, true
		}
		rest = rest[framing+length:]
	}
	return nil, false
}

// unpackRecord gives nil for a baseline that has no record that can be read, such as one that an optimiser has rewritten.
func (b baseline) unpackRecord() *record {
	var r record
	unpacked, err := zlib.NewReader(bytes.NewReader(b.packed))
	if err != nil || json.NewDecoder(io.LimitReader(unpacked, maxRecordBytes)).Decode(&r) != nil || !r.isSound() {
		return nil
	}
	return &r
}

// encode gives the file that serves as a screenshot's baseline.
func (s screenshot) encode() []byte {
	const endBytes = 12 // of the chunk that ends every PNG
	var file bytes.Buffer
	chunk := bytes.NewBufferString(recordChunk + recordKeyword)
	packer := zlib.NewWriter(chunk)
	// None of these can fail: the picture is not empty, and the rest only writes to memory.
	if err := errors.Join(png.Encode(&file, s.picture), json.NewEncoder(packer).Encode(s.record), packer.Close()); err != nil {
		panic("visual: " + err.Error())
	}
	length := binary.BigEndian.AppendUint32(nil, uint32(chunk.Len()-len(recordChunk)))
	checksum := binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(chunk.Bytes()))
	end := file.Len() - endBytes
	return slices.Concat(file.Bytes()[:end], length, chunk.Bytes(), checksum, file.Bytes()[end:])
}
