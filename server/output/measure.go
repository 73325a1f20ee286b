package output

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/server/scene"
)

// ValidateMeasure refuses a request that no scene could answer.
func ValidateMeasure(request api.MeasureRequest, limits api.ServiceLimits) error {
	err := cmp.Or(scene.Validate("", request.Scene, limits), validateTimes(request.TimesMS, limits))
	if err = cmp.Or(err, validateReadings(request, limits)); err != nil {
		return err
	}
	for _, name := range sortedKeys(request.Regions) {
		err = cmp.Or(err, scene.ValidateRegion("regions."+name, request.Regions[name]))
	}
	for _, name := range sortedKeys(request.Values) {
		if strings.TrimSpace(request.Values[name]) == "" {
			err = cmp.Or(err, invalid("values.%s is empty; give a JavaScript expression", name))
		}
	}
	return err
}

// validateReadings refuses a request whose answer would be too large whatever the scene holds.
func validateReadings(request api.MeasureRequest, limits api.ServiceLimits) error {
	each, times := len(request.Regions)+len(request.Values), max(1, len(request.TimesMS))
	if each*times > limits.Readings {
		return invalid("%d regions and values at %d times are %d readings; the limit is %d, so ask for fewer at a time, or raise --max-readings",
			each, times, each*times, limits.Readings)
	}
	return validateValueBytes(nameBytes(request), limits)
}

// nameBytes is what the names of regions and values take in the answer, where each frame repeats them.
func nameBytes(request api.MeasureRequest) int64 {
	var total int64
	for _, name := range slices.Concat(sortedKeys(request.Regions), sortedKeys(request.Values)) {
		total += sentBytes(name)
	}
	return total * int64(max(1, len(request.TimesMS)))
}

// sentBytes is the size of a name or a value in an answer, with its escapes.
func sentBytes[T string | json.RawMessage](value T) int64 {
	sent, _ := json.Marshal(value) // a failure shows when the answer is sent
	return int64(len(sent))
}

func validateValueBytes(bytes int64, limits api.ServiceLimits) error {
	if bytes > limits.ValueBytes {
		return invalid("the values, with the names of regions and values, take more than %d bytes over all times; ask for less, or raise --max-value-bytes",
			limits.ValueBytes)
	}
	return nil
}

func validateTimes(timesMS []float64, limits api.ServiceLimits) error {
	if len(timesMS) > limits.Frames {
		return invalid("times_ms has %d times; the limit is %d, so ask for fewer", len(timesMS), limits.Frames)
	}
	for i, atMS := range timesMS {
		if err := scene.ValidateTime(fmt.Sprintf("times_ms[%d]", i), atMS); err != nil {
			return err
		}
	}
	return nil
}

// Measure answers a valid request, all but its Loaded and Notes.
func Measure(ctx context.Context, job scene.Job, request api.MeasureRequest) (api.Measurement, error) {
	opened, err := job.Open(ctx, request.Scene)
	if err != nil {
		return api.Measurement{}, err
	}
	defer opened.Close()
	page, isPage := opened.(scene.Page)
	if !isPage {
		if err := refusePageOnly(request); err != nil {
			return api.Measurement{}, err
		}
		return measureMoments(ctx, job, opened, request)
	}

	// Asked first, because an animation that has ended is no longer declared.
	motion, err := page.Motion(ctx)
	if err != nil {
		return api.Measurement{}, err
	}
	measurement, err := measureMoments(ctx, job, page, request)
	if err != nil {
		return api.Measurement{}, err
	}
	if err := page.NoteFlaws(ctx); err != nil {
		return api.Measurement{}, err
	}
	facts, err := page.Facts(ctx)
	if err != nil {
		return api.Measurement{}, err
	}
	facts.LoopMS = motion.LoopMS
	facts.Errors, facts.ConsoleErrors, facts.Dialogs = orEmpty(facts.Errors), orEmpty(facts.ConsoleErrors), orEmpty(facts.Dialogs)
	facts.FailedRequests, facts.Uncontrolled = orEmpty(facts.FailedRequests), orEmpty(facts.Uncontrolled)
	measurement.Page = &facts
	return measurement, nil
}

func refusePageOnly(request api.MeasureRequest) error {
	if names := sortedKeys(request.Values); len(names) > 0 {
		return invalid("values.%s needs a page, and the source is an image or a video; leave values out", names[0])
	}
	for _, name := range sortedKeys(request.Regions) {
		if request.Regions[name].Selector != "" {
			return invalid("regions.%s has a selector, and the source is an image or a video; give x, y, width and height", name)
		}
	}
	return nil
}

// measureMoments visits each time once, rising, since a scene never goes back.
func measureMoments(ctx context.Context, job scene.Job, opened scene.Scene, request api.MeasureRequest) (api.Measurement, error) {
	asked := request.TimesMS
	if len(asked) == 0 {
		asked = []float64{0}
	}
	rising := slices.Compact(slices.Sorted(slices.Values(asked)))
	measurement := api.Measurement{Loaded: []api.Loaded{}, Notes: []string{}}
	frames := map[float64]api.MeasuredFrame{}
	repeats, valueBytes := map[float64]int64{}, nameBytes(request)
	for _, atMS := range asked {
		repeats[atMS]++
	}
	for i, atMS := range rising {
		frame, err := measureMoment(ctx, job, opened, request, atMS, func(value json.RawMessage) error {
			valueBytes += repeats[atMS] * sentBytes(value)
			return validateValueBytes(valueBytes, job.Limits())
		})
		if err != nil {
			return api.Measurement{}, err
		}
		frames[atMS] = frame
		if canvas := opened.Canvas(); atMS == asked[0] {
			measurement.Width, measurement.Height, measurement.Scale = canvas.Width, canvas.Height, canvas.Scale
		}
		job.Progress(i+1, len(rising))
	}
	for _, atMS := range asked {
		measurement.Frames = append(measurement.Frames, frames[atMS])
	}
	return measurement, nil
}

// measureMoment gives each value to admit, which may refuse it.
func measureMoment(ctx context.Context, job scene.Job, opened scene.Scene, request api.MeasureRequest, atMS float64,
	admit func(json.RawMessage) error,
) (api.MeasuredFrame, error) {
	picture, err := pictureAt(ctx, opened, atMS)
	if err != nil {
		return api.MeasuredFrame{}, err
	}
	layer, err := opened.Ink(ctx)
	if err != nil {
		return api.MeasuredFrame{}, err
	}
	canvas, ink := opened.Canvas(), measure.InkOf(layer)
	dominant, share := measure.Dominant(picture)
	frame := api.MeasuredFrame{
		AtMS:     atMS,
		SHA256:   measure.Hash(picture),
		Ink:      api.Ink{Solid: canvas.Box(ink.Solid), All: canvas.Box(ink.All), PaintedPercent: rounded(ink.PaintedPercent())},
		Dominant: api.Dominant{RGB: rgb(dominant), Percent: rounded(share)},
		Regions:  map[string]api.RegionColor{},
		Values:   map[string]json.RawMessage{},
	}
	for _, name := range sortedKeys(request.Regions) {
		if frame.Regions[name], err = regionColor(ctx, job, opened, picture, name, request.Regions[name]); err != nil {
			return api.MeasuredFrame{}, within(fmt.Sprintf("regions.%s at %g ms", name, atMS), err)
		}
	}
	// Last, so that an expression that changes the page cannot change this moment's pixels.
	for _, name := range sortedKeys(request.Values) {
		frame.Values[name], err = opened.(scene.Page).Value(ctx, request.Values[name])
		if err == nil {
			err = admit(frame.Values[name])
		}
		if err != nil {
			return api.MeasuredFrame{}, within(fmt.Sprintf("values.%s at %g ms", name, atMS), err)
		}
	}
	return frame, nil
}

// within places a problem in the request.
func within(place string, err error) error {
	problem, ok := errors.AsType[*api.Problem](err)
	if !ok {
		return err
	}
	placed := *problem
	placed.Detail = place + ": " + problem.Detail
	return &placed
}

// rounded keeps six decimals, in which one pixel of the largest picture still shows as a percentage.
func rounded(value float64) float64 { return math.Round(value*1e6) / 1e6 }

func sortedKeys[V any](byName map[string]V) []string { return slices.Sorted(maps.Keys(byName)) }

// orEmpty makes a nil list travel as [] and not as null.
func orEmpty[T any](list []T) []T { return append([]T{}, list...) }
