package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/api"
)

func TestEveryFallbackFromTheGPUIsAFault(t *testing.T) {
	for _, c := range []struct {
		said             graphics
		compositor, want string
	}{
		{graphics{"Iris", "enabled", "enabled"}, api.CompositorGL, "<nil>"},
		{graphics{"Iris", "disabled_software", "enabled_readback"}, api.CompositorSoftware, "<nil>"},
		{graphics{"Iris", "disabled_software", "enabled_readback"}, api.CompositorGL, "compositing on Iris is disabled_software"},
		{graphics{"Iris", "enabled", "unavailable_software"}, api.CompositorGL, "WebGL on Iris is unavailable_software"},
		{graphics{"ANGLE (SwiftShader Device)", "enabled", "enabled"}, api.CompositorGL, "it fell back to ANGLE (SwiftShader Device)"},
	} {
		if got := fmt.Sprint(c.said.fault(c.compositor)); got != c.want {
			t.Errorf("%+v under %s: got %s, want %s", c.said, c.compositor, got, c.want)
		}
	}
}

func TestALaterBrowserMustHaveTheFirstOnesRenderer(t *testing.T) {
	t.Setenv("__EGL_VENDOR_LIBRARY_FILENAMES", "/usr/share/glvnd/egl_vendor.d/50_mesa.json")
	t.Setenv("LIBGL_ALWAYS_SOFTWARE", "1")
	pool := startPool(t, 1, 1, func(c *PoolConfig) { c.GPU = EGL })
	lease, _ := borrow(t, pool, api.CompositorGL)
	defer lease.Release()
	if _, err := lease.Browser(t.Context(), api.CompositorSoftware); err != nil {
		t.Fatalf("a browser on the same driver: %v", err)
	}
	pool.mu.Lock()
	pool.renderer = "a card that has since been taken out"
	pool.mu.Unlock()
	if _, err := lease.Browser(t.Context(), api.CompositorGL); err == nil || !strings.Contains(err.Error(), "the service began with") {
		t.Errorf("a browser on another driver: %v", err)
	}
}
