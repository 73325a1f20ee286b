package fonts

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// linkedSet is a folder of links to the pinned fonts.
func linkedSet(t *testing.T) string {
	t.Helper()
	paths, err := findAll(usualFolders())
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	for i, font := range pinnedFiles() {
		link := filepath.Join(folder, font.path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(link), 0o700), os.Symlink(paths[i], link)); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestTheFingerprintIsTheSameWhereverTheSetIs(t *testing.T) {
	for _, choice := range []string{Pinned, linkedSet(t)} {
		set, err := Prepare(choice, t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		if got := set.Fingerprint(); got != "pinned-fcf17" {
			t.Errorf("--fonts %s has the fingerprint %s. A new one expires the results of every project with baselines", choice, got)
		}
	}
}

func TestAWrongFileIsNamed(t *testing.T) {
	const missing, different = "truetype/dejavu/DejaVuSans.ttf", "truetype/lohit-tamil/Lohit-Tamil.ttf"
	folder := linkedSet(t)
	font, err := os.ReadFile(filepath.Join(folder, different))
	if err != nil {
		t.Fatal(err)
	}
	font[len(font)/2]++
	err = errors.Join(os.Remove(filepath.Join(folder, missing)), os.Remove(filepath.Join(folder, different)))
	if err := errors.Join(err, os.WriteFile(filepath.Join(folder, different), font, 0o600)); err != nil {
		t.Fatal(err)
	}
	for choice, parts := range map[string][]string{
		folder:      {missing + ", from Debian 12's fonts-dejavu-core, is not in " + folder, different + " differs", "deploy/setup.sh fonts"},
		t.TempDir(): {"and 36 more"},
		"pined":     {`--fonts is "pined"; give system, pinned or a folder`},
	} {
		_, err := Prepare(choice, t.TempDir())
		for _, part := range parts {
			if err == nil || !strings.Contains(err.Error(), part) {
				t.Errorf("%q is missing from: %v", part, err)
			}
		}
	}
	if _, err := findAll([]string{folder, linkedSet(t)}); err != nil {
		t.Errorf("a second folder has the right files, and yet: %v", err)
	}
}
