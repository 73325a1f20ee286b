package media

import (
	"image"
	"io"

	"github.com/asticode/go-astiav"

	"github.com/vernier/vernier/measure"
)

const (
	usualWebPQuality = 92
	losslessQuality  = 100
	maxWebPSide      = 16383
)

// EncodeStill writes a picture as PNG, JPEG or WebP. Quality runs from 1 to 100, where WebP is lossless,
// and 0 asks for the default. JPEG has no alpha, so the picture is laid over white.
func EncodeStill(w io.Writer, p *image.NRGBA, format Format, quality int) error {
	if err := checkQuality(quality); err != nil {
		return err
	}
	if p.Rect.Empty() {
		return faultf(ErrInvalid, "the picture is empty; give it a width and a height of 1 px or more")
	}
	switch format {
	case PNG:
		return encodeOne(w, p, pngRecipe(!measure.Opaque(p)))
	case JPEG:
		// With chroma at full size, coloured text and edges stay clean.
		jfif := colors{astiav.ColorSpaceSmpte170M, untagged.primaries, untagged.transfer, astiav.ColorRangeJpeg}
		return encodeOne(w, flattened(p), recipe{"mjpeg", astiav.PixelFormatYuv444P, jfif, options{
			"flags": "+qscale", "qmin": "1", "global_quality": onScale(quality, 31*quantiserStep, 2*quantiserStep, quantiserStep),
		}})
	case WebP:
		if max(p.Rect.Dx(), p.Rect.Dy()) > maxWebPSide {
			return faultf(ErrInvalid, "WebP holds %d px a side at most; make the picture smaller, or ask for png", maxWebPSide)
		}
		settings := options{"quality": onScale(quality, 1, usualWebPQuality, 100), "compression_level": "2"}
		if quality == losslessQuality {
			settings["lossless"], settings["quality"] = "1", "25" // there, quality means effort
		}
		return encodeOne(w, p, recipe{"libwebp", astiav.PixelFormatBgra, plainRGB, settings})
	}
	return faultf(ErrInvalid, "%q is not a format for a still; ask for png, jpeg or webp", format)
}

// pngRecipe favours speed over size.
func pngRecipe(alpha bool) recipe {
	r := recipe{"png", astiav.PixelFormatRgb24, plainRGB, options{"compression_level": "2", "pred": "up"}}
	if alpha {
		r.format = astiav.PixelFormatRgba
	}
	return r
}

// encodeOne is for codecs whose one packet is the whole file.
func encodeOne(w io.Writer, p *image.NRGBA, r recipe) error {
	e, err := newEncoder(r, p.Rect.Size(), astiav.NewRational(1, 1))
	if err != nil {
		return err
	}
	defer e.free()
	frame := astiav.AllocFrame()
	defer frame.Free()
	if err := fillFrame(frame, p); err != nil {
		return err
	}
	write := func(packet *astiav.Packet) error {
		_, err := w.Write(packet.Data())
		return err
	}
	if err := e.encode(frame, 0, write); err != nil {
		return err
	}
	return e.encode(nil, 0, write)
}
