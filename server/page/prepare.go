package page

import (
	"context"
	"slices"
	"time"

	"github.com/vernier/vernier/client/api"
)

// videoPatience bounds the wait for a video's first frame, which never shows if something covers it.
const videoPatience = 2 * time.Second

// prepareForPicture brings videos and workers' canvases to the present, which takes them a few frames.
func (c *virtualClock) prepareForPicture(ctx context.Context) error {
	if !c.needsPreparing {
		return nil
	}
	if len(c.page.view.Hide) > 0 {
		if err := c.page.adoptClosedShadowRoots(ctx); err != nil {
			return err
		}
	}
	lagging, err := callEverywhere[bool](ctx, c.page, "prepareForPicture")
	if err != nil || !slices.Contains(lagging, true) {
		return err
	}
	if err := c.settle(ctx); err != nil {
		return err
	}
	if err := c.nudge(ctx); err != nil {
		return err
	}
	if found, err := c.page.findNewVideos(ctx); err != nil || !found {
		return err
	}
	return c.awaitNewVideo(ctx)
}

// findNewVideos reports whether a video has come into what frames show since the last picture.
func (p *Page) findNewVideos(ctx context.Context) (found bool, err error) {
	for _, in := range p.watch.documents() {
		isNew, err := p.findNewVideosIn(ctx, in)
		if ignoreRefusal(err) != nil {
			return false, err
		}
		found = found || isNew
	}
	return found, nil
}

func (p *Page) findNewVideosIn(ctx context.Context, in document) (bool, error) {
	if in.frame != p.watch.mainFrame { // placing a frame takes several calls
		if has, err := call[bool](ctx, p, in, "hasVideos"); err != nil || !has {
			return false, err
		}
	}
	at, err := p.place(ctx, in)
	if err != nil {
		return false, err
	}
	shown := p.shownArea()
	local := api.Box{X: (shown.X - at.X) / at.ScaleX, Y: (shown.Y - at.Y) / at.ScaleY, Width: shown.Width / at.ScaleX, Height: shown.Height / at.ScaleY}
	return call[bool](ctx, p, in, "findNewcomers", local)
}

// awaitNewVideo draws until a video that has come into view is in the picture. A video sends nothing to the compositor
// until a frame has found it visible, and no frame waits for it.
func (c *virtualClock) awaitNewVideo(ctx context.Context) error {
	if _, err := callEverywhere[struct{}](ctx, c.page, "resendNewcomers"); err != nil {
		return err
	}
	if err := c.settle(ctx); err != nil {
		return err
	}
	c.page.options.Host.Allow(videoPatience)
	// The pauses grow, because each frame takes a µs of the little that Chrome's grid hides.
	for pause := time.Millisecond; pause < videoPatience; pause *= 2 {
		if err := c.nudge(ctx); err != nil || c.damaged {
			return err
		}
		if err := c.page.watch.pause(ctx, pause); err != nil {
			return err
		}
	}
	return c.nudge(ctx)
}
