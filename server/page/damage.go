package page

import "context"

// MayChange does some work. It says false only if the compositor then finds the whole viewport as it was.
func (p *Page) MayChange(ctx context.Context, work func() error) (bool, error) {
	c, isVirtual := p.clock.(*virtualClock)
	if !isVirtual || !c.seesAllChanges() || p.view.FullPage || p.view.Selector != "" {
		return true, work()
	}
	return guard(ctx, p, func(ctx context.Context) (bool, error) {
		const mostFrames = 3 // for the viewport to be shown, and the last picture to be forgotten
		p.options.Host.Allow(pictureAllowance)
		if err := p.showViewport(ctx); err != nil {
			return true, err
		}
		for frames := 0; frames == 0 || (c.damaged && frames < mostFrames); frames++ {
			if err := c.nudge(ctx); err != nil {
				return true, err
			}
		}
		restless, damages := c.damaged, c.damages
		if err := work(); err != nil {
			return true, err
		}
		if err := c.nudge(ctx); err != nil {
			return true, err
		}
		return restless || c.damages != damages, c.afterFrame(ctx)
	})
}
