package all_test

import (
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/servertest"
)

// Each request would pass, but for a colour that follows real time too slightly for any rule to mind.
func TestChecksThatRealTimeWouldMislead(t *testing.T) {
	page := api.Scene{View: api.View{Width: 60, Height: 60}, Source: api.Source{HTML: `<div id=s style="height: 2px; width: 2px; background: red"></div>
		<script>` + servertest.RealTime(t) + `
			for (const ms of [0, 400, 1400]) ` +
		`setTimeout(() => s.style.background = "rgb(200 0 " + now * 10 + ")", ms)</script>`}}
	for name, request := range map[string]any{
		"expect":    api.ExpectRequest{Scene: page, Expect: []api.Expectation{{Name: "one", Value: "1", AtMS: 1500, Limit: api.Limit{Min: new(1.0)}}}},
		"isolation": api.IsolationRequest{Scene: page},
		"motion":    api.MotionRequest{Scene: page},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result, err := client.New(servertest.URL(t)).Check(t.Context(), name, request)
			if err != nil {
				t.Fatal(err)
			}
			if result.Verdict != api.NoVerdict || result.Reason.Code != api.Unsteady {
				t.Errorf("got %s, with the reason %+v", result.Verdict, result.Reason)
			}
		})
	}
}
