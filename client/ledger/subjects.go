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

// roll holds the subjects of the entries so far.
type roll struct {
	project *Project
	common  Subject
	found   map[string]Subject
	namedAt map[string]int // the line of the entry that gives an id by name
}

func (p *Project) findSubjects(list field, common Subject) error {
	if list.value == nil || len(list.items()) == 0 {
		return mistakeAt(list.line, `there are no subjects, and a gate over nothing cannot hold; under subjects:, add one such as "- glob: pages/*.html"`)
	}
	r := roll{p, common, map[string]Subject{}, map[string]int{}}
	for _, item := range list.items() {
		e, err := readEntry(item)
		if err != nil {
			return err
		}
		take := r.add
		if len(e.sources()) == 0 {
			take = r.amend
		}
		if err := take(e); err != nil {
			return err
		}
		r.namedAt[e.id] = e.line
	}
	p.Subjects = slices.SortedFunc(maps.Values(r.found), func(a, b Subject) int { return strings.Compare(a.ID, b.ID) })
	for i := range p.Subjects {
		p.Subjects[i].stageChecks()
	}
	p.Columns = slices.DeleteFunc(p.Columns, func(name string) bool {
		return !slices.ContainsFunc(p.Subjects, func(s Subject) bool { return s.Check(name) != nil })
	})
	return nil
}

func (r roll) add(e entry) error {
	settings, err := r.project.settingsOf(e, r.common, r.common)
	if err != nil {
		return err
	}
	sources, err := r.project.sourcesOf(e, settings)
	if err != nil {
		return err
	}
	for _, source := range inEach(sources, e.matrix) {
		if earlier, taken := r.found[source.ID]; taken {
			return usedTwice(e, earlier)
		}
		r.found[source.ID] = settings.loading(source)
	}
	return nil
}

// amend lays an entry over the subject with its id or, if there is none, over those in that folder of ids or fitting that glob.
func (r roll) amend(e entry) error {
	ids := []string{e.id}
	if earlier, exact := r.found[e.id]; !exact {
		ids = filter(slices.Sorted(maps.Keys(r.found)), func(id string) bool { return matchesAny([]string{e.id}, id) })
	} else if r.namedAt[e.id] != 0 {
		return usedTwice(e, earlier)
	}
	mayBeFound := slices.ContainsFunc(r.project.Uncrawled(), func(id string) bool { return strings.HasPrefix(e.id, id+"/") })
	if len(ids) == 0 && !mayBeFound {
		return mistakeAt(e.line, "no subject above has the id %q (they are %s); correct it, or give this one a file or a url",
			e.id, cmp.Or(firstFew(slices.Sorted(maps.Keys(r.found))), "none"))
	}
	for _, id := range ids {
		amended, err := r.project.settingsOf(e, r.found[id], r.common)
		if err != nil {
			return err
		}
		r.found[id] = amended
	}
	return nil
}

func usedTwice(e entry, earlier Subject) error {
	return mistakeAt(e.line, "the id %q is used twice, here and at line %d; join the two, give one another id, or exclude the file from a glob",
		earlier.ID, earlier.Line)
}

// matchesAny reports whether a name fits one of the globs, or lies in one of the folders.
func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return doublestar.MatchUnvalidated(slashed(pattern), name) || strings.HasPrefix(name, slashed(pattern)+"/")
	})
}

// loading gives a subject that has only an id and a source these settings.
func (s Subject) loading(source Subject) Subject {
	source.Inputs, source.Checks, source.Reviews, source.Because, source.Line, source.scene = s.Inputs, s.Checks, s.Reviews, s.Because, s.Line, s.scene
	return source
}

// settingsOf lays an entry over what its subjects have so far.
func (p *Project) settingsOf(e entry, base, common Subject) (Subject, error) {
	s := base
	s.Line, s.Because, s.scene = e.line, cmp.Or(e.reason, base.Because), overlaid(base.scene, e.scene)
	if e.spa {
		s.scene = overlaid(s.scene, object{"source": object{"spa": true}})
	}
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
		return s, mistakeAt(e.line, "%s departs from the common checks or reviews; say why under because:", cmp.Or(e.id, e.glob, e.file, e.site, e.storybook))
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
func (p *Project) sourcesOf(e entry, settings Subject) ([]Subject, error) {
	switch {
	case e.storybook != "":
		return p.storiesOf(e)
	case e.site+e.url != "":
		return p.routesOf(e, settings)
	}
	return p.filesOf(e)
}

// filesOf gives the subjects of a file or a glob.
func (p *Project) filesOf(e entry) ([]Subject, error) {
	name, query, hasQuery := strings.Cut(e.file, "?")
	names := []string{slashed(name)}
	if e.glob != "" {
		var err error
		if names, err = p.mustMatch(e.line, "the glob", e.glob); err != nil {
			return nil, err
		}
		for _, pattern := range e.exclude {
			before := len(names)
			names = slices.DeleteFunc(names, func(name string) bool { return matchesAny([]string{pattern}, name) })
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
			return nil, mistakeAt(e.line, "%s is a link that leads nowhere; fix it, or exclude it", name)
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
