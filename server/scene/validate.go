package scene

import (
	"cmp"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // a container may have no zone files

	"golang.org/x/net/http/httpguts"
	"golang.org/x/text/language"

	"github.com/vernier/vernier/client/api"
)

// MaxTimeMS is the latest page time that a request may name: a day.
const MaxTimeMS = 24 * 60 * 60 * 1000

func invalid(format string, args ...any) error { return api.Problemf(api.Invalid, format, args...) }

// Validate refuses a scene that cannot be shown. prefix, such as "stages[1].", places it in its request.
func Validate(prefix string, scene api.Scene, limits api.ServiceLimits) error {
	return cmp.Or(
		validateSource(prefix+"source", scene.Source),
		validateView(prefix+"view", scene.View, limits),
		ValidateSteps(prefix+"steps", scene.Steps, limits),
		ValidateTime(prefix+"timeout_ms", float64(scene.TimeoutMS)),
	)
}

// ValidateTime refuses a time or a length that is negative or beyond reason.
func ValidateTime(field string, ms float64) error {
	return Between(field, ms, 0, MaxTimeMS)
}

// Between refuses a number outside low to high.
func Between(field string, value, low, high float64) error {
	if value >= low && value <= high {
		return nil
	}
	return invalid("%s is %.10g; give a number from %.10g to %.10g", field, value, low, high)
}

// OneOf refuses a word that is neither empty nor allowed.
func OneOf(field, value string, allowed ...string) error {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	return invalid("%s is %q; give one of %s", field, value, strings.Join(allowed, ", "))
}

// ValidateSize refuses a picture, in pixels, that is past the service's limits.
func ValidateSize(field string, width, height float64, limits api.ServiceLimits) error {
	switch {
	case width < 0 || height < 0:
		return invalid("%s is %.0f×%.0f; give a positive width and height", field, width, height)
	case max(width, height) > float64(limits.SidePx):
		return invalid("%s is %.0f×%.0f px; the limit is %d px a side, so ask for less or a lower scale, or raise vernierd's --max-side-px",
			field, width, height, limits.SidePx)
	case width*height > float64(limits.Pixels):
		return invalid("%s is %.0f×%.0f px; the limit is %d pixels in all, so ask for less or a lower scale, or raise vernierd's --max-pixels",
			field, width, height, limits.Pixels)
	}
	return nil
}

func validateSource(field string, source api.Source) error {
	if countSet(source.HTML != "", source.URL != "", source.File != "") > 1 {
		return invalid("%s has more than one of html, url and file; keep one", field)
	}
	if source.URL != "" {
		address, err := url.Parse(source.URL)
		if err != nil || (address.Scheme != "http" && address.Scheme != "https") || address.Host == "" {
			return invalid("%s.url must begin with http:// or https:// and name a host; to look at a file, upload it", field)
		}
	}
	if _, err := url.Parse("http://host" + source.Path); source.Path != "" && (err != nil || source.Path[0] != '/') {
		return invalid("%s.path is %q; give a route that begins with a slash, such as /pricing, and write a percent sign as %%25", field, source.Path)
	}
	for name, value := range source.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return invalid("%s.headers: %q is not a valid HTTP header; remove spaces from its name and line breaks from its value", field, name)
		}
	}
	if source.StorageState != nil {
		for i, cookie := range source.StorageState.Cookies {
			if cookie.URL == "" && cookie.Domain == "" {
				return invalid("%s.storage_state.cookies[%d] needs a domain or a url", field, i)
			}
		}
	}
	return nil
}

func validateView(field string, view api.View, limits api.ServiceLimits) error {
	view = Inherit(view, api.View{Scale: 1, Background: "white", Locale: "en-US", RefreshHz: 60, Now: "real"})
	if _, err := Color(field+".background", view.Background); err != nil {
		return err
	}
	if _, err := language.Parse(view.Locale); err != nil || strings.Contains(view.Locale, "_") {
		return invalid("%s.locale is %q; give a language tag such as de-DE", field, view.Locale)
	}
	if _, err := time.LoadLocation(view.Timezone); err != nil || view.Timezone == "Local" {
		return invalid("%s.timezone is %q; give an IANA name such as Europe/Berlin", field, view.Timezone)
	}
	if now, err := time.Parse(time.RFC3339, view.Now); view.Now != "real" && (err != nil || now.Unix() < 1) {
		return invalid(`%s.now is %q; give "real", or a date after 1970 such as 2025-01-01T10:10:00Z`, field, view.Now)
	}
	if view.FullPage && view.Selector != "" {
		return invalid("%s has both selector and full_page; keep one", field)
	}
	return cmp.Or(
		OneOf(field+".device", view.Device, api.DeviceDesktop, api.DeviceTablet, api.DevicePhone),
		Between(field+".scale", view.Scale, 0.1, 16),
		ValidateSize(field+" (width and height)", math.Round(float64(view.Width)*view.Scale), math.Round(float64(view.Height)*view.Scale), limits),
		Between(field+".refresh_hz", view.RefreshHz, 1, 500),
		OneOf(field+".color_scheme", view.ColorScheme, "light", "dark", "no-preference"),
		OneOf(field+".compositor", view.Compositor, api.CompositorGL, api.CompositorSoftware),
		OneOf(field+".clock", view.Clock, api.ClockVirtual, api.ClockReal),
	)
}

// ValidateSteps refuses steps that cannot be done on any page.
func ValidateSteps(field string, steps []api.Step, limits api.ServiceLimits) error {
	if len(steps) > limits.Steps {
		return invalid("%s has %d steps; the limit is %d", field, len(steps), limits.Steps)
	}
	for i, step := range steps {
		if err := validateStep(fmt.Sprintf("%s[%d]", field, i), step, limits); err != nil {
			return err
		}
	}
	return nil
}

func validateStep(field string, s api.Step, limits api.ServiceLimits) error {
	keys := countSet(s.Click != nil, s.Hover != nil, s.Focus != "", s.Press != "", s.Type != nil, s.Select != nil,
		s.Upload != nil, s.Drag != nil, s.Scroll != nil, s.Resize != nil, s.Goto != "", s.Eval != "",
		s.WaitMS != nil, s.WaitFor != "", s.WaitUntil != "")
	switch {
	case keys != 1:
		return invalid(`%s has %d actions; give each step exactly one, such as {"click": "#start"}`, field, keys)
	case s.Click != nil:
		return validateTarget(field+".click", *s.Click)
	case s.Hover != nil:
		return validateTarget(field+".hover", *s.Hover)
	case s.Drag != nil:
		return cmp.Or(validateTarget(field+".drag.from", s.Drag.From), validateTarget(field+".drag.to", s.Drag.To))
	case s.Scroll != nil && *s.Scroll == api.Target{}:
		return invalid("%s.scroll needs a selector, or x or y", field)
	case s.Select != nil && s.Select.Selector == "":
		return invalid("%s.select needs a selector and a value", field)
	case s.Upload != nil && (s.Upload.Selector == "" || len(s.Upload.Files) == 0):
		return invalid("%s.upload needs a selector and files", field)
	case s.Resize != nil && min(s.Resize.Width, s.Resize.Height) < 1:
		return invalid("%s.resize needs a positive width and height", field)
	case s.Resize != nil:
		return ValidateSize(field+".resize", float64(s.Resize.Width), float64(s.Resize.Height), limits)
	case s.WaitMS != nil:
		return ValidateTime(field+".wait_ms", *s.WaitMS)
	case s.Goto != "":
		if to, err := url.Parse(s.Goto); err != nil || !slices.Contains([]string{"", "http", "https"}, to.Scheme) {
			return invalid("%s.goto must be an http or https address, or one relative to the page", field)
		}
	}
	return nil
}

func validateTarget(field string, target api.Target) error {
	if target == (api.Target{}) || (target.X == nil) != (target.Y == nil) {
		return invalid("%s needs a selector, or both x and y", field)
	}
	return nil
}

func countSet(flags ...bool) int {
	count := 0
	for _, set := range flags {
		if set {
			count++
		}
	}
	return count
}
