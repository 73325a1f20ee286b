package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/systeminfo"

	"github.com/vernier/vernier/client/api"
)

// The interfaces through which a GPU can be reached.
const (
	EGL    = "egl"
	Vulkan = "vulkan"
)

// softwareRenderer is the name of what draws without a GPU.
const softwareRenderer = "SwiftShader"

// gpuFlags leave Chromium nothing to fall back on. Painting and video decoding stay on the CPU, where their pixels are known.
var gpuFlags = []string{"--enable-gpu", "--ignore-gpu-blocklist", "--disable-software-rasterizer", "--disable-accelerated-video-decode", "--use-gl=angle"}

var interfaceFlags = map[string][]string{
	EGL: {"--use-angle=gl-egl", "--enable-unsafe-webgpu"},
	// Canvases stay blank unless the compositor shares ANGLE's device. Those of WebGPU do even so, so pages are not offered it.
	Vulkan: {"--use-angle=vulkan", "--disable-vulkan-surface", "--enable-features=Vulkan,VulkanFromANGLE,DefaultANGLEVulkan"},
}

// driverVariables are those by which a user chooses among a machine's drivers and devices.
var driverVariables = []string{
	"EGL_PLATFORM", "__EGL_VENDOR_LIBRARY_FILENAMES", "LIBGL_ALWAYS_SOFTWARE", "LIBGL_DRIVERS_PATH", "GALLIUM_DRIVER", "MESA_LOADER_DRIVER_OVERRIDE",
	"DRI_PRIME", "VK_ICD_FILENAMES", "VK_DRIVER_FILES", "MESA_VK_DEVICE_SELECT",
}

// driverEnvironment has EGL do without a display, unless the user says otherwise: of two entries, the later counts.
func driverEnvironment() []string {
	entries := []string{"EGL_PLATFORM=surfaceless"}
	for _, name := range driverVariables {
		if value := os.Getenv(name); value != "" {
			entries = append(entries, name+"="+value)
		}
	}
	return entries
}

// graphics is what a browser says of how it draws.
type graphics struct {
	Renderer    string `json:"glRenderer"`
	Compositing string `json:"gpu_compositing"`
	WebGL       string `json:"webgl"`
}

// proveRenderer names what the browser draws with, and refuses one that was to use a GPU and does not.
// Chromium can give up on a driver at its first frame, so this comes after that too.
func (b *Browser) proveRenderer(ctx context.Context, config Config) error {
	if config.GPU == "" {
		b.Renderer = softwareRenderer
		return nil
	}
	info, err := Call(ctx, b.Session, systeminfo.GetInfo, cdp.Empty{})
	if err != nil {
		return err
	}
	var said graphics
	if info.GPU != nil {
		err = errors.Join(json.Unmarshal(info.GPU.AuxAttributes, &said), json.Unmarshal(info.GPU.FeatureStatus, &said))
	}
	if err == nil {
		err = said.fault(b.Compositor)
	}
	if err != nil {
		return fmt.Errorf("--gpu cannot draw through %s: %w; install the driver and give the service the device, try the other --gpu-api, or leave --gpu out",
			config.GPU, err)
	}
	b.Renderer = said.Renderer
	return nil
}

func (g graphics) fault(compositor string) error {
	switch {
	case g.Renderer == "":
		return errors.New("Chromium found no driver") //nolint:staticcheck // a name
	case strings.Contains(g.Renderer, softwareRenderer):
		return fmt.Errorf("it fell back to %s", g.Renderer)
	case compositor == api.CompositorGL && !strings.HasPrefix(g.Compositing, "enabled"):
		return fmt.Errorf("compositing on %s is %s", g.Renderer, g.Compositing)
	case !strings.HasPrefix(g.WebGL, "enabled"):
		return fmt.Errorf("WebGL on %s is %s", g.Renderer, g.WebGL)
	}
	return nil
}

// cpuDrivers are what Mesa takes by itself when it cannot open a device.
var cpuDrivers = regexp.MustCompile(`llvmpipe|softpipe|lavapipe`)

// Renderer names what the pool's browsers draw with, and gives its kind as api.Info's GPU does.
func (p *Pool) Renderer() (name, gpu string) {
	if p.config.GPU == "" {
		return softwareRenderer, api.GPUOff
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if cpuDrivers.MatchString(p.renderer) {
		return p.renderer, api.GPUEmulated
	}
	return p.renderer, api.GPUHardware
}

// keepToOneRenderer refuses a browser that draws with another than the pool's first did, since results bear the first's name.
func (p *Pool) keepToOneRenderer(b *Browser) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.renderer == "" {
		p.renderer = b.Renderer
	}
	if b.Renderer != p.renderer {
		return fmt.Errorf("it draws with %s, and the service began with %s; restore the device, or restart the service", b.Renderer, p.renderer)
	}
	return nil
}
