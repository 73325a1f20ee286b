package media

import (
	"encoding/binary"
	"io"
	"iter"
)

// boxes gives the kind and the content of each box in an MP4, a HEIF or one of their boxes. The last may claim more than there is.
func boxes(in *io.SectionReader) iter.Seq2[string, *io.SectionReader] {
	return func(yield func(string, *io.SectionReader) bool) {
		for at := int64(0); at >= 0; {
			head := bytesAt(in, at, 8)
			if head == nil {
				return
			}
			size, headSize := int64(binary.BigEndian.Uint32(head)), int64(8)
			if long := bytesAt(in, at+8, 8); size == 1 && long != nil {
				size, headSize = int64(binary.BigEndian.Uint64(long)), 16
			}
			// A size of 0 means "to the end".
			if size < headSize || !yield(string(head[4:]), io.NewSectionReader(in, at+headSize, size-headSize)) {
				return
			}
			at += size
		}
	}
}

// boxOverruns walks the outermost boxes of an MP4 or MOV file.
func boxOverruns(file *io.SectionReader) bool {
	for kind, content := range boxes(file) {
		if _, at, size := content.Outer(); size > file.Size()-at {
			return kind == "mdat" || kind == "moof" || kind == "moov" // cameras append data of their own, which is no box
		}
	}
	return false
}

// indexComesFirst reports whether an MP4 or a MOV file can be played before all of it has come.
func indexComesFirst(file *io.SectionReader) bool {
	for kind := range boxes(file) {
		if kind == "moov" || kind == "mdat" {
			return kind == "moov"
		}
	}
	return false
}

// restrictedProfile looks among a HEIF's properties for an ICC profile of the kind that libheif writes and FFmpeg passes over.
func restrictedProfile(in *io.SectionReader) []byte {
	const versionSize = 4
	for kind, content := range boxes(in) {
		switch kind {
		case "meta":
			return restrictedProfile(io.NewSectionReader(content, versionSize, content.Size()-versionSize))
		case "iprp", "ipco":
			return restrictedProfile(content)
		case "colr":
			if string(bytesAt(content, 0, 4)) == "rICC" {
				profile, _ := io.ReadAll(io.NewSectionReader(content, 4, content.Size())) // a part of one is found to be damaged
				return profile
			}
		}
	}
	return nil
}
