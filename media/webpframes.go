package media

import (
	"cmp"
	"encoding/binary"
	"errors"
	"image"
	"image/draw"
	"io"

	"github.com/asticode/go-astiav"
)

// webpAnimation plays an animated WebP, which FFmpeg cannot. It hands the decoder each frame as a still, and lays what comes out on a canvas.
type webpAnimation struct {
	size    image.Point
	alpha   bool
	loops   bool
	profile []byte
	frames  []webpFrame

	read, drawn int
	canvas      *image.NRGBA
}

type webpFrame struct {
	box     image.Rectangle
	delayMS int
	flags   byte
	chunks  *io.SectionReader
}

func isAnimatedWebP(head []byte) bool {
	const flagsAt = 20
	return begins(head, "RIFF????WEBPVP8X??????????????") && head[flagsAt]&webpAnimated != 0
}

// listWebPFrames finds the frames of an animated WebP, and decodes none.
func (in *input) listWebPFrames(head []byte) error {
	const frameHeadSize = 16
	a := &webpAnimation{size: image.Pt(threeBytesAt(head[24:], 0)+1, threeBytesAt(head[24:], 1)+1), alpha: head[20]&webpAlpha != 0}
	in.animation, in.container.header = a, nil
	declared := int64(binary.LittleEndian.Uint32(head[4:])) + 8
	in.cut = declared > in.content.Size()
	body := io.NewSectionReader(in.content, webpHeaderSize, min(declared, in.content.Size())-webpHeaderSize)
	for name, content := range riffChunks(body) {
		if _, at, size := content.Outer(); at+size > body.Size() {
			in.cut = true
			break
		}
		switch fields := bytesAt(content, 0, frameHeadSize); {
		case name == "ICCP":
			a.profile = bytesAt(content, 0, int(content.Size()))
		case name == "ANIM":
			a.loops = string(bytesAt(content, 4, 2)) != "\x01\x00"
		case name == "ANMF" && fields != nil:
			corner := image.Pt(2*threeBytesAt(fields, 0), 2*threeBytesAt(fields, 1))
			a.frames = append(a.frames, webpFrame{
				box:     image.Rectangle{Min: corner, Max: corner.Add(image.Pt(threeBytesAt(fields, 2)+1, threeBytesAt(fields, 3)+1))},
				delayMS: threeBytesAt(fields, 4), flags: fields[15], chunks: io.NewSectionReader(content, frameHeadSize, content.Size()-frameHeadSize),
			})
		}
		if err := in.limits.checkFrames(int64(len(a.frames))); err != nil {
			return err
		}
	}
	return in.limits.checkSize(a.size.X, a.size.Y, false)
}

// readFrame makes the next frame a packet that holds a whole still, and lasts its delay in ms.
func (a *webpAnimation) readFrame(packet *astiav.Packet) error {
	if a.read == len(a.frames) {
		return astiav.ErrEof
	}
	frame := a.frames[a.read]
	a.read++
	chunks := bytesAt(frame.chunks, 0, int(frame.chunks.Size()))
	var flags byte
	var profile []byte
	if begins(chunks, "ALPH") {
		flags |= webpAlpha
	}
	if a.profile != nil {
		flags, profile = flags|webpProfile, riffChunk("ICCP", a.profile)
	}
	if err := packet.FromData(webpFile(canvasChunk(flags, frame.box.Size()), profile, chunks)); err != nil {
		return err
	}
	packet.SetDuration(int64(frame.delayMS))
	return nil
}

// compose replaces a decoded frame's pixels with those of the canvas, once the frame is on it.
func (a *webpAnimation) compose(decoded *astiav.Frame) error {
	frame := a.frames[a.drawn]
	if a.canvas == nil {
		a.canvas = image.NewNRGBA(image.Rectangle{Max: a.size})
	} else if last := a.frames[a.drawn-1]; last.flags&webpClearedAfter != 0 { // browsers take no notice of the file's background colour
		draw.Draw(a.canvas, last.box, image.Transparent, image.Point{}, draw.Src)
	}
	a.drawn++
	if !frame.box.In(a.canvas.Rect) || shapeOf(decoded).size != frame.box.Size() {
		return errors.New("a frame does not fit its place")
	}
	convert, err := newFilter("scale=in_color_matrix=bt601:"+exactScaling+",format=rgba", shapeOf(decoded))
	if err != nil {
		return err
	}
	defer convert.free()
	converted, err := convert.apply(decoded)
	if err != nil {
		return err
	}
	part := image.NewNRGBA(frame.box)
	copyRGBA(part.Pix, converted)
	if frame.flags&webpReplaces != 0 || part.Opaque() {
		for y := frame.box.Min.Y; y < frame.box.Max.Y; y++ { // draw.Src would round by way of premultiplied colours
			copy(a.canvas.Pix[a.canvas.PixOffset(frame.box.Min.X, y):][:part.Stride], part.Pix[part.PixOffset(frame.box.Min.X, y):])
		}
	} else {
		draw.Draw(a.canvas, frame.box, part, frame.box.Min, draw.Over)
	}
	return a.fill(decoded)
}

// fill gives a frame the canvas's pixels. Its times and its profile stay.
func (a *webpAnimation) fill(frame *astiav.Frame) error {
	whole := astiav.AllocFrame()
	defer whole.Free()
	if err := cmp.Or(fillFrame(whole, a.canvas), copyProperties(whole, frame)); err != nil {
		return err
	}
	plainRGB.tagFrame(whole)
	if !a.alpha {
		whole.SetPixelFormat(astiav.PixelFormatRgb0)
	}
	frame.Unref()
	return frame.Ref(whole)
}
