// Package needs finds the files that a page needs, under a root that it never leaves. It is not meant for users.
package needs

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Root is a folder whose visible files may be sent.
type Root struct{ dir string }

// OpenRoot fails unless dir is a folder.
func OpenRoot(dir string) (Root, error) {
	resolved, err := filepath.Abs(dir)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if err != nil {
		return Root{}, err
	}
	if info, err := os.Stat(resolved); err != nil || !info.IsDir() {
		return Root{}, fmt.Errorf("%s is not a folder", dir)
	}
	return Root{resolved}, nil
}

// Locate returns the place on disk of the regular file with this slash-separated name.
// Neither the name nor what its links lead to may be hidden or outside the root.
func (r Root) Locate(name string) (string, bool) {
	local, err := filepath.Localize(name)
	if err != nil || !Visible(local) {
		return "", false
	}
	resolved, err := filepath.EvalSymlinks(filepath.Join(r.dir, local))
	if err != nil {
		return "", false
	}
	if within, err := filepath.Rel(r.dir, resolved); err != nil || !Visible(within) {
		return "", false
	}
	info, err := os.Stat(resolved)
	return resolved, err == nil && info.Mode().IsRegular()
}

// spelling returns a name as the disk spells it, where that differs only in capitals and one file fits.
// The service forgives the same, as do the disks that most pages are written on.
func (r Root) spelling(name string) string {
	if _, err := filepath.Localize(name); err != nil {
		return name
	}
	spelled := ""
	for element := range strings.SplitSeq(name, "/") {
		folder := filepath.Join(r.dir, spelled)
		if _, err := os.Lstat(filepath.Join(folder, element)); err != nil {
			entries, _ := os.ReadDir(folder)
			entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return !strings.EqualFold(e.Name(), element) })
			if len(entries) != 1 {
				return name
			}
			element = entries[0].Name()
		}
		spelled = path.Join(spelled, element)
	}
	return spelled
}

// Visible reports whether no element of a relative path begins with a dot, which also rules out "..".
func Visible(relative string) bool {
	return !strings.Contains("/"+filepath.ToSlash(relative), "/.")
}
