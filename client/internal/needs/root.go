// Package needs finds the files that a page needs, under a root that it never leaves. It is not meant for users.
package needs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Root is a folder whose visible files may be sent.
type Root struct {
	dir     string
	project string // a further folder that links may lead into
}

// OpenRoot fails unless dir is a folder.
func OpenRoot(dir string) (Root, error) { return OpenRootIn(dir, dir) }

// OpenRootIn gives a root whose links may lead to any visible file of a project.
func OpenRootIn(project, dir string) (root Root, err error) {
	root.dir, err = realFolder(dir)
	if err == nil {
		root.project, err = realFolder(project)
	}
	return root, err
}

func realFolder(dir string) (string, error) {
	resolved, err := filepath.Abs(dir)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(resolved); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder", dir)
	}
	return resolved, nil
}

// Locate returns the place on disk of the regular file with this slash-separated name.
// Neither the name nor what its links lead to may be hidden or outside the root.
func (r Root) Locate(name string) (string, bool) {
	onDisk, _ := r.Examine(name)
	return onDisk, onDisk != ""
}

// Examine is Locate with a reason. For a file that is there and may not be sent, it gives the cause and the remedy
// in place of a path. Both are empty if there is no such file.
func (r Root) Examine(name string) (onDisk, refusal string) {
	local, err := filepath.Localize(name)
	if err != nil {
		return "", ""
	}
	resolved, err := filepath.EvalSymlinks(filepath.Join(r.dir, local))
	var info fs.FileInfo
	if err == nil {
		info, err = os.Stat(resolved)
	}
	switch {
	case errors.Is(err, fs.ErrPermission):
		return "", "a folder on the way to it cannot be read; give yourself access"
	case err != nil || info.IsDir():
		return "", ""
	case !Visible(local):
		return "", "what has a leading dot in its path may hold secrets; rename or move it, or serve the site and check its URL"
	case !info.Mode().IsRegular():
		return "", "it is not a regular file; put one in its place"
	case !showsIn(r.dir, resolved) && !showsIn(r.project, resolved):
		return "", fmt.Sprintf("a link leads to %s, which is hidden or outside the root; copy the file in, or choose a root that holds it", r.fromRoot(resolved))
	}
	return resolved, ""
}

// fromRoot keeps one machine's folders out of a message that may be committed.
func (r Root) fromRoot(onDisk string) string {
	relative, err := filepath.Rel(r.dir, onDisk)
	if err != nil {
		return onDisk
	}
	return filepath.ToSlash(relative)
}

// packageStore is where pnpm, Bun, Deno and Yarn keep the packages that node_modules links to.
var packageStore = regexp.MustCompile(`(^|/)node_modules/\.(pnpm|bun|deno|store)/`)

func showsIn(folder, onDisk string) bool {
	within, err := filepath.Rel(folder, onDisk)
	return err == nil && Visible(packageStore.ReplaceAllString(filepath.ToSlash(within), "${1}node_modules/"))
}

// Visible reports whether no element of a relative path begins with a dot, which also rules out "..".
// The folder .well-known is meant for the public (RFC 8615), and counts as visible.
func Visible(relative string) bool {
	return !strings.Contains(strings.ReplaceAll("/"+filepath.ToSlash(relative), "/.well-known/", "/"), "/.")
}

// Above looks for a name in the folders that hold the root. It gives how many levels up the nearest such file is, or 0.
func (r Root) Above(name string) int {
	local, err := filepath.Localize(name)
	if err != nil {
		return 0
	}
	// The top of the file system is left out: its bin and lib belong to no site.
	for folder, levels := filepath.Dir(r.dir), 1; folder != filepath.Dir(folder); folder, levels = filepath.Dir(folder), levels+1 {
		if info, err := os.Stat(filepath.Join(folder, local)); err == nil && !info.IsDir() {
			return levels
		}
	}
	return 0
}
