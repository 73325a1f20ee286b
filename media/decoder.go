package media

import (
	"runtime"
	"strconv"

	"github.com/asticode/go-astiav"
)

// maxDecoderThreads bounds memory, since each thread holds frames of its own.
const maxDecoderThreads = 4

// decoder turns one stream's packets into frames, and tells the input of any damage that it meets.
type decoder struct {
	in      *input
	stream  *astiav.Stream
	context *astiav.CodecContext
	failure error // what makes it pointless to go on
	frames  int
}

func newDecoder(in *input, stream *astiav.Stream) (*decoder, error) {
	id := stream.CodecParameters().CodecID()
	codec := astiav.FindDecoder(id)
	if hasSideAlpha(stream) { // FFmpeg's own VP8 and VP9 decoders ignore it
		codec = astiav.FindDecoderByName(map[astiav.CodecID]string{astiav.CodecIDVp8: "libvpx", astiav.CodecIDVp9: "libvpx-vp9"}[id])
	}
	if codec == nil {
		return nil, faultf(ErrUnsupported, "there is no decoder for the file's %s codec (%s); convert it to a common one, such as H.264 or AAC",
			stream.CodecParameters().MediaType(), id.Name())
	}
	d := &decoder{in: in, stream: stream, context: astiav.AllocCodecContext(codec)}
	err := d.context.FromCodecParameters(stream.CodecParameters())
	if err == nil {
		untagged.tagCodec(d.context) // so that frames carry the bitstream's tags alone
		err = d.options().use(func(o *astiav.Dictionary) error { return d.context.Open(codec, o) })
	}
	if err != nil {
		d.free()
		return nil, in.unreadable(err)
	}
	return d, nil
}

func hasSideAlpha(stream *astiav.Stream) bool {
	id := stream.CodecParameters().CodecID()
	return (id == astiav.CodecIDVp8 || id == astiav.CodecIDVp9) && lookUp(stream.Metadata(), "alpha_mode") == "1"
}

func (d *decoder) options() options {
	o := options{"pkt_timebase": d.stream.TimeBase().String()}
	if !d.in.still() && d.in.animation == nil { // an animation's frames differ in size, and are drawn as they come
		o["threads"] = strconv.Itoa(min(runtime.NumCPU()+1, maxDecoderThreads))
	}
	if limit := d.in.limits.MaxPixels; limit > 0 {
		// For a stream that is larger than its container admits. Decoders count their padding too.
		o["max_pixels"] = strconv.Itoa(min(2*limit+1<<16, 1<<31-1))
	}
	switch d.stream.CodecParameters().CodecID() {
	case astiav.CodecIDHevc, astiav.CodecIDMjpeg, astiav.CodecIDPng, astiav.CodecIDApng, astiav.CodecIDFlac:
		o["err_detect"] = "crccheck+explode" // these pass over damage without marking the frame
	}
	return o
}

// send takes a packet of this stream, or nil at the end. Call receive until it is false before the next.
func (d *decoder) send(packet *astiav.Packet) {
	if packet != nil && packet.Size() == 0 { // a repeated frame, which the decoder would take for the end
		return
	}
	if err := d.context.SendPacket(packet); err != nil && !drained(err) {
		d.failed(err)
	}
}

// receive reports whether it put another frame in frame.
func (d *decoder) receive(frame *astiav.Frame) bool {
	const maxErrors = 64 // more than there can be packets under way
	for range maxErrors {
		err := d.context.ReceiveFrame(frame)
		if drained(err) {
			break
		}
		if err == nil && d.in.animation != nil {
			err = d.in.animation.compose(frame)
		}
		if err != nil {
			d.failed(err)
			continue
		}
		d.frames++
		if concealed(frame) {
			d.in.damaged("%s frame %d decodes only in part", d.context.MediaType(), d.frames)
		}
		if d.context.MediaType() == astiav.MediaTypeVideo && d.failure == nil {
			if d.failure = d.in.limits.checkSize(frame.Width(), frame.Height(), d.in.still()); d.failure == nil {
				d.failure = d.in.limits.checkFrames(int64(d.frames))
			}
		}
		return true
	}
	return false
}

func (d *decoder) failed(err error) {
	switch {
	case outOfMemory(err):
		d.failure = errOutOfMemory
	case d.in.container.demuxer != "mp3": // where tags and padding lie among the frames, and players skip them
		d.in.damaged("%s frame %d does not decode", d.context.MediaType(), d.frames+1)
	}
}

// place adds a decoded frame to a timeline, and returns its time in ms from the first.
func (d *decoder) place(frame *astiav.Frame, t *timeline) float64 {
	start, length := frameTime(frame)
	startMS := t.end
	if start != astiav.NoPtsValue {
		startMS = millis(start, d.stream.TimeBase())
	}
	if t.frames > 0 {
		startMS = max(startMS, t.last)
	}
	t.add(startMS, millis(length, d.stream.TimeBase()))
	return startMS - t.first
}

func (d *decoder) free() {
	if d != nil {
		d.context.Free()
	}
}
