// Package servertest runs a real service, with a real browser, inside a test binary.
// It is meant for users.
package servertest

import (
	"context"
	"os"
	"sync"
	"testing"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/vernier/vernier/server"
)

var shared struct {
	sync.Mutex
	service *server.Server
}

// URL gives the address of the one service that a test binary shares, and starts it on first use.
// Its pages may reach loopback and nothing else. The package's TestMain must call Main.
func URL(t testing.TB) string {
	t.Helper()
	shared.Lock()
	defer shared.Unlock()
	if shared.service == nil {
		shared.service = start(t, baseConfig())
	}
	return shared.service.URL()
}

// Main runs the tests, stops the shared service and exits.
func Main(m *testing.M) {
	code := m.Run()
	if shared.service != nil {
		stop(shared.service)
	}
	os.Exit(code)
}

// Start gives the address of a service that stops with the test. It is like the shared one but for having one
// browser, and for whatever change, which may be nil, does to it.
func Start(t testing.TB, change func(*server.Config)) string {
	t.Helper()
	config := baseConfig()
	config.Limits.Browsers = 1
	if change != nil {
		change(&config)
	}
	service := start(t, config)
	t.Cleanup(func() { stop(service) })
	return service.URL()
}

func baseConfig() server.Config {
	config := server.DefaultConfig()
	config.Listen, config.Allow, config.Offline = "127.0.0.1:0", []string{"loopback"}, true
	// The cause of a 500 is only in the log.
	config.Log = zap.New(zapcore.NewCore(zapcore.NewConsoleEncoder(zap.NewDevelopmentEncoderConfig()), zapcore.Lock(os.Stderr), zap.WarnLevel))
	return config
}

func start(t testing.TB, config server.Config) *server.Server {
	t.Helper()
	service, err := server.Start(t.Context(), config)
	if err != nil {
		t.Fatalf("starting the service: %v", err)
	}
	return service
}

func stop(service *server.Server) {
	atOnce, cancel := context.WithCancel(context.Background())
	cancel()
	service.Shutdown(atOnce)
}
