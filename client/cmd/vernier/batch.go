package main

import (
	"context"
	"sync"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/internal/exit"
)

// batch runs jobs side by side, and reports every one of them once, in order, whether or not it ran.
type batch[Job, Answer any] struct {
	label  string
	width  int   // how many at once
	halted error // why none can run, if that is so
	// service, if set, is asked how far a lone job has come.
	service *client.Client
	work    func(context.Context, Job) (Answer, error)
	report  func(Job, Answer, error)
}

// connectForBatch also returns how many jobs the service runs at once.
func (a *app) connectForBatch(ctx context.Context) (*client.Client, int, error) {
	service, err := a.connect(ctx)
	if err != nil {
		return nil, 0, err
	}
	info, err := service.Info(ctx)
	if err != nil {
		return nil, 0, err
	}
	return service, info.Limits.Browsers, nil
}

// run has said why the batch stopped early, if it did, and has stopped a private service, so that a tally can come last.
func (b batch[Job, Answer]) run(parent context.Context, a *app, jobs []Job) {
	ctx, halt := context.WithCancelCause(parent)
	defer halt(nil)
	if b.halted != nil {
		halt(b.halted)
	}
	whyHalted := func() error {
		if parent.Err() != nil {
			return exit.ErrInterrupted
		}
		return context.Cause(ctx)
	}
	type outcome struct {
		answer Answer
		err    error
	}
	outcomes := make([]chan outcome, len(jobs))
	for i := range outcomes {
		outcomes[i] = make(chan outcome, 1)
	}

	progress := a.Progress(b.label, len(jobs))
	unfollow := func() {}
	if len(jobs) == 1 && b.service != nil {
		ctx, unfollow = follow(ctx, b.service, progress)
	}
	waiting := make(chan int, len(jobs))
	for i := range jobs {
		waiting <- i
	}
	close(waiting)
	var workers sync.WaitGroup
	for range max(1, min(b.width, len(jobs))) {
		workers.Go(func() {
			for i := range waiting {
				o := outcome{err: ctx.Err()}
				if o.err == nil {
					o.answer, o.err = b.work(ctx, jobs[i])
				}
				if exit.Unreachable(o.err) {
					halt(o.err)
				}
				if o.err != nil && ctx.Err() != nil {
					o.err = exit.HaltedError{Cause: whyHalted()}
				}
				progress.Advance()
				outcomes[i] <- o
			}
		})
	}
	for i, job := range jobs {
		o := <-outcomes[i]
		b.report(job, o.answer, o.err)
	}
	workers.Wait()
	unfollow()
	progress.Stop()
	if ctx.Err() != nil {
		a.Complain(exit.Explain(whyHalted()))
	}
	a.disconnect()
}
