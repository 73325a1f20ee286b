package browser

import (
	"context"
	"slices"

	"github.com/vernier/vernier/client/api"
)

// ticket is a job's place in the queue. It gets all its slots in one step and holds none while it waits,
// so no two jobs can wait for each other.
type ticket struct {
	slots      int
	compositor string
	turn       chan *Lease
}

// Acquire waits for a slot, and takes one that has this compositor if there is a choice.
// A full queue is a Busy problem.
func (p *Pool) Acquire(ctx context.Context, compositor string) (*Lease, error) {
	return p.acquire(ctx, 1, compositor)
}

// AcquireAll is Acquire for a job that measures real time, and must have the pool to itself.
// It waits until every slot is idle, with no launch under way, and later jobs wait behind it.
func (p *Pool) AcquireAll(ctx context.Context, compositor string) (*Lease, error) {
	lease, err := p.acquire(ctx, p.config.Browsers, compositor)
	if err == nil {
		lease.timed = true
	}
	return lease, err
}

func (p *Pool) acquire(ctx context.Context, slots int, compositor string) (*Lease, error) {
	t := &ticket{slots: slots, compositor: compositor, turn: make(chan *Lease, 1)}
	err := p.join(t)
	if err != nil {
		return nil, err
	}
	select {
	case lease := <-t.turn:
		return lease, nil
	case <-ctx.Done():
		err = context.Cause(ctx)
	case <-p.closing.Done():
		err = errClosing
	}
	if !remove(p, &p.waiting, t) {
		(<-t.turn).Release()
	}
	return nil, err
}

func (p *Pool) join(t *ticket) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	// Counting jobs, not idle slots, admits a job whose slot is only being checked or relaunched.
	if p.leased+len(p.waiting) >= p.config.Browsers+p.config.Queue {
		return api.Problemf(api.Busy, "all %d browsers are busy and the queue of %d is full; try again shortly, or raise --queue or --browsers",
			p.config.Browsers, p.config.Queue)
	}
	p.waiting = append(p.waiting, t)
	p.dispatch()
	return nil
}

// offer makes a slot idle, which may be what the head of the queue waits for.
func (p *Pool) offer(s *slot) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, s)
	p.dispatch()
}

// dispatch serves the head of the queue for as long as there are slots for it. The caller holds p.mu.
func (p *Pool) dispatch() {
	for len(p.waiting) > 0 && p.waiting[0].slots <= len(p.idle) {
		t := p.waiting[0]
		p.waiting = slices.Delete(p.waiting, 0, 1)
		best := max(0, slices.IndexFunc(p.idle, func(s *slot) bool { return s.browser.Load() != nil && s.profile.Compositor == t.compositor }))
		lease := &Lease{slot: p.idle[best]}
		p.idle = slices.Delete(p.idle, best, best+1)
		if t.slots > 1 {
			lease.stilled, p.idle = p.idle, nil
		}
		p.running++
		p.leased += t.slots
		t.turn <- lease
	}
}

// remove takes item off one of the pool's lists. False means that a slot and a job have been paired meanwhile.
func remove[T comparable](p *Pool, list *[]T, item T) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	before := len(*list)
	*list = slices.DeleteFunc(*list, func(other T) bool { return other == item })
	found := len(*list) < before
	p.dispatch() // a job that gave up may have been holding back those behind it
	return found
}
