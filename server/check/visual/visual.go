// Package visual checks a page against its baselines, and says what changed. It is not meant for users.
package visual

import (
	"cmp"
	"context"
	"embed"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/states"
	"github.com/vernier/vernier/server/scene"
)

//go:embed proofs
var proofFiles embed.FS

// Check is the visual check.
var Check = check.New(check.Definition[api.VisualRequest]{
	Name:        "visual",
	About:       "The page looks as it does in its baselines.",
	RuleVersion: 1,
	Misled:      check.EitherWay,
	Rules:       rulesFor(false),
	Proofs:      proofFiles,
	Validate:    validate,
	RulesFor:    func(request *api.VisualRequest) []check.Rule { return rulesFor(request.Motion) },
	Run:         run,
})

const (
	pixelsRule = "pixels"
	motionRule = "motion"
	maxStates  = 32
)

func rulesFor(motion bool) []check.Rule {
	moving := check.Rule{Name: motionRule, Unit: "count", Limit: check.AtMost(0), About: "With motion: the same, over moments of the page's animations."}
	if !motion {
		moving.Off = "It applies only where motion is set."
	}
	return []check.Rule{
		{Name: pixelsRule, Unit: "count", Limit: check.AtMost(0), About: "Pixels of a screenshot that differ from its baseline."},
		moving,
	}
}

func validate(request *api.VisualRequest, limits api.ServiceLimits) error {
	if request.Baseline != "" && !strings.HasSuffix(request.Baseline, ".png") {
		return api.Problemf(api.Invalid, "baseline is %.80q; give the path of an uploaded file that ends in .png", request.Baseline)
	}
	if len(request.States) > maxStates {
		return api.Problemf(api.Invalid, "states has %d entries; the limit is %d", len(request.States), maxStates)
	}
	files := map[string]string{}
	for _, state := range request.States {
		file := request.BaselineOf(state.Name, false)
		if other, taken := files[file]; taken && other != state.Name {
			return api.Problemf(api.Invalid, "the states %q and %q would share the baseline %s; rename one", other, state.Name, file)
		}
		files[file] = state.Name
	}
	return cmp.Or(
		scene.Between("threshold", float64(request.Threshold), 0, 254),
		scene.ValidateTime("at_ms", *cmp.Or(request.AtMS, new(0.0))),
		states.Validate(api.Exploring{States: request.States}, limits),
	)
}

func run(ctx context.Context, job scene.Job, request *api.VisualRequest, sheet *check.Sheet) error {
	p := photographer{job: job, request: request}
	all := append([]api.State{{}}, request.States...)
	var unreached error
	for i, state := range all {
		job.Progress(i, len(all))
		for _, rule := range []string{pixelsRule, motionRule} {
			if !sheet.Rule(rule).Wanted() {
				continue
			}
			seen, err := p.compare(ctx, state, rule == motionRule, sheet.Rule(rule).Limit())
			switch {
			case err == nil:
				judge(seen, request.Evidence != "none", sheet, sheet.Rule(rule))
			case states.IsMissed(err):
				unreached = cmp.Or[error](unreached, api.Problemf(api.StepFailed, "state %q: %v", state.Name, err))
			default:
				return err
			}
		}
	}
	return unreached
}
