// Package layout checks that text and ink stay where they belong. It is not meant for users.
package layout

import (
	"cmp"
	"context"
	"embed"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/states"
	"github.com/vernier/vernier/server/check/texts"
	"github.com/vernier/vernier/server/internal/ignore"
	"github.com/vernier/vernier/server/scene"
)

//go:embed proofs
var proofFiles embed.FS

// Check is the layout check.
var Check = check.New(check.Definition[api.LayoutRequest]{
	Name:        "layout",
	About:       "Text and ink stay where they belong.",
	RuleVersion: 2,
	Misled:      check.IntoPassing,
	Rules:       rulesFor(&api.LayoutRequest{}),
	Proofs:      proofFiles,
	Validate: func(request *api.LayoutRequest, limits api.ServiceLimits) error {
		return cmp.Or(validateMargins(request), states.Validate(request.Exploring, limits))
	},
	RulesFor: rulesFor,
	Run:      run,
})

const (
	clippedRule = "clipped-text"
	overlapRule = "overlapping-text"
	coveredRule = "covered-text"
	sizeRule    = "text-size"
	safeRule    = "safe-area"
	blankRule   = "blank-frames"
)

func rulesFor(request *api.LayoutRequest) []check.Rule {
	safe := check.Rule{
		Name: safeRule, Unit: "%", Limit: check.AtLeast(request.MarginPercent),
		About: "With a margin: how near ink comes to an edge, as a share of the canvas's width or height.",
	}
	if request.MarginPercent == 0 && request.Margins == (api.Margins{}) {
		safe.Off = "It applies only where margin_percent or margins is given."
	}
	return []check.Rule{
		{Name: clippedRule, Unit: "count", Limit: check.AtMost(0), About: "Texts that are cut off, with no ellipsis and no way to scroll to the rest."},
		{Name: overlapRule, Unit: "count", Limit: check.AtMost(0), About: "Texts whose glyphs are drawn over another's."},
		{Name: coveredRule, Unit: "count", Limit: check.AtMost(0), About: "Texts that another box lies over, unless it is a dialog or a menu."},
		{Name: sizeRule, Unit: "px", Limit: check.AtLeast(9), About: "The smallest font size as drawn, transforms included."},
		safe,
		{Name: blankRule, Unit: "count", Limit: check.AtMost(0), About: "Frames with no ink."},
	}
}

func run(ctx context.Context, job scene.Job, request *api.LayoutRequest, sheet *check.Sheet) error {
	watch, inks := texts.NewWatch(request.View, Reader(sheet)), inkJudge{sheet: sheet, margins: marginsOf(request)}
	ignored := ignore.New(request.Ignoring)
	defer ignored.NoteUnmatched(job)
	watch.Ignore(ignored)
	if len(request.Steps) > 0 {
		watch.AfterSteps()
	}
	textRules := []string{clippedRule, overlapRule, coveredRule, sizeRule}
	aboutText := slices.ContainsFunc(textRules, func(rule string) bool { return sheet.Rule(rule).Wanted() })
	visitor := states.Visitor{Look: func(frame *states.Frame) error {
		ink, err := frame.Ink(ctx)
		if err != nil {
			return err
		}
		if err := inks.observe(ctx, frame, ink); err != nil || !aboutText {
			return err
		}
		page, ok := frame.Scene.(scene.Page)
		if !ok {
			job.Note("The source is an image or a video, so only its ink was examined, and no text.")
			return nil
		}
		return watch.Frame(ctx, page, frame, ink)
	}}
	if aboutText {
		visitor.Scroll = func(page scene.Page, state states.State) error { return watch.Scroll(ctx, page, state) }
	}
	gaps, err := states.Walk(ctx, job, request.Scene, request.Exploring, visitor)
	findings, unjudged := watch.End()
	Judge(findings, sheet)
	sheet.Rule(safeRule).Omit(gaps...)
	sheet.Rule(blankRule).Omit(gaps...)
	if len(findings) > 0 || len(unjudged.Gaps) > 0 {
		unjudged.Gaps = unjudged.Gaps.Plus(gaps...)
		for _, rule := range textRules {
			unjudged.Tell(sheet.Rule(rule))
		}
	}
	return err
}

var countMessages = map[string]string{
	clippedRule: "Texts that are cut off: " + check.Amount,
	overlapRule: "Texts that overlap another: " + check.Amount,
	coveredRule: "Texts that a box covers: " + check.Amount,
}

// Judge writes on a sheet what a watch has found.
func Judge(findings []texts.Finding, sheet *check.Sheet) {
	for _, f := range findings {
		if f.Rule == sizeRule {
			sheet.Rule(f.Rule).Observe(check.Observation{
				Value: f.Value, Where: f.Where, Message: f.Message, Itemize: true, Box: f.Box, Evidence: f.Evidence(findings), Ignored: f.Ignored,
			})
			continue
		}
		tally := check.Tally{Examined: 1, Message: countMessages[f.Rule], Evidence: f.Evidence(findings)}
		if f.Slack < 0 {
			item := f.Item()
			item.Measured = &f.Value
			tally.Items = []api.Item{item}
		}
		if f.Ignored {
			sheet.Rule(f.Rule).List(tally.Items...)
		} else {
			sheet.Rule(f.Rule).Count(tally)
		}
	}
}
