package look

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/scene"
)

var leakRule = check.Rule{Name: "leaked-values", Unit: "count", Limit: check.AtMost(0), About: "Texts that show a value such as NaN or undefined."}

// suspects is the answer of the function of that name in look.js.
type suspects struct {
	// Samples counts the document's code samples.
	Samples, Examined int
	Title             string
	Texts             []suspect
}

type suspect struct {
	Selector string
	// Words are the element's own, and Around those of its whole line. Column is the heading above it in a table.
	Words, Around, Column string
}

func findLeaks(ctx context.Context, page scene.Page, sheet *check.Sheet) error {
	documents, err := scene.Inspect[suspects](ctx, page, script, "suspects")
	for _, document := range documents {
		found := document.Value
		tally := check.Tally{Examined: found.Examined, Message: "Texts that show a leaked value: " + check.Amount}
		for _, text := range append(found.Texts, suspect{Selector: "title", Words: found.Title}) {
			if value, excerpt := leakIn(text, found.Samples); value != "" {
				tally.Items = append(tally.Items, api.Item{
					Message: fmt.Sprintf("%s has leaked into “%s”.", value, excerpt), Where: &api.Where{Selector: document.Frame.Prefix + text.Selector},
				})
			}
		}
		sheet.Rule(leakRule.Name).Count(tally)
	}
	return err
}

var (
	// certain are the forms that no writer means. Each has the value as its first group that matches.
	certain = regexp.MustCompile(`(\[object [A-Z]\w*\])|[$€£¥₹]\s?-?(NaN|undefined|Infinity|null\b)|\b(NaN|undefined|Infinity)\s?(?:[%€$°]|px\b)|` +
		`(NaN)[/:.-]NaN|\b(undefined) ?undefined|\b(null) null\b`)
	// likely are words that a text about programming or mathematics may mean.
	likely = regexp.MustCompile(`\b(NaN|undefined|null|Invalid Date)\b|(\{\{\s*[\w$.]+\s*\}\}|\$\{[\w$.]+\})`)

	technical = regexp.MustCompile(`(?i)\b(javascript|typescript|json|sql|api|ieee|variables?|functions?|returns?|returned|propert(y|ies)|` +
		`arguments?|parameters?|operators?|arrays?|booleans?|integers?|floats?|floating|pointers?|callbacks?|compilers?|expressions?|` +
		`evaluates?|falsy|truthy|data ?types?|syntax|templates?|hypothesis|matrix|divi(sion|ded|ding)|not a number)\b`)
	// English has "undefined" and "null" as adjectives.
	adjectiveBefore = regexp.MustCompile(`(?i)\b(an?|the|of|or|be|been|left|leaves?|remains?|remained|still|yet|largely|otherwise|not|non|previously|and)[ -]$`)
	adjectiveAfter  = regexp.MustCompile(`(?i)^[ -](and void|behaviou?r|values?|results?|terms?|sets?|space|modem|island|or|is|means)\b`)
	// definedColumn heads a column of an API's reference.
	definedColumn = regexp.MustCompile(`(?i)\b(default|type|returns?|initial)\b`)
)

// leakIn gives the value that has leaked into a text, if one has, and the words around it. samples counts the page's code samples.
func leakIn(text suspect, samples int) (value, excerpt string) {
	const manySamples = 3
	context := text.Words + " " + text.Around
	if value, excerpt = firstUnquoted(certain, text, false); value != "" && !technical.MatchString(context) {
		return value, excerpt
	}
	if samples >= manySamples || technical.MatchString(context) || definedColumn.MatchString(text.Column) {
		return "", ""
	}
	return firstUnquoted(likely, text, true)
}

func firstUnquoted(pattern *regexp.Regexp, text suspect, mayBeEnglish bool) (value, excerpt string) {
	const aroundBytes = 24
	// An element that is only the word is judged in its line.
	words := text.Words
	if len(text.Around) > len(words) && strings.Count(text.Around, words) == 1 && len(pattern.FindAllString(text.Around, 2)) == 1 {
		words = text.Around
	}
	for _, match := range pattern.FindAllStringSubmatchIndex(words, -1) {
		before, after := words[:match[0]], words[match[1]:]
		for group := 2; value == "" && group < len(match); group += 2 {
			if match[group] >= 0 {
				value = words[match[group]:match[group+1]]
			}
		}
		isWord := value == "undefined" || value == "null"
		if isQuoted(before, after) || strings.HasSuffix(before, "/dev/") ||
			mayBeEnglish && isWord && (adjectiveAfter.MatchString(after) || adjectiveBefore.MatchString(before) && !isCount(before)) {
			value = ""
			continue
		}
		excerpt = before[max(0, len(before)-aroundBytes):] + words[match[0]:match[1]] + after[:min(len(after), aroundBytes)]
		return value, strings.TrimSpace(strings.ToValidUTF8(excerpt, ""))
	}
	return "", ""
}

// isCount tells "page 1 of undefined" from "a sea of undefined".
var isCount = regexp.MustCompile(`\d (of|and) $`).MatchString

func isQuoted(before, after string) bool {
	for _, quotes := range [][2]string{{`"`, `"`}, {"'", "'"}, {"“", "”"}, {"‘", "’"}, {"`", "`"}} {
		if strings.HasSuffix(before, quotes[0]) && strings.HasPrefix(strings.TrimLeft(after, ".,"), quotes[1]) {
			return true
		}
	}
	return false
}
