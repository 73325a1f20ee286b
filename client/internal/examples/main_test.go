package examples_test

import (
	"context"
	"log"
	"os"
	"testing"

	"github.com/vernier/vernier/server"
)

// TestMain gives the examples a real service. They have no testing.TB to ask for one with.
func TestMain(m *testing.M) {
	config := server.DefaultConfig()
	config.Listen, config.Offline, config.Limits.Browsers = "127.0.0.1:0", true, 1
	service, err := server.Start(context.Background(), config)
	if err != nil {
		log.Fatal(err)
	}
	defer service.Shutdown(context.Background())
	if err := os.Setenv("VERNIER_SERVER", service.URL()); err != nil {
		log.Print(err)
	}
	m.Run()
}
