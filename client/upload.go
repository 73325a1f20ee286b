package client

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/vernier/vernier/client/internal/needs"
)

// Upload is a file, or a set of files, that goes with a request. Files are read as they are sent,
// and one Upload can serve any number of calls at once.
type Upload struct{ addTo func(*form) error }

// File uploads one file under its base name.
func File(path string) Upload { return FileAs(filepath.Base(path), path) }

// FileAs uploads one file under a name, which may have folders with slashes between them.
func FileAs(name, path string) Upload {
	return Upload{func(f *form) error {
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		if !info.Mode().IsRegular() {
			return fmt.Errorf("%s is not a regular file: send a folder with Folder, and a pipe's contents with Bytes", path)
		}
		f.parts = append(f.parts, diskPart(name, path))
		return nil
	}}
}

// Bytes uploads data under a name, which may have folders with slashes between them.
func Bytes(name string, data []byte) Upload {
	return Upload{func(f *form) error {
		f.parts = append(f.parts, part{name, func() (io.ReadCloser, error) {
			return io.NopCloser(bytes.NewReader(data)), nil
		}})
		return nil
	}}
}

// Folder uploads every file under dir, except dotfiles and links that lead out of it.
// What lies in a linked folder is sent as by Needed, and a file that the job misses and may not have is told of in the same way.
func Folder(dir string) Upload {
	return Upload{func(f *form) error {
		root, err := needs.OpenRoot(dir)
		if err != nil {
			return err
		}
		f.roots = append(f.roots, needs.NewFinder(root))
		return walkVisible(os.DirFS(dir), func(name string, _ fs.DirEntry) {
			if path, ok := root.Locate(name); ok {
				f.parts = append(f.parts, diskPart(name, path))
			}
		})
	}}
}

// FS uploads every regular file of fsys, except dotfiles.
func FS(fsys fs.FS) Upload {
	return Upload{func(f *form) error {
		return walkVisible(fsys, func(name string, entry fs.DirEntry) {
			if entry.Type().IsRegular() {
				f.parts = append(f.parts, part{name, func() (io.ReadCloser, error) { return fsys.Open(name) }})
			}
		})
	}}
}

// Needed uploads only those files under root that the job needs: the ones that the request names, as paths
// from root, and the ones that they load. Dotfiles and anything outside root are never sent.
//
// Plain references in HTML, CSS and JavaScript are followed beforehand. If the job still misses a file that
// is there, the call is made again with it; paths given as known, from an earlier result's Loaded, save that run.
//
// If the job misses a file that is there and may not be sent, a check has no verdict, for the reason api.NotSent.
// Any other answer has a note. Either names the file and the remedy.
func Needed(root string, known ...string) Upload { return NeededIn(root, root, known...) }

// NeededIn is Needed for a root whose links may lead to any file of the folder project that is not hidden.
func NeededIn(project, root string, known ...string) Upload {
	return Upload{func(f *form) error {
		opened, err := needs.OpenRootIn(project, root)
		if err != nil {
			return err
		}
		f.roots = append(f.roots, needs.NewFinder(opened))
		f.known = append(f.known, known...)
		return nil
	}}
}

// wholeSite has Needed follow links beforehand. The job would report each page that it misses,
// but that takes one run for each step away from the home page.
var wholeSite = Upload{func(f *form) error {
	for _, root := range f.roots {
		root.Crawls = true
	}
	f.known = append(f.known, "robots.txt", "sitemap.xml")
	return nil
}}

func walkVisible(fsys fs.FS, visit func(name string, entry fs.DirEntry)) error {
	return fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		hidden := name != "." && strings.HasPrefix(entry.Name(), ".")
		if hidden && entry.IsDir() {
			return fs.SkipDir
		}
		if !hidden && !entry.IsDir() {
			visit(name, entry)
		}
		return nil
	})
}
