package media

import "github.com/asticode/go-astiav"

// copyMuxers holds, by extension, the containers that a film can be copied within. They have colour tags of their own.
var copyMuxers = map[string]string{"mp4": "mp4", "mov": "mov", "mkv": "matroska", "webm": "matroska"}

// videoEdit is what a copy changes in the main video.
type videoEdit struct {
	parameters func(*astiav.CodecParameters) error // may be nil
	packet     func(*astiav.Packet) error
}

// remux copies pictures, sound and subtitles from in to out.
func remux(in *input, out *output, edit videoEdit, report reporter) error {
	streams := in.format.Streams()
	copies := map[int]*astiav.Stream{}
	for _, stream := range streams {
		switch stream.CodecParameters().MediaType() {
		case astiav.MediaTypeVideo, astiav.MediaTypeAudio, astiav.MediaTypeSubtitle:
			twin, err := copyStream(out, stream)
			if err != nil {
				return err
			}
			copies[stream.Index()] = twin
		}
	}
	if edit.parameters != nil {
		if err := edit.parameters(copies[in.video.Index()].CodecParameters()); err != nil {
			return err
		}
	}
	// A muxer refuses two pixel aspects. The container's is the one that players obey.
	if aspect := in.video.SampleAspectRatio(); aspect.Num() > 0 {
		copies[in.video.Index()].CodecParameters().SetSampleAspectRatio(aspect)
	}
	if err := copyMetadata(in.format.Metadata(), out.format.SetMetadata); err != nil {
		return err
	}
	if err := out.start(); err != nil {
		return faultf(ErrUnsupported, "the file's streams cannot be written back to %s (%v); render it to mp4 instead", in.container.extension, err)
	}
	for packet := in.read(); packet != nil && in.damage == nil; packet = in.read() {
		report(in)
		index := packet.StreamIndex()
		if index == in.video.Index() {
			if err := edit.packet(packet); err != nil {
				return in.unreadable(err)
			}
		}
		if twin := copies[index]; twin != nil {
			if err := out.write(packet, streams[index].TimeBase(), twin); err != nil {
				return err
			}
		}
	}
	if in.damage != nil {
		return in.damage
	}
	return out.finish()
}

func copyStream(out *output, stream *astiav.Stream) (*astiav.Stream, error) {
	twin := out.format.NewStream(nil)
	twin.SetTimeBase(stream.TimeBase())
	twin.SetAvgFrameRate(stream.AvgFrameRate())
	twin.SetSampleAspectRatio(stream.SampleAspectRatio())
	twin.SetDispositionFlags(stream.DispositionFlags())
	if err := stream.CodecParameters().Copy(twin.CodecParameters()); err != nil {
		return nil, err
	}
	return twin, copyMetadata(stream.Metadata(), twin.SetMetadata)
}

// setVideo goes by way of a codec context, since the parameters have no setters for the tags.
func setVideo(to, from *astiav.CodecParameters, tags colors) error {
	context := astiav.AllocCodecContext(nil)
	defer context.Free()
	if err := context.FromCodecParameters(from); err != nil {
		return err
	}
	tags.tagCodec(context)
	return context.ToCodecParameters(to)
}

// copyMetadata gives set a copy to own.
func copyMetadata(metadata *astiav.Dictionary, set func(*astiav.Dictionary)) error {
	if metadata == nil {
		return nil
	}
	twin := astiav.NewDictionary()
	err := metadata.Copy(twin, 0)
	set(twin)
	return err
}
