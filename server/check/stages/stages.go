// Package stages checks that a scene is the same in every place that shows it. It is not meant for users.
package stages

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"reflect"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/figure"
	"github.com/vernier/vernier/server/scene"
)

//go:embed proofs
var proofFiles embed.FS

// Check is the stages check.
var Check = check.New(check.Definition[api.StagesRequest]{
	Name:             "stages",
	About:            "The scene is the same in every place that shows it.",
	RuleVersion:      2,
	JudgesExceptions: true,
	Misled:           check.EitherWay,
	Rules:            rulesFor(""),
	Proofs:           proofFiles,
	Validate:         validate,
	RulesFor:         func(request *api.StagesRequest) []check.Rule { return rulesFor(request.Class) },
	OwnSources:       func(request *api.StagesRequest) bool { return len(request.Stages) > 0 },
	Run: func(ctx context.Context, job scene.Job, request *api.StagesRequest, sheet *check.Sheet) error {
		fullCanvas := request.Class == api.ClassFullCanvas
		g := gatherer{job: job, restMS: request.RestMS, guide: guideFor(sheet, fullCanvas), resize: sheet.Rule("resize").Wanted()}
		seen, err := g.gather(ctx, stagesOf(request))
		judge(seen, fullCanvas, sheet)
		return err
	},
})

func guideFor(sheet *check.Sheet, fullCanvas bool) guide {
	if fullCanvas {
		least, _ := figure.Bounds(sheet.Rule("cover").Limit())
		return guide{limit: least, fullCanvas: true}
	}
	_, tightest := figure.Bounds(sheet.Rule("resize").Limit())
	for _, m := range measurements {
		_, most := figure.Bounds(sheet.Rule(m.rule).Limit())
		tightest = min(tightest, most)
	}
	return guide{limit: tightest}
}

const maxStages = 64

var defaultStages = []api.Stage{
	{Name: "card", View: api.View{Width: 360, Height: 300}},
	{Name: "viewer", View: api.View{Width: 720, Height: 540}},
	{Name: "page", View: api.View{Width: 1280, Height: 800}},
	{Name: "editor", View: api.View{Width: 640, Height: 720}},
	{Name: "large", View: api.View{Width: 1600, Height: 1000}},
	{Name: "fullscreen", View: api.View{Width: 1920, Height: 1080}},
	{Name: "export", View: api.View{Width: 540, Height: 960}},
}

func rulesFor(class string) []check.Rule {
	cover, geometryOff := figure.CoverRule, ""
	if class == api.ClassFullCanvas {
		geometryOff = "It does not apply to the class full-canvas."
	} else {
		cover.Off = "It applies only to the class full-canvas."
	}
	near := check.AtMost(2)
	return []check.Rule{
		{Name: "height", Unit: "vmin", Limit: near, Off: geometryOff, About: "How far the drawing's height is from its height on the first stage."},
		{Name: "width", Unit: "vmin", Limit: near, Off: geometryOff, About: "The same for its width."},
		{Name: "center-x", Unit: "vmin", Limit: near, Off: geometryOff, About: "How far left or right of its place on the first stage it sits."},
		{Name: "center-y", Unit: "vmin", Limit: near, Off: geometryOff, About: "How far above or below its place on the first stage it sits."},
		cover,
		{Name: "resize", Unit: "vmin", Limit: near, About: "How far a page resized live from one stage to the next settles from a fresh load there."},
		{Name: "errors", Unit: "count", Limit: check.AtMost(0), About: "Different uncaught errors, over all stages."},
	}
}

func validate(request *api.StagesRequest, limits api.ServiceLimits) error {
	if count := len(request.Stages); count > maxStages || (count == 1 && request.Class != api.ClassFullCanvas) {
		return api.Problemf(api.Invalid, "stages lists %d; give from 2 to %d, since the first is only the reference", count, maxStages)
	}
	named := map[string]bool{"": true}
	for i, s := range stagesOf(request) {
		if named[s.name] {
			return api.Problemf(api.Invalid, "stages[%d].name is %q; give each stage a name of its own", i, s.name)
		}
		named[s.name] = true
		if err := scene.Validate(fmt.Sprintf("stages[%d].", i), s.scene, limits); err != nil {
			return err
		}
	}
	return cmp.Or(
		scene.OneOf("class", request.Class, api.ClassWide, api.ClassExpands, api.ClassFullCanvas),
		scene.ValidateTime("rest_ms", request.RestMS),
	)
}

// stage is a place that shows the scene, with all that it inherits filled in.
type stage struct {
	name  string
	scene api.Scene
}

func stagesOf(request *api.StagesRequest) (stages []stage) {
	listed := request.Stages
	if len(listed) == 0 {
		listed = defaultStages
	}
	for _, s := range listed {
		subject := request.Scene
		subject.View = scene.Inherit(s.View, request.View)
		if s.Steps != nil {
			subject.Steps = s.Steps
		}
		subject.Source = sourceOf(s.Source, request.Source)
		stages = append(stages, stage{s.Name, subject})
	}
	return stages
}

// sourceOf lets a source that names a place replace the request's whole, so that no header goes to another site.
func sourceOf(own, base api.Source) api.Source {
	if own.HTML != "" || own.URL != "" || own.File != "" {
		return own
	}
	base.InitScript, base.StorageState = cmp.Or(own.InitScript, base.InitScript), cmp.Or(own.StorageState, base.StorageState)
	base.Path, base.SPA, base.IgnoreHTTPSErrors = cmp.Or(own.Path, base.Path), own.SPA || base.SPA, own.IgnoreHTTPSErrors || base.IgnoreHTTPSErrors
	if own.Headers != nil {
		base.Headers = own.Headers
	}
	return base
}

func (s stage) size() api.Size {
	view := scene.Inherit(s.scene.View, scene.PageDefaults)
	return api.Size{Width: view.Width, Height: view.Height}
}

// resizesTo says whether resizing alone turns one stage into the other.
func (s stage) resizesTo(other stage) bool {
	resized := s.scene
	resized.View.Width, resized.View.Height = other.scene.View.Width, other.scene.View.Height
	return s.size() != other.size() && reflect.DeepEqual(resized, other.scene)
}
