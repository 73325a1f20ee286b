package media

import (
	"context"
	"errors"
	"io"
	"os"
	"sync"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/media/pcm"
)

// ErrKilled says that something else ended a worker, as the kernel does when memory is short. The file may be sound.
var ErrKilled = errors.New("the media worker was killed")

var errClosed = errors.New("the media workers or this reader are closed")

// Workers reads untrusted files in a bounded set of processes, so that a decoder that crashes, hangs or
// swells costs one request. Each is this same program, started when first needed and kept for reuse.
// Workers is safe for concurrent use.
type Workers struct {
	limits  Limits
	slots   chan struct{} // holds a token for each lease
	running context.Context
	stop    context.CancelFunc

	mutex  sync.Mutex
	idle   []*process
	leases sync.WaitGroup
}

// NewWorkers allows count processes at once. A Reader holds one until it is closed, and a Probe or a Retag
// while it runs; a call waits for a free one. So that jobs cannot deadlock, count must cover all that they can
// hold together: 3 for each job slot, where a job has two Readers and a Probe.
func NewWorkers(count int, limits Limits) *Workers {
	w := &Workers{limits: limits, slots: make(chan struct{}, max(count, 1))}
	w.running, w.stop = context.WithCancel(context.Background())
	return w
}

// Close kills every worker, busy or not, and waits until they are gone.
func (w *Workers) Close() {
	w.mutex.Lock() // so that no lease begins once the wait has
	w.stop()
	w.mutex.Unlock()
	w.leases.Wait()
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, p := range w.idle {
		p.stop()
	}
	w.idle = nil
}

// Probe decodes all of an image, video or audio file and describes it. A file that decodes only in part
// is no error: its probe is not Complete, and the last note says why.
func (w *Workers) Probe(ctx context.Context, path string) (api.Probe, error) {
	answer, err := w.ask(ctx, request{Op: opProbe, Path: path})
	return answer.Probe, err
}

// Retag copies an H.264 or HEVC film to out, in the same kind of container, with these tags in both layers.
// Nothing is re-encoded, and the sound is kept. A tag left empty is the container's, or else the bitstream's.
// A failure leaves no file at out.
func (w *Workers) Retag(ctx context.Context, in, out string, tags api.ColorTags) error {
	source, err := os.Stat(in)
	if err != nil {
		return withoutPath(err)
	}
	if target, err := os.Stat(out); err == nil && os.SameFile(source, target) {
		return faultf(ErrInvalid, "retagging would overwrite its own input; name another file for the output")
	}
	if _, err = w.ask(ctx, request{Op: opRetag, Path: in, Out: out, Tags: tags}); err != nil {
		_ = os.Remove(out) // there may be none yet
	}
	return err
}

// MakeSeekable copies a film to out if a browser would show a wrong frame, or fail, on seeking in it, and says whether
// it did. The frames and their times stay the same.
func (w *Workers) MakeSeekable(ctx context.Context, in, out string) (copied bool, err error) {
	answer, err := w.ask(ctx, request{Op: opMakeSeekable, Path: in, Out: out})
	return answer.Copied, err
}

// Mix lays cues of a file's sound over the samples in the file at mix, whose length stays. soundMS is where the sound ends, or
// some time after the cues do. It is 0 for a file that has none.
func (w *Workers) Mix(ctx context.Context, path string, cues []pcm.Cue, mix string) (soundMS float64, err error) {
	answer, err := w.ask(ctx, request{Op: opMix, Path: path, Cues: cues, Mix: mix})
	return answer.SoundMS, err
}

// Dub copies a silent MP4, WebM or MOV to out, with the samples in the file at mix as its sound, and gives their peak in dBFS.
// A failure leaves no file at out.
func (w *Workers) Dub(ctx context.Context, film, mix, out string, format Format) (peakDB float64, err error) {
	answer, err := w.ask(ctx, request{Op: opDub, Path: film, Mix: mix, Out: out, Format: format})
	if err != nil {
		_ = os.Remove(out) // there may be none yet
	}
	return answer.PeakDB, err
}

func (w *Workers) ask(ctx context.Context, r request) (reply, error) {
	l, err := w.lease(ctx)
	if err != nil {
		return reply{}, err
	}
	defer l.release()
	return l.ask(r)
}

// lease is the use of one worker until it is released, or its context ends, which kills the worker.
type lease struct {
	*process
	workers *Workers
	ctx     context.Context
	unwatch [2]func() bool
	ended   sync.Once
}

func (w *Workers) lease(ctx context.Context) (*lease, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	select {
	case w.slots <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-w.running.Done():
		return nil, errClosed
	}
	p, err := w.take()
	if err != nil {
		<-w.slots
		return nil, err
	}
	l := &lease{process: p, workers: w, ctx: ctx}
	l.unwatch = [2]func() bool{context.AfterFunc(ctx, l.kill), context.AfterFunc(w.running, l.kill)}
	return l, nil
}

// take returns the worker that was used last, or a new one.
func (w *Workers) take() (p *process, err error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.running.Err() != nil {
		return nil, errClosed
	}
	for p == nil && len(w.idle) > 0 {
		p, w.idle = w.idle[len(w.idle)-1], w.idle[:len(w.idle)-1]
		if !p.alive() {
			p.stop()
			p = nil
		}
	}
	if p == nil {
		if p, err = startProcess(w.limits); err != nil {
			return nil, err
		}
	}
	w.leases.Add(1)
	return p, nil
}

func (l *lease) ask(r request) (reply, error) {
	answer, err := l.exchange(r, watcher(l.ctx))
	switch {
	case err != nil:
		return reply{}, l.lost()
	case answer.EOF:
		return reply{}, io.EOF
	case answer.Fault != nil:
		return reply{}, answer.Fault
	}
	return answer, nil
}

// lost ends the lease of a worker that has stopped answering, and says why it did.
func (l *lease) lost() error {
	l.kill()
	switch {
	case l.ctx.Err() != nil:
		return l.ctx.Err()
	case l.workers.running.Err() != nil:
		return errClosed
	case l.wasKilled():
		killWatcher(l.ctx)()
		return ErrKilled
	}
	return faultf(ErrUnreadable, "the decoder crashed or ran out of memory on this file (%s); export it again, or send a smaller one", l.command.ProcessState)
}

func (l *lease) kill() { l.end(l.stop) }

// release gives the worker back, unless it was killed first.
func (l *lease) release() {
	for _, unwatch := range l.unwatch {
		unwatch()
	}
	l.end(func() {
		l.workers.mutex.Lock()
		defer l.workers.mutex.Unlock()
		l.workers.idle = append(l.workers.idle, l.process)
	})
}

func (l *lease) end(dispose func()) {
	l.ended.Do(func() {
		dispose()
		<-l.workers.slots
		l.workers.leases.Done()
	})
}
