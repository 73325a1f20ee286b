// Package fonts chooses what the browser draws text with: the machine's fonts, or a pinned set that is the same everywhere.
package fonts

import (
	"fmt"
	"os"
	"path/filepath"
)

// The choices, besides a folder that holds the pinned set.
const (
	System = "system"
	Pinned = "pinned"
)

// folderName is that of the pinned set, both in a release and in the cache that deploy/setup.sh fills.
const folderName = "pinned-fonts"

// Set is the fonts of one service.
type Set struct {
	// ConfigFile is for FONTCONFIG_FILE. It is empty for the machine's own fonts and settings.
	ConfigFile string
	// Fingerprint waits until it is known.
	Fingerprint func() string

	links map[string]string // the path of each pinned font, by that of its link
}

// Prepare takes System, Pinned or a folder. No choice means Pinned for a program that came with the set, and else System.
// The set's files go into dir, which must outlast the browsers.
func Prepare(choice, dir string) (Set, error) {
	if choice == "" && isFolder(carried()) {
		choice = Pinned
	}
	switch {
	case choice == "" || choice == System:
		return systemSet(), nil
	case choice == Pinned:
		return pinnedSet(usualFolders(), dir)
	case isFolder(choice):
		return pinnedSet([]string{choice}, dir)
	}
	return Set{}, fmt.Errorf("--fonts is %q; give %s, %s or a folder that holds the pinned fonts", choice, System, Pinned)
}

// carried is where the image and the tarball have the set.
func carried() string {
	program, _ := os.Executable()
	return filepath.Join(filepath.Dir(program), "..", folderName)
}

func usualFolders() []string {
	if isFolder(carried()) {
		return []string{carried()}
	}
	cache, _ := os.UserCacheDir()
	return []string{filepath.Join(cache, "vernier", folderName), "/usr/share/fonts"}
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
