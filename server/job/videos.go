package job

import (
	"context"
	"errors"
	"sync"

	"go.uber.org/zap"

	"github.com/vernier/vernier/media"
	"github.com/vernier/vernier/server/upload"
)

// seekableVideos are the files that a job's pages are given for their video elements. On the virtual clock a video is
// played by seeking to each frame, so one that a browser plays well and seeks in badly must be mended first.
type seekableVideos struct {
	job   *Job
	mu    sync.Mutex        // held while one is mended, so that a job takes one media worker for it
	paths map[string]string // by the upload's path
}

// Playable gives the path of a copy of an upload in which seeking works, or its own if it needs none.
func (v *seekableVideos) Playable(ctx context.Context, file upload.File) string {
	v.mu.Lock()
	defer v.mu.Unlock()
	if path, known := v.paths[file.Path]; known {
		return path
	}
	j := v.job
	path := j.Scratch("")
	copied, err := j.runner.Workers.MakeSeekable(j.watchingKills(ctx), file.Path, path)
	if err != nil {
		j.log().Debug("a video is served as it came", zap.Error(err)) // the browser has its own say on whether it plays
	}
	if !copied || err != nil {
		path = file.Path
	}
	if ctx.Err() == nil && !errors.Is(err, media.ErrKilled) {
		v.paths[file.Path] = path
	}
	return path
}
