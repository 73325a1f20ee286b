package ledger

import (
	"cmp"
	"strings"
)

// entry is one item of subjects: as it was written.
type entry struct {
	line                             int
	id, reason                       string
	glob, file, url, site, storybook string
	exclude, inputs, reviews, routes []string // nil if not given
	checks                           *field
	scene                            object        // its view, source and steps, as a request has them
	spa                              bool          // of a site
	matrix                           []combination // nil if not given
	serve                            *devServer
}

var entryKeys = []string{
	"glob", "exclude", "id", "file", "url", "site", "storybook", "serve", "spa", "routes", "matrix", "view", "source", "steps",
	"inputs", "checks", "reviews", "because",
}

func readEntry(item field) (entry, error) {
	e := entry{line: item.line, scene: object{}}
	item.key = "a subject"
	fields, err := item.fields(`"- glob: pages/*.html"`, entryKeys...)
	if err != nil {
		return e, err
	}
	for _, f := range fields {
		if err := e.read(f); err != nil {
			return e, err
		}
	}
	if e.serve != nil && e.glob+e.file+e.site+e.storybook == "" {
		e.url = cmp.Or(e.url, e.serve.url)
	}
	return e, e.validate()
}

func (e *entry) read(f field) (err error) {
	texts := map[string]*string{"id": &e.id, "glob": &e.glob, "file": &e.file, "url": &e.url, "site": &e.site, "storybook": &e.storybook, "because": &e.reason}
	lists := map[string]*[]string{"exclude": &e.exclude, "inputs": &e.inputs, "reviews": &e.reviews, "routes": &e.routes}
	switch {
	case texts[f.key] != nil:
		*texts[f.key], err = f.text()
	case lists[f.key] != nil:
		*lists[f.key], err = f.texts()
	case f.key == "checks":
		e.checks = &f
	case f.key == "spa":
		e.spa, err = f.boolean()
	case f.key == "matrix":
		e.matrix, err = readMatrix(f)
	case f.key == "serve":
		e.serve, err = readDevServer(f)
	default:
		e.scene[f.key], err = readScenePart(f)
	}
	if err == nil && f.key == "routes" {
		err = validateRoutes(f.line, e.routes)
	}
	return err
}

// sources lists what the entry says to load. Without any, it adds to subjects above.
func (e *entry) sources() []string {
	return without([]string{e.glob, e.file, e.url, e.site, e.storybook}, []string{""})
}

func (e *entry) validate() error {
	message := ""
	switch {
	case len(e.sources()) > 1 || e.glob != "" && e.id != "":
		message = "a subject has one of glob, file, url, site and storybook, and a glob takes no id; begin another subject with -"
	case e.glob+e.id+e.file+e.site+e.storybook == "":
		message = "this subject needs a glob, a file, a site, a storybook, or an id with its url"
	case e.exclude != nil && e.glob+e.storybook == "" && !e.crawls():
		message = "exclude goes with a glob, a storybook or routes: crawl; move it there"
	case e.url != "" && !isAddress(e.url):
		message = "url must begin with http:// or https://; for a page on disk, use file"
	case e.serve != nil && e.url == "":
		message = "serve is for a url, and what is on disk needs no server; delete one of the two"
	case e.spa && e.site == "":
		message = "spa goes with a site; move it there"
	case e.routes != nil && e.site+e.url == "":
		message = "routes go with a site, a url or serve; move them there"
	case e.matrix != nil && len(e.sources()) == 0:
		message = "a matrix makes subjects, so it goes where the file, url or site is given; move it there"
	default:
		return nil
	}
	return mistakeAt(e.line, "%s", message)
}

func isAddress(text string) bool {
	return strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "${")
}
