package server

import (
	"context"
	"mime"
	"net/url"
	"os"
	"strings"

	"github.com/gofiber/fiber/v2"
	"go.uber.org/zap"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/internal/look"
	"github.com/vernier/vernier/server/output"
	"github.com/vernier/vernier/server/scene"
)

// Node and most load balancers refuse an answer whose headers pass 16 KiB together.
const (
	maxMissingHeaderBytes = 8 << 10
	maxRoutesHeaderBytes  = 2 << 10
	maxNotesHeaderBytes   = 3 << 10
)

func (c *call) render(request *api.RenderRequest) error {
	if err := output.ValidateRender(*request, c.job.Limits()); err != nil {
		return err
	}
	var file output.File
	err := c.run(request.Scene, func(ctx context.Context, job scene.Job) (err error) {
		file, err = output.Render(ctx, job, *request, job.Scratch(""))
		return err
	})
	if err != nil {
		return err
	}
	return c.sendFile(file)
}

func (c *call) measure(request *api.MeasureRequest) error {
	if err := output.ValidateMeasure(*request, c.job.Limits()); err != nil {
		return err
	}
	var measurement api.Measurement
	err := c.run(request.Scene, func(ctx context.Context, job scene.Job) (err error) {
		measurement, err = output.Measure(ctx, job, *request)
		return err
	})
	if err != nil {
		return err
	}
	measurement.Loaded, measurement.Notes = c.job.Loaded(), c.job.Notes()
	return c.http.JSON(measurement)
}

func (c *call) look(request *api.LookRequest) error {
	c.job.MarkFolder(&request.Source)
	run, err := look.Prepare(*request, c.job.Limits())
	if err == nil {
		err = c.job.Precheck(request.Scene)
	}
	if err != nil {
		return err
	}
	found, err := run.Result(c.job.Run(c.ctx, request.Scene, run.Do))
	if err != nil {
		return err
	}
	found.Loaded, found.Notes, found.Viewport, found.ElapsedMS = c.job.Loaded(), c.job.Notes(), c.job.Viewport(), c.job.Worked.Milliseconds()
	found.Summary = look.Summarize(found)
	return c.sendVerdict(found.Verdict, found)
}

func (c *call) check(which check.Check, request api.CheckRequest) error {
	result, err := c.judge(which, request)
	if err != nil {
		return err
	}
	return c.sendVerdict(result.Verdict, result)
}

func (c *call) sendVerdict(verdict api.Verdict, answer any) error {
	c.outcome = append(c.outcome, zap.String("verdict", string(verdict)))
	if c.strict && (verdict == api.Fail || verdict == api.NoVerdict) {
		c.http.Status(fiber.StatusConflict)
	}
	return c.http.JSON(answer)
}

func (c *call) judge(which check.Check, request api.CheckRequest) (api.Result, error) {
	if which.TakesFile() {
		c.nameOnlyUpload(&request.SceneOf().Source)
	}
	c.job.MarkFolder(&request.SceneOf().Source)
	run, err := which.Prepare(request, c.job.Limits())
	if err != nil {
		return api.Result{}, err
	}
	if run.NeedsSource() {
		if err := c.job.Precheck(*request.SceneOf()); err != nil {
			return api.Result{}, err
		}
	}
	c.job.Alone = run.Timed()
	result, err := run.Result(c.job.Run(c.job.WatchingMedia(c.ctx), *request.SceneOf(), run.Do))
	if err != nil {
		return api.Result{}, err
	}
	result.Loaded, result.Notes, result.ElapsedMS = c.job.Loaded(), c.job.Notes(), c.job.Worked.Milliseconds()
	result.Renderer, result.Viewport = c.job.Renderer(), c.job.Viewport()
	return result, nil
}

// run does the work of a request that has one scene.
func (c *call) run(s api.Scene, work func(context.Context, scene.Job) error) error {
	if err := c.job.Precheck(s); err != nil {
		return err
	}
	return c.job.Run(c.job.WatchingMedia(c.ctx), s, work)
}

// sendFile streams a file after the request's folder has gone: it lasts while it is open, and Fiber closes it.
func (c *call) sendFile(file output.File) error {
	stat, err := os.Stat(file.Path)
	if err != nil {
		return err
	}
	content, err := os.Open(file.Path)
	if err != nil {
		return err
	}
	c.http.Set(fiber.HeaderContentType, file.MediaType)
	if file.Name != "" {
		c.http.Set(fiber.HeaderContentDisposition, mime.FormatMediaType("attachment", map[string]string{"filename": file.Name}))
	}
	c.setList(api.MissingHeader, c.uploads.Missing(), maxMissingHeaderBytes)
	c.setList(api.RoutesHeader, c.uploads.Routes(), maxRoutesHeaderBytes)
	c.setList(api.NotesHeader, c.job.Notes(), maxNotesHeaderBytes)
	return c.http.SendStream(content, int(stat.Size()))
}

// setList sends as many of the items as fit.
func (c *call) setList(header string, items []string, room int) {
	var escaped []string
	for _, item := range items {
		item = url.QueryEscape(item)
		if len(item) < room {
			escaped, room = append(escaped, item), room-len(item)-1
		}
	}
	if len(escaped) > 0 {
		c.http.Set(header, strings.Join(escaped, ","))
	}
}
