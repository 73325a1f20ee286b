// Package describe puts the service's answers into words, and prints nothing. It is not meant for users.
package describe

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/vernier/vernier/client/api"
)

// Reading says once what a rule found, beginning with what is wrong.
func Reading(r api.Reading) string {
	line, _ := Finding(r)
	return line
}

// limitClause is how the service ends a message with its limit, and any advice that follows.
var limitClause = regexp.MustCompile(`; (?:the limit is|it must be) [\w .-]*?\.(?: (.+))?$`)

// Finding is Reading, and the items that its line has not told of: the other offenders, and then those that are ignored.
// A rule with offenders is told by its worst.
func Finding(r api.Reading) (line string, rest []api.Item) {
	counted := slices.DeleteFunc(slices.Clone(r.Items), func(item api.Item) bool { return item.Ignored })
	ignored := slices.DeleteFunc(slices.Clone(r.Items), func(item api.Item) bool { return !item.Ignored })
	capped := when(r.Unexamined > 0, "not examined: "+leftOut(r))
	if r.Reason != nil {
		return aside(Reason(r.Reason), where(r.Where), capped), slices.Concat(counted, ignored)
	}
	worst := slices.IndexFunc(counted, func(item api.Item) bool { return strings.HasPrefix(r.Message, item.Message) })
	ending := limitClause.FindStringSubmatch(r.Message)
	if r.Verdict != api.Fail || len(counted) == 0 || worst < 0 && (ending == nil || r.Unit != "count") {
		var figures string
		if r.Measured != nil && ending == nil && r.Unit != "count" {
			figures = WithUnit(numberAgainst(*r.Measured, r.Limit), r.Unit) + ", limit " + api.DescribeLimit(r.Limit)
		}
		return aside(r.Message, figures, where(r.Where), capped), slices.Concat(counted, ignored)
	}
	item, among := counted[max(worst, 0)], when(len(counted) > 1, fmt.Sprint("1 of ", len(counted)))
	if worst >= 0 {
		item.Message = r.Message
	} else if ending[1] != "" {
		item.Message = strings.TrimSuffix(item.Message, ".") + ". " + ending[1]
	}
	if r.Unit == "count" && r.Max != nil && *r.Max > 0 {
		among += ", limit " + api.DescribeLimit(r.Limit)
	}
	return aside(item.Message, placeOf(item), among, capped), slices.Concat(slices.Delete(counted, max(worst, 0), max(worst, 0)+1), ignored)
}

// aside puts remarks in brackets after a text.
func aside(text string, remarks ...string) string {
	all := Join("; ", remarks...)
	return Join(" ", text, when(all != "", "("+all+")"))
}

// Unexamined says what the passing readings left out, for the one line that stands for them all. It is empty if they saw everything.
func Unexamined(readings []api.Reading) string {
	var gaps []string
	for _, r := range readings {
		if r.Verdict != api.Pass && r.Verdict != api.NotApplicable || r.Unexamined == 0 {
			continue
		}
		for gap := range strings.SplitSeq(leftOut(r), "; ") {
			if !slices.Contains(gaps, gap) {
				gaps = append(gaps, gap)
			}
		}
	}
	return when(len(gaps) > 0, "not examined: "+strings.Join(gaps, "; "))
}

// leftOut falls back on the count for a result that has only that.
func leftOut(r api.Reading) string {
	return cmp.Or(r.LeftOut, fmt.Sprintf("%d of %d for %s", r.Unexamined, r.Examined+r.Unexamined, r.Rule))
}

// Viewport names the screen of a page that was judged on a device, such as "phone 390×844". For any other it is empty.
func Viewport(v *api.Viewport) string {
	if v == nil || v.Device == "" {
		return ""
	}
	return fmt.Sprintf("%s %d×%d", v.Device, v.Width, v.Height)
}

// Item gives one offender of a rule.
func Item(item api.Item) string {
	return aside(item.Message, placeOf(item), when(item.Ignored, "ignored"))
}

// placeOf leaves out a selector that the item's own words have.
func placeOf(item api.Item) string {
	if w := item.Where; w != nil && strings.HasPrefix(item.Message, w.Selector) {
		return where(&api.Where{State: w.State, Stage: w.Stage, AtMS: w.AtMS})
	}
	return where(item.Where)
}

// Reason says why there is no verdict.
func Reason(reason *api.Reason) string {
	return Join(": ", string(reason.Code), reason.Message)
}

func where(w *api.Where) string {
	if w == nil {
		return ""
	}
	var parts []string
	if w.Stage != "" {
		parts = append(parts, "on "+w.Stage)
	}
	if w.State != "" {
		parts = append(parts, "in state "+w.State)
	}
	if w.AtMS != nil {
		parts = append(parts, "at "+Number(*w.AtMS)+" ms")
	}
	if w.Selector != "" {
		parts = append(parts, "in "+w.Selector)
	}
	return strings.Join(parts, " ")
}

// Remarks are the lines that follow any answer.
func Remarks(notes, missing []string) []string {
	var lines []string
	for _, note := range notes {
		if len(missing) == 0 || !strings.HasPrefix(note, api.MissedFilesNote) {
			lines = append(lines, "note: "+note)
		}
	}
	for _, path := range missing {
		lines = append(lines, "missing: "+path+" (not among the files sent from the root)")
	}
	return lines
}

// Missing lists the paths that a job looked for and did not get.
func Missing(loaded []api.Loaded) []string {
	var paths []string
	for _, file := range loaded {
		if file.Missing {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// Count writes a number with its noun.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Number rounds to two decimals.
func Number(value float64) string { return strconv.FormatFloat(math.Round(value*100)/100, 'f', -1, 64) }

// numberAgainst keeps every digit where rounding would bring a value onto a bound or across it.
func numberAgainst(value float64, l api.Limit) string {
	rounded := math.Round(value*100) / 100
	for _, bound := range []*float64{l.Min, l.Max} {
		if bound != nil && (value-*bound)*(rounded-*bound) <= 0 {
			return strconv.FormatFloat(value, 'f', -1, 64)
		}
	}
	return Number(value)
}

// WithUnit puts a unit after a figure. A count needs none.
func WithUnit(figure, unit string) string {
	switch unit {
	case "%":
		return figure + unit
	case "count":
		return figure
	}
	return Join(" ", figure, unit)
}

// Join leaves out empty parts.
func Join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// when is text, or nothing.
func when(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}
