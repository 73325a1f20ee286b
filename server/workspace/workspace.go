// Package workspace gives a service a temporary folder of its own, and clears away those of services that were killed.
// It is not meant for users.
package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/gofrs/flock"
)

const (
	prefix = "vernierd-"
	// markName is a file that says whose folder this is. It is locked for as long as its service lives.
	markName = "vernierd.lock"
)

// Dir is a folder that a living service holds.
type Dir struct {
	Path string
	mark *flock.Flock
}

// Claim makes a new folder under parent, after removing the abandoned ones there.
func Claim(parent string) (*Dir, error) {
	parent, err := filepath.Abs(parent)
	if err != nil {
		return nil, err
	}
	sweep(parent)
	path, err := os.MkdirTemp(parent, prefix)
	if err != nil {
		return nil, err
	}
	// The mark gets its name once it is locked, or a service starting beside this one could take it for abandoned.
	d := &Dir{Path: path, mark: flock.New(filepath.Join(path, markName+".new"))}
	if err = d.mark.Lock(); err == nil {
		err = os.Rename(d.mark.Path(), filepath.Join(path, markName))
	}
	if err != nil {
		return nil, errors.Join(err, d.mark.Close(), os.RemoveAll(path))
	}
	return d, nil
}

// Remove deletes the folder. The mark goes last, so that whatever is left if this is cut short is still known for ours.
func (d *Dir) Remove() {
	defer func() { _ = d.mark.Close() }()
	entries, _ := os.ReadDir(d.Path)
	for _, entry := range entries {
		if entry.Name() != markName && os.RemoveAll(filepath.Join(d.Path, entry.Name())) != nil {
			return
		}
	}
	_ = os.RemoveAll(d.Path)
}

// sweep removes a folder only if it is this user's, is no link, and has a mark that nobody holds.
func sweep(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), prefix) || !entry.IsDir() || !isOwn(entry) {
			continue
		}
		path := filepath.Join(parent, entry.Name())
		mark := flock.New(filepath.Join(path, markName), flock.SetFlag(os.O_RDWR))
		if abandoned, _ := mark.TryLock(); abandoned {
			(&Dir{Path: path, mark: mark}).Remove()
		}
	}
}

func isOwn(entry os.DirEntry) bool {
	info, err := entry.Info()
	return err == nil && int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid()
}
