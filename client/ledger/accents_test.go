package ledger_test

import (
	"flag"
	"os"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/vernier/vernier/client/internal/needs"
)

var update = flag.Bool("update", false, "write the SDK's table of decompositions")

// The test is here because the SDK's packages, and their tests, may not import the library that is the reference.
func TestAccentKeyIsAlikeForBothSpellingsOfEveryCharacter(t *testing.T) {
	var table strings.Builder
	entries := 0
	for r := rune(0x80); r <= unicode.MaxRune; r++ {
		composed := string(r)
		decomposed := norm.NFD.String(composed)
		// Left out are two old spaces and the second copies of Chinese characters, which no disk turns into others.
		if decomposed == composed || unicode.Is(unicode.Han, r) || unicode.IsSpace(r) {
			continue
		}
		if !*update && needs.AccentKey(composed) != needs.AccentKey(decomposed) {
			t.Fatalf("%U and %U have different keys; run this test with -update", r, []rune(decomposed))
		}
		if !unicode.Is(unicode.Hangul, r) {
			entries++
			table.WriteString(composed + decomposed + map[bool]string{false: " ", true: "\n"}[entries%30 == 0])
		}
	}
	if *update {
		if err := os.WriteFile("../internal/needs/decompositions.txt", []byte(strings.TrimSpace(table.String())+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
		return
	}
	if needs.AccentKey("caf\u00e9") == needs.AccentKey("caf\u00e8") || needs.AccentKey("\u1ec7") != needs.AccentKey("e\u0302\u0323") {
		t.Error("different accents must differ, and their order must not matter")
	}
}
