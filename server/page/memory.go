package page

import (
	"context"

	"github.com/chromedp/cdproto/animation"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/heapprofiler"
	"github.com/chromedp/cdproto/memory"
	"github.com/chromedp/cdproto/runtime"

	"github.com/vernier/vernier/server/browser"
	"github.com/vernier/vernier/server/scene"
)

// Memory collects garbage, and says what is left.
func (p *Page) Memory(ctx context.Context) (scene.Memory, error) {
	return guard(ctx, p, func(ctx context.Context) (scene.Memory, error) {
		// The console keeps what was logged for our sake alone.
		browser.Send(p.session, runtime.DiscardConsoleEntries, cdp.Empty{})
		// Script objects and the DOM's hold each other, so that each round frees more.
		for range 3 {
			if err := browser.Send(p.session, heapprofiler.CollectGarbage, cdp.Empty{}).Err(ctx); err != nil {
				return scene.Memory{}, err
			}
		}
		heap, err := browser.Call(ctx, p.session, runtime.GetHeapUsage, cdp.Empty{})
		if err != nil {
			return scene.Memory{}, err
		}
		counted, err := browser.Call(ctx, p.session, memory.GetDOMCounters, cdp.Empty{})
		return scene.Memory{
			HeapBytes: heap.UsedSize + heap.BackingStorageSize,
			Documents: max(int(counted.Documents)-p.svgImages(), len(p.watch.documents())),
		}, err
	})
}

// svgImages counts the images that Chrome counts as documents.
func (p *Page) svgImages() (count int) {
	for _, mediaType := range p.watch.imageTypes() {
		if mediaType == "image/svg+xml" {
			count++
		}
	}
	return count
}

// playbackRate is Animation.setPlaybackRate with a rate that is sent even when 0.
var playbackRate = cdp.Command[playbackRateParams, cdp.Empty]{Method: animation.CommandSetPlaybackRate}

type playbackRateParams struct {
	Rate float64 `json:"playbackRate"`
}

// PauseAnimations stops the time of every CSS and Web animation.
func (p *Page) PauseAnimations(ctx context.Context) error {
	return p.guarded(ctx, browser.Send(p.session, playbackRate, playbackRateParams{}).Err)
}
