package stages

import (
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/figure"
)

func judge(seen facts, fullCanvas bool, sheet *check.Sheet) {
	for i, shown := range seen.fresh {
		reference := seen.fresh[0]
		switch {
		case shown.missed != nil:
			sheet.Undecided(*shown.missed)
		case fullCanvas:
			for _, p := range pairsOf(shown.shots, shown.shots) {
				sheet.Rule("cover").Observe(figure.CoverOf(p.got.Figure, sheet.Rule("cover").Limit()))
			}
		case i > 0:
			pairs := pairsOf(reference.shots, shown.shots)
			for _, m := range measurements {
				observe(sheet.Rule(m.rule), m, pairs, reference.outOfStep || shown.outOfStep, "On "+shown.name, "on "+reference.name)
			}
		}
	}
	if !fullCanvas && len(seen.fresh) > 0 && !slices.ContainsFunc(seen.fresh, stageLoad.showsDrawing) {
		for _, m := range measurements {
			sheet.Rule(m.rule).Undecided(api.Reason{
				Code:    api.Unsupported,
				Message: "No stage shows any solid ink, so there is no drawing to compare. If the scene is all backdrop, give it the class full-canvas.",
			}, nil)
		}
	}
	for _, live := range seen.resized {
		judgeResize(seen.fresh[live.stage], live, fullCanvas, sheet)
	}
	judgeErrors(slices.Concat(seen.fresh, seen.resized), sheet.Rule("errors"))
}

func (l stageLoad) showsDrawing() bool {
	return slices.ContainsFunc(l.shots, func(taken shot) bool { return !taken.Solid.Empty() })
}

// judgeResize allows any phase, since a page may well begin its loop again when it is resized.
func judgeResize(fresh, live stageLoad, fullCanvas bool, sheet *check.Sheet) {
	rule := sheet.Rule("resize")
	if live.missed != nil {
		rule.Undecided(*live.missed, nil)
		return
	}
	pairs := pairsOf(fresh.shots, live.shots)
	if fullCanvas {
		// What fills the canvas may be laid out anew, so it differs only by falling short of filling it.
		for i, p := range pairs {
			pairs[i].wantBox, pairs[i].gotBox = p.want.All, p.got.All
			if check.Holds(sheet.Rule("cover").Limit(), p.got.Cover) {
				pairs[i].wantBox = p.got.All
			}
		}
	}
	worst, most := measurements[0], 0.0
	for _, m := range measurements {
		if p, _ := m.worst(pairs, true); math.Abs(m.gap(p)) > most {
			worst, most = m, math.Abs(m.gap(p))
		}
	}
	observe(rule, worst, pairs, true, fmt.Sprintf("Resized from %s to %s,", live.from, live.name), "when loaded there")
}

// observe writes down the worst of the pairs. here and there name their two sides in a sentence.
func observe(rule *check.Gauge, m measurement, pairs []pair, anyPhase bool, here, there string) {
	p, examined := m.worst(pairs, anyPhase)
	if examined == 0 {
		return
	}
	gap := m.gap(p)
	rule.Observe(check.Observation{
		Value: math.Abs(gap), Examined: examined, Where: p.got.Where, Itemize: true,
		Message: fmt.Sprintf("%s the drawing is %s %s than %s", here, check.Amount, figure.Toward(gap, m.less, m.more), there),
		Evidence: func() *image.NRGBA {
			want, got := p.want.Show(), p.got.Show()
			p.wantBox.Outline(want, picture.Reference)
			// An edge moves by half of a change in size.
			_, slack := figure.Bounds(rule.Limit())
			if !m.isPlace {
				slack /= 2
			}
			if !p.wantBox.Empty() {
				figure.Allow(got, grown(p.wantBox, slack).In(got), grown(p.wantBox, -slack).In(got))
			}
			p.wantBox.Outline(got, picture.Reference)
			p.gotBox.Outline(got, figure.LineColor(rule.Limit(), math.Abs(gap)))
			return picture.Row(picture.Caption(want, "The drawing "+there), picture.Caption(got, here+" with that box in blue"))
		},
	})
}

func grown(b figure.Box, by float64) figure.Box {
	return figure.Box{Left: b.Left - by, Top: b.Top - by, Right: b.Right + by, Bottom: b.Bottom + by}
}

// judgeErrors counts an error once, however many stages have it.
func judgeErrors(loads []stageLoad, rule *check.Gauge) {
	listed := map[string]bool{}
	for _, shown := range loads {
		if !shown.isPage || shown.missed != nil {
			continue
		}
		tally := check.Tally{Examined: 1, Message: "Uncaught errors: " + check.Amount}
		for _, taken := range shown.shots {
			if taken.Picture != nil {
				tally.Evidence = taken.Show
			}
		}
		for _, message := range shown.errors {
			if !listed[message] {
				listed[message] = true
				tally.Items = append(tally.Items, api.Item{Message: message, Where: &api.Where{Stage: shown.name}})
			}
		}
		rule.Count(tally)
	}
}
