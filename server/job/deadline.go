package job

import (
	"context"
	"sync"
	"time"

	"github.com/vernier/vernier/client/api"
)

// patience is the default deadline, and the longest that work may then go without progress.
const patience = 30 * time.Second

// deadline ends a context with a Timeout problem.
type deadline struct {
	fixed bool

	mu    sync.Mutex
	at    time.Time
	timer *time.Timer
}

// startDeadline runs for timeoutMS, or if that is 0, for patience and whatever is allowed later.
func startDeadline(timeoutMS int, expire context.CancelCauseFunc) *deadline {
	started, length := time.Now(), patience
	if timeoutMS > 0 {
		length = time.Duration(timeoutMS) * time.Millisecond
	}
	return &deadline{fixed: timeoutMS > 0, at: started.Add(length), timer: time.AfterFunc(length, func() {
		if timeoutMS > 0 {
			expire(api.Problemf(api.Timeout, "the work did not finish within timeout_ms (%d), which can be raised", timeoutMS))
			return
		}
		expire(api.Problemf(api.Timeout, "the work was stopped after %.0f s, its default deadline, which timeout_ms replaces", time.Since(started).Seconds()))
	})}
}

// allow cannot be saved up: a page that hangs late in a long film is stopped as soon as one that hangs at once.
func (d *deadline) allow(more time.Duration) {
	if d.fixed || more <= 0 {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.timer.Stop() {
		left := min(time.Until(d.at), patience) + more
		d.at = time.Now().Add(left)
		d.timer.Reset(left)
	}
}

func (d *deadline) stop() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.timer.Stop()
}
