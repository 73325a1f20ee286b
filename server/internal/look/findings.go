package look

import (
	"cmp"
	"encoding/hex"
	"regexp"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/api"
)

// ownName stands where a check's name does, for the rule that only look has.
const ownName = "look"

// rules are those that a look judges, the worst first.
var rules = []string{
	"smoke/status", "smoke/painted", "smoke/errors", "smoke/failed-requests", "smoke/broken-media", ownName + "/" + leakRule.Name,
	"layout/covered-text", "layout/overlapping-text", "layout/clipped-text", "smoke/overflow", "contrast/text", "contrast/large-text", "access/names",
}

func rulesOf(check string) (names []string) {
	for _, rule := range rules {
		if name, isOf := strings.CutPrefix(rule, check+"/"); isOf {
			names = append(names, name)
		}
	}
	return names
}

// readingsOf gives each of the rules with its reading.
func readingsOf(results map[string]api.Result, each func(rule string, reading api.Reading)) {
	for _, rule := range rules {
		check, name, _ := strings.Cut(rule, "/")
		for _, reading := range results[check].Readings {
			if reading.Rule == name {
				each(rule, reading)
			}
		}
	}
}

const (
	// mostKinds is how many findings one rule may have. The last takes all that are left.
	mostKinds  = 5
	mostOthers = 10
	mostMarked = 30
	// longestMessage is in characters.
	longestMessage = 300
)

// finding is an api.Finding with the selectors of all that it folds.
type finding struct {
	api.Finding
	selectors []string
	kind      string
}

func findingsOf(results map[string]api.Result) (all []finding) {
	readingsOf(results, func(rule string, reading api.Reading) {
		if reading.Verdict == api.Fail {
			all = append(all, fold(rule, offendersOf(reading))...)
		}
	})
	for i := range all {
		all[i].Number = i + 1
	}
	return all
}

// offendersOf gives the worst first. A rule about one thing is its own offender.
func offendersOf(reading api.Reading) []api.Item {
	items := slices.DeleteFunc(slices.Clone(reading.Items), func(item api.Item) bool { return item.Ignored })
	if len(items) == 0 {
		return []api.Item{{Message: reading.Message, Measured: reading.Measured, Where: reading.Where}}
	}
	slices.SortStableFunc(items, func(a, b api.Item) int {
		if a.Measured == nil || b.Measured == nil {
			return 0
		}
		if reading.Min != nil {
			return cmp.Compare(*a.Measured, *b.Measured)
		}
		return cmp.Compare(*b.Measured, *a.Measured)
	})
	return items
}

// particulars are what findings of one kind differ in: words from the page, amounts, and places among siblings.
var particulars = regexp.MustCompile(`“.*”|:nth-[\w-]+\(\d+\)|#[\da-f]{6}\b| [\d.]*\d`)

// address is of a request that failed, or of a server in the reason why.
var address = regexp.MustCompile(`^https?://\S*: |[\w.-]+:(80|443)\b`)

func fold(rule string, items []api.Item) (folded []finding) {
	for _, item := range items {
		selector := cmp.Or(item.Where, &api.Where{}).Selector
		line, _, _ := strings.Cut(strings.TrimPrefix(item.Message, selector+" "), "\n")
		message, kind := shortened(line, longestMessage), particulars.ReplaceAllString(address.ReplaceAllString(line, ""), "")
		at := slices.IndexFunc(folded, func(f finding) bool { return f.kind == kind && alikeInColor(f.Message, message) })
		if at < 0 && len(folded) < mostKinds {
			at, folded = len(folded), append(folded, finding{
				Finding: api.Finding{Rule: rule, Selector: selector, Message: message, Measured: item.Measured}, kind: kind,
			})
		} else if at < 0 {
			at = mostKinds - 1
		}
		f := &folded[at]
		if f.Count++; f.Count > 1 && len(f.Others) < mostOthers {
			// A missing file is known by its name, and anything else by its element.
			f.Others = append(f.Others, cmp.Or(selector, message))
		}
		if selector != "" {
			f.selectors = append(f.selectors, selector)
		}
	}
	return folded
}

var hexColor = regexp.MustCompile(`#([\da-f]{6})\b`)

// alikeInColor says whether two messages of one kind name nearly the same colours, as those of texts on one photograph do.
func alikeInColor(a, b string) bool {
	const nearLevels = 12
	levelsIn := func(message string) (levels []byte) {
		for _, match := range hexColor.FindAllStringSubmatch(quoted.ReplaceAllString(message, ""), -1) {
			levels, _ = hex.AppendDecode(levels, []byte(match[1])) // the pattern has seen to its form
		}
		return levels
	}
	return slices.EqualFunc(levelsIn(a), levelsIn(b), func(one, other byte) bool { return max(one, other)-min(one, other) <= nearLevels })
}

var quoted = regexp.MustCompile(`“.*”`)

func shortened(text string, most int) string {
	if letters := []rune(text); len(letters) > most {
		return string(letters[:most-1]) + "…"
	}
	return text
}

// selectorsToMark has first the element of each finding, and then those that it folds, up to so many of each.
func selectorsToMark(findings []finding, most int) (selectors []string) {
	for round := range most {
		for _, f := range findings {
			if round < len(f.selectors) && !slices.Contains(selectors, f.selectors[round]) {
				selectors = append(selectors, f.selectors[round])
			}
		}
	}
	return selectors
}

// gapsOf names once each thing that a rule left out.
func gapsOf(results map[string]api.Result) []string {
	gaps := []string{}
	readingsOf(results, func(_ string, reading api.Reading) {
		for gap := range strings.SplitSeq(reading.LeftOut, "; ") {
			if gap != "" && !slices.Contains(gaps, gap) {
				gaps = append(gaps, gap)
			}
		}
	})
	return gaps
}

func reasonOf(results map[string]api.Result) (reason *api.Reason) {
	readingsOf(results, func(_ string, reading api.Reading) { reason = cmp.Or(reason, reading.Reason) })
	return reason
}
