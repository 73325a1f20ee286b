package flagset

import (
	"errors"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/request"
)

// AddMeasureOptions adds the flags that say when and what to measure.
func (f *Request) AddMeasureOptions() {
	Field(f, f.set.Float64Slice, "times_ms", "the moments to measure, as `MS,...` (default 0)")
	f.repeated("region", "an area whose colour to report, as `NAME=X,Y,WIDTH,HEIGHT` or NAME=SELECTOR; repeatable", addRegion)
	f.repeated("value", "JavaScript whose value to report, as `NAME=EXPRESSION`; repeatable", addValue)
}

func addRegion(r request.Options, argument string) (request.Options, error) {
	name, text, _ := strings.Cut(argument, "=")
	region := api.Region{Selector: text}
	if text == "" || strings.Trim(text[:1], "0123456789-") == "" { // no selector begins like a number
		var box []float64
		if request.DecodeJSON([]byte("["+text+"]"), &box) != nil || len(box) != 4 {
			return nil, errors.New("write NAME=X,Y,WIDTH,HEIGHT or NAME=SELECTOR")
		}
		region = api.Region{X: box[0], Y: box[1], Width: box[2], Height: box[3]}
	}
	return r.Merged("regions", map[string]any{name: region}), nil
}

func addValue(r request.Options, argument string) (request.Options, error) {
	name, expression, ok := strings.Cut(argument, "=")
	if !ok {
		return nil, errors.New("write NAME=EXPRESSION")
	}
	return r.Merged("values", map[string]any{name: expression}), nil
}
