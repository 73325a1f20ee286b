package upload

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/api"
)

// maxMissed bounds the record of a page that makes up names without end.
const maxMissed = 10_000

// Find looks a name up without recording it. Other capitals find a file too, if only one file fits.
func (s *Set) Find(name string) (File, bool) {
	name, err := Clean(name)
	if err != nil {
		return File{}, false
	}
	if file, found := s.exact[exactKey(name)]; found {
		return file, true
	}
	if alike := s.caseless[caselessKey(name)]; len(alike) == 1 {
		return alike[0], true
	}
	return File{}, false
}

// Read is Find for a file that the job depends on: it is recorded as loaded, or as missing.
func (s *Set) Read(name string) (File, error) {
	name, err := Clean(name)
	if err != nil {
		return File{}, err
	}
	file, found := s.Find(name)
	s.mu.Lock()
	defer s.mu.Unlock()
	if found {
		s.loaded[file.Name] = api.Loaded{Path: file.Name, SHA256: file.SHA256}
		return file, nil
	}
	if len(s.loaded) < len(s.files)+maxMissed {
		s.loaded[name] = api.Loaded{Path: name, Missing: true}
	}
	return File{}, api.Problemf(api.Invalid, "%q is not among the uploads (%s); send it as a files part with that filename", name, s.Summary())
}

// PassOver records a name at which a file would have answered a route. A name that is missed as well stays missing.
func (s *Set) PassOver(name string) {
	name, err := Clean(name)
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, known := s.loaded[name]; err == nil && !known && len(s.loaded) < len(s.files)+maxMissed {
		s.loaded[name] = api.Loaded{Path: name, Route: true}
	}
}

// InOtherCapitals reports whether name found the file only because capitals were ignored.
func (f File) InOtherCapitals(name string) bool {
	name, err := Clean(name)
	return err == nil && exactKey(name) != exactKey(f.Name)
}

// Loaded lists what was read or missed, by path.
func (s *Set) Loaded() []api.Loaded {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.SortedFunc(maps.Values(s.loaded), func(a, b api.Loaded) int { return strings.Compare(a.Path, b.Path) })
}

// Missing lists the paths that were missed, in order.
func (s *Set) Missing() []string {
	return s.paths(func(entry api.Loaded) bool { return entry.Missing })
}

// Routes lists the paths that were passed over, in order.
func (s *Set) Routes() []string {
	return s.paths(func(entry api.Loaded) bool { return entry.Route })
}

func (s *Set) paths(wanted func(api.Loaded) bool) (paths []string) {
	for _, entry := range s.Loaded() {
		if wanted(entry) {
			paths = append(paths, entry.Path)
		}
	}
	return paths
}

// Summary names the first few files, for a message.
func (s *Set) Summary() string {
	const shown = 5
	if len(s.files) == 0 {
		return "there are none"
	}
	var names []string
	for _, file := range s.files[:min(shown, len(s.files))] {
		names = append(names, file.Name)
	}
	if len(s.files) > shown {
		names = append(names, fmt.Sprintf("and %d more", len(s.files)-shown))
	}
	return strings.Join(names, ", ")
}
