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
	"github.com/vernier/vernier/server/internal/ignore"
	"github.com/vernier/vernier/server/scene"
)

//go:embed proofs
var proofFiles embed.FS

// Check is the contrast check.
var Check = check.New(check.Definition[api.ContrastRequest]{
	Name:          "contrast",
	About:         "Every text stands out from the pixels behind it.",
	RuleVersion:   3,
	Rules:         rulesFor(api.LevelAA),
	View:          api.View{Width: 360, Height: 300, Scale: 2},
	WholePageView: &api.View{Device: api.DeviceDesktop},
	Proofs:        proofFiles,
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
	g := gatherer{job: job, request: request, reader: newReader(sheet)}
	g.watch = texts.NewWatch(request.View, g.read)
	g.watch.SparePictures(request.Evidence == "all")
	ignored := ignore.New(request.Ignoring)
	defer ignored.NoteUnmatched(job)
	g.watch.Ignore(ignored)
	themeless := false
	for _, theme := range themesOf(request) {
		err = g.walk(ctx, theme)
		// No other theme can reach a page that paints its own background and never asks for the scheme.
		themeless = err == nil && g.theme.own && !g.answersScheme
		if err != nil || themeless {
			break
		}
	}
	findings, unjudged := g.watch.End()
	if themeless {
		for i := range findings {
			findings[i].Where.Stage = ""
		}
	}
	unjudged.Gaps = unjudged.Gaps.Plus(g.gaps...)
	Judge(findings, unjudged, sheet)
	return err
}

// gatherer shows a watch the page in each theme.
type gatherer struct {
	reader
	job           scene.Job
	request       *api.ContrastRequest
	watch         *texts.Watch
	gaps          check.Gaps
	answersScheme bool
}

func (g *gatherer) walk(ctx context.Context, theme api.Theme) (err error) {
	if g.theme, err = themeFor(ctx, g.job, g.request, theme); err != nil {
		return err
	}
	g.answersScheme = g.answersScheme || !g.theme.own
	gaps, err := states.Walk(ctx, g.job, themed(g.request.Scene, g.theme), g.request.Exploring, states.Visitor{
		Look: func(frame *states.Frame) error {
			page, ok := frame.Scene.(scene.Page)
			if !ok {
				return errNoPage
			}
			if err := showBackground(ctx, page, g.theme); err != nil {
				return err
			}
			frame.Where.Stage = theme.Name
			return g.watch.Frame(ctx, page, frame, nil)
		},
		Scroll: func(page scene.Page, state states.State) error {
			if err := g.watch.Scroll(ctx, page, state); err != nil {
				return err
			}
			return g.noteScheme(ctx, page)
		},
		Glance: func(page scene.Page, state states.State, last bool) (bool, error) {
			if err := showBackground(ctx, page, g.theme); err != nil {
				return false, err
			}
			enough, err := g.watch.Glance(ctx, page, state, last)
			if err == nil && last && !state.Hovers() {
				err = g.noteScheme(ctx, page)
			}
			return enough, err
		},
	})
	g.gaps = g.gaps.Widest(gaps...)
	return err
}

// noteScheme is asked in each state, which may bring more styles.
func (g *gatherer) noteScheme(ctx context.Context, page scene.Page) (err error) {
	if !g.answersScheme {
		g.answersScheme, err = page.MayAnswerScheme(ctx)
	}
	return err
}

var errNoPage = api.Problemf(api.Unsupported,
	"the source is an image or a video, whose text cannot be told from its other pixels; check the page that it was made from")

// Judge writes on a sheet what a watch has found.
func Judge(findings []texts.Finding, unjudged texts.Unjudged, sheet *check.Sheet) {
	judged := map[string]bool{}
	for _, f := range findings {
		if f.Exempt {
			sheet.Rule(f.Rule).List(f.Item())
			continue
		}
		judged[f.Rule] = judged[f.Rule] || !f.Ignored
		sheet.Rule(f.Rule).Observe(check.Observation{
			Value: f.Value, Where: f.Where, Message: f.Message, Itemize: true, Box: f.Box, Evidence: f.Evidence(findings), Ignored: f.Ignored,
		})
	}
	// The size of what was left out is not known. It goes to a rule that has a verdict without it, if there is one.
	if (judged[largeRule] && !judged[smallRule]) || !sheet.Rule(smallRule).Wanted() {
		unjudged.Tell(sheet.Rule(largeRule))
	} else {
		unjudged.Tell(sheet.Rule(smallRule))
	}
}
