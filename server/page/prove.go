package page

import (
	"context"
	"fmt"
	"image"
	"net/url"
	"os"
	"time"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/server/browser"
	"github.com/vernier/vernier/server/scene"
)

// slidingSquare moves a 10 px square by 40 px a second.
const slidingSquare = `<body style="margin:0"><style>@keyframes m { to { translate: 40px } }</style>
<div style="width:10px;height:10px;background:red;animation:m 1s linear"></div>`

// Prove shows that a browser can hold a page at an instant and draw it there.
func Prove(ctx context.Context, b *browser.Browser) error {
	ink, err := inkOfSlidingSquare(ctx, b)
	if want := image.Rect(20, 0, 30, 10); err == nil && ink != want {
		err = fmt.Errorf("a square that should be at %v was drawn at %v", want, ink)
	}
	if err != nil {
		return fmt.Errorf("this browser cannot draw frames on request (%w); install Debian's chromium-headless-shell or Google's chrome-headless-shell, "+
			"as the full browser has no frame control", err)
	}
	return nil
}

func inkOfSlidingSquare(ctx context.Context, b *browser.Browser) (image.Rectangle, error) {
	p, err := Open(ctx, b, Options{
		Scene: api.Scene{View: scene.Inherit(api.View{Width: 64, Height: 64}, scene.PageDefaults)},
		URL:   "data:text/html," + url.PathEscape(slidingSquare),
	})
	if err != nil {
		return image.Rectangle{}, err
	}
	defer p.Close()
	if err := p.Seek(ctx, 500); err != nil {
		return image.Rectangle{}, err
	}
	layer, err := p.Ink(ctx)
	if err != nil {
		return image.Rectangle{}, err
	}
	return measure.InkOf(layer).Solid, nil
}

// noHost serves a page that belongs to no job, and that loads and saves nothing.
type noHost struct{}

func (noHost) Upload(string) (string, error) { return "", os.ErrNotExist }
func (noHost) Scratch(string) string         { return os.TempDir() }
func (noHost) Limits() api.ServiceLimits     { return scene.DefaultLimits }
func (noHost) Note(string)                   {}
func (noHost) Requested(string)              {}
func (noHost) Unreached(string) *api.Problem { return nil }
func (noHost) Allow(time.Duration)           {}
