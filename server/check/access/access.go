// Package access checks that a page holds still when asked to, and that its controls can be named, reached and clicked.
// It is not meant for users.
package access

import (
	"context"
	"embed"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/states"
	"github.com/vernier/vernier/server/internal/ignore"
	"github.com/vernier/vernier/server/scene"
)

//go:embed proofs
var proofFiles embed.FS

// The rules that count controls.
const (
	names    = "names"
	keyboard = "keyboard"
	focus    = "focus"
	pointer  = "pointer"
)

var counts = []string{names, keyboard, focus, pointer}

// Check is the access check.
var Check = check.New(check.Definition[api.AccessRequest]{
	Name:        "access",
	About:       "The page honours reduced motion, and its controls can be named, reached by keyboard and clicked.",
	RuleVersion: 2,
	Misled:      check.IntoPassing,
	Proofs:      proofFiles,
	Rules: []check.Rule{
		{Name: "pause", Unit: "pixels", Limit: check.AtMost(8), About: "How many pixels change over 4 s with reduced motion."},
		{Name: names, Unit: "count", Limit: check.AtMost(0), About: "Controls without a name in the accessibility tree."},
		{Name: keyboard, Unit: "count", Limit: check.AtMost(0),
			About: "Controls that Tab never reaches or never leaves. One stop serves a radio group, or a group that arrow keys move through."},
		{Name: focus, Unit: "count", Limit: check.AtMost(0), About: "Controls whose focus does not show."},
		{Name: pointer, Unit: "count", Limit: check.AtMost(0), About: "Controls that a click on their drawn middle misses."},
	},
	View:          api.View{Width: 360, Height: 300},
	WholePageView: &api.View{Device: api.DeviceDesktop},
	Validate: func(request *api.AccessRequest, limits api.ServiceLimits) error {
		return states.Validate(request.Exploring, limits)
	},
	Run: run,
})

func run(ctx context.Context, job scene.Job, request *api.AccessRequest, sheet *check.Sheet) error {
	ignored := ignore.New(request.Ignoring)
	defer ignored.NoteUnmatched(job)
	if gauge := sheet.Rule("pause"); gauge.Wanted() {
		if err := watchPaused(ctx, job, request, ignored, gauge); err != nil {
			return err
		}
	}
	wanted := func(rule string) bool { return sheet.Rule(rule).Wanted() }
	if !slices.ContainsFunc(counts, wanted) {
		return nil
	}
	g := gatherer{job: job, request: request, wanted: wanted, ignored: ignored, seen: map[string]bool{}}
	err := g.everyState(ctx)
	judge(g.controls, g.gaps, sheet)
	return err
}

// Names judges that rule alone, on a page as it stands. It presses no key, and may scroll.
func Names(ctx context.Context, job scene.Job, page scene.Holder, sheet *check.Sheet) error {
	g := gatherer{
		job: job, request: &api.AccessRequest{}, wanted: func(rule string) bool { return rule == names }, ignored: ignore.New(api.Ignoring{}),
		seen: map[string]bool{}, pictured: map[string]int{names: mostPanels},
	}
	a := audit{gatherer: &g, page: page, state: states.State{Name: states.Rest}}
	err := a.list(ctx)
	if err == nil {
		err = a.judgeNames(ctx)
	}
	for _, c := range a.listed {
		g.controls = append(g.controls, c.control)
	}
	judge(g.controls, g.gaps, sheet)
	return err
}
