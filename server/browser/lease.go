package browser

import (
	"context"
	"sync/atomic"
	"time"
)

const (
	watchEvery = 250 * time.Millisecond
	// ownBytes is allowed to a browser on top of its page's cap and of what it may hold between jobs.
	ownBytes = 256 << 20
)

// Lease is one job's hold on a slot. Only Abort and Watch may be called from a second goroutine.
type Lease struct {
	// SecureOrigin, if set, is an http origin that must count as secure in the next browser that is asked for.
	SecureOrigin string

	slot *slot
	// stilled are the other slots, held only so that nothing runs in them.
	stilled []*slot
	// timed says that the job measures real time, and asBefore undoes what was done to its browser for that.
	timed    bool
	asBefore func()
	lent     atomic.Pointer[Browser]
}

// Browser gives the slot's browser, relaunched first if it is unsound or has another profile.
// No page may be open in it. One that died after it was lent is ErrGone until Lost has been asked.
func (l *Lease) Browser(ctx context.Context, compositor string) (*Browser, error) {
	s := l.slot
	s.profile = Profile{Compositor: compositor, SecureOrigin: l.SecureOrigin}
	if b := s.browser.Load(); b != nil {
		if why := b.examine(); b == l.lent.Load() && (why == Died || why == Swollen) {
			return nil, ErrGone
		}
		if b.Profile != s.profile {
			b.end(Reprofile)
		}
	}
	if s.dropEnded(); s.browser.Load() == nil {
		l.lent.Store(nil)
		if err := s.launch(ctx); err != nil {
			return nil, err
		}
	}
	b := s.browser.Load()
	if l.lent.Swap(b) != b {
		b.jobs++
		if l.timed {
			l.asBefore = b.wakePromptly()
		}
	}
	return b, nil
}

// Watch ends the lent browser if it loses a vital process, or swells past what a capped page can account for:
// WebGL buffers and blobs lie outside the page's own process. It returns when ctx ends.
func (l *Lease) Watch(ctx context.Context) {
	config := l.slot.pool.config
	ticker := time.NewTicker(watchEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		switch b := l.lent.Load(); {
		case b == nil:
		case b.lostAVital():
			b.end(Died)
		case config.PageBytes > 0 && b.memoryBytes()-config.PageBytes > config.RecycleBytes+ownBytes:
			b.end(Swollen)
		}
	}
}

// Lost says why the lent browser is no more, or "" if it is sound or none was lent. No page may be open in it.
func (l *Lease) Lost() Why {
	switch b := l.lent.Swap(nil); {
	case b == nil:
		return ""
	case b.disposal.Load() != nil && !b.lostAVital(): // it answered as its last page closed, and its slot examines it next
		return b.ended()
	default:
		return b.examine()
	}
}

// Abort kills the browser that this lease was given, if any, which ends every call to it.
// The slot launches another.
func (l *Lease) Abort() {
	if b := l.lent.Load(); b != nil {
		b.end(CutShort)
	}
}

// Release gives the slot back without waiting for it to be made ready. It may be called once.
func (l *Lease) Release() {
	if l.asBefore != nil {
		l.asBefore()
	}
	l.lent.Store(nil)
	p, slots := l.slot.pool, append(l.stilled, l.slot)
	p.mu.Lock()
	p.running--
	p.leased -= len(slots)
	p.mu.Unlock()
	for _, s := range slots {
		s.returned <- struct{}{}
	}
}
