package server

import (
	"reflect"

	"github.com/gofiber/fiber/v2"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/all"
)

// route is all that the router, the OpenAPI document and its page know of an endpoint.
type route struct {
	method, path, summary string
	// request is the type of the JSON body, which is decoded before handle is called. A route with one is a job.
	request reflect.Type
	// answer is the type of a JSON answer; mediaTypes are those of any other.
	answer     reflect.Type
	mediaTypes []string
	// judges says that the answer has a verdict, so the route takes ?strict.
	judges bool
	// public routes need no token.
	public bool
	handle func(*call) error
}

// health answers /healthz and /readyz.
type health struct {
	Status string `json:"status" enum:"ok" doc:"Anything else is a problem."`
}

// allRoutes is the one table of endpoints, in the order in which they are shown.
func allRoutes() []route {
	routes := []route{
		post("/v1/look", "Say whether anything is wrong with a page, and show it in one picture", (*call).look).answering(api.Look{}).withVerdict(),
		post("/v1/render", "Render a scene as a picture, a video or a PDF", (*call).render).sending(
			"image/png", "image/jpeg", "image/webp", "image/gif", "image/apng",
			"video/mp4", "video/webm", "video/quicktime", "application/pdf", "application/octet-stream"),
		post("/v1/measure", "Measure a scene's ink, colours and values at some moments", (*call).measure).answering(api.Measurement{}),
		post("/v1/frames", "A scene at many moments, as PNGs in a zip or as a contact sheet", (*call).frames).sending("application/zip", "image/png"),
		post("/v1/compare", "Compare two pages, images or videos", (*call).compare).answering(api.Comparison{}),
		post("/v1/media/probe", "Decode a video, image or audio file and describe it", (*call).probe).answering(api.Probe{}),
		post("/v1/media/retag", "Fix a video's colour tags without re-encoding it", (*call).retag).sending("video/mp4", "video/quicktime", "video/x-matroska"),
		get("/v1/jobs", "The jobs that are running or queued", (*call).jobs).answering(api.JobList{}),
		post("/v1/selftest", "Show that each rule catches a copy broken on purpose, and passes its sound twin", (*call).selftest).
			answering(api.Selftest{}).withVerdict(),
		get("/metrics", "Queue, slots, durations, verdicts, restarts and memory, for Prometheus", (*call).metrics).sending(fiber.MIMETextPlain),
		get("/debug/heap", "Collect garbage, and profile what is left, for go tool pprof", (*call).heap).sending(fiber.MIMEOctetStream),
	}
	for _, c := range all.Checks {
		routes = append(routes, checkRoute(c))
	}
	return append(routes,
		get("/v1/checks", "List the checks, their rules and default limits", (*call).listChecks).answering(api.CheckList{}),
		get("/v1/info", "Versions and limits of this service", (*call).info).answering(api.Info{}),
		get("/healthz", "Whether the service is alive", (*call).alive).answering(health{}).withoutToken(),
		get("/readyz", "Whether the service takes jobs", (*call).ready).answering(health{}).withoutToken(),
		get("/openapi.json", "This API as OpenAPI 3.1", (*call).openAPI).sending(fiber.MIMEApplicationJSON),
		get("/docs", "This API as a page", (*call).docs).sending(fiber.MIMETextHTML),
	)
}

func get(path, summary string, handle func(*call) error) route {
	return route{method: fiber.MethodGet, path: path, summary: summary, handle: handle}
}

func post[R any](path, summary string, handle func(*call, *R) error) route {
	return route{
		method: fiber.MethodPost, path: path, summary: summary, request: reflect.TypeFor[R](),
		handle: func(c *call) error { return handle(c, c.request.(*R)) },
	}
}

func checkRoute(which check.Check) route {
	return route{
		method: fiber.MethodPost, path: "/v1/checks/" + which.Name, summary: which.Info().About,
		request: reflect.TypeOf(which.NewRequest()).Elem(), answer: reflect.TypeFor[api.Result](), judges: true,
		handle: func(c *call) error { return c.check(which, c.request.(api.CheckRequest)) },
	}
}

func (r route) answering(answer any) route {
	r.answer = reflect.TypeOf(answer)
	return r
}

func (r route) sending(mediaTypes ...string) route {
	r.mediaTypes = mediaTypes
	return r
}

func (r route) withoutToken() route {
	r.public = true
	return r
}

func (r route) withVerdict() route {
	r.judges = true
	return r
}
