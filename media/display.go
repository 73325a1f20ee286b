package media

import (
	"fmt"
	"image"
	"math"

	"github.com/asticode/go-astiav"
)

// display shows a video's frames as a player would. The first frame settles the size for all.
type display struct {
	in          *input
	orientation orientation
	stretched   image.Point // the size with square pixels
	size        image.Point // and then turned
	alpha, hdr  bool
	leadMS      float64    // see input.leadMS
	recolor     *recolorer // nil if the levels are shown as stored
	printed     *printed   // nil unless it takes the place of the decoded frame
	notes       []string

	convert  *filter
	converts shape         // what convert was made for
	drawn    *astiav.Frame // what convert gave last; nil before the first
}

func newDisplay(in *input, first *astiav.Frame) (*display, error) {
	d := &display{in: in, orientation: orientationOf(in, first), stretched: image.Pt(first.Width(), first.Height())}
	// Browsers take no notice of an image's pixel aspect.
	isImage := in.still() || in.animatedImage()
	if aspect := in.format.GuessSampleAspectRatio(in.video, first).Float64(); aspect > 0 && !isImage {
		d.stretched.X = max(1, int(math.Round(float64(first.Width())*aspect)))
	}
	d.size = d.stretched
	if d.orientation.transpose {
		d.size = image.Pt(d.size.Y, d.size.X)
	}
	var use colors
	use, d.notes = colorsToUse(in, first)
	d.hdr, d.alpha = use.hdr(), hasAlpha(first)
	if !d.hdr {
		d.followProfile(use, first)
	}
	if d.leadMS = in.leadMS(first); d.leadMS > 0 {
		d.notes = append(d.notes, fmt.Sprintf(
			"The pictures start %.0f ms after the sound. Times count from the start of the sound, and the first frame is shown until then.", d.leadMS))
	}
	if d.orientation.degrees%90 != 0 {
		d.notes = append(d.notes, fmt.Sprintf("The file asks to be turned by %d°; it was turned to the nearest right angle.", d.orientation.degrees))
	}
	return d, in.limits.checkSize(d.size.X, d.size.Y, in.still())
}

// followProfile converts an image. Chromium shows a video's levels as they are stored.
func (d *display) followProfile(tags colors, first *astiav.Frame) {
	if d.printed = printedOf(d.in, first); d.printed != nil {
		d.notes = append(d.notes, convertedNote("ICC profile"))
		return
	}
	convert, notes := profileOf(d.in, tags, first)
	switch {
	case d.in.isImage():
		d.notes = append(d.notes, notes...)
		if convert != nil {
			d.recolor = &recolorer{convert: convert}
		}
	case convert != nil:
		d.notes = append(d.notes, "The video has an ICC profile other than sRGB, which was not applied: its levels are given as stored.")
	}
}

func hasAlpha(frame *astiav.Frame) bool {
	if !hasFlag(frame.PixelFormat(), astiav.PixelFormatDescriptorFlagPal) {
		return hasFlag(frame.PixelFormat(), astiav.PixelFormatDescriptorFlagAlpha)
	}
	for _, argb := range palette(frame) {
		if argb>>24 != 255 {
			return true
		}
	}
	return false
}

// draw makes pix, which is RGBA of the display's size and holds the frame drawn last, hold this one. It returns the boxes that it wrote.
func (d *display) draw(pix []byte, frame *astiav.Frame) ([]image.Rectangle, error) {
	upright, err := d.upright(frame)
	if err != nil {
		return nil, d.cannotConvert(frame, err)
	}
	boxes := []image.Rectangle{{Max: d.size}}
	if d.drawn == nil {
		d.drawn = astiav.AllocFrame()
	} else if alikeInLayout(d.drawn, upright) {
		boxes = changedBoxes(d.drawn, upright)
	}
	d.drawn.Unref()
	if err := d.drawn.Ref(upright); err != nil {
		return nil, d.cannotConvert(frame, err)
	}
	if upright.PixelFormat() == astiav.PixelFormatRgba {
		copyBoxes(pix, func(y int) []byte { return frameRow(upright, y, 4*d.size.X) }, boxes)
	} else {
		yuv420ToRGBA(pix, upright, boxes...)
	}
	if d.recolor != nil {
		d.recolor.apply(pix, d.size.X, boxes)
	}
	return boxes, nil
}

// upright gives the frame at the display's size and orientation. It is good until the next call.
func (d *display) upright(frame *astiav.Frame) (_ *astiav.Frame, err error) {
	use, _ := colorsToUse(d.in, frame)
	// The scaler is told only the matrix and the range, so that it changes no gamut.
	colors{use.space, untagged.primaries, untagged.transfer, use.levels}.tagFrame(frame)
	prepared := astiav.AllocFrame()
	defer prepared.Free()
	if twin, deep := shallowFormats[frame.PixelFormat()]; deep {
		frame, err = prepared, twin.fill(prepared, frame)
	} else if d.printed != nil {
		frame, err = prepared, d.printed.fill(prepared)
	}
	if err != nil {
		return nil, err
	}
	if now := shapeOf(frame); d.convert == nil || now != d.converts { // screen recordings change size as they go
		d.convert.free()
		if d.convert, err = newFilter(d.filters(now), now); err != nil {
			return nil, err
		}
		d.converts = now
	}
	return d.convert.apply(frame)
}

// filters bring a frame to the display's size and orientation, in RGBA or else still in 4:2:0.
func (d *display) filters(from shape) string {
	turns := d.orientation.filters()
	// Mirroring an odd side would part the chroma from its pixels.
	if from.is420() && from.size == d.stretched && (turns == "" || from.size.X%2+from.size.Y%2 == 0) {
		return "format=" + from.format.Name() + turns
	}
	return fmt.Sprintf("scale=%d:%d:%s,format=rgba%s", d.stretched.X, d.stretched.Y, exactScaling, turns)
}

func (d *display) cannotConvert(frame *astiav.Frame, cause error) error {
	if outOfMemory(cause) {
		return errOutOfMemory
	}
	return faultf(ErrUnsupported, "pictures in %s with the matrix %s cannot be turned into RGB; convert the file to BT.709",
		frame.PixelFormat(), frame.ColorSpace())
}

func (d *display) free() {
	if d == nil {
		return
	}
	d.convert.free()
	if d.drawn != nil {
		d.drawn.Free()
	}
}
