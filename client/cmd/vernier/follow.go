package main

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"
	"time"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/terminal"
)

// showing does one piece of work under a progress bar.
func (a *app) showing(ctx context.Context, label string, service *client.Client, work func(context.Context) error) error {
	progress := a.Progress(label, 1)
	defer progress.Stop()
	ctx, unfollow := follow(ctx, service, progress)
	defer unfollow()
	return work(ctx)
}

// follow keeps progress in step with the call that is made with the returned context, until unfollow.
func follow(ctx context.Context, service *client.Client, progress *terminal.Progress) (named context.Context, unfollow func()) {
	if !progress.Shown() {
		return ctx, func() {}
	}
	return followJob(ctx, service, func(job api.Job) { progress.Set(job.Done, job.Total, job.State == api.JobQueued) })
}

// followJob tells now and then how the job stands that is begun with the returned context, until unfollow.
func followJob(ctx context.Context, service *client.Client, tell func(api.Job)) (named context.Context, unfollow func()) {
	const every = 250 * time.Millisecond
	id := rand.Text()
	asking, stop := context.WithCancel(ctx)
	var asker sync.WaitGroup
	asker.Go(func() {
		for {
			select {
			case <-asking.Done():
				return
			case <-time.After(every):
			}
			// Behind a load balancer another replica may answer, and then the bar stays where it is.
			jobs, _ := service.Jobs(asking)
			if i := slices.IndexFunc(jobs, func(job api.Job) bool { return job.ID == id }); i >= 0 {
				tell(jobs[i])
			}
		}
	})
	return client.WithRequestID(ctx, id), func() {
		stop()
		asker.Wait()
	}
}
