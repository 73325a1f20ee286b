package server_test

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/servertest"
)

func TestJobsShowsTheQueueAndHowFarWorkHasCome(t *testing.T) {
	service := client.New(servertest.Start(t, nil))
	ctx, hangUp := context.WithCancel(t.Context())
	var calls sync.WaitGroup
	defer calls.Wait()
	defer hangUp()
	until := func(holds func([]api.Job) bool) []api.Job {
		for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
			jobs, err := service.Jobs(t.Context())
			if err != nil || time.Now().After(deadline) {
				t.Fatalf("the jobs are %+v: %v", jobs, err)
			}
			if holds(jobs) {
				return jobs
			}
		}
	}

	calls.Go(func() {
		scene := api.Scene{Source: api.Source{HTML: "<p>a page"}, View: api.View{Width: 64, Height: 64}}
		_, _ = service.Render(client.WithRequestID(ctx, "long video"), api.RenderRequest{Scene: scene, Format: "mp4", DurationMS: 1_000_000})
	})
	until(func(jobs []api.Job) bool { return len(jobs) == 1 && jobs[0].Done >= 3 })
	calls.Go(func() {
		_, _ = service.Probe(client.WithRequestID(ctx, "next"), api.ProbeRequest{}, client.Bytes("a.mp4", nil))
	})
	jobs := until(func(jobs []api.Job) bool { return len(jobs) == 2 })
	jobs[0].Done, jobs[0].ElapsedMS, jobs[1].ElapsedMS = 0, 0, 0
	if jobs[0] != (api.Job{ID: "long video", Route: "/v1/render", State: api.JobRunning, Total: 30_000}) ||
		jobs[1] != (api.Job{ID: "next", Route: "/v1/media/probe", State: api.JobQueued}) {
		t.Errorf("got %+v", jobs)
	}
	hangUp()
	until(func(jobs []api.Job) bool { return len(jobs) == 0 })
}
