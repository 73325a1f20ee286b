package ledger

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/vernier/vernier/client/internal/describe"
)

var conflictMark = regexp.MustCompile(`(?m)^(<{7}|>{7})( |\r?$)`)

// ReadText reads a file that people edit and merge, in UTF-8 or with a byte-order mark. Its mistakes call it name.
func ReadText(path, name string) ([]byte, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return decodeText(text, name)
}

func decodeText(text []byte, name string) (_ []byte, err error) {
	if len(text) > 0 && text[0] >= utf8.RuneSelf {
		if text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text); err != nil {
			return nil, &Mistake{File: name, Message: "this is not text; save it as UTF-8"}
		}
	}
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		at := bytes.IndexFunc(text, func(r rune) bool { return r == utf8.RuneError || r == 0 })
		return nil, &Mistake{name, lineAt(text, at), "this is not UTF-8; save the file as UTF-8"}
	}
	return text, nil
}

// conflictLine is 0 for a text without the marks of an unfinished merge.
func conflictLine(text []byte) int {
	if !bytes.Contains(text, []byte("<<<<<<<")) && !bytes.Contains(text, []byte(">>>>>>>")) {
		return 0
	}
	if at := conflictMark.FindIndex(text); at != nil {
		return lineAt(text, at[0])
	}
	return 0
}

func lineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:min(offset, len(text))], []byte("\n"))
}

// digestLength is in hex digits. It keeps the lock file readable, and 64 bits leave no room for chance.
const digestLength = 16

func digestOf(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:digestLength/2])
}

// Count writes a number with its noun.
func Count(n int, noun string) string { return describe.Count(n, noun) }

// firstFew names a few items, and counts the rest.
func firstFew(items []string) string {
	const most = 3
	if len(items) > most+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}

// joinRemarks leaves out the empty remarks, and puts a semicolon between the others unless a full stop is there.
func joinRemarks(remarks []string) string {
	remarks = filter(remarks, func(remark string) bool { return remark != "" })
	return strings.ReplaceAll(strings.Join(remarks, "; "), ".; ", ". ")
}

var plainWord = regexp.MustCompile(`^[\pL\pN_./:=@%+,-]+$`)

// Command writes a vernier command that a POSIX shell takes as these arguments.
func Command(arguments ...string) string {
	words := []string{"vernier"}
	for _, argument := range arguments {
		if !plainWord.MatchString(argument) {
			argument = "'" + strings.ReplaceAll(argument, "'", `'\''`) + "'"
		}
		words = append(words, argument)
	}
	return strings.Join(words, " ")
}

// commandOn is a command about one subject, whose id may look like a flag.
func commandOn(verb, subject string, flags ...string) string {
	if strings.HasPrefix(subject, "-") {
		return Command(append(append([]string{verb}, flags...), "--", subject)...)
	}
	return Command(append([]string{verb, subject}, flags...)...)
}
