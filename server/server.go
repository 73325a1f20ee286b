// Package server is Vernier's HTTP service: routes, auth and errors. It does no judging and speaks to no browser.
// Start and Config are meant for users who run the service inside a program.
package server

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/gofiber/fiber/v2"
	"go.uber.org/zap"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/media"
	"github.com/vernier/vernier/server/browser"
	"github.com/vernier/vernier/server/egress"
	"github.com/vernier/vernier/server/internal/fonts"
	"github.com/vernier/vernier/server/job"
	"github.com/vernier/vernier/server/memory"
	"github.com/vernier/vernier/server/page"
	"github.com/vernier/vernier/server/workspace"
)

const (
	// workersPerSlot lets a job hold two films open, and probe a third or mend one for its page.
	workersPerSlot = 3
	// headTimeout is how long a client may take over a request's headers and the first few KiB of its body.
	headTimeout   = time.Minute
	answerTimeout = 10 * time.Minute
	// lastAnswersGrace is how long jobs that a shutdown cut short have to say so.
	lastAnswersGrace = 3 * time.Second
)

var errDraining = api.Problemf(api.Draining, "the service is shutting down; send the request again, to another replica or once it is back")

// Server is a running service.
type Server struct {
	config   Config
	info     api.Info
	storage  storage // holds every temporary file
	metrics  *metrics
	runner   job.Runner
	routes   []route
	listener *listener
	app      *fiber.App
	stopped  chan struct{}
	// decoding is held while a large request is decoded, so that the cost of many does not add up ahead of the queue.
	decoding sync.Mutex

	// jobs ends when a shutdown will wait no longer.
	jobs     context.Context
	endJobs  context.CancelCauseFunc
	mu       sync.Mutex
	draining bool
	working  sync.WaitGroup
}

// Start listens, launches the browsers, proves that they work, and then serves. ctx bounds only the start.
func Start(ctx context.Context, config Config) (*Server, error) {
	config.Limits = completed(config.Limits)
	sizedItself := config.Limits.Browsers == 0
	if sizedItself {
		config.Limits.Browsers = browsersFor(runtime.GOMAXPROCS(0), memory.Available())
	}
	if err := config.validate(); err != nil {
		return nil, err
	}
	s := &Server{config: config, routes: allRoutes(), stopped: make(chan struct{})}
	if err := s.acquire(ctx, sizedItself); err != nil {
		s.release()
		return nil, err
	}
	s.jobs, s.endJobs = context.WithCancelCause(context.Background())
	s.metrics = newMetrics(s)
	s.app = s.newApp()
	go func() {
		defer close(s.stopped)
		if err := s.app.Listener(s.listener); err != nil {
			config.Log.Error("the listener failed", zap.Error(err))
		}
	}()
	return s, nil
}

func (s *Server) acquire(ctx context.Context, onDemand bool) (err error) {
	config, limits := s.config, s.config.Limits
	s.runner.Limits, s.runner.Floor = limits, memory.Floor{Bytes: config.MinFreeBytes, Patience: config.MemoryWait}
	s.runner.Log, s.runner.LogProtocol = config.Log, config.LogProtocol
	if s.runner.Policy, err = egress.NewPolicy(config.Allow, config.Offline); err != nil {
		return err
	}
	if s.listener, err = config.listen(); err != nil {
		return err
	}
	if config.Chromium == "" {
		if config.Chromium, err = browser.Find(); err != nil && !config.LazyBrowsers {
			return err
		}
	}
	if s.storage.Dir, err = workspace.Claim(os.TempDir()); err != nil {
		return fmt.Errorf("%w; set TMPDIR to a folder that can be written", err)
	}
	fontSet, err := fonts.Prepare(config.Fonts, s.storage.Path)
	if err != nil {
		return err
	}
	s.storage.fonts, s.storage.log = fontSet, config.Log
	s.runner.Pool, err = browser.NewPool(ctx, browser.PoolConfig{
		Config: browser.Config{
			Path: config.Chromium, Sandbox: config.sandboxed(), Dir: s.storage.Path, PageBytes: limits.MemoryBytes, FontConfig: fontSet.ConfigFile, GPU: config.gpu(),
		},
		Browsers: limits.Browsers, Queue: limits.Queue, Prove: page.Prove, Warm: page.Warm, Log: config.Log,
		RecycleJobs: config.RecycleJobs, RecycleBytes: config.RecycleBytes, Lazy: config.LazyBrowsers, OnDemand: onDemand, Folder: &s.storage,
	})
	if err != nil {
		return err
	}
	s.runner.Workers = media.NewWorkers(workersPerSlot*limits.Browsers, media.Limits{
		MaxSide: limits.SidePx, MaxPixels: limits.Pixels, MaxFrames: limits.Frames, MemoryBytes: limits.MemoryBytes,
	})
	s.runner.Renderer = func() api.Renderer { return s.info.InResults() }
	s.info = api.Info{
		Version: config.Version, Commit: config.Commit, Chromium: s.runner.Pool.Version(), FFmpeg: media.Version(),
		Fonts: fontSet.Fingerprint(), Sandbox: config.sandboxed(), Limits: limits,
	}
	s.info.Renderer, s.info.GPU = s.runner.Pool.Renderer()
	if warning := s.info.GPUWarning(); warning != "" {
		config.Log.Warn(warning)
	}
	return nil
}

// release undoes as much of acquire as was done.
func (s *Server) release() {
	if s.listener != nil {
		_ = s.listener.Close()
	}
	if s.runner.Pool != nil {
		s.runner.Pool.Close()
	}
	if s.runner.Workers != nil {
		s.runner.Workers.Close()
	}
	if s.storage.Dir != nil {
		s.storage.Remove()
	}
}

func (s *Server) newApp() *fiber.App {
	app := fiber.New(fiber.Config{
		DisableStartupMessage:        true,
		CaseSensitive:                true,
		StreamRequestBody:            true, // which switches BodyLimit off: see body
		DisablePreParseMultipartForm: true, // or files are spooled before the token is looked at
		ReadBufferSize:               32 << 10,
		ReadTimeout:                  headTimeout,
		WriteTimeout:                 answerTimeout,
		IdleTimeout:                  5 * time.Minute, // longer than clients and load balancers keep a connection
		ErrorHandler:                 s.refuseUnparsed,
	})
	for _, r := range s.routes {
		app.Add(r.method, r.path, s.handler(r))
		if r.method == fiber.MethodGet {
			app.Head(r.path, s.handler(r))
		}
	}
	app.Use(s.handler(route{handle: (*call).noRoute}))
	return app
}

// URL is where the service listens, such as http://127.0.0.1:8787.
func (s *Server) URL() string { return "http://" + s.listener.Addr().String() }

// Stopped is closed when the service no longer listens.
func (s *Server) Stopped() <-chan struct{} { return s.stopped }

// Shutdown refuses new jobs and waits for those it has taken. When ctx ends they are answered with a Draining
// problem instead. It leaves no process and no file behind, and may be called once.
func (s *Server) Shutdown(ctx context.Context) {
	s.mu.Lock()
	s.draining = true
	s.mu.Unlock()
	lastAnswers, giveUp := context.WithCancel(context.Background())
	defer giveUp()
	defer context.AfterFunc(ctx, func() {
		s.endJobs(errDraining)
		time.AfterFunc(lastAnswersGrace, giveUp)
	})()
	s.working.Wait()
	_ = s.app.ShutdownWithContext(lastAnswers)
	s.release()
	<-s.stopped
}

// admit counts a job that Shutdown must wait for. Call working.Done when it is over.
func (s *Server) admit() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.draining {
		return errDraining
	}
	s.working.Add(1)
	return nil
}
