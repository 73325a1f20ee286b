package texts

import (
	"context"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check/states"
	"github.com/vernier/vernier/server/scene"
)

const (
	// Up to fewTexts are scrolled to one by one, which is quicker than a tour.
	fewTexts = 8
	// maxCentered bounds the texts of one state that get a stop of their own.
	maxCentered = 40
)

// scope is how much of a page a search takes in. findTexts in scripts/find.js reads it.
type scope string

const (
	wholePage scope = ""
	inView    scope = "view"
	// hovered is inView unless a script has changed an element, since the styles of a hover end as the pointer moves on.
	hovered scope = "hover"
)

// stop is one place that the page has been scrolled to.
type stop struct {
	// centered is the key of the text that it is for, if it is for one.
	centered string
	// glance says that it is for a state, where the page happens to stand, and early that the page may go on changing.
	glance, early bool
	scope         scope
	// wanted are the keys of the texts to judge there. It is nil until they have been found.
	wanted map[string]bool
	// doubtful are those whose faults may be the scroll's doing, and putOff those that had one.
	doubtful, putOff map[string]bool
	looping          bool
}

// choose picks the texts that have not been examined as they now look, and says whether there is any.
func (s *stop) choose(survey *Survey, c *coverage) bool {
	s.wanted, s.doubtful, s.putOff = map[string]bool{}, map[string]bool{}, map[string]bool{}
	height := survey.page.Canvas().Height
	for _, t := range survey.Texts {
		if !t.Language || (c.isExamined(t) && !s.glance) || (s.glance && c.wasMet(t)) {
			continue
		}
		box := t.Box()
		central := t.Key == s.centered || (box[1] > height/3 && box[3] < 2*height/3)
		// Many pages fade a text in as it nears the middle, and a bar's shadow falls on what passes under it.
		s.doubtful[t.Key] = !central && !t.Pinned && !t.Looping && (c.looks[t.Key] != t.Looks || len(t.Covers) > 0)
		if s.glance {
			s.doubtful[t.Key] = s.early
		}
		s.wanted[t.Key], s.looping = true, s.looping || t.Looping
	}
	return len(s.wanted) > 0
}

// within gives those of some texts that are to be judged. With no stop, that is all.
func (s *stop) within(texts []*Text) []*Text {
	if s == nil {
		return texts
	}
	return slices.DeleteFunc(slices.Clone(texts), func(t *Text) bool { return !s.wanted[t.Key] })
}

// putsOff says whether a text's findings must wait until it is in the middle of the screen.
func (s *stop) putsOff(t *Text, findings []Finding) bool {
	if s == nil || !s.doubtful[t.Key] || !slices.ContainsFunc(findings, func(f Finding) bool { return f.Slack < 0 }) {
		return false
	}
	s.putOff[t.Key] = true
	return true
}

// Scroll examines the texts that are out of view, once Frame has seen all the frames of a state. A page at rest is
// toured whole, since scrolling may bring texts that are not there yet. In other states only what looks new is sought.
func (w *Watch) Scroll(ctx context.Context, page scene.Page, state states.State) error {
	defer func() { w.stop = nil }()
	if !w.current {
		if err := w.refresh(ctx, page); err != nil {
			return err
		}
	}
	return w.seekPending(ctx, page, api.Where{State: state.Name, Stage: w.theme}, state.Name == states.Rest)
}

func (w *Watch) seekPending(ctx context.Context, page scene.Page, where api.Where, atRest bool) error {
	c := w.coverage
	if atRest || len(c.pending) > fewTexts || slices.ContainsFunc(c.pending, func(t *Text) bool { return !c.small[t.Key] }) {
		if err := w.tour(ctx, page, where, atRest); err != nil {
			return err
		}
	}
	return w.centerEach(ctx, page, where)
}

// refresh finds the texts again, as what is out of view can change with no picture showing it.
func (w *Watch) refresh(ctx context.Context, page scene.Page) error {
	err := w.find(ctx, page, wholePage)
	if err == nil {
		w.coverage.see(w.survey, nil)
	}
	return err
}

func (w *Watch) tour(ctx context.Context, page scene.Page, where api.Where, whole bool) error {
	c := w.coverage
	// A text larger than its window is never in full view, and a tour shows all of it in parts.
	inParts, putOff, stops := map[appearance]*Text{}, map[string]bool{}, 0
	cut, err := page.Tour(ctx, func() (bool, error) {
		if stops++; w.mostStops > 0 && stops > w.mostStops {
			c.cutScrollers = max(c.cutScrollers, 1)
			return false, nil
		}
		at := &stop{}
		if whole { // every screen gets its turn, and the whole page is searched again at the end
			at.scope = inView
		}
		err := w.lookAround(ctx, page, where, at)
		for _, t := range w.stop.within(w.survey.Texts) {
			putOff[t.Key] = putOff[t.Key] || w.stop.putOff[t.Key]
			if t.Veiled || !t.Overlaid {
				inParts[c.appearanceOf(t)] = t
			}
		}
		return whole || len(c.pending) > 0, err
	})
	c.cutScrollers = max(c.cutScrollers, cut)
	for _, t := range inParts {
		if !putOff[t.Key] {
			c.markExamined(t)
		}
	}
	if err != nil || stops == 0 {
		return err
	}
	return w.refresh(ctx, page)
}

// centerEach gives each text that is still not examined a stop of its own.
func (w *Watch) centerEach(ctx context.Context, page scene.Page, where api.Where) error {
	c, tried := w.coverage, map[string]bool{}
	// What lies past the end of a tour that was cut is too much to go to.
	for len(tried) < maxCentered && c.cutScrollers == 0 {
		next := slices.IndexFunc(c.pending, func(t *Text) bool { return !tried[t.Key] })
		if next < 0 {
			break
		}
		target := c.pending[next]
		tried[target.Key] = true
		selectors, err := w.survey.Selectors(ctx, []*Text{target})
		if err != nil {
			return err
		}
		err = states.Missed(page.Center(ctx, withoutPart(selectors[target])))
		if err == nil {
			err = w.lookAround(ctx, page, where, &stop{centered: target.Key})
		}
		if err != nil && !states.IsMissed(err) {
			return err
		}
		for _, t := range w.survey.Texts {
			if t.Key == target.Key {
				c.markExamined(t)
			}
		}
	}
	for _, t := range c.pending {
		c.unreached[c.appearanceOf(t)] = true
	}
	return nil
}

// lookAround judges what is new at one stop, through a loop if any of it has one.
func (w *Watch) lookAround(ctx context.Context, page scene.Page, where api.Where, at *stop) error {
	w.stop = at
	w.beginState()
	where.AtMS = new(0.0)
	err := w.Frame(ctx, page, &states.Frame{Scene: page, Where: where, Settled: true}, nil)
	if err == nil && w.stopped != nil {
		err = w.stopped(w.picture)
	}
	if err != nil || !w.stop.looping {
		return err
	}
	return states.Loop(ctx, page, where, func(frame *states.Frame) error { return w.Frame(ctx, page, frame, nil) })
}
