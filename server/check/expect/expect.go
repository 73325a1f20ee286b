// Package expect holds a scene to measurements that the user names. It is not meant for users.
package expect

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/scene"
)

//go:embed proofs
var proofFiles embed.FS

// Check is the expect check. Its listed rules are the kinds of expectation; a request's rules are its own.
var Check = check.New(check.Definition[api.ExpectRequest]{
	Name:        "expect",
	About:       "Measurements that you name are within your bounds.",
	RuleVersion: 3,
	Misled:      check.EitherWay,
	Rules: []check.Rule{
		{Name: "region", About: "A property of an area's colour."},
		{Name: "ink", About: "An edge, a side or the amount of what is painted."},
		{Name: "value", About: "The number, or the truth, that a JavaScript expression gives."},
		{Name: "baseline", Unit: "%", About: "Pixels that differ from an uploaded picture."},
		{Name: "download", About: "A property of the file that the steps made the page save."},
		{Name: "refresh_hz", Unit: "%", About: "Pixels that differ from the same moment at another display rate."},
	},
	Proofs:   proofFiles,
	Validate: validate,
	RulesFor: func(request *api.ExpectRequest) (rules []check.Rule) {
		for _, e := range request.Expect {
			if isCondition(e, request.Limits) {
				e.Min = new(1.0)
			}
			rules = append(rules, check.Rule{Name: e.Name, Limit: e.Limit, Unit: unitOf(e)})
		}
		return rules
	},
	Run: func(ctx context.Context, job scene.Job, request *api.ExpectRequest, sheet *check.Sheet) error {
		return (&gatherer{job: job, subject: request.Scene, sheet: sheet, limits: request.Limits}).gather(ctx, request.Expect)
	},
})

const (
	maxExpectations = 1000
	// maxComparisons bounds the pictures that are held at full size until the scene is loaded again.
	maxComparisons   = 32
	defaultThreshold = 24 // levels
)

func compares(e api.Expectation) bool { return e.Baseline != "" || e.RefreshHz != 0 }

// isCondition is true of an expression with no bounds, which must be true.
func isCondition(e api.Expectation, limits map[string]api.Limit) bool {
	return e.Value != "" && e.Limit == api.Limit{} && limits[e.Name] == api.Limit{}
}

func unitOf(e api.Expectation) string {
	switch {
	case compares(e):
		return "%"
	case e.Ink != "":
		return inkProperties[e.Ink].unit
	case e.Download:
		return fileProperties[fileProperty(e)].unit
	}
	return colorProperties[e.Property].unit
}

func invalid(format string, args ...any) error { return api.Problemf(api.Invalid, format, args...) }

func validate(request *api.ExpectRequest, limits api.ServiceLimits) error {
	if count := len(request.Expect); count == 0 || count > maxExpectations {
		return invalid(`expect lists %d; give from 1 to %d, such as {"name": "score", "value": "game.score", "min": 1}`, count, maxExpectations)
	}
	comparisons := 0
	for i, e := range request.Expect {
		field := fmt.Sprintf("expect[%d]", i)
		if compares(e) {
			comparisons++
		}
		if err := cmp.Or(validateKind(field, e), scene.ValidateTime(field+".at_ms", e.AtMS)); err != nil {
			return err
		}
		if err := scene.Validate("", api.Scene{View: api.View{RefreshHz: e.RefreshHz}}, limits); err != nil {
			return invalid("%s", strings.Replace(err.Error(), "view.", field+".", 1))
		}
	}
	if comparisons > maxComparisons {
		return invalid("expect has %d entries with baseline or refresh_hz; the limit is %d, so split the request", comparisons, maxComparisons)
	}
	return nil
}

func validateKind(field string, e api.Expectation) error {
	isRegion := (e.Region != nil && e.Ink == "") || (e.Property != "" && !e.Download)
	kinds := slices.DeleteFunc([]bool{isRegion, e.Ink != "", e.Value != "", e.Baseline != "", e.Download, e.RefreshHz != 0},
		func(given bool) bool { return !given })
	switch {
	case strings.TrimSpace(e.Name) == "":
		return invalid("%s has no name; give it one, which its reading will have", field)
	case len(kinds) != 1:
		return invalid("%s must have exactly one of: region with property, ink, value, baseline, download with property, and refresh_hz", field)
	case e.Min != nil && e.Max != nil && *e.Min > *e.Max:
		return invalid("%s has a min of %g, over its max of %g", field, *e.Min, *e.Max)
	case e.Over != "" && (e.Over != "loop" || compares(e) || e.Download):
		return invalid(`%s.over can only be "loop", and goes only with region, ink or value`, field)
	case e.Threshold != nil && !compares(e):
		return invalid("%s.threshold goes only with baseline or refresh_hz; the bounds are min and max", field)
	case e.Threshold != nil:
		return scene.Between(field+".threshold", float64(*e.Threshold), 0, 254)
	case e.Download:
		return knownProperty(field+".property", fileProperty(e), fileProperties)
	case e.Ink != "" && e.Region != nil:
		return cmp.Or(scene.ValidateRegion(field+".region", *e.Region), knownProperty(field+".ink", e.Ink, inkProperties))
	case e.Ink != "":
		return knownProperty(field+".ink", e.Ink, inkProperties)
	case e.Region != nil:
		return cmp.Or(scene.ValidateRegion(field+".region", *e.Region), knownProperty(field+".property", e.Property, colorProperties))
	case isRegion:
		return knownProperty(field+".property", e.Property, colorProperties)
	}
	return nil
}

func knownProperty[T any](field, name string, known map[string]property[T]) error {
	if _, found := known[name]; !found {
		return invalid("%s is %.60q; give one of %s", field, name, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
	}
	return nil
}
