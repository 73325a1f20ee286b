package page

import (
	"context"
	"image"
	"image/color"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"

	"github.com/vernier/vernier/server/browser"
	"github.com/vernier/vernier/server/scene"
)

// layer is what a picture shows.
type layer int

const (
	wholeLayer layer = iota
	inkLayer
	layerCount
)

// camera remembers what the page is set to show, and its last shot of each layer.
type camera struct {
	backdropOff   bool
	background    *color.NRGBA
	tile          image.Rectangle // what frames show of the document; empty for the viewport
	mainDocuments int             // the watch's count when the backdrop was last set
	last          [layerCount]*shot
	current       [layerCount]bool
}

// forget is called when the page may have changed.
func (c *camera) forget() { clear(c.current[:]) }

// Picture is the canvas as a person sees it now.
func (p *Page) Picture(ctx context.Context) (*image.NRGBA, error) { return p.picture(ctx, wholeLayer) }

// Ink is the canvas now without its backdrop.
func (p *Page) Ink(ctx context.Context) (*image.NRGBA, error) { return p.picture(ctx, inkLayer) }

// Shoot is Picture with the decoding left for later.
func (p *Page) Shoot(ctx context.Context) (scene.Shot, error) {
	return guard(ctx, p, func(ctx context.Context) (scene.Shot, error) { return p.shoot(ctx, wholeLayer) })
}

func (p *Page) picture(ctx context.Context, of layer) (*image.NRGBA, error) {
	return guard(ctx, p, func(ctx context.Context) (*image.NRGBA, error) { return p.capture(ctx, of) })
}

func (p *Page) capture(ctx context.Context, of layer) (*image.NRGBA, error) {
	taken, err := p.shoot(ctx, of)
	if err != nil {
		return nil, err
	}
	return taken.Picture()
}

func (p *Page) shoot(ctx context.Context, of layer) (_ *shot, err error) {
	c := &p.camera
	last := c.last[of]
	if c.current[of] {
		return last, nil
	}
	defer p.enter("taking a picture")(&err)
	if err := p.applyShrink(ctx); err != nil {
		return nil, err
	}
	if err := p.followNavigation(ctx); err != nil {
		return nil, err
	}
	if err := p.showLayer(ctx, of); err != nil {
		return nil, err
	}
	pieces, err := p.shootPieces(ctx)
	if err != nil {
		return nil, err
	}
	if taken := newShot(pixelsOf(p.canvas.box, p.view.Scale).Size(), pieces); !taken.sameAs(last) {
		c.last[of] = taken
	}
	c.current[of] = p.settings.Virtual
	return c.last[of], nil
}

func (p *Page) allowPicture(size image.Point) {
	p.options.Host.Allow(pictureAllowance + time.Duration(float64(size.X*size.Y)/1e6*float64(perMegapixelAllowance)))
}

// followNavigation finds the canvas again if the page has gone to another document by itself.
func (p *Page) followNavigation(ctx context.Context) error {
	if err := p.refitLayout(ctx); err != nil {
		return err
	}
	mainDocuments := p.watch.snapshot().mainDocuments
	if mainDocuments != p.camera.mainDocuments {
		p.camera.mainDocuments, p.camera.backdropOff, p.canvas.found = mainDocuments, false, false
		if err := p.checkStatus(); err != nil {
			return err
		}
	}
	return p.findCanvas(ctx)
}

// backgroundOverride is Emulation.setDefaultBackgroundColorOverride with an alpha that is sent even when 0.
var backgroundOverride = cdp.Command[backgroundParams, cdp.Empty]{Method: emulation.CommandSetDefaultBackgroundColorOverride}

type backgroundParams struct {
	Color struct {
		R uint8   `json:"r"`
		G uint8   `json:"g"`
		B uint8   `json:"b"`
		A float64 `json:"a"`
	} `json:"color"`
}

func (p *Page) showLayer(ctx context.Context, of layer) (err error) {
	var background color.NRGBA
	if of == wholeLayer {
		if background, err = scene.Color("view.background", p.view.Background); err != nil {
			return err
		}
	}
	var commands []sent
	if p.camera.background == nil || *p.camera.background != background {
		var params backgroundParams
		params.Color.R, params.Color.G, params.Color.B, params.Color.A = background.R, background.G, background.B, float64(background.A)/255
		commands = append(commands, browser.Send(p.session, backgroundOverride, params))
		p.camera.background = &background
	}
	if off := of == inkLayer; off != p.camera.backdropOff {
		for _, in := range p.canvas.backdrops {
			commands = append(commands, p.start(in, "showBackdrop", true, !off).reply)
		}
		p.camera.backdropOff = off
	}
	return ignoreRefusal(await(ctx, commands...))
}

// drawUntil draws frames for a command that is answered only after one. first draws the first of them.
func (p *Page) drawUntil(ctx context.Context, answered func() bool, first func(context.Context) error) error {
	draw := first
	for pause := 200 * time.Microsecond; !answered(); pause = min(2*pause, 50*time.Millisecond) {
		// An answer from the renderer shows that it has had the command too, so that one frame is nearly always enough.
		if _, err := callEverywhere[struct{}](ctx, p, "echo"); err != nil || answered() {
			return err
		}
		if err := draw(ctx); err != nil {
			return err
		}
		draw = p.clock.nudge
		for until := time.Now().Add(2*time.Millisecond + pause); !answered() && time.Now().Before(until); {
			time.Sleep(100 * time.Microsecond)
		}
	}
	return nil
}
