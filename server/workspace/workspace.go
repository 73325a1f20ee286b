// Package workspace gives a service a temporary folder of its own, and clears away those of services that were killed.
// It is not meant for users.
package workspace

import (
	"cmp"
	"errors"
	"io/fs"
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

var probeContent [64 << 10]byte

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
	d := &Dir{Path: path}
	if err := d.lock(); err != nil {
		return nil, errors.Join(err, d.mark.Close(), os.RemoveAll(path))
	}
	return d, nil
}

// lock gives the mark its name once it is locked, or a service starting beside this one could take it for abandoned.
func (d *Dir) lock() error {
	d.mark = flock.New(filepath.Join(d.Path, markName+".new"))
	if err := d.mark.Lock(); err != nil {
		return err
	}
	return os.Rename(d.mark.Path(), filepath.Join(d.Path, markName))
}

// Held says that the folder and its mark are still there.
func (d *Dir) Held() bool {
	_, err := os.Lstat(filepath.Join(d.Path, markName))
	return err == nil && isOwnFolder(d.Path)
}

// Reclaim makes the folder and its mark again, at the same path, if they have been removed.
func (d *Dir) Reclaim() error {
	if d.Held() {
		return nil
	}
	if err := os.MkdirAll(d.Path, 0o700); err != nil {
		return err
	}
	if !isOwnFolder(d.Path) { // the name was free for anybody to take
		return &fs.PathError{Op: "reclaim", Path: d.Path, Err: syscall.EEXIST}
	}
	_ = d.mark.Close()
	return d.lock()
}

// Probe writes a small file and removes it. Unlike a count of free space, that meets quotas and read-only disks too.
func (d *Dir) Probe() error {
	file, err := os.CreateTemp(d.Path, "probe")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = file.Write(probeContent[:])
	return cmp.Or(err, file.Close())
}

// Remove deletes the folder. The mark goes last, so that whatever is left if this is cut short is still known for ours.
func (d *Dir) Remove() {
	defer func() { _ = d.mark.Close() }()
	if !isOwnFolder(d.Path) {
		return
	}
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
		path := filepath.Join(parent, entry.Name())
		if !strings.HasPrefix(entry.Name(), prefix) || !isOwnFolder(path) {
			continue
		}
		mark := flock.New(filepath.Join(path, markName), flock.SetFlag(os.O_RDWR))
		if abandoned, _ := mark.TryLock(); abandoned {
			(&Dir{Path: path, mark: mark}).Remove()
		}
	}
}

func isOwnFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir() && int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid()
}
