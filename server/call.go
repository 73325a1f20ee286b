package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"
	"go.uber.org/zap"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/media"
	"github.com/vernier/vernier/server/job"
	"github.com/vernier/vernier/server/upload"
)

// call is one request on its way through the service.
type call struct {
	server  *Server
	http    *fiber.Ctx
	id      string
	route   string // its path, or empty if none fits
	started time.Time
	strict  bool
	outcome []zap.Field // for the log

	// Only a job's route has these.
	ctx     context.Context
	request any
	uploads *upload.Set
	job     *job.Job
	missing []string
	routes  []string
	// lostUploads says that something else removed the request's files.
	lostUploads bool
}

var usableRequestID = regexp.MustCompile(`^[ -~]{1,200}$`)

func (s *Server) newCall(http *fiber.Ctx) *call {
	id := strings.Clone(http.Get(fiber.HeaderXRequestID)) // Fiber reuses its buffers
	if !usableRequestID.MatchString(id) {
		id = strings.ToLower(rand.Text()[:16])
	}
	c := &call{server: s, http: http, id: id, started: time.Now()}
	c.setCommonHeaders()
	return c
}

func (c *call) setCommonHeaders() {
	c.http.Set(fiber.HeaderXRequestID, c.id)
	c.http.Set(fiber.HeaderXContentTypeOptions, "nosniff")
}

func (s *Server) handler(r route) fiber.Handler {
	return func(http *fiber.Ctx) error {
		c := s.newCall(http)
		c.route = r.path
		c.finish(c.serve(r))
		return nil
	}
}

func (c *call) serve(r route) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	if !r.public {
		if err := c.authorize(); err != nil {
			return err
		}
	}
	if r.path != "" { // a wrong path is the first thing to mend
		if err := c.readQuery(r); err != nil {
			return err
		}
	}
	if r.request == nil {
		return r.handle(c)
	}
	if err := c.server.admit(); err != nil {
		return err
	}
	defer c.server.working.Done()
	defer media.TrimHeap()
	return c.withStorage(func() error { return c.serveJob(r) })
}

func (c *call) serveJob(r route) (err error) {
	s := c.server
	if c.uploads, err = upload.NewSet(s.storage.Path, s.config.Limits.Files); err != nil {
		return err
	}
	defer func() {
		c.missing, c.routes, c.lostUploads = c.uploads.Missing(), c.uploads.Routes(), !c.uploads.Intact()
		if err := c.uploads.Remove(); err != nil {
			s.config.Log.Warn("a request's files were left behind", zap.String("id", c.id), zap.Error(err))
		}
	}()
	text, err := c.readBody()
	if err != nil {
		return err
	}
	c.request = reflect.New(r.request).Interface()
	if err := s.decode(text, c.request); err != nil {
		return err
	}
	ctx, stop := untilHangUp(s.jobs, c.http.Context().Conn())
	defer stop()
	c.ctx, c.job = ctx, s.runner.NewJob(c.uploads)
	c.job.ID, c.job.Route, c.job.ClientHasMore = c.id, r.path, c.http.Get(api.HasMoreHeader) == "true"
	return r.handle(c)
}

func (c *call) readQuery(r route) error {
	for name, value := range c.http.Context().QueryArgs().All() {
		switch {
		case r.judges && string(name) == "strict":
			strict, err := strconv.ParseBool(string(value))
			if err != nil && len(value) > 0 {
				return api.Problemf(api.Invalid, "the query parameter strict is %.100q; give true or false", value)
			}
			c.strict = strict || len(value) == 0
		case r.judges:
			return api.Problemf(api.Invalid, "unknown query parameter %.100q; the only one here is strict, and options go in the JSON request", name)
		case r.request != nil:
			return api.Problemf(api.Invalid, "unknown query parameter %.100q; this route takes none, and options go in the JSON request", name)
		default:
			return api.Problemf(api.Invalid, "unknown query parameter %.100q; this route takes none", name)
		}
	}
	return nil
}

// finish answers an error, and writes the request's line of the log. That holds no query, header or detail of a
// problem, since any of them can carry a secret.
func (c *call) finish(err error) {
	level := zap.InfoLevel
	if err != nil {
		problem, ours := errors.AsType[*api.Problem](err)
		if !ours {
			level, c.outcome = zap.ErrorLevel, append(c.outcome, zap.Error(err))
			problem = cmp.Or(shortage(err), api.Problemf(api.Internal, "the service failed at its own work; its log has the cause under the id %s", c.id))
		}
		c.outcome = append(c.outcome, zap.String("code", string(problem.Code)))
		c.sendProblem(*problem)
	}
	if c.server.listener.crowded() { // kept alive, this connection would hold a place that another waits for
		c.http.Context().SetConnectionClose()
	}
	if c.job != nil {
		c.outcome = append(c.outcome, zap.Int("files", len(c.uploads.Files())), zap.Int64("queued_ms", c.job.Queued.Milliseconds()))
	}
	c.server.metrics.record(c)
	c.server.config.Log.Log(level, "request", append([]zap.Field{
		zap.String("id", c.id), zap.String("method", strings.Clone(c.http.Method())), zap.String("path", strings.Clone(c.http.Path())),
		zap.Int("status", c.http.Response().StatusCode()), zap.Int64("elapsed_ms", time.Since(c.started).Milliseconds()),
	}, c.outcome...)...)
}
