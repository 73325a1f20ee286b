// Package contrast checks text against the pixels behind it. It is not meant for users.
package contrast

import (
	"cmp"
	"context"
	"embed"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/states"
	"github.com/vernier/vernier/server/check/texts"
	"github.com/vernier/vernier/server/scene"
)

//go:embed proofs
var proofFiles embed.FS

// Check is the contrast check.
var Check = check.New(check.Definition[api.ContrastRequest]{
	Name:        "contrast",
	About:       "Every text stands out from the pixels behind it.",
	RuleVersion: 2,
	Rules:       rulesFor(api.LevelAA),
	View:        api.View{Width: 360, Height: 300, Scale: 2},
	Proofs:      proofFiles,
	Validate: func(request *api.ContrastRequest, limits api.ServiceLimits) error {
		return cmp.Or(
			scene.OneOf("level", request.Level, api.LevelAA, api.LevelAAA),
			validateThemes(request),
			states.Validate(request.Exploring, limits),
		)
	},
	RulesFor: func(request *api.ContrastRequest) []check.Rule { return rulesFor(request.Level) },
	Run:      run,
})

const (
	smallRule = "text"
	largeRule = "large-text"
)

func rulesFor(level string) []check.Rule {
	small, large := 4.5, 3.0
	if level == api.LevelAAA {
		small, large = 7, 4.5
	}
	return []check.Rule{
		{Name: smallRule, Unit: "ratio", Limit: check.AtLeast(small), About: "The contrast of the least legible character with the pixels around it."},
		{Name: largeRule, Unit: "ratio", Limit: check.AtLeast(large), About: "The same for text from 24 px, or from 18.66 px in bold."},
	}
}

func run(ctx context.Context, job scene.Job, request *api.ContrastRequest, sheet *check.Sheet) (err error) {
	watch, unexamined := texts.NewWatch(request.View, reader{sheet}.read), 0
	for _, theme := range themesOf(request) {
		var missed int
		missed, err = states.Visit(ctx, job, themed(request.Scene, theme), request.Exploring, func(frame *states.Frame) error {
			page, ok := frame.Scene.(scene.Page)
			if !ok {
				return api.Problemf(api.Unsupported,
					"the source is an image or a video, whose text cannot be told from its other pixels; check the page that it was made from")
			}
			if err := showBackground(ctx, page, theme); err != nil {
				return err
			}
			frame.Where.Stage = theme.Name
			return watch.Frame(ctx, page, frame, nil)
		})
		unexamined = max(unexamined, missed)
		if err != nil {
			break
		}
	}
	findings, unread := watch.Findings(job)
	judge(findings, unexamined+unread, sheet)
	return err
}

func judge(findings []texts.Finding, unexamined int, sheet *check.Sheet) {
	judged := map[string]bool{}
	for _, f := range findings {
		if f.Exempt {
			sheet.Rule(f.Rule).List(f.Item())
			continue
		}
		judged[f.Rule] = true
		sheet.Rule(f.Rule).Observe(check.Observation{
			Value: f.Value, Where: f.Where, Message: f.Message, Itemize: true, Box: f.Box, Evidence: f.Evidence(findings),
		})
	}
	// The size of what was left out is not known. It goes to a rule that has a verdict without it, if there is one.
	if judged[largeRule] && !judged[smallRule] {
		sheet.Rule(largeRule).LeaveOut(unexamined)
	} else {
		sheet.Rule(smallRule).LeaveOut(unexamined)
	}
}
