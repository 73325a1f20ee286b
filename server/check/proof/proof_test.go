package proof_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check/proof"
)

// trialOf has a reading for the rules a and b. Each word is a verdict, or else the reason for having none.
func trialOf(timed bool, words ...string) proof.Trial {
	made := proof.Trial{Timed: timed}
	for i, word := range words {
		reading := api.Reading{Rule: string(rune('a' + i)), Verdict: api.Verdict(word)}
		if word != "pass" && word != "fail" && word != "not_applicable" {
			reading.Verdict, reading.Reason = api.NoVerdict, &api.Reason{Code: api.Code(word)}
			made.Result.Reason = reading.Reason
		}
		made.Result.Readings = append(made.Result.Readings, reading)
	}
	return made
}

func TestAProofHoldsOnlyIfItsOwnRuleTellsTheTwoApart(t *testing.T) {
	for name, c := range map[string]struct {
		broken, sound string
		review, timed bool
		verdict       api.Verdict
		caught        bool
	}{
		"caught":                      {"fail pass", "pass not_applicable", false, false, api.Pass, true},
		"missed":                      {"pass pass", "pass pass", false, false, api.Fail, false},
		"caught by another rule":      {"pass fail", "pass pass", false, false, api.Fail, false},
		"always fails":                {"fail pass", "fail pass", false, false, api.Fail, true},
		"twin fails another rule":     {"fail pass", "pass fail", false, false, api.Fail, true},
		"twin not examined":           {"fail pass", "not_applicable pass", false, false, api.Fail, true},
		"review asked for":            {"needs_review pass", "pass pass", true, false, api.Pass, true},
		"review in place of failure":  {"needs_review pass", "pass pass", false, false, api.Fail, false},
		"review of the twin":          {"needs_review pass", "pass needs_review", true, false, api.Fail, true},
		"a timeout is not a review":   {"timeout timeout", "pass pass", true, false, api.NoVerdict, false},
		"too busy for the broken one": {"unsteady pass", "pass pass", false, true, api.NoVerdict, false},
		"too busy for the twin":       {"fail pass", "unsteady pass", false, true, api.NoVerdict, true},
		"too busy for another rule":   {"fail pass", "pass unsteady", false, true, api.Pass, true},
		"twin unsteady, not timed":    {"fail pass", "pass unsteady", false, false, api.NoVerdict, true},
	} {
		twins := []proof.Twin{{
			Copy:   proof.Copy{Request: []byte(c.sound)},
			Broken: []proof.Broken{{Copy: proof.Copy{Request: []byte(c.broken)}, Rules: []string{"a"}, NeedsReview: c.review}},
		}}
		proofs, err := proof.Prove(api.CheckInfo{Rules: []api.RuleInfo{{Rule: "a"}, {Rule: "b"}}}, twins, func(sent proof.Copy) (proof.Trial, error) {
			return trialOf(c.timed, strings.Fields(string(sent.Request))...), nil
		})
		if err != nil || len(proofs) != 2 {
			t.Fatalf("%s: %v, %v", name, proofs, err)
		}
		if got := proofs[0]; got.Verdict != c.verdict || got.Caught != c.caught || (got.Reason != nil) != (c.verdict == api.NoVerdict) {
			t.Errorf("%s: got %+v", name, got)
		}
		if proofs[1].Verdict != api.Fail || proof.Verdict(proofs) != api.Fail {
			t.Errorf("%s: a rule without a proof gave %+v", name, proofs[1])
		}
	}
}

func load(listing string) ([]proof.Twin, error) {
	return proof.Load(fstest.MapFS{
		"proofs/proofs.yaml": {Data: []byte(listing)}, "proofs/other": {Data: []byte("other")},
		"proofs/site/a": {Data: []byte("one")}, "proofs/site/in/b": {Data: []byte("one")}, "proofs/site/c": {Data: []byte("one")},
	})
}

func TestABrokenCopyIsItsTwinWithChanges(t *testing.T) {
	twins, err := load(`[{files: [site, c=other], request: {view: {width: 1, height: 2}},
  broken: [{rules: [r], request: {view: {width: 3}}, edit: {one: two}, in: in/b}]}]`)
	if err != nil {
		t.Fatal(err)
	}
	show := func(c proof.Copy) string {
		return strings.Join([]string{string(c.Files["a"]), string(c.Files["in/b"]), string(c.Files["c"]), string(c.Request)}, " ")
	}
	if got := show(twins[0].Copy); got != `one one other {"view":{"height":2,"width":1}}` {
		t.Errorf("the twin is %s", got)
	}
	if got := show(twins[0].Broken[0].Copy); got != `one two other {"view":{"height":2,"width":3}}` {
		t.Errorf("the broken copy is %s", got)
	}
}

func TestMistakesInAListingAreNamed(t *testing.T) {
	for listing, want := range map[string]string{
		`[{files: [site], broken: [{rules: [r], edit: {three: four}}]}]`: `no file holds "three"`,
		`[{files: [site], broken: [{edit: {one: two}}]}]`:                "names no rules",
		`[{files: [gone]}]`: "proofs/gone",
		`[{file: site}]`:    "field file",
	} {
		if _, err := load(listing); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", listing, err)
		}
	}
}
