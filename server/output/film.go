package output

import (
	"cmp"
	"context"
	"os"
	"time"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/media"
	"github.com/vernier/vernier/server/scene"
)

func writeFilm(ctx context.Context, c *camera, path string) error {
	request := c.request
	fps := cmp.Or(request.FPS, scene.DefaultFPS)
	durationMS, err := filmLength(ctx, c.opened, request.AtMS, request.DurationMS)
	if err != nil {
		return err
	}
	if err := scene.ValidateFilm("", request.Format, durationMS, fps, c.job.Limits()); err != nil {
		return err
	}
	frames := scene.FrameCount(durationMS, fps)
	if scene.WantsSound(request.Soundtrack) {
		return writeWithSound(ctx, c, frames, fps, path)
	}
	if err := writeFrames(ctx, c, frames, fps, path); err != nil {
		return err
	}
	return reviewFilmed(ctx, c)
}

// writeWithSound makes the film silent first, since what a page plays is known only once it has run. It closes the scene.
func writeWithSound(ctx context.Context, c *camera, frames int, fps float64, path string) (err error) {
	sound := soundtrack{job: c.job, request: c.request, lengthMS: float64(frames) * 1000 / fps, path: c.job.Scratch("")}
	silent := c.job.Scratch("")
	defer func() { _, _ = os.Remove(sound.path), os.Remove(silent) }() // only to spare the disk: they go with the request anyway
	if err := sound.addTracks(ctx); err != nil {
		return err
	}
	if err := writeFrames(ctx, c, frames, fps, silent); err != nil {
		return err
	}
	var plays []scene.Play
	if c.request.PageAudio {
		if plays, err = sound.playsOf(ctx, c.opened); err != nil {
			return err
		}
	}
	if err := reviewFilmed(ctx, c); err != nil {
		return err
	}
	c.opened.Close()
	if err := sound.addPlays(ctx, plays); err != nil {
		return err
	}
	return sound.dub(ctx, silent, path)
}

func reviewFilmed(ctx context.Context, c *camera) error {
	if scene.HoldsSound(c.request.Format) && !c.request.PageAudio {
		if err := noteSoundLeftOut(ctx, c.job, c.opened); err != nil {
			return err
		}
	}
	return reviewPage(ctx, c.opened, c.request)
}

// writeFrames draws each frame while the one before it is decoded and encoded. At most three are held at once.
func writeFrames(ctx context.Context, c *camera, frames int, fps float64, path string) error {
	request := c.request
	shot, err := c.shoot(ctx, request.AtMS)
	if err != nil {
		return err
	}
	if _, err := c.develop(shot); err != nil { // which settles the size
		return err
	}
	if err := scene.ValidateSides("the canvas", request.Format, c.size.X, c.size.Y); err != nil {
		return err
	}
	film, err := media.NewFilm(path, media.FilmSpec{
		Format: media.Format(request.Format), Width: c.size.X, Height: c.size.Y, FPS: fps, Quality: request.Quality, Alpha: c.mayBeTransparent(),
	})
	if err != nil {
		return err
	}
	defer film.Abort()
	film.Revisit = secondPass(ctx, c.job, frames)

	drawn, encoded := make(chan scene.Shot, 1), make(chan error, 1)
	go func() { encoded <- c.addAll(film, drawn) }()
	for done := 1; err == nil; done++ {
		select {
		case drawn <- shot:
		case err := <-encoded:
			return err
		}
		if c.job.Progress(done, frames); done == frames {
			break
		}
		shot, err = c.shoot(ctx, request.AtMS+float64(done)*1000/fps)
	}
	close(drawn)
	if err := cmp.Or(err, <-encoded, ctx.Err()); err != nil {
		return err
	}
	return film.Close()
}

// secondPass keeps the encoder's second pass over a long film in sight, within its deadline, and able to be stopped.
func secondPass(ctx context.Context, job scene.Job, frames int) func() error {
	const perFrame = 10 * time.Second // allowances are not saved up
	done := 0
	return func() error {
		if timed, ok := job.(interface{ Allow(time.Duration) }); ok {
			timed.Allow(perFrame)
		}
		done++
		job.Progress(done, frames)
		return ctx.Err()
	}
}

func (c *camera) addAll(film *media.Film, drawn <-chan scene.Shot) error {
	for shot := range drawn {
		if err := c.add(film, shot); err != nil {
			return err
		}
	}
	return nil
}

func (c *camera) add(film *media.Film, shot scene.Shot) error {
	if added, err := film.AddPNG(shot.PNG()); added || err != nil {
		return err
	}
	picture, err := c.develop(shot)
	if err != nil {
		return err
	}
	return film.Add(picture)
}

// filmLength is the one asked for, else one loop of a page, or the rest of a video.
func filmLength(ctx context.Context, opened scene.Scene, atMS, askedMS float64) (float64, error) {
	if askedMS > 0 {
		return askedMS, nil
	}
	motion, err := opened.Motion(ctx)
	_, isPage := opened.(scene.Page)
	switch {
	case err != nil:
		return 0, err
	case motion.LoopMS == 0:
		return 0, invalid("the scene declares no animation (its loop_ms is 0), so a video of it has no length; give duration_ms")
	case isPage:
		return motion.LoopMS, nil
	case atMS >= motion.LoopMS:
		return 0, invalid("at_ms is %g, and the video ends at %.0f ms; start earlier, or give duration_ms", atMS, motion.LoopMS)
	}
	return motion.LoopMS - atMS, nil
}

// mayBeTransparent has to be known before the first frame. An alpha plane that is not needed costs time and bytes.
func (c *camera) mayBeTransparent() bool {
	if file, ok := c.opened.(interface{ HoldsAlpha() bool }); ok && c.request.Size == (api.Size{}) {
		return file.HoldsAlpha()
	}
	background, _ := scene.Color("", c.request.View.Background)
	return background.A < 255
}
