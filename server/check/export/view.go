package export

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/scene"
)

// sized gives the scene with a view whose canvas has size in pixels or, where the page decides the canvas's
// shape, just fits in it.
func sized(ctx context.Context, job scene.Job, subject api.Scene, size image.Point) (api.Scene, error) {
	asked := cmp.Or(scene.OnDevice(subject.View).Scale, 1)
	filled := subject
	filled.View.Scale = exactScale(size, asked)
	filled.View.Width, filled.View.Height = int(float64(size.X)/filled.View.Scale), int(float64(size.Y)/filled.View.Scale)
	if scene.FollowsPage(subject) {
		canvas, _, err := glance(ctx, job, filled)
		if err != nil {
			return subject, err
		}
		if math.Round(canvas.Width*canvas.Scale) != float64(size.X) || math.Round(canvas.Height*canvas.Scale) != float64(size.Y) {
			return magnified(ctx, job, subject, size)
		}
	}
	if filled.View.Scale != asked {
		job.Note(fmt.Sprintf("%d×%d px is no whole number of CSS px at scale %g, so it was drawn at scale %g", size.X, size.Y, asked, filled.View.Scale))
	}
	return filled, nil
}

// exactScale is the scale nearest to asked at which size is a whole number of CSS px.
func exactScale(size image.Point, asked float64) float64 {
	divides := func(scale float64) bool {
		return math.Mod(float64(size.X), scale) == 0 && math.Mod(float64(size.Y), scale) == 0
	}
	best := 1.0
	for scale := 0.125; scale <= 16; scale += 0.125 { // eighths are exact in binary
		if divides(scale) && math.Abs(math.Log(scale/asked)) < math.Abs(math.Log(best/asked)) {
			best = scale
		}
	}
	return best
}

// magnified keeps the request's own viewport, and draws it at the scale at which its canvas fits size.
func magnified(ctx context.Context, job scene.Job, subject api.Scene, size image.Point) (api.Scene, error) {
	const affordablePixels = 12e6 // the whole viewport is drawn, however small the canvas
	canvas, _, err := glance(ctx, job, subject)
	if err != nil {
		return subject, err
	}
	view, limits := scene.Inherit(subject.View, scene.PageDefaults), job.Limits()
	width, height := max(float64(view.Width), canvas.Width), max(float64(view.Height), canvas.Height)
	budget := min(max(affordablePixels, float64(size.X*size.Y)), 0.99*float64(limits.Pixels))
	fits := min(float64(size.X)/canvas.Width, float64(size.Y)/canvas.Height)
	subject.View.Scale = max(0.1, min(fits, 16, math.Sqrt(budget/(width*height)), float64(limits.SidePx-1)/max(width, height)))
	job.Note(fmt.Sprintf("the canvas is %g×%g CSS px, so it was fitted and centred in %d×%d px", canvas.Width, canvas.Height, size.X, size.Y))
	return subject, nil
}

// glance opens a scene only to learn its size and its motion.
func glance(ctx context.Context, job scene.Job, subject api.Scene) (scene.Canvas, scene.Motion, error) {
	opened, err := job.Open(ctx, subject)
	if err != nil {
		return scene.Canvas{}, scene.Motion{}, err
	}
	defer opened.Close()
	motion, err := opened.Motion(ctx)
	return opened.Canvas(), motion, err
}
