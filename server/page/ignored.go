package page

import (
	"context"
	"strings"

	"github.com/vernier/vernier/client/api"
)

// Ignore tells each of the page's present documents which selectors are ignored, and says of each whether it has a match.
func (p *Page) Ignore(ctx context.Context, selectors []string) ([]bool, error) {
	return guard(ctx, p, func(ctx context.Context) ([]bool, error) {
		if err := p.adoptClosedShadowRoots(ctx); err != nil {
			return nil, err
		}
		parts, err := p.partsOfIgnored(ctx, selectors)
		if err != nil {
			return nil, err
		}
		matched := make([]bool, len(selectors))
		for _, in := range p.watch.documents() {
			here, err := p.ignoreIn(ctx, in, parts)
			if ignoreRefusal(err) != nil {
				return nil, err
			}
			for i, has := range here {
				matched[i] = matched[i] || has
			}
		}
		return matched, nil
	})
}

func (p *Page) partsOfIgnored(ctx context.Context, selectors []string) ([][]string, error) {
	all := make([][]string, len(selectors))
	for i, selector := range selectors {
		for part := range strings.SplitSeq(selector, strings.TrimSpace(into)) {
			part = strings.TrimSpace(part)
			valid, err := call[bool](ctx, p, p.watch.top(), "isSelector", part)
			if err != nil {
				return nil, err
			}
			if !valid {
				return nil, api.Problemf(api.Invalid, "ignore[%d]: %q is not a CSS selector", i, selector)
			}
			all[i] = append(all[i], part)
		}
	}
	return all, nil
}

// ignoreIn gives a frame's document what is left of the selectors at its frame, so the documents around it come first.
func (p *Page) ignoreIn(ctx context.Context, in document, parts [][]string) ([]bool, error) {
	if in.frame != p.watch.mainFrame {
		owner, err := p.ownerOf(ctx, in)
		if err != nil {
			return nil, err
		}
		if parts, err = call[[][]string](ctx, p, owner.in, "partsLeftIn", owner.handle); err != nil {
			return nil, err
		}
	}
	return call[[]bool](ctx, p, in, "setIgnored", parts)
}
