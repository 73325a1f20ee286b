package smoke

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/vernier/vernier/client/api"
)

// patterns are what a request ignores.
type patterns []*regexp.Regexp

// compile reads each pattern both ways, since people paste messages, whose brackets and dots mean themselves,
// and also write regular expressions.
func compile(written []string) (compiled patterns, err error) {
	for i, pattern := range written {
		text, err := regexp.Compile("(?s)" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*"))
		if err != nil || text.MatchString("") || pattern == ".*" {
			return nil, api.Problemf(api.Invalid, "ignore[%d] is %.60q; give a part of the message or address, or skip the rule to ignore everything", i, pattern)
		}
		compiled = append(compiled, text)
		// Pasted text such as "a || b" is also an expression, and one that would match anything.
		if expression, err := regexp.Compile(quoteLabels(pattern)); err == nil && !expression.MatchString("") {
			compiled = append(compiled, expression)
		}
	}
	return compiled, nil
}

var (
	// bracketed finds an escaped character, to pass over it, or brackets and what they hold.
	bracketed = regexp.MustCompile(`\\.|\[[^\[\]\\]+\]`)
	// ranges is what a character class holds, and a label such as [vue-router] does not.
	ranges = regexp.MustCompile(`^(\^.*|(\pL-\pL|[^\pL ])+)$`)
	// joined starts what follows a character class: a count, or the rest of a word.
	joined = regexp.MustCompile(`^[+?{\pL\pN]`)
)

// quoteLabels escapes the brackets of labels such as [vite] and [Vue warn]. As character classes they would match nearly anything.
func quoteLabels(pattern string) string {
	var quoted strings.Builder
	copied := 0
	for _, at := range bracketed.FindAllStringIndex(pattern, -1) {
		before, found, after := pattern[:at[0]], pattern[at[0]:at[1]], pattern[at[1]:]
		if found[0] == '[' && isLabel(before, found[1:len(found)-1], after) {
			quoted.WriteString(pattern[copied:at[0]] + regexp.QuoteMeta(found))
			copied = at[1]
			if strings.HasPrefix(after, "*") {
				quoted.WriteString(".")
			}
		}
	}
	return quoted.String() + pattern[copied:]
}

func isLabel(before, inside, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	first := before == "" || strings.ContainsRune("^|(", last)
	switch {
	case before == "" && after == "":
		return true
	case ranges.MatchString(inside) || joined.MatchString(after) || unicode.IsLetter(last) || unicode.IsDigit(last) || last == '[':
		return false
	}
	return first || (len(inside) > 2 && !strings.HasPrefix(after, "*"))
}

func (p patterns) match(texts ...string) bool {
	return slices.ContainsFunc(p, func(pattern *regexp.Regexp) bool { return slices.ContainsFunc(texts, pattern.MatchString) })
}
