package media

import (
	"errors"
	"io"
	"slices"

	"github.com/asticode/go-astiav"

	"github.com/vernier/vernier/client/api"
)

// player steps through a video's frames in a worker. It keeps one frame ahead, since only the next frame's
// time says how long this one is on show.
type player struct {
	in      *input
	decoder *decoder
	display *display
	first   *api.VideoProbe // what the first frame tells
	times   timeline
	flushed bool

	shown, ahead     *astiav.Frame
	shownMS, aheadMS float64
	index            int   // of shown; -1 before the first
	waiting          bool  // ahead holds a frame
	stopped          error // why there will be no more: io.EOF, or a fault
}

func openPlayer(path string, limits Limits) (*player, error) {
	in, err := openInput(path, limits)
	if err != nil {
		return nil, err
	}
	p := &player{in: in, shown: astiav.AllocFrame(), ahead: astiav.AllocFrame(), index: -1}
	if err := p.start(); err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func (p *player) start() (err error) {
	if p.in.video == nil {
		return faultf(ErrUnsupported, "the file is sound only and has no pictures; probe it, or run the media check on it")
	}
	if p.decoder, err = newDecoder(p.in, p.in.video); err != nil {
		return err
	}
	if err := p.lookAhead(); errors.Is(err, io.EOF) {
		return p.in.unreadable(errors.New("no picture decodes"))
	} else if err != nil {
		return err
	}
	if p.display, err = newDisplay(p.in, p.ahead); err != nil {
		return err
	}
	p.first = describeVideo(p.in, p.display, p.ahead)
	return nil
}

// lookAhead decodes the frame after the one on show, if that is still to do.
func (p *player) lookAhead() error {
	for !p.waiting && p.stopped == nil {
		received := p.decoder.receive(p.ahead)
		switch {
		case p.decoder.failure != nil:
			p.stopped = p.decoder.failure
		case p.in.damage != nil:
			p.stopped = p.in.damage
		case received:
			p.aheadMS, p.waiting = p.decoder.place(p.ahead, &p.times), true
			if p.display != nil { // the first frame is on show from 0
				p.aheadMS += p.display.leadMS
			}
		case p.flushed:
			p.stopped = io.EOF
		default:
			p.feed()
		}
	}
	return p.stopped
}

func (p *player) feed() {
	packet := p.in.read()
	if p.flushed = packet == nil; p.flushed || packet.StreamIndex() == p.in.video.Index() {
		p.decoder.send(packet)
	}
}

// next puts the next frame on show.
func (p *player) next() error {
	if err := p.lookAhead(); err != nil {
		return err
	}
	p.shown, p.ahead, p.shownMS, p.waiting = p.ahead, p.shown, p.aheadMS, false
	p.index++
	return nil
}

// seek puts on show the frame for a time in ms.
func (p *player) seek(ms float64) error {
	// Matroska rounds times to whole ms, so a frame due at 66.7 ms is stored at 67.
	due := ms + min(millis(1, p.in.video.TimeBase()), 1)/2
	if !(due >= p.shownMS) {
		return faultf(ErrInvalid, "the time %g ms is before the frame on show, at %g ms; ask for times in rising order, from 0", ms, p.shownMS)
	}
	if p.in.cut {
		p.in.damaged("part of what it declares is missing")
		return p.in.damage
	}
	for {
		switch err := p.lookAhead(); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case p.index >= 0 && p.aheadMS > due:
			return nil
		}
		if err := p.next(); err != nil {
			return err
		}
	}
}

// info describes the file. Where the header gives no length, it reads all the packets once more to find it.
func (p *player) info(path string) (Info, error) {
	info := Info{
		Format: p.in.container.extension, Width: p.display.size.X, Height: p.display.size.Y,
		Alpha: p.display.alpha, HDR: p.display.hdr, LeadMS: p.display.leadMS, Notes: p.display.notes, Sound: p.in.audio != nil,
	}
	video := p.in.video
	if info.Still = p.in.oneImage(); info.Still {
		return info, nil
	}
	if p.in.container.demuxer == "mov" && video.Duration() > 0 && video.AvgFrameRate().Float64() > 0 {
		info.DurationMS, info.FPS = info.LeadMS+millis(video.Duration(), video.TimeBase()), video.AvgFrameRate().Float64()
		return info, nil
	}
	again, err := openInput(path, p.in.limits)
	if err != nil {
		return Info{}, err
	}
	defer again.close()
	var times timeline
	for packet := again.read(); packet != nil; packet = again.read() {
		if packet.StreamIndex() == video.Index() {
			start := times.end
			if packet.Pts() != astiav.NoPtsValue {
				start = millis(packet.Pts(), video.TimeBase())
			}
			times.add(start, millis(packet.Duration(), video.TimeBase()))
		}
	}
	p.in.cut = p.in.cut || again.damage != nil
	info.DurationMS, info.FPS = info.LeadMS+times.lengthMS(), times.fps(video.AvgFrameRate())
	info.Notes = slices.Concat(info.Notes, again.delayNotes())
	return info, p.in.limits.checkFrames(int64(times.frames))
}

// oneImage reports whether the file is a picture with no time to it.
func (in *input) oneImage() bool {
	if in.animation != nil {
		return len(in.animation.frames) == 1 && !in.cut
	}
	return in.still() || (in.heif() || in.container.extension == "gif") && in.video != nil && in.video.NbFrames() == 1
}

func (p *player) close() {
	p.display.free()
	p.decoder.free()
	p.shown.Free()
	p.ahead.Free()
	p.in.close()
}
