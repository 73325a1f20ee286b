package media

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"slices"
	"strings"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
	"golang.org/x/image/webp"
)

// container is a kind of file that we read. None of them can refer to another file.
type container struct {
	extension string
	demuxer   string
	magic     []string // how such a file begins; ? stands for any byte
	// header is set for stills, whose size FFmpeg would learn only by decoding them.
	header func(io.Reader) (image.Config, error)
}

// containers is searched in order, by magic and then by the demuxer that FFmpeg chose.
var containers = []container{
	{"png", "png_pipe", []string{"\x89PNG\r\n\x1a\n"}, png.DecodeConfig},
	{"apng", "apng", nil, nil},
	{"jpg", "jpeg_pipe", []string{"\xff\xd8\xff"}, jpeg.DecodeConfig},
	{"webp", "webp_pipe", []string{"RIFF????WEBP"}, webp.DecodeConfig},
	{"bmp", "bmp_pipe", []string{"BM????\x00\x00\x00\x00"}, bmp.DecodeConfig},
	{"tiff", "tiff_pipe", []string{"II*\x00", "MM\x00*"}, tiff.DecodeConfig},
	{"gif", "gif", []string{"GIF87a", "GIF89a"}, nil},
	{"mov", "mov", []string{"????ftypqt  ", "????moov", "????mdat", "????wide"}, nil},
	{"m4a", "mov", []string{"????ftypM4A "}, nil},
	{"avif", "mov", []string{"????ftypavif", "????ftypavis"}, nil},
	{"heic", "mov", []string{"????ftyphei", "????ftypmif1"}, nil},
	{"mp4", "mov", []string{"????ftyp", "????styp", "????free", "????skip"}, nil},
	{"mkv", "matroska", []string{"\x1a\x45\xdf\xa3"}, nil},
	{"avi", "avi", []string{"RIFF????AVI "}, nil},
	{"flv", "flv", []string{"FLV\x01"}, nil},
	{"ivf", "ivf", []string{"DKIF"}, nil},
	{"wmv", "asf", []string{"\x30\x26\xb2\x75\x8e\x66\xcf\x11"}, nil},
	{"mpg", "mpeg", []string{"\x00\x00\x01\xba"}, nil},
	{"ts", "mpegts", []string{transportPackets(0, 0), transportPackets(0, 16)}, nil},
	{"m2ts", "mpegts", []string{transportPackets(4, 0)}, nil},
	{"ogg", "ogg", []string{"OggS\x00"}, nil},
	{"wav", "wav", []string{"RIFF????WAVE", "RF64????WAVE"}, nil},
	{"aiff", "aiff", []string{"FORM????AIF"}, nil},
	{"caf", "caf", []string{"caff\x00"}, nil},
	{"flac", "flac", []string{"fLaC"}, nil},
	{"mp3", "mp3", []string{"ID3", "\xff\xfb", "\xff\xfa", "\xff\xf3", "\xff\xf2", "\xff\xe3"}, nil},
	{"aac", "aac", []string{"\xff\xf1", "\xff\xf9"}, nil},
}

// transportPackets is the magic of MPEG-TS packets with so many bytes before and after each: a camera's time stamp, or a broadcast's error code.
func transportPackets(before, after int) string {
	const size = 188
	return strings.Repeat("?", before) + strings.Repeat("G"+strings.Repeat("?", size-1+after+before), 2) + "G"
}

// Sniff reports whether a file that begins with head (512 bytes are enough) is an image, a video or a sound.
// It is false for HTML, SVG and all other text but a playlist, which is then refused and not taken for a page.
func Sniff(head []byte) bool {
	_, found := sniff(head)
	return found || isPlaylist(head)
}

func isPlaylist(head []byte) bool {
	head = bytes.TrimPrefix(head, []byte("\ufeff"))
	return begins(head, "#EXTM3U") || begins(head, "ffconcat")
}

// Extension is the usual one for a file that begins with head, or "" if it is no media file.
func Extension(head []byte) string {
	c, _ := sniff(head)
	return c.extension
}

func sniff(head []byte) (container, bool) {
	// Text can begin with the same letters as a media file, but has no control bytes below tab.
	if !slices.ContainsFunc(head, func(b byte) bool { return b < '\t' }) {
		return container{}, false
	}
	for _, c := range containers {
		if slices.ContainsFunc(c.magic, func(magic string) bool { return begins(head, magic) }) {
			if c.extension == "mkv" && bytes.Contains(head[:min(len(head), 64)], []byte("webm")) {
				c.extension = "webm"
			}
			return c, true
		}
	}
	return container{}, false
}

func begins(head []byte, magic string) bool {
	if len(head) < len(magic) {
		return false
	}
	for i := range len(magic) {
		if magic[i] != '?' && magic[i] != head[i] {
			return false
		}
	}
	return true
}

// readBy corrects the guess from magic where FFmpeg, which looks further, chose another demuxer.
func (c container) readBy(demuxers string) container {
	demuxer, _, _ := strings.Cut(demuxers, ",")
	if demuxer == c.demuxer {
		return c
	}
	if i := slices.IndexFunc(containers, func(o container) bool { return o.demuxer == demuxer }); i >= 0 {
		return containers[i]
	}
	return c
}

func allowedDemuxers() string {
	var names []string
	for _, c := range containers {
		names = append(names, c.demuxer)
	}
	return strings.Join(names, ",")
}
