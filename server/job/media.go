package job

import (
	"context"
	"time"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/media"
	"github.com/vernier/vernier/server/scene/clip"
)

// IsMedia says whether a scene's source is an image, a video or a sound, without opening it.
func (j *Job) IsMedia(s api.Scene) (bool, error) {
	at, err := j.locate(s)
	return at.mediaPath != "", err
}

// Retag copies a film with these colour tags in both layers. The paths are ones that Upload or Scratch gave.
func (j *Job) Retag(ctx context.Context, from, to string, tags api.ColorTags) error {
	return clip.Problem(j.runner.Workers.Retag(ctx, from, to, tags))
}

// WatchingMedia gives a context for Run in which reading a whole file shows as progress, and extends the default
// deadline for as long as it moves.
func (j *Job) WatchingMedia(ctx context.Context) context.Context {
	return media.Watching(ctx, func(percent int) {
		j.Progress(percent, 100)
		j.Allow(10 * time.Second)
	})
}

func (j *Job) watchingKills(ctx context.Context) context.Context {
	return media.WatchingKills(ctx, func() { j.workerKilled.Store(true) })
}
