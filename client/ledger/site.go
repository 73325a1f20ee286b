package ledger

import (
	"cmp"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/vernier/vernier/client/internal/needs"
)

const (
	homePage = "index.html"
	// crawlWord, among routes, stands for all that links lead to.
	crawlWord = "crawl"
)

// For gives the project as a subject's pages see it: for a site or a Storybook, with that folder as the root.
func (p *Project) For(subject *Subject) *Project {
	if subject.Site == "" {
		return p
	}
	seen := *p
	seen.Root, seen.rootName, seen.root = filepath.Join(p.Dir, subject.Site), subject.Site, subject.siteRoot
	seen.isBuild = true
	return &seen
}

func (e *entry) crawls() bool { return slices.Contains(e.routes, crawlWord) }

var roundabout = regexp.MustCompile(`//|/\.\.?(/|$)`)

func validateRoutes(line int, routes []string) error {
	if len(routes) == 0 {
		return mistakeAt(line, "there are no routes; list some, such as [/, /pricing], or write routes: crawl")
	}
	for _, route := range without(routes, []string{crawlWord}) {
		if !strings.HasPrefix(route, "/") || roundabout.MatchString(routePath(route)) {
			return mistakeAt(line, "the route %q must be a plain path from /, as /pricing is; for all that links lead to, write routes: crawl", route)
		}
	}
	return nil
}

// openBuild gives a subject that has only an id and the folder, which must hold the named page.
func (p *Project) openBuild(e entry, written, page, remedy string) (Subject, error) {
	folder := slashed(written)
	if path.IsAbs(folder) {
		return Subject{}, mistakeAt(e.line, "give %s by its path from this file, so that it is the same in every checkout", written)
	}
	root, err := needs.OpenRootIn(p.Dir, filepath.Join(p.Dir, folder))
	if err != nil {
		return Subject{}, mistakeAt(e.line, "there is no folder %s; %s, or correct the path, which counts from this file", folder, remedy)
	}
	onDisk, refusal := root.Examine(page)
	if refusal != "" {
		return Subject{}, mistakeAt(e.line, "%s cannot be sent: %s", path.Join(folder, page), refusal)
	}
	if onDisk == "" {
		return Subject{}, mistakeAt(e.line, "%s has no %s; %s, or name the folder that the build writes", folder, page, remedy)
	}
	return Subject{ID: cmp.Or(e.id, slug(folder), "site"), Site: folder, File: page, siteRoot: root}, nil
}

// routesOf gives a subject, with only an id and a source, for each route of a site or a URL.
func (p *Project) routesOf(e entry, settings Subject) ([]Subject, error) {
	whole := Subject{ID: e.id, URL: e.url, server: cmp.Or(e.serve, p.serverOf(e.url))}
	if e.site == "" && e.routes == nil {
		return []Subject{whole}, nil
	}
	listed := without(e.routes, []string{crawlWord})
	if len(listed) == 0 {
		listed = []string{"/"}
	}
	if e.site != "" {
		var err error
		whole, err = p.openBuild(e, e.site, homePage, "build the site first")
		if err != nil {
			return nil, err
		}
		for _, route := range listed {
			if !e.spa && whole.fileAt(route) == "" {
				return nil, mistakeAt(e.line, "%s has no file for the route %s; correct it, or add spa: true if the page's script does the routing", whole.Site, route)
			}
		}
	}
	routes := listed
	if e.crawls() {
		var err error
		whole.crawl, err = p.addCrawl(e, settings.loading(whole), listed)
		if err != nil {
			return nil, err
		}
		routes = whole.crawl.routes
	}
	var subjects []Subject
	for i, name := range routeNames(routes) {
		subject := whole.at(routes[i])
		subject.ID += "/" + name
		subjects = append(subjects, subject)
	}
	return subjects, nil
}

// entrance gives the file and the path by which the service opens a site's route, which counts from that file's folder.
// A result rests on that file, so it is the route's own page where the home page has no part in it.
func (s *Subject) entrance() (file, route string) {
	if source, _ := s.scene["source"].(object); source["spa"] == true {
		return homePage, s.Route
	}
	bare := routePath(s.Route)
	elements := strings.Split(bare, "/")[1:]
	depth := min(strings.Count(s.File, "/"), len(elements))
	return s.File, "/" + strings.Join(elements[depth:], "/") + s.Route[len(bare):]
}

// at is the subject at one of its routes.
func (s Subject) at(route string) Subject {
	s.Route = route
	if s.Site != "" {
		s.File = cmp.Or(s.fileAt(route), homePage)
	}
	return s
}

// fileAt names the file of a site that answers at a route, or is empty.
func (s *Subject) fileAt(route string) string {
	name := strings.Trim(path.Clean(unescaped(routePath(route))), "/")
	for _, candidate := range []string{name, path.Join(name, homePage), name + ".html"} {
		if _, there := s.siteRoot.Locate(candidate); there && !strings.Contains(candidate, "?") {
			return candidate
		}
	}
	return ""
}

// routePath is a route without its query and fragment.
func routePath(route string) string { return route[:strings.IndexAny(route+"?", "?#")] }

// unescaped leaves a text as it is if a % in it begins no escape.
func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// pageOf is alike for the spellings of one page: /docs, /docs/, /docs.html and /docs/index.html.
func pageOf(route string) string {
	bare := routePath(route)
	page := strings.TrimSuffix(strings.TrimSuffix(bare, "/"+homePage), ".html")
	rest := strings.TrimRight(route[len(bare):], "#!/")
	return norm.NFC.String(unescaped(strings.Trim(page, "/") + rest))
}

// routeNames gives each route a path that any shell and any disk take as it is. Routes that would share one, even
// if only on a disk that ignores capitals, are told apart by a digest, but for the one that is spelled just so.
func routeNames(routes []string) []string {
	names, sharers := make([]string, len(routes)), map[string]int{}
	for i, route := range routes {
		var folders []string
		for element := range strings.SplitSeq(pageOf(route), "/") {
			folders = append(folders, slug(element))
		}
		names[i] = cmp.Or(path.Join(folders...), "index")
		sharers[strings.ToLower(names[i])]++
	}
	for i, route := range routes {
		lower := strings.ToLower(names[i])
		plain := pageOf(route) == lower && lower != "index" || pageOf(route) == ""
		if sharers[lower] > 1 && !plain {
			names[i] += "-" + digestOf(route)[:6]
		}
	}
	return names
}

var unfitForID = regexp.MustCompile(`[^\pL\pM\pN_.-]+`)

// slug is a text as one element of an id. It is empty if nothing of the text is left.
func slug(text string) string {
	const longest = 100 // bytes; a file's name may have 255, with all that is added to it
	name := strings.Trim(unfitForID.ReplaceAllString(text, "-"), "-.")
	if len(name) > longest {
		return strings.ToValidUTF8(name[:longest], "") + "-" + digestOf(text)[:6]
	}
	return name
}
