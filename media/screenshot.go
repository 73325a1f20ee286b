package media

// The browser's screenshots are decoded in this process, so nothing here is for data that is not trusted.

/*
#cgo CFLAGS: -O3
#include "yuv.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"image"
	"unsafe"

	"github.com/asticode/go-astiav"
)

// DecodePNG decodes in this process, so it is for trusted data only, such as the browser's screenshots.
// It is safe for concurrent use.
func DecodePNG(data []byte) (*image.NRGBA, error) {
	var decoder pngDecoder
	defer decoder.free()
	frame, err := decoder.decode(data)
	if err != nil {
		return nil, err
	}
	return pictureOfPNG(frame)
}

func pictureOfPNG(frame *astiav.Frame) (*image.NRGBA, error) {
	p := image.NewNRGBA(image.Rect(0, 0, frame.Width(), frame.Height()))
	if frame.PixelFormat() == astiav.PixelFormatRgb24 {
		C.rgb_to_rgba(rawFrame(frame), (*C.uint8_t)(unsafe.SliceData(p.Pix)))
		return p, nil
	}
	if frame.PixelFormat() != astiav.PixelFormatRgba {
		convert, err := newFilter("format=rgba", shapeOf(frame))
		if err != nil {
			return nil, err
		}
		defer convert.free()
		if frame, err = convert.apply(frame); err != nil {
			return nil, err
		}
	}
	copyRGBA(p.Pix, frame)
	return p, nil
}

// pngDecoder keeps its buffers from one picture to the next, since fresh memory costs a fault for each page. Its zero value is ready.
type pngDecoder struct {
	context *astiav.CodecContext
	packet  *astiav.Packet
	frame   *astiav.Frame
}

// decode gives a frame that is good until the next call.
func (d *pngDecoder) decode(data []byte) (*astiav.Frame, error) {
	if err := d.fill(data); err != nil {
		return nil, fmt.Errorf("decoding a PNG of %d bytes: %w", len(data), err)
	}
	return d.frame, nil
}

func (d *pngDecoder) fill(data []byte) error {
	if len(data) == 0 {
		return errors.New("it is empty")
	}
	if d.context == nil {
		codec := astiav.FindDecoder(astiav.CodecIDPng)
		d.context, d.packet, d.frame = astiav.AllocCodecContext(codec), astiav.AllocPacket(), astiav.AllocFrame()
		if err := d.context.Open(codec, nil); err != nil {
			return err
		}
	}
	d.frame.Unref()
	defer d.packet.Unref()
	// Packet.FromData would leave out the padding that decoders read into.
	if err := d.packet.AllocPayload(len(data)); err != nil {
		return err
	}
	copy(payload(d.packet), data)
	d.packet.SetFlags(astiav.NewPacketFlags(astiav.PacketFlagKey)) // or FFmpeg adds the picture to the one before
	if err := d.context.SendPacket(d.packet); err != nil {
		return err
	}
	return d.context.ReceiveFrame(d.frame)
}

func (d *pngDecoder) free() {
	if d.context != nil {
		d.context.Free()
		d.packet.Free()
		d.frame.Free()
		*d = pngDecoder{}
	}
}
