package needs

import (
	_ "embed"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Listing is one look at the names under a root. It reads each folder once.
type Listing struct {
	root    Root
	folders map[string]map[string][]string // the entries of each, by caselessKey
}

// NewListing has read nothing yet.
func NewListing(root Root) *Listing {
	return &Listing{root: root, folders: map[string]map[string][]string{}}
}

// Candidates lists the names on disk that have a say in what a page gets when it asks for name: the name itself and
// its folder's index.html, in any capitals and with accents composed or not. The service chooses among them, and
// forgives those differences as do the disks that most pages are written on. Not each is a file, or may be sent.
func (l *Listing) Candidates(name string) []string {
	if name == "" || name == "." {
		return l.spellings([]string{""}, "index.html")
	}
	if _, err := filepath.Localize(name); err != nil {
		return nil
	}
	found := []string{""}
	for element := range strings.SplitSeq(name, "/") {
		found = l.spellings(found, element)
	}
	return append(found, l.spellings(found, "index.html")...)
}

// spellings finds one element of a path in each of the folders. Its own spelling comes first.
func (l *Listing) spellings(folders []string, element string) []string {
	var own, others []string
	for _, folder := range folders {
		entries, listed := l.entries(folder)
		if !listed {
			own = append(own, path.Join(folder, element))
		}
		for _, entry := range entries[caselessKey(element)] {
			if entry == element {
				own = append(own, path.Join(folder, entry))
			} else {
				others = append(others, path.Join(folder, entry))
			}
		}
	}
	return append(own, others...)
}

// entries is not listed for a folder that may not be read, whose files can perhaps be opened all the same.
func (l *Listing) entries(folder string) (entries map[string][]string, listed bool) {
	entries, known := l.folders[folder]
	if known {
		return entries, entries != nil
	}
	onDisk := filepath.Join(l.root.dir, folder)
	list, err := os.ReadDir(onDisk)
	if !os.IsPermission(err) || !isFolder(onDisk) {
		entries = map[string][]string{}
	}
	for _, entry := range list {
		key := caselessKey(entry.Name())
		entries[key] = append(entries[key], entry.Name())
	}
	l.folders[folder] = entries
	return entries, entries != nil
}

func isFolder(onDisk string) bool {
	info, err := os.Stat(onDisk)
	return err == nil && info.IsDir()
}

func caselessKey(name string) string { return strings.ToLower(strings.ToUpper(AccentKey(name))) }

// The SDK uses the standard library alone, which has no Unicode normalisation. So the table is written out,
// by go test ./client/ledger -run AccentKey -update: each word is a character followed by its decomposition.
//
//go:embed decompositions.txt
var decompositionTable string

var decompositions = sync.OnceValue(func() map[rune][]rune {
	table := map[rune][]rune{}
	for word := range strings.FieldsSeq(decompositionTable) {
		runes := []rune(word)
		table[runes[0]] = runes[1:]
	}
	return table
})

// AccentKey is alike for the composed and decomposed spellings of a name: a Mac stores one, and pages hold the other.
func AccentKey(name string) string {
	if utf8.RuneCountInString(name) == len(name) {
		return name
	}
	var key []rune
	for _, r := range name {
		key = append(key, decomposed(r)...)
	}
	// The marks on one letter may come in any order.
	for start := 0; start < len(key); start++ {
		end := start
		for end < len(key) && unicode.Is(unicode.Mn, key[end]) {
			end++
		}
		slices.Sort(key[start:end])
		start = end
	}
	return string(key)
}

func decomposed(r rune) []rune {
	// A Hangul syllable is numbered by its first consonant, its vowel and its last consonant, if it has one.
	const firstSyllable, lastSyllable, vowels, endings = 0xAC00, 0xD7A3, 21, 28
	if n := r - firstSyllable; r >= firstSyllable && r <= lastSyllable {
		letters := []rune{0x1100 + n/(vowels*endings), 0x1161 + n/endings%vowels}
		if n%endings > 0 {
			letters = append(letters, 0x11A7+n%endings)
		}
		return letters
	}
	if parts, composed := decompositions()[r]; composed {
		return parts
	}
	return []rune{r}
}
