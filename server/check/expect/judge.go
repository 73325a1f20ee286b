package expect

import (
	"cmp"
	"encoding/json"
	"fmt"
	"image"
	"math"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/check"
)

const shownSide = 640 // px

// snapshot is the scene at one moment. Evidence keeps only the small picture, since there may be many moments.
type snapshot struct {
	full, small *image.NRGBA
	factor      float64
}

func newSnapshot(full *image.NRGBA) snapshot {
	small, factor := picture.Fit(full, shownSide, shownSide)
	return snapshot{full, small, factor}
}

// evidence draws the snapshot, with an area outlined unless it is empty.
func (f snapshot) evidence(area image.Rectangle, holds bool) check.Drawing {
	small, box, line := f.small, picture.Scaled(area, f.factor), picture.Fault
	if holds {
		line = picture.Reference
	}
	return func() *image.NRGBA {
		shown := picture.OnChecker(small)
		if !area.Empty() {
			picture.Outline(shown, box, line)
		}
		return shown
	}
}

func ofRegion(e api.Expectation, limit api.Limit, shown snapshot, area image.Rectangle) check.Observation {
	inside := measure.Crop(shown.full, area)
	value, mean := colorProperties[e.Property].of(inside), measure.Mean(inside)
	return check.Observation{
		Value: value, Where: api.Where{AtMS: &e.AtMS, Selector: cmp.Or(e.Region, &api.Region{}).Selector},
		Message:  fmt.Sprintf("The region's mean colour is rgb(%d %d %d), and its %s is %s", mean.R, mean.G, mean.B, e.Property, check.Amount),
		Evidence: shown.evidence(area, check.Holds(limit, value)),
	}
}

func ofValue(e api.Expectation, shown snapshot, answer json.RawMessage) check.Observation {
	seen := check.Observation{Value: math.NaN(), Where: api.Where{AtMS: &e.AtMS}, Evidence: shown.evidence(image.Rectangle{}, true)}
	switch text := string(answer); {
	case text == "true" || text == "false":
		seen.Value, seen.Message = map[string]float64{"true": 1}[text], fmt.Sprintf("%.100s is %s.", e.Value, text)
	case text == "null":
		seen.Message = fmt.Sprintf("%.100s is null, undefined or not finite", e.Value)
	case json.Unmarshal(answer, &seen.Value) != nil:
		seen.Message = fmt.Sprintf("%.100s is %.100s, which is neither a number nor true or false", e.Value, text)
	default:
		seen.Message = fmt.Sprintf("%.100s is %s", e.Value, check.Amount)
	}
	return seen
}

func ofFile(e api.Expectation, name string, saved file) check.Observation {
	seen := check.Observation{
		Value:   fileProperties[fileProperty(e)].of(saved),
		Message: fmt.Sprintf("The page saved %s, whose %s is %s", name, fileProperty(e), check.Amount),
	}
	if e.Property == "bytes" {
		seen.Message = fmt.Sprintf("The page saved %s, which has %s", name, check.Amount)
	} else if math.IsNaN(seen.Value) {
		seen.Message = fmt.Sprintf("The page saved %s, which has no pictures and so no %s", name, fileProperty(e))
	}
	return seen
}

func threshold(e api.Expectation) int { return *cmp.Or(e.Threshold, new(defaultThreshold)) }

// percentApart is 100 for pictures of different sizes.
func percentApart(a, b *image.NRGBA, threshold int) float64 {
	a, b = measure.OneSize(a, b, threshold)
	return measure.Differ(a, b, threshold).Percent
}

func ofComparison(e api.Expectation, shown, other *image.NRGBA) check.Observation {
	name := cmp.Or(e.Baseline, fmt.Sprintf("the same moment at %g Hz", e.RefreshHz))
	seen := check.Observation{
		Value: percentApart(shown, other, threshold(e)), Where: api.Where{AtMS: &e.AtMS},
		Message:  fmt.Sprintf("%s of the pixels differ from %s", check.Amount, name),
		Evidence: check.SideBySide("the scene", shown, name, other, threshold(e)),
	}
	if a, b := shown.Rect.Size(), other.Rect.Size(); a != b {
		seen.Message = fmt.Sprintf("The canvas is %d×%d px and %s is %d×%d; with their rows aligned, %s of the pixels differ", a.X, a.Y, name, b.X, b.Y, check.Amount)
	}
	return seen
}
