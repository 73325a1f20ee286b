package server_test

import (
	"bytes"
	"encoding/json"
	"image"
	"image/color"
	"image/png"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server"
	"github.com/vernier/vernier/server/servertest"
)

// onMesa has the browsers take Mesa's drivers for the CPU, also on a machine that has a GPU.
func onMesa(t *testing.T) {
	t.Helper()
	vulkan, _ := filepath.Glob("/usr/share/vulkan/icd.d/lvp_icd*.json")
	t.Setenv("VK_ICD_FILENAMES", strings.Join(vulkan, ":"))
	t.Setenv("__EGL_VENDOR_LIBRARY_FILENAMES", "/usr/share/glvnd/egl_vendor.d/50_mesa.json")
	t.Setenv("LIBGL_ALWAYS_SOFTWARE", "1")
}

// gpuCard has, in squares of 40 px from the left: two planes that cross, WebGL that is green on Mesa and red elsewhere, and WebGPU in blue.
// Below them a black square moves 100 px a second.
const gpuCard = `<style>body { margin: 0 } div, i, canvas { position: absolute; width: 40px; height: 40px } i { outline: 2px solid gray }
@keyframes go { to { translate: 100px } }</style>
<div style="transform-style: preserve-3d"><i style="background: red; rotate: y 40deg"></i><i style="background: blue; rotate: y -40deg"></i></div>
<canvas id="a" style="left: 40px"></canvas><canvas id="b" style="left: 80px"></canvas>
<div style="top: 50px; background: black; animation: go 1s linear"></div>
<script type="module">
const gl = a.getContext("webgl"), onMesa = /llvmpipe/.test(gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info").UNMASKED_RENDERER_WEBGL));
gl.clearColor(+!onMesa, +onMesa, 0, 1);
gl.clear(gl.COLOR_BUFFER_BIT);
const device = await (await navigator.gpu.requestAdapter()).requestDevice(), context = b.getContext("webgpu"), encoder = device.createCommandEncoder();
context.configure({device, format: navigator.gpu.getPreferredCanvasFormat()});
const view = context.getCurrentTexture().createView();
encoder.beginRenderPass({colorAttachments: [{view, clearValue: [0, 0, 1, 1], loadOp: "clear", storeOp: "store"}]}).end();
device.queue.submit([encoder.finish()]);
</script>`

func TestTheGPUDrawsUnderFrameControlAndIsNamed(t *testing.T) {
	onMesa(t)
	red, green, blue := color.RGBA{R: 255, A: 255}, color.RGBA{G: 255, A: 255}, color.RGBA{B: 255, A: 255}
	black, white := color.RGBA{A: 255}, color.RGBA{R: 255, G: 255, B: 255, A: 255}
	want := map[image.Point]color.RGBA{
		{12, 20}: red, {28, 20}: blue, {60, 20}: green, {49, 70}: white, {50, 70}: black, {89, 70}: black, {90, 70}: white,
	}
	card := api.Scene{Source: api.Source{HTML: gpuCard}, View: api.View{Width: 120, Height: 100}}
	request, _ := json.Marshal(api.RenderRequest{Scene: card, AtMS: 500})
	for through, named := range map[string]string{"egl": "OpenGL", "vulkan": "Vulkan"} {
		t.Run(through, func(t *testing.T) {
			base := servertest.Start(t, func(c *server.Config) { c.GPU, c.GPUAPI, c.LazyBrowsers = true, through, true })
			info := decoded[api.Info](t, get(t, base+"/v1/info"), http.StatusOK)
			if info.GPU != api.GPUEmulated || !strings.Contains(info.Renderer, "llvmpipe") || !strings.Contains(info.Renderer, named) {
				t.Errorf("the GPU is %q, and the renderer %q", info.GPU, info.Renderer)
			}
			first := post(t, base+"/v1/render", string(request), nil)
			picture, err := png.Decode(bytes.NewReader(first.body))
			if err != nil {
				t.Fatalf("%v: %.400s", err, first.body)
			}
			webGPU := blue
			if through == "vulkan" {
				webGPU = white
			}
			if notes := first.header.Get(api.NotesHeader); strings.Contains(strings.ToLower(notes), "webgpu") != (webGPU == white) {
				t.Errorf("the notes are %q", notes)
			}
			want[image.Pt(100, 20)] = webGPU
			for at, wanted := range want {
				if got := color.RGBAModel.Convert(picture.At(at.X, at.Y)); got != wanted {
					t.Errorf("%v is %v, want %v; notes: %s", at, got, wanted, first.header.Get(api.NotesHeader))
				}
			}
			if !bytes.Equal(first.body, post(t, base+"/v1/render", string(request), nil).body) {
				t.Error("the second picture differs from the first")
			}
			const small = `{"source": {"html": "<p>words"}, "view": {"width": 64, "height": 64}}`
			if result := decoded[api.Result](t, post(t, base+"/v1/checks/smoke", small, nil), http.StatusOK); result.Renderer.GPU != info.Renderer {
				t.Errorf("a result names the GPU %q, and the service %q", result.Renderer.GPU, info.Renderer)
			}
		})
	}
}

func TestWithoutAGPUTheServiceNamesSwiftShaderAndResultsNameNone(t *testing.T) {
	info := decoded[api.Info](t, get(t, servertest.URL(t)+"/v1/info"), http.StatusOK)
	if info.Renderer != "SwiftShader" || info.GPU != api.GPUOff || info.InResults().GPU != "" {
		t.Errorf("got %+v", info)
	}
}

func TestAGPUThatIsNotThereStopsTheStart(t *testing.T) {
	t.Setenv("__EGL_VENDOR_LIBRARY_FILENAMES", filepath.Join(t.TempDir(), "none.json"))
	for through, says := range map[string]string{"egl": "--gpu cannot draw through egl: Chromium found no driver", "metal": "give egl or vulkan"} {
		config := server.DefaultConfig()
		config.Listen, config.Limits.Browsers, config.GPU, config.GPUAPI, config.LazyBrowsers = "127.0.0.1:0", 1, true, through, true
		service, err := server.Start(t.Context(), config)
		if err == nil {
			service.Shutdown(t.Context())
		}
		if err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("through %s: got %v, want %q", through, err, says)
		}
	}
}
