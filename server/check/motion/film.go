package motion

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/culprit"
	"github.com/vernier/vernier/server/check/states"
	"github.com/vernier/vernier/server/scene"
)

const (
	// longestMS is the most of one state that is filmed.
	longestMS = 60_000
	// answerMS is how long after a load or a step a change is its answer, and no pop.
	answerMS = 30
)

// examiner films the states of a page, and tries its controls.
type examiner struct {
	plan   *states.Plan
	sheet  *check.Sheet
	ticks  ticks
	restMS float64
	// restLoopMS is the loop of the untouched page, which other states need not film again.
	restLoopMS float64
	// known are the glitches reported so far.
	known []glitch
	// leftOut counts suspect steps, and films cut short.
	leftOut int
}

func newExaminer(plan *states.Plan, request *api.MotionRequest, sheet *check.Sheet) *examiner {
	return &examiner{plan: plan, sheet: sheet, restMS: request.RestMS, ticks: ticks{cmp.Or(request.View.RefreshHz, scene.PageDefaults.RefreshHz)}}
}

func (e *examiner) watchEveryState(ctx context.Context, job scene.Job) error {
	err := e.watch(ctx, states.State{Name: states.Rest, ReadyMS: e.restMS})
	if err == nil {
		err = e.plan.Each(func(s states.State) error { return e.watch(ctx, s) })
	}
	if e.leftOut > 0 {
		job.Note(fmt.Sprintf("Motion past %d s, or past the %d frames that are recorded closely in one state, was not examined.", longestMS/1000, fineFrames))
	}
	for _, rule := range filmed {
		if rule != seam || e.restLoopMS > 0 {
			e.sheet.Rule(rule).Omit(e.plan.Gaps().Plus(check.Gap{Count: e.leftOut, What: "span(s) of motion past what is recorded"})...)
		}
		if err == nil {
			e.sheet.Rule(rule).Done()
		}
	}
	return err
}

// inState loads a state afresh for some work, which is told the page's time.
func (e *examiner) inState(ctx context.Context, s states.State, work func(page scene.Page, nowMS float64) error) error {
	page, err := e.plan.Open(ctx, s)
	if err != nil {
		return err
	}
	defer page.Close()
	if len(s.Steps) == 0 {
		return work(page, s.ReadyMS)
	}
	if err := s.Enter(ctx, page); err != nil {
		return err
	}
	return work(page, 0)
}

// watch films a state coarsely, and then at every tick wherever that is in doubt. Only every tick can tell a jump
// from fast motion.
func (e *examiner) watch(ctx context.Context, s states.State) error {
	found := footage{where: s.Where(), culprits: map[int]string{}}
	var film sequence
	var fine bool
	err := e.inState(ctx, s, func(page scene.Page, nowMS float64) error {
		var all []int
		var err error
		if all, fine, err = e.schedule(ctx, page, s, nowMS, &found); err == nil {
			film, err = e.shoot(ctx, page, all)
		}
		return err
	})
	if err != nil {
		return err
	}
	found.overview, found.steps = spread(film), len(film)-1
	fromMS := film[0].atMS + answerMS
	if fine {
		found.add(film.glitches(fromMS, math.Inf(1)))
	} else if err := e.lookCloser(ctx, s, film, &found); err != nil {
		return err
	}
	// What goes on at rest goes on in every state, and is reported once.
	found.glitches = slices.DeleteFunc(found.glitches, func(g glitch) bool { return slices.ContainsFunc(e.known, g.repeats) })
	e.known = append(e.known, found.glitches...)
	err = e.nameCulprits(ctx, s, &found)
	found.judge(e.sheet)
	return err
}

func (g glitch) repeats(other glitch) bool {
	return g.rule == other.rule && g.box == other.box && g.percent <= 1.1*other.percent
}

// schedule gives the ticks to film first, and says whether that is all of them. It notes the canvas and the loops' ends.
func (e *examiner) schedule(ctx context.Context, page scene.Page, s states.State, nowMS float64, found *footage) (all []int, fine bool, err error) {
	motion, err := page.Motion(ctx)
	if err != nil {
		return nil, false, err
	}
	found.canvas = page.Canvas()
	atRest, endMS := s.Name == states.Rest && !s.Own, max(nowMS, motion.SettleMS)
	if loops := motion.LoopMS != motion.SettleMS || motion.Endless; loops && (atRest || motion.LoopMS != e.restLoopMS) {
		endMS += motion.LoopMS
		if atRest {
			e.restLoopMS = motion.LoopMS
		}
		if found.wrapsMS, err = wrapsOf(ctx, page, nowMS, endMS); err != nil {
			return nil, false, err
		}
	}
	if motion.Undeclared {
		endMS = max(endMS, nowMS+states.Watched(scene.Motion{}))
	}
	if endMS > nowMS+longestMS {
		endMS = nowMS + longestMS
		e.leftOut++
	}
	whole := span{e.ticks.at(nowMS), e.ticks.at(endMS + neighbourMS)}
	if endMS == nowMS && motion.LoopMS == 0 { // nothing moves, and nothing is pending that could move it
		return []int{whole.first, whole.first + 1}, true, nil
	}
	// A script gives no keyframes, so at rest nothing but every tick would find its one bad frame.
	if endMS-nowMS <= briefMS || (atRest && motion.Undeclared && whole.last-whole.first <= fineFrames) {
		return whole.every(1), true, nil
	}
	moments, _, err := page.Moments(ctx, endMS)
	return e.ticks.coarse(whole, moments), false, err
}

// wrapsOf gives the times, rising, at which something starts its loop again. Those of videos and SVG are at endMS.
func wrapsOf(ctx context.Context, page scene.Page, nowMS, endMS float64) ([]float64, error) {
	documents, err := scene.Inspect[[]float64](ctx, page, script, "wraps")
	times := []float64{math.Round(endMS)}
	for _, document := range documents {
		for _, ms := range document.Value {
			times = append(times, math.Round(nowMS+ms))
		}
	}
	slices.Sort(times)
	return slices.DeleteFunc(slices.Compact(times), func(ms float64) bool { return ms > nowMS+longestMS }), err
}

func (e *examiner) shoot(ctx context.Context, page scene.Page, all []int) (film sequence, err error) {
	for _, tick := range all {
		if err := page.Seek(ctx, e.ticks.ms(tick)); err != nil {
			return nil, err
		}
		frame, err := page.Picture(ctx)
		if err != nil {
			return nil, err
		}
		film = append(film, shotOf(e.ticks.ms(tick), frame))
		if film[len(film)-1].picture.Rect != film[0].picture.Rect {
			return nil, api.Problemf(api.Unsteady, "the canvas changed its size while it was recorded")
		}
	}
	return film, nil
}

func (e *examiner) lookCloser(ctx context.Context, s states.State, coarse sequence, found *footage) error {
	spans, leftOut := e.ticks.closer(coarse, found.wrapsMS)
	e.leftOut += leftOut
	return e.inState(ctx, s, func(page scene.Page, _ float64) error {
		for i, stretch := range spans {
			film, err := e.shoot(ctx, page, stretch.every(1))
			if err != nil {
				return err
			}
			// A step at either end of a stretch lacks the neighbours that might excuse it.
			fromMS := film[0].atMS + neighbourMS
			if i == 0 {
				fromMS = film[0].atMS + answerMS
			}
			found.steps += len(film) - 1
			found.add(film.glitches(fromMS, film[len(film)-1].atMS-neighbourMS))
		}
		return nil
	})
}

// nameCulprits goes back to each glitch that is over its limit, to see which element is there.
func (e *examiner) nameCulprits(ctx context.Context, s states.State, found *footage) error {
	var order []int
	for i, g := range found.glitches {
		if gauge := e.sheet.Rule(g.rule); gauge.Wanted() && !check.Holds(gauge.Limit(), g.percent) {
			order = append(order, i)
		}
	}
	if len(order) == 0 {
		return nil
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(found.glitches[a].atMS(), found.glitches[b].atMS()) })
	return e.inState(ctx, s, func(page scene.Page, _ float64) (err error) {
		for _, i := range order {
			if err = page.Seek(ctx, found.glitches[i].atMS()); err == nil {
				found.culprits[i], err = culprit.Of(ctx, page, *found.boxOf(found.glitches[i]))
			}
			if err != nil {
				break
			}
		}
		return err
	})
}
