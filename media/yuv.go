package media

// FFmpeg's scaler is either fast or exact: its vector code is off by up to 3 levels, and its exact code takes
// several times as long as decoding H.264. So 4:2:0, which nearly all video is, is converted here.

/*
#cgo CFLAGS: -O3
#include "yuv.h"
*/
import "C"

import (
	"image"
	"unsafe"

	"github.com/asticode/go-astiav"
)

// bitsOf420 holds the pixel formats that are converted here.
var bitsOf420 = map[astiav.PixelFormat]int{
	astiav.PixelFormatYuv420P: 8, astiav.PixelFormatYuvj420P: 8, astiav.PixelFormatYuva420P: 8,
	astiav.PixelFormatYuv420P10Le: 10, astiav.PixelFormatYuv420P12Le: 12,
}

// lumaShares holds the shares of red and of blue in each matrix's luma.
var lumaShares = map[astiav.ColorSpace][2]C.float{
	astiav.ColorSpaceBt709:     {0.2126, 0.0722},
	astiav.ColorSpaceSmpte170M: {0.299, 0.114},
	astiav.ColorSpaceBt470Bg:   {0.299, 0.114},
	astiav.ColorSpaceBt2020Ncl: {0.2627, 0.0593},
}

// is420 reports whether frames of this shape can be converted here.
func (s shape) is420() bool {
	_, known := lumaShares[s.colors.space]
	return known && bitsOf420[s.format] > 0
}

func (s shape) coding() C.coding {
	shares, step := lumaShares[s.colors.space], C.float(int(1)<<(bitsOf420[s.format]-8))
	if s.colors.levels == astiav.ColorRangeJpeg {
		return C.coding{kr: shares[0], kb: shares[1], luma_swing: 256*step - 1, chroma_swing: 256*step - 1}
	}
	return C.coding{kr: shares[0], kb: shares[1], black: 16 * step, luma_swing: 219 * step, chroma_swing: 224 * step}
}

func scratchFor(frame *astiav.Frame) *C.float { return &make([]C.float, 3*(frame.Width()+4))[0] }

// yuv420ToRGBA writes boxes of a frame whose shape is420 to pix, which has no gap between rows. Each box begins at an even x.
func yuv420ToRGBA(pix []byte, frame *astiav.Frame, boxes ...image.Rectangle) {
	s := shapeOf(frame)
	pix = pix[:4*s.size.X*s.size.Y]
	bits, coding, scratch := C.int(bitsOf420[s.format]), s.coding(), scratchFor(frame)
	for _, b := range boxes {
		box := C.box{left: C.int(b.Min.X), top: C.int(b.Min.Y), right: C.int(b.Max.X), bottom: C.int(b.Max.Y)}
		C.yuv420_to_rgba(rawFrame(frame), box, bits, coding, (*C.uint8_t)(unsafe.SliceData(pix)), scratch)
	}
}

// rgbaToYUV420 fills an 8 bit frame whose shape is420 from an RGBA or RGB frame of the same size.
func rgbaToYUV420(frame, rgba *astiav.Frame) {
	C.rgba_to_yuv420(rawFrame(rgba), shapeOf(frame).coding(), rawFrame(frame), scratchFor(frame))
}
