package page

import (
	"bytes"
	"context"
	"regexp"
	"slices"
)

// schemeAnswer is what mayAnswerScheme in scripts/scheme.js says of a document.
type schemeAnswer struct {
	May bool `json:"may"`
	// Unreadable says that it has a style sheet whose rules scripts may not read.
	Unreadable bool `json:"unreadable"`
}

var mentionsScheme = regexp.MustCompile(`prefers-color-scheme|color-scheme\s*:[^;}]*(light[^;}]*dark|dark[^;}]*light|var\()`)

// MayAnswerScheme says whether the page, as far as it has loaded, could look different in the other colour scheme.
func (p *Page) MayAnswerScheme(ctx context.Context) (bool, error) {
	return guard(ctx, p, func(ctx context.Context) (bool, error) {
		answers, err := askCanvas[schemeAnswer](ctx, p, "mayAnswerScheme")
		if may := slices.ContainsFunc(answers, func(a schemeAnswer) bool { return a.May }); may || err != nil {
			return may, err
		}
		if !slices.ContainsFunc(answers, func(a schemeAnswer) bool { return a.Unreadable }) {
			return false, nil
		}
		// Nearly every page has a sheet from another origin, for its fonts, so the sheets are read as they came over the wire.
		for _, id := range p.watch.styleSheets()[p.schemelessSheets:] {
			body, kept, err := p.bodyOf(ctx, id)
			// The plain search is many times as quick as the pattern.
			if css := bytes.ToLower(body); err != nil || !kept || (bytes.Contains(css, []byte("color-scheme")) && mentionsScheme.Match(css)) {
				return true, err
			}
			p.schemelessSheets++
		}
		return false, nil
	})
}
