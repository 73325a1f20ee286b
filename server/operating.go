package server

import (
	"runtime"
	"runtime/pprof"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/middleware/adaptor"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

func (c *call) metrics() error {
	return adaptor.HTTPHandler(promhttp.HandlerFor(c.server.metrics.registry, promhttp.HandlerOpts{}))(c.http)
}

// heap holds the places and sizes of allocations, and none of their contents.
func (c *call) heap() error {
	runtime.GC()
	runtime.GC() // the first only sets aside what pools keep for reuse
	c.http.Set(fiber.HeaderContentType, fiber.MIMEOctetStream)
	return pprof.Lookup("heap").WriteTo(c.http, 0)
}
