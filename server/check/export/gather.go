package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/server/scene"
)

// file is an export on disk.
type file struct {
	asked api.Export
	path  string
	probe api.Probe
	// subject is the scene that it should show.
	subject api.Scene
}

func (f file) size() image.Point {
	return image.Pt(f.probe.Video.DisplayWidth, f.probe.Video.DisplayHeight)
}

func (f file) isAnimatedImage() bool {
	return slices.Contains([]string{"gif", "apng", "webp"}, f.probe.Format)
}

// gather hands the judge each fact as it is found, so that a film is never held in memory.
func gather(ctx context.Context, job scene.Job, request *api.ExportRequest, asked api.Export, verdicts judge) (err error) {
	var exported file
	if asked.File == "" {
		exported, err = produce(ctx, job, request.Scene, request.Soundtrack, asked)
	} else {
		exported, err = take(ctx, job, request.Scene, asked)
	}
	if err != nil {
		return err
	}
	if asked.File == "" {
		defer func() { _ = os.Remove(exported.path) }() // only to spare the disk: it goes with the request anyway
	}
	verdicts.file(exported.asked, exported.probe)
	if err := compare(ctx, job, exported, verdicts); err != nil {
		return err
	}
	// Sound that was asked of a file of somebody else's is judged whatever holds it, so that a film without any fails.
	mayHaveSound := scene.HoldsSound(asked.Format) || asked.File != "" && exported.probe.Video.EndMS > 0 && !exported.isAnimatedImage()
	if !scene.WantsSound(request.Soundtrack) || !mayHaveSound || !exported.probe.Complete {
		return nil
	}
	found, err := listen(ctx, job, exported, request.Soundtrack)
	if err == nil {
		verdicts.sound(exported.asked, found)
	}
	return err
}

// produce exports the scene as the render route does.
func produce(ctx context.Context, job scene.Job, subject api.Scene, sound api.Soundtrack, asked api.Export) (file, error) {
	subject.View.Background = background(asked, subject.View, asked.Format)
	subject, err := sized(ctx, job, subject, image.Pt(asked.Width, asked.Height))
	if err != nil {
		return file{}, err
	}
	if isFilm(asked) && asked.DurationMS == 0 {
		_, motion, err := glance(ctx, job, subject)
		if err != nil {
			return file{}, err
		}
		asked.DurationMS = cmp.Or(motion.LoopMS, unloopedMS)
	}
	render := api.RenderRequest{Scene: subject, Format: asked.Format, AtMS: asked.AtMS, DurationMS: asked.DurationMS, FPS: asked.FPS}
	if scene.HoldsSound(asked.Format) {
		render.Soundtrack = sound
	}
	if scene.FollowsPage(subject) {
		render.Size = api.Size{Width: asked.Width, Height: asked.Height}
	}
	made := file{asked: asked, path: job.Scratch("." + asked.Format), subject: subject}
	if err := job.Export(ctx, render, made.path); err != nil {
		return file{}, err
	}
	made.probe, err = probe(ctx, job, made)
	return made, err
}

// take finds somebody else's export, and shows the scene at its size.
func take(ctx context.Context, job scene.Job, subject api.Scene, asked api.Export) (taken file, err error) {
	taken.asked = asked
	if taken.path, err = job.Upload(asked.File); err != nil {
		return file{}, err
	}
	if taken.probe, err = probe(ctx, job, taken); err != nil {
		return file{}, err
	}
	format := strings.Replace(taken.probe.Format, "jpg", "jpeg", 1)
	subject.View.Background = background(asked, subject.View, format)
	taken.subject, err = sized(ctx, job, subject, taken.size())
	return taken, err
}

func probe(ctx context.Context, job scene.Job, exported file) (api.Probe, error) {
	found, err := job.Probe(ctx, exported.path)
	if problem, ok := errors.AsType[*api.Problem](err); ok && problem.Code == api.UnreadableMedia {
		return found, api.Problemf(api.UnreadableMedia, "%s: %s", exportName(exported.asked), problem.Detail)
	}
	if err == nil && (found.Video == nil || found.Video.Frames == 0) {
		return found, api.Problemf(api.UnreadableMedia, "%s has no picture that decodes; give an image or a video", exportName(exported.asked))
	}
	return found, err
}

// compare decodes every frame, and sets some of them beside a capture of a fresh load.
func compare(ctx context.Context, job scene.Job, exported file, verdicts judge) error {
	screen, err := job.Open(ctx, exported.subject)
	if err != nil {
		return err
	}
	defer screen.Close()
	motion, err := screen.Motion(ctx)
	if err != nil {
		return err
	}
	clip, err := job.OpenFile(ctx, exported.path, api.View{})
	if err != nil {
		return err
	}
	defer clip.Close()

	frames, size := exported.probe.Video.Frames, exported.size()
	samples, loop := sampled(frames, size.X*size.Y), newLoop(exported, motion)
	var latest pair
	var content content
	for index := range frames {
		storedMS, err := clip.Next(ctx)
		if !exported.probe.Complete && (errors.Is(err, io.EOF) || isUnreadable(err)) {
			verdicts.unreadRest(exported.asked)
			return nil
		} else if err != nil {
			return fmt.Errorf("frame %d of %s: %w", index, exportName(exported.asked), err)
		}
		shown, err := clip.Picture(ctx)
		if err != nil {
			return err
		}
		// A scene never goes back, though a damaged file's times may.
		atMS := max(latest.atMS, exported.asked.AtMS+intendedMS(storedMS, index, exported.asked, exported.probe))
		if slices.Contains(samples, index) {
			if latest, err = capture(ctx, screen, exported, shown, atMS, latest); err != nil {
				return err
			}
			verdicts.compareFrame(latest)
			content.add(latest)
		} else if behind, _ := scene.Color("", exported.subject.View.Background); behind.A == 255 && !measure.Opaque(shown) {
			// Over an opaque background the right alpha is known without a capture.
			verdicts.alpha(pair{exportName: latest.exportName, atMS: atMS, screen: measure.Over(shown, behind), file: shown})
		}
		loop.add(shown)
		job.Progress(index+1, frames)
	}
	verdicts.seam(loop)
	verdicts.content(content)
	return nil
}

func isUnreadable(err error) bool {
	problem, ok := errors.AsType[*api.Problem](err)
	return ok && problem.Code == api.UnreadableMedia
}

func capture(ctx context.Context, screen scene.Scene, exported file, shown *image.NRGBA, atMS float64, before pair) (pair, error) {
	if err := screen.Seek(ctx, atMS); err != nil {
		return pair{}, err
	}
	picture, err := screen.Picture(ctx)
	if err != nil {
		return pair{}, err
	}
	margin, err := scene.Color("background", exported.subject.View.Background)
	if err != nil {
		return pair{}, err
	}
	size := shown.Rect.Size()
	taken := pair{
		exportName: exportName(exported.asked), atMS: atMS, film: exported.probe.Video.Frames > 1 || exported.probe.Video.FPS > 0,
		screen: scene.Fit(picture, size, margin), file: shown,
	}
	if taken.ink, taken.keyed = inkFollowing(before, taken.screen); taken.ink != nil {
		return taken, nil
	}
	ink, err := screen.Ink(ctx)
	if err != nil {
		return pair{}, err
	}
	taken.ink = scene.Fit(ink, size, color.NRGBA{})
	taken.keyed = before.screen == nil && exported.probe.Video.Frames > 1 && canBeKeyed(taken.screen, taken.ink)
	return taken, nil
}
