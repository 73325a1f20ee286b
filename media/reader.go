package media

import (
	"cmp"
	"context"
	"image"
	"slices"
	"syscall"

	"github.com/vernier/vernier/client/api"
)

// Info describes an image or a video as it is displayed.
type Info struct {
	Format        string // the container's usual extension
	Width, Height int
	DurationMS    float64 // 0 for a still
	LeadMS        float64 // of that, how long the sound plays before the pictures begin
	FPS           float64 // on average; 0 for a still
	Alpha         bool    // the pictures can hold transparency
	Still         bool
	Sound         bool     // the file has some
	HDR           bool     // the levels are PQ or HLG, not sRGB; a note says so
	Notes         []string // what had to be guessed, in sentences for the user
}

// Frame is one picture of a file. The caller owns Picture.
type Frame struct {
	Picture *image.NRGBA
	AtMS    float64 // when it comes on show, from the start of the file
	Index   int     // from 0
}

// Reader gives a file's frames in order, as a player would display them. It is not safe for concurrent use.
type Reader struct {
	lease  *lease // nil once closed
	path   string
	info   Info
	canvas []byte // where the worker draws
	// followed says that the frame on the canvas was given by Follow.
	followed bool
}

// Open starts to read an image or a video. The Reader holds a worker until it is closed or ctx ends.
// A file with no pictures is ErrUnsupported.
func (w *Workers) Open(ctx context.Context, path string) (*Reader, error) {
	l, err := w.lease(ctx)
	if err != nil {
		return nil, err
	}
	answer, err := l.ask(request{Op: opOpen, Path: path})
	if err == nil { // the size decides what this process allocates, so the worker's word is not enough
		err = w.limits.checkSize(answer.Info.Width, answer.Info.Height, answer.Info.Still)
	}
	if err != nil {
		l.release()
		return nil, err
	}
	r := &Reader{lease: l, path: path, info: answer.Info}
	if r.canvas, err = mapCanvas(l.canvas, r.info, syscall.PROT_READ); err != nil {
		r.Close()
		return nil, cmp.Or(ctx.Err(), err)
	}
	return r, nil
}

// Info describes the file.
func (r *Reader) Info() Info { return r.info }

// Next returns the frame after the last one returned. The error is io.EOF at a clean end, and
// ErrUnreadable where the file turns out to be cut short or corrupt.
func (r *Reader) Next() (Frame, error) { return r.frame(request{Op: opNext}) }

// At returns the frame on show at a time counted from the start of the file; past the end, that is the last one.
// It goes forward only. A file that is cut short is ErrUnreadable at every time, so that nothing is judged
// on the part that is left.
func (r *Reader) At(ms float64) (Frame, error) { return r.frame(request{Op: opAt, MS: ms}) }

func (r *Reader) frame(move request) (Frame, error) {
	answer, err := r.move(move)
	if err != nil {
		return Frame{}, err
	}
	r.followed = false
	return Frame{Picture: r.pictureOf(slices.Clone(r.canvas)), AtMS: answer.AtMS, Index: answer.Index}, nil
}

// Follow is Next for a caller that keeps no picture. This one is the Reader's own memory: it may only be read, and only
// until the Reader is next moved or closed. Outside the changed boxes, it is the same as the one that Follow gave before.
func (r *Reader) Follow() (_ Frame, changed []image.Rectangle, err error) {
	answer, err := r.move(request{Op: opNext})
	if err != nil {
		return Frame{}, nil, err
	}
	picture := r.pictureOf(r.canvas)
	for _, box := range answer.Changed {
		changed = append(changed, box.Intersect(picture.Rect)) // the worker's word is not enough
	}
	if !r.followed {
		changed, r.followed = []image.Rectangle{picture.Rect}, true
	}
	return Frame{Picture: picture, AtMS: answer.AtMS, Index: answer.Index}, changed, nil
}

func (r *Reader) move(to request) (reply, error) {
	if r.lease == nil {
		return reply{}, errClosed
	}
	return r.lease.ask(to)
}

func (r *Reader) pictureOf(pix []byte) *image.NRGBA {
	return &image.NRGBA{Pix: pix, Stride: 4 * r.info.Width, Rect: image.Rect(0, 0, r.info.Width, r.info.Height)}
}

// Probe is Workers.Probe of this file. Once Next has returned io.EOF, it has only the sound left to decode.
func (r *Reader) Probe() (api.Probe, error) {
	if r.lease == nil {
		return api.Probe{}, errClosed
	}
	answer, err := r.lease.ask(request{Op: opProbe, Path: r.path})
	return answer.Probe, err
}

// Close gives the worker back. It may be called more than once.
func (r *Reader) Close() {
	if r.lease == nil {
		return
	}
	if _, err := r.lease.ask(request{Op: opClose}); err != nil {
		r.lease.kill()
	}
	r.lease.release()
	_ = syscall.Munmap(r.canvas) // fails only if nothing was mapped
	r.lease = nil
}
