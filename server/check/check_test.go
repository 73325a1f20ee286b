package check_test

import (
	"context"
	"errors"
	"image"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/checktest"
	"github.com/vernier/vernier/server/scene"
)

var rules = []check.Rule{
	{Name: "size", Unit: "vmin", Limit: check.Between(40, 70)},
	{Name: "faults", Unit: "count", Limit: check.AtMost(0)},
	{Name: "unused", Limit: check.AtMost(1), Off: "Not here."},
}

// quietJob is one in which no page threw.
type quietJob struct{ scene.Job }

func (quietJob) Exceptions() []scene.Exception { return nil }

func prepare(judging api.Judging, run func(*check.Sheet) error) (*check.Run, error) {
	c := check.New(check.Definition[api.ContractRequest]{
		Name: "trial", RuleVersion: 3, Rules: rules,
		Run: func(_ context.Context, _ scene.Job, _ *api.ContractRequest, sheet *check.Sheet) error {
			return run(sheet)
		},
	})
	request := c.NewRequest()
	*request.JudgingOf() = judging
	return c.Prepare(request, scene.DefaultLimits)
}

// outcome runs twice, as the service does after a browser's crash, so every test also shows that a run starts afresh.
func outcome(t interface{ Fatal(...any) }, judging api.Judging, run func(*check.Sheet) error) *api.Result {
	prepared, err := prepare(judging, run)
	if err != nil {
		t.Fatal(err)
	}
	_ = prepared.Do(context.Background(), quietJob{})
	result, err := prepared.Result(prepared.Do(context.Background(), quietJob{}))
	if err != nil {
		t.Fatal(err)
	}
	return &result
}

func sizes(failure error, values ...float64) func(*check.Sheet) error {
	return func(sheet *check.Sheet) error {
		for _, value := range values {
			sheet.Rule("size").Observe(check.Observation{Value: value, Message: "It is " + check.Amount + " tall"})
		}
		return failure
	}
}

func TestVerdicts(t *testing.T) {
	late := api.Problemf(api.Timeout, "too slow")
	for name, c := range map[string]struct {
		judging api.Judging
		run     func(*check.Sheet) error
		verdict api.Verdict
		size    checktest.Want
	}{
		"nearest a bound":     {run: sizes(nil, 55, 42, 66), verdict: api.Pass, size: checktest.Passes("size", 42, 1e-9)},
		"furthest outside":    {run: sizes(nil, 75, 20, 80), verdict: api.Fail, size: checktest.Fails("size", 20, 1e-9)},
		"on a bound":          {run: sizes(nil, math.Nextafter(70, 71)), verdict: api.Pass, size: checktest.Passes("size", 70, 1e-20)},
		"just past a bound":   {run: sizes(nil, 70.0004), verdict: api.Fail, size: checktest.Fails("size", 70.0004, 1e-9)},
		"nothing examined":    {run: sizes(nil), verdict: api.NotApplicable, size: checktest.Is("size", api.NotApplicable)},
		"not a number":        {run: sizes(nil, 50, math.NaN()), verdict: api.NoVerdict, size: checktest.Is("size", api.NoVerdict)},
		"cut short":           {run: sizes(late, 50), verdict: api.NoVerdict, size: checktest.Is("size", api.NoVerdict)},
		"failed and then cut": {run: sizes(late, 90), verdict: api.Fail, size: checktest.Fails("size", 90, 1e-9)},
		"one bound overridden": {
			judging: api.Judging{Limits: map[string]api.Limit{"size": check.AtMost(95)}},
			run:     sizes(nil, 90, 39), verdict: api.Fail, size: checktest.Fails("size", 39, 1e-9),
		},
		"skipped": {judging: api.Judging{Skip: []string{"size"}}, run: sizes(nil, 90), verdict: api.NotApplicable, size: checktest.Is("size", api.Skipped)},
		"done and then cut": {
			run:     func(s *check.Sheet) error { s.Rule("size").Done(); return sizes(late, 50)(s) },
			verdict: api.NoVerdict, size: checktest.Passes("size", 50, 1e-9),
		},
		"all left out": {
			run:     func(s *check.Sheet) error { s.Rule("size").LeaveOut(3); return nil },
			verdict: api.NoVerdict, size: checktest.Is("size", api.NoVerdict),
		},
		"another rule needs review": {
			run: func(s *check.Sheet) error {
				s.Rule("faults").Undecided(api.Reason{Code: api.NeedsReview}, nil)
				return sizes(nil, 50)(s)
			},
			verdict: api.NoVerdict, size: checktest.Passes("size", 50, 1e-9),
		},
	} {
		t.Run(name, func(t *testing.T) {
			result := outcome(t, c.judging, c.run)
			checktest.Expect(t, result, c.verdict, c.size, checktest.Is("unused", api.NotApplicable))
			if c.verdict == api.NoVerdict && result.Reason == nil {
				t.Error("no verdict, and no reason")
			}
		})
	}
}

func TestShownNumberAgreesWithVerdict(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		bound := rapid.Float64Range(40, 1000).Draw(t, "bound")
		value := bound + rapid.Float64Range(-1, 1).Draw(t, "off")*math.Pow10(-rapid.IntRange(0, 12).Draw(t, "digits"))
		got := outcome(t, api.Judging{Limits: map[string]api.Limit{"size": check.Between(0, bound)}}, sizes(nil, value)).Readings[0]
		if (*got.Measured <= bound) != (got.Verdict == api.Pass) || math.Abs(*got.Measured-value) > 0.0051 {
			t.Fatalf("%v against %v is shown as %v, %s", value, bound, *got.Measured, got.Verdict)
		}
	})
}

func TestCountsAddUp(t *testing.T) {
	result := outcome(t, api.Judging{}, func(sheet *check.Sheet) error {
		faults := sheet.Rule("faults")
		faults.Count(check.Tally{Examined: 4, Items: []api.Item{{Ignored: true, Where: &api.Where{State: "a"}}}})
		faults.Count(check.Tally{Examined: 3, Message: "Faults: " + check.Amount, Items: []api.Item{{Where: &api.Where{State: "b"}}, {}}})
		faults.Count(check.Tally{Examined: 2, Items: []api.Item{{Where: &api.Where{State: "c"}}}})
		faults.LeaveOut(5)
		return nil
	})
	checktest.Expect(t, result, api.Fail, checktest.Fails("faults", 3, 1e-9).In("b"))
	if got := result.Readings[1]; got.Examined != 9 || got.Unexamined != 5 || len(got.Items) != 4 || got.Message != "Faults: 3; the limit is 0." {
		t.Errorf("got %+v", got)
	}
}

func TestEvidenceIsDrawnOnlyWhenWanted(t *testing.T) {
	for mode, want := range map[string]int{"": 1, "failures": 1, "all": 2, "none": 0} {
		drawn := 0
		draw := func() *image.NRGBA { drawn++; return image.NewNRGBA(image.Rect(0, 0, 9, 9)) }
		result := outcome(t, api.Judging{Evidence: mode}, func(sheet *check.Sheet) error {
			sheet.Rule("size").Observe(check.Observation{Value: 80, Evidence: draw})
			sheet.Rule("size").Observe(check.Observation{Value: 90, Evidence: draw})
			sheet.Rule("faults").Count(check.Tally{Examined: 1, Evidence: draw})
			return nil
		})
		if drawn != want || len(result.Evidence) != want {
			t.Errorf("evidence %q: %d drawn and %d sent, want %d", mode, drawn, len(result.Evidence), want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, judging := range map[string]api.Judging{
		`limits names the unknown rule "sise"`: {Limits: map[string]api.Limit{"sise": {}}},
		`skip names the unknown rule "sise"`:   {Skip: []string{"sise"}},
		"every rule":                           {Skip: []string{"size", "faults"}},
		"min of 40, over its max of 30":        {Limits: map[string]api.Limit{"size": check.AtMost(30)}},
		"evidence":                             {Evidence: "some"},
	} {
		_, err := prepare(judging, nil)
		if problem, ok := errors.AsType[*api.Problem](err); !ok || problem.Code != api.Invalid || !strings.Contains(problem.Detail, want) {
			t.Errorf("got %v, want invalid: %s", err, want)
		}
	}
	for want, named := range map[string][]check.Rule{"no bounds": {{Name: "open"}}, "two rules": {rules[0], rules[0]}} {
		if _, err := check.NewSheet(named, api.Judging{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestOtherErrorsPassOn(t *testing.T) {
	run, _ := prepare(api.Judging{}, nil)
	for _, failure := range []error{context.Canceled, api.Problemf(api.UnreadableMedia, "broken")} {
		if _, err := run.Result(failure); !errors.Is(err, failure) {
			t.Errorf("got %v, want %v", err, failure)
		}
	}
}

func TestEvidenceNamesAreFileNames(t *testing.T) {
	named := []check.Rule{{Name: "../a b", Limit: check.AtMost(0)}, {Name: "/a/b", Limit: check.AtMost(0)}}
	sheet, _ := check.NewSheet(named, api.Judging{})
	for _, rule := range named {
		sheet.Rule(rule.Name).Observe(check.Observation{Value: 1, Evidence: func() *image.NRGBA { return image.NewNRGBA(image.Rect(0, 0, 1, 1)) }})
	}
	result, _ := sheet.Result(nil)
	if got := result.Evidence[0].Name + " " + result.Evidence[1].Name; got != "a-b.png a-b-2.png" {
		t.Error(got)
	}
}
