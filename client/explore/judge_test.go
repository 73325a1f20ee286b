package explore

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/explore/grid"
)

var abcd = Arrangement{Slots: [grid.Slots]string{"a", "b", "c", "d"}}

func TestNothingIsCleanUnlessAllWasJudged(t *testing.T) {
	parts, leak := map[string]*part{"a": {}, "b": {}, "c": {}}, []Finding{{Parts: []string{"a", "b"}}}
	for _, c := range []struct {
		why      string
		findings []Finding
		outcome  Outcome
		each     []Outcome
		intact   string
	}{
		{"", nil, Clean, []Outcome{Clean, Clean, Clean}, "abc"},
		{"timeout", nil, Unjudged, []Outcome{Unjudged, Unjudged, Unjudged}, ""},
		{"", leak, Found, []Outcome{Found, Found, Clean}, "ac"},
		{"timeout", leak, Found, []Outcome{Found, Found, Unjudged}, ""},
	} {
		judged := Composition{Arrangement: abcd.only(0, 1, 2), Outcome: Clean, Why: c.why, Findings: c.findings}
		judged.settle([grid.Slots]bool{1: c.findings != nil}, parts)
		var each []Outcome
		intact := ""
		for _, placed := range judged.Parts {
			each = append(each, placed.Outcome)
			if placed.Intact {
				intact += placed.ID
			}
		}
		if judged.Outcome != c.outcome || !slices.Equal(each, c.each) || intact != c.intact {
			t.Errorf("%+v: got %s, %v, with %q intact", c, judged.Outcome, each, intact)
		}
	}
}

func TestNarrowGivesTheSmallestSet(t *testing.T) {
	for _, c := range []struct {
		needed string
		kept   int
		want   string
	}{{"bd", -1, "bd"}, {"acd", -1, "acd"}, {"abcd", -1, "abcd"}, {"a", 2, "ac"}, {"ab", 3, "abd"}} {
		got, err := narrow(abcd, c.kept, func(fewer Arrangement) (bool, error) {
			return len(union(fewer.Parts(), strings.Split(c.needed, ""))) == len(fewer.Parts()), nil
		})
		if names := strings.Join(got.Parts(), ""); err != nil || names != c.want {
			t.Errorf("%+v: got %s, %v", c, names, err)
		}
	}
	lost := errors.New("lost")
	if _, err := narrow(abcd, -1, func(Arrangement) (bool, error) { return false, lost }); !errors.Is(err, lost) {
		t.Errorf("a set that could not be judged gave %v", err)
	}
}

func TestACheckWithoutVerdictIsNotOneWithoutFailures(t *testing.T) {
	failuresIn := func(reason *api.Reason, readings ...api.Reading) ([]failure, error) {
		return failuresOf(&api.Result{Check: "smoke", Reason: reason, Readings: readings}, strings.ToUpper)
	}
	thrown := api.Reading{Rule: "errors", Verdict: api.Fail, Items: []api.Item{{Message: "one"}, {Message: "two"}}}
	got, err := failuresIn(nil, api.Reading{Rule: "status", Verdict: api.Pass}, thrown)
	if want := []failure{{"smoke", "errors", "ONE"}, {"smoke", "errors", "TWO"}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	for _, c := range []struct {
		reason  *api.Reason
		reading api.Reading
		says    string
	}{
		{&api.Reason{Code: api.Timeout, Message: "it hung"}, api.Reading{Verdict: api.NoVerdict}, "it hung"},
		{nil, api.Reading{Rule: "errors", Verdict: api.NoVerdict, Message: "not seen"}, "not seen"},
		{nil, api.Reading{Rule: "status", Verdict: api.Fail, Message: "404"}, "404"},
	} {
		_, err := failuresIn(c.reason, thrown, c.reading)
		if why, unjudged := reasonOf(err); !unjudged || !strings.Contains(why, c.says) {
			t.Errorf("%+v gave %v", c.reading, err)
		}
	}
}

func TestTheServicesTroubleIsNotThePages(t *testing.T) {
	if why, unjudged := reasonOf(&api.Problem{Code: api.PageCrashed, Detail: "out of memory"}); !unjudged || why != "page_crashed: out of memory" {
		t.Errorf("a crashed page gave %q", why)
	}
	for _, err := range []error{nil, errors.New("connection refused"), &api.Problem{Code: api.Unauthorized}} {
		if why, unjudged := reasonOf(err); unjudged {
			t.Errorf("%v was put down to the page: %s", err, why)
		}
	}
}

func TestBlameFollowsTheReach(t *testing.T) {
	pair := abcd.only(0, 1)
	for _, c := range []struct {
		reach grid.Reach
		want  string
	}{
		{grid.Reach{Kind: "selector", Name: "div", From: 1, To: 0}, "b"},
		{grid.Reach{Kind: "query", Name: "querySelector('p')", From: 0, To: 1}, "a"},
	} {
		leaks, causes := blame(pair, 0, []grid.Reach{c.reach})
		if !slices.Equal(leaks, []string{c.want}) || len(causes) != 1 || !strings.Contains(causes[0], c.reach.Name) {
			t.Errorf("%+v: blamed %v, for %v", c.reach, leaks, causes)
		}
	}
	if _, causes := blame(pair, 0, []grid.Reach{{Kind: "id", From: grid.Slots, To: 0}, {Kind: "id", From: -1, To: 0}}); causes != nil {
		t.Errorf("slots that do not exist gave %v", causes)
	}
}
