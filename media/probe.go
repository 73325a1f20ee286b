package media

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/asticode/go-astiav"

	"github.com/vernier/vernier/client/api"
)

// prober decodes the whole of a file's main video and audio streams, in a worker.
type prober struct {
	in           *input
	video, audio *decoder
	frame        *astiav.Frame
	times        timeline
	leadMS       float64
	sound        *loudness
	result       api.Probe
}

// probe takes the video's part from a player of the same file that has reached a clean end. The player may be nil.
func probe(path string, limits Limits, report reporter, played *player) (api.Probe, error) {
	in, err := openInput(path, limits)
	if err != nil {
		return api.Probe{}, err
	}
	defer in.close()
	p := &prober{in: in, frame: astiav.AllocFrame(), sound: newLoudness()}
	defer p.free()
	if played != nil && errors.Is(played.stopped, io.EOF) {
		p.times, p.leadMS, p.result.Video, p.result.Notes = played.times, played.display.leadMS, played.first, played.display.notes
	} else if in.video != nil {
		if p.video, err = newDecoder(in, in.video); err != nil {
			return api.Probe{}, err
		}
	}
	if in.audio != nil {
		if p.audio, err = newDecoder(in, in.audio); err != nil {
			return api.Probe{}, err
		}
	}
	for !in.ended {
		packet := in.read()
		report(in)
		if err := cmp.Or(p.decode(p.video, packet, p.sawPicture), p.decode(p.audio, packet, p.heardSound)); err != nil {
			return api.Probe{}, err
		}
	}
	return p.conclude()
}

// decode passes over a packet of another stream; nil is the end of them all.
func (p *prober) decode(d *decoder, packet *astiav.Packet, take func() error) error {
	if d == nil || packet != nil && packet.StreamIndex() != d.stream.Index() {
		return nil
	}
	d.send(packet)
	for d.receive(p.frame) && d.failure == nil {
		if err := take(); err != nil {
			return err
		}
	}
	return d.failure
}

func (p *prober) sawPicture() error {
	p.video.place(p.frame, &p.times)
	if p.result.Video != nil {
		return nil
	}
	shown, err := newDisplay(p.in, p.frame)
	if err != nil {
		return err
	}
	p.result.Video, p.result.Notes, p.leadMS = describeVideo(p.in, shown, p.frame), shown.notes, shown.leadMS
	return nil
}

// describeVideo gives what the first frame tells. Call it before the frame is drawn, which changes its tags.
func describeVideo(in *input, shown *display, first *astiav.Frame) *api.VideoProbe {
	codec, format := in.video.CodecParameters().CodecID(), first.PixelFormat()
	if hasSideAlpha(in.video) { // ffprobe names the stream's own format
		format = in.video.CodecParameters().PixelFormat()
	}
	return &api.VideoProbe{
		Codec: codec.Name(), PixFmt: format.Name(), Width: first.Width(), Height: first.Height(),
		DisplayWidth: shown.size.X, DisplayHeight: shown.size.Y, Rotation: shown.orientation.degrees,
		Alpha: shown.alpha, HDR: shown.hdr,
		Color: api.ColorLayers{Container: in.outerColors.names(), Bitstream: bitstreamColors(codec, first).names()},
	}
}

func (p *prober) heardSound() error { return p.sound.add(p.frame, p.in.audio.TimeBase()) }

func (p *prober) conclude() (api.Probe, error) {
	in, result := p.in, p.result
	if result.Video == nil && (in.video != nil || p.audio.frames == 0) {
		return api.Probe{}, in.unreadable(errors.New("none of it decodes"))
	}
	result.Format, result.Complete = in.container.extension, in.damage == nil
	result.Notes = slices.Concat(result.Notes, in.delayNotes())
	if !result.Complete {
		result.Notes = append(result.Notes, "T"+in.damage.Error()[1:]+".")
	}
	if !in.oneImage() {
		result.DurationMS = thousandths(cmp.Or(in.lengthMS(), max(p.leadMS+p.times.lengthMS(), p.sound.lengthMS)))
	}
	if video := result.Video; video != nil {
		video.Frames, video.VariableRate = p.times.frames, p.times.variable(in.video.TimeBase())
		if !in.oneImage() {
			video.FPS, video.Loops = thousandths(p.times.fps(in.video.AvgFrameRate())), in.loops()
			video.EndMS = thousandths(p.leadMS + p.times.lengthMS())
		}
	}
	if p.audio != nil {
		result.Audio = &api.AudioProbe{
			Codec:    in.audio.CodecParameters().CodecID().Name(),
			Channels: p.audio.context.ChannelLayout().Channels(), SampleRate: p.audio.context.SampleRate(),
		}
		originMS := p.sound.startMS
		if result.Video != nil {
			originMS = p.times.first - p.leadMS
		}
		result.Audio.EndMS = thousandths(p.sound.endMS - originMS)
		if err := p.sound.describe(result.Audio); err != nil {
			return api.Probe{}, err
		}
	}
	if result.Bytes = in.fileBytes; result.DurationMS > 0 {
		result.BitRate = int64(math.Round(8000 * float64(result.Bytes) / result.DurationMS))
	}
	if in.container.demuxer == "mov" && !in.heif() {
		result.Faststart = new(indexComesFirst(in.content))
	}
	return result, nil
}

// loops reports whether an animated image asks to be played more than once.
func (in *input) loops() bool {
	switch in.container.extension {
	case "gif":
		const room = 1 << 16 // comments and profiles may come before the block that says so
		return bytes.Contains(bytesAt(in.content, 0, int(min(in.content.Size(), room))), []byte("\x21\xff\x0bNETSCAPE2.0"))
	case "webp":
		return in.animation.loops
	case "apng":
		control := pngChunk(in.content, "acTL")
		return control != nil && !bytes.Equal(bytesAt(control, 4, 4), []byte{0, 0, 0, 1})
	}
	return false
}

func thousandths(x float64) float64 { return math.Round(x*1000) / 1000 }

func (p *prober) free() {
	p.video.free()
	p.audio.free()
	p.sound.free()
	p.frame.Free()
}
