package output_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/servertest"
)

// residentMB gives the memory of this process, which is the service, and that of its browsers and workers.
func residentMB() (own, children float64) {
	var walk func(*process.Process) float64
	walk = func(p *process.Process) (total float64) {
		if memory, err := p.MemoryInfo(); err == nil { // it may have ended since it was listed
			total = float64(memory.RSS) / (1 << 20)
		}
		if int(p.Pid) == os.Getpid() {
			own, total = total, 0
		}
		below, _ := p.Children()
		for _, child := range below {
			total += walk(child)
		}
		return total
	}
	children = walk(&process.Process{Pid: int32(os.Getpid())})
	return own, children
}

const spinner = `<style>@keyframes turn{to{rotate:1turn}}</style>
		<div style="margin:20vh auto;width:60vh;height:60vh;background:conic-gradient(red,teal,gold);animation:turn 7s linear infinite"></div>`

// reportMemory renders on a service of its own, and reports the peaks.
func reportMemory(b *testing.B, request api.RenderRequest, uploads ...client.Upload) {
	service := client.New(servertest.Start(b, nil))
	var own, children float64
	for b.Loop() {
		done := make(chan error, 1)
		go func() { done <- drain(service.Render(b.Context(), request, uploads...)) }()
		for len(done) == 0 {
			select {
			case err := <-done:
				done <- err
				continue
			case <-time.After(250 * time.Millisecond):
			}
			ownNow, childrenNow := residentMB()
			own, children = max(own, ownNow), max(children, childrenNow)
		}
		must(b, <-done)
	}
	b.ReportMetric(own, "service-MB")
	b.ReportMetric(children, "browser-MB")
}

// BenchmarkRenderMemory films a page at 1080p. Memory once taken is seldom given back, so run one case at a time:
//
//	go test ./server/output -run '^$' -bench 'RenderMemory/mp4/^20s' -benchtime 1x
func BenchmarkRenderMemory(b *testing.B) {
	for _, format := range []string{"mp4", "webm", "mov", "gif", "apng"} {
		for _, seconds := range []float64{2, 20} {
			b.Run(fmt.Sprintf("%s/%gs", format, seconds), func(b *testing.B) {
				request := api.RenderRequest{Scene: page(spinner), Format: format, DurationMS: 1000 * seconds}
				request.View = api.View{Width: 1920, Height: 1080}
				reportMemory(b, request)
			})
		}
	}
}

func drain(stream *client.Stream, err error) error {
	if err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, stream)
	return errors.Join(err, stream.Close())
}

// BenchmarkThousandRequests probes and decodes a whole film, and a cut one, and reports memory early and late.
func BenchmarkThousandRequests(b *testing.B) {
	service := client.New(servertest.Start(b, nil))
	whole, err := os.ReadFile(slidingFilm(b))
	must(b, err)
	for b.Loop() {
		for i := 1; i <= 1000; i++ {
			cut := i%4 == 0
			upload := client.Bytes("film.mp4", whole)
			if cut {
				upload = client.Bytes("film.mp4", whole[:len(whole)-100])
			}
			probe, err := service.Probe(b.Context(), api.ProbeRequest{}, upload)
			must(b, err)
			if err := drain(service.Render(b.Context(), api.RenderRequest{AtMS: 900}, upload)); probe.Complete == cut || (err != nil) != cut {
				b.Fatalf("request %d: complete %t, and %v", i, probe.Complete, err)
			}
			if i == 100 || i == 1000 {
				debug.FreeOSMemory()
				own, children := residentMB()
				b.ReportMetric(own, fmt.Sprintf("service-MB@%d", i))
				b.ReportMetric(children, fmt.Sprintf("children-MB@%d", i))
			}
		}
	}
}

// BenchmarkSound gives the time and the memory of a film with no sound, with a looped track, and with the page's Web Audio too.
//
//	go test ./server/output -run '^$' -bench 'Sound/^200s/page' -benchtime 1x
func BenchmarkSound(b *testing.B) {
	const synth = `<script>const c = new AudioContext, o = new OscillatorNode(c); o.connect(new GainNode(c, {gain: .2})).connect(c.destination);
	o.start()</script>`
	music := client.Bytes("music.mp3", synthesised(b, "music.mp3", "anoisesrc=d=30:c=pink:a=0.3,aformat=channel_layouts=stereo"))
	tracks := []api.Track{{File: "music.mp3", Loop: true}}
	for _, c := range []struct {
		name    string
		seconds float64
		view    api.View
	}{{"promo", 4, api.View{Width: 1080, Height: 1920}}, {"2s", 2, api.View{Width: 320, Height: 180}}, {"200s", 200, api.View{Width: 320, Height: 180}}} {
		for name, sound := range map[string]api.Soundtrack{"silent": {}, "track": {Audio: tracks}, "page": {Audio: tracks, PageAudio: true}} {
			b.Run(c.name+"/"+name, func(b *testing.B) {
				request := api.RenderRequest{Scene: page(spinner), Soundtrack: sound, Format: "mp4", DurationMS: 1000 * c.seconds}
				if request.View = c.view; sound.PageAudio {
					request.Source.HTML += synth
				}
				reportMemory(b, request, music)
			})
		}
	}
}
