package page

import (
	"cmp"
	"context"
	"encoding/base64"
	"math"
	"regexp"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/vernier/vernier/server/browser"
	"github.com/vernier/vernier/server/scene"
)

// declaredMotion is one document's, with times counted from now.
type declaredMotion struct {
	PeriodsMS  []float64 `json:"periodsMs"`
	SettleMS   float64   `json:"settleMs"`
	Undeclared bool      `json:"undeclared"`
	Hovers     bool      `json:"hovers"`
}

// Motion says how the page moves from now on.
func (p *Page) Motion(ctx context.Context) (scene.Motion, error) { return guard(ctx, p, p.motion) }

func (p *Page) motion(ctx context.Context) (motion scene.Motion, err error) {
	declared, err := askCanvas[declaredMotion](ctx, p, "describeMotion")
	if err != nil {
		return motion, err
	}
	var periodsMS []float64
	for _, one := range declared {
		periodsMS = append(periodsMS, one.PeriodsMS...)
		motion.SettleMS = max(motion.SettleMS, one.SettleMS)
		motion.Undeclared = motion.Undeclared || one.Undeclared
		motion.Hovers = motion.Hovers || (one.Hovers && !p.display.touch)
	}
	if motion.SettleMS > 0 {
		motion.SettleMS = math.Ceil(motion.SettleMS-0.25) + p.SinceLastStep() // frames of one instant lie up to a fraction of a ms apart
	}
	motion.LoopMS = motion.SettleMS
	if len(periodsMS) > 0 {
		motion.LoopMS, motion.Endless = commonPeriod(periodsMS)
	}
	if !motion.Undeclared {
		motion.Undeclared, err = p.showsAnimatedImage(ctx)
	}
	return motion, err
}

// SinceLastStep is the present, as Seek counts time.
func (p *Page) SinceLastStep() float64 { return float64(p.clock.nowMS() - p.originMS) }

// askCanvas calls a toolkit function in each document that is on the canvas, once the present has been drawn.
func askCanvas[R any](ctx context.Context, p *Page, name string, args ...any) ([]R, error) {
	var answers []R
	err := p.eachCanvasDocument(ctx, func(in document, within handle) error {
		answer, err := call[R](ctx, p, in, name, append([]any{within}, args...)...)
		if err == nil {
			answers = append(answers, answer)
		}
		return err
	})
	return answers, err
}

// eachCanvasDocument visits the documents on the canvas. within is the canvas's element, in the one that holds it.
func (p *Page) eachCanvasDocument(ctx context.Context, visit func(in document, within handle) error) error {
	if err := p.clock.ensureShown(ctx); err != nil {
		return err
	}
	if err := p.followNavigation(ctx); err != nil {
		return err
	}
	if err := p.adoptClosedShadowRoots(ctx); err != nil {
		return err
	}
	for _, in := range p.watch.documents() {
		on, err := p.onCanvas(ctx, in)
		if on && in == p.canvas.element.in {
			err = visit(in, p.canvas.element.handle)
		} else if on {
			err = visit(in, "")
		}
		if ignoreRefusal(err) != nil {
			return err
		}
	}
	return nil
}

// commonPeriod is the least common multiple of some periods, or where that is more, 4 times the longest.
func commonPeriod(periodsMS []float64) (ms float64, exact bool) {
	const mostTimes, toleranceMS = 4, 1
	longest := slices.Max(periodsMS)
	for times := 1.0; times <= mostTimes; times++ {
		misses := func(period float64) bool { return math.Abs(math.Remainder(times*longest, period)) > toleranceMS }
		if !slices.ContainsFunc(periodsMS, misses) {
			return math.Round(times * longest), true
		}
	}
	return math.Round(mostTimes * longest), false
}

// Moments gives the times up to untilMS at which declared animations are likeliest to be at an extreme.
func (p *Page) Moments(ctx context.Context, untilMS float64) (timesMS []float64, leftOut int, err error) {
	type moments struct {
		TimesMS []float64 `json:"timesMs"`
		LeftOut int       `json:"leftOut"`
	}
	nowMS := p.SinceLastStep()
	found, err := guard(ctx, p, func(ctx context.Context) ([]moments, error) {
		return askCanvas[moments](ctx, p, "findMoments", max(0, untilMS-nowMS))
	})
	for _, one := range found {
		for _, ms := range one.TimesMS {
			timesMS = append(timesMS, nowMS+ms)
		}
		leftOut += one.LeftOut
	}
	slices.Sort(timesMS)
	return slices.Compact(timesMS), leftOut, err
}

// animationMark is what an image holds if it moves, within so many bytes of its start, or anywhere for 0.
type animationMark struct {
	pattern *regexp.Regexp
	within  int
}

var animationMarks = map[string]animationMark{
	"image/gif":     {regexp.MustCompile(`(?s)NETSCAPE2\.0|!.\x04.*!.\x04`), 0},
	"image/png":     {regexp.MustCompile(`acTL`), 4004},
	"image/apng":    {regexp.MustCompile(`acTL`), 0},
	"image/webp":    {regexp.MustCompile(`ANIM`), 4004},
	"image/avif":    {regexp.MustCompile(`avis`), 68},
	"image/svg+xml": {regexp.MustCompile(`<(animate|set\b)|@keyframes`), 0},
}

func (m animationMark) isIn(file []byte) bool {
	return m.pattern.Match(file[:min(len(file), cmp.Or(m.within, len(file)))])
}

var responseBody = cdp.Command[network.GetResponseBodyParams, struct {
	Body    string `json:"body"`
	Encoded bool   `json:"base64Encoded"`
}]{Method: network.CommandGetResponseBody}

// bodyOf gives the body of a response, if the browser has kept it.
func (p *Page) bodyOf(ctx context.Context, id network.RequestID) (body []byte, kept bool, err error) {
	response, err := browser.Call(ctx, p.session, responseBody, network.GetResponseBodyParams{RequestID: id})
	if err != nil || !response.Encoded {
		return []byte(response.Body), err == nil, ignoreRefusal(err)
	}
	body, undecoded := base64.StdEncoding.DecodeString(response.Body)
	return body, undecoded == nil, nil
}

// showsAnimatedImage reports whether any image that the page loaded moves, or cannot be shown not to.
func (p *Page) showsAnimatedImage(ctx context.Context) (bool, error) {
	const mostRead = 200
	images := p.watch.imageTypes()
	for id, mediaType := range images {
		mark, mayMove := animationMarks[mediaType]
		moves, known := p.animatedImages[string(id)]
		if !known && mayMove {
			if len(p.animatedImages) == mostRead {
				return true, nil
			}
			body, kept, err := p.bodyOf(ctx, id)
			if err != nil {
				return false, err
			}
			moves = !kept || mark.isIn(body)
			p.animatedImages[string(id)] = moves
		}
		if moves {
			return true, nil
		}
	}
	return false, nil
}
