package texts

import (
	"cmp"
	"context"
	"fmt"
	"hash/maphash"
	"image"
	"maps"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check/states"
	"github.com/vernier/vernier/server/internal/ignore"
	"github.com/vernier/vernier/server/scene"
)

// Reader judges some of a survey's texts. One that is not drawn gets no finding. unread are those that it could not tell about.
type Reader func(ctx context.Context, survey *Survey, wanted []*Text) (findings map[*Text][]Finding, unread []*Text, err error)

// Watch follows the texts of a page through the frames of its states, and reads each only when it has changed.
type Watch struct {
	read    Reader
	live    bool // the page is on the real clock
	ignored *ignore.List
	history *history
	seed    maphash.Seed

	theme, state string
	picture      *image.NRGBA // of the last frame
	survey       *Survey      // of the last frame
	current      bool         // the survey was made in the last frame
	passing      bool         // one-shot motion was under way in the last frame
	looks        map[string]*look
	readings     map[string][]reading // by key: the first and the latest
	coverage     *coverage
	hasSteps     bool  // the request's own steps have touched the page
	stop         *stop // where the page has been scrolled to, or nil

	mostStops                     int // 0 for the page's own limits
	stopped                       func(*image.NRGBA) error
	sparing, showsPasses, unshown bool
	fleeting                      []*Text // as they were at fault on the way into this state
}

// look is how a text has looked since some moment.
type look struct {
	hash    uint64
	sinceMS float64
}

type reading struct {
	hash     uint64
	findings []Finding
}

// heldMS is how long a text must look the same, while other things make an entrance, to count as steady.
const heldMS = 500

// NewWatch makes a watch for one request.
func NewWatch(view api.View, read Reader) *Watch {
	return &Watch{
		read: read, live: view.Clock == api.ClockReal, history: newHistory(), seed: maphash.MakeSeed(), readings: map[string][]reading{},
		coverage: newCoverage(),
	}
}

// AfterSteps says that even the page at rest has had steps done to it, which may have opened a menu.
func (w *Watch) AfterSteps() { w.hasSteps = true }

// SparePictures has a still page pictured only for evidence: that of faults, and with showsPasses of the rest too.
// The reader then takes the pictures that it needs, and cannot ask for Boxes.
func (w *Watch) SparePictures(showsPasses bool) { w.sparing, w.showsPasses = true, showsPasses }

// NoEvidence has a stop pictured only as its reader needs. Unlike SparePictures, it leaves the reader Boxes, and rules out Glance.
func (w *Watch) NoEvidence() { w.sparing, w.unshown = true, true }

// AtEachStop has a function called wherever the page has been scrolled to and looked at. Its picture is nil if none was needed.
func (w *Watch) AtEachStop(stopped func(*image.NRGBA) error) { w.stopped = stopped }

// LimitStops ends a tour after so many, and leaves the rest unexamined.
func (w *Watch) LimitStops(most int) { w.mostStops = most }

// TextMoves says whether any text has changed its place in the frames of this state so far.
func (w *Watch) TextMoves() bool {
	for _, t := range w.history.tracks {
		if t.moves != [4]int{} {
			return true
		}
	}
	return false
}

// Picture is of the last frame.
func (w *Watch) Picture() *image.NRGBA { return w.picture }

// Ignore has the findings about what is inside a list's matches marked.
func (w *Watch) Ignore(list *ignore.List) { w.ignored = list }

// Frame looks at a frame of a page. layer is any picture of it that changes when a text does; nil takes one.
func (w *Watch) Frame(ctx context.Context, page scene.Page, frame *states.Frame, layer *image.NRGBA) error {
	if where := frame.Where; w.looks == nil || where.State != w.state || where.Stage != w.theme {
		if where.Stage != w.theme {
			clear(w.readings)
		}
		w.theme, w.state, w.coverage.theme = where.Stage, where.State, where.Stage
		w.beginState()
	}
	spareMS := 0
	if frame.Settled {
		spareMS = 1 // page time is in whole ms, and motion need not end on one
	}
	documents, err := scene.Inspect[bool](ctx, page, script, "holdStill", spareMS)
	if err != nil {
		return err
	}
	passing := slices.ContainsFunc(documents, func(document scene.Answer[bool]) bool { return document.Value })
	if err := w.held(ctx, page, frame.Where, layer, passing); err != nil {
		return err
	}
	_, err = page.Inspect(ctx, script, "letGo")
	return err
}

func (w *Watch) beginState() {
	w.history.endState()
	w.picture, w.looks = nil, map[string]*look{}
}

func (w *Watch) find(ctx context.Context, page scene.Page, within scope) (err error) {
	if err := w.ignored.Apply(ctx, page); err != nil {
		return err
	}
	if w.survey, err = find(ctx, page, w.sparing && !w.unshown, within); err == nil {
		w.survey.Untouched = w.state == states.Rest && !w.hasSteps
	}
	return err
}

func (w *Watch) held(ctx context.Context, page scene.Page, where api.Where, layer *image.NRGBA, passing bool) (err error) {
	// At a stop the texts are found first, since there may be none that is worth a picture.
	arrives := w.stop != nil && w.stop.wanted == nil
	if arrives {
		if err := w.find(ctx, page, w.stop.scope); err != nil {
			return err
		}
		if !w.stop.choose(w.survey, w.coverage) {
			w.coverage.see(w.survey, nil)
			return nil
		}
	}
	var whole *image.NRGBA
	// Pictures tell one frame from the next, and a stop at which nothing moves has only one.
	if single := w.sparing && arrives && !w.stop.looping && !passing && !w.live; layer == nil && !single {
		if whole, err = page.Picture(ctx); err != nil {
			return err
		}
		layer = whole
	}
	// A page gives the very same picture for as long as its pixels stay the same.
	if w.current = arrives || layer != w.picture || passing != w.passing; w.current {
		if !arrives {
			if err := w.find(ctx, page, wholePage); err != nil {
				return err
			}
		}
		w.picture, w.passing, w.survey.Picture = layer, passing, whole
		w.noteLooks(layer, *where.AtMS)
	}
	steady := func(t *Text) bool { return !passing || (!t.Animated && *where.AtMS-w.looks[t.Key].sinceMS >= heldMS) }
	inQuestion := w.stop.within(w.survey.Texts)
	var wanted []*Text
	for _, t := range inQuestion {
		if _, known := w.recall(t); !known && (steady(t) || !w.history.settled[t.Key]) {
			wanted = append(wanted, t)
		}
	}
	if err := w.readAfresh(ctx, wanted); err != nil {
		return err
	}
	if !passing {
		w.history.frames++
	}
	var judged []*Text
	for _, t := range inQuestion {
		findings, _ := w.recall(t)
		if w.stop.putsOff(t, findings) {
			continue
		}
		judged = append(judged, t)
		for _, finding := range findings {
			finding.Where.State, finding.Where.Stage = where.State, where.Stage
			if w.stop == nil {
				finding.Where.AtMS = where.AtMS
			}
			w.history.add(&sighting{
				Finding: finding, opacity: t.strength(), size: t.DrawnPx, box: Hull(t.Lines),
				steady: steady(t), held: *where.AtMS-w.looks[t.Key].sinceMS >= heldMS,
			})
		}
	}
	w.coverage.see(w.survey, judged)
	return nil
}

// strength is the opacity of a text's glyphs.
func (t *Text) strength() float64 {
	if t.Color == nil {
		return t.Opacity
	}
	return t.Opacity * t.Color[3]
}

func (w *Watch) noteLooks(layer *image.NRGBA, atMS float64) {
	looks := map[string]*look{}
	for _, t := range w.survey.Texts {
		var hash maphash.Hash
		hash.SetSeed(w.seed)
		_, _ = fmt.Fprint(&hash, t.Words, t.Lines, t.Window, t.Bounds, t.Covers, t.Color, t.Opacity, t.DrawnPx, t.Disabled, t.Ignored, len(t.Copies))
		if layer == nil {
			_, _ = fmt.Fprint(&hash, t.Looks, t.Setting)
		} else {
			area := t.Box().Pixels(w.survey.Scale).Inset(-2).Intersect(layer.Rect)
			for y := area.Min.Y; y < area.Max.Y; y++ {
				_, _ = hash.Write(layer.Pix[layer.PixOffset(area.Min.X, y):][:4*area.Dx()])
			}
		}
		looks[t.Key] = &look{hash.Sum64(), atMS}
		if before := w.looks[t.Key]; before != nil && before.hash == hash.Sum64() {
			looks[t.Key] = before
		}
	}
	w.looks = looks
}

func (w *Watch) recall(t *Text) ([]Finding, bool) {
	for _, r := range w.readings[t.Key] {
		if r.hash == w.looks[t.Key].hash {
			return r.findings, true
		}
	}
	return nil, false
}

func (w *Watch) readAfresh(ctx context.Context, wanted []*Text) (err error) {
	s := w.survey
	if len(wanted) == 0 {
		return nil
	}
	if s.Picture == nil && !w.sparing {
		if s.Picture, err = s.page.Picture(ctx); err != nil {
			return err
		}
	}
	found, unread, err := w.read(ctx, s, wanted)
	if err != nil {
		return err
	}
	if w.live {
		moved, err := s.moved(ctx, wanted)
		if err != nil {
			return err
		}
		unread = append(unread, moved...)
	}
	for _, t := range unread {
		delete(found, t)
	}
	w.coverage.read(wanted, found, slices.DeleteFunc(unread, func(t *Text) bool { return t.Ignored }))
	selectors, err := s.Selectors(ctx, worthNaming(wanted, found))
	if err != nil {
		return err
	}
	var all []*Finding
	for _, t := range wanted {
		findings := found[t]
		for i := range findings {
			f := &findings[i]
			f.Ignored = t.Ignored
			f.key, f.Where.Selector, f.Box = t.Key, selectors[t], s.page.Canvas().Box(f.Area)
			all = append(all, f)
		}
		earlier := w.readings[t.Key]
		w.readings[t.Key] = append(earlier[:min(len(earlier), 1)], reading{w.looks[t.Key].hash, findings})
	}
	if w.unshown {
		return nil
	}
	return w.keepStills(ctx, all)
}

// worthNaming gives the texts that are at fault or exempt, and those of the rest that come nearest to a fault.
func worthNaming(wanted []*Text, found map[*Text][]Finding) []*Text {
	const nearest = 24
	type entry struct {
		text *Text
		Finding
	}
	byRule := map[string][]entry{}
	for _, t := range wanted {
		for _, f := range found[t] {
			byRule[f.Rule] = append(byRule[f.Rule], entry{t, f})
		}
	}
	named := map[*Text]bool{}
	for _, entries := range byRule {
		slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.Slack, b.Slack) })
		for i, e := range entries {
			if i < nearest || e.Slack < 0 || e.Exempt {
				named[e.text] = true
			}
		}
	}
	return slices.Collect(maps.Keys(named))
}

// End gives one finding for each text and rule, and what kept other texts from having one.
func (w *Watch) End() ([]Finding, Unjudged) { return w.history.findings(), w.coverage.unjudged() }

// Findings is End with only a count of the texts that were not judged.
//
// Deprecated: use End.
func (w *Watch) Findings(scene.Job) (findings []Finding, unexamined int) {
	findings, unjudged := w.End()
	return findings, unjudged.Gaps.Count()
}
