package media

import (
	"fmt"

	"github.com/asticode/go-astiav"

	"github.com/vernier/vernier/client/api"
)

// colors are the four tags of one layer. The numbers are those of ITU-T H.273.
type colors struct {
	space     astiav.ColorSpace
	primaries astiav.ColorPrimaries
	transfer  astiav.ColorTransferCharacteristic
	levels    astiav.ColorRange
}

var (
	untagged = colors{astiav.ColorSpaceUnspecified, astiav.ColorPrimariesUnspecified, astiav.ColorTransferCharacteristicUnspecified, astiav.ColorRangeUnspecified}
	bt709    = colors{astiav.ColorSpaceBt709, astiav.ColorPrimariesBt709, astiav.ColorTransferCharacteristicBt709, astiav.ColorRangeMpeg}
	plainRGB = colors{astiav.ColorSpaceRgb, untagged.primaries, untagged.transfer, astiav.ColorRangeJpeg}
	// onlyLimited is what video is taken to be when it says nothing of its range.
	onlyLimited = colors{untagged.space, untagged.primaries, untagged.transfer, astiav.ColorRangeMpeg}
)

func streamColors(p *astiav.CodecParameters) colors {
	return colors{p.ColorSpace(), p.ColorPrimaries(), p.ColorTransferCharacteristic(), p.ColorRange()}
}

func (c colors) tagCodec(codec *astiav.CodecContext) {
	codec.SetColorSpace(c.space)
	codec.SetColorPrimaries(c.primaries)
	codec.SetColorTransferCharacteristic(c.transfer)
	codec.SetColorRange(c.levels)
}

// or takes from fallback each tag that c does not state.
func (c colors) or(fallback colors) colors {
	names := c.names()
	if names.ColorSpace == api.UnknownTag {
		c.space = fallback.space
	}
	if names.ColorPrimaries == api.UnknownTag {
		c.primaries = fallback.primaries
	}
	if names.ColorTransfer == api.UnknownTag {
		c.transfer = fallback.transfer
	}
	if names.ColorRange == api.UnknownTag {
		c.levels = fallback.levels
	}
	return c
}

func (c colors) hdr() bool {
	return c.transfer == astiav.ColorTransferCharacteristicSmpte2084 || c.transfer == astiav.ColorTransferCharacteristicAribStdB67
}

func hasFlag(format astiav.PixelFormat, flag astiav.PixelFormatDescriptorFlag) bool {
	descriptor := format.Descriptor()
	return descriptor != nil && descriptor.Flags().Has(flag)
}

// bitstreamColors returns what a frame states, given a decoder that was not told the container's tags.
func bitstreamColors(codec astiav.CodecID, frame *astiav.Frame) colors {
	stated, format := frameColors(frame), frame.PixelFormat()
	switch {
	case hasFlag(format, astiav.PixelFormatDescriptorFlagRgb), hasFlag(format, astiav.PixelFormatDescriptorFlagPal):
		stated.space, stated.levels = plainRGB.space, plainRGB.levels
	case codec == astiav.CodecIDVp8: // has one matrix and range, which its two decoders report differently
		stated.space, stated.levels = astiav.ColorSpaceBt470Bg, astiav.ColorRangeMpeg
	case codec == astiav.CodecIDHevc && stated == onlyLimited:
		return untagged // the decoder says "tv" for a stream that says nothing
	}
	return stated
}

// colorsToUse settles how a frame is read: by its bitstream, else its container, else as players guess.
// The notes tell of each guess, and of each way in which a video's result is not plain sRGB.
func colorsToUse(in *input, frame *astiav.Frame) (use colors, notes []string) {
	note := func(format string, args ...any) { notes = append(notes, fmt.Sprintf(format, args...)) }
	codec, container := in.video.CodecParameters().CodecID(), in.outerColors
	use = bitstreamColors(codec, frame).or(container)
	// Writers put other matrices in VP8, and can say so only in the container. In AVIF and HEIC it rules by definition.
	if codec == astiav.CodecIDVp8 || in.heif() {
		use = container.or(use)
	}
	if other := container.or(use); sameMatrix(other.space) != sameMatrix(use.space) || other.levels != use.levels {
		note("The container and the bitstream disagree about colour; the file was read by the bitstream's tags (%s, %s).", use.space, use.levels)
	}
	if use.names().ColorSpace == api.UnknownTag {
		guess := "BT.601, which players guess at this size"
		use.space = astiav.ColorSpaceSmpte170M
		if in.isImage() {
			guess = "BT.601, as browsers read an image"
		} else if frame.Width() >= 1280 || frame.Height() > 576 {
			guess, use.space = "BT.709, which players guess at this size", astiav.ColorSpaceBt709
		}
		if !isGrey(frame.PixelFormat()) {
			note("The file is untagged: it states no colour matrix, so it was read as %s.", guess)
		}
	}
	use = use.or(onlyLimited)
	switch names := use.names(); {
	case use.hdr():
		note("The file is HDR (%s). It is not tone mapped, so its levels are not sRGB and cannot be compared with a page's.", names.ColorTransfer)
	case in.isImage(): // see profileOf
	case wideGamut[names.ColorPrimaries]:
		note("The file has wide primaries (%s). Its levels are given in those primaries, not converted to sRGB.", names.ColorPrimaries)
	}
	return use, notes
}

var wideGamut = map[string]bool{"bt2020": true, "smpte428": true, "smpte431": true, "smpte432": true}

// sameMatrix maps the two names of BT.601's matrix to one.
func sameMatrix(space astiav.ColorSpace) astiav.ColorSpace {
	if space == astiav.ColorSpaceBt470Bg {
		return astiav.ColorSpaceSmpte170M
	}
	return space
}
