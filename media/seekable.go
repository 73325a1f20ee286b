package media

import (
	"encoding/binary"

	"github.com/asticode/go-astiav"
)

// makeSeekable copies a film, in a worker, if a browser would seek in it wrongly. It says whether it did.
//
// A browser that plays a film decodes it from the start. One that seeks goes back to a keyframe, and that fails in two
// ways. An MP4 with B-frames and no edit list, as most fragmented ones are, is searched by decoding time, which finds a
// keyframe that shows too late; the copy has an edit list. And its H.264 decoder fails unless it starts at an IDR
// picture; in the copy the keyframes of open GOPs are not marked as such.
func makeSeekable(from, to string, limits Limits, report reporter) (copied bool, err error) {
	faults, err := findSeekFaults(from, limits)
	if err != nil || (!faults.overshoots && len(faults.openKeyframes) == 0) {
		return false, err
	}
	in, err := openInput(from, limits)
	if err != nil {
		return false, err
	}
	defer in.close()
	out, err := createOutput(to, copyMuxers[in.container.extension])
	if err != nil {
		return false, err
	}
	defer out.free()
	return true, remux(in, out, videoEdit{packet: func(packet *astiav.Packet) error {
		if faults.openKeyframes[packet.Pts()] {
			packet.SetFlags(packet.Flags().Del(astiav.PacketFlagKey))
		}
		return nil
	}}, report)
}

type seekFaults struct {
	// overshoots says that a seek to just before a keyframe finds that keyframe.
	overshoots bool
	// openKeyframes are those after the first that are not IDR pictures, by presentation time.
	openKeyframes map[int64]bool
}

func findSeekFaults(path string, limits Limits) (faults seekFaults, err error) {
	in, err := openInput(path, limits)
	if err != nil {
		return faults, err
	}
	defer in.close()
	if in.video == nil || in.video.CodecParameters().CodecID() != astiav.CodecIDH264 || copyMuxers[in.container.extension] == "" {
		return faults, nil
	}
	faults.openKeyframes = map[int64]bool{}
	var keyframes []int64
	for packet := in.readVideo(); packet != nil; packet = in.readVideo() {
		switch {
		case !packet.Flags().Has(astiav.PacketFlagKey):
		case len(keyframes) == 0 || holdsIDR(payload(packet)):
			keyframes = append(keyframes, packet.Pts())
		default:
			faults.openKeyframes[packet.Pts()] = true
		}
	}
	if len(keyframes) < 2 {
		return faults, nil
	}
	target := keyframes[1] - 1
	if err := in.format.SeekFrame(in.video.Index(), target, astiav.NewSeekFlags(astiav.SeekFlagBackward)); err != nil {
		return faults, in.unreadable(err)
	}
	found := in.readVideo()
	faults.overshoots = found != nil && found.Pts() > target
	return faults, nil
}

// holdsIDR looks through an H.264 sample, in which each unit follows its length in four bytes.
func holdsIDR(sample []byte) bool {
	const lengthBytes, typeBits, idr = 4, 0x1f, 5
	for at := 0; at+lengthBytes < len(sample); at += lengthBytes + int(binary.BigEndian.Uint32(sample[at:])) {
		if sample[at+lengthBytes]&typeBits == idr {
			return true
		}
	}
	return false
}

// readVideo gives the main video's next packet, or nil at the end.
func (in *input) readVideo() *astiav.Packet {
	for {
		in.packet.Unref()
		if in.format.ReadFrame(in.packet) != nil {
			return nil
		}
		if in.packet.StreamIndex() == in.video.Index() {
			return in.packet
		}
	}
}
