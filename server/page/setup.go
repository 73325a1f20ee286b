package page

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/browser"
)

// sent is a command whose reply has not been waited for.
type sent interface {
	Ready() bool
	Err(ctx context.Context) error
}

func await(ctx context.Context, commands ...sent) error {
	for _, command := range commands {
		if err := command.Err(ctx); err != nil {
			return err
		}
	}
	return nil
}

// setUp makes an empty page, with everything in place that must come before the first byte of the real one.
func (p *Page) setUp(ctx context.Context) error {
	if p.tab == nil {
		tab, err := p.browser.NewTab(ctx, p.options.Proxy)
		if err != nil {
			return err
		}
		p.tab = tab
	}
	p.session = p.tab.Session
	p.settings = settingsFor(p.view, time.Now())
	p.settings.RecordsSound, p.settings.AudioSeconds = p.options.Filming.Sound, max(leastAudioSeconds, p.options.Filming.UntilMS/1000+stepsSeconds)
	p.settings.WatchesSize = p.options.WatchesSize
	p.watch = newWatch(p, p.tab.Frame)
	p.screen = newScreen(p.session, 1000/p.view.RefreshHz)
	if p.settings.Virtual {
		p.clock = &virtualClock{page: p}
	} else {
		p.clock = &realClock{page: p}
	}

	if p.settings.Unclipped {
		if err := p.unclip(ctx); err != nil {
			return err
		}
	}

	s := p.session
	commands := []sent{
		browser.Send(s, inspector.Enable, cdp.Empty{}),
		browser.Send(s, cdppage.Enable, cdppage.EnableParams{}),
		browser.Send(s, runtime.Enable, cdp.Empty{}),
		browser.Send(s, log.Enable, cdp.Empty{}),
		browser.Send(s, network.Enable, networkBuffers),
		browser.Send(s, runtime.AddBinding, runtime.AddBindingParams{Name: tellBinding}),
		browser.Send(s, target.SetAutoAttach, attachToWorkers),
		browser.Send(s, cdppage.SetInterceptFileChooserDialog, cdppage.SetInterceptFileChooserDialogParams{Enabled: true}),
		p.catchDownloads(),
	}
	if !p.tab.Equipped {
		commands = append(commands, addScript(s, defineToolkit))
	}
	commands = append(commands, addScript(s, p.settings.startToolkit()))
	commands = append(commands, p.emulate()...)
	if err := await(ctx, commands...); err != nil {
		return err
	}
	if err := p.signIn(ctx); err != nil {
		return err
	}
	return p.clock.start(ctx)
}

var (
	attachToWorkers = target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true)}
	networkBuffers  = network.EnableParams{MaxTotalBufferSize: new(int64(64 << 20)), MaxResourceBufferSize: new(int64(16 << 20)), MaxPostDataSize: new(int64(1))}
)

func settingsFor(view api.View, now time.Time) scriptSettings {
	settings := scriptSettings{
		Virtual: view.Clock != api.ClockReal, RefreshHz: view.RefreshHz, Scale: view.Scale, Seed: int32(*view.Seed ^ *view.Seed>>32),
		CSS: view.CSS, Hide: append([]string{}, view.Hide...), Unclipped: view.FullPage || view.Selector != "",
	}
	if date, err := time.Parse(time.RFC3339, view.Now); err == nil {
		settings.EpochMS = date.UnixMilli()
	} else if settings.Virtual {
		settings.EpochMS = now.UnixMilli()
	}
	if !settings.Virtual {
		settings.StartMS = now.UnixMilli()
	}
	return settings
}

// fontFamilies are those of a desktop Chrome on Linux. The headless shell's own make sans-serif a serif.
var fontFamilies = cdppage.FontFamilies{
	Standard: "Times New Roman", Fixed: "Monospace", Serif: "Times New Roman", SansSerif: "Arial", Cursive: "Comic Sans MS", Fantasy: "Impact",
}

func (p *Page) emulate() []sent {
	s, view := p.session, p.view
	motion := "no-preference"
	if view.ReducedMotion {
		motion = "reduce"
	}
	commands := []sent{
		p.sizeViewport(),
		browser.Send(s, cdppage.SetFontFamilies, cdppage.SetFontFamiliesParams{FontFamilies: &fontFamilies}),
		browser.Send(s, cdppage.SetBypassCSP, cdppage.SetBypassCSPParams{Enabled: view.CSS != ""}), // a host's styles are not the page's to refuse
		browser.Send(s, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}),
		browser.Send(s, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: view.Timezone}),
		browser.Send(s, emulation.SetLocaleOverride, emulation.SetLocaleOverrideParams{Locale: view.Locale}),
		browser.Send(s, emulation.SetUserAgentOverride, userAgentOf(view, p.browser.Version)),
		browser.Send(s, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
			{Name: "prefers-color-scheme", Value: view.ColorScheme}, {Name: "prefers-reduced-motion", Value: motion},
		}}),
	}
	if p.display.touch {
		commands = append(commands, p.emulateTouch())
	}
	return commands
}

func (p *Page) checkHideSelectors(ctx context.Context) error {
	for i, selector := range p.view.Hide {
		valid, err := call[bool](ctx, p, p.watch.top(), "isSelector", selector)
		if err != nil {
			return err
		}
		if !valid {
			return api.Problemf(api.Invalid, "view.hide[%d]: %q is not a CSS selector", i, selector)
		}
	}
	return nil
}
