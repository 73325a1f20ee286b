package look

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/vernier/vernier/client/api"
)

// summaryBytes leaves a client room under 2,000 for the picture's path.
const summaryBytes = 1800

// Summarize puts a look into few enough words for a glance, or for a model's context.
func Summarize(look api.Look) string {
	head, tail := []string{headline(look)}, []string{}
	if look.Reason != nil {
		head = append(head, shortened(fmt.Sprintf("Did not finish (%s): %s", look.Reason.Code, look.Reason.Message), 250))
	}
	if len(look.NotExamined) > 0 {
		tail = append(tail, shortened("Not examined: "+strings.Join(look.NotExamined, "; ")+".", 300))
	}
	// Findings give up their detail before any is left out, and notes come only if there is room.
	var lines []string
	for _, most := range []int{300, 200, 140, 110} {
		if lines = linesOf(look.Findings, most); size(head, lines, tail) <= summaryBytes {
			break
		}
	}
	for shown := slices.Clone(look.Findings); size(head, lines, tail) > summaryBytes && len(shown) > 0; {
		shown = withoutLeastTelling(shown)
		lines = append(linesOf(shown, 110), fmt.Sprintf("And %d more, which the JSON lists.", len(look.Findings)-len(shown)))
	}
	for _, note := range look.Notes {
		if line := shortened("Note: "+note, 200); size(head, lines, tail, []string{line}) <= summaryBytes && !isOfFailedRequest(note) {
			tail = append(tail, line)
		}
	}
	all := slices.Concat(head, lines, tail)
	for i, line := range all {
		all[i] = strings.Map(withoutControls, line)
	}
	return strings.ToValidUTF8(fmt.Sprintf("%.*s", summaryBytes, strings.Join(all, "\n")), "")
}

// isOfFailedRequest is true of a note that says again what a finding does.
func isOfFailedRequest(note string) bool {
	return strings.HasPrefix(note, string(api.Blocked)+": ") || strings.HasPrefix(note, api.MissedFilesNote)
}

// withoutControls keeps a page's words from starting a line of their own, or steering a terminal.
func withoutControls(r rune) rune {
	if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
		return ' '
	}
	return r
}

func headline(look api.Look) string {
	count := 0
	for _, f := range look.Findings {
		count += f.Count
	}
	on := ""
	if v := look.Viewport; v != nil {
		on = fmt.Sprintf(" on %s %d×%d", v.Device, v.Width, v.Height)
	}
	switch {
	case look.Verdict == api.NoVerdict:
		return "NO VERDICT" + on + "."
	case count == 0:
		return "Nothing found wrong" + on + "."
	case count == len(look.Findings):
		return fmt.Sprintf("%s%s:", counted(count, "fault"), on)
	}
	return fmt.Sprintf("%s of %s%s:", counted(count, "fault"), counted(len(look.Findings), "kind"), on)
}

func size(parts ...[]string) (bytes int) {
	for _, line := range slices.Concat(parts...) {
		bytes += len(line) + 1
	}
	return bytes
}

// linesOf gives each finding about so many characters. Its selector stays whole, as half of one finds nothing.
func linesOf(findings []api.Finding, most int) (lines []string) {
	const leastMessage, longestSelector = 70, 200
	for _, f := range findings {
		line := fmt.Sprintf("%d. ", f.Number)
		if f.Selector != "" {
			line += shortened(f.Selector, longestSelector) + "  "
		}
		line += shortened(f.Message, max(most-len(line), leastMessage))
		named := 0
		for named < len(f.Others) && len(line)+size(f.Others[:named+1]) <= most {
			named++
		}
		switch rest := f.Count - 1 - named; {
		case named > 0 && rest > 0:
			line += fmt.Sprintf(" Also %s and %d more.", strings.Join(f.Others[:named], ", "), rest)
		case named > 0:
			line += " Also " + strings.Join(f.Others, ", ") + "."
		case rest > 0:
			line += fmt.Sprintf(" And %d more.", rest)
		}
		lines = append(lines, line)
	}
	return lines
}

// withoutLeastTelling drops the last finding of the rule that has most, so that every rule keeps a line for as long as it can.
func withoutLeastTelling(findings []api.Finding) []api.Finding {
	counts, drop := map[string]int{}, 0
	for i, f := range findings {
		if counts[f.Rule]++; counts[f.Rule] >= counts[findings[drop].Rule] {
			drop = i
		}
	}
	return slices.Delete(findings, drop, drop+1)
}
