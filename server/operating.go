package server

import (
	"github.com/gofiber/fiber/v2/middleware/adaptor"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

func (c *call) metrics() error {
	return adaptor.HTTPHandler(promhttp.HandlerFor(c.server.metrics.registry, promhttp.HandlerOpts{}))(c.http)
}
