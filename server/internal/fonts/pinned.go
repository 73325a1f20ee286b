package fonts

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"errors"
	"fmt"
	"html"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var (
	//go:embed pinned.txt
	manifest string
	//go:embed fonts.conf
	configTemplate string
)

// file is one font of the pinned set.
type file struct{ sha256, path, debianPackage string }

func pinnedFiles() (files []file) {
	for line := range strings.Lines(manifest) {
		if words := strings.Fields(line); words[0] != "#" {
			files = append(files, file{words[0], words[1], words[2]})
		}
	}
	return files
}

// pinnedFingerprint has twelve characters, which is what the ledger keeps.
func pinnedFingerprint() string {
	hash := sha256.New()
	for _, font := range pinnedFiles() {
		_, _ = io.WriteString(hash, font.sha256+filepath.Base(font.path))
	}
	_, _ = io.WriteString(hash, configTemplate)
	return "pinned-" + hex.EncodeToString(hash.Sum(nil))[:5]
}

// pinnedSet links the fonts into one new folder. Fontconfig breaks ties by path, so where they are kept must not show.
func pinnedSet(folders []string, dir string) (Set, error) {
	paths, err := findAll(folders)
	if err != nil {
		return Set{}, err
	}
	dir, err = filepath.Abs(filepath.Join(dir, "fonts"))
	if err != nil {
		return Set{}, err
	}
	set := Set{ConfigFile: filepath.Join(dir, "fonts.conf"), Fingerprint: pinnedFingerprint, links: map[string]string{}}
	for _, path := range paths {
		set.links[filepath.Join(dir, "files", filepath.Base(path))] = path
	}
	return set, set.Place()
}

// Place writes the set's files afresh. The machine's own fonts have none.
func (s Set) Place() error {
	if s.ConfigFile == "" {
		return nil
	}
	dir := filepath.Dir(s.ConfigFile)
	if err := cmp.Or(os.RemoveAll(dir), os.MkdirAll(filepath.Join(dir, "files"), 0o700)); err != nil {
		return err
	}
	for link, path := range s.links {
		if err := os.Symlink(path, link); err != nil {
			return err
		}
	}
	// It gets its name once it is whole, or a full disk would leave half of it in place.
	if err := os.WriteFile(s.ConfigFile+".new", []byte(strings.ReplaceAll(configTemplate, "FOLDER", html.EscapeString(dir))), 0o600); err != nil {
		return err
	}
	return os.Rename(s.ConfigFile+".new", s.ConfigFile)
}

// InPlace says that none of the set's files has been removed.
func (s Set) InPlace() bool {
	return s.ConfigFile == "" || !slices.ContainsFunc(append(slices.Collect(maps.Keys(s.links)), s.ConfigFile), func(path string) bool {
		_, err := os.Lstat(path)
		return err != nil
	})
}

// findAll gives the absolute path of each font, or says which are wrong.
func findAll(folders []string) ([]string, error) {
	const mostNamed = 3
	var paths, faults []string
	for _, font := range pinnedFiles() {
		path, err := font.find(folders)
		if err != nil {
			faults = append(faults, err.Error())
		}
		paths = append(paths, path)
	}
	if len(faults) == 0 {
		return paths, nil
	}
	if len(faults) > mostNamed {
		faults = append(faults[:mostNamed], fmt.Sprintf("and %d more", len(faults)-mostNamed))
	}
	return nil, fmt.Errorf("the pinned fonts are incomplete:\n  %s\n"+
		"Run deploy/setup.sh fonts in Vernier's source, or take the folder %s from its tarball or image and name it in --fonts (VERNIER_FONTS).\n"+
		"With VERNIER_FONTS=%s this machine's fonts are used, and baselines made elsewhere may not match",
		strings.Join(faults, "\n  "), folderName, System)
}

// find takes the first copy that has the right contents.
func (f file) find(folders []string) (string, error) {
	fault := fmt.Errorf("%s, from Debian 12's %s, is not in %s", f.path, f.debianPackage, strings.Join(folders, " or "))
	for _, folder := range folders {
		path := filepath.Join(folder, f.path)
		sum, err := sumOf(path)
		switch {
		case sum == f.sha256:
			return filepath.Abs(path)
		case err == nil:
			fault = fmt.Errorf("%s differs from the one in Debian 12's %s", path, f.debianPackage)
		case !errors.Is(err, fs.ErrNotExist):
			fault = err
		}
	}
	return "", fault
}

func sumOf(path string) (string, error) {
	font, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = font.Close() }()
	hash := sha256.New()
	_, err = io.Copy(hash, font)
	return hex.EncodeToString(hash.Sum(nil)), err
}
