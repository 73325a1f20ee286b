package prose

import (
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

var spokenAttributes = strings.Fields(`alt title placeholder label value abbr summary
	aria-label aria-description aria-valuetext aria-placeholder aria-roledescription`)

var (
	describingMeta = regexp.MustCompile(`(?i)(title|description|alt|site_name)$`)
	shownAttribute = regexp.MustCompile(`\battr\(\s*([\w-]+)`)
	scriptType     = regexp.MustCompile(`(?i)^\s*(|module|importmap|.*(script|babel|jsx|shader).*)\s*$`)
	markupAddress  = regexp.MustCompile(`(?is)^\s*data:(?:text/html|text/plain|image/svg\+xml)([^,]*),(.*)`)
)

func wordsInMarkup(text string) []string {
	var words, shown []string
	for _, match := range shownAttribute.FindAllStringSubmatch(text, -1) {
		shown = append(shown, strings.ToLower(match[1]))
	}
	tokens := html.NewTokenizer(strings.NewReader(text))
	tokens.AllowCDATA(true) // SVG has text in it
	var within html.Token
	for tokens.Next() != html.ErrorToken {
		token := tokens.Token()
		if token.Type == html.TextToken {
			words = append(words, wordsWithin(within, token.Data)...)
		}
		within = html.Token{}
		if token.Type == html.StartTagToken {
			within = token
		}
		for _, attribute := range token.Attr {
			words = append(words, wordsInAttribute(token, attribute, shown)...)
		}
	}
	return words
}

// wordsWithin reads the text that follows an element's start tag.
func wordsWithin(element html.Token, text string) []string {
	holdsData := func(a html.Attribute) bool { return a.Key == "type" && !scriptType.MatchString(a.Val) }
	switch {
	case element.Data == "style":
		return wordsInStyles(text)
	case element.Data == "script" && !slices.ContainsFunc(element.Attr, holdsData):
		return wordsInScript(text)
	}
	return []string{text}
}

// wordsInAttribute takes the names of the attributes that the file's own styles show.
func wordsInAttribute(element html.Token, attribute html.Attribute, shown []string) []string {
	name, value := attribute.Key, attribute.Val
	describes := func(a html.Attribute) bool { return a.Key != "content" && describingMeta.MatchString(a.Val) }
	// What a script or a custom element does with an attribute is not known, so that goes by its look.
	handedOn := strings.HasPrefix(name, "data-") || strings.Contains(element.Data, "-") && !slices.Contains([]string{"class", "id", "part", "slot"}, name)
	switch {
	case slices.Contains(spokenAttributes, name) || slices.Contains(shown, name):
		return []string{value}
	case element.Data == "meta" && name == "content" && slices.ContainsFunc(element.Attr, describes):
		return []string{value}
	case name == "srcdoc":
		return wordsInMarkup(value)
	case name == "style":
		return wordsInStyles(value)
	case strings.HasPrefix(name, "on"):
		return wordsInScript(value)
	case markupAddress.MatchString(value):
		return wordsInMarkup(contentOf(value))
	case handedOn && looksLikeProse.MatchString(value):
		return []string{value}
	}
	return nil
}

// contentOf decodes a data: address. One that is not well encoded is taken as it is written.
func contentOf(address string) string {
	match := markupAddress.FindStringSubmatch(address)
	content := match[2]
	if unescaped, err := url.PathUnescape(content); err == nil {
		content = unescaped
	}
	if decoded, err := base64.StdEncoding.DecodeString(content); err == nil && strings.HasSuffix(match[1], ";base64") {
		return string(decoded)
	}
	return content
}
