package server

import (
	"errors"
	"net"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"go.uber.org/zap"
)

const (
	acceptPause = 20 * time.Millisecond
	warnEvery   = time.Minute
)

var errCrowded = errors.New("connections hold half of the open files that the service may have; raise its ulimit -n")

// listener leaves new connections in the kernel's queue while there is no room for them. Fiber would stop for good
// at the first that it could not accept.
type listener struct {
	*net.TCPListener
	log      *zap.Logger
	open     atomic.Int64
	closed   atomic.Bool
	warnedAt time.Time
}

// crowded keeps half of the file descriptors for the jobs: their uploads, proxies, browsers and workers.
func (l *listener) crowded() bool {
	var files syscall.Rlimit
	return syscall.Getrlimit(syscall.RLIMIT_NOFILE, &files) == nil && uint64(l.open.Load()) >= files.Cur/2
}

func (l *listener) Accept() (net.Conn, error) {
	for !l.closed.Load() {
		accepted, err := l.acceptIfRoom()
		if err == nil {
			l.open.Add(1)
			return &connection{TCPConn: accepted, leave: sync.OnceFunc(func() { l.open.Add(-1) })}, nil
		}
		if time.Since(l.warnedAt) > warnEvery && !l.closed.Load() {
			l.warnedAt = time.Now()
			l.log.Warn("new connections must wait", zap.Error(err))
		}
		time.Sleep(acceptPause)
	}
	return nil, net.ErrClosed
}

func (l *listener) acceptIfRoom() (*net.TCPConn, error) {
	if l.crowded() {
		return nil, errCrowded
	}
	return l.AcceptTCP()
}

func (l *listener) Close() error {
	l.closed.Store(true)
	return l.TCPListener.Close()
}

// connection keeps the methods of a TCP connection, which hungUp needs and netutil.LimitListener would hide.
type connection struct {
	*net.TCPConn
	leave func()
}

func (c *connection) Close() error {
	defer c.leave()
	return c.TCPConn.Close()
}
