package explore

import (
	"archive/zip"
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"io"
	"io/fs"
	"slices"
	"sync"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
)

// memo does each piece of work once, however many ask for it at a time.
type memo[K comparable, V any] struct{ calls sync.Map }

func (m *memo[K, V]) get(key K, work func() (V, error)) (V, error) {
	call, _ := m.calls.LoadOrStore(key, sync.OnceValues(work))
	value, err := call.(func() (V, error))()
	if err != nil {
		m.calls.Delete(key)
	}
	return value, err
}

// film pictures a scene at some moments.
func (e *Explorer) film(ctx context.Context, s scene, timesMS []float64) ([]*image.NRGBA, error) {
	stream, err := e.service.Frames(ctx, api.FramesRequest{Scene: s.Scene, TimesMS: timesMS}, s.uploads...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = stream.Close() }()
	data, err := io.ReadAll(stream)
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	var index api.FrameIndex
	if text, err := fs.ReadFile(archive, api.FrameIndexName); err != nil || json.Unmarshal(text, &index) != nil || len(index.Frames) != len(timesMS) {
		return nil, fmt.Errorf("the service's answer does not list the %d frames that were asked for", len(timesMS))
	}
	var frames []*image.NRGBA
	for _, frame := range index.Frames {
		file, err := archive.Open(frame.File)
		if err != nil {
			return nil, err
		}
		decoded, err := png.Decode(file)
		if err != nil {
			return nil, err
		}
		frames = append(frames, asNRGBA(decoded))
	}
	return frames, nil
}

func asNRGBA(picture image.Image) *image.NRGBA {
	if opaque, ok := picture.(*image.RGBA); ok { // how a PNG without alpha decodes
		return (*image.NRGBA)(opaque)
	}
	converted := image.NewNRGBA(picture.Bounds())
	draw.Draw(converted, converted.Rect, picture, converted.Rect.Min, draw.Src)
	return converted
}

func crops(frames []*image.NRGBA, box image.Rectangle) (cut []*image.NRGBA) {
	for _, frame := range frames {
		cut = append(cut, measure.Crop(frame, box))
	}
	return cut
}

func hashOf(frames []*image.NRGBA) string {
	var hashes []string
	for _, frame := range frames {
		hashes = append(hashes, measure.Hash(frame))
	}
	return digest(hashes)
}

// evaluate gives an expression's value at the last moment.
func evaluate[T any](ctx context.Context, e *Explorer, s scene, expression string) (value T, err error) {
	s.Steps, s.View.FullPage = []api.Step{{WaitMS: new(slices.Max(e.settings.moments()))}}, false
	seen, err := e.service.Measure(ctx, api.MeasureRequest{Scene: s.Scene, Values: map[string]string{"value": expression}}, s.uploads...)
	if err != nil {
		return value, err
	}
	if err := json.Unmarshal(seen.Frames[0].Values["value"], &value); err != nil {
		return value, cannotJudgef("the page's scripts stand in the way of looking at it: %v", err)
	}
	return value, nil
}

//go:embed still.js
var stillScript string

// checks are run on every composition.
var checks = []string{"smoke", "layout", "contrast"}

// failure is one thing that a check objects to.
type failure struct {
	check, rule string
	message     string
}

func (f failure) String() string { return fmt.Sprintf("%s/%s: %s", f.check, f.rule, f.message) }

// check lists what a check objects to in an arrangement.
func (e *Explorer) check(ctx context.Context, name string, a Arrangement) ([]failure, error) {
	s, err := e.composer.scene(a)
	if err != nil {
		return nil, err
	}
	judging, atRest := api.Judging{Evidence: "none"}, api.Exploring{States: []api.State{{Name: "rest"}}}
	if name != "smoke" {
		s.Steps = []api.Step{{WaitMS: new(slices.Max(e.settings.TimesMS))}, {Eval: stillScript}}
	}
	var request any
	switch name {
	case "smoke":
		judging.Skip = []string{"painted", "scroll", "overflow", "slab"} // these speak of the whole document; the pictures speak of the parts
		request = api.SmokeRequest{Scene: s.Scene, Judging: judging, AtMS: new(slices.Max(e.settings.moments()))}
	case "layout":
		judging.Skip = []string{"blank-frames"}
		request = api.LayoutRequest{Scene: s.Scene, Judging: judging, Exploring: atRest}
	case "contrast":
		request = api.ContrastRequest{Scene: s.Scene, Judging: judging, Exploring: atRest, Themes: []api.Theme{{Name: "host"}}}
	}
	result, err := e.service.Check(ctx, name, request, s.uploads...)
	if err != nil {
		return nil, err
	}
	return failuresOf(result, e.composer.conceal)
}

func failuresOf(result *api.Result, conceal func(string) string) (failures []failure, err error) {
	for _, reading := range result.Readings {
		if reading.Verdict == api.NoVerdict && result.Reason != nil {
			return nil, cannotJudgef("%s has no verdict: %s: %s", result.Check, result.Reason.Code, result.Reason.Message)
		} else if reading.Verdict == api.NoVerdict || reading.Verdict == api.Fail && reading.Rule == "status" {
			return nil, cannotJudgef("%s/%s: %s", result.Check, reading.Rule, reading.Message)
		} else if reading.Verdict != api.Fail {
			continue
		}
		items := reading.Items
		if len(items) == 0 {
			items = []api.Item{{Message: reading.Message}}
		}
		for _, item := range items {
			failures = append(failures, failure{result.Check, reading.Rule, conceal(item.Message)})
		}
	}
	return failures, nil
}
