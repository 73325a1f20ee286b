package page

import (
	"context"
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

const microsecondMS = 0.001

// screen draws a page's frames, one at a time: two at once crash the browser.
type screen struct {
	session    browser.Session
	intervalMS float64
	// turn holds a token while someone draws. It is not a mutex, so that a deadline ends the wait for it.
	turn        chan struct{}
	lastTicksMS float64
	// unanswered says that the last frame asked for has not come.
	unanswered atomic.Bool
	// extraFrames have been drawn by drawExtra since the clock last asked.
	extraFrames atomic.Int64
}

func newScreen(session browser.Session, intervalMS float64) *screen {
	return &screen{session: session, intervalMS: intervalMS, turn: make(chan struct{}, 1)}
}

// alone keeps everyone else's frames away during some work, which draws with beginFrame.
func (s *screen) alone(ctx context.Context, work func() error) error {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
		return work()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// draw draws a frame stamped ticksMS on the renderer's clock, or now if that is 0.
// A pictured frame can come back empty, with no error, while the page has yet to reach the compositor.
func (s *screen) draw(ctx context.Context, ticksMS float64, kind frameKind) (png []byte, damaged bool, err error) {
	err = s.alone(ctx, func() (err error) {
		png, damaged, err = s.beginFrame(ctx, ticksMS, kind)
		return err
	})
	return png, damaged, err
}

// drawExtra draws a frame 1 µs after the last, from any goroutine.
func (s *screen) drawExtra(ctx context.Context) error {
	return s.alone(ctx, func() error {
		s.extraFrames.Add(1)
		_, _, err := s.beginFrame(ctx, s.lastTicksMS+microsecondMS, seen)
		return err
	})
}

func (s *screen) beginFrame(ctx context.Context, ticksMS float64, kind frameKind) (png []byte, damaged bool, err error) {
	// Chrome never answers for a frame that is no later than the last, in whole µs. An extra one may have got in first.
	if ticksMS != 0 && int64(ticksMS/microsecondMS) <= int64(s.lastTicksMS/microsecondMS) {
		ticksMS = s.lastTicksMS + microsecondMS
	}
	s.lastTicksMS = ticksMS
	params := headlessexperimental.BeginFrameParams{FrameTimeTicks: ticksMS, Interval: s.intervalMS, NoDisplayUpdates: new(kind == unseen)}
	if kind == pictured {
		params.Screenshot = &headlessexperimental.ScreenshotParams{Format: headlessexperimental.ScreenshotParamsFormatPng, OptimizeForSpeed: true}
	}
	s.unanswered.Store(true)
	frame, err := browser.Call(ctx, s.session, headlessexperimental.BeginFrame, params)
	s.unanswered.Store(err != nil)
	return frame.ScreenshotData, frame.HasDamage, err
}
