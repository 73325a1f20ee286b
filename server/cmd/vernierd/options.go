package main

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"go.uber.org/zap/zapcore"

	"github.com/vernier/vernier/server"
)

type options struct {
	config        server.Config
	logLevel      zapcore.Level
	drain         time.Duration
	exitWithStdin bool
	healthCheck   bool
	showVersion   bool
}

func (o *options) flags() *pflag.FlagSet {
	o.config = server.DefaultConfig()
	config, limits := &o.config, &o.config.Limits
	flags := pflag.NewFlagSet("vernierd", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.SetOutput(io.Discard)
	flags.StringVar(&config.Listen, "listen", config.Listen, "`host:port` to serve on; port 0 takes a free one")
	flags.IntVar(&limits.Browsers, "browsers", limits.Browsers, "most browsers, and so jobs, at once; 0 chooses by the cores and the free memory")
	flags.IntVar(&limits.Queue, "queue", limits.Queue, "most jobs that wait; the next gets a 429")
	flags.StringVar(&config.Token, "token", "", "bearer token that requests must carry")
	flags.BoolVar(&config.NoAuth, "no-auth", false, "listen beyond loopback without a token")
	flags.StringSliceVar(&config.Allow, "allow", nil, "what pages may reach besides public addresses: hosts, host:port, CIDRs, loopback or private")
	flags.BoolVar(&config.Offline, "offline", false, "pages reach nothing but their uploads and --allow")
	flags.StringVar(&config.Chromium, "chromium", "", "`path` of the headless shell (default: the one on PATH)")
	flags.StringVar(&config.Fonts, "fonts", "", "system, pinned, or a `folder` with the pinned set (default: pinned in the image and the tarball)")
	flags.BoolVar(&config.GPU, "gpu", false, "composite and draw WebGL with the machine's graphics driver, or do not start")
	flags.StringVar(&config.GPUAPI, "gpu-api", "", "how --gpu reaches the driver: egl or vulkan (default: egl)")
	flags.BoolVar(&config.NoSandbox, "no-sandbox", false, "switch Chromium's sandbox off, as it always is for root")
	flags.Int64Var(&limits.BodyBytes, "max-body-bytes", limits.BodyBytes, "largest request")
	flags.IntVar(&limits.Files, "max-files", limits.Files, "most files in a request")
	flags.IntVar(&limits.SidePx, "max-side-px", limits.SidePx, "longest side of a picture")
	flags.IntVar(&limits.Pixels, "max-pixels", limits.Pixels, "most pixels in a picture")
	flags.IntVar(&limits.Frames, "max-frames", limits.Frames, "most frames in a video")
	flags.IntVar(&limits.Steps, "max-steps", limits.Steps, "most steps in a scene")
	flags.IntVar(&limits.JSONValues, "max-json-values", limits.JSONValues, "most values in a request's JSON")
	flags.IntVar(&limits.Readings, "max-readings", limits.Readings, "most regions and values in a measurement, times its times")
	flags.Int64Var(&limits.ValueBytes, "max-value-bytes", limits.ValueBytes, "largest value of an expression, and of a measurement's together")
	flags.Int64Var(&limits.UploadRate, "min-upload-rate", limits.UploadRate, "least `bytes` a second at which a body must arrive")
	flags.Int64Var(&limits.UploadWaitMS, "upload-wait-ms", limits.UploadWaitMS, "the time over which that rate is taken")
	flags.Int64Var(&limits.MemoryBytes, "max-memory-bytes", limits.MemoryBytes, "most memory for a page or a media worker")
	flags.IntVar(&config.RecycleJobs, "recycle-jobs", config.RecycleJobs, "replace a browser after this many jobs")
	flags.Int64Var(&config.RecycleBytes, "recycle-bytes", config.RecycleBytes, "replace a browser that holds more memory than this between jobs")
	flags.Int64Var(&config.MinFreeBytes, "min-free-bytes", config.MinFreeBytes, "a job waits while less memory than this is free")
	flags.DurationVar(&config.MemoryWait, "memory-wait", config.MemoryWait, "how long it waits before it runs all the same")
	flags.BoolVar(&config.LazyBrowsers, "lazy-browsers", false, "launch no browser until a page needs one")
	flags.DurationVar(&o.drain, "drain", time.Minute, "how long jobs may go on after SIGTERM")
	flags.TextVar(&o.logLevel, "log-level", zapcore.InfoLevel, "least `level` to log: debug, info, warn or error")
	flags.BoolVar(&config.LogProtocol, "log-protocol", false, "log at the debug level, with every DevTools message; those hold cookies and headers")
	flags.BoolVar(&o.exitWithStdin, "exit-with-stdin", false, "stop when standard input closes")
	flags.BoolVar(&o.healthCheck, "health-check", false, "ask the service at --listen whether it is ready, and exit with 0 if so")
	flags.BoolVar(&o.showVersion, "version", false, "print the version and stop")
	return flags
}

// parseOptions takes each flag from the arguments, else from its variable.
func parseOptions(arguments []string, getenv func(string) string) (options, error) {
	var o options
	flags := o.flags()
	err := flags.Parse(arguments)
	if err == nil && flags.NArg() > 0 {
		err = fmt.Errorf("%q is not a flag, and vernierd takes only flags", flags.Arg(0))
	}
	flags.VisitAll(func(flag *pflag.Flag) {
		variable := "VERNIER_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		value := strings.TrimSpace(getenv(variable)) // a secret read from a file ends in a line break
		// Pipelines use VERNIER_VERSION to choose a release.
		if err != nil || flag.Changed || value == "" || flag.Name == "version" {
			return
		}
		if err = flags.Set(flag.Name, value); err != nil {
			err = fmt.Errorf("%s: %w", variable, err)
		}
	})
	if o.config.LogProtocol {
		o.logLevel = zapcore.DebugLevel
	}
	return o, err
}

func usage() string {
	return "vernierd serves Vernier's HTTP API, which it describes at /docs.\n\nUsage: vernierd [flags]\n\n" +
		new(options).flags().FlagUsages() +
		"\nEach flag is also a variable: --max-files is VERNIER_MAX_FILES.\n"
}
