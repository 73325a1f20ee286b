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

const anyPage = "**/*.{html,htm}"

var (
	globSyntax = regexp.MustCompile(`[*?\[{]`)
	plainYAML  = regexp.MustCompile(`^[\pL\pN_][\pL\pN_./*-]*$`)
)

// Init writes a project file in dir that gives the checks to the built site and the Storybook there or, without
// those, to every page there and below. It replaces nothing.
func Init(dir string, checks []string) (*Project, error) {
	subjects, err := firstSubjects(dir)
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	text.WriteString("version: 1\n\n")
	text.WriteString("# For every subject. The values are the check's options; vernier checks lists the checks.\nchecks:\n")
	for _, name := range firstOfEach(checks, func(name string) string { return name }) {
		if !checkName.MatchString(name) {
			return nil, mistakef("%q cannot name a check; vernier checks lists them", name)
		}
		fmt.Fprintf(&text, "  %s: {}\n", name)
	}
	text.WriteString("\n" + subjects)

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

// firstSubjects is the rest of the project file, after its checks.
func firstSubjects(dir string) (string, error) {
	if builds := siteEntry(dir) + storybookEntry(dir); builds != "" {
		return "subjects:\n" + builds, nil
	}
	if isBundlerSource(dir) {
		return "", mistakef("index.html is the source of an application, which a browser cannot load as it is; "+
			"build it first (npm run build), or write a %s with serve", ProjectFile)
	}
	patterns, err := pagePatterns(dir)
	switch {
	case err != nil:
		return "", err
	case len(patterns) == 0 && exists(filepath.Join(dir, ".storybook")):
		return "", mistakef("the Storybook here has not been built; run storybook build first")
	case len(patterns) == 0:
		return "", mistakef("there is no .html file in this folder or below it; build the site first, run vernier init where the pages are, "+
			"or write a %s with a url subject", ProjectFile)
	}
	text := "root: . # what pages may load\nreviews: [] # the kinds that approval needs, such as visual\n\n" +
		"# A page that is added to one of these folders is under the gate at once.\nsubjects:\n"
	for _, pattern := range patterns {
		text += "  - glob: " + yamlText(pattern) + "\n"
	}
	return text, nil
}

// pagePatterns has a glob for each folder with pages.
func pagePatterns(dir string) (patterns []string, err error) {
	pages, err := glob(dir, anyPage)
	if err != nil {
		return nil, err
	}
	root, err := needs.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	for _, page := range pages {
		if _, there := root.Locate(page); there {
			patterns = append(patterns, path.Join(globSyntax.ReplaceAllString(path.Dir(page), "[$0]"), "*"+path.Ext(page)))
		}
	}
	slices.Sort(patterns)
	return slices.Compact(patterns), nil
}

func yamlText(text string) string {
	if plainYAML.MatchString(text) {
		return text
	}
	return string(canonical.JSON(text))
}
