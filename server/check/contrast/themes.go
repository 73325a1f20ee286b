package contrast

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"image/color"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/server/check/states"
	"github.com/vernier/vernier/server/scene"
)

const maxThemes = 16

var defaultThemes = []api.Theme{
	{Name: "dark", Background: "#07080f", Color: "#eceefb", ColorScheme: "dark"},
	{Name: "light", Background: "#f3f4fc", Color: "#14172b", ColorScheme: "light"},
}

// schemes are the themes of a whole page, which has no host: a visitor only prefers light or dark.
var schemes = []api.Theme{{Name: "light", ColorScheme: "light"}, {Name: "dark", ColorScheme: "dark"}}

func hasNoHost(request *api.ContrastRequest) bool {
	return len(request.Themes) == 0 && request.View.Background == "" && scene.IsWholePage(request.Scene)
}

// themesOf lets a view that states its own background or scheme narrow the default themes, which would override it.
func themesOf(request *api.ContrastRequest) []api.Theme {
	switch view := request.View; {
	case len(request.Themes) > 0:
		return request.Themes
	case view.Background != "":
		return []api.Theme{{Name: "view"}}
	case hasNoHost(request) && view.ColorScheme != "":
		return []api.Theme{{Name: view.ColorScheme}}
	case hasNoHost(request):
		return schemes
	case view.ColorScheme == "dark":
		return defaultThemes[:1]
	case view.ColorScheme != "":
		return defaultThemes[1:]
	}
	return defaultThemes
}

func validateThemes(request *api.ContrastRequest) error {
	if len(request.Themes) > maxThemes {
		return api.Problemf(api.Invalid, "themes has %d entries; the limit is %d", len(request.Themes), maxThemes)
	}
	names := []string{""}
	for i, theme := range themesOf(request) {
		field := fmt.Sprintf("themes[%d].", i)
		if slices.Contains(names, theme.Name) {
			return api.Problemf(api.Invalid, "%sname is %q; give each theme a name of its own", field, theme.Name)
		}
		names = append(names, theme.Name)
		backgroundField := field + "background"
		if theme.Background == "" {
			backgroundField = "view.background"
		}
		background, backgroundErr := scene.Color(backgroundField, cmp.Or(theme.Background, request.View.Background, "white"))
		_, colorErr := scene.Color(field+"color", cmp.Or(theme.Color, "black"))
		if err := cmp.Or(backgroundErr, colorErr, scene.OneOf(field+"color_scheme", theme.ColorScheme, "light", "dark")); err != nil {
			return err
		}
		if background.A < 255 {
			return api.Problemf(api.Invalid,
				"%s is not opaque, and contrast depends on what shows through; give the colour that will be behind the page", backgroundField)
		}
	}
	return nil
}

// unthemeIframes keeps the theme to the outermost document: a host's colours do not reach into the page's own frames.
const unthemeIframes = `if (self !== top) {
	const sheet = new CSSStyleSheet();
	sheet.replaceSync('@layer vernier-theme { :root { color: revert; color-scheme: revert } }');
	document.adoptedStyleSheets.push(sheet);
}`

// appliedTheme is a theme as it bears on one page.
type appliedTheme struct {
	api.Theme
	// hosts says that the page is transparent, and so takes the theme's colours. Otherwise it is only told the scheme.
	hosts bool
	// own says that the page is a whole one, or was found to paint its own background.
	own bool
}

// themeFor looks at the page over nothing, in the theme's scheme, to see whether it paints its own background.
func themeFor(ctx context.Context, job scene.Job, request *api.ContrastRequest, theme api.Theme) (appliedTheme, error) {
	if hasNoHost(request) {
		return appliedTheme{Theme: theme, own: true}, nil
	}
	if theme == (api.Theme{Name: theme.Name}) {
		return appliedTheme{Theme: theme}, nil
	}
	subject := request.Scene
	subject.View.Background, subject.View.ColorScheme = "transparent", cmp.Or(theme.ColorScheme, subject.View.ColorScheme)
	opened, err := job.Open(ctx, subject)
	if err != nil {
		return appliedTheme{}, err
	}
	defer opened.Close()
	if _, isPage := opened.(scene.Page); !isPage {
		return appliedTheme{}, errNoPage
	}
	if err := opened.Seek(ctx, request.RestMS); err != nil {
		return appliedTheme{}, err
	}
	if _, _, err := states.Settle(ctx, opened, request.RestMS); err != nil {
		return appliedTheme{}, err
	}
	picture, err := opened.Picture(ctx)
	if err != nil || !measure.Opaque(picture) {
		return appliedTheme{Theme: theme, hosts: true}, err
	}
	return appliedTheme{Theme: api.Theme{Name: theme.Name, ColorScheme: theme.ColorScheme}, own: true}, nil
}

// credit says, after a failing text's two colours, what the host had to do with them.
func (theme appliedTheme) credit(text, back color.NRGBA) string {
	isTheHosts := func(seen color.NRGBA, written string) bool {
		own, err := scene.Color("", written)
		return err == nil && measure.ContrastRatio(seen, own) < 1.02
	}
	switch {
	case !theme.hosts:
		return ""
	case isTheHosts(back, theme.Background) || isTheHosts(text, theme.Color):
		return " in the host's colours, since the page paints no background of its own"
	}
	return " under the host's theme"
}

// themed sets a valid theme's colours in the first cascade layer, which every rule of the page outranks.
// A page that insists on the other colour scheme keeps the browser's colours for it, as it would in a host's frame.
func themed(subject api.Scene, theme appliedTheme) api.Scene {
	view, rules := &subject.View, ""
	view.Background, view.ColorScheme = cmp.Or(theme.Background, view.Background), cmp.Or(theme.ColorScheme, view.ColorScheme)
	if !theme.hosts {
		return subject
	}
	if c, err := scene.Color("", theme.Color); err == nil {
		own := fmt.Sprintf("%s%02x", hex(c), c.A)
		byScheme := map[string]string{"": own, "light": "light-dark(" + own + ", CanvasText)", "dark": "light-dark(CanvasText, " + own + ")"}
		rules += ":root { color: " + byScheme[theme.ColorScheme] + " }"
	}
	if theme.ColorScheme != "" {
		rules += ":root { color-scheme: " + theme.ColorScheme + " }"
	}
	if c, err := scene.Color("", view.Background); err == nil && theme.ColorScheme == "dark" {
		rules += ":root[data-vernier-bare-body] { background-color: light-dark(Canvas, " + hex(c) + "); transition: none !important }"
	}
	if rules != "" {
		view.CSS = "@layer vernier-theme;\n" + view.CSS + "\n@layer vernier-theme { " + rules + " }"
		subject.Source.InitScript += "\n;" + unthemeIframes
	}
	return subject
}

//go:embed backdrop.js
var backdropSource string

var backdropScript = scene.Script{Name: "contrast", Source: backdropSource}

// showBackground is needed under a dark scheme, where the browser paints its own grey over view.background.
func showBackground(ctx context.Context, page scene.Page, theme appliedTheme) (err error) {
	if theme.hosts && theme.ColorScheme == "dark" {
		_, err = page.Inspect(ctx, backdropScript, "markBareBody")
	}
	return err
}
