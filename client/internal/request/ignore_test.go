package request

import (
	"fmt"
	"strings"
	"testing"
)

func TestAPatternNeverGoesToACheckThatTakesSelectors(t *testing.T) {
	for list, want := range map[string]string{
		"smoke,contrast,layout": "map[contrast:map[ignore:[.ad]] layout:map[ignore:[]] smoke:map[ignore:[a/b]]]",
		"contrast,layout":       "map[contrast:map[ignore:[a/b .ad]] layout:map[ignore:[a/b]]]",
		"smoke":                 "map[smoke:map[ignore:[a/b contrast/.ad]]]",
	} {
		names, requests := strings.Split(list, ","), map[string]Options{}
		for _, name := range names {
			requests[name] = Options{"ignore": []any{"a/b", "contrast/.ad"}}
		}
		shareIgnored(requests, names)
		if got := fmt.Sprint(requests); got != want {
			t.Errorf("%s got %s, want %s", list, got, want)
		}
	}
}
