package browser

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
	"go.uber.org/zap"
)

// ErrGone is the error of every call to a browser that has died or been closed.
var ErrGone = errors.New("the browser has gone")

// Listener hears a session's events. It runs on the connection's only reader, so it must not block or call.
type Listener func(method cdproto.MethodType, params jsonv2.Value)

// connection routes DevTools messages between chromedp's pipe and sessions. It stands in for chromedp's Target,
// which drops workers' events and does not keep events in order with replies. Holding a page still relies on
// that order: once a call has returned, every event sent before its reply has been heard.
type connection struct {
	transport chromedp.Transport
	gone      chan struct{}
	traffic   atomic.Pointer[zap.Logger] // nil unless messages are logged

	mu        sync.Mutex
	lastID    int64
	waiting   map[int64]chan *cdproto.Message
	listeners map[target.SessionID]Listener
}

func newConnection(transport chromedp.Transport) *connection {
	c := &connection{
		transport: transport,
		gone:      make(chan struct{}),
		waiting:   map[int64]chan *cdproto.Message{},
		listeners: map[target.SessionID]Listener{},
	}
	go c.read()
	return c
}

func (c *connection) read() {
	defer close(c.gone)
	for {
		message := new(cdproto.Message)
		if c.transport.Read(context.Background(), message) != nil {
			return
		}
		c.logMessage("received", message)
		c.mu.Lock()
		reply, listener := c.waiting[message.ID], c.listeners[message.SessionID]
		delete(c.waiting, message.ID)
		c.mu.Unlock()
		switch {
		case reply != nil:
			reply <- message
		case listener != nil && message.Method != "":
			listener(message.Method, message.Params)
		}
	}
}

// Session talks to one target, or to the browser itself.
type Session struct {
	connection *connection
	id         target.SessionID
}

// Attached gives the session that Chrome opened under id.
func (s Session) Attached(id target.SessionID) Session { return Session{s.connection, id} }

// Listen sets the session's one listener. nil removes it.
func (s Session) Listen(listener Listener) {
	s.connection.mu.Lock()
	defer s.connection.mu.Unlock()
	if listener == nil {
		delete(s.connection.listeners, s.id)
		return
	}
	s.connection.listeners[s.id] = listener
}

// Reply is the answer to a command that has been sent.
type Reply[R any] struct {
	session Session
	method  string
	id      int64
	arrived chan *cdproto.Message
	err     error
}

// Send sends a command without waiting, so that several can share a round trip. Chrome takes them in order.
func Send[P, R any](s Session, command cdp.Command[P, R], params P) Reply[R] {
	reply := Reply[R]{session: s, method: command.Method, arrived: make(chan *cdproto.Message, 1)}
	encoded, err := jsonv2.Marshal(params, chromedp.DefaultMarshalOptions)
	if err != nil {
		reply.err = err
		return reply
	}
	c := s.connection
	c.mu.Lock()
	c.lastID++
	reply.id = c.lastID
	c.waiting[reply.id] = reply.arrived
	c.mu.Unlock()
	message := &cdproto.Message{ID: reply.id, SessionID: s.id, Method: cdproto.MethodType(command.Method), Params: encoded}
	c.logMessage("sent", message)
	if c.transport.Write(context.Background(), message) != nil {
		reply.err = ErrGone
	}
	return reply
}

// Ready reports whether Wait would return at once.
func (r Reply[R]) Ready() bool { return r.err != nil || len(r.arrived) > 0 }

// Wait gives the result, or the cause of ctx's end. It may be called once.
func (r Reply[R]) Wait(ctx context.Context) (result R, err error) {
	if r.err != nil {
		return result, r.err
	}
	select {
	case message := <-r.arrived:
		if message.Error != nil {
			return result, fmt.Errorf("%s: %w", r.method, message.Error)
		}
		return result, jsonv2.Unmarshal(message.Result, &result, chromedp.DefaultUnmarshalOptions)
	case <-r.session.connection.gone:
		return result, ErrGone
	case <-ctx.Done():
		c := r.session.connection
		c.mu.Lock()
		delete(c.waiting, r.id)
		c.mu.Unlock()
		return result, context.Cause(ctx)
	}
}

// Err is Wait without the result.
func (r Reply[R]) Err(ctx context.Context) error {
	_, err := r.Wait(ctx)
	return err
}

// Call sends a command and waits for its result.
func Call[P, R any](ctx context.Context, s Session, command cdp.Command[P, R], params P) (R, error) {
	return Send(s, command, params).Wait(ctx)
}
