package output

import (
	"cmp"
	"context"
	"fmt"
	"image"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/scene"
)

const defaultThreshold = 24 // levels

// ValidateCompare refuses what can be known to be wrong without opening either scene.
func ValidateCompare(job Job, request api.CompareRequest) error {
	for _, s := range sidesOf(request) {
		if !scene.Named(s.Source) {
			return invalid("%s.source is not given; set its html, url or file, or upload exactly two files and name neither", s.name)
		}
		if err := cmp.Or(scene.Validate(s.name+".", s.Scene, job.Limits()), scene.ValidateTime(s.name+".at_ms", s.AtMS)); err != nil {
			return err
		}
		if _, err := job.IsMedia(s.Scene); err != nil {
			return within(s.name, err)
		}
	}
	return cmp.Or(
		scene.Between("threshold", float64(thresholdOf(request)), 0, 254),
		scene.ValidateFilm("", "", request.DurationMS, request.FPS, job.Limits()),
		scene.OneOf("evidence", request.Evidence, "failures", "all", "none"),
		scene.ValidateTime("timeout_ms", float64(request.TimeoutMS)),
	)
}

func thresholdOf(request api.CompareRequest) int {
	return *cmp.Or(request.Threshold, new(defaultThreshold))
}

// pair is both scenes at one moment.
type pair struct {
	a, b       *image.NRGBA
	atMS       float64
	difference measure.Difference
}

// Compare answers a valid request, all but its Loaded and Notes.
func Compare(ctx context.Context, job Job, request api.CompareRequest) (api.Comparison, error) {
	sides := sidesOf(request)
	a, b := sides[0], sides[1]
	defer a.close()
	defer b.close()
	times, err := openSides(ctx, job, a, b, request)
	if err != nil {
		return api.Comparison{}, err
	}
	var worst pair
	differing := 0
	for i, atMS := range times {
		now := pair{atMS: atMS}
		if now.a, err = a.picture(ctx, i, atMS); err != nil {
			return api.Comparison{}, err
		}
		if now.b, err = b.picture(ctx, i, atMS); err != nil {
			return api.Comparison{}, err
		}
		if p, q := now.a.Rect.Size(), now.b.Rect.Size(); p != q {
			job.Note(fmt.Sprintf("a is %d×%d px and b is %d×%d, so their rows were aligned, and what only one of them has differs; "+
				"view.width, view.height and view.scale give an image or a video another size", p.X, p.Y, q.X, q.Y))
			now.a, now.b = measure.OneSize(now.a, now.b, thresholdOf(request))
		}
		now.difference = measure.Differ(now.a, now.b, thresholdOf(request))
		if now.difference.Pixels > 0 {
			differing++
		}
		if i == 0 || cmp.Or(cmp.Compare(now.difference.Pixels, worst.difference.Pixels), cmp.Compare(now.difference.MeanError, worst.difference.MeanError)) > 0 {
			worst = now
		}
		job.Progress(len(a.spooled)+i+1, len(a.spooled)+len(times))
	}
	if err := cmp.Or(noteFlaws(ctx, a.opened), noteFlaws(ctx, b.opened)); err != nil {
		return api.Comparison{}, err
	}
	canvas := a.canvas
	if !a.isPage && b.isPage {
		canvas = b.canvas
	}
	comparison := worst.describe(canvas)
	comparison.Frames, comparison.DifferingFrames = len(times), differing
	if request.Evidence == "all" || differing > 0 && request.Evidence != "none" {
		comparison.Evidence = []api.Evidence{{Name: "difference.png", MediaType: mediaTypes["png"], Data: picture.PNG(worst.draw(request))}}
	}
	return comparison, nil
}

func (p pair) describe(canvas scene.Canvas) api.Comparison {
	d := p.difference
	return api.Comparison{
		Width: p.a.Rect.Dx(), Height: p.a.Rect.Dy(), AtMS: thousandths(p.atMS),
		DifferingPixels: d.Pixels, DifferingPercent: rounded(d.Percent), MeanError: rounded(d.MeanError), MaxError: d.MaxError,
		MeanShift: [3]float64{rounded(d.MeanShift[0]), rounded(d.MeanShift[1]), rounded(d.MeanShift[2])},
		SSIM:      rounded(measure.SSIM(p.a, p.b)), Box: canvas.Box(d.Box), Evidence: []api.Evidence{},
	}
}

// draw outlines the differing pixels, since a few of them do not survive being scaled down.
func (p pair) draw(request api.CompareRequest) *image.NRGBA {
	const panelSide = 640 // px
	panel := func(full *image.NRGBA, caption string, outlined bool) *image.NRGBA {
		small, factor := picture.Fit(full, panelSide, panelSide)
		if outlined && p.difference.Pixels > 0 {
			picture.Outline(small, picture.Scaled(p.difference.Box, factor).Inset(-2), picture.Reference)
		}
		return picture.Caption(small, caption)
	}
	name := func(letter string, side api.Moment) string {
		return fmt.Sprintf("%s: %s at %.10g ms", letter, cmp.Or(side.Source.File, "the page"), thousandths(side.AtMS+p.atMS))
	}
	threshold := thresholdOf(request)
	return picture.Row(
		panel(p.a, name("a", request.A), false), panel(p.b, name("b", request.B), false),
		panel(picture.Highlight(p.a, p.b, threshold),
			fmt.Sprintf("%d px (%.3g%%) over %d levels apart", p.difference.Pixels, p.difference.Percent, threshold), true),
	)
}
