package ledger

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

// glob lists the files that a pattern finds from dir, in order, with accents composed or not. It looks into linked
// folders. A link that leads nowhere is listed, for the caller to refuse. The project's own records and baselines are never listed.
func glob(dir, pattern string) ([]string, error) {
	var all []string
	for _, spelling := range slices.Compact([]string{pattern, norm.NFC.String(pattern), norm.NFD.String(pattern)}) {
		base, rest := doublestar.SplitPattern(spelling)
		folder := newSourceFolder(dir, base, spelling)
		names, err := doublestar.Glob(folder, rest, doublestar.WithFilesOnly(), doublestar.WithFailOnIOErrors(), doublestar.WithNoFollow())
		if err != nil {
			return nil, err
		}
		// A disk that forgives the spelling finds the same files again.
		found := map[string]bool{}
		for _, name := range all {
			found[norm.NFC.String(name)] = true
		}
		for _, name := range names {
			name = path.Join(base, name)
			if !isLockOf(dir, name) && !isInBaselineFolder(name) && !found[norm.NFC.String(name)] {
				all = append(all, name)
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all), nil
}

func isLockOf(dir, name string) bool {
	return path.Base(name) == LockFile && withoutLinks(filepath.Join(dir, path.Dir(name))) == withoutLinks(dir)
}

// sourceFolder shows a linked folder as a folder, and keeps wildcards out of loops, pipes and sockets. It also keeps
// them out of dotfiles and node_modules, unless the pattern spells those out.
type sourceFolder struct {
	fs.FS
	project, top string // on disk, without links
	pattern      string
	places       map[string]string // of the folders so far, on disk and without links
	followed     map[string]string // the name by which each link behind another link was first reached
}

func newSourceFolder(dir, base, pattern string) sourceFolder {
	top := filepath.Join(dir, base)
	return sourceFolder{os.DirFS(top), withoutLinks(dir), withoutLinks(top), pattern, map[string]string{}, map[string]string{}}
}

// withoutLinks leaves a path as it is if it leads nowhere.
func withoutLinks(onDisk string) string {
	if resolved, err := filepath.EvalSymlinks(onDisk); err == nil {
		return resolved
	}
	return onDisk
}

func (f sourceFolder) placeOf(folder string) string {
	if folder == "." {
		return f.top
	}
	if f.places[folder] == "" {
		f.places[folder] = withoutLinks(filepath.Join(f.placeOf(path.Dir(folder)), path.Base(folder)))
	}
	return f.places[folder]
}

func (f sourceFolder) ReadDir(folder string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(f.FS, folder)
	var shown []fs.DirEntry
	for _, entry := range entries {
		name := entry.Name()
		if (strings.HasPrefix(name, ".") || name == "node_modules") && !strings.Contains("/"+f.pattern, "/"+name) {
			continue
		}
		if entry.Type() == fs.ModeSymlink {
			target, statErr := fs.Stat(f.FS, path.Join(folder, name))
			switch {
			case errors.Is(statErr, fs.ErrPermission):
				return nil, statErr
			case errors.Is(statErr, syscall.ELOOP) || statErr == nil && target.IsDir() && !f.follows(folder, name):
				continue
			case statErr == nil:
				entry = fs.FileInfoToDirEntry(target)
			}
		}
		if entry.Type()&^(fs.ModeDir|fs.ModeSymlink) == 0 {
			shown = append(shown, entry)
		}
	}
	return shown, err
}

// follows is false for a link to a folder that the search is in already.
func (f sourceFolder) follows(folder, name string) bool {
	// Folders that all link to each other have more ways through them than can be walked, so a link behind another is taken once.
	link, reached := filepath.Join(f.placeOf(folder), name), filepath.Join(f.top, folder, name)
	if reached != link {
		f.followed[link] = cmp.Or(f.followed[link], reached)
		if f.followed[link] != reached {
			return false
		}
	}
	goal := f.placeOf(path.Join(folder, name))
	if strings.HasPrefix(f.project, strings.TrimSuffix(goal, string(filepath.Separator))+string(filepath.Separator)) {
		return false // it holds the project
	}
	for above := folder; above != "."; above = path.Dir(above) {
		if f.placeOf(above) == goal {
			return false
		}
	}
	return goal != f.top
}
