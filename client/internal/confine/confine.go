// Package confine keeps the paths that a coding agent gives under the working folder. It is not meant for users.
package confine

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Path is Inside, and also refuses anything hidden.
func Path(path string) (string, error) {
	local, err := Inside(path)
	if slices.ContainsFunc(strings.Split(filepath.ToSlash(local), "/"), func(part string) bool { return part != "." && strings.HasPrefix(part, ".") }) {
		return "", fmt.Errorf("%s is hidden by a leading dot, and may not be read or written", local)
	}
	return local, err
}

// Inside gives a path from the working folder. It refuses one that leads out of it, also through a link. The file need not exist.
func Inside(path string) (string, error) {
	working, err := os.Getwd()
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(working, path)
	}
	path = filepath.Clean(path)
	root, err := filepath.EvalSymlinks(working)
	if err != nil {
		return "", err
	}
	resolved, err := resolve(path)
	local, relErr := filepath.Rel(root, resolved)
	if err != nil || relErr != nil || !filepath.IsLocal(local) {
		return "", fmt.Errorf("%s is not under the working folder, %s, and nothing else may be read or written", path, working)
	}
	return local, nil
}

// resolve follows the links in as much of a path as exists. A link that leads nowhere is an error, since a write would follow it.
func resolve(path string) (string, error) {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return filepath.EvalSymlinks(path)
	}
	folder, err := resolve(filepath.Dir(path))
	return filepath.Join(folder, filepath.Base(path)), err
}
