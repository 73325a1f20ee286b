package api_test

import (
	"testing"

	"github.com/vernier/vernier/client/api"
)

func TestDescribeLimit(t *testing.T) {
	for want, limit := range map[string]api.Limit{
		"":          {},
		"≥ -60":     {Min: new(-60.0)},
		"≤ 0.00001": {Max: new(0.00001)},
		"0":         {Min: new(0.0), Max: new(0.0)},
		"40 to 70":  {Min: new(40.0), Max: new(70.0)},
	} {
		if got := api.DescribeLimit(limit); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
