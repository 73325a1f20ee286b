package media

import (
	"encoding/binary"
	"io"
)

// cutShort reports whether a file ends before its own framing says that it should. Demuxers and decoders
// take many such files for shorter ones, or fill in the rest without a word.
func cutShort(c container, file *io.SectionReader) bool {
	switch c.demuxer {
	case "mov":
		return boxOverruns(file)
	case "wav", "avi", "webp_pipe":
		return chunkOverruns(file, binary.LittleEndian)
	case "aiff":
		return chunkOverruns(file, binary.BigEndian)
	}
	return false
}

// bytesAt returns n bytes, or nil if the file has not that many there.
func bytesAt(file io.ReaderAt, offset int64, n int) []byte {
	data := make([]byte, n)
	if read, _ := file.ReadAt(data, offset); read < n {
		return nil
	}
	return data
}

// chunkOverruns looks at the one chunk that holds all of a RIFF or AIFF file.
func chunkOverruns(file *io.SectionReader, order binary.ByteOrder) bool {
	const unknownFrom = 0x7fff0000 // writers that cannot seek back put some huge size
	field := bytesAt(file, 4, 4)
	if field == nil {
		return true
	}
	// The size should leave out the first 8 bytes, but many writers count them.
	size := int64(order.Uint32(field))
	return size < unknownFrom && size != file.Size() && size+8 > file.Size()+1
}
