package media

// This file reaches the few parts of FFmpeg that go-astiav does not wrap.

/*
#cgo pkg-config: libavcodec libavformat libavutil
#include <stdatomic.h>
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/display.h>
#include <libavutil/pixdesc.h>

static atomic_int demuxer_errors;

static void count_demuxer_error(void *from, int level, const char *format, va_list args) {
	if (level <= AV_LOG_ERROR && from && *(const AVClass **)from == avformat_get_class())
		demuxer_errors++;
}

static void count_demuxer_errors(void) { av_log_set_callback(count_demuxer_error); }
static int take_demuxer_errors(void) { return atomic_exchange(&demuxer_errors, 0); }
*/
import "C"

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"unsafe"

	"github.com/asticode/go-astiav"

	"github.com/vernier/vernier/client/api"
)

// Version returns the version of the FFmpeg libraries in use, such as "8.0.1".
func Version() string { return C.GoString(C.av_version_info()) }

// countDemuxerErrors starts a count, for the whole process, of the errors that demuxers log. Matroska's
// skips over damage and says so nowhere else.
func countDemuxerErrors() { C.count_demuxer_errors() }

// takeDemuxerErrors returns the count and starts it again.
func takeDemuxerErrors() int { return int(C.take_demuxer_errors()) }

func rawFrame(f *astiav.Frame) *C.AVFrame { return (*C.AVFrame)(f.UnsafePointer()) }

// checkWrapper proves that one of go-astiav's types is a struct that begins with a pointer to a C type, as the casts
// below take it to be. Its field is private, so the compiler would not notice an upgrade that moved it.
func checkWrapper[Wrapper any](cType string) {
	wrapper := reflect.TypeFor[Wrapper]()
	if first := wrapper.Field(0).Type; first.Kind() != reflect.Pointer || !strings.HasSuffix(first.Elem().Name(), cType) {
		panic(fmt.Sprintf("media: %v no longer begins with a pointer to %s; fix the casts in libav.go for this go-astiav", wrapper, cType))
	}
}

func init() {
	checkWrapper[astiav.Packet]("AVPacket")
	checkWrapper[astiav.FormatContext]("AVFormatContext")
}

func rawPacket(p *astiav.Packet) *C.AVPacket { return *(**C.AVPacket)(unsafe.Pointer(p)) }
func rawFormat(f *astiav.FormatContext) *C.AVFormatContext {
	return *(**C.AVFormatContext)(unsafe.Pointer(f))
}

// copyProperties copies all of a frame but its pixels and their layout.
func copyProperties(to, from *astiav.Frame) error {
	if failure := C.av_frame_copy_props(rawFrame(to), rawFrame(from)); failure < 0 {
		return astiav.Error(failure)
	}
	return nil
}

// frameRow returns the first n bytes of a row of a packed frame, in place.
func frameRow(f *astiav.Frame, y, n int) []byte { return planeRow(f, 0, y, n) }

func planeRow(f *astiav.Frame, plane, y, n int) []byte {
	raw := rawFrame(f)
	return unsafe.Slice((*byte)(unsafe.Add(unsafe.Pointer(raw.data[plane]), y*int(raw.linesize[plane]))), n)
}

// alikeInLayout reports whether the same samples mean the same pixels in both frames.
func alikeInLayout(a, b *astiav.Frame) bool {
	return shapeOf(a) == shapeOf(b) && rawFrame(a).chroma_location == rawFrame(b).chroma_location
}

// payload returns a packet's bytes in place.
func payload(p *astiav.Packet) []byte {
	return unsafe.Slice((*byte)(rawPacket(p).data), p.Size())
}

// frameTime returns when a frame starts and how long it lasts, in its stream's time base.
func frameTime(f *astiav.Frame) (start, length int64) {
	return int64(rawFrame(f).best_effort_timestamp), int64(rawFrame(f).duration)
}

// concealed reports whether the decoder had to make up part of the frame.
func concealed(f *astiav.Frame) bool {
	return rawFrame(f).decode_error_flags != 0 || rawFrame(f).flags&C.AV_FRAME_FLAG_CORRUPT != 0
}

// durationIsGuess reports whether the file's length was worked out from its bit rate.
func durationIsGuess(f *astiav.FormatContext) bool {
	return rawFormat(f).duration_estimation_method == C.AVFMT_DURATION_FROM_BITRATE
}

func sideData(f *astiav.Frame, kind C.enum_AVFrameSideDataType) []byte {
	data := C.av_frame_get_side_data(rawFrame(f), kind)
	if data == nil {
		return nil
	}
	return unsafe.Slice((*byte)(data.data), data.size)
}

func iccProfile(f *astiav.Frame) []byte { return sideData(f, C.AV_FRAME_DATA_ICC_PROFILE) }

// displayMatrix returns the matrix by which players turn and flip the frame, if it has one, and its angle
// in degrees counterclockwise.
func displayMatrix(f *astiav.Frame) (matrix *[9]int32, degrees int) {
	data := sideData(f, C.AV_FRAME_DATA_DISPLAYMATRIX)
	if len(data) < int(unsafe.Sizeof(*matrix)) {
		return nil, 0
	}
	matrix = (*[9]int32)(unsafe.Pointer(&data[0]))
	angle := float64(C.av_display_rotation_get((*C.int32_t)(&matrix[0])))
	if math.IsNaN(angle) {
		return nil, 0
	}
	return matrix, int(math.Round(angle))
}

// fraction returns the nearest fraction with terms that every container can hold.
func fraction(x float64) astiav.Rational {
	q := C.av_d2q(C.double(x), 65535)
	return astiav.NewRational(int(q.num), int(q.den))
}

func frameColors(f *astiav.Frame) colors {
	raw := rawFrame(f)
	return colors{f.ColorSpace(), astiav.ColorPrimaries(raw.color_primaries), astiav.ColorTransferCharacteristic(raw.color_trc), f.ColorRange()}
}

func (c colors) tagFrame(f *astiav.Frame) {
	f.SetColorSpace(c.space)
	f.SetColorRange(c.levels)
	rawFrame(f).color_primaries = C.enum_AVColorPrimaries(c.primaries)
	rawFrame(f).color_trc = C.enum_AVColorTransferCharacteristic(c.transfer)
}

// names spells the tags as ffprobe does.
func (c colors) names() api.ColorTags {
	name := func(text *C.char) string {
		if s := C.GoString(text); s != "" && s != "reserved" {
			return s
		}
		return api.UnknownTag
	}
	return api.ColorTags{
		ColorSpace:     name(C.av_color_space_name(C.enum_AVColorSpace(c.space))),
		ColorPrimaries: name(C.av_color_primaries_name(C.enum_AVColorPrimaries(c.primaries))),
		ColorTransfer:  name(C.av_color_transfer_name(C.enum_AVColorTransferCharacteristic(c.transfer))),
		ColorRange:     name(C.av_color_range_name(C.enum_AVColorRange(c.levels))),
	}
}

// isGrey reports whether a format has one channel, besides any alpha.
func isGrey(format astiav.PixelFormat) bool {
	descriptor := C.av_pix_fmt_desc_get(C.enum_AVPixelFormat(format))
	return descriptor != nil && descriptor.nb_components <= 2 && !hasFlag(format, astiav.PixelFormatDescriptorFlagPal)
}

// palette returns the colours of a frame that has one, with alpha in the top byte.
func palette(f *astiav.Frame) *[256]uint32 {
	return (*[256]uint32)(unsafe.Pointer(rawFrame(f).data[1]))
}

// copyQuality is for the encoders that take a fixed quality from each frame, not from their context.
func copyQuality(f *astiav.Frame, codec *astiav.CodecContext) {
	rawFrame(f).quality = (*C.AVCodecContext)(codec.UnsafePointer()).global_quality
}
