// Package job runs one request: it waits for a slot, holds the deadline, and opens the request's scenes.
// It is not meant for users.
package job

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/media"
	"github.com/vernier/vernier/server/browser"
	"github.com/vernier/vernier/server/egress"
	"github.com/vernier/vernier/server/memory"
	"github.com/vernier/vernier/server/page"
	"github.com/vernier/vernier/server/scene"
	"github.com/vernier/vernier/server/upload"
)

// Runner holds what all jobs share.
type Runner struct {
	Pool    *browser.Pool
	Workers *media.Workers
	Policy  egress.Policy
	Limits  api.ServiceLimits
	Floor   memory.Floor
	// Renderer, if set, gives the versions that results name.
	Renderer func() api.Renderer
	// Log, if set, gets each job's story at the debug level. LogProtocol adds its DevTools messages.
	Log         *zap.Logger
	LogProtocol bool

	roster roster
}

// NewJob makes the job of one request. It holds nothing until it runs.
func (r *Runner) NewJob(uploads *upload.Set) *Job {
	j := &Job{runner: r, uploads: uploads, urls: map[string]bool{}, compositors: map[string]bool{}, viewports: map[api.Viewport]bool{}}
	j.videos = seekableVideos{job: j, paths: map[string]string{}}
	return j
}

// Run waits for a slot and for memory, and calls work under the deadline of the request's scene.
// If the browser dies or a media worker is killed, work is called once more, so it must start afresh each time.
func (j *Job) Run(ctx context.Context, request api.Scene, work func(context.Context, scene.Job) error) error {
	arrived := time.Now()
	j.log().Debug("queued", zap.String("route", j.Route), zap.Bool("alone", j.Alone))
	j.runner.roster.add(j)
	defer j.runner.roster.remove(j)
	acquire := j.runner.Pool.Acquire
	if j.Alone {
		acquire = j.runner.Pool.AcquireAll
	}
	lease, err := acquire(ctx, cmp.Or(request.View.Compositor, scene.PageDefaults.Compositor))
	if err != nil {
		j.Queued = time.Since(arrived)
		return err
	}
	defer lease.Release()
	j.lease = lease
	j.Pressed = !j.runner.Floor.Await(ctx) && ctx.Err() == nil
	if j.Queued = time.Since(arrived); ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if j.Pressed {
		j.Note("ran under memory pressure")
	}
	j.runner.roster.start(j)
	j.log().Debug("running", zap.Int64("queued_ms", j.Queued.Milliseconds()))

	lost, err := j.try(ctx, request.TimeoutMS, work)
	if lost != "" {
		j.Retried = true
		j.log().Debug("running again in a new " + lost)
		j.Note("the " + lost + " died, so the job was run again in a new one")
		j.Progress(0, 0)
		_, err = j.try(ctx, request.TimeoutMS, work)
	}
	j.Worked = time.Since(arrived) - j.Queued
	return err
}

// try does the work once. Whatever it found is void if it lost its "browser" or a "media worker", even if it noticed nothing.
func (j *Job) try(ctx context.Context, timeoutMS int, work func(context.Context, scene.Job) error) (lost string, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	var watching sync.WaitGroup
	defer watching.Wait()
	defer cancel(nil)
	watching.Go(func() { j.lease.Watch(ctx) })
	j.deadline = startDeadline(timeoutMS, cancel)
	defer j.deadline.stop()
	defer abortWhenDone(ctx, j.lease)()
	defer j.closeAll() // also after a panic

	j.workerKilled.Store(false)
	err = work(j.watchingKills(ctx), j)
	if err != nil && ctx.Err() != nil {
		return "", whyCutShort(ctx, err)
	}
	j.closeAll()
	problem, _ := errors.AsType[*api.Problem](err)
	switch why := j.lease.Lost(); {
	case why == browser.Swollen:
		return "", api.Problemf(api.PageCrashed,
			"the page made its browser hold more memory than the limit of %d MiB allows, in WebGL, blobs or further windows; "+
				"make it lighter, or raise --max-memory-bytes", j.Limits().MemoryBytes>>20)
	case why == browser.Died || errors.Is(err, browser.ErrGone):
		return "browser", api.Problemf(api.BrowserCrashed,
			"the browser died during this job, and so did the next; send the request again, and if it recurs, give the service more memory")
	case j.workerKilled.Load():
		return "media worker", api.Problemf(api.Unavailable,
			"a media worker was killed during this job, and again when the job was repeated; send the request again, and if it recurs, give the service more memory")
	case problem != nil && problem.Code == api.BrowserCrashed: // as when it died while being launched
		return "browser", err
	}
	return "", err
}

// whyCutShort is why ctx ended, since whatever else broke did so because of that. A page can say what it was waiting for.
func whyCutShort(ctx context.Context, failure error) error {
	cause := context.Cause(ctx)
	problem, _ := errors.AsType[*api.Problem](failure)
	switch {
	case !isTimeout(cause) || problem == nil:
		return cause
	case problem.Code == api.Timeout:
		return failure
	case problem.Code == api.StepFailed:
		timeout, _ := errors.AsType[*api.Problem](cause)
		return api.Problemf(api.Timeout, "%s. It was waiting in %s", timeout.Detail, problem.Detail)
	}
	return cause
}

func isTimeout(err error) bool {
	problem, ok := errors.AsType[*api.Problem](err)
	return ok && problem.Code == api.Timeout
}

// abortWhenDone kills the browser of work that is cut short. That frees a call that heeds no context, and no later
// job draws beside a frame left hanging, which changes pixels. After a timeout the page first gets a moment to find
// out what it was waiting for. stop returns once the lease is no longer touched.
func abortWhenDone(ctx context.Context, lease *browser.Lease) (stop func()) {
	returned, aborted := make(chan struct{}), make(chan struct{})
	prevent := context.AfterFunc(ctx, func() {
		if isTimeout(context.Cause(ctx)) {
			select {
			case <-returned:
			case <-time.After(page.ExplainWithin):
			}
		}
		lease.Abort()
		close(aborted)
	})
	return func() {
		close(returned)
		if !prevent() {
			<-aborted
		}
	}
}

// log writes under the request's id.
func (j *Job) log() *zap.Logger {
	return cmp.Or(j.runner.Log, zap.NewNop()).WithLazy(zap.String("id", j.ID))
}

func (j *Job) closeAll() {
	if open := j.page.Load(); open != nil {
		open.Close()
	}
	if j.proxy != nil {
		j.proxy.Close()
		j.proxy = nil
	}
}
