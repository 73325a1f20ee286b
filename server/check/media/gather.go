package media

import (
	"context"
	"errors"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/scene"
)

// wanted is a file, and how much of it the rules need.
type wanted struct {
	path              string
	view              api.View
	pictures, flashes bool
}

// facts are what a file showed.
type facts struct {
	probe api.Probe
	seen  *viewing // nil if there are no pictures, or none were wanted
	// stopped is what ended the viewing early, unless that was damage which the probe reports.
	stopped error
}

func gather(ctx context.Context, job scene.Job, want wanted) (found facts, err error) {
	if !want.pictures {
		found.probe, err = job.Probe(ctx, want.path)
		return found, err
	}
	found, err = watch(ctx, job, want)
	if err != nil || found.probe.Video == nil {
		return facts{probe: found.probe}, err
	}
	problem, _ := errors.AsType[*api.Problem](found.stopped)
	switch {
	case !found.probe.Complete && problem != nil && problem.Code == api.UnreadableMedia:
		found.stopped = nil
	case found.stopped == nil && found.probe.Complete && found.probe.Video.Loops && len(found.seen.meters) > 0:
		found.stopped = watchLoop(ctx, job, want, found)
	}
	return found, nil
}

// watch plays the file before it probes it, so that the pictures of a whole one are decoded only once.
func watch(ctx context.Context, job scene.Job, want wanted) (found facts, err error) {
	found.seen = &viewing{}
	clip, stopped := open(ctx, job, want)
	if stopped == nil {
		defer clip.Close()
		seen := newViewing(clip.Header(), want.flashes)
		found.seen, stopped = seen, seen.play(ctx, clip, func(f decodedFrame) bool {
			seen.see(f)
			job.Progress(seen.frames, max(seen.frames, seen.header.Frames))
			return true
		})
	}
	found.stopped = stopped
	if stopped == nil {
		found.probe, err = clip.Probe(ctx)
	} else {
		found.probe, err = job.Probe(ctx, want.path)
	}
	return found, err
}

func open(ctx context.Context, job scene.Job, want wanted) (scene.Follower, error) {
	clip, err := job.OpenFile(ctx, want.path, want.view)
	if err != nil {
		return nil, err
	}
	return clip.(scene.Follower), nil // as every file is
}

// watchLoop plays a file that loops until a whole second has followed its end.
func watchLoop(ctx context.Context, job scene.Job, want wanted, found facts) error {
	const shortestLoopMS = 20 // nothing plays faster
	lengthMS := max(found.probe.DurationMS, shortestLoopMS)
	for startMS := lengthMS; startMS < lengthMS+1000; startMS += lengthMS {
		clip, err := open(ctx, job, want)
		if err != nil {
			return err
		}
		err = found.seen.play(ctx, clip, func(f decodedFrame) bool {
			f.atMS += startMS
			found.seen.count(f)
			return f.atMS < lengthMS+1000
		})
		if clip.Close(); err != nil {
			return err
		}
	}
	return nil
}
