package browser

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAnOldChromiumStopsTheStart(t *testing.T) {
	path := filepath.Join(t.TempDir(), "chromium")
	if err := os.WriteFile(path, []byte("#!/bin/sh\necho Chromium 127.0.6533.119 built on Debian"), 0o755); err != nil {
		t.Fatal(err)
	}
	pool, err := NewPool(t.Context(), PoolConfig{Config: Config{Path: path, Dir: t.TempDir()}, Browsers: 1, Lazy: true})
	if err == nil {
		pool.Close()
	}
	if err == nil || !strings.Contains(err.Error(), "is Chromium 127.0.6533.119, and Vernier needs 128 or later") {
		t.Errorf("got %v", err)
	}
}
