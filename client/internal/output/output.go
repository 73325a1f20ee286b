// Package output writes files whole or not at all, and never over a command's inputs. It is not meant for users.
package output

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// Stdout is the name that stands for standard output in --out.
const Stdout = "-"

// OwnFolder is where files go that nobody has named. It is also the ledger's.
const OwnFolder = ".vernier"

// ErrIsInput means that an output would have replaced an input.
var ErrIsInput = errors.New("is one of the inputs; choose another --out")

// Check says whether path can be written, so that a command can refuse before it does any work.
func Check(path string, inputs []string) error {
	existing, err := os.Stat(path)
	if err != nil {
		if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
			return fmt.Errorf("cannot write %s: there is no folder %s", path, filepath.Dir(path))
		}
		return nil
	}
	if existing.IsDir() {
		return fmt.Errorf("%s is a folder; name a file", path)
	}
	for _, input := range inputs {
		if info, err := os.Stat(input); err == nil && os.SameFile(existing, info) {
			return fmt.Errorf("%s %w", path, ErrIsInput)
		}
	}
	return nil
}

// CheckFolders is Check for a path whose folders will be made.
func CheckFolders(path string, inputs []string) error {
	for folder := filepath.Dir(path); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(folder); err == nil {
			break
		}
		path = folder
	}
	return Check(path, inputs)
}

// WriteInFolder is Write, and makes the file's folder first.
func WriteInFolder(path string, content io.Reader, inputs []string) error {
	if err := makeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	return Write(path, content, inputs)
}

// makeFolder makes a folder and those above it. Git is told to leave OwnFolder alone.
func makeFolder(folder string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	ignore := filepath.Join(OwnFolder, ".gitignore")
	if _, err := os.Stat(ignore); err != nil && strings.HasPrefix(folder, OwnFolder+string(filepath.Separator)) {
		return os.WriteFile(ignore, []byte("*\n"), 0o666)
	}
	return nil
}

// Write saves all of content at path. On any error, what was there stays.
func Write(path string, content io.Reader, inputs []string) error {
	if err := Check(path, inputs); err != nil {
		return err
	}
	mode := os.FileMode(0o666)
	if existing, err := os.Stat(path); err == nil {
		if !existing.Mode().IsRegular() { // a device or a pipe must not be replaced by a file
			return fill(path, os.O_WRONLY, 0, content)
		}
		mode = existing.Mode().Perm()
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	draft := filepath.Join(filepath.Dir(path), ".vernier-"+rand.Text())
	defer func() { _ = os.Remove(draft) }()
	if err := fill(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode, content); err != nil {
		return fmt.Errorf("%s was not written: %w", path, err)
	}
	return os.Rename(draft, path)
}

func fill(path string, flag int, mode os.FileMode, content io.Reader) error {
	file, err := os.OpenFile(path, flag, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
