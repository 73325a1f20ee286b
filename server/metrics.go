package server

import (
	"cmp"
	"path"
	"regexp"
	"strconv"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/vernier/vernier/media"
	"github.com/vernier/vernier/server/browser"
	"github.com/vernier/vernier/server/memory"
)

// metrics take their labels from the service's own lists and never from a request, so their number is bounded.
type metrics struct {
	registry           *prometheus.Registry
	requests, verdicts *prometheus.CounterVec
	worked             *prometheus.HistogramVec
	queued             prometheus.Histogram
	retried, pressed   prometheus.Counter
}

var secondsBuckets = []float64{0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 180, 600}

var liveHeap = collectors.WithGoCollectorRuntimeMetrics(collectors.GoRuntimeMetricsRule{Matcher: regexp.MustCompile(`^/gc/heap/live:bytes$`)})

func newMetrics(s *Server) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(liveHeap), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(prometheus.WrapRegistererWithPrefix("vernier_", registry))
	watchPool(with, s)
	return &metrics{
		registry: registry,
		requests: with.NewCounterVec(prometheus.CounterOpts{Name: "requests_total", Help: "Requests answered."}, []string{"route", "status"}),
		verdicts: with.NewCounterVec(prometheus.CounterOpts{Name: "verdicts_total", Help: "Results of checks."}, []string{"check", "verdict"}),
		worked:   with.NewHistogramVec(prometheus.HistogramOpts{Name: "job_seconds", Help: "How long jobs worked.", Buckets: secondsBuckets}, []string{"route"}),
		queued: with.NewHistogram(prometheus.HistogramOpts{Name: "queue_seconds", Help: "How long jobs waited for a slot and for memory.",
			Buckets: secondsBuckets}),
		retried: with.NewCounter(prometheus.CounterOpts{Name: "jobs_retried_total", Help: "Jobs run again because their browser or a media worker died."}),
		pressed: with.NewCounter(prometheus.CounterOpts{Name: "jobs_under_pressure_total", Help: "Jobs that ran with less memory free than --min-free-bytes."}),
	}
}

// watchPool registers what is read at each scrape.
func watchPool(with promauto.Factory, s *Server) {
	pool, limits := s.runner.Pool, s.config.Limits
	gauge := func(name, help string, read func() int64) {
		with.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(read()) })
	}
	gauge("jobs_running", "Jobs that hold a slot.", func() int64 { return int64(pool.Load().Running) })
	gauge("jobs_queued", "Jobs that wait for a slot.", func() int64 { return int64(pool.Load().Queued) })
	gauge("queue_capacity", "The most jobs that may wait.", func() int64 { return int64(limits.Queue) })
	gauge("slots", "The most browsers at once.", func() int64 { return int64(limits.Browsers) })
	gauge("slots_busy", "Slots that jobs hold.", func() int64 { return int64(pool.Load().Leased) })
	gauge("slots_broken", "Slots whose last launch failed.", func() int64 { return int64(pool.Load().Broken) })
	gauge("browser_memory_bytes", "Memory of all browsers that no file backs.", pool.MemoryBytes)
	gauge("memory_available_bytes", "Memory left on the machine or in the container, whichever is less.", memory.Available)
	gauge("c_heap_bytes", "Memory that FFmpeg has allocated in the service's own process and not freed.", media.HeapBytes)
	for _, why := range browser.Whys {
		with.NewCounterFunc(
			prometheus.CounterOpts{Name: "browser_restarts_total", Help: "Browsers replaced.", ConstLabels: prometheus.Labels{"reason": string(why)}},
			func() float64 { return float64(pool.Replaced(why)) },
		)
	}
	with.NewGauge(prometheus.GaugeOpts{Name: "build_info", Help: "Always 1.", ConstLabels: prometheus.Labels{
		"version": s.info.Version, "chromium": s.info.Chromium, "ffmpeg": s.info.FFmpeg,
	}}).Set(1)
}

// record counts a call that has been answered.
func (m *metrics) record(c *call) {
	m.requests.WithLabelValues(cmp.Or(c.route, "other"), strconv.Itoa(c.http.Response().StatusCode())).Inc()
	for _, field := range c.outcome {
		if field.Key == "verdict" {
			m.verdicts.WithLabelValues(path.Base(c.route), field.String).Inc()
		}
	}
	if c.job == nil || c.job.Worked == 0 {
		return
	}
	m.queued.Observe(c.job.Queued.Seconds())
	m.worked.WithLabelValues(c.route).Observe(c.job.Worked.Seconds())
	if c.job.Retried {
		m.retried.Inc()
	}
	if c.job.Pressed {
		m.pressed.Inc()
	}
}
