package page

import (
	"cmp"
	"context"
	"errors"
	"time"

	"go.uber.org/zap"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/browser"
	"github.com/vernier/vernier/server/scene"
)

// Page is a page in a browser context of its own. It is for one goroutine.
type Page struct {
	browser *browser.Browser
	session browser.Session
	tab     *browser.Tab // nil once closed
	options Options
	view    api.View // with the size and scale at which the page is laid out now
	display display

	life   context.Context // ends when the page crashes or is closed
	end    context.CancelCauseFunc
	watch  *watch
	screen *screen
	clock  clock
	story  story

	settings scriptSettings
	originMS int64 // the page time of the last step
	canvas   canvas
	camera   camera
	scrolled scrolledThrough

	lastTapS            float64 // Unix seconds
	downloadDir         string
	calls               int             // of scripts that could start something, which every step includes
	keepsAccessibleTree bool            // the browser has been told to
	seenShadowsAt       int             // the count of loads when closed shadow roots were last looked for
	animatedImages      map[string]bool // by request id, for those that have been read
	schemelessSheets    int             // how many of the style sheets that came are known not to mention the colour scheme
}

var _ scene.Page = (*Page)(nil)

// Open loads a page, holds it at time 0 and does its scene's steps.
func Open(ctx context.Context, b *browser.Browser, options Options) (*Page, error) {
	if options.Host == nil {
		options.Host = noHost{}
	}
	options.Patience = options.Patience.orDefaults()
	p := &Page{browser: b, tab: options.Tab, options: options, view: options.Scene.View, display: displayOf(options.Scene.View), animatedImages: map[string]bool{}}
	p.story = story{log: cmp.Or(options.Log, zap.NewNop()), movedAt: time.Now()}
	b.LogTraffic(options.ProtocolLog)
	p.life, p.end = context.WithCancelCause(context.Background())
	err := p.guarded(ctx, func(ctx context.Context) error {
		if err := p.setUp(ctx); err != nil {
			return err
		}
		if err := p.navigate(ctx, options.URL); err != nil {
			return err
		}
		if err := p.checkHideSelectors(ctx); err != nil {
			return err
		}
		if err := p.prepareCanvas(ctx); err != nil {
			return err
		}
		return p.doSteps(ctx, options.Scene.Steps)
	})
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// Close disposes of the page and everything that it stored or opened.
func (p *Page) Close() {
	p.end(errors.New("the page has been closed"))
	if p.tab == nil {
		return
	}
	p.closeTab()
	p.browser.Listen(nil)
	p.tab = nil
	p.browser.LogTraffic(nil)
	if p.watch != nil {
		p.watch.stop()
	}
}

// guarded runs work under a context that also ends if the renderer dies, since calls to a dead one never return.
func (p *Page) guarded(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(p.life, func() { cancel(context.Cause(p.life)) })()
	depth := len(p.story.phases)
	defer func() { p.story.phases = p.story.phases[:depth] }()
	err := work(ctx)
	if p.life.Err() != nil {
		return context.Cause(p.life)
	}
	if exception, ok := errors.AsType[*thrown](err); ok {
		return api.Problemf(api.Unsupported, "the page has changed something that we rely on to look at it: %s", exception.message)
	}
	if problem, ok := errors.AsType[*api.Problem](err); ok && problem.Code == api.Timeout && problem == context.Cause(ctx) { //nolint:errorlint // this very one
		return p.explainTimeout(problem)
	}
	return err
}

// guard is guarded for work with a result.
func guard[R any](ctx context.Context, p *Page, work func(context.Context) (R, error)) (result R, err error) {
	err = p.guarded(ctx, func(ctx context.Context) (err error) {
		result, err = work(ctx)
		return err
	})
	return result, err
}
