// Package prose finds the words that a source file shows or speaks to people, whatever its markup and style.
// Text reviews store a digest of them, so a change in what is found expires those reviews.
package prose

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// CanRead is false only for the name of a picture, a film, a font or the like. Any other kind of file may hold words.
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
	extension := strings.ToLower(filepath.Ext(name))
	if slices.Contains(wordless, extension) {
		return nil
	}
	if extract, known := extractors[extension]; known {
		return extract
	}
	return strings.Fields
}

var wordless = strings.Fields(`.png .apng .jpg .jpeg .jfif .gif .webp .avif .heic .heif .jxl .bmp .tif .tiff .ico .cur .hdr .exr .ktx2
	.mp4 .m4v .webm .mov .mkv .avi .mpg .mpeg .ogv .mp3 .m4a .aac .ogg .oga .opus .wav .flac
	.woff .woff2 .ttf .otf .eot .glb .map .glsl .vert .frag .wgsl`)

var extractors = map[string]func(string) []string{
	".html": wordsInMarkup, ".htm": wordsInMarkup, ".xhtml": wordsInMarkup, ".svg": wordsInMarkup,
	".vue": wordsInMarkup, ".svelte": wordsInMarkup, ".astro": wordsInMarkup,
	".css": wordsInStyles, ".scss": wordsInStyles, ".less": wordsInStyles,
	".js": wordsInScript, ".mjs": wordsInScript, ".cjs": wordsInScript, ".ts": wordsInScript, ".jsx": wordsInScript, ".tsx": wordsInScript,
}

const literal = `"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)'`

var (
	cssString = regexp.MustCompile(literal)
	// A property that shows its strings, or a custom one that may be handed to it.
	cssContent = regexp.MustCompile(`(?i)(?:^|[\s;{/])(?:content|quotes|list-style(?:-type)?|text-overflow|--[\w-]+)\s*:((?:` + literal + `|[^;{}"'])*)`)
	cssURL     = regexp.MustCompile(`(?i)url\(\s*(?:` + literal + `|[^)]*)\s*\)`)
	// A comment, a string with whatever puts it on the screen, or text between tags as JSX has it.
	scriptText = regexp.MustCompile(`//.*|/\*(?s:.*?)\*/|((?:textContent|innerText|innerHTML|title|alt)\s*\+?=\s*|(?:fillText|strokeText|append|alert)\(\s*)?(?:` +
		literal + "|`((?:[^`\\\\]|\\\\.)*)`)" + `|>([^<>{}()=;"]+)</`)
	substitution = regexp.MustCompile(`\$\{[^}]*\}`)
	// Prose begins with a capital, is in a script beyond Latin, names a price, or has two plain words in a row.
	looksLikeProse = regexp.MustCompile(`^\s*\p{Lu}|[^\PL\p{Latin}]|\p{Sc} ?\d|\d ?\p{Sc}|(^|\s)\pL+[,.!?:]? \pL+([,.!?:]|\s|$)`)
)

func wordsInStyles(text string) []string {
	var words []string
	for _, declaration := range cssContent.FindAllStringSubmatch(cssURL.ReplaceAllString(text, ""), -1) {
		for _, match := range cssString.FindAllStringSubmatch(declaration[1], -1) {
			words = append(words, match[1]+match[2])
		}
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
