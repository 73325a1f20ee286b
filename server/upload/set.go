// Package upload keeps one request's files on disk, finds them by name, and records which were read or missed.
// It is not meant for users.
package upload

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/vernier/vernier/client/api"
)

// File is one upload.
type File struct {
	// Name is its relative path, with forward slashes.
	Name string
	// Path is on disk. Only its last element comes from the sender.
	Path   string
	SHA256 string
}

// Set is a request's files and its scratch space. Add every file first; the rest is safe for concurrent use.
type Set struct {
	dir      string
	maxFiles int
	files    []File
	exact    map[string]File
	caseless map[string][]File
	folders  map[string]string // the exactKey of a folder, to the name of a file in it
	scratch  atomic.Int64

	mu     sync.Mutex
	loaded map[string]api.Loaded
}

// NewSet makes an empty set in a new folder under parent.
func NewSet(parent string, maxFiles int) (*Set, error) {
	dir, err := os.MkdirTemp(parent, "request-")
	if err != nil {
		return nil, err
	}
	return &Set{
		dir: dir, maxFiles: maxFiles,
		exact: map[string]File{}, caseless: map[string][]File{}, folders: map[string]string{}, loaded: map[string]api.Loaded{},
	}, nil
}

// Add streams a file to disk.
func (s *Set) Add(sentName string, content io.Reader) error {
	if len(s.files) >= s.maxFiles {
		return api.Problemf(api.TooLarge, "the request has more than %d files; send only what the page needs, or raise --max-files", s.maxFiles)
	}
	name, err := Clean(sentName)
	if err != nil {
		return err
	}
	if name == "." || strings.HasSuffix(sentName, "/") {
		return api.Problemf(api.Invalid, "the filename %q is a folder; send each file in it as a part of its own", sentName)
	}
	key := exactKey(name)
	if err := s.refuseClash(name, key); err != nil {
		return err
	}
	// A folder each keeps the base name, which a file input shows, without trusting the sender's folders.
	file := File{Name: name, Path: filepath.Join(s.dir, strconv.Itoa(len(s.files)), path.Base(name))}
	if file.SHA256, err = store(file.Path, content); err != nil {
		return err
	}
	s.files = append(s.files, file)
	s.exact[key] = file
	s.caseless[caselessKey(name)] = append(s.caseless[caselessKey(name)], file)
	for folder := path.Dir(key); folder != "."; folder = path.Dir(folder) {
		s.folders[folder] = name
	}
	return nil
}

func (s *Set) refuseClash(name, key string) error {
	const both = "%q is uploaded as a file, but is a folder in %q; rename one of them"
	if _, taken := s.exact[key]; taken {
		return api.Problemf(api.Invalid, "two files are named %q; send each once, with its folders in its filename (curl: -F 'files=@a/x.css;filename=a/x.css')",
			name)
	}
	if inside, taken := s.folders[key]; taken {
		return api.Problemf(api.Invalid, both, name, inside)
	}
	for folder := path.Dir(key); folder != "."; folder = path.Dir(folder) {
		if file, taken := s.exact[folder]; taken {
			return api.Problemf(api.Invalid, both, file.Name, name)
		}
	}
	return nil
}

func store(path string, content io.Reader) (sum string, err error) {
	if err := os.Mkdir(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	file, err := os.Create(path)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	_, err = io.Copy(io.MultiWriter(file, hash), content)
	return hex.EncodeToString(hash.Sum(nil)), errors.Join(err, file.Close())
}

// Files are in the order in which they were sent.
func (s *Set) Files() []File { return s.files }

// Scratch gives a new path, ending in suffix, that is removed with the set.
func (s *Set) Scratch(suffix string) string {
	return filepath.Join(s.dir, "scratch-"+strconv.FormatInt(s.scratch.Add(1), 10)+strings.ReplaceAll(suffix, "/", "_"))
}

// Intact says that nothing else has removed the set's folder or any of its files.
func (s *Set) Intact() bool {
	isGone := func(path string) bool {
		_, err := os.Lstat(path)
		return errors.Is(err, os.ErrNotExist)
	}
	return !isGone(s.dir) && !slices.ContainsFunc(s.files, func(file File) bool { return isGone(file.Path) })
}

// Remove deletes the files and the scratch space.
func (s *Set) Remove() error { return os.RemoveAll(s.dir) }
