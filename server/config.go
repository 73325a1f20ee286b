package server

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/browser"
	"github.com/vernier/vernier/server/scene"
)

// Config says how to run a service. Begin with DefaultConfig. Fields are named as vernierd's flags are.
type Config struct {
	// Listen is host:port. Port 0 takes a free one.
	Listen string
	// Token, if set, must come with every request but the health checks.
	Token string
	// NoAuth permits listening beyond loopback without a Token.
	NoAuth bool
	// Allow lists what pages may reach besides public addresses: hosts, host:port, CIDRs, loopback or private.
	Allow []string
	// Offline keeps pages to their uploads and Allow.
	Offline bool
	// Chromium is the headless shell. Empty means the one on PATH.
	Chromium string
	// Fonts is "system", "pinned" or a folder that holds the pinned set. Empty means pinned if the set came with the program, and else system.
	Fonts string
	// GPU composites and draws WebGL with the machine's graphics driver, reached through GPUAPI: "egl", as when empty, or "vulkan".
	GPU    bool
	GPUAPI string
	// NoSandbox switches Chromium's sandbox off. For root it is always off.
	NoSandbox bool
	// LazyBrowsers launches none until a page needs one.
	LazyBrowsers bool
	// RecycleJobs and RecycleBytes are the jobs done, and the memory held between jobs, at which a browser is replaced.
	RecycleJobs  int
	RecycleBytes int64
	// MinFreeBytes is the memory that a job waits for, for at most MemoryWait.
	MinFreeBytes int64
	MemoryWait   time.Duration
	Limits       api.ServiceLimits
	// Version and Commit are shown by /v1/info.
	Version, Commit string
	Log             *zap.Logger
	// LogProtocol adds every DevTools message to what Log gets at the debug level. They hold cookies and headers.
	LogProtocol bool
}

// DefaultConfig is a service started without flags, which logs nothing.
func DefaultConfig() Config {
	return Config{
		Listen: "127.0.0.1:8787", Limits: scene.DefaultLimits, Version: "dev", Commit: "unknown", Log: zap.NewNop(),
		RecycleJobs: 20, RecycleBytes: 512 << 20, MinFreeBytes: 512 << 20, MemoryWait: 10 * time.Second,
	}
}

func (c Config) sandboxed() bool { return !c.NoSandbox && os.Geteuid() != 0 }

// gpu is browser.Config's.
func (c Config) gpu() string {
	if !c.GPU {
		return ""
	}
	return cmp.Or(c.GPUAPI, browser.EGL)
}

func (c Config) validate() error {
	if c.GPUAPI != "" && (!c.GPU || c.GPUAPI != browser.EGL && c.GPUAPI != browser.Vulkan) {
		return fmt.Errorf("--gpu-api is %q; give egl or vulkan, together with --gpu", c.GPUAPI)
	}
	if strings.ContainsFunc(c.Token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return errors.New("--token must be printable ASCII without spaces, or no client could send it")
	}
	limits := c.Limits
	return cmp.Or(
		atLeast("browsers", limits.Browsers, 1), atLeast("queue", limits.Queue, 0),
		atLeast("max-body-bytes", limits.BodyBytes, 1), atLeast("max-files", limits.Files, 1),
		atLeast("max-side-px", limits.SidePx, 1), atLeast("max-pixels", limits.Pixels, 1),
		atLeast("max-frames", limits.Frames, 1), atLeast("max-steps", limits.Steps, 0),
		atLeast("max-memory-bytes", limits.MemoryBytes, 1),
		atLeast("max-json-values", limits.JSONValues, 1), atLeast("max-readings", limits.Readings, 1), atLeast("max-value-bytes", limits.ValueBytes, 1),
		atLeast("min-upload-rate", limits.UploadRate, 1), atLeast("upload-wait-ms", limits.UploadWaitMS, 1),
		atLeast("recycle-jobs", c.RecycleJobs, 1), atLeast("recycle-bytes", c.RecycleBytes, 1),
		atLeast("min-free-bytes", c.MinFreeBytes, 0), atLeast("memory-wait", c.MemoryWait, 0),
	)
}

// browsersFor sizes a pool for a machine. A job waits on round trips for part of its time, which one more browser than cores fills.
func browsersFor(cores int, freeBytes int64) int {
	const most, bytesEach = 8, 1 << 30
	return max(1, min(cores+1, int(freeBytes/bytesEach), most))
}

// completed fills in the limits that a program may leave out, since older ones do not know them.
func completed(limits api.ServiceLimits) api.ServiceLimits {
	usual := scene.DefaultLimits
	limits.JSONValues, limits.Readings = cmp.Or(limits.JSONValues, usual.JSONValues), cmp.Or(limits.Readings, usual.Readings)
	limits.UploadRate, limits.UploadWaitMS = cmp.Or(limits.UploadRate, usual.UploadRate), cmp.Or(limits.UploadWaitMS, usual.UploadWaitMS)
	limits.ValueBytes = cmp.Or(limits.ValueBytes, usual.ValueBytes)
	return limits
}

func atLeast[N int | ~int64](flag string, value, least N) error {
	if value < least {
		return fmt.Errorf("--%s is %v; give %v or more", flag, value, least)
	}
	return nil
}

// listen judges the address before it is bound, so that an open door never exists even for a moment.
func (c Config) listen() (*listener, error) {
	address, err := net.ResolveTCPAddr("tcp", c.Listen)
	if err != nil {
		return nil, fmt.Errorf("--listen %q: %w; give host:port, such as 127.0.0.1:8787", c.Listen, err)
	}
	if !address.IP.IsLoopback() && c.Token == "" && !c.NoAuth {
		return nil, fmt.Errorf("--listen %q is open to other machines; set --token, or --no-auth if something else guards the port", c.Listen)
	}
	bound, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --listen", err)
	}
	return &listener{TCPListener: bound, log: c.Log}, nil
}
