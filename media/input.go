package media

import (
	"cmp"
	"errors"
	"io"
	"os"

	"github.com/asticode/go-astiav"
)

// Limits bound what is read from one file. A field of 0 sets no bound.
type Limits struct {
	MaxSide     int   // px, stored or as displayed. A still may be taller, as the picture of a whole page is
	MaxPixels   int   // in one frame
	MaxFrames   int   // in one film
	MemoryBytes int64 // for one worker process
}

func (l Limits) checkSize(width, height int, still bool) error {
	if l.MaxSide > 0 && (width > l.MaxSide || (height > l.MaxSide && !still)) {
		return faultf(ErrTooLarge, "the picture is %d×%d, and the limit is %d px a side; scale it down", width, height, l.MaxSide)
	}
	if l.MaxPixels > 0 && width*height > l.MaxPixels {
		return faultf(ErrTooLarge, "the picture is %d×%d, and the limit is %d pixels; scale it down", width, height, l.MaxPixels)
	}
	return nil
}

func (l Limits) checkFrames(frames int64) error {
	if l.MaxFrames > 0 && frames > int64(l.MaxFrames) {
		return faultf(ErrTooLarge, "the video has more than the limit of %d frames; send a shorter part of it", l.MaxFrames)
	}
	return nil
}

// input is somebody else's file, opened as far as its packets. It exists only in a worker.
type input struct {
	limits       Limits
	file         *os.File
	fileBytes    int64
	content      *io.SectionReader
	source       *astiav.IOContext
	format       *astiav.FormatContext
	container    container
	video, audio *astiav.Stream // at least one is there
	outerColors  colors         // the container's tags for the video
	cut          bool           // known from the start to end too soon
	animation    *webpAnimation // nil unless it is an animated WebP
	packet       *astiav.Packet
	progress
}

func openInput(path string, limits Limits) (*input, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	in := &input{limits: limits, file: file, format: astiav.AllocFormatContext(), packet: astiav.AllocPacket()}
	for _, step := range []func() error{in.identify, in.readHeader, in.chooseStreams} {
		if err := step(); err != nil {
			in.close()
			return nil, err
		}
	}
	return in, nil
}

func (in *input) identify() error {
	const tiffJPEG = 7
	stat, err := in.file.Stat()
	if err != nil {
		return withoutPath(err)
	}
	in.content, in.fileBytes = io.NewSectionReader(in.file, 0, stat.Size()), stat.Size()
	head := bytesAt(in.content, 0, int(min(stat.Size(), 512)))
	var known bool
	in.container, known = sniff(head)
	switch {
	case len(head) == 0:
		return faultf(ErrUnreadable, "the file is empty; send it again, or export it again")
	case isPlaylist(head):
		return faultf(ErrUnreadable, "the file is a playlist, and the files that it names are not read; send the media file itself")
	case !known:
		return faultf(ErrUnreadable,
			"the file's content is not an image, a video or a sound, whatever its name says; send a format such as MP4, WebM, PNG, JPEG or WAV")
	case isAnimatedWebP(head):
		return in.listWebPFrames(head)
	case in.container.extension == "tiff" && tiffTag(in.content, compressionTag) == tiffJPEG: // FFmpeg gives a black picture, with no error
		return faultf(ErrUnsupported, "a TIFF with JPEG compression cannot be read; save it with another compression, or as PNG or JPEG")
	}
	if findEnd := pictureEnds[in.container.demuxer]; findEnd != nil {
		end := findEnd(in.content)
		in.cut, in.content = end == 0, io.NewSectionReader(in.file, 0, cmp.Or(end, stat.Size()))
	}
	if in.container.header != nil {
		// A header that Go cannot read is left to the decoder, which has the limit too.
		if config, err := in.container.header(io.NewSectionReader(in.file, 0, stat.Size())); err == nil {
			return in.limits.checkSize(config.Width, config.Height, true)
		}
	}
	return nil
}

// readHeader gives FFmpeg this file's bytes and no way to open any other.
func (in *input) readHeader() (err error) {
	if in.source, err = astiav.AllocIOContext(1<<16, false, in.content.Read, in.seek, nil); err != nil {
		return err
	}
	in.format.SetPb(in.source)
	var demuxer *astiav.InputFormat
	if in.animation != nil || in.still() && in.container.extension != "png" { // which may turn out to be APNG
		demuxer = astiav.FindInputFormat(in.container.demuxer)
	}
	takeDemuxerErrors()
	err = options{"protocol_whitelist": "none", "format_whitelist": allowedDemuxers()}.use(func(d *astiav.Dictionary) error {
		return in.format.OpenInput("", demuxer, d)
	})
	if err != nil {
		return in.unreadable(err)
	}
	in.container = in.container.readBy(in.format.InputFormat().Name())
	in.cut = in.cut || cutShort(in.container, in.content)
	return nil
}

func (in *input) seek(offset int64, whence int) (int64, error) {
	const askSize, force = 0x10000, 0x20000 // FFmpeg's additions to whence
	if whence&askSize != 0 {
		return in.content.Size(), nil
	}
	return in.content.Seek(offset, whence&^force)
}

func (in *input) chooseStreams() error {
	// FindStreamInfo decodes, and overwrites the container's tags with the bitstream's.
	outer := map[int]colors{}
	for _, stream := range in.format.Streams() {
		outer[stream.Index()] = streamColors(stream.CodecParameters())
		if err := in.checkDeclared(stream); err != nil {
			return err
		}
	}
	if in.animation != nil {
		in.format.Streams()[0].SetTimeBase(astiav.NewRational(1, 1000))
		in.format.Streams()[0].SetAvgFrameRate(astiav.NewRational(0, 1))
	} else if !in.still() {
		if err := in.format.FindStreamInfo(nil); err != nil {
			return in.unreadable(err)
		}
	}
	in.video, in.audio = in.mainStream(astiav.MediaTypeVideo), in.mainStream(astiav.MediaTypeAudio)
	switch {
	case in.video == nil && in.audio == nil:
		return in.unreadable(errors.New("it holds no pictures and no sound"))
	case in.heif() && in.format.NbStreams() > 1:
		return faultf(ErrUnsupported, "this %s picture is stored in several parts (tiles or layers), which cannot be read; convert it to PNG or JPEG",
			in.container.extension)
	case in.video == nil:
		return nil
	}
	in.outerColors = untagged
	if stated, found := outer[in.video.Index()]; found {
		in.outerColors = stated
	}
	return in.checkDeclared(in.video)
}

func isCoverArt(stream *astiav.Stream) bool {
	return stream.DispositionFlags().Has(astiav.DispositionFlagAttachedPic)
}

func (in *input) checkDeclared(stream *astiav.Stream) error {
	declared := stream.CodecParameters()
	if declared.MediaType() != astiav.MediaTypeVideo || isCoverArt(stream) {
		return nil
	}
	if err := in.limits.checkSize(declared.Width(), declared.Height(), in.still()); err != nil {
		return err
	}
	return in.limits.checkFrames(stream.NbFrames())
}

// mainStream returns the stream of this type that is marked as the default, else the first, else nil.
func (in *input) mainStream(kind astiav.MediaType) (first *astiav.Stream) {
	for _, stream := range in.format.Streams() {
		if stream.CodecParameters().MediaType() != kind || isCoverArt(stream) {
			continue
		}
		if stream.DispositionFlags().Has(astiav.DispositionFlagDefault) {
			return stream
		}
		if first == nil {
			first = stream
		}
	}
	return first
}

// still reports whether the file is of a kind that holds one picture.
func (in *input) still() bool { return in.container.header != nil }

// isImage is true of animated ones too.
func (in *input) isImage() bool { return in.still() || in.animatedImage() || in.heif() }

func (in *input) heif() bool {
	return in.container.extension == "avif" || in.container.extension == "heic"
}

// unreadable explains why nothing can be had from the file.
func (in *input) unreadable(cause error) error {
	if outOfMemory(cause) {
		return errOutOfMemory
	}
	return faultf(ErrUnreadable, "the file begins as %s but is cut short or corrupt (%v); send it again, or export it again", in.container.extension, cause)
}

func (in *input) close() {
	in.packet.Free()
	in.format.CloseInput()
	if in.source != nil {
		in.source.Free()
	}
	_ = in.file.Close() // it was only read
}
