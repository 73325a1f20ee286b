package visual

import (
	"cmp"
	"context"
	"image"
	"image/color"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/states"
	"github.com/vernier/vernier/server/scene"
)

// comparison is one screenshot held against its baseline.
type comparison struct {
	name   string // of the baseline's upload
	state  string
	motion bool
	// now has a record only if it is not the same as before.
	now    screenshot
	before baseline
	// difference is nil without a baseline.
	difference *difference
	gaps       check.Gaps
}

// screenshot is a picture, and what is known of the page that it shows.
type screenshot struct {
	picture *image.NRGBA
	record  *record
}

// photographer takes the screenshots of one request, each in a fresh load.
type photographer struct {
	job     scene.Job
	request *api.VisualRequest
}

const noCaret = "\n*, ::before, ::after { caret-color: transparent !important }"

// compare gives a states.Missed error if the state's steps fail.
func (p photographer) compare(ctx context.Context, state api.State, motion bool, limit api.Limit) (comparison, error) {
	c := comparison{name: p.request.BaselineOf(state.Name, motion), state: cmp.Or(state.Name, states.Rest), motion: motion}
	awaitBaseline, err := readBaseline(p.job, c.name)
	if err != nil {
		return c, err
	}
	page, err := p.open(ctx, state, motion)
	if err != nil {
		return c, err
	}
	defer page.Close()
	var masks []image.Rectangle
	var film *strip
	if motion {
		film, err = p.film(ctx, page)
	} else if err = p.settle(ctx, page); err == nil {
		c.now.picture, masks, err = p.shoot(ctx, page)
	}
	if err != nil {
		return c, err
	}
	if motion {
		c.now.picture, c.gaps = film.picture(), film.gaps()
	} else if c.gaps, err = scrolledOutOfView(ctx, page); err != nil {
		return c, err
	}
	c.before = awaitBaseline()
	if c.before.picture != nil {
		c.difference = differenceOf(masked(c.before.picture, masks), c.now.picture, p.request.Threshold, p.request.IgnoreAntialiasing)
		if check.Holds(limit, float64(c.difference.pixels)) {
			return c, nil
		}
	}
	// Describing a page costs more than picturing it, so it is done only for a picture that may become a baseline.
	c.now.record, err = describe(ctx, page, p.request.Masks, film)
	if err == nil {
		c.now.record.Renderer = p.job.Renderer()
	}
	return c, err
}

// open loads the page. A state's steps are done once it has settled.
func (p photographer) open(ctx context.Context, state api.State, motion bool) (scene.Holder, error) {
	subject := p.request.Scene
	subject.View.CSS += noCaret
	// Scrolling through the page may take page time, in which its entrance would go unseen.
	subject.View.Unscrolled = subject.View.Unscrolled || (motion && len(state.Steps) == 0)
	subject.View.FullPage = subject.View.Selector == ""
	page, err := states.OpenPage(ctx, p.job, subject, 0)
	if err != nil || len(state.Steps) == 0 {
		return page, err
	}
	if err = p.settle(ctx, page); err == nil {
		err = states.State{Name: state.Name, Steps: state.Steps, Own: true}.Enter(ctx, page)
	}
	if err != nil {
		page.Close()
	}
	return page, err
}

// What scripts may move is given scriptedMS to end, in strides of strideMS.
const scriptedMS, strideMS = 3000, 250

// settle moves to the moment of the screenshot, and finds the page's size as it is then.
func (p photographer) settle(ctx context.Context, page scene.Page) error {
	nowMS := *cmp.Or(p.request.AtMS, new(0.0))
	for {
		if err := page.Seek(ctx, nowMS); err != nil {
			return err
		}
		if p.request.AtMS != nil {
			break
		}
		settledMS, motion, err := states.Settle(ctx, page, nowMS)
		if err != nil {
			return err
		}
		nowMS = settledMS
		if !motion.Undeclared || nowMS >= scriptedMS {
			break
		}
		nowMS = min(nowMS+strideMS, scriptedMS)
	}
	if nowMS == 0 {
		return nil
	}
	return page.Do(ctx, api.Step{WaitMS: new(0.0)})
}

// shoot gives the page with its masks painted, and where they are.
func (p photographer) shoot(ctx context.Context, page scene.Page) (*image.NRGBA, []image.Rectangle, error) {
	whole, err := page.Picture(ctx)
	if err != nil || len(p.request.Masks) == 0 {
		return whole, nil, err
	}
	masks, err := findMasks(ctx, p.job, page, p.request.Masks)
	return masked(whole, masks), masks, err
}

// scrolledOutOfView counts the scrollers and frames of which a screenshot shows only a part.
func scrolledOutOfView(ctx context.Context, page scene.Page) (gaps check.Gaps, err error) {
	documents, err := scene.Inspect[int](ctx, page, recordScript, "countScrollers")
	for _, document := range documents {
		gaps = gaps.Plus(check.Gap{Count: document.Value, What: "scroller(s) beyond what shows"})
	}
	return gaps, err
}

var maskColor = color.NRGBA{R: 255, B: 255, A: 255}

func masked(p *image.NRGBA, masks []image.Rectangle) *image.NRGBA {
	if len(masks) > 0 {
		p = measure.Crop(p, p.Rect)
	}
	for _, mask := range masks {
		picture.Fill(p, mask, maskColor)
	}
	return p
}
