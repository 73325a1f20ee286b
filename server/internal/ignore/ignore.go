// Package ignore applies the selectors of a request's ignore option to the pages that a check opens.
package ignore

import (
	"context"
	"fmt"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/scene"
)

// List is the selectors of one request. A nil List has none.
type List struct {
	selectors []string
	matched   []bool // in any page so far; nil until one has been asked
}

// New makes the list of a request.
func New(options api.Ignoring) *List { return &List{selectors: options.Ignore} }

// Apply comes before a script asks __vernier.isIgnored, each time, since the page may have new frames. It refuses a bad selector.
func (l *List) Apply(ctx context.Context, page scene.Page) error {
	if l == nil || len(l.selectors) == 0 {
		return nil
	}
	matched, err := page.(scene.Ignorer).Ignore(ctx, l.selectors)
	if err != nil {
		return err
	}
	for i, before := range l.matched {
		matched[i] = matched[i] || before
	}
	l.matched = matched
	return nil
}

// NoteUnmatched notes each selector that had no match in any state.
func (l *List) NoteUnmatched(job scene.Job) {
	for i, matched := range l.matched {
		if !matched {
			job.Note(fmt.Sprintf("ignore[%d], %q, matches nothing", i, l.selectors[i]))
		}
	}
}
