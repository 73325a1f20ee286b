package media

import (
	"context"
	"io"
	"time"
)

type watcherKey struct{}

// Watching makes a Probe or a Retag with the returned context call watch several times a second with the percent
// of the file that it has read. The calls stop if the worker hangs.
func Watching(ctx context.Context, watch func(percent int)) context.Context {
	return context.WithValue(ctx, watcherKey{}, watch)
}

func watcher(ctx context.Context) func(percent int) {
	if watch, ok := ctx.Value(watcherKey{}).(func(int)); ok {
		return watch
	}
	return func(int) {}
}

type killWatcherKey struct{}

// WatchingKills makes work with the returned context call killed whenever it meets ErrKilled, whatever becomes of that error.
func WatchingKills(ctx context.Context, killed func()) context.Context {
	return context.WithValue(ctx, killWatcherKey{}, killed)
}

func killWatcher(ctx context.Context) func() {
	if killed, ok := ctx.Value(killWatcherKey{}).(func()); ok {
		return killed
	}
	return func() {}
}

// reporter is called in a worker after each packet, and now and then tells the parent how far the input has come.
type reporter func(*input)

func (s *server) reporter() reporter {
	const every = 200 * time.Millisecond
	var last time.Time
	return func(in *input) {
		if time.Since(last) < every {
			return
		}
		last = time.Now()
		at, _ := in.content.Seek(0, io.SeekCurrent)
		// If the parent has gone, the worker is about to end.
		_ = s.tell.Encode(reply{Percent: int(min(max(100*at/in.content.Size(), 1), 100))})
	}
}
