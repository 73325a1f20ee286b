package expect_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check/checktest"
	"github.com/vernier/vernier/server/servertest"
)

// swing is 20 by 40 px at 10,30, and goes 120 px to the right and back. It is away at its start if it also blinks.
const swing = `<style>@keyframes a { 37% { translate: 120px } } @keyframes blink { 0%, 5% { visibility: hidden } 6% { visibility: visible } }</style>
	<div id=s style="position: fixed; left: 10px; top: 30px; width: 20px; height: 40px; background: #000; animation: a 2s linear infinite"></div>`

func expecting(t *testing.T, html, list string) *api.Result {
	request := api.ExpectRequest{Scene: api.Scene{Source: api.Source{HTML: html}, View: api.View{Width: 200, Height: 100, Scale: 2}}}
	if err := json.Unmarshal([]byte(list), &request.Expect); err != nil {
		t.Fatal(err)
	}
	result, err := client.New(servertest.URL(t)).Expect(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestInkAtAMomentAndOverTheLoop(t *testing.T) {
	result := expecting(t, swing, `[{"name": "l", "ink": "left", "min": 0}, {"name": "t", "ink": "top", "min": 0}, {"name": "r", "ink": "right", "max": 100},
		{"name": "b", "ink": "bottom", "min": 0}, {"name": "w", "ink": "width", "min": 0}, {"name": "h", "ink": "height", "min": 0},
		{"name": "p", "ink": "painted_percent", "min": 0}, {"name": "part", "ink": "left", "region": {"x": 20, "width": 50, "height": 50}, "min": 0},
		{"name": "loop", "ink": "right", "over": "loop", "max": 100, "message": "Keep clear of the menu."},
		{"name": "menu", "ink": "painted_percent", "region": {"x": 140, "width": 60, "height": 100}, "over": "loop", "max": 0},
		{"name": "x", "value": "s.getBoundingClientRect().x", "over": "loop", "max": 130},
		{"name": "always", "value": "s.getBoundingClientRect().x < 125", "over": "loop"}, {"name": "now", "value": "s.getBoundingClientRect().x < 125"},
		{"name": "never", "value": "1 > 2", "max": 0}]`)
	passes, fails := checktest.Passes, checktest.Fails
	checktest.ExpectReadings(t, result, passes("l", 10, 0), passes("t", 30, 0), passes("r", 30, 0), passes("b", 70, 0), passes("w", 20, 0), passes("h", 40, 0),
		passes("p", 4, 0), passes("part", 20, 0), fails("loop", 150, 0), fails("menu", 6.67, 0.01), passes("x", 130, 0), fails("always", 0, 0), passes("now", 1, 0),
		passes("never", 0, 0))
	if loop := checktest.Reading(t, result, "loop"); *loop.Where.AtMS != 740 || !strings.HasSuffix(loop.Message, "the limit is 100. Keep clear of the menu.") {
		t.Errorf("at %g ms: %s", *loop.Where.AtMS, loop.Message)
	}
}

func TestInkThatIsAwayHasNoEdges(t *testing.T) {
	const edges = `[{"name": "now", "ink": "top", "min": 0}, {"name": "loop", "ink": "top", "over": "loop", "min": 0}]`
	blinking := strings.Replace(swing, "a 2s linear", "blink 2s", 1)
	checktest.ExpectReadings(t, expecting(t, blinking, edges), checktest.Is("now", api.NoVerdict), checktest.Passes("loop", 30, 0))
	checktest.ExpectReadings(t, expecting(t, "<p>", edges), checktest.Is("loop", api.NoVerdict))
}
