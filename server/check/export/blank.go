package export

import (
	"image"
	"image/color"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
)

// content follows whether the screen showed anything at the moments that were compared.
type content struct {
	shown      bool
	exportName string
	first      *image.NRGBA
	backdrop   color.NRGBA
}

func (c *content) add(p pair) {
	const sameLevels = 2 // dithering moves a flat colour this far
	if c.first == nil {
		c.exportName, c.first, c.backdrop = p.exportName, p.screen, p.screen.NRGBAAt(p.screen.Rect.Min.X, p.screen.Rect.Min.Y)
	}
	c.shown = c.shown || measure.InkOf(p.ink).Painted > 0 || measure.Unlike(p.screen, c.backdrop, sameLevels) > 0
}

// content takes the verdict from a comparison of nothing with nothing.
func (j judge) content(c content) {
	if c.shown || c.first == nil {
		return
	}
	for _, rule := range []string{"box", "picture-mean", "picture-pixels"} {
		j.sheet.Rule(rule).Undecided(api.Reason{
			Code:    api.Unsupported,
			Message: "The scene is blank wherever " + c.exportName + " was compared with it, so that proves nothing. If it draws later, give the export an at_ms.",
		}, func() *image.NRGBA { return c.first })
	}
}
