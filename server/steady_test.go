package server_test

import (
	"strings"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/servertest"
)

func TestRealTimeVoidsAVerdictOnlyWhereItShows(t *testing.T) {
	realTime := servertest.RealTime(t)
	page := func(sizeVmin, use string) api.Scene {
		return api.Scene{Source: api.Source{HTML: `<div id="s" style="position: fixed; inset: 0; margin: auto; background: red; width: 50vmin; height: ` +
			sizeVmin + `vmin"></div>
			<script>` + realTime + `
			for (const ms of [0, 400, 1400]) setTimeout(() => { ` + use + ` }, ms)</script>`}}
	}
	const shows = `s.style.background = "hsl(" + now * 100 + " 100 50)"`
	twoStages := []api.Stage{{Name: "a", View: api.View{Width: 200, Height: 200}}, {Name: "b", View: api.View{Width: 300, Height: 300}}}
	for name, c := range map[string]struct {
		check   string
		request any
		want    api.Verdict
	}{
		"unseen":            {"contract", api.ContractRequest{Scene: page("50", "")}, api.Pass},
		"seen":              {"contract", api.ContractRequest{Scene: page("50", shows)}, api.NoVerdict},
		"seen and at fault": {"contract", api.ContractRequest{Scene: page("90", shows)}, api.Fail},
		"compared":          {"stages", api.StagesRequest{Scene: page("50", shows+`; s.style.width = "100px"`), Stages: twoStages}, api.NoVerdict},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result, err := client.New(servertest.URL(t)).Check(t.Context(), c.check, c.request)
			if err != nil {
				t.Fatal(err)
			}
			said := strings.Join(result.Notes, " ")
			if c.want != api.Pass && result.Reason != nil && result.Reason.Code == api.Unsteady {
				said = result.Reason.Message
			}
			if result.Verdict != c.want || !strings.Contains(said, "EventSource") {
				t.Errorf("got %s, reason %+v and notes %q; want %s, and the EventSource named", result.Verdict, result.Reason, result.Notes, c.want)
			}
		})
	}
}
