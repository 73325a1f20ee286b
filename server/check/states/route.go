package states

import (
	"context"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/scene"
)

// Route is the way into a state, for taking again with a variant of the scene.
type Route struct{ state State }

// Follow loads a page, takes the route, and calls look at each of some rising times, which count as the state's frames' did.
// If the steps fail and its error is passed on to Walk, the state counts as one that could not be reached.
func (r Route) Follow(ctx context.Context, job scene.Job, subject api.Scene, timesMS []float64, look func(i int, page scene.Page) error) error {
	refusal := api.Problemf(api.Unsupported, "the source is a media file, and only a page can be loaded in another way")
	page, err := openAs[scene.Page](ctx, job, subject, r.state.ReadyMS, refusal)
	if err != nil {
		return err
	}
	defer page.Close()
	if len(r.state.Steps) > 0 {
		if err := r.state.doSteps(ctx, page); err != nil {
			return err
		}
	}
	for i, atMS := range timesMS {
		if err := page.Seek(ctx, atMS); err != nil {
			return err
		}
		if err := look(i, page); err != nil {
			return err
		}
	}
	return nil
}
