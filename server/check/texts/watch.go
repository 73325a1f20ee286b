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
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/check/states"
	"github.com/vernier/vernier/server/scene"
)

// Reader judges some of a survey's texts. One that is not drawn gets no finding. unread are those that it could not tell about.
type Reader func(ctx context.Context, survey *Survey, wanted []*Text) (findings map[*Text][]Finding, unread []*Text, err error)

// Watch follows the texts of a page through the frames of its states, and reads each only when it has changed.
type Watch struct {
	read    Reader
	live    bool // the page is on the real clock
	history *history
	seed    maphash.Seed

	theme, state string
	picture      *image.NRGBA // of the last frame
	survey       *Survey      // of the last frame
	passing      bool         // one-shot motion was under way in the last frame
	looks        map[string]*look
	readings     map[string][]reading // by key: the first and the latest
	away, unread map[string]bool
	shown        map[string]bool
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
		away: map[string]bool{}, unread: map[string]bool{}, shown: map[string]bool{},
	}
}

// Frame looks at a frame of a page. layer is any picture of it that changes when a text does; nil takes one.
func (w *Watch) Frame(ctx context.Context, page scene.Page, frame *states.Frame, layer *image.NRGBA) error {
	if where := frame.Where; w.looks == nil || where.State != w.state || where.Stage != w.theme {
		if where.Stage != w.theme {
			clear(w.readings)
		}
		w.history.endState()
		w.theme, w.state, w.picture, w.looks = where.Stage, where.State, nil, map[string]*look{}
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

func (w *Watch) held(ctx context.Context, page scene.Page, where api.Where, layer *image.NRGBA, passing bool) (err error) {
	var whole *image.NRGBA
	if layer == nil {
		if whole, err = page.Picture(ctx); err != nil {
			return err
		}
		layer = whole
	}
	// A page gives the very same picture for as long as its pixels stay the same.
	if layer != w.picture || passing != w.passing {
		if w.survey, err = find(ctx, page); err != nil {
			return err
		}
		w.picture, w.passing, w.survey.Picture = layer, passing, whole
		w.noteLooks(layer, *where.AtMS)
	}
	steady := func(t *Text) bool { return !passing || (!t.Animated && *where.AtMS-w.looks[t.Key].sinceMS >= heldMS) }
	var wanted []*Text
	for _, t := range w.survey.Texts {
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
	for _, t := range w.survey.Texts {
		findings, _ := w.recall(t)
		for _, finding := range findings {
			finding.Where.State, finding.Where.Stage, finding.Where.AtMS = where.State, where.Stage, where.AtMS
			w.history.add(&sighting{
				Finding: finding, opacity: t.strength(), size: t.DrawnPx, box: Hull(t.Lines),
				steady: steady(t), held: *where.AtMS-w.looks[t.Key].sinceMS >= heldMS,
			})
		}
	}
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
		_, _ = fmt.Fprint(&hash, t.Words, t.Lines, t.Window, t.Bounds, t.Covers, t.Color, t.Opacity, t.DrawnPx, t.Disabled, len(t.Copies))
		area := t.Box().Pixels(w.survey.Scale).Inset(-2).Intersect(layer.Rect)
		for y := area.Min.Y; y < area.Max.Y; y++ {
			_, _ = hash.Write(layer.Pix[layer.PixOffset(area.Min.X, y):][:4*area.Dx()])
		}
		looks[t.Key], w.shown[t.Key] = &look{hash.Sum64(), atMS}, true
		if before := w.looks[t.Key]; before != nil && before.hash == hash.Sum64() {
			looks[t.Key] = before
		}
	}
	w.looks = looks
	for _, key := range w.survey.away {
		w.away[key] = true
	}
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
	if s.Picture == nil {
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
		w.unread[t.Key] = true
		delete(found, t)
	}
	selectors, err := s.Selectors(ctx, worthNaming(wanted, found))
	stills := picture.NewStills(s.Picture)
	for _, t := range wanted {
		findings := found[t]
		for i := range findings {
			f := &findings[i]
			f.key, f.Where.Selector, f.Box, f.Still = t.Key, selectors[t], s.page.Canvas().Box(f.Area), stills.Around(f.Area)
		}
		earlier := w.readings[t.Key]
		w.readings[t.Key] = append(earlier[:min(len(earlier), 1)], reading{w.looks[t.Key].hash, findings})
	}
	return err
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

// Findings ends the watch. It gives one finding for each text and rule, and counts the texts that were never read,
// with a note on the job for each kind.
func (w *Watch) Findings(job scene.Job) (findings []Finding, unexamined int) {
	maps.DeleteFunc(w.away, func(key string, _ bool) bool { return w.shown[key] })
	if len(w.away) > 0 {
		job.Note(fmt.Sprintf("Texts scrolled out of view were not examined: %d. Set view.full_page, or add states that scroll to them.", len(w.away)))
	}
	if len(w.unread) > 0 {
		job.Note(fmt.Sprintf("Texts that lie over %d deep, or that moved between pictures, were not examined in some frames: %d.", MaxLayers, len(w.unread)))
	}
	return w.history.findings(), len(w.away) + len(w.unread)
}
