//go:build container

// Package container_test builds the image and uses it. `make test-container` runs it.
package container_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ory/dockertest/v3/docker"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
)

const (
	token       = "sesame"
	memoryBytes = 1536 << 20
)

var gallery = client.Needed("../../testdata/gallery")

func sceneOf(file string) api.Scene {
	return api.Scene{Source: api.Source{File: file}, TimeoutMS: 300_000}
}

func TestImage(t *testing.T) {
	image := build(t)
	t.Run("as the deployment files run it", func(t *testing.T) {
		box := image.run(t, nil, "VERNIER_TOKEN="+token, "VERNIER_NO_SANDBOX=true")
		service := box.service(t)
		t.Run("the three checks pass a sound scene and catch a broken one", func(t *testing.T) { tryChecks(t, service) })
		t.Run("emoji and CJK are drawn", func(t *testing.T) { tryFonts(t, service) })
		t.Run("the fonts are the pinned ones", func(t *testing.T) {
			if info, err := service.Info(t.Context()); err != nil || !strings.HasPrefix(info.Fonts, "pinned-") {
				t.Errorf("got %+v, %v", info, err)
			}
		})
		t.Run("a picture larger than the shared memory", func(t *testing.T) { tryLargePicture(t, box, service) })
		t.Run("the memory limit is seen and survived", func(t *testing.T) { tryMemoryLimit(t, box, service) })
		t.Run("it is not root, has an init and leaves no zombie", func(t *testing.T) {
			if got := box.shell(t, `id -u; cat /proc/1/comm`); got != "10001\ntini" {
				t.Errorf("the user and the first process are %q", got)
			}
			eventually(t, "the dead are reaped", func() bool { return box.shell(t, `grep -ls '^State:.Z' /proc/[0-9]*/status; true`) == "" })
		})
		t.Run("the command line is there", func(t *testing.T) {
			if got := box.shell(t, "vernier doctor --server "+box.url); !strings.Contains(got, "made an MP4") {
				t.Errorf("vernier doctor said %s", got)
			}
		})
		// Not StopContainer: dockertest sets a stop signal of its own.
		if err := box.engine.Client.KillContainer(docker.KillContainerOptions{ID: box.Container.ID, Signal: docker.SIGTERM}); err != nil {
			t.Fatal(err)
		}
		if code, log := box.exit(t); code != 0 || !strings.Contains(log, "draining") || strings.Contains(log, token) {
			t.Errorf("on SIGTERM it exited with %d, having logged:\n%s", code, log)
		}
	})
	t.Run("it will not listen without a token", func(t *testing.T) {
		if code, log := image.run(t, nil, "VERNIER_LISTEN=:0", "VERNIER_CHROMIUM=/none").exit(t); code != 1 || !strings.Contains(log, "--token") {
			t.Errorf("it exited with %d: %s", code, log)
		}
	})
	t.Run("the sandbox is on unless it is switched off by name", func(t *testing.T) {
		if code, log := image.run(t, nil, "VERNIER_TOKEN="+token).exit(t); code != 1 || !strings.Contains(log, "--no-sandbox") {
			t.Errorf("where user namespaces are denied, it exited with %d: %s", code, log)
		}
		box := image.run(t, func(host *docker.HostConfig) { host.CapAdd = []string{"SYS_ADMIN", "SYS_CHROOT"} }, "VERNIER_TOKEN="+token)
		service := box.service(t)
		if info, err := service.Info(t.Context()); err != nil || !info.Sandbox {
			t.Fatalf("got %+v, %v", info, err)
		}
		tryFonts(t, service)
		// A process in a namespace of its own has a second id, and the cap must reach it there.
		zygotes := box.shell(t, `for p in /proc/[0-9]*; do grep -qsP '^NSpid:\t\d+\t' $p/status && grep -hs '^Max data' $p/limits; done; true`)
		if !strings.Contains(zygotes, "2147483648") {
			t.Errorf("the sandboxed processes have the limits %q", zygotes)
		}
	})
}

func tryChecks(t *testing.T, service *client.Client) {
	want := func(verdict api.Verdict, failing string) func(*api.Result, error) {
		return func(result *api.Result, err error) {
			t.Helper()
			if err != nil {
				t.Fatal(err)
			}
			caught := slices.ContainsFunc(result.Readings, func(r api.Reading) bool { return r.Rule == failing && r.Verdict == api.Fail })
			if readings, _ := json.Marshal(result.Readings); result.Verdict != verdict || (failing != "" && !caught) {
				t.Errorf("%s gave %s (%v), want %s %s: %s", result.Check, result.Verdict, result.Reason, verdict, failing, readings)
			}
		}
	}
	ctx := t.Context()
	want(api.Pass, "")(service.Contract(ctx, api.ContractRequest{Scene: sceneOf("cube.html")}, gallery))
	want(api.Fail, "center-y")(service.Contract(ctx, api.ContractRequest{Scene: sceneOf("broken/low-cup.html")}, gallery))
	want(api.Pass, "")(service.Stages(ctx, api.StagesRequest{Scene: sceneOf("cube.html")}, gallery))
	want(api.Fail, "height")(service.Stages(ctx, api.StagesRequest{Scene: sceneOf("broken/in-pixels.html")}, gallery))
	want(api.Pass, "")(service.Export(ctx, api.ExportRequest{Scene: sceneOf("cube.html"), Exports: []api.Export{
		{Format: "png", Width: 800, Height: 800, AtMS: 1137}, {Format: "mp4", Width: 540, Height: 960, DurationMS: 500},
	}}, gallery))

	other := sceneOf("chart.html")
	other.View = api.View{Width: 600, Height: 500}
	want(api.Fail, "picture-pixels")(service.Export(ctx,
		api.ExportRequest{Scene: sceneOf("cube.html"), Exports: []api.Export{{File: "other.png"}}},
		gallery, client.Bytes("other.png", render(t, service, other))))
}

func render(t *testing.T, service *client.Client, scene api.Scene) []byte {
	t.Helper()
	stream, err := service.Render(t.Context(), api.RenderRequest{Scene: scene}, gallery)
	if err != nil {
		t.Fatal(err)
	}
	picture, err := io.ReadAll(stream)
	if err := errors.Join(err, stream.Close()); err != nil {
		t.Fatal(err)
	}
	return picture
}

func look(t *testing.T, service *client.Client, html string, view api.View) api.MeasuredFrame {
	t.Helper()
	got, err := service.Measure(t.Context(), api.MeasureRequest{Scene: api.Scene{Source: api.Source{HTML: html}, View: view, TimeoutMS: 300_000}})
	if err != nil {
		t.Fatal(err)
	}
	return got.Frames[0]
}

// tryFonts relies on every missing glyph being drawn as the same box.
func tryFonts(t *testing.T, service *client.Client) {
	draw := func(text string) api.MeasuredFrame {
		return look(t, service, `<body style="margin:0;font:100px/1 sans-serif">`+text, api.View{Width: 100, Height: 100})
	}
	if draw("漢").SHA256 == draw("字").SHA256 || draw("한").SHA256 == draw("글").SHA256 {
		t.Error("two different CJK characters look the same")
	}
	if red := draw("🟥").Dominant.RGB; red[0] < 180 || red[1] > 100 {
		t.Errorf("a red square emoji is mostly %v", red)
	}
}

func tryLargePicture(t *testing.T, box container, service *client.Client) {
	if kiB := box.shell(t, "df -k --output=size /dev/shm | tail -1"); kiB != "65536" {
		t.Fatalf("the shared memory is %s KiB, and not Docker's default", kiB)
	}
	frame := look(t, service, `<div style="position:absolute;inset:25%;background:#c00"></div>`, api.View{Width: 4400, Height: 4000}) // 70 MB
	if ink := frame.Ink.Solid; ink == nil || *ink != (api.Box{X: 1100, Y: 1000, Width: 2200, Height: 2000}) {
		t.Errorf("the ink is %+v", ink)
	}
}

// tryMemoryLimit has a page run into the container's limit or the service's cap, whichever comes first.
func tryMemoryLimit(t *testing.T, box container, service *client.Client) {
	var available float64
	line := regexp.MustCompile(`(?m)^vernier_memory_available_bytes .*`).FindString(box.get(t, "/metrics"))
	if _, err := fmt.Sscan(strings.TrimPrefix(line, "vernier_memory_available_bytes"), &available); err != nil || available <= 0 || available >= memoryBytes {
		t.Errorf("under a limit of %d bytes, the metric is %q", memoryBytes, line)
	}
	const glutton = `<script>const kept = []; for (let n = 0; n < 96; n++) kept.push(new Uint8Array(64 << 20).fill(1))</script>`
	result, err := service.Contract(t.Context(), api.ContractRequest{Scene: api.Scene{Source: api.Source{HTML: glutton}, TimeoutMS: 60_000}})
	if err != nil {
		t.Fatal(err)
	}
	if result.Verdict != api.NoVerdict {
		t.Errorf("a page that takes all the memory gave %s", result.Verdict)
	}
	tryFonts(t, service)
}
