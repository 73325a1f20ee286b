package page

import (
	"slices"
	"strings"
	"time"

	"go.uber.org/zap"
)

// story is what a page is doing and waiting for. It goes to the debug log as it changes, and into a timeout's message.
// Only the page's own goroutine touches it.
type story struct {
	log *zap.Logger
	// phases are those under way, the outermost first.
	phases []string
	// work is what the page's documents last said that they were busy with.
	work []string
	// logged is what page time was last logged as waiting for.
	logged []string
	// movedAt is when a phase last began or page time last passed.
	movedAt time.Time
}

// enter begins a phase, such as "loading". The function that it returns ends the phase, unless it is given a failure:
// a timeout is explained once the work has unwound, and must still know where that was.
func (p *Page) enter(phase string) (leave func(failure *error)) {
	s := &p.story
	depth, began := len(s.phases), time.Now()
	s.phases, s.movedAt = append(s.phases, phase), began
	s.log.Debug("begun", zap.String("phase", phase), zap.Int64("page_ms", p.clock.nowMS()))
	return func(failure *error) {
		if *failure == nil {
			s.phases = s.phases[:depth]
		}
		s.log.Debug("ended", zap.String("phase", phase), zap.Int64("elapsed_ms", time.Since(began).Milliseconds()), zap.Bool("failed", *failure != nil))
	}
}

// tellWaiting records what holds page time back. Addresses are logged without their queries, which can hold secrets.
func (p *Page) tellWaiting(work []string) {
	s := &p.story
	s.work = work
	if !s.log.Core().Enabled(zap.DebugLevel) {
		return
	}
	var awaited []string
	for _, url := range p.watch.networkWait().urls {
		awaited = append(awaited, withoutQuery(url))
	}
	awaited = append(awaited, work...)
	if len(awaited) > 0 && !slices.Equal(awaited, s.logged) {
		s.log.Debug("page time waits", zap.Int64("page_ms", p.clock.nowMS()), zap.String("for", listSome(awaited)))
	}
	s.logged = awaited
}

// listSome names the first few of many things.
func listSome(names []string) string {
	const most = 3
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return strings.Join(names[:most], ", ") + " and more"
}
