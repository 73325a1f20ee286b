package browser

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"go.uber.org/zap"
)

const (
	launchTimeout = 60 * time.Second
	relaunchPause = 2 * time.Second // after a launch that failed
)

// slot is room for one browser. The old one has always ended before a new one starts.
type slot struct {
	pool     *Pool
	profile  Profile
	browser  atomic.Pointer[Browser] // nil when there is none. Only its memory is looked at by others than its owner.
	broken   bool
	lazy     bool // it launches no browser until a page needs one
	returned chan struct{}
}

type firstLaunch struct {
	version string
	err     error
}

// run is the slot's whole life: make a browser ready, offer it, take it back.
func (s *slot) run(report chan<- firstLaunch) {
	defer s.empty()
	first := firstLaunch{err: s.prepare()}
	if b := s.browser.Load(); b != nil {
		first.version = b.Version
	}
	report <- first
	for s.lend(); s.pool.closing.Err() == nil; s.lend() {
		if err := s.prepare(); err != nil && s.pool.closing.Err() == nil {
			s.pool.config.Log.Error("no browser could be launched", zap.Error(err))
		}
	}
}

// lend offers the slot, and returns when a job has used it or it needs attention. A slot without a browser is
// offered too, so that jobs learn why instead of queueing for ever.
func (s *slot) lend() {
	var gone <-chan struct{}
	var retry <-chan time.Time
	if b := s.browser.Load(); b != nil {
		gone = b.Gone()
	} else if s.broken {
		retry = time.After(relaunchPause)
	}
	s.pool.offer(s)
	select {
	case <-s.returned:
		return
	case <-gone:
	case <-retry:
	case <-s.pool.closing.Done():
	}
	if !remove(s.pool, &s.pool.idle, s) {
		<-s.returned
	}
}

// prepare leaves the slot with a sound, warm browser, or with none and the reason.
func (s *slot) prepare() (err error) {
	config := s.pool.config
	switch b := s.browser.Load(); {
	case b == nil || b.examine() != "":
	case config.RecycleJobs > 0 && b.jobs >= config.RecycleJobs:
		b.end(Worn)
	case config.RecycleBytes > 0 && b.memoryBytes() > config.RecycleBytes:
		b.end(Swollen)
	}
	if s.dropEnded(); s.browser.Load() == nil && !s.lazy {
		err = s.launch(s.pool.closing)
	}
	if b := s.browser.Load(); b != nil {
		if s.pool.Load().Queued > 0 {
			config.Warm = nil
		}
		b.makeSpare(s.pool.closing, config.Warm)
	}
	s.setBroken(err != nil)
	return err
}

func (s *slot) launch(ctx context.Context) error {
	config := s.pool.config
	ctx, cancel := context.WithTimeoutCause(ctx, launchTimeout, fmt.Errorf("no answer within %v", launchTimeout))
	defer cancel()
	footing, err := footingIn(config.Folder)
	if err != nil {
		return err
	}
	b, err := launch(ctx, config.Config, s.profile)
	if err != nil {
		return err
	}
	b.footing = footing
	if err := s.prove(ctx, b); err != nil {
		b.Close()
		return launchFailure(config.Config, err, b.stderr.String())
	}
	s.browser.Store(b)
	return nil
}

func (s *slot) prove(ctx context.Context, b *Browser) error {
	if config := s.pool.config; config.Prove != nil {
		if err := config.Prove(ctx, b); err != nil {
			return err
		}
		b.noteVitals() // only now, since a browser may try several ways to draw before its first frame
		if err := b.proveRenderer(ctx, config.Config); err != nil {
			return err
		}
	}
	return s.pool.keepToOneRenderer(b)
}

// dropEnded clears away a browser that has been ended, and counts it.
func (s *slot) dropEnded() {
	b := s.browser.Load()
	if b == nil || b.ended() == "" {
		return
	}
	s.pool.config.Log.Info("replacing a browser", zap.String("why", string(b.ended())), zap.Int("jobs", b.jobs))
	s.empty()
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	s.pool.replaced[b.ended()]++
}

func (s *slot) empty() {
	if b := s.browser.Swap(nil); b != nil {
		b.Close()
	}
}

func (s *slot) setBroken(broken bool) {
	switch {
	case broken && !s.broken:
		s.pool.count(&s.pool.broken, 1)
	case !broken && s.broken:
		s.pool.count(&s.pool.broken, -1)
	}
	s.broken = broken
}
