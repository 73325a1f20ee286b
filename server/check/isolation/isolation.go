// Package isolation checks that a page looks the same under the stylesheet of a host that embeds it. It is not meant for users.
package isolation

import (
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

// Check is the isolation check.
var Check = check.New(check.Definition[api.IsolationRequest]{
	Name:        "isolation",
	About:       "The page looks the same under a host's stylesheet.",
	RuleVersion: 2,
	Misled:      check.EitherWay,
	Rules:       rulesFor(&api.IsolationRequest{}),
	View:        api.View{Width: 400, Height: 400},
	Proofs:      proofFiles,
	Validate:    validate,
	RulesFor:    rulesFor,
	Run: func(ctx context.Context, job scene.Job, request *api.IsolationRequest, sheet *check.Sheet) error {
		c := comparer{job: job, subject: request.Scene, sheet: sheet}
		for _, style := range hostStylesOf(request) {
			if sheet.Rule(style.Name).Wanted() {
				c.hostStyles = append(c.hostStyles, style)
			}
		}
		gaps, err := states.Walk(ctx, job, c.under(""), request.Exploring, states.Visitor{
			Look: func(frame *states.Frame) error { return c.keep(ctx, frame) },
			Then: func(route states.Route) error { return c.compare(ctx, route) },
		})
		for _, style := range c.hostStyles {
			sheet.Rule(style.Name).Omit(gaps...)
		}
		return err
	},
})

const maxHosts = 32

var boxSizing = api.Host{Name: "box-sizing", CSS: "*,::before,::after{box-sizing:border-box}"}

func hostStylesOf(request *api.IsolationRequest) []api.Host {
	return append([]api.Host{boxSizing}, request.Hosts...)
}

func rulesFor(request *api.IsolationRequest) (rules []check.Rule) {
	for _, style := range hostStylesOf(request) {
		rules = append(rules, check.Rule{
			Name: style.Name, Unit: "%", Limit: check.AtMost(0.25), About: "Pixels that change by over 24 levels when the host's CSS comes ahead of the page's.",
		})
	}
	rules[0].About = "Pixels that change by over 24 levels when the host makes every box border-box."
	return rules
}

func validate(request *api.IsolationRequest, limits api.ServiceLimits) error {
	if len(request.Hosts) > maxHosts {
		return api.Problemf(api.Invalid, "hosts has %d entries; the limit is %d", len(request.Hosts), maxHosts)
	}
	for i, style := range request.Hosts {
		if style.Name == "" {
			return api.Problemf(api.Invalid, "hosts[%d] has no name; give it one, which its rule will have", i)
		}
		if !strings.Contains(style.CSS, "{") && !strings.Contains(style.CSS, "@import") {
			return api.Problemf(api.Invalid, "hosts[%d].css has no rule, so it could never fail; give the text of a stylesheet, such as p { margin: 0 }", i)
		}
	}
	return states.Validate(request.Exploring, limits)
}
