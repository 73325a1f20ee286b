package job

import (
	"context"
	"sync"

	"go.uber.org/zap"

	"github.com/vernier/vernier/server/upload"
)

// seekableVideos are the files that a job's pages are given for their video elements. On the virtual clock a video is
// played by seeking to each frame, so one that a browser plays well and seeks in badly must be mended first.
type seekableVideos struct {
	mu    sync.Mutex        // held while one is mended, so that a job takes one media worker for it
	paths map[string]string // by the upload's path
}

// seekableVideo gives the path of a copy of an upload in which seeking works, or its own if it needs none.
func (j *Job) seekableVideo(ctx context.Context, file upload.File) string {
	j.videos.mu.Lock()
	defer j.videos.mu.Unlock()
	if path, known := j.videos.paths[file.Path]; known {
		return path
	}
	path := j.Scratch("")
	copied, err := j.runner.Workers.MakeSeekable(ctx, file.Path, path)
	if err != nil {
		j.log().Debug("a video is served as it came", zap.Error(err)) // the browser has its own say on whether it plays
	}
	if !copied || err != nil {
		path = file.Path
	}
	if ctx.Err() == nil {
		j.videos.paths[file.Path] = path
	}
	return path
}
