package share

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"net/http"
	"os"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/site"
	"github.com/vernier/vernier/server/scene"
)

const (
	maxImageBytes = 32 * megabyte
	blankLevels   = 8 // a JPEG's noise
	staleLevels   = 40
	thumbnailSide = 320 // px; one is kept for each image of a site
)

var (
	white = color.NRGBA{R: 255, G: 255, B: 255, A: 255}
	// shownKinds are the types that previews are drawn from.
	shownKinds = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}
)

// gallery fetches each image once, however many pages name it.
type gallery struct {
	job     scene.Job
	crawler *site.Crawler
	found   map[string]*preview
}

func (g gallery) get(ctx context.Context, page *site.Page, tag string) (*preview, error) {
	address := g.crawler.Resolve(page, content(page, tag))
	if !site.IsWeb(address) {
		return &preview{fault: "is not at an http or https address"}, nil
	}
	if found := g.found[address.String()]; found != nil {
		return found, nil
	}
	file, err := g.crawler.Download(ctx, address, maxImageBytes)
	if err != nil {
		return nil, err
	}
	found := &preview{doubt: file.Doubt, bytes: len(file.Content), servedAs: file.MediaType, kind: site.MediaType(http.DetectContentType(file.Content))}
	g.found[address.String()] = found
	switch {
	case file.TooLarge:
		found.fault, found.doubt = fmt.Sprintf("is over %d MB, which no service takes", maxImageBytes/megabyte), nil
	case file.Doubt != nil:
	case file.Status != http.StatusOK:
		found.fault = cmp.Or(file.Fault, fmt.Sprint("answers ", file.Status))
	case !slices.Contains(shownKinds, found.kind):
		found.fault = fmt.Sprintf("is served as %q, and its content is no PNG, JPEG, GIF or WebP, which is what previews show", file.MediaType)
	default:
		err = g.examine(ctx, found, file.Content)
	}
	if problem, ok := errors.AsType[*api.Problem](err); ok && slices.Contains([]api.Code{api.UnreadableMedia, api.Invalid, api.TooLarge}, problem.Code) {
		found.fault, err = "cannot be decoded: "+problem.Detail, nil
	}
	return found, err
}

func (g gallery) examine(ctx context.Context, found *preview, content []byte) error {
	found.path = g.job.Scratch("")
	if err := os.WriteFile(found.path, content, 0o600); err != nil {
		return err
	}
	probe, err := g.job.Probe(ctx, found.path)
	if err != nil {
		return err
	}
	if !probe.Complete {
		found.fault = "is cut off or damaged"
		return nil
	}
	shown, err := g.decode(ctx, found)
	if err != nil {
		return err
	}
	dominant, _ := measure.Dominant(shown)
	found.size, found.paintedPercent = shown.Rect.Size(), measure.Unlike(shown, dominant, blankLevels)
	found.thumbnail, _ = picture.Fit(shown, thumbnailSide, thumbnailSide)
	return nil
}

func (g gallery) decode(ctx context.Context, found *preview) (*image.NRGBA, error) {
	clip, err := g.job.OpenFile(ctx, found.path, api.View{})
	if err != nil {
		return nil, err
	}
	defer clip.Close()
	return clip.Picture(ctx)
}

// compare holds a page's image to a fresh capture of the scene that it should show.
func (g gallery) compare(ctx context.Context, gauge *check.Gauge, page *site.Page, subject api.Scene, atMS float64) error {
	tags := imageTags(page)
	if len(tags) == 0 {
		gauge.Undecided(api.Reason{Code: api.Unsupported, Message: "The page names no image to compare with the preview."}, nil)
		return nil
	}
	found, err := g.get(ctx, page, tags[0])
	if err != nil {
		return err
	}
	if found.thumbnail == nil {
		gauge.Undecided(*cmp.Or(found.doubt, &api.Reason{Code: api.LoadFailed, Message: "The image " + found.fault + "."}), nil)
		return nil
	}
	stored, err := g.decode(ctx, found)
	if err != nil {
		return err
	}
	now, err := g.capture(ctx, subject, found.size, atMS)
	if err != nil {
		return err
	}
	stored, now = measure.Over(stored, white), measure.Over(now, white)
	gauge.Observe(check.Observation{
		Value: measure.Differ(now, stored, staleLevels).Percent, Where: api.Where{Stage: page.Path, Selector: selectorOf(tags[0]), AtMS: &atMS},
		Message:  fmt.Sprintf("%s of the pixels of %.200s are over %d levels from the scene as it is now", check.Amount, content(page, tags[0]), staleLevels),
		Evidence: check.SideBySide("the scene now", now, "the preview image", stored, staleLevels),
	})
	return nil
}

// capture draws at the image's own resolution where the view leaves that open, since resampling would blur every edge.
func (g gallery) capture(ctx context.Context, subject api.Scene, size image.Point, atMS float64) (*image.NRGBA, error) {
	view := &subject.View
	if view.Scale == 0 && view.Width > 0 && !scene.FollowsPage(subject) {
		view.Scale = float64(size.X) / float64(view.Width)
	}
	inCSS := func(px int) int { return int(float64(px)/cmp.Or(view.Scale, 1) + 0.5) }
	view.Width, view.Height = cmp.Or(view.Width, inCSS(size.X)), cmp.Or(view.Height, inCSS(size.Y))
	opened, err := g.job.Open(ctx, subject)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	if err := opened.Seek(ctx, atMS); err != nil {
		return nil, err
	}
	shown, err := opened.Picture(ctx)
	if err != nil {
		return nil, err
	}
	return scene.Fit(shown, size, white), nil
}
