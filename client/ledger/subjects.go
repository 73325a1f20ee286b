package ledger

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"github.com/vernier/vernier/client/internal/needs"
)

// entry is one item of subjects: as it was written.
type entry struct {
	line                        int
	id, glob, file, url, reason string
	exclude, inputs, reviews    []string // nil if not given
	checks                      *field
}

func readEntry(item field) (entry, error) {
	e := entry{line: item.line}
	item.key = "a subject"
	fields, err := item.fields(`"- glob: pages/*.html"`, "glob", "exclude", "id", "file", "url", "inputs", "checks", "reviews", "because")
	texts := map[string]*string{"id": &e.id, "glob": &e.glob, "file": &e.file, "url": &e.url, "because": &e.reason}
	lists := map[string]*[]string{"exclude": &e.exclude, "inputs": &e.inputs, "reviews": &e.reviews}
	for _, f := range fields {
		if text, ok := texts[f.key]; ok {
			*text, err = f.text()
		} else if list, ok := lists[f.key]; ok {
			*list, err = f.texts()
		} else {
			e.checks = &f
		}
		if err != nil {
			break
		}
	}
	switch {
	case err != nil:
		return e, err
	case e.glob != "" && e.id+e.file+e.url != "" || e.file != "" && e.url != "":
		return e, mistakeAt(e.line, "a subject has one of glob, file and url, and a glob takes no id; begin another subject with -")
	case e.glob+e.id+e.file == "":
		return e, mistakeAt(e.line, "this subject needs a glob, a file, or an id with its url")
	case e.exclude != nil && e.glob == "":
		return e, mistakeAt(e.line, "exclude goes with a glob; move it there")
	case e.url != "" && !strings.HasPrefix(e.url, "http://") && !strings.HasPrefix(e.url, "https://") && !strings.HasPrefix(e.url, "${"):
		return e, mistakeAt(e.line, "url must begin with http:// or https://; for a page on disk, use file")
	}
	return e, nil
}

func (p *Project) findSubjects(list field, common Subject) error {
	if list.value == nil || len(list.items()) == 0 {
		return mistakeAt(list.line, `there are no subjects, and a gate over nothing cannot hold; under subjects:, add one such as "- glob: pages/*.html"`)
	}
	found := map[string]Subject{}
	namedAt := map[string]int{} // the line of the entry that gives an id by name
	for _, item := range list.items() {
		e, err := readEntry(item)
		if err != nil {
			return err
		}
		base, sources := common, []Subject(nil)
		if e.glob+e.file+e.url != "" {
			sources, err = p.sourcesOf(e)
		} else if earlier, ok := found[e.id]; ok {
			base, sources = earlier, []Subject{earlier}
			if namedAt[e.id] == 0 {
				delete(found, e.id)
			}
		} else {
			err = mistakeAt(e.line, "no subject above has the id %q (they are %s); correct it, or give this one a file or a url",
				e.id, cmp.Or(firstFew(slices.Sorted(maps.Keys(found))), "none"))
		}
		if err != nil {
			return err
		}
		settings, err := p.settingsOf(e, base, common)
		if err != nil {
			return err
		}
		for _, source := range sources {
			if earlier, taken := found[source.ID]; taken {
				return mistakeAt(e.line, "the id %q is used twice, here and at line %d; join the two, give one another id, or exclude the file from a glob",
					source.ID, earlier.Line)
			}
			settings.ID, settings.File, settings.URL = source.ID, source.File, source.URL
			found[source.ID] = settings
		}
		namedAt[e.id] = e.line
	}
	p.Subjects = slices.SortedFunc(maps.Values(found), func(a, b Subject) int { return strings.Compare(a.ID, b.ID) })
	p.Columns = slices.DeleteFunc(p.Columns, func(name string) bool {
		return !slices.ContainsFunc(p.Subjects, func(s Subject) bool { return s.Check(name) != nil })
	})
	return nil
}

// settingsOf lays an entry over what its subjects have so far.
func (p *Project) settingsOf(e entry, base, common Subject) (Subject, error) {
	s := base
	s.Line, s.Because = e.line, cmp.Or(e.reason, base.Because)
	if e.checks != nil {
		var err error
		if s.Checks, err = p.overlayChecks(base.Checks, *e.checks); err != nil {
			return s, err
		}
	}
	if e.reviews != nil {
		s.Reviews = e.reviews
	}
	departs := len(common.Checks) > 0 && !sameChecks(s.Checks, base.Checks) || len(without(base.Reviews, s.Reviews)) > 0
	if departs && e.reason == "" {
		return s, mistakeAt(e.line, "%s departs from the common checks or reviews; say why under because:", cmp.Or(e.id, e.glob, e.file))
	}
	s.Inputs = slices.Clone(base.Inputs)
	for _, pattern := range e.inputs {
		if _, err := p.mustMatch(e.line, "the input", pattern); err != nil {
			return s, err
		}
		s.Inputs = append(s.Inputs, slashed(pattern))
	}
	return s, nil
}

// sourcesOf gives subjects that have only an id and a source.
func (p *Project) sourcesOf(e entry) ([]Subject, error) {
	if e.url != "" {
		return []Subject{{ID: e.id, URL: e.url}}, nil
	}
	name, query, hasQuery := strings.Cut(e.file, "?")
	names := []string{slashed(name)}
	if e.glob != "" {
		var err error
		if names, err = p.mustMatch(e.line, "the glob", e.glob); err != nil {
			return nil, err
		}
		for _, pattern := range e.exclude {
			before := len(names)
			names = slices.DeleteFunc(names, func(name string) bool {
				return doublestar.MatchUnvalidated(slashed(pattern), name) || strings.HasPrefix(name, slashed(pattern)+"/")
			})
			if before > 0 && len(names) == 0 {
				return nil, mistakeAt(e.line, "exclude leaves nothing of the glob %q; narrow %q", e.glob, pattern)
			}
		}
	}
	var subjects []Subject
	for _, name := range names {
		within, err := filepath.Rel(p.Root, filepath.Join(p.Dir, name))
		file := p.spelledAsOnDisk(filepath.ToSlash(within))
		onDisk, refusal := p.root.Examine(file)
		switch {
		case refusal != "":
			return nil, mistakeAt(e.line, "%s cannot be sent: %s", name, refusal)
		case e.glob != "" && !exists(filepath.Join(p.Dir, name)):
			return nil, mistakeAt(e.line, "%s is a link that leads nowhere; mend it, or exclude it", name)
		case err != nil || onDisk == "":
			return nil, mistakeAt(e.line, "%s is not a visible file under the root, %q; correct the path, which counts from this file, or change root", name, p.rootName)
		}
		if strings.Contains(file, "?") {
			return nil, mistakeAt(e.line, "the ? in the name of %s would begin a query; rename the file", name)
		}
		if hasQuery {
			file, name = file+"?"+query, strings.TrimSuffix(name, ".html")+"?"+query
		}
		subjects = append(subjects, Subject{ID: cmp.Or(e.id, strings.TrimSuffix(name, ".html")), File: file})
	}
	return subjects, nil
}

// spelledAsOnDisk finds a file whose accents are composed where those that were typed are not, or the other way round.
func (p *Project) spelledAsOnDisk(name string) string {
	if norm.NFC.String(name) == norm.NFD.String(name) || exists(filepath.Join(p.Root, name)) {
		return name
	}
	for _, candidate := range needs.NewListing(p.root).Candidates(name) {
		if needs.AccentKey(candidate) == needs.AccentKey(name) {
			return candidate
		}
	}
	return name
}

func (p *Project) mustMatch(line int, what, pattern string) ([]string, error) {
	names, err := glob(p.Dir, slashed(pattern))
	if err != nil {
		return nil, mistakeAt(line, "%s %q cannot be searched (%v); close its brackets, and check that its folders can be read", what, pattern, err)
	}
	if len(names) > 0 {
		return names, nil
	}
	remedy := "paths count from this file, and ** looks in subfolders"
	if underRoot, _ := glob(p.Root, slashed(pattern)); len(underRoot) > 0 {
		remedy = "paths count from this file, so write " + path.Join(p.rootName, slashed(pattern))
	}
	return nil, mistakeAt(line, "%s %q matches no file; %s", what, pattern, remedy)
}
