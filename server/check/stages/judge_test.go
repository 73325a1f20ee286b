package stages

import (
	"image"
	"image/color"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/checktest"
	"github.com/vernier/vernier/server/check/figure"
)

// paint is a box in px, with its alpha.
type paint struct {
	box   image.Rectangle
	alpha uint8
}

// square is solid and centred on a canvas of 100 px, where a pixel is a vmin.
func square(side int) paint { return paint{image.Rect(0, 0, 100, 100).Inset(50 - side/2), 255} }

func shotOf(stage string, paints ...paint) shot {
	layer := image.NewNRGBA(image.Rect(0, 0, 100, 100))
	for _, p := range paints {
		picture.Fill(layer, p.box, color.NRGBA{B: 200, A: p.alpha})
	}
	f := figure.Of(layer, 1, api.Where{Stage: stage})
	return shot{Figure: f, hair: hairBox(layer, f)}
}

func squares(stage string, sides ...int) stageLoad {
	shown := stageLoad{name: stage, isPage: true}
	for _, side := range sides {
		shown.shots = append(shown.shots, shotOf(stage, square(side)))
	}
	return shown
}

func TestJudge(t *testing.T) {
	const exactly = 1e-9
	passes, fails, is := checktest.Passes, checktest.Fails, checktest.Is
	one := func(stage string, paints ...paint) stageLoad {
		return stageLoad{name: stage, isPage: true, shots: []shot{shotOf(stage, paints...)}}
	}
	lost := stageLoad{name: "lost", missed: &api.Reason{Code: api.LoadFailed}}
	stem := image.Rect(50, 5, 51, 30)
	for name, c := range map[string]struct {
		seen    facts
		verdict api.Verdict
		wants   []checktest.Want
	}{
		"the worst stage and time": {
			facts{fresh: []stageLoad{squares("a", 40, 60), squares("b", 44, 60), squares("c", 40, 50)}},
			api.Fail, []checktest.Want{fails("height", 10, exactly).In("c"), passes("center-x", 0, exactly), is("resize", api.NotApplicable)},
		},
		"a lost stage hides no failure": {
			facts{fresh: []stageLoad{squares("a", 40), lost, squares("c", 50)}},
			api.Fail, []checktest.Want{fails("width", 10, exactly), is("center-y", api.NoVerdict), is("errors", api.NoVerdict)},
		},
		"a lost reference": {facts{fresh: []stageLoad{lost, squares("b", 40), squares("c", 50)}}, api.NoVerdict, nil},
		"gone from one stage": {
			facts{fresh: []stageLoad{squares("a", 40), one("b")}},
			api.Fail, []checktest.Want{fails("height", 40, exactly), is("center-x", api.NotApplicable)},
		},
		"a hairline that is solid on one stage only": {
			facts{fresh: []stageLoad{one("a", square(40), paint{stem, 70}), one("b", square(40), paint{stem, 255})}},
			api.Pass, []checktest.Want{passes("height", 0, exactly)},
		},
		"a glow excuses nothing": {
			facts{fresh: []stageLoad{one("a", paint{square(60).box, 70}, square(40)), one("b", square(60))}},
			api.Fail, []checktest.Want{fails("height", 20, exactly)},
		},
		"a loop that begins again on resize": {
			facts{fresh: []stageLoad{squares("a", 40, 60)}, resized: []stageLoad{squares("a", 60, 40)}},
			api.Pass, []checktest.Want{passes("resize", 0, exactly)},
		},
		"a stale size after resize": {
			facts{fresh: []stageLoad{squares("a", 40, 60)}, resized: []stageLoad{squares("a", 36, 54)}},
			api.Fail, []checktest.Want{fails("resize", 6, exactly)},
		},
	} {
		t.Run(name, func(t *testing.T) {
			sheet, err := check.NewSheet(rulesFor(""), api.Judging{Evidence: "all"})
			if err != nil {
				t.Fatal(err)
			}
			judge(c.seen, false, sheet)
			result, err := sheet.Result(nil)
			if err != nil {
				t.Fatal(err)
			}
			checktest.Expect(t, &result, c.verdict, c.wants...)
		})
	}
}

func TestHeadersStayWithTheirSource(t *testing.T) {
	request := api.StagesRequest{
		Scene:  api.Scene{Source: api.Source{URL: "https://a.example", Headers: map[string]string{"Key": "secret"}}, View: api.View{Scale: 2, Width: 9}},
		Stages: []api.Stage{{Source: api.Source{InitScript: "1"}}, {Source: api.Source{URL: "https://b.example"}, View: api.View{Width: 5}}},
	}
	stages := stagesOf(&request)
	if same := stages[0].scene.Source; same.URL != "https://a.example" || same.Headers["Key"] != "secret" || same.InitScript != "1" {
		t.Errorf("inherited %+v", same)
	}
	if other := stages[1].scene; other.Source.Headers != nil || other.View.Scale != 2 || other.View.Width != 5 {
		t.Errorf("replaced %+v", other)
	}
}
