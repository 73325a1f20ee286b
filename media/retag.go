package media

import (
	"slices"
	"strconv"
	"strings"

	"github.com/asticode/go-astiav"

	"github.com/vernier/vernier/client/api"
)

// retag copies a film's packets to a new file, in a worker, and rewrites the tags on the way.
func retag(from, to string, asked api.ColorTags, limits Limits, report reporter) error {
	p, err := openPlayer(from, limits)
	if err != nil {
		return err
	}
	codec, extension := p.in.video.CodecParameters().CodecID(), p.in.container.extension
	container, bitstream := p.in.outerColors, bitstreamColors(codec, p.ahead)
	p.close()
	if codec != astiav.CodecIDH264 && codec != astiav.CodecIDHevc || copyMuxers[extension] == "" {
		return faultf(ErrUnsupported, "only H.264 and HEVC in MP4, MOV or Matroska can be retagged, and this is %s in %s; render it to mp4 instead",
			codec.Name(), extension)
	}
	tags, err := tagsToWrite(asked, container, bitstream)
	if err != nil {
		return err
	}
	in, err := openInput(from, limits)
	if err != nil {
		return err
	}
	defer in.close()
	rewriter, err := astiav.AllocBitStreamFilterContext(astiav.FindBitStreamFilterByName(codec.Name() + "_metadata"))
	if err != nil {
		return err
	}
	defer rewriter.Free()
	if err := startRewriter(rewriter, in.video, tags); err != nil {
		return in.unreadable(err)
	}
	out, err := createOutput(to, copyMuxers[extension])
	if err != nil {
		return err
	}
	defer out.free()
	return remux(in, out, videoEdit{
		parameters: func(to *astiav.CodecParameters) error { return setVideo(to, rewriter.OutputCodecParameters(), tags) },
		packet: func(packet *astiav.Packet) error { // these filters give one packet for each that they get
			if err := rewriter.SendPacket(packet); err != nil {
				return err
			}
			return rewriter.ReceivePacket(packet)
		},
	}, report)
}

// tagsToWrite fills what was not asked for from the container, and then from the bitstream.
func tagsToWrite(asked api.ColorTags, container, bitstream colors) (colors, error) {
	if asked == (api.ColorTags{}) && container.or(onlyLimited).names() == onlyLimited.names() {
		return colors{}, faultf(ErrInvalid, "the container has no colour tags to copy; give color with color_space, color_primaries, "+
			"color_transfer and color_range (for most HD video: bt709, bt709, bt709, tv)")
	}
	tags := container.or(bitstream).or(onlyLimited)
	for _, field := range []struct {
		name, asked string
		set         func(code int)
		read        func() string
	}{
		{"color_space", asked.ColorSpace, func(n int) { tags.space = astiav.ColorSpace(n) }, func() string { return tags.names().ColorSpace }},
		{"color_primaries", asked.ColorPrimaries, func(n int) { tags.primaries = astiav.ColorPrimaries(n) }, func() string { return tags.names().ColorPrimaries }},
		{"color_transfer", asked.ColorTransfer, func(n int) { tags.transfer = astiav.ColorTransferCharacteristic(n) },
			func() string { return tags.names().ColorTransfer }},
		{"color_range", asked.ColorRange, func(n int) { tags.levels = astiav.ColorRange(n) }, func() string { return tags.names().ColorRange }},
	} {
		if field.asked == "" {
			if field.read() == api.UnknownTag {
				return colors{}, faultf(ErrInvalid, "the file states no %s to copy; give color.%[1]s (for most HD video, bt709)", field.name)
			}
			continue
		}
		// Code 0 is RGB or reserved, and neither can be given to YCbCr pixels.
		names := make([]string, 32)
		for code := 1; code < len(names); code++ {
			if field.set(code); field.read() != api.UnknownTag {
				names[code] = field.read()
			}
		}
		code := slices.Index(names, field.asked)
		if code < 0 {
			return colors{}, faultf(ErrInvalid, "color.%s is %q; give one of %s", field.name, field.asked, strings.Join(strings.Fields(strings.Join(names, " ")), ", "))
		}
		field.set(code)
	}
	return tags, nil
}

func startRewriter(rewriter *astiav.BitStreamFilterContext, video *astiav.Stream, tags colors) error {
	fullRange := 0
	if tags.levels == astiav.ColorRangeJpeg {
		fullRange = 1
	}
	for name, code := range map[string]int{
		"matrix_coefficients": int(tags.space), "colour_primaries": int(tags.primaries),
		"transfer_characteristics": int(tags.transfer), "video_full_range_flag": fullRange,
	} {
		if err := rewriter.PrivateData().Options().Set(name, strconv.Itoa(code), 0); err != nil {
			return err
		}
	}
	rewriter.SetInputTimeBase(video.TimeBase())
	if err := video.CodecParameters().Copy(rewriter.InputCodecParameters()); err != nil {
		return err
	}
	return rewriter.Initialize()
}
