// Package output answers the requests that are not checks: a scene as a file or as numbers, and two scenes compared.
// It is not meant for users.
package output

import (
	"cmp"
	"context"
	"errors"
	"image"
	"math"
	"mime"
	"os"
	"path/filepath"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/media"
	"github.com/vernier/vernier/server/scene"
	"github.com/vernier/vernier/server/scene/clip"
)

// File is a rendered file.
type File struct {
	// Path is the one given to Render, except for a download, which stays where the page saved it.
	Path      string
	MediaType string
	// Name is what to save it as.
	Name string
}

const (
	formatPDF      = "pdf"
	formatDownload = "download"
)

var mediaTypes = map[string]string{
	"png": "image/png", "jpeg": "image/jpeg", "webp": "image/webp", formatPDF: "application/pdf",
	"mp4": "video/mp4", "webm": "video/webm", "mov": "video/quicktime", "gif": "image/gif", "apng": "image/apng",
}

var losslessFormats = []string{"png", "apng", formatPDF, formatDownload}

func isFilm(request api.RenderRequest) bool {
	return scene.MakesFilm(request.Format, request.DurationMS, request.FPS)
}

func invalid(format string, args ...any) error { return api.Problemf(api.Invalid, format, args...) }

// ValidateRender refuses what can be known to be wrong without opening the scene.
func ValidateRender(request api.RenderRequest, limits api.ServiceLimits) error {
	format := cmp.Or(request.Format, "png")
	pictures := slices.Concat(scene.StillFormats, scene.FilmFormats)
	if err := cmp.Or(
		scene.Validate("", request.Scene, limits),
		scene.OneOf("format", format, append(pictures, formatPDF, formatDownload)...),
		scene.ValidateTime("at_ms", request.AtMS),
		scene.ValidateSoundtrack(request.Soundtrack, request.Scene),
		scene.ValidateFilm("", format, request.DurationMS, request.FPS, limits),
		scene.Between("quality", float64(cmp.Or(request.Quality, 1)), 1, 100),
		scene.ValidateSize("size", float64(request.Size.Width), float64(request.Size.Height), limits),
	); err != nil {
		return err
	}
	switch {
	case !isFilm(request) && (request.DurationMS != 0 || request.FPS != 0):
		return invalid("format %s is not a video; leave out duration_ms and fps, or ask for mp4, webm, mov, gif, apng or webp", format)
	case scene.WantsSound(request.Soundtrack) && !scene.HoldsSound(format):
		return invalid("format %s holds no sound; leave out audio and page_audio, or ask for mp4, webm or mov", format)
	case request.Quality%100 != 0 && slices.Contains(losslessFormats, format):
		return invalid("format %s loses nothing, so it has no quality of %d; leave quality out, or ask for a format such as jpeg, webp or mp4",
			format, request.Quality)
	case request.Size == api.Size{} && scene.FollowsPage(request.Scene):
		return nil
	case request.Size == api.Size{}:
		pixels := func(css int) int { return int(math.Round(float64(css) * cmp.Or(request.View.Scale, 1))) }
		return scene.ValidateSides("view", format, pixels(request.View.Width), pixels(request.View.Height))
	case request.Size.Width == 0 || request.Size.Height == 0:
		return invalid("size needs both a width and a height")
	case !slices.Contains(pictures, format):
		return invalid("format %s has no size in pixels; leave size out", format)
	}
	return scene.ValidateSides("size", format, request.Size.Width, request.Size.Height)
}

// Render writes a valid request's file at path. A failure leaves no file there.
func Render(ctx context.Context, job scene.Job, request api.RenderRequest, path string) (File, error) {
	request.Format = cmp.Or(request.Format, "png")
	opened, err := open(ctx, job, request)
	if err != nil {
		return File{}, err
	}
	defer opened.Close()
	page, isPage := opened.(scene.Page)

	switch {
	case isFilm(request):
		err = writeFilm(ctx, newCamera(job, opened, request), path)
	case slices.Contains(scene.StillFormats, request.Format):
		err = writeStill(ctx, newCamera(job, opened, request), path)
	case !isPage:
		err = invalid("format %s needs a page, and the source is an image or a video; ask for another format", request.Format)
	case request.Format == formatPDF:
		err = writePDF(ctx, page, request, path)
	default:
		return download(ctx, page, request)
	}
	if err != nil {
		_ = os.Remove(path) // there may be none
		return File{}, clip.Problem(err)
	}
	return File{Path: path, MediaType: mediaTypes[request.Format], Name: "render." + request.Format}, nil
}

func open(ctx context.Context, job scene.Job, request api.RenderRequest) (scene.Scene, error) {
	return job.OpenToFilm(ctx, request.Scene, scene.Filming{UntilMS: request.AtMS + request.DurationMS, Sound: request.PageAudio})
}

func writeStill(ctx context.Context, c *camera, path string) error {
	shot, err := c.shoot(ctx, c.request.AtMS)
	if err != nil {
		return err
	}
	if err := reviewPage(ctx, c.opened, c.request); err != nil {
		return err
	}
	if ready := shot.PNG(); ready != nil && c.request.Format == "png" && c.request.Size == (api.Size{}) {
		return os.WriteFile(path, ready, 0o666)
	}
	picture, err := c.develop(shot)
	if err != nil {
		return err
	}
	if err := scene.ValidateSides("the canvas", c.request.Format, picture.Rect.Dx(), picture.Rect.Dy()); err != nil {
		return err
	}
	return writeFile(path, func(file *os.File) error {
		return media.EncodeStill(file, picture, media.Format(c.request.Format), c.request.Quality)
	})
}

func writePDF(ctx context.Context, page scene.Page, request api.RenderRequest, path string) error {
	if err := page.Seek(ctx, request.AtMS); err != nil {
		return err
	}
	if err := writeFile(path, func(file *os.File) error { return page.PDF(ctx, file) }); err != nil {
		return err
	}
	return reviewPage(ctx, page, request)
}

func download(ctx context.Context, page scene.Page, request api.RenderRequest) (File, error) {
	if err := page.Seek(ctx, request.AtMS); err != nil {
		return File{}, err
	}
	saved, err := page.Download(ctx)
	if err == nil && request.Strict {
		err = refuseFaults(ctx, page)
	}
	mediaType := cmp.Or(mime.TypeByExtension(filepath.Ext(saved.Name)), "application/octet-stream")
	return File{Path: saved.Path, MediaType: mediaType, Name: saved.Name}, err
}

func writeFile(path string, write func(*os.File) error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if err := cmp.Or(write(file), file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

// camera takes a scene's pictures, all of one size.
type camera struct {
	job     scene.Job
	opened  scene.Scene
	request api.RenderRequest
	size    image.Point // the request's, else the first picture's
}

func newCamera(job scene.Job, opened scene.Scene, request api.RenderRequest) *camera {
	_, isPage := opened.(scene.Page)
	if isPage {
		request.View.Background = cmp.Or(request.View.Background, scene.PageDefaults.Background)
	}
	request.View.Background = cmp.Or(request.View.Background, "transparent")
	return &camera{job: job, opened: opened, request: request, size: image.Pt(request.Size.Width, request.Size.Height)}
}

func (c *camera) shoot(ctx context.Context, atMS float64) (scene.Shot, error) {
	if err := c.opened.Seek(ctx, atMS); err != nil {
		return nil, err
	}
	if page, isPage := c.opened.(scene.Page); isPage {
		return page.Shoot(ctx)
	}
	picture, err := c.opened.Picture(ctx)
	return scene.Decoded(picture), err
}

// develop gives a shot's picture at the camera's size. It leaves the scene alone, so it can run beside the next shoot.
func (c *camera) develop(shot scene.Shot) (*image.NRGBA, error) {
	picture, err := shot.Picture()
	if err != nil {
		return nil, err
	}
	margin, err := scene.Color("view.background", c.request.View.Background)
	switch {
	case c.size == image.Point{}:
		c.size = picture.Rect.Size()
	case c.request.Size != api.Size{}:
		picture = scene.Fit(picture, c.size, margin)
	case picture.Rect.Size() != c.size:
		c.job.Note("the canvas changes size during the video, so each frame is centred in the size of the first")
		picture = scene.Center(picture, c.size, margin)
	}
	if margin.A < 255 && !scene.HoldsAlpha(c.request.Format) && !measure.Opaque(picture) {
		c.job.Note(c.request.Format + " has no transparency, so the picture is laid over white; view.background sets another colour")
	}
	return picture, err
}

func pictureAt(ctx context.Context, opened scene.Scene, atMS float64) (*image.NRGBA, error) {
	if err := opened.Seek(ctx, atMS); err != nil {
		return nil, err
	}
	return opened.Picture(ctx)
}
