package job

import (
	"context"
	"time"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/media"
	"github.com/vernier/vernier/media/pcm"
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

// Mix lays cues of a media file's sound over a file of samples.
func (j *Job) Mix(ctx context.Context, path string, cues []pcm.Cue, mix string) (soundMS float64, err error) {
	soundMS, err = j.runner.Workers.Mix(j.allowingMedia(ctx), path, cues, mix)
	return soundMS, clip.Problem(err)
}

// Dub copies a silent film to out, with a file of samples as its sound.
func (j *Job) Dub(ctx context.Context, film, mix, out, format string) (peakDB float64, err error) {
	peakDB, err = j.runner.Workers.Dub(j.allowingMedia(ctx), film, mix, out, media.Format(format))
	return peakDB, clip.Problem(err)
}

// mediaAllowance is added to the default deadline each time that a worker says that it has moved on.
const mediaAllowance = 10 * time.Second

// allowingMedia is WatchingMedia for a lesser part of a job, which should not show as its progress.
func (j *Job) allowingMedia(ctx context.Context) context.Context {
	return media.Watching(ctx, func(int) { j.Allow(mediaAllowance) })
}

// WatchingMedia gives a context for Run in which reading a whole file shows as progress, and extends the default
// deadline for as long as it moves.
func (j *Job) WatchingMedia(ctx context.Context) context.Context {
	return media.Watching(ctx, func(percent int) {
		j.Progress(percent, 100)
		j.Allow(mediaAllowance)
	})
}

func (j *Job) watchingKills(ctx context.Context) context.Context {
	return media.WatchingKills(ctx, func() { j.workerKilled.Store(true) })
}
