package baselines

import (
	"math/rand/v2"
	"path"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
)

func TestNamesAreReadable(t *testing.T) {
	for subject, want := range map[string]string{
		"shop/pricing":            `shop/pricing\.visual\.png`,
		"shop/pricing@phone,dark": `shop/pricing@phone,dark\.visual\.png`,
		"Shop/Café?tab=2":         `shop-café-tab-2~[0-9a-f]{10}\.visual\.png`,
		"aux":                     `aux~[0-9a-f]{10}\.visual\.png`,
		"../up":                   `up~[0-9a-f]{10}\.visual\.png`,
	} {
		if got := Name(subject, "visual"); !regexp.MustCompile("^" + want + "$").MatchString(got) {
			t.Errorf("%q has the baseline %q, want %s", subject, got, want)
		}
	}
}

func TestNoTwoCellsShareAFileOnAnyDisk(t *testing.T) {
	pieces := []string{"a", "A", "b", ".", "..", "/", "-", " ", "?", "\\", "é", "e\u0301", "@x", "+motion", ".visual", ".png", "~", strings.Repeat("長", 90)}
	checks := []string{"visual", "Visual", "a.visual", "a", "a_", "a-"}
	unsafe := regexp.MustCompile(`(^|/)[./]|[. ]/|[<>:"\\|?*]|[^/]{200}`)
	random := rand.New(rand.NewPCG(1, 2))
	owners, folders := map[string][2]string{}, map[string]bool{}
	for range 5000 {
		cell := [2]string{"", checks[random.IntN(len(checks))]}
		for range 1 + random.IntN(4) {
			cell[0] += pieces[random.IntN(len(pieces))]
		}
		for _, name := range Of("visual", []byte(`{"motion": true, "states": [{"name": "x"}]}`), Name(cell[0], cell[1])) {
			name = strings.ToLower(norm.NFC.String(name))
			if other, taken := owners[name]; taken && other != cell || unsafe.MatchString(name) || len(path.Base(name)) > 200 {
				t.Fatalf("%q has the baseline %q, and its other owner is %q", cell, name, other)
			}
			owners[name], folders[path.Dir(name)] = cell, true
		}
	}
	for folder := range folders {
		if cell, isFile := owners[folder]; isFile {
			t.Errorf("the baseline of %q is a folder too", cell)
		}
	}
}
