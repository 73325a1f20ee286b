// Package source turns the SOURCE arguments of a command into things to send. It is not meant for users.
package source

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/internal/needs"
)

// Source is one page, picture or film. Exactly one of URL and File is set.
type Source struct {
	Label string // as the user would write it
	URL   string
	File  string // a path from Root, with any ?query
	Path  string // of File, on disk
	Root  string // where the files that it needs come from
}

// supporting are the kinds of file that a folder holds for its pages' sake.
var supporting = strings.Fields(".css .js .mjs .ts .map .json .wasm .woff .woff2 .ttf .otf .md .txt .yaml .yml .lock")

// Expand resolves files, URLs and folders, in order. Root is empty unless the user chose one.
// It also returns the supporting files that it passed over in folders.
func Expand(arguments []string, root string) (sources []Source, passedOver []string, err error) {
	if _, err := needs.OpenRoot(cmp.Or(root, ".")); err != nil {
		return nil, nil, fmt.Errorf("--root: %w", err)
	}
	for _, argument := range arguments {
		found, others, err := expandOne(argument, root)
		if err != nil {
			return nil, nil, err
		}
		sources, passedOver = append(sources, found...), append(passedOver, others...)
	}
	return sources, passedOver, nil
}

func expandOne(argument, root string) ([]Source, []string, error) {
	if address, err := url.Parse(argument); err == nil && (address.Scheme == "http" || address.Scheme == "https") {
		return []Source{{Label: address.Redacted(), URL: argument, Root: cmp.Or(root, ".")}}, nil, nil
	}
	path, query := argument, ""
	info, err := os.Stat(path)
	if at := strings.Index(argument, "?"); err != nil && at >= 0 {
		path, query = argument[:at], argument[at:]
		info, err = os.Stat(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, fmt.Errorf("%s: no such file or folder (a URL begins with http:// or https://)", path)
	} else if err != nil {
		return nil, nil, err
	}
	if info.IsDir() {
		index := filepath.Join(path, "index.html")
		if _, err := os.Stat(index); err != nil {
			return eachFile(path, query, root)
		}
		return site(argument, index, query, cmp.Or(root, path))
	}
	source, err := file(argument, path, query, root)
	return []Source{source}, nil, err
}

// site names a folder and not its index.html, so that it opens at the address that a visitor uses.
func site(label, index, query, root string) ([]Source, []string, error) {
	source, err := file(label, index, "", root)
	source.File = cmp.Or(strings.TrimSuffix(source.File, filepath.Base(index)), "./") + query
	return []Source{source}, nil, err
}

func eachFile(dir, query, root string) (sources []Source, passedOver []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, nil, err
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if info, err := os.Stat(path); !needs.Visible(entry.Name()) || err == nil && info.IsDir() {
			continue
		}
		if entry.Type()&fs.ModeSymlink != 0 && !holds(cmp.Or(root, "."), path) && !holds(cmp.Or(root, dir), path) {
			return nil, nil, fmt.Errorf("%s is a link to something hidden, missing or outside the root: name the files, or set --root", path)
		}
		if slices.Contains(supporting, strings.ToLower(filepath.Ext(path))) {
			passedOver = append(passedOver, path)
			continue
		}
		source, err := file(path+query, path, query, root)
		if err != nil {
			return nil, nil, err
		}
		sources = append(sources, source)
	}
	if len(sources) == 0 {
		return nil, nil, fmt.Errorf("%s holds no index.html and no page, picture or video; subfolders are not searched", dir)
	}
	return sources, passedOver, nil
}

func file(label, path, query, root string) (Source, error) {
	if root == "" {
		root = "."
		if !holds(root, path) {
			resolved, err := filepath.EvalSymlinks(path)
			if err != nil {
				return Source{}, err
			}
			path, root = resolved, filepath.Dir(resolved)
		}
	}
	if !holds(root, path) {
		return Source{}, fmt.Errorf("%s cannot be sent: it must be a regular file under the root, %s, and not hidden by a leading dot", label, root)
	}
	return Source{Label: label, File: nameUnder(root, path) + query, Path: path, Root: root}, nil
}

// NameOf is the name under which a file on disk is sent with the source, if it can be.
func (s Source) NameOf(path string) (name string, isUnderRoot bool) {
	return nameUnder(s.Root, path), holds(s.Root, path)
}

func holds(root, path string) bool {
	opened, err := needs.OpenRoot(root)
	if err != nil {
		return false
	}
	_, ok := opened.Locate(nameUnder(root, path))
	return ok
}

// nameUnder is empty, or begins with "..", for a path outside root.
func nameUnder(root, path string) string {
	name, _ := filepath.Rel(realFolder(root), filepath.Join(realFolder(filepath.Dir(path)), filepath.Base(path)))
	return filepath.ToSlash(name)
}

func realFolder(dir string) string {
	dir, _ = filepath.Abs(dir)
	resolved, _ := filepath.EvalSymlinks(dir)
	return resolved
}
