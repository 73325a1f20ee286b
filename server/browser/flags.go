package browser

import (
	"slices"
	"syscall"

	"github.com/vernier/vernier/client/api"
)

var commonFlags = []string{
	"--remote-debugging-pipe",
	"--no-first-run",
	"--mute-audio",
	"--autoplay-policy=no-user-gesture-required",

	// Nothing connects but the page, and the page only through its job's proxy.
	"--disable-background-networking",
	"--disable-component-update",
	"--disable-sync",
	"--disable-quic",
	"--force-webrtc-ip-handling-policy=disable_non_proxied_udp",

	// Pixels that depend on neither the machine nor the backdrop.
	"--hide-scrollbars",
	"--force-color-profile=srgb",
	"--disable-lcd-text",
	"--disable-partial-raster", // redrawing part of a tile makes its edges depend on earlier frames

	// With no GPU, Skia paints faster on the CPU than through SwiftShader, which is left only to composite.
	"--disable-gpu-rasterization",
	"--disable-accelerated-2d-canvas",

	// A frame is drawn when asked for, and whole.
	"--enable-begin-frame-control",
	"--run-all-compositor-stages-before-draw",
	"--disable-new-content-rendering-timeout",
	"--disable-threaded-animation",
	"--disable-threaded-scrolling",
	"--disable-smooth-scrolling",
	"--disable-checker-imaging",
	"--disable-image-animation-resync",

	// Without a mouse, styles under (hover: hover) never apply.
	"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",

	// Frames in another process would escape frame control and virtual time.
	"--disable-site-isolation-trials",
	// The last two let a document leave with a view transition ahead of our frames, after which no frame is ever finished.
	"--disable-features=IsolateSandboxedIframes,BackForwardCache,DelayLayerTreeViewDeletionOnLocalSwap,SendEarlyFinalBeginMainFrame",
}

// swiftShaderFlags give WebGL and WebGPU without a GPU.
var swiftShaderFlags = []string{
	"--enable-unsafe-swiftshader", "--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader", "--use-webgpu-adapter=swiftshader",
}

func drawingFlags(gpu, compositor string) []string {
	flags := swiftShaderFlags
	switch {
	case gpu != "":
		flags = slices.Concat(gpuFlags, interfaceFlags[gpu])
	case compositor == api.CompositorGL:
		flags = slices.Concat(flags, []string{"--use-gl=angle", "--use-angle=swiftshader"})
	}
	if compositor == api.CompositorSoftware {
		flags = slices.Concat(flags, []string{"--disable-gpu-compositing"})
	}
	return flags
}

func flagsFor(config Config, compositor, profileDir string) []string {
	flags := slices.Concat(commonFlags, drawingFlags(config.GPU, compositor), []string{"--user-data-dir=" + profileDir})
	if !roomInSharedMemory() {
		flags = append(flags, "--disable-dev-shm-usage")
	}
	// Pinned fonts ask for the same pixels on every machine. Skia's AVX2 code fuses multiplications with additions,
	// which rounds some gradients and blends one level apart from other processors.
	if config.FontConfig != "" {
		flags = append(flags, "--disable-skia-runtime-opts")
	}
	if !config.Sandbox {
		flags = append(flags, "--no-sandbox")
	}
	return flags
}

// roomInSharedMemory is false for a container's 64 MB, in which large pictures would crash the browser.
// Files on disk then stand in, which is slower.
func roomInSharedMemory() bool {
	const neededBytes = 2 << 30
	var shm syscall.Statfs_t
	return syscall.Statfs("/dev/shm", &shm) == nil && shm.Bavail*uint64(shm.Bsize) >= neededBytes
}
