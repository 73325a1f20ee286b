package describe

import (
	"strings"
	"testing"

	"github.com/vernier/vernier/client/api"
)

func TestAFindingIsSaidOnce(t *testing.T) {
	failing := func(unit string, measured, most float64, message string, items ...api.Item) api.Reading {
		return api.Reading{Verdict: api.Fail, Unit: unit, Measured: &measured, Limit: api.Limit{Max: &most}, Message: message, Items: items}
	}
	gone, lost := api.Item{Message: "a.png: status 404", Where: &api.Where{Selector: "img"}}, api.Item{Message: "b.png: status 404"}
	for want, reading := range map[string]api.Reading{
		"It sits 8 vmin low; the limit is 4.": failing("vmin", 8, 4, "It sits 8 vmin low; the limit is 4."),
		"It is too low. (8 vmin, limit ≤ 4)":  failing("vmin", 8, 4, "It is too low."),
		"a.png: status 404 (in img)":          failing("count", 1, 0, "Failed requests: 1, the first being “a.png: status 404”; the limit is 0.", gone),
		"a.png: status 404. Start it. (in img; 1 of 2, limit ≤ 1)|b.png: status 404|c.png (ignored)": failing(
			"count", 2, 1, "Failed requests: 2; the limit is 1. Start it.", api.Item{Message: "c.png", Ignored: true}, gone, lost),
		"9 px off; the limit is 2.5. (1 of 2)|3 px off; the limit is 2.5.": failing(
			"px", 9, 2.5, "9 px off; the limit is 2.5.", api.Item{Message: "3 px off; the limit is 2.5."}, api.Item{Message: "9 px off; the limit is 2.5."}),
	} {
		line, rest := Finding(reading)
		lines := []string{line}
		for _, item := range rest {
			lines = append(lines, Item(item))
		}
		if got := strings.Join(lines, "|"); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
