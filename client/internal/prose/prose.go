// Package prose finds the words that a source file shows or speaks to people, whatever its markup and style.
// Text reviews store a digest of them, so a change in what is found expires those reviews.
package prose

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// CanRead reports whether Words knows the kind of file that has this name.
func CanRead(name string) bool { return extractorFor(name) != nil }

// Words lists, in order, the words in the text of a file. The extension of its name says how to read it.
func Words(name, text string) []string {
	extract := extractorFor(name)
	if extract == nil {
		return nil
	}
	return strings.Fields(strings.Join(extract(strings.TrimPrefix(text, "\ufeff")), " "))
}

func extractorFor(name string) func(string) []string {
	return extractors[strings.ToLower(filepath.Ext(name))]
}

var extractors = map[string]func(string) []string{
	".html": wordsInMarkup, ".htm": wordsInMarkup, ".xhtml": wordsInMarkup, ".svg": wordsInMarkup,
	".vue": wordsInMarkup, ".svelte": wordsInMarkup, ".astro": wordsInMarkup,
	".css": wordsInStyles, ".scss": wordsInStyles,
	".js": wordsInScript, ".mjs": wordsInScript, ".ts": wordsInScript, ".jsx": wordsInScript, ".tsx": wordsInScript,
	".json": strings.Fields, ".md": strings.Fields, ".mdx": strings.Fields, ".txt": strings.Fields, ".csv": strings.Fields,
	".vtt": strings.Fields, ".po": strings.Fields, ".yaml": strings.Fields, ".yml": strings.Fields,
}

var spokenAttributes = []string{"alt", "title", "placeholder", "label", "value", "aria-label", "aria-description", "aria-valuetext"}

var describingMeta = regexp.MustCompile(`(?i)(title|description)$`)

func wordsInMarkup(text string) []string {
	var words []string
	tokens := html.NewTokenizer(strings.NewReader(text))
	within := ""
	for tokens.Next() != html.ErrorToken {
		token := tokens.Token()
		switch {
		case token.Type == html.TextToken && within == "style":
			words = append(words, wordsInStyles(token.Data)...)
		case token.Type == html.TextToken && within == "script":
			words = append(words, wordsInScript(token.Data)...)
		case token.Type == html.TextToken:
			words = append(words, token.Data)
		}
		within = ""
		if token.Type == html.StartTagToken {
			within = token.Data
		}
		describes := token.Data == "meta" && slices.ContainsFunc(token.Attr, func(a html.Attribute) bool {
			return a.Key != "content" && describingMeta.MatchString(a.Val)
		})
		for _, attribute := range token.Attr {
			if slices.Contains(spokenAttributes, attribute.Key) || describes && attribute.Key == "content" {
				words = append(words, attribute.Val)
			}
		}
	}
	return words
}

const literal = `"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)'`

var (
	cssContent = regexp.MustCompile(`(?i)(?:^|[\s;{])content\s*:\s*(?:` + literal + `)`)
	// A comment, a string with whatever puts it on the screen, or text between tags as JSX has it.
	scriptText = regexp.MustCompile(`//.*|/\*(?s:.*?)\*/|((?:textContent|innerText|innerHTML|title|alt)\s*\+?=\s*|(?:fillText|strokeText|append|alert)\(\s*)?(?:` +
		literal + "|`((?:[^`\\\\]|\\\\.)*)`)" + `|>([^<>{}()=;"]+)</`)
	substitution = regexp.MustCompile(`\$\{[^}]*\}`)
	// Prose begins with a capital, is in a script beyond Latin, or has two plain words in a row.
	looksLikeProse = regexp.MustCompile(`^\s*\p{Lu}|[^\PL\p{Latin}]|(^|\s)\pL+[,.!?:]? \pL+([,.!?:]|\s|$)`)
)

func wordsInStyles(text string) []string {
	var words []string
	for _, match := range cssContent.FindAllStringSubmatch(text, -1) {
		words = append(words, match[1]+match[2])
	}
	return words
}

// wordsInScript goes by the look of each string, since only running a script tells which it shows.
func wordsInScript(text string) []string {
	var words []string
	for _, match := range scriptText.FindAllStringSubmatch(text, -1) {
		value := substitution.ReplaceAllString(match[2]+match[3]+match[4], " ")
		switch {
		case strings.Contains(value, "<") && strings.Contains(value, ">"):
			words = append(words, wordsInMarkup(value)...)
		case match[1] != "" || looksLikeProse.MatchString(value):
			words = append(words, value)
		}
		words = append(words, match[5])
	}
	return words
}
