package states

import (
	"context"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/scene"
)

var errNoPage = api.Problemf(api.Unsupported, "this check needs a page, and the source is a media file")

// OpenPage opens a scene that must be a page, and moves it to atMS.
func OpenPage(ctx context.Context, job scene.Job, subject api.Scene, atMS float64) (scene.Holder, error) {
	return openAs[scene.Holder](ctx, job, subject, atMS, errNoPage)
}

// openAs opens a scene and moves it to atMS. It gives refusal for a scene that is no S.
func openAs[S scene.Scene](ctx context.Context, job scene.Job, subject api.Scene, atMS float64, refusal error) (S, error) {
	var none S
	opened, err := job.Open(ctx, subject)
	if err != nil {
		return none, err
	}
	wanted, ok := opened.(S)
	if !ok {
		opened.Close()
		return none, refusal
	}
	if err := wanted.Seek(ctx, atMS); err != nil {
		wanted.Close()
		return none, err
	}
	return wanted, nil
}
