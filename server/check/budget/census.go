package budget

import (
	"context"
	_ "embed"
	"fmt"
	"image"
	"maps"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/scene"
)

//go:embed census.js
var source string

var script = scene.Script{Name: "budget", Source: source}

// kind is the elements that one selector finds.
type kind struct {
	Selector string    `json:"selector"`
	Count    int       `json:"count"`
	Boxes    []api.Box `json:"boxes"`
}

// census is the elements on the canvas, by selector.
type census map[string]kind

func takeCensus(ctx context.Context, page scene.Page) (census, error) {
	documents, err := scene.Inspect[[]kind](ctx, page, script, "census")
	all := census{}
	for _, document := range documents {
		for _, k := range document.Value {
			for i, box := range k.Boxes {
				k.Boxes[i] = document.Frame.Box(box)
			}
			k.Selector = document.Frame.Prefix + k.Selector
			all[k.Selector] = k
		}
	}
	return all, err
}

// count is the total of a census, at less cost.
func count(ctx context.Context, page scene.Page) (total int, err error) {
	documents, err := scene.Inspect[int](ctx, page, script, "count")
	for _, document := range documents {
		total += document.Value
	}
	return total, err
}

func (c census) total() (total int) {
	for _, k := range c {
		total += k.Count
	}
	return total
}

// largestOver gives the kind that has grown most since an earlier census, with its growth as its Count.
func (c census) largestOver(earlier census) (largest kind) {
	for _, selector := range slices.Sorted(maps.Keys(c)) {
		k := c[selector]
		k.Count -= earlier[selector].Count
		if k.Count > largest.Count {
			largest = k
		}
	}
	return largest
}

// amongThem ends a sentence about elements, where the kind is more than one of them.
func (k kind) amongThem() string {
	if k.Count < 2 {
		return ""
	}
	return fmt.Sprintf(", %d of them %s", k.Count, k.Selector)
}

// drawnOn marks elements of the kind on a picture of the canvas.
func (k kind) drawnOn(shown *image.NRGBA, canvas scene.Canvas) check.Drawing {
	return func() *image.NRGBA {
		small, factor := picture.Fit(shown, 720, 720)
		marked := picture.OnChecker(small)
		at := func(px float64) int { return int(px * canvas.Scale * factor) }
		for _, box := range k.Boxes {
			inner := image.Rect(at(box.X), at(box.Y), at(box.X+box.Width), at(box.Y+box.Height))
			picture.Band(marked, inner.Inset(-1), inner, picture.Fault)
		}
		return marked
	}
}
