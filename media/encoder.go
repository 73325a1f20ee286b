package media

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"strconv"

	"github.com/asticode/go-astiav"

	"github.com/vernier/vernier/measure"
)

// Format is a kind of file that Vernier writes.
type Format string

// The formats of stills, then of films. WebP is both.
const (
	PNG  Format = "png"
	JPEG Format = "jpeg"
	WebP Format = "webp"
	MP4  Format = "mp4"
	WebM Format = "webm"
	MOV  Format = "mov"
	GIF  Format = "gif"
	APNG Format = "apng"
)

// recipe says how pictures are coded.
type recipe struct {
	codec   string
	format  astiav.PixelFormat
	colors  colors
	options options
}

// encoder turns frames into packets by a recipe.
type encoder struct {
	recipe  recipe
	context *astiav.CodecContext
	packet  *astiav.Packet
	planes  *astiav.Frame // the frame in 4:2:0, if that is the recipe's format
	convert *filter       // to any other format; made at the first frame that needs it
}

func newEncoder(r recipe, size image.Point, rate astiav.Rational) (*encoder, error) {
	codec := astiav.FindEncoderByName(r.codec)
	if codec == nil {
		return nil, faultf(ErrUnsupported, "this FFmpeg has no %s encoder; choose another format, or install a build that has it", r.codec)
	}
	e := &encoder{recipe: r, context: astiav.AllocCodecContext(codec), packet: astiav.AllocPacket(), planes: astiav.AllocFrame()}
	e.context.SetWidth(size.X)
	e.context.SetHeight(size.Y)
	e.context.SetPixelFormat(r.format)
	e.context.SetTimeBase(rate.Invert())
	e.context.SetFramerate(rate)
	e.context.SetSampleAspectRatio(astiav.NewRational(1, 1))
	r.colors.tagCodec(e.context)
	if err := r.options.use(func(d *astiav.Dictionary) error { return e.context.Open(codec, d) }); err != nil {
		e.free()
		return nil, fmt.Errorf("starting the %s encoder at %d×%d: %w", r.codec, size.X, size.Y, err)
	}
	return e, nil
}

// encode codes the frame with this index, or for nil all that is still held, and hands on the packets.
func (e *encoder) encode(frame *astiav.Frame, index int64, take func(*astiav.Packet) error) (err error) {
	if frame != nil {
		if frame, err = e.converted(frame); err != nil {
			return err
		}
		frame.SetPts(index)
		copyQuality(frame, e.context)
	}
	return encodeFrame(e.context, frame, e.packet, take)
}

// encodeFrame hands on the packets that a frame, or nil at the end, makes ready. Each is put in packet.
func encodeFrame(context *astiav.CodecContext, frame *astiav.Frame, packet *astiav.Packet, take func(*astiav.Packet) error) error {
	for err := context.SendFrame(frame); ; {
		if err == nil {
			if err = context.ReceivePacket(packet); drained(err) {
				return nil
			}
		}
		if err != nil {
			return fmt.Errorf("encoding as %s: %w", context.CodecID().Name(), err)
		}
		if err := take(packet); err != nil {
			return err
		}
	}
}

func (e *encoder) converted(frame *astiav.Frame) (_ *astiav.Frame, err error) {
	r := e.recipe
	if frame.PixelFormat() == r.format {
		return frame, nil
	}
	if want := (shape{shapeOf(frame).size, r.format, r.colors}); want.is420() {
		if err := want.prepare(e.planes); err != nil {
			return nil, err
		}
		rgbaToYUV420(e.planes, frame)
		return e.planes, nil
	}
	if e.convert == nil {
		description := "format=" + r.format.Name()
		if r.colors != plainRGB { // unless told, the scaler uses BT.601 whatever the tags will say
			description = fmt.Sprintf("scale=out_color_matrix=%s:out_range=%s:%s,%s", r.colors.space, r.colors.levels, exactScaling, description)
		}
		if e.convert, err = newFilter(description, shapeOf(frame)); err != nil {
			return nil, err
		}
	}
	if frame, err = e.convert.apply(frame); err != nil {
		return nil, err
	}
	r.colors.tagFrame(frame)
	return frame, nil
}

func (e *encoder) free() {
	if e != nil {
		e.convert.free()
		e.context.Free()
		e.packet.Free()
		e.planes.Free()
	}
}

func checkQuality(quality int) error {
	if quality < 0 || quality > 100 {
		return faultf(ErrInvalid, "quality is %d; give 1 to 100, or leave it out", quality)
	}
	return nil
}

// quantiserStep is one step of the quantiser, in the units of FFmpeg's global_quality.
const quantiserStep = 118

// onScale puts a quality of 1 to 100 on a codec's own scale; 0 gives the usual value.
func onScale(quality, worst, usual, best int) string {
	if quality == 0 {
		return strconv.Itoa(usual)
	}
	return strconv.Itoa(worst + int(math.Round(float64((best-worst)*(quality-1))/99)))
}

// flattened lays a picture over white, as a browser would, for a file that has no alpha.
func flattened(p *image.NRGBA) *image.NRGBA {
	if measure.Opaque(p) {
		return p
	}
	return measure.Over(p, color.NRGBA{R: 255, G: 255, B: 255, A: 255})
}
