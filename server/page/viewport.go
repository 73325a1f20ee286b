package page

import (
	"context"
	"image"
	"math"

	"github.com/chromedp/cdproto/emulation"
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/browser"
)

const (
	// A tile is as much as the browser draws at once. It repeats itself past its largest texture, and drops
	// content that does not fit its memory for tiles.
	maxTileSide   = 8192
	maxTilePixels = 12_000_000
	// tileMarginPx of each tile are drawn and thrown away, because a backdrop filter sees nothing beyond a tile's edge.
	tileMarginPx = 256
)

func (p *Page) viewport() api.Box {
	return api.Box{Width: float64(p.view.Width), Height: float64(p.view.Height)}
}

// pixelsOf gives the pixels of a picture that a box in CSS px covers.
func pixelsOf(box api.Box, scale float64) image.Rectangle {
	at := func(px float64) int { return int(math.Round(px * scale)) }
	return image.Rect(0, 0, at(box.Width), at(box.Height)).Add(image.Pt(at(box.X), at(box.Y)))
}

// sizeViewport gives the page its size and scale, and has frames show its viewport.
func (p *Page) sizeViewport() sent {
	p.camera.tile = image.Rectangle{}
	params := p.deviceMetrics()
	if scale := p.view.Scale; scale != 1 || p.zoom() != 1 {
		// The scale factor alone changes what the page believes, and not the size of its picture. An area left of the
		// document sizes the picture, and is otherwise ignored, so that the picture still follows the scroll position.
		params.Scale, params.Viewport = scale, &cdppage.Viewport{X: -1, Width: float64(p.view.Width), Height: float64(p.view.Height), Scale: p.zoom()}
	}
	return browser.Send(p.session, emulation.SetDeviceMetricsOverride, params)
}

func (p *Page) deviceMetrics() emulation.SetDeviceMetricsOverrideParams {
	return emulation.SetDeviceMetricsOverrideParams{
		Width: int64(p.view.Width), Height: int64(p.view.Height), Mobile: p.display.mobile,
		DeviceScaleFactor: p.display.scale, ScreenWidth: int64(p.display.width), ScreenHeight: int64(p.display.height),
	}
}

// zoom is the screen's px, as they are drawn, for each CSS px of the page.
func (p *Page) zoom() float64 {
	return float64(p.display.width) / float64(p.view.Width) / p.display.shrink
}

// showTile has frames show an area of the document, in pixels from its top left corner, or the viewport if that
// is empty. The page cannot tell: its layout, its size and its scroll position stay as they are.
func (p *Page) showTile(ctx context.Context, tile image.Rectangle) error {
	switch {
	case tile == p.camera.tile:
		return nil
	case tile.Empty():
		return p.sizeViewport().Err(ctx)
	}
	p.camera.tile = tile
	area, params := p.cssBox(tile), p.deviceMetrics()
	params.Viewport = &cdppage.Viewport{X: area.X, Y: area.Y, Width: area.Width, Height: area.Height, Scale: p.zoom()}
	return browser.Send(p.session, emulation.SetDeviceMetricsOverride, params).Err(ctx)
}

// showViewport comes before any input, which the browser aims by what its frames show.
func (p *Page) showViewport(ctx context.Context) error { return p.showTile(ctx, image.Rectangle{}) }

// shownArea is what frames show, in CSS px of the viewport.
func (p *Page) shownArea() api.Box {
	if p.camera.tile.Empty() {
		return p.viewport()
	}
	area := p.cssBox(p.camera.tile)
	area.X, area.Y = area.X+p.canvas.document.X, area.Y+p.canvas.document.Y
	return area
}

func (p *Page) cssBox(pixels image.Rectangle) api.Box {
	scale := p.view.Scale
	return api.Box{X: float64(pixels.Min.X) / scale, Y: float64(pixels.Min.Y) / scale, Width: float64(pixels.Dx()) / scale, Height: float64(pixels.Dy()) / scale}
}

// tile is an area that is drawn at once, and the part of it that is kept.
type tile struct{ drawn, kept image.Rectangle }

// tilesOf covers an area of the document with as few tiles as the browser can draw.
func tilesOf(area image.Rectangle) (tiles []tile) {
	step := func(length, longest int) int {
		if length <= longest {
			return length
		}
		return longest - 2*tileMarginPx
	}
	size := image.Pt(step(area.Dx(), maxTileSide), step(area.Dy(), min(maxTileSide, maxTilePixels/min(max(1, area.Dx()), maxTileSide))))
	for y := area.Min.Y; y < area.Max.Y; y += size.Y {
		for x := area.Min.X; x < area.Max.X; x += size.X {
			kept := image.Rect(x, y, x+size.X, y+size.Y).Intersect(area)
			tiles = append(tiles, tile{drawn: kept.Inset(-tileMarginPx).Intersect(area), kept: kept})
		}
	}
	return tiles
}
