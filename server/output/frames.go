package output

import (
	"cmp"
	"context"
	"errors"
	"image"
	"io"
	"maps"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/scene"
)

// Job is a scene.Job that can also tell of its sources and its notes.
type Job interface {
	scene.Job
	// IsMedia says whether a scene's source is a media file, without opening it.
	IsMedia(api.Scene) (bool, error)
	Notes() []string
}

const formatSheet = "sheet"

// keeper takes the picture that is at a place in the answer.
type keeper func(place int, atMS float64, picture *image.NRGBA) error

// ValidateFrames refuses what can be known to be wrong without opening the scene.
func ValidateFrames(request api.FramesRequest, limits api.ServiceLimits) error {
	if err := cmp.Or(
		scene.Validate("", request.Scene, limits),
		scene.OneOf("format", request.Format, "zip", formatSheet),
		validateTimes(request.TimesMS, limits),
		scene.ValidateTime("at_ms", request.AtMS),
		scene.ValidateTime("duration_ms", request.DurationMS),
		scene.Between("columns", float64(cmp.Or(request.Columns, 1)), 1, maxSheetColumns),
	); err != nil {
		return err
	}
	switch {
	case len(request.TimesMS) > 0 && (request.AtMS != 0 || request.DurationMS != 0 || request.FPS != 0):
		return invalid("times_ms names every moment; leave out at_ms, duration_ms and fps, or leave out times_ms")
	case request.Columns != 0 && request.Format != formatSheet:
		return invalid("columns is for a sheet; leave it out, or set format to sheet")
	case request.FPS != 0:
		if err := scene.ValidateFilm("", "", request.DurationMS, request.FPS, limits); err != nil {
			return err
		}
		return validateSheet(request, scene.FrameCount(request.DurationMS, request.FPS))
	}
	return validateSheet(request, len(request.TimesMS))
}

// Frames writes a valid request's zip or sheet at path.
func Frames(ctx context.Context, job Job, request api.FramesRequest, path string) (File, error) {
	opened, err := job.Open(ctx, request.Scene)
	if err != nil {
		return File{}, err
	}
	defer opened.Close()
	motion, err := opened.Motion(ctx)
	if err != nil {
		return File{}, err
	}
	if video, ok := opened.(scene.Clip); ok && motion.LoopMS > 0 && request.Format != formatSheet && request.FPS == 0 && len(request.TimesMS) == 0 {
		return writeZip(job, path, func(keep keeper) error { return everyFrame(ctx, job, video, request, keep) })
	}
	times, err := momentsOf(ctx, job, opened, request, motion)
	if err != nil {
		return File{}, err
	}
	visit := func(keep keeper) error { return atTimes(ctx, job, opened, times, keep) }
	if request.Format == formatSheet {
		return writeSheet(path, len(times), request.Columns, visit)
	}
	return writeZip(job, path, visit)
}

func momentsOf(ctx context.Context, job Job, opened scene.Scene, request api.FramesRequest, motion scene.Motion) ([]float64, error) {
	switch {
	case len(request.TimesMS) > 0:
		return request.TimesMS, nil
	case motion.LoopMS == 0 && request.DurationMS == 0 && request.FPS == 0:
		if motion.Undeclared {
			job.Note("the page declares no animation, so only one moment is shown; give duration_ms to see what its scripts do")
		}
		return []float64{request.AtMS}, nil
	}
	durationMS, err := filmLength(ctx, opened, request.AtMS, request.DurationMS)
	if err != nil {
		return nil, err
	}
	if request.Format == formatSheet && request.FPS == 0 {
		return spaced(request.AtMS, defaultSheetFrames, defaultSheetFrames*1000/durationMS), nil
	}
	fps := cmp.Or(request.FPS, scene.DefaultFPS)
	count := scene.FrameCount(durationMS, fps)
	if err := cmp.Or(scene.ValidateFilm("", "", durationMS, fps, job.Limits()), validateSheet(request, count)); err != nil {
		return nil, err
	}
	return spaced(request.AtMS, count, fps), nil
}

// spaced gives the moments of a film's frames.
func spaced(fromMS float64, count int, fps float64) []float64 {
	times := make([]float64, count)
	for i := range times {
		times[i] = fromMS + float64(i)*1000/fps
	}
	return times
}

// atTimes visits each time once, rising, since a scene never goes back.
func atTimes(ctx context.Context, job Job, opened scene.Scene, times []float64, keep keeper) error {
	places := map[float64][]int{}
	for place, atMS := range times {
		places[atMS] = append(places[atMS], place)
	}
	for done, atMS := range slices.Sorted(maps.Keys(places)) {
		picture, err := pictureAt(ctx, opened, atMS)
		if err != nil {
			return err
		}
		for _, place := range places[atMS] {
			if err := keep(place, atMS, picture); err != nil {
				return err
			}
		}
		job.Progress(done+1, len(places))
	}
	return noteFlaws(ctx, opened)
}

// everyFrame visits a video's own frames, however unevenly they are spaced, from the one on show at at_ms.
func everyFrame(ctx context.Context, job Job, video scene.Clip, request api.FramesRequest, keep keeper) error {
	const roundingMS = 0.5 // Matroska keeps whole ms
	durationMS, err := filmLength(ctx, video, request.AtMS, request.DurationMS)
	if err != nil {
		return err
	}
	if err := video.Seek(ctx, request.AtMS); err != nil {
		return err
	}
	for place, atMS := 0, request.AtMS; ; place++ {
		picture, err := video.Picture(ctx)
		if err != nil {
			return err
		}
		if err := keep(place, atMS, picture); err != nil {
			return err
		}
		job.Progress(int(100*(atMS-request.AtMS)/durationMS), 100)
		switch atMS, err = video.Next(ctx); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case request.DurationMS > 0 && atMS >= request.AtMS+durationMS-roundingMS:
			return nil
		}
	}
}
