// Package clip is an image or a video as a scene.
// It is not meant for users.
package clip

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"
	"math"
	"time"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/media"
	"github.com/vernier/vernier/server/scene"
)

// Host is the job that a clip works for.
type Host interface {
	Note(text string)
	// Allow extends the job's deadline.
	Allow(extra time.Duration)
	Limits() api.ServiceLimits
}

type clip struct {
	path       string
	reader     *media.Reader
	info       media.Info
	host       Host
	canvas     scene.Canvas
	size       image.Point // of a picture
	background color.NRGBA

	atMS float64
	// frame is the one on show, scaled but with no margin or background yet. It is nil before the first.
	frame *image.NRGBA
	index int
}

// Open shows a file at its own size, or fitted and centred in the view's. It holds a worker until Close.
func Open(ctx context.Context, workers *media.Workers, path string, view api.View, host Host) (scene.Clip, error) {
	if view.Selector != "" {
		return nil, api.Problemf(api.Invalid, "view.selector needs a page, and the source is an image or a video; leave it out")
	}
	background, err := scene.Color("view.background", cmp.Or(view.Background, "transparent"))
	if err != nil {
		return nil, err
	}
	reader, err := workers.Open(ctx, path)
	if err != nil {
		return nil, Problem(err)
	}
	info := reader.Info()
	canvas := canvasOf(info, view)
	width, height := max(1, math.Round(canvas.Width*canvas.Scale)), max(1, math.Round(canvas.Height*canvas.Scale))
	limits := host.Limits()
	if info.Still { // it may be as tall as the picture of a whole page
		limits.SidePx = max(limits.SidePx, info.Height)
	}
	if err := scene.ValidateSize("view (width and height)", width, height, limits); err != nil {
		reader.Close()
		return nil, err
	}
	for _, note := range info.Notes {
		host.Note(note)
	}
	return &clip{path: path, reader: reader, info: info, host: host, canvas: canvas, size: image.Pt(int(width), int(height)), background: background}, nil
}

// canvasOf keeps the file's shape where the view gives only one side.
func canvasOf(info media.Info, view api.View) scene.Canvas {
	width, height, shape := float64(view.Width), float64(view.Height), float64(info.Width)/float64(info.Height)
	switch {
	case width == 0 && height == 0:
		width, height = float64(info.Width), float64(info.Height)
	case width == 0:
		width = max(1, math.Round(height*shape))
	case height == 0:
		height = max(1, math.Round(width/shape))
	}
	return scene.Canvas{Width: width, Height: height, Scale: cmp.Or(view.Scale, 1)}
}

func (c *clip) Canvas() scene.Canvas { return c.canvas }

// Path is the file's.
func (c *clip) Path() string { return c.path }

// HasSound says whether the file has a stream of it.
func (c *clip) HasSound() bool { return c.info.Sound }

func (c *clip) Header() scene.Header {
	return scene.Header{
		Size: image.Pt(c.info.Width, c.info.Height), Alpha: c.info.Alpha, Still: c.info.Still,
		Frames: max(1, int(math.Round((c.info.DurationMS-c.info.LeadMS)*c.info.FPS/1000))),
	}
}

// HoldsAlpha says whether any picture could be transparent.
func (c *clip) HoldsAlpha() bool {
	own := c.info.Width*c.size.Y == c.info.Height*c.size.X
	return c.background.A < 255 && (c.info.Alpha || !own)
}

// RoundingMS is how much later than meant the file's clock may have put a frame, beyond what Seek allows for.
func (c *clip) RoundingMS() float64 {
	if c.info.Format == "gif" {
		return 4.5 // it counts in hundredths of a second
	}
	return 0
}

func (c *clip) Seek(_ context.Context, atMS float64) error {
	if c.frame != nil && (c.info.Still || atMS == c.atMS) {
		c.allow(1)
		return nil
	}
	passedMS := max(0, min(atMS, c.info.DurationMS)-c.atMS)
	c.allow(1 + passedMS*c.info.FPS/1000)
	frame, err := c.reader.At(atMS)
	if err != nil {
		return Problem(err)
	}
	if !c.info.Still && atMS > c.info.DurationMS {
		c.host.Note(fmt.Sprintf("the video ends at %.0f ms; later times show its last frame", c.info.DurationMS))
	}
	c.show(frame, atMS)
	return nil
}

func (c *clip) Next(context.Context) (float64, error) {
	c.allow(1)
	return c.showNext(c.reader.Next())
}

func (c *clip) Follow(context.Context) (atMS float64, changed []image.Rectangle, err error) {
	c.allow(1)
	frame, changed, err := c.reader.Follow()
	if c.size != image.Pt(c.info.Width, c.info.Height) {
		changed = []image.Rectangle{{Max: c.size}}
	}
	atMS, err = c.showNext(frame, err)
	return atMS, changed, err
}

func (c *clip) showNext(frame media.Frame, err error) (atMS float64, _ error) {
	if errors.Is(err, io.EOF) {
		return 0, io.EOF
	} else if err != nil {
		return 0, Problem(err)
	}
	c.show(frame, frame.AtMS)
	return frame.AtMS, nil
}

// allow gives time to decode, scale and use so many frames on a slow machine.
func (c *clip) allow(frames float64) {
	const perFrame, perMegapixel = 20 * time.Millisecond, 250 * time.Millisecond
	megapixels := float64(max(c.info.Width*c.info.Height, c.size.X*c.size.Y)) / 1e6
	c.host.Allow(time.Duration(frames * (float64(perFrame) + megapixels*float64(perMegapixel))))
}

func (c *clip) show(frame media.Frame, atMS float64) {
	if c.frame == nil || frame.Index != c.index {
		c.frame, c.index = scene.Contain(frame.Picture, c.size), frame.Index
	}
	c.atMS = atMS
}

func (c *clip) begin(ctx context.Context) error {
	if c.frame != nil {
		return nil
	}
	return c.Seek(ctx, 0)
}

func (c *clip) Picture(ctx context.Context) (*image.NRGBA, error) {
	if err := c.begin(ctx); err != nil {
		return nil, err
	}
	picture := c.frame
	if c.background.A > 0 && !measure.Opaque(picture) {
		picture = measure.Over(picture, c.background)
	}
	return scene.Center(picture, c.size, c.background), nil
}

// Ink keys out an opaque frame even if its format has alpha, as a screenshot's has.
func (c *clip) Ink(ctx context.Context) (*image.NRGBA, error) {
	if err := c.begin(ctx); err != nil {
		return nil, err
	}
	layer := c.frame
	if measure.Opaque(layer) {
		layer = measure.KeyOut(layer)
	}
	return scene.Center(layer, c.size, color.NRGBA{}), nil
}

func (c *clip) Motion(context.Context) (scene.Motion, error) {
	return scene.Motion{LoopMS: c.info.DurationMS, SettleMS: c.info.DurationMS}, nil
}

func (c *clip) Close() { c.reader.Close() }
