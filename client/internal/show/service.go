package show

import (
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/describe"
	"github.com/vernier/vernier/client/internal/flagset"
)

// PrintCheck prints what a check is for, and in detail also its rules and its own flags.
func (c *Console) PrintCheck(check api.CheckInfo, inDetail bool) {
	if c.JSON {
		c.Stdout.JSON(check)
		return
	}
	c.Stdout.Linef("%-10s %s", check.Name, check.About)
	if !inDetail {
		return
	}
	for _, rule := range check.Rules {
		limit := "as given"
		if rule.Limit != (api.Limit{}) {
			limit = describe.WithUnit(api.DescribeLimit(rule.Limit), rule.Unit)
		}
		c.Stdout.Linef("  %-16s %-20s %s", rule.Rule, limit, rule.About)
	}
	for _, option := range flagset.CheckOptions() {
		if slices.Contains(option.Checks, check.Name) {
			c.Stdout.Linef("  %-37s %s", describe.Join(" ", option.Flag(), option.Argument()), option.Doc)
		}
	}
}

// Diagnosis is one line of what doctor says.
type Diagnosis struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
}

// PrintDiagnosis prints one fact about the service, or the outcome of one exercise.
func (c *Console) PrintDiagnosis(d Diagnosis) {
	if c.JSON {
		c.Stdout.JSON(d)
		return
	}
	c.Stdout.Linef("%-4s  %-8s  %s", map[bool]string{true: "ok", false: "FAIL"}[d.OK], d.Name, d.Detail)
}
