// Package checktest holds a check's result to what a test knows by other means. It is not meant for users.
package checktest

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/api"
)

// Want is what one reading must be.
type Want struct {
	Rule    string
	Verdict api.Verdict
	// Measured is compared only where Within is over 0.
	Measured, Within float64
	// Place, if set, is how the reading's state or stage begins.
	Place string
}

// Passes wants a rule to pass with about this value.
func Passes(rule string, measured, within float64) Want {
	return Want{Rule: rule, Verdict: api.Pass, Measured: measured, Within: within}
}

// Fails wants a rule to fail with about this value.
func Fails(rule string, measured, within float64) Want {
	return Want{Rule: rule, Verdict: api.Fail, Measured: measured, Within: within}
}

// Is wants a verdict, whatever the value.
func Is(rule string, verdict api.Verdict) Want { return Want{Rule: rule, Verdict: verdict} }

// In also wants the state or stage.
func (w Want) In(place string) Want {
	w.Place = place
	return w
}

// Reading finds a rule's reading, or ends the test.
func Reading(t testing.TB, result *api.Result, rule string) api.Reading {
	t.Helper()
	for _, reading := range result.Readings {
		if reading.Rule == rule {
			return reading
		}
	}
	t.Fatalf("no reading for %q", rule)
	return api.Reading{}
}

// Expect compares a result with what is wanted. With go test -artifacts, its evidence is kept to be looked at.
func Expect(t testing.TB, result *api.Result, verdict api.Verdict, wants ...Want) {
	t.Helper()
	for _, evidence := range result.Evidence {
		if err := os.WriteFile(filepath.Join(t.ArtifactDir(), evidence.Name), evidence.Data, 0o600); err != nil {
			t.Error(err)
		}
	}
	if result.Verdict != verdict {
		t.Errorf("the verdict is %s, want %s; notes %q", result.Verdict, verdict, result.Notes)
		for _, reading := range result.Readings {
			t.Logf("%s %s: %s", reading.Verdict, reading.Rule, reading.Message)
		}
	}
	ExpectReadings(t, result, wants...)
}

// ExpectReadings is Expect without the verdict of the whole, which a busy machine can take away where rules are timed.
func ExpectReadings(t testing.TB, result *api.Result, wants ...Want) {
	t.Helper()
	for _, want := range wants {
		got, place := Reading(t, result, want.Rule), ""
		if got.Where != nil {
			place = got.Where.State + got.Where.Stage
		}
		near := want.Within == 0 || (got.Measured != nil && math.Abs(*got.Measured-want.Measured) <= want.Within)
		if got.Verdict != want.Verdict || !near || !strings.HasPrefix(place, want.Place) {
			t.Errorf("got %s in %q: %s\nwant %+v", got.Verdict, place, got.Message, want)
		}
	}
}

// NotBlamed wants timed rules to pass, or to say that the machine was too busy to tell.
func NotBlamed(t testing.TB, result *api.Result, rules ...string) {
	t.Helper()
	for _, rule := range rules {
		got := Reading(t, result, rule)
		if tooBusy := got.Verdict == api.NoVerdict && got.Reason.Code == api.Unsteady; got.Verdict != api.Pass && !tooBusy {
			t.Errorf("%s %s: %s", got.Verdict, rule, got.Message)
		}
	}
}
