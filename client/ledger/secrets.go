package ledger

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/canonical"
)

// In bytes. Hiding anything shorter would garble ordinary words and numbers.
const (
	shortestSecret = 4
	shortestStart  = 8 // of a secret that a message has cut off
)

// secret is the value of a ${NAME}.
type secret struct {
	written, value string
	spellings      *regexp.Regexp
}

// newSecret also knows the value as an address or a quoted string spells it, whichever characters that escapes.
func newSecret(written, value string) secret {
	var pattern strings.Builder
	for _, r := range value {
		plain := regexp.QuoteMeta(string(r))
		if r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			pattern.WriteString(plain)
			continue
		}
		quoted := canonical.JSON(string(r))
		percent := "%" + strings.ReplaceAll(fmt.Sprintf("% X", string(r)), " ", "%")
		if unicode.IsSpace(r) {
			plain = `\s|\+`
		}
		fmt.Fprintf(&pattern, `(?:(?i:%s|\\u%04x)|%s|\\?%s)`, percent, r, regexp.QuoteMeta(string(quoted[1:len(quoted)-1])), plain)
	}
	return secret{written, value, regexp.MustCompile(pattern.String())}
}

// Conceal puts ${NAME} back wherever a text repeats one of the request's secrets, or the start of one before an ellipsis.
func (r Request) Conceal(text string) string {
	// One secret may hold another.
	longestFirst := func(a, b secret) int { return cmp.Compare(len(b.value), len(a.value)) }
	for _, s := range slices.SortedFunc(slices.Values(r.secrets), longestFirst) {
		text = s.spellings.ReplaceAllLiteralString(text, s.written)
		for end := len(s.value); end >= shortestStart && strings.Contains(text, "…"); end-- {
			text = strings.ReplaceAll(text, s.value[:end]+"…", s.written+"…")
		}
	}
	return text
}

// concealIn also drops the evidence of a reading that repeats a secret, since its caption does too.
func (r Request) concealIn(result *api.Result) {
	conceal := func(texts ...*string) (found bool) {
		for _, text := range texts {
			before := *text
			*text = r.Conceal(before)
			found = found || *text != before
		}
		return found
	}
	concealMessageAndPlace := func(message *string, where *api.Where) bool {
		where = cmp.Or(where, &api.Where{})
		return conceal(message, &where.State, &where.Stage, &where.Selector)
	}
	conceal(&cmp.Or(result.Reason, &api.Reason{}).Message)
	for i := range result.Readings {
		reading := &result.Readings[i]
		conceal(&cmp.Or(reading.Reason, &api.Reason{}).Message, &reading.LeftOut)
		for j := range reading.Items {
			concealMessageAndPlace(&reading.Items[j].Message, reading.Items[j].Where)
		}
		showsSecret := concealMessageAndPlace(&reading.Message, reading.Where)
		if showsSecret {
			before := len(result.Evidence)
			result.Evidence = slices.DeleteFunc(result.Evidence, func(e api.Evidence) bool { return strings.HasPrefix(e.Name, reading.Rule) })
			if len(result.Evidence) < before {
				result.Notes = append(result.Notes, "The picture of "+reading.Rule+" was not kept, since its caption shows a secret.")
			}
		}
	}
	for i := range result.Notes {
		conceal(&result.Notes[i])
	}
	for i := range result.Loaded {
		if result.Loaded[i].Missing || result.Loaded[i].Route {
			conceal(&result.Loaded[i].Path)
		}
	}
}
