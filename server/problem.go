package server

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/vernier/vernier/client/api"
)

const problemMediaType = "application/problem+json"

// statuses holds every code whose status is not 422.
var statuses = map[api.Code]int{
	api.Malformed:      http.StatusBadRequest,
	api.Unauthorized:   http.StatusUnauthorized,
	api.Blocked:        http.StatusForbidden,
	api.NotFound:       http.StatusNotFound,
	api.TooLarge:       http.StatusRequestEntityTooLarge,
	api.Busy:           http.StatusTooManyRequests,
	api.Internal:       http.StatusInternalServerError,
	api.Draining:       http.StatusServiceUnavailable,
	api.Unavailable:    http.StatusServiceUnavailable,
	api.BrowserCrashed: http.StatusServiceUnavailable,
	api.Timeout:        http.StatusGatewayTimeout,
}

func (c *call) sendProblem(problem api.Problem) {
	problem.Status = cmp.Or(problem.Status, statuses[problem.Code], http.StatusUnprocessableEntity)
	problem.Title = cmp.Or(problem.Title, http.StatusText(problem.Status))
	problem.Missing, problem.Routes = c.missing, c.routes
	switch problem.Code {
	case api.Busy:
		c.http.Set(fiber.HeaderRetryAfter, "1")
	case api.Draining, api.Unavailable:
		c.http.Set(fiber.HeaderRetryAfter, "1")
		c.http.Context().SetConnectionClose()
	case api.Unauthorized:
		c.http.Set(fiber.HeaderWWWAuthenticate, "Bearer")
	}
	c.skipUnreadBody()
	_ = c.http.Status(problem.Status).JSON(problem, problemMediaType) // strings and numbers always encode
}

// skipUnreadBody lets a client that reads nothing until it has sent everything hear why it was refused,
// instead of finding the connection reset. It is brief, so that a refusal stays quick.
func (c *call) skipUnreadBody() {
	const (
		mostBytes = 64 << 20
		mostTime  = 500 * time.Millisecond
	)
	stream := c.http.Context().RequestBodyStream()
	if stream == nil {
		return
	}
	if c.http.Request().Header.ContentLength() <= mostBytes {
		_ = c.http.Context().Conn().SetReadDeadline(time.Now().Add(mostTime))
		if _, err := io.CopyN(io.Discard, stream, mostBytes+1); errors.Is(err, io.EOF) {
			return
		}
	}
	c.http.Context().SetConnectionClose()
}

// refuseUnparsed answers what never reached a route, because it was not valid HTTP.
func (s *Server) refuseUnparsed(request *fiber.Ctx, err error) error {
	problem := api.Problemf(api.Malformed, "the request is not valid HTTP/1.1, or came too slowly; the service speaks plain http, not https")
	if refusal, ok := errors.AsType[*fiber.Error](err); ok && refusal.Code == http.StatusRequestHeaderFieldsTooLarge {
		problem = &api.Problem{Code: api.TooLarge, Status: refusal.Code, Detail: "the request's address and headers are too long; put options in the body"}
	}
	s.newCall(request).finish(problem)
	return nil
}

func (c *call) noRoute() error {
	path := strings.TrimSuffix(c.http.Path(), "/")
	var paths, checks []string
	for _, r := range c.server.routes {
		if r.path == path {
			c.http.Set(fiber.HeaderAllow, r.method)
			problem := api.Problemf(api.Malformed, "%s takes %s, not %s", path, r.method, c.http.Method())
			problem.Status = http.StatusMethodNotAllowed
			return problem
		}
		paths = append(paths, r.path)
		if name, isCheck := strings.CutPrefix(r.path, "/v1/checks/"); isCheck {
			checks = append(checks, name)
		}
	}
	if name, isCheck := strings.CutPrefix(path, "/v1/checks/"); isCheck {
		return api.Problemf(api.NotFound, "there is no check %.100q; %sthe checks are %s", name, suggestion(name, checks), strings.Join(checks, ", "))
	}
	if slices.Contains(paths, "/v1"+path) {
		return api.Problemf(api.NotFound, "there is no route %q; did you mean %q?", path, "/v1"+path)
	}
	return api.Problemf(api.NotFound, "there is no route %.100q; %sGET /docs lists the routes", c.http.Path(), suggestion(path, paths))
}
