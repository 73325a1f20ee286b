package media

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var testLimits = Limits{MaxSide: 8192, MaxPixels: 40e6, MaxFrames: 36000, MemoryBytes: 2 << 30}

func newWorkers(t testing.TB, count int, limits Limits) *Workers {
	w := NewWorkers(count, limits)
	t.Cleanup(w.Close)
	return w
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// run returns the output of one of the independent programs.
func run(t testing.TB, input []byte, program string, args ...string) []byte {
	t.Helper()
	var complaint bytes.Buffer
	command := exec.Command(program, args...)
	command.Stdin, command.Stderr = bytes.NewReader(input), &complaint
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", program, args, err, &complaint)
	}
	return out
}

// ffmpeg makes a file of that name with the ffmpeg program.
func ffmpeg(t testing.TB, name string, input []byte, args string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	run(t, input, "ffmpeg", append(strings.Fields("-v error "+args), path)...)
	return path
}

func save(t testing.TB, name string, data []byte) string {
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, data, 0o600))
	return path
}

func load(t testing.TB, path string) []byte {
	data, err := os.ReadFile(path)
	check(t, err)
	return data
}

func pngOf(t testing.TB, p image.Image) []byte {
	var out bytes.Buffer
	check(t, png.Encode(&out, p))
	return out.Bytes()
}

// ffprobe returns what that program says of a file and its first stream, by name.
func ffprobe(t testing.TB, path string) map[string]string {
	t.Helper()
	var report struct {
		Streams []map[string]json.RawMessage
		Format  struct{ Duration string }
	}
	check(t, json.Unmarshal(run(t, nil, "ffprobe", "-v", "error", "-count_frames", "-show_streams", "-show_format", "-of", "json", path), &report))
	facts := map[string]string{}
	for name, value := range report.Streams[0] {
		facts[name] = strings.Trim(string(value), `"`)
	}
	facts["duration"] = report.Format.Duration
	return facts
}

// ffmpegFrames decodes with the ffmpeg program.
func ffmpegFrames(t testing.TB, path string, size image.Point, inputArgs ...string) (frames []*image.NRGBA) {
	t.Helper()
	args := append(append([]string{"-v", "error"}, inputArgs...), "-i", path)
	raw := run(t, nil, "ffmpeg", append(args,
		strings.Fields("-fps_mode passthrough -vf scale=flags=accurate_rnd+full_chroma_int -pix_fmt rgba -f rawvideo -")...)...)
	for n := 4 * size.X * size.Y; len(raw) >= n; raw = raw[n:] {
		frames = append(frames, &image.NRGBA{Pix: raw[:n], Stride: 4 * size.X, Rect: image.Rectangle{Max: size}})
	}
	return frames
}

// readAll returns the frames that a Reader gives, and the error that ends them if that is not io.EOF.
func readAll(t testing.TB, w *Workers, path string) (frames []Frame, info Info, err error) {
	reader, err := w.Open(t.Context(), path)
	if err != nil {
		return nil, Info{}, err
	}
	defer reader.Close()
	for {
		frame, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return frames, reader.Info(), nil
		} else if err != nil {
			return frames, reader.Info(), err
		}
		frames = append(frames, frame)
	}
}

var swatches = []color.NRGBA{
	{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 0, 255},
	{0, 255, 255, 255}, {255, 0, 255, 255}, {74, 203, 221, 255}, {209, 32, 111, 255},
	{106, 69, 245, 255}, {90, 102, 70, 255}, {240, 160, 30, 255}, {128, 128, 128, 255},
}

func fill(p *image.NRGBA, box image.Rectangle, c color.NRGBA) {
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			p.SetNRGBA(x, y, c)
		}
	}
}

// chart is the swatches, four across and three down, in squares of that side.
func chart(side int) *image.NRGBA {
	p := image.NewNRGBA(image.Rect(0, 0, 4*side, 3*side))
	for i, c := range swatches {
		fill(p, image.Rect(0, 0, side, side).Add(image.Pt(i%4, i/4).Mul(side)), c)
	}
	return p
}

// drifting is a frame of a film in which a picture slides over white.
func drifting(picture *image.NRGBA, size image.Point, index int) *image.NRGBA {
	p := image.NewNRGBA(image.Rectangle{Max: size})
	draw.Draw(p, p.Rect, image.White, image.Point{}, draw.Src)
	at := image.Pt(3*index%(size.X-picture.Rect.Dx()), index%(size.Y-picture.Rect.Dy()))
	for y := range picture.Rect.Dy() {
		copy(p.Pix[p.PixOffset(at.X, at.Y+y):], picture.Pix[y*picture.Stride:][:picture.Stride])
	}
	return p
}

// matrix is Kr and Kb as the ITU-R recommendations publish them.
type matrix struct{ kr, kb float64 }

var (
	rec601  = matrix{0.299, 0.114}
	rec709  = matrix{0.2126, 0.0722}
	rec2020 = matrix{0.2627, 0.0593}
)

// yuv420 codes a picture of flat 2×2 blocks by the recommendations' formulas, with no help from FFmpeg.
// It returns the data and the arguments with which ffmpeg reads it, as a film of three frames.
func yuv420(p *image.NRGBA, m matrix, fullRange bool, bits int) (data []byte, inputArgs string) {
	step, top := float64(int(1)<<(bits-8)), float64(int(1)<<bits-1)
	for plane, stride := range []int{1, 2, 2} {
		for y := 0; y < p.Rect.Dy(); y += stride {
			for x := 0; x < p.Rect.Dx(); x += stride {
				c := p.NRGBAAt(x, y)
				r, g, b := float64(c.R)/255, float64(c.G)/255, float64(c.B)/255
				luma := m.kr*r + (1-m.kr-m.kb)*g + m.kb*b
				signal := []float64{luma, (b - luma) / (2 - 2*m.kb), (r - luma) / (2 - 2*m.kr)}[plane]
				level := step * []float64{16 + 219*signal, 128 + 224*signal}[min(plane, 1)]
				if fullRange {
					level = min(top*signal+128*step*float64(min(plane, 1)), top)
				}
				if data = append(data, byte(int(math.Round(level)))); bits > 8 {
					data = append(data, byte(int(math.Round(level))>>8))
				}
			}
		}
	}
	format := map[int]string{8: "yuv420p", 10: "yuv420p10le"}[bits]
	return bytes.Repeat(data, 3), fmt.Sprintf("-f rawvideo -pix_fmt %s -s %dx%d -r 30 -i - ", format, p.Rect.Dx(), p.Rect.Dy())
}

const (
	tagged709 = "-vf setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv "
	pattern   = "-f lavfi -i testsrc2=s=128x96:r=30:d=1 "
	tone      = "-f lavfi -i aevalsrc=0.5*sin(2*PI*440*t):s=48000:d=1 " // peak -6.02 dB, RMS -9.03 dB
)
