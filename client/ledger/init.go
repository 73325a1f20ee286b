package ledger

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/internal/canonical"
	"github.com/vernier/vernier/client/internal/needs"
)

var (
	globSyntax = regexp.MustCompile(`[*?\[{]`)
	plainYAML  = regexp.MustCompile(`^[\pL\pN_][\pL\pN_./*-]*$`)
)

// Init writes a project file in dir that gives the checks to every page there and below. It replaces nothing.
func Init(dir string, checks []string) (*Project, error) {
	pages, err := glob(dir, "**/*.{html,htm}")
	if err != nil {
		return nil, err
	}
	root, err := needs.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	pages = filter(pages, func(page string) bool {
		_, there := root.Locate(page)
		return there
	})
	if len(pages) == 0 {
		return nil, mistakef("there is no .html file in this folder or below it; run vernier init where the pages are, or write a %s with a url subject", ProjectFile)
	}
	var text strings.Builder
	text.WriteString("version: 1\nroot: . # what pages may load\n\n")
	text.WriteString("# For every subject. The values are the check's options; vernier checks lists the checks.\nchecks:\n")
	for _, name := range firstOfEach(checks, func(name string) string { return name }) {
		if !checkName.MatchString(name) {
			return nil, mistakef("%q cannot name a check; vernier checks lists them", name)
		}
		fmt.Fprintf(&text, "  %s: {}\n", name)
	}
	text.WriteString("\nreviews: [] # the kinds that approval needs, such as visual\n\n")
	text.WriteString("# A page that is added to one of these folders is under the gate at once.\nsubjects:\n")
	var patterns []string
	for _, page := range pages {
		patterns = append(patterns, path.Join(globSyntax.ReplaceAllString(path.Dir(page), "[$0]"), "*"+path.Ext(page)))
	}
	slices.Sort(patterns)
	for _, pattern := range slices.Compact(patterns) {
		if !plainYAML.MatchString(pattern) {
			pattern = string(canonical.JSON(pattern))
		}
		fmt.Fprintf(&text, "  - glob: %s\n", pattern)
	}

	name := filepath.Join(dir, ProjectFile)
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return nil, mistakef("there is a %s here already; edit it, or delete it first", ProjectFile)
	} else if err != nil {
		return nil, err
	}
	_, err = file.WriteString(text.String())
	err = cmp.Or(err, file.Close())
	if err != nil {
		return nil, errors.Join(err, os.Remove(name))
	}
	return ReadProject(dir)
}
