package media

import (
	"cmp"
	"encoding/binary"

	"github.com/asticode/go-astiav"
)

// Browsers count the delay of an animated image's frame in whole ms, and show a frame of 10 or less for 100.
const shortestDelayMS, stretchedDelayMS = 11, 100

const stretchedNote = "Frames with a delay of 10 ms or less were read as lasting 100 ms, which is how long browsers show them."

func (in *input) animatedImage() bool {
	return in.container.demuxer == "gif" || in.container.demuxer == "apng" || in.animation != nil
}

// retime places the packet of an animated image by the exact delays of those before it. FFmpeg adds up rounded ones, so that
// at 24 fps every frame of an APNG but the first two would come on show just after its time.
func (in *input) retime() {
	const slack = 1e-6 // ticks
	delayMS := in.delayMS()
	if delayMS < shortestDelayMS {
		delayMS, in.stretched = stretchedDelayMS, true
	}
	start := int64(in.delayTicks + slack)
	in.delayTicks += delayMS / millis(1, in.video.TimeBase())
	in.packet.SetPts(start)
	in.packet.SetDts(start)
	in.packet.SetDuration(int64(in.delayTicks+slack) - start)
}

// delayMS is the packet's delay as written.
func (in *input) delayMS() float64 {
	const delayAt, usualParts = 28, 100 // bytes into the fcTL chunk that an APNG's packet begins with; of a second
	data := payload(in.packet)
	if in.container.demuxer != "apng" || len(data) < delayAt+4 || string(data[4:8]) != "fcTL" {
		return millis(in.packet.Duration(), in.video.TimeBase())
	}
	return 1000 * float64(binary.BigEndian.Uint16(data[delayAt:])) / float64(cmp.Or(binary.BigEndian.Uint16(data[delayAt+2:]), usualParts))
}

// delayNotes is for an input that has been read to its end.
func (in *input) delayNotes() []string {
	if in.stretched && in.packets > 1 {
		return []string{stretchedNote}
	}
	return nil
}

// leadMS is how long the sound plays before the first frame is due. A player shows that frame meanwhile.
func (in *input) leadMS(first *astiav.Frame) float64 {
	start, _ := frameTime(first)
	return in.leadBefore(start)
}

// leadBefore is leadMS for a first frame that starts at this time, in the video's time base.
func (in *input) leadBefore(start int64) float64 {
	const primingMS = 50 // of silence, which a sound codec puts first and not every container can mark
	if in.audio == nil || in.audio.StartTime() == astiav.NoPtsValue || start == astiav.NoPtsValue {
		return 0
	}
	lead := millis(start, in.video.TimeBase()) - millis(max(in.audio.StartTime(), 0), in.audio.TimeBase())
	if lead <= primingMS {
		return 0
	}
	return lead
}
