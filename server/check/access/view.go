package access

import (
	"context"
	"image"
	"math"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/scene"
)

// reveal scrolls to a control if need be, and gives its box on the canvas.
func reveal(ctx context.Context, page scene.Page, control scene.Element) (api.Box, error) {
	unmoved, err := scene.Call[*api.Box](ctx, control, script, "reveal")
	if err == nil && unmoved.Value != nil {
		return unmoved.Frame.Box(*unmoved.Value), nil
	}
	if err == nil {
		err = catchUp(ctx, page)
	}
	if err != nil {
		return api.Box{}, err
	}
	box, err := scene.Call[api.Box](ctx, control, script, "box")
	return box.Frame.Box(box.Value), err
}

// catchUp lets the page answer what our script did to it, and ends the transitions that follow. No time passes.
func catchUp(ctx context.Context, page scene.Page) error {
	if err := page.Do(ctx, api.Step{WaitMS: new(0.0)}); err != nil {
		return err
	}
	_, err := page.Inspect(ctx, script, "hurry")
	return err
}

// pixelsOf gives a box, widened by some CSS px, as it lies in a picture.
func pixelsOf(box api.Box, margin, scale float64) image.Rectangle {
	low := func(px float64) int { return int(math.Floor((px - margin) * scale)) }
	high := func(px float64) int { return int(math.Ceil((px + margin) * scale)) }
	return image.Rect(low(box.X), low(box.Y), high(box.X+box.Width), high(box.Y+box.Height))
}

// mark pictures the page around a control, with the control outlined and a cross at each point of the picture.
func mark(ctx context.Context, page scene.Page, box api.Box, points ...image.Point) (*image.NRGBA, error) {
	canvas := page.Canvas()
	scale, whole := canvas.Scale, pixelsOf(api.Box{Width: canvas.Width, Height: canvas.Height}, 0, canvas.Scale)
	around := pixelsOf(box, 150, scale).Intersect(whole)
	if around.Empty() {
		around = whole
	}
	part, err := page.PictureOf(ctx, around)
	if err != nil {
		return nil, err
	}
	part.Rect = part.Rect.Sub(around.Min)
	small, factor := picture.Fit(part, panelSide, panelSide)
	shown := picture.OnChecker(small)
	// The line stands off the control, so that it is not taken for a focus ring.
	picture.Outline(shown, picture.Scaled(pixelsOf(box, 8, scale).Sub(around.Min), factor), picture.Fault)
	for _, point := range points {
		picture.Cross(shown, picture.Scaled(image.Rectangle{Max: point.Sub(around.Min)}, factor).Max, picture.Fault)
	}
	return shown, nil
}
