package texts

import (
	"context"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check/states"
	"github.com/vernier/vernier/server/scene"
)

// Glance is a states.Visitor's: it judges only the texts that look new, or lie among boxes that do. It needs SparePictures.
// A fault on the way counts only if it is still there at the end. Otherwise it takes a film to tell whether a reader would meet it.
func (w *Watch) Glance(ctx context.Context, page scene.Page, state states.State, last bool) (enough bool, err error) {
	defer func() { w.stop = nil }()
	if state.Name != w.state {
		w.fleeting = nil
	}
	c, where := w.coverage, api.Where{State: state.Name, Stage: w.theme}
	w.passing = false
	at := &stop{glance: true, early: !last}
	if state.Hovers() {
		at.scope = hovered
	}
	if err := w.lookAround(ctx, page, where, at); err != nil {
		return false, err
	}
	for _, t := range w.survey.Texts {
		if w.stop.putOff[t.Key] {
			w.fleeting = append(w.fleeting, t)
		}
	}
	if !last || w.passing || slices.ContainsFunc(w.fleeting, func(t *Text) bool { return !c.wasMet(t) }) {
		return false, nil
	}
	return true, w.seekPending(ctx, page, where, false)
}
