package motion_test

import (
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check/checktest"
	"github.com/vernier/vernier/server/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

func run(t *testing.T, html string, skip ...string) *api.Result {
	t.Helper()
	var request api.MotionRequest
	request.Source.HTML, request.Skip, request.View = "<!doctype html>"+html, skip, api.View{Width: 200, Height: 100}
	result, err := client.New(servertest.URL(t)).Motion(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestOnlyAControlThatNeverDoesAnythingIsDead(t *testing.T) {
	result := run(t, `<button onclick="count.textContent = 1">Add</button><button onclick="count.textContent = 0">Reset</button>
		<a href="#count">Count</a> <a id=nowhere href="#">Nowhere</a> <b id=count>0</b>`, "flicker", "pop", "seam")
	checktest.Offenders(t, result, "dead-control", "#nowhere")
}

func TestAJumpIsMeasuredAndTimed(t *testing.T) {
	result := run(t, `<div id=box style="width: 20px; height: 20px; background: red"></div><script>setTimeout(() => box.style.width = "60px", 700)</script>`)
	const percent = 100 * 40 * 20 / (200 * 100)
	checktest.Expect(t, result, api.NoVerdict,
		checktest.Want{Rule: "pop", Verdict: api.NoVerdict, Measured: percent, Within: 0.1}, checktest.Is("flicker", api.Pass))
	if where := checktest.Reading(t, result, "pop").Where; where == nil || where.Selector != "#box" || *where.AtMS < 700 || *where.AtMS > 717 {
		t.Errorf("the pop is placed at %+v", where)
	}
}
