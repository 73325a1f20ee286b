package check

import (
	"cmp"
	"image"
	"math"
	"strings"

	"github.com/vernier/vernier/client/api"
)

// Amount stands in a message for the measured value and its unit, as the reading will show them.
const Amount = "\x00amount\x00"

// Drawing makes a picture of a reading; the sheet adds the message as its caption. It is called only if the
// picture is wanted, and after the job has ended, so it must not use a scene.
type Drawing func() *image.NRGBA

// Observation is one measurement for a rule.
type Observation struct {
	Value float64
	// Examined is how many things the value sums up. Zero means one.
	Examined int
	Where    api.Where
	// Message is a sentence such as "The drawing is " + Amount + " tall". The limit is added to it, unless it
	// ends in a full stop.
	Message string
	// Itemize lists the observation among the reading's items, with Box, if it is outside the limit.
	Itemize  bool
	Box      *api.Box
	Evidence Drawing
	// Ignored has the observation listed if it is outside the limit, and never counted.
	Ignored bool
}

// Tally is a part of the count of a rule whose value is how many things offend.
type Tally struct {
	Examined int
	// Items are the offenders. An Ignored one is listed and not counted.
	Items []api.Item
	// Message is as an Observation's, and its Amount is the whole count: "Controls without a name: " + Amount.
	Message  string
	Evidence Drawing
}

// Gauge collects what one rule saw. A rule that nothing was written for is not applicable.
type Gauge struct {
	rule    Rule
	skipped bool

	worst     *Observation
	examined  int
	gaps      Gaps
	items     []api.Item
	undecided *api.Reason
	advice    string
	doubt     Drawing
	done      bool
}

// Wanted is false for a rule that is skipped or off, whose facts need not be gathered.
func (g *Gauge) Wanted() bool { return !g.skipped && g.rule.Off == "" }

// Limit is the rule's limit for this request.
func (g *Gauge) Limit() api.Limit { return g.rule.Limit }

// Observe keeps the observation if it is the worst so far: the furthest outside the limit, or the nearest to
// leaving it. Of equals, the first stays. A value that is not a number leaves the rule without a verdict.
func (g *Gauge) Observe(o Observation) {
	if o.Ignored {
		g.itemize(o)
		return
	}
	g.examined += max(o.Examined, 1)
	if math.IsNaN(o.Value) || math.IsInf(o.Value, 0) {
		message := cmp.Or(strings.ReplaceAll(o.Message, Amount, "not a number"), "The value is not a number")
		g.Undecided(api.Reason{Code: api.Unsupported, Message: strings.TrimSuffix(message, ".") + "."}, o.Evidence)
		return
	}
	if o.Itemize {
		g.itemize(o)
	}
	if g.worst == nil || margin(g.rule.Limit, o.Value) < margin(g.rule.Limit, g.worst.Value)-noise {
		g.worst = &o
	}
}

func (g *Gauge) itemize(o Observation) {
	if !Holds(g.rule.Limit, o.Value) {
		value := shown(g.rule.Limit, o.Value)
		g.List(api.Item{Message: g.say(o.Message, value), Measured: &value, Where: place(o.Where), Box: o.Box, Ignored: o.Ignored})
	}
}

// Count adds to the rule's count. The place and the picture are those of the first tally with an offender.
// A rule is written with Count or with Observe, never both.
func (g *Gauge) Count(t Tally) {
	g.examined += t.Examined
	g.List(t.Items...)
	if g.worst == nil || g.worst.Value == 0 {
		g.worst = &Observation{Message: t.Message, Evidence: t.Evidence}
	}
	for _, item := range t.Items {
		if item.Ignored {
			continue
		}
		if g.worst.Value == 0 && item.Where != nil {
			g.worst.Where = *item.Where
		}
		g.worst.Value++
	}
}

// List adds items that change no value, such as exempt ones.
func (g *Gauge) List(items ...api.Item) { g.items = append(g.items, items...) }

// Omit records things that were not examined, which the reading then names whatever its verdict.
func (g *Gauge) Omit(gaps ...Gap) { g.gaps = g.gaps.Plus(gaps...) }

// LeaveOut counts things that were not examined.
//
// Deprecated: Omit also says what they were.
func (g *Gauge) LeaveOut(count int) { g.Omit(Gap{Count: count, What: "thing(s)"}) }

// Undecided leaves the rule without a verdict, unless it fails. The first reason stays. evidence may be nil.
func (g *Gauge) Undecided(reason api.Reason, evidence Drawing) {
	if g.undecided == nil {
		g.undecided, g.doubt = &reason, evidence
	}
}

// Advise gives a sentence that follows the message if the rule fails.
func (g *Gauge) Advise(sentence string) { g.advice = sentence }

// Done says that the rule has seen all it needs, so that its verdict stands if the run is cut short later.
func (g *Gauge) Done() { g.done = true }

func (g *Gauge) say(message string, value float64) string {
	message = strings.ReplaceAll(cmp.Or(message, "It measures "+Amount), Amount, amount(value, g.rule.Unit))
	if strings.HasSuffix(message, ".") {
		return message
	}
	return message + "; " + limitClause(g.rule.Limit) + "."
}

func place(where api.Where) *api.Where {
	if where == (api.Where{}) {
		return nil
	}
	if where.AtMS != nil {
		where.AtMS = new(math.Round(*where.AtMS*100) / 100)
	}
	return &where
}

// read gives the reading and its picture. cutShort is why the run did not end, or nil.
func (g *Gauge) read(cutShort *api.Reason) (api.Reading, Drawing) {
	reading := api.Reading{Rule: g.rule.Name, Unit: g.rule.Unit, Limit: g.rule.Limit, Verdict: api.NotApplicable}
	switch {
	case g.skipped:
		reading.Verdict = api.Skipped
		return reading, nil
	case g.rule.Off != "":
		reading.Limit, reading.Message = api.Limit{}, g.rule.Off
		return reading, nil
	}
	reading.Examined, reading.Unexamined, reading.LeftOut, reading.Items = g.examined, g.gaps.Count(), g.gaps.String(), g.items
	reading.Message = "There was nothing to examine."
	var draw Drawing
	if worst := g.worst; worst != nil && (g.examined > 0 || worst.Value > 0) {
		value := shown(g.rule.Limit, worst.Value)
		reading.Measured, reading.Where, reading.Message = &value, place(worst.Where), g.say(worst.Message, value)
		reading.Verdict, draw = api.Pass, worst.Evidence
		if !Holds(g.rule.Limit, worst.Value) {
			reading.Verdict, reading.Message = api.Fail, strings.TrimSpace(reading.Message+" "+g.advice)
			if g.rule.Review {
				reading.Verdict, reading.Reason = api.NoVerdict, &api.Reason{Code: api.NeedsReview, Message: reading.Message}
			}
			return reading, draw
		}
	}
	reason := g.undecided
	if reason == nil && !g.done {
		reason = cutShort
	}
	if reason == nil && reading.Measured == nil && len(g.gaps) > 0 {
		reason = &api.Reason{Code: api.Unsupported, Message: "Everything that the rule is about was left unexamined: " + reading.LeftOut + "."}
	}
	if reason != nil {
		reading.Verdict, reading.Reason, reading.Message, draw = api.NoVerdict, reason, reason.Message, g.doubt
	}
	return reading, draw
}
