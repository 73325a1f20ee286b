// Package contract checks that a scene is centred, in its size band and finished at rest. It is not meant for users.
package contract

import (
	"cmp"
	"context"
	"embed"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/figure"
	"github.com/vernier/vernier/server/check/states"
	"github.com/vernier/vernier/server/scene"
)

//go:embed proofs
var proofFiles embed.FS

// Check is the contract check.
var Check = check.New(check.Definition[api.ContractRequest]{
	Name:        "contract",
	About:       "The scene is centred, in its size band and finished at rest.",
	RuleVersion: 2,
	Misled:      check.IntoPassing,
	Rules:       rulesFor(""),
	Proofs:      proofFiles,
	View:        api.View{Width: 360, Height: 300},
	Validate: func(request *api.ContractRequest, limits api.ServiceLimits) error {
		return cmp.Or(
			scene.OneOf("class", request.Class, api.ClassWide, api.ClassExpands, api.ClassFullCanvas),
			states.Validate(request.Exploring, limits),
		)
	},
	RulesFor: func(request *api.ContractRequest) []check.Rule { return rulesFor(request.Class) },
	Run: func(ctx context.Context, job scene.Job, request *api.ContractRequest, sheet *check.Sheet) error {
		seen, err := gather(ctx, job, request)
		judge(seen, request.Judging, sheet)
		return err
	},
})

func rulesFor(class string) []check.Rule {
	height, width := check.Between(40, 70), check.AtMost(92)
	if class == api.ClassWide {
		height, width = check.AtMost(70), check.Between(80, 92)
	}
	rules := []check.Rule{
		{Name: "painted", Unit: "%", Limit: check.AtLeast(0.2), About: "How much of the canvas has ink at rest."},
		{Name: "height", Unit: "vmin", Limit: height, About: "The height of the box that holds the solid ink of every frame of every state."},
		{Name: "width", Unit: "vmin", Limit: width, About: "The width of that box."},
		{Name: "center-x", Unit: "vmin", Limit: check.AtMost(4), About: "How far that box sits left or right of the middle."},
		{Name: "center-y", Unit: "vmin", Limit: check.AtMost(4), About: "How far that box sits above or below the middle."},
		{Name: "edge", Unit: "px", Limit: check.AtLeast(1), About: "How near any ink, however faint, comes to an edge of the canvas."},
		{Name: "rest-height", Unit: "vmin", Limit: check.AtLeast(40), About: "The height of the solid ink at rest."},
		{Name: "rest-center", Unit: "vmin", Limit: check.AtMost(4), About: "How far the solid ink sits from the middle at rest, on the worse axis."},
		figure.CoverRule,
		{Name: "class", Unit: "count", Limit: check.AtLeast(1), About: "With class wide or expands: how many rules would fail without it."},
	}
	off := map[string][]string{
		"":                  {"cover", "class"},
		api.ClassWide:       {"rest-height", "cover"},
		api.ClassExpands:    {"rest-height", "cover"},
		api.ClassFullCanvas: {"height", "width", "center-x", "center-y", "edge", "rest-height", "rest-center", "class"},
	}
	why := "It does not apply to the class " + class + "."
	if class == "" {
		why = "It does not apply without a class."
	}
	for i, rule := range rules {
		if slices.Contains(off[class], rule.Name) {
			rules[i].Off = why
		}
	}
	return rules
}

func gather(ctx context.Context, job scene.Job, request *api.ContractRequest) (seen facts, err error) {
	look := func(frame *states.Frame) error {
		if frame.AtRest {
			motion, err := frame.Scene.Motion(ctx)
			if err != nil {
				return err
			}
			seen.movesAtRest = motion.Endless || motion.Undeclared || motion.SettleMS > request.RestMS
		}
		ink, err := frame.Ink(ctx)
		if err != nil {
			return err
		}
		drawn := figure.Of(ink, frame.Scene.Canvas().Scale, frame.Where)
		if request.Class == api.ClassFullCanvas && (frame.AtRest || drawn.Cover < 100) {
			if err := drawn.AddBackdrop(ctx, frame.Scene); err != nil {
				return err
			}
		}
		seen.add(drawn)
		return nil
	}
	seen.gaps, err = states.Walk(ctx, job, request.Scene, request.Exploring, states.Visitor{Look: look})
	seen.whole = err == nil
	return seen, err
}
