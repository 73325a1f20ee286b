package page

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto/headlessexperimental"

	"github.com/vernier/vernier/server/browser"
)

// frameKind is how far a frame is taken.
type frameKind int

const (
	unseen   frameKind = iota // the page runs and lays out, and nothing is composited
	seen                      // composited
	pictured                  // composited and read back
)

// screen draws a page's frames, one at a time: two at once crash the browser.
type screen struct {
	session    browser.Session
	intervalMS float64
	mu         sync.Mutex
	// unanswered says that the last frame asked for has not come.
	unanswered atomic.Bool
}

// draw draws a frame stamped ticksMS on the renderer's clock, or now if that is 0.
// A pictured frame can come back empty, with no error, while the page has yet to reach the compositor.
func (s *screen) draw(ctx context.Context, ticksMS float64, kind frameKind) (png []byte, damaged bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	params := headlessexperimental.BeginFrameParams{FrameTimeTicks: ticksMS, Interval: s.intervalMS, NoDisplayUpdates: new(kind == unseen)}
	if kind == pictured {
		params.Screenshot = &headlessexperimental.ScreenshotParams{Format: headlessexperimental.ScreenshotParamsFormatPng, OptimizeForSpeed: true}
	}
	s.unanswered.Store(true)
	frame, err := browser.Call(ctx, s.session, headlessexperimental.BeginFrame, params)
	s.unanswered.Store(err != nil)
	return frame.ScreenshotData, frame.HasDamage, err
}
