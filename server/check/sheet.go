package check

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/scene"
)

// Sheet holds a gauge for each rule of one request. It is not for concurrent use.
type Sheet struct {
	gauges      []*Gauge
	evidence    string
	screenshots []api.Screenshot
}

// NewSheet applies a request's limits and skips to rules. A check gets its sheet made; a judge's test makes one.
func NewSheet(rules []Rule, judging api.Judging) (*Sheet, error) {
	if err := scene.OneOf("evidence", judging.Evidence, "failures", "all", "none"); err != nil {
		return nil, err
	}
	var names []string
	for _, rule := range rules {
		if slices.Contains(names, rule.Name) {
			return nil, api.Problemf(api.Invalid, "two rules are named %q; give each a name of its own", rule.Name)
		}
		names = append(names, rule.Name)
	}
	if err := cmp.Or(known("limits", slices.Sorted(maps.Keys(judging.Limits)), names), known("skip", judging.Skip, names)); err != nil {
		return nil, err
	}
	sheet, judged := &Sheet{evidence: judging.Evidence}, false
	for _, rule := range rules {
		own := judging.Limits[rule.Name]
		rule.Limit = api.Limit{Min: cmp.Or(own.Min, rule.Limit.Min), Max: cmp.Or(own.Max, rule.Limit.Max)}
		if err := validateLimit(rule); err != nil {
			return nil, err
		}
		gauge := &Gauge{rule: rule, skipped: slices.Contains(judging.Skip, rule.Name)}
		sheet.gauges = append(sheet.gauges, gauge)
		judged = judged || gauge.Wanted()
	}
	if !judged && len(judging.Skip) > 0 {
		return nil, api.Problemf(api.Invalid, "skip lists every rule that applies, so nothing would be judged; keep at least one")
	}
	return sheet, nil
}

func known(field string, given, names []string) error {
	for _, name := range given {
		if !slices.Contains(names, name) {
			return api.Problemf(api.Invalid, "%s names the unknown rule %q; the rules are %s", field, name, strings.Join(names, ", "))
		}
	}
	return nil
}

func validateLimit(rule Rule) error {
	switch low, high := rule.Limit.Min, rule.Limit.Max; {
	case low == nil && high == nil && rule.Off == "":
		return api.Problemf(api.Invalid, "the rule %q has no bounds, so it could never fail; give it a min or a max", rule.Name)
	case low != nil && high != nil && *low > *high:
		return api.Problemf(api.Invalid, "limits: %q has a min of %s, over its max of %s; give both bounds, with min no more than max",
			rule.Name, number(*low), number(*high))
	}
	return nil
}

// Rule gives the gauge of a rule. It panics for a name that the check did not declare.
func (s *Sheet) Rule(name string) *Gauge {
	for _, gauge := range s.gauges {
		if gauge.rule.Name == name {
			return gauge
		}
	}
	panic(fmt.Sprintf("check: no rule is named %q", name))
}

// Undecided leaves every rule that is not Done without a verdict, unless it fails.
func (s *Sheet) Undecided(reason api.Reason) {
	for _, gauge := range s.gauges {
		if !gauge.done {
			gauge.Undecided(reason, nil)
		}
	}
}

// Attach adds a screenshot to the result.
func (s *Sheet) Attach(screenshot api.Screenshot) { s.screenshots = append(s.screenshots, screenshot) }

// Failed names the rules that fail so far.
func (s *Sheet) Failed() (names []string) {
	for _, gauge := range s.gauges {
		if reading, _ := gauge.read(nil); reading.Verdict == api.Fail {
			names = append(names, reading.Rule)
		}
	}
	return names
}

func (s *Sheet) wipe() {
	s.screenshots = nil
	for _, gauge := range s.gauges {
		*gauge = Gauge{rule: gauge.rule, skipped: gauge.skipped}
	}
}

// ReasonOf gives the reason for having no verdict that an error stands for, if it stands for one.
func ReasonOf(err error) (api.Reason, bool) {
	if problem, ok := errors.AsType[*api.Problem](err); ok {
		switch problem.Code {
		case api.Timeout, api.PageCrashed, api.BrowserCrashed, api.LoadFailed, api.Blocked, api.StepFailed,
			api.Unsteady, api.NeedsReview, api.Unsupported:
			return api.Reason{Code: problem.Code, Message: problem.Detail}, true
		}
	}
	return api.Reason{}, false
}

// Result reads the gauges, as Run.Result describes.
func (s *Sheet) Result(failure error) (api.Result, error) {
	var cutShort *api.Reason
	if failure != nil {
		reason, ok := ReasonOf(failure)
		if !ok {
			return api.Result{}, failure
		}
		cutShort = &reason
	}
	result := api.Result{
		Verdict: api.NotApplicable, Reason: cutShort, Screenshots: s.screenshots,
		Readings: []api.Reading{}, Loaded: []api.Loaded{}, Notes: []string{}, Evidence: []api.Evidence{},
	}
	for _, gauge := range s.gauges {
		reading, draw := gauge.read(cutShort)
		result.Readings = append(result.Readings, reading)
		result.Reason = cmp.Or(result.Reason, reading.Reason)
		if slices.Index(gravity, reading.Verdict) > slices.Index(gravity, result.Verdict) {
			result.Verdict = reading.Verdict
		}
		if draw == nil || s.evidence == "none" || (reading.Verdict == api.Pass && s.evidence != "all") {
			continue
		}
		if drawn := draw(); drawn != nil && !drawn.Rect.Empty() {
			result.Evidence = append(result.Evidence, api.Evidence{
				Name: evidenceName(reading.Rule, result.Evidence), MediaType: "image/png",
				Data: picture.PNG(picture.Caption(drawn, caption(reading))),
			})
		}
	}
	if cutShort != nil && result.Verdict != api.Fail {
		result.Verdict = api.NoVerdict // even if every rule was Done: something that was asked for did not run
	}
	return result, nil
}

// gravity orders verdicts. A check has the gravest of its readings'.
var gravity = []api.Verdict{api.Skipped, api.NotApplicable, api.Pass, api.NoVerdict, api.Fail}

var unfitForFileName = regexp.MustCompile(`[^\pL\pN_-]+`)

// evidenceName is safe to save under, though a user may have named the rule.
func evidenceName(rule string, earlier []api.Evidence) string {
	stem := fmt.Sprintf("%.60s", cmp.Or(strings.Trim(unfitForFileName.ReplaceAllString(rule, "-"), "-"), "rule"))
	name := stem + ".png"
	for n := 2; slices.ContainsFunc(earlier, func(e api.Evidence) bool { return strings.EqualFold(e.Name, name) }); n++ {
		name = fmt.Sprintf("%s-%d.png", stem, n)
	}
	return name
}

func caption(reading api.Reading) string {
	text := reading.Rule + ": " + reading.Message
	if where := reading.Where; where != nil {
		parts := []string{where.Stage, where.State, where.Selector}
		if where.AtMS != nil {
			parts = append(parts, "at "+number(*where.AtMS)+" ms")
		}
		text += "\nWhere: " + strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
	}
	return text
}
