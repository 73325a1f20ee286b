package ledger

import (
	"bytes"
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/internal/canonical"
	"github.com/vernier/vernier/client/internal/needs"
)

const projectVersion = 1

// sectionKeys are the top-level keys that other packages read, through Project.Section.
var sectionKeys = []string{"explore", "compose", "critic", "targets"}

// Project is a vernier.yaml, with its subjects found on disk.
type Project struct {
	// Dir is the folder of the project file, and Root the one that pages may load from. Both are absolute.
	Dir, Root string
	// Subjects are in the order of their ids.
	Subjects []Subject
	// Columns names every check that some subject has, in the order of the file.
	Columns []string

	rootName string // from Dir, with slashes
	root     needs.Root
	isBuild  bool // whether the root is the folder of a site
	sections map[string]field
	server   *devServer // at the top of the file, or nil
	crawls   []*crawl
}

// Subject is a page, picture or film under the gate. Exactly one of File and URL is set.
type Subject struct {
	ID      string
	File    string   // a path from the root, with any ?query; with Site, the page in that folder that answers at Route
	URL     string   // may hold ${NAME}
	Inputs  []string // globs from the project's folder, of further files that it is made from
	Checks  []Check
	Reviews []string // the kinds that approval needs
	Because string   // why it departs from the common checks
	Line    int
	Site    string // the folder of a site or a Storybook, from the project's folder; it is this subject's root
	Route   string // what to open in the site or at the URL; may hold ${NAME}

	siteRoot    needs.Root
	scene       object     // the view, source and steps for all its checks
	combination object     // the view that a matrix gives it
	server      *devServer // nil unless a gate must start one
	crawl       *crawl     // nil unless its route is one of a crawl
}

// Source is the subject's file or URL, with its route and the command that serves it.
func (s *Subject) Source() string {
	source := s.File + s.URL
	switch {
	case s.Site != "":
		source = s.Route + " in " + s.Site
	case s.Route != "":
		source = s.Route + " at " + s.URL
	}
	if s.server != nil {
		source += ", served by " + s.server.command
	}
	return source
}

// Path is the subject's file without its query, or empty for a URL.
func (s *Subject) Path() string {
	name, _, _ := strings.Cut(s.File, "?")
	return name
}

// Unwatched reports that no file tells when the subject changes, so that its results never last.
func (s *Subject) Unwatched() bool { return s.URL != "" && len(s.Inputs) == 0 }

// Check finds one of the subject's checks by its name in the project file, or gives nil.
func (s *Subject) Check(name string) *Check {
	if at := slices.IndexFunc(s.Checks, func(c Check) bool { return c.Name == name }); at >= 0 {
		return &s.Checks[at]
	}
	return nil
}

// Subject finds a subject by its id, or gives nil.
func (p *Project) Subject(id string) *Subject {
	at, found := slices.BinarySearchFunc(p.Subjects, id, func(s Subject, id string) int { return strings.Compare(s.ID, id) })
	if !found {
		return nil
	}
	return &p.Subjects[at]
}

// Needed uploads the files that a job needs from the root, as client.Needed does. Their links may lead anywhere in the project.
func (p *Project) Needed(known ...string) client.Upload {
	return client.NeededIn(p.Dir, p.Root, known...)
}

// ReadProject reads the project file in dir. What is wrong with it comes as a *Mistake.
func ReadProject(dir string) (*Project, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	text, err := ReadText(filepath.Join(dir, ProjectFile), ProjectFile)
	if err != nil {
		return nil, err
	}
	document, err := parseYAML(text)
	if err != nil {
		return nil, err
	}
	top := field{"the file", document.Line, document}
	if err := checkVersion(top); err != nil {
		return nil, err
	}
	fields, err := top.fields("checks: and subjects:", append([]string{"version", "root", "classes", "checks", "reviews", "serve", "subjects"}, sectionKeys...)...)
	if err != nil {
		return nil, err
	}
	p := &Project{Dir: dir, rootName: ".", sections: map[string]field{}}
	var common Subject
	var classes sizeBands
	subjects, rootLine := field{line: 1}, 1
	for _, f := range fields {
		switch f.key {
		case "root":
			p.rootName, err = f.text()
			rootLine = f.line
		case "checks":
			common.Checks, err = p.overlayChecks(nil, f)
		case "classes":
			classes, err = readClasses(f)
		case "reviews":
			common.Reviews, err = f.texts()
		case "serve":
			p.server, err = readDevServer(f)
		case "subjects":
			subjects = f
		default:
			p.sections[f.key] = f
		}
		if err != nil {
			return nil, err
		}
	}
	p.rootName = slashed(p.rootName)
	p.Root = filepath.Join(dir, p.rootName)
	if p.root, err = needs.OpenRootIn(dir, p.Root); err != nil || path.IsAbs(p.rootName) {
		return nil, mistakeAt(rootLine, "root must be a folder, given by its path from this file; %q is not", p.rootName)
	}
	if err := p.findSubjects(subjects, common); err != nil {
		return nil, err
	}
	for _, subject := range p.Subjects {
		for i := range subject.Checks {
			classes.resolve(&subject.Checks[i])
		}
	}
	if p.server != nil && !slices.ContainsFunc(p.Subjects, func(s Subject) bool { return s.server == p.server }) {
		return nil, mistakeAt(p.server.line, "no subject has a url at %s; add one, such as {id: app, url: %[1]s}, or delete serve", p.server.url)
	}
	return p, nil
}

// checkVersion comes before all else, since a later version may have other keys.
func checkVersion(top field) error {
	fields, err := top.fields("checks: and subjects:")
	for _, f := range fields {
		if f.key != "version" {
			continue
		}
		if version, _ := strconv.ParseFloat(f.value.Value, 64); version > projectVersion {
			return mistakeAt(f.line, "version %s is newer than this program, which reads version %d; upgrade vernier", f.value.Value, projectVersion)
		} else if version != projectVersion {
			return mistakeAt(f.line, "there is no version %q; write version: %d", f.value.Value, projectVersion)
		}
	}
	return err
}

// Section decodes one of the top-level keys explore, compose, critic and targets into target, by its JSON tags.
// It returns the key's line, or 0 if the file has none.
func (p *Project) Section(key string, target any) (line int, err error) {
	f, given := p.sections[key]
	if !given || isNull(f.value) {
		return 0, nil
	}
	value, err := plainValue(f)
	if err != nil {
		return f.line, err
	}
	if err := decodeStrictly(value, target); err != nil {
		return f.line, mistakeAt(f.line, "%s: %s; correct it or leave it out", key, strings.TrimPrefix(err.Error(), "json: "))
	}
	return f.line, nil
}

// decodeStrictly puts a plain value into target by its JSON tags, and refuses a key that it has no field for.
func decodeStrictly(value, target any) error {
	decoder := json.NewDecoder(bytes.NewReader(canonical.JSON(value)))
	decoder.DisallowUnknownFields()
	return decoder.Decode(target)
}

// slashed spells a path as it is on any system, also when it was typed on Windows.
func slashed(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }
