package scene

import (
	"cmp"
	"image/color"
	"slices"

	"github.com/mazznoer/csscolorparser"

	"github.com/vernier/vernier/client/api"
)

// DefaultLimits are the limits of a service started without flags.
var DefaultLimits = api.ServiceLimits{
	Browsers: 2, Queue: 64, BodyBytes: 1 << 30, Files: 10_000, SidePx: 8192, Pixels: 40_000_000,
	Frames: 36_000, Steps: 1000, MemoryBytes: 2 << 30,
	JSONValues: 200_000, Readings: 250_000, ValueBytes: 32 << 20, UploadRate: 4 << 10, UploadWaitMS: 60_000,
}

// PageDefaults fills what a page's view leaves open. The default of Now depends on the source.
var PageDefaults = api.View{
	Width: 1280, Height: 800, Scale: 1, Background: "white", ColorScheme: "light", Locale: "en-US", Timezone: "UTC",
	Compositor: api.CompositorGL, Clock: api.ClockVirtual, RefreshHz: 60, Seed: new(int64(1)),
}

// Inherit gives view with every field that it leaves open taken from its device, and then from base.
func Inherit(view, base api.View) api.View {
	view, base = OnDevice(view), OnDevice(base)
	if view.Hide == nil {
		view.Hide = slices.Clone(base.Hide)
	}
	return api.View{
		Device:              cmp.Or(view.Device, base.Device),
		Width:               cmp.Or(view.Width, base.Width),
		Height:              cmp.Or(view.Height, base.Height),
		Scale:               cmp.Or(view.Scale, base.Scale),
		Background:          cmp.Or(view.Background, base.Background),
		CSS:                 cmp.Or(view.CSS, base.CSS),
		Selector:            cmp.Or(view.Selector, base.Selector),
		FullPage:            view.FullPage || base.FullPage,
		Unscrolled:          view.Unscrolled || base.Unscrolled,
		ColorScheme:         cmp.Or(view.ColorScheme, base.ColorScheme),
		ReducedMotion:       view.ReducedMotion || base.ReducedMotion,
		Locale:              cmp.Or(view.Locale, base.Locale),
		Timezone:            cmp.Or(view.Timezone, base.Timezone),
		CrossOriginIsolated: view.CrossOriginIsolated || base.CrossOriginIsolated,
		Hide:                view.Hide,
		Compositor:          cmp.Or(view.Compositor, base.Compositor),
		Clock:               cmp.Or(view.Clock, base.Clock),
		RefreshHz:           cmp.Or(view.RefreshHz, base.RefreshHz),
		Seed:                cmp.Or(view.Seed, base.Seed),
		Now:                 cmp.Or(view.Now, base.Now),
	}
}

// Color reads a CSS colour. field names it in the problem.
func Color(field, css string) (color.NRGBA, error) {
	parsed, err := csscolorparser.Parse(css)
	if err != nil {
		return color.NRGBA{}, invalid("%s: %q is not a CSS colour; write one such as white, #07080f or transparent", field, css)
	}
	r, g, b, a := parsed.Clamp().RGBA255()
	return color.NRGBA{R: r, G: g, B: b, A: a}, nil
}
