package texts

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
)

// appearance is a text as CSS has it look in one theme. One that has been examined need not be scrolled to again.
type appearance struct{ theme, key, looks string }

// placed is an appearance in one setting.
type placed struct {
	appearance
	setting string
}

// coverage accounts for every text that a watch has known of.
type coverage struct {
	theme string
	// examined are the appearances that have been judged in full view.
	examined map[appearance]bool
	// met have been judged, whether in full view or not.
	met map[placed]bool
	// pending are the texts of the last survey that are not examined, in the order of the document.
	pending []*Text
	// looks is how each text looked when a survey last took it in.
	looks map[string]string
	// small are the keys of texts that have been wholly in view.
	small map[string]bool

	// The rest go by key. A text is drawn once it has had a finding, and shown once it has been in the window.
	drawn, shown, away, covered map[string]bool
	unread                      map[string]*Text
	unreached                   map[appearance]bool
	cutScrollers                int
}

func newCoverage() *coverage {
	return &coverage{
		examined: map[appearance]bool{}, unreached: map[appearance]bool{}, unread: map[string]*Text{}, met: map[placed]bool{},
		looks: map[string]string{},
		small: map[string]bool{}, drawn: map[string]bool{}, shown: map[string]bool{}, away: map[string]bool{}, covered: map[string]bool{},
	}
}

func (c *coverage) appearanceOf(t *Text) appearance { return appearance{c.theme, t.Key, t.Looks} }

func (c *coverage) isExamined(t *Text) bool { return c.examined[c.appearanceOf(t)] }

func (c *coverage) wasMet(t *Text) bool { return c.met[placed{c.appearanceOf(t), t.Setting}] }

// markExamined goes for a text's copies too, which are judged with it.
func (c *coverage) markExamined(t *Text) {
	c.examined[c.appearanceOf(t)] = true
	for _, one := range t.Copies {
		c.examined[c.appearanceOf(one)], c.shown[one.Key] = true, true
	}
}

// see takes in a survey, and those of its texts that were judged.
func (c *coverage) see(s *Survey, judged []*Text) {
	for _, t := range judged {
		c.met[placed{c.appearanceOf(t), t.Setting}] = true
		if t.inFullView() {
			c.small[t.Key] = true
			c.markExamined(t)
		}
	}
	for _, t := range s.unpainted {
		c.shown[t.Key] = true
		c.markExamined(t)
	}
	for _, t := range s.behind {
		c.covered[t.Key] = true
	}
	if c.pending = nil; s.scope == wholePage {
		clear(c.looks)
	}
	for _, t := range s.Texts {
		c.shown[t.Key], c.looks[t.Key] = true, t.Looks
		for _, one := range t.Copies {
			c.shown[one.Key] = true
		}
		if t.Language && t.Overlaid && !t.Ignored {
			c.covered[t.Key] = true
		}
		if t.Language && !c.isExamined(t) {
			c.pending = append(c.pending, t)
		}
	}
	for _, t := range s.away {
		c.away[t.Key], c.looks[t.Key] = true, t.Looks
		if !c.isExamined(t) && !c.unreached[c.appearanceOf(t)] {
			c.pending = append(c.pending, t)
		}
	}
}

// read takes in what a reader made of some texts.
func (c *coverage) read(wanted []*Text, found map[*Text][]Finding, unread []*Text) {
	for _, t := range wanted {
		if len(found[t]) == 0 {
			continue
		}
		c.drawn[t.Key] = true
		for _, one := range t.Copies {
			c.drawn[one.Key] = true
		}
	}
	for _, t := range unread {
		c.unread[t.Key] = t
	}
}

// Unjudged is the texts that have no finding, and may deserve one.
type Unjudged struct {
	Gaps check.Gaps
	// Reason is set if some text was in view and could never be judged.
	Reason *api.Reason
}

func (c *coverage) unjudged() (u Unjudged) {
	outOfReach := map[string]bool{}
	for key := range c.away {
		outOfReach[key] = !c.shown[key]
	}
	for one := range c.unreached {
		outOfReach[one.key] = outOfReach[one.key] || !c.examined[one]
	}
	var unreached, covered, sometimes int
	for _, is := range outOfReach {
		if is {
			unreached++
		}
	}
	for key := range c.covered {
		if !c.drawn[key] && !outOfReach[key] {
			covered++
		}
	}
	var never []*Text
	for key, t := range c.unread {
		if c.drawn[key] {
			sometimes++
		} else {
			never = append(never, t)
		}
	}
	u.Gaps = u.Gaps.Plus(
		check.Gap{Count: unreached, What: "text(s) that scrolling did not reach"},
		check.Gap{Count: c.cutScrollers, What: "scroller(s) too long to go through"},
		check.Gap{Count: covered, What: "text(s) behind a dialog, a menu or a fixed bar"},
		check.Gap{Count: sometimes, What: "text(s) in some frames"},
		check.Gap{Count: len(never), What: "text(s) that cannot be judged"})
	if len(never) > 0 {
		u.Reason = whyUnread(slices.MinFunc(never, func(a, b *Text) int { return strings.Compare(a.Key, b.Key) }))
	}
	return u
}

func whyUnread(t *Text) *api.Reason {
	why := "it moved between pictures; use the virtual clock"
	switch {
	case t.AwaitsFont:
		why = "it is invisible until its font arrives, and that never did"
	case t.layer >= MaxLayers:
		why = fmt.Sprintf("over %d texts lie on each other there", MaxLayers)
	}
	return &api.Reason{Code: api.Unsupported, Message: t.Quoted() + " cannot be judged: " + why + "."}
}

// Tell writes what was not judged on a rule.
func (u Unjudged) Tell(rule *check.Gauge) {
	rule.Omit(u.Gaps...)
	if u.Reason != nil {
		rule.Undecided(*u.Reason, nil)
	}
}
