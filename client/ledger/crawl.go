package ledger

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/vernier/vernier/client/api"
)

const (
	mostRoutes = 1000
	linksAtMS  = 1000 // of page time, for a router to draw its page
)

//go:embed links.js
var linksScript string

// pageLinks has a twin in links.js.
type pageLinks struct {
	Origin string   `json:"origin"`
	Links  []string `json:"links"`
}

// visit is what one page of a crawl gave.
type visit struct {
	pageLinks
	request Request
	loaded  []api.Loaded
	folder  string // the path from which the routes count, without its last slash
}

// dueCrawls are those that may add to the chosen cells.
func (o GateOptions) dueCrawls(status *Status) []*crawl {
	return filter(status.Project.crawls, func(c *crawl) bool {
		chooses := func(pattern string) bool {
			rows, _ := status.match(pattern) // it may name a route that is yet to be found
			return strings.HasPrefix(slashed(pattern), c.whole.ID+"/") || globSyntax.MatchString(pattern) ||
				slices.ContainsFunc(rows, func(r *Row) bool { return r.Subject.crawl == c })
		}
		return (o.All || !c.settled()) && (len(o.Subjects) == 0 || slices.ContainsFunc(o.Subjects, chooses))
	})
}

// crawlAll records the routes of each crawl, and tells of those that have come and gone.
func (r *runner) crawlAll(ctx context.Context, project *Project, crawls []*crawl) error {
	for _, c := range crawls {
		if err := r.servers.start(ctx, &c.whole); err != nil {
			return err
		}
		r.say("Following the links of " + c.whole.ID + ".")
		record, err := r.crawl(ctx, project, c)
		err = cmp.Or(ctx.Err(), r.servers.death(ctx, &c.whole), err)
		if err != nil {
			return err
		}
		if err := project.saveCrawl(c, record); err != nil {
			return err
		}
		r.say(fmt.Sprintf("%s has %s: %s.", c.whole.ID, Count(len(record.Routes), "route"), firstFew(record.Routes)))
		if lost := without(firstOfEach(slices.Concat(record.Routes, c.routes), pageOf), record.Routes); len(lost) > 0 {
			r.say(fmt.Sprintf("No link of %s leads to these any more, and they are not checked: %s.", c.whole.ID, strings.Join(lost, ", ")))
		}
	}
	return nil
}

// crawl opens the pages in rounds, each a link further from the start, so the order of the answers has no bearing on what is found.
func (r *runner) crawl(ctx context.Context, project *Project, c *crawl) (crawlRecord, error) {
	record := crawlRecord{Routes: firstOfEach(c.listed, pageOf), Options: c.optionsDigest()}
	record.Files = FileSet{Loaded: map[string]string{}, Inputs: newDisk(project).inputsOf(&c.whole)}
	var visits []visit
	for len(visits) < len(record.Routes) {
		round, err := r.visitAll(ctx, project, c, record.Routes[len(visits):])
		if err != nil {
			return record, err
		}
		visits = append(visits, round...)
		var found []string
		for _, v := range round {
			found = append(found, filter(v.routes(&c.whole, visits[0].Origin+visits[0].folder), c.wants)...)
		}
		slices.Sort(found)
		record.Routes = firstOfEach(slices.Concat(record.Routes, found), pageOf)
		if len(record.Routes) > mostRoutes {
			return record, mistakeAt(c.whole.Line, "the links of %s lead to over %d routes, such as %s; leave some out, as in exclude: [/blog/*], or list the routes",
				c.whole.ID, mostRoutes, record.Routes[mostRoutes])
		}
	}
	record.Files.Options = visits[0].request.files
	record.Files.addLoaded(visits, newDisk(project.For(&c.whole)))
	return record, nil
}

func (r *runner) visitAll(ctx context.Context, project *Project, c *crawl, routes []string) ([]visit, error) {
	visits := make([]visit, len(routes))
	work, ctx := errgroup.WithContext(ctx)
	work.SetLimit(cmp.Or(r.options.Jobs, r.browsers, 1))
	for i, route := range routes {
		work.Go(func() (err error) {
			visits[i], err = r.visit(ctx, project, c, route)
			if problem, ok := errors.AsType[*api.Problem](err); ok && !serviceIsGone(err) {
				return fmt.Errorf("the links of %s at %s could not be read (%s: %s); fix the page, or leave it out with exclude",
					c.whole.ID, route, problem.Code, visits[i].request.Conceal(problem.Detail))
			}
			return err
		})
	}
	return visits, work.Wait()
}

func (r *runner) visit(ctx context.Context, project *Project, c *crawl, route string) (v visit, err error) {
	subject := c.whole.at(route)
	v.request, err = subject.Request(c.opening(project))
	if err != nil {
		return v, err
	}
	expression := "(() => { " + linksScript + "\nreturn pageLinks(); })()"
	measure := api.MeasureRequest{TimesMS: []float64{linksAtMS}, Values: map[string]string{"links": expression}}
	if err := json.Unmarshal(v.request.Body, &measure.Scene); err != nil {
		return v, mistakeAt(subject.Line, "the view, source or steps of %s: %v; correct it", subject.ID, err)
	}
	v.folder = folderOf(measure.Source.URL)
	seen, err := r.service.Measure(ctx, measure, project.For(&subject).Needed())
	if problem, ok := errors.AsType[*api.Problem](err); ok && isDeadLink(problem) && !slices.Contains(c.listed, route) {
		// The route stays a subject, whose checks then fail.
		for _, name := range slices.Concat(problem.Missing, problem.Routes) {
			v.loaded = append(v.loaded, api.Loaded{Path: name, Missing: true})
		}
		return v, nil
	} else if err != nil {
		return v, err
	}
	v.loaded = seen.Loaded
	if len(seen.Frames) == 0 || json.Unmarshal(seen.Frames[0].Values["links"], &v.pageLinks) != nil {
		return v, api.Problemf(api.Unsupported, "the page gave no list of links")
	}
	return v, nil
}

var clientError = regexp.MustCompile(`answered with status 4\d\d`)

// isDeadLink tells a page that is not there, and so has no links, from one whose links could not be read this time.
func isDeadLink(problem *api.Problem) bool {
	return problem.Code == api.LoadFailed && clientError.MatchString(problem.Detail)
}

// folderOf is the path of an address, less the name of any page at its end.
func folderOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	folder := parsed.EscapedPath()
	if isPage(folder) {
		folder = path.Dir(folder)
	}
	return strings.TrimSuffix(folder, "/")
}

// download goes by known extensions, since a route such as /users/j.doe may have a dot too.
var download = regexp.MustCompile(`(?i)\.(pdf|zip|gz|tgz|dmg|exe|png|jpe?g|gif|webp|avif|svg|ico|mp[34]|webm|mov|wav|` +
	`xml|rss|atom|json|txt|csv|ics|docx?|xlsx?)$`)

func isPage(name string) bool {
	return slices.Contains([]string{".html", ".htm", ".xhtml", ".php"}, strings.ToLower(path.Ext(name)))
}

// routes keeps the links to pages of the site. A query or an anchor makes no other page, but a fragment such as #/pricing does.
func (v visit) routes(whole *Subject, base string) (routes []string) {
	for _, link := range v.Links {
		route, own := strings.CutPrefix(link, base+"/")
		address, err := url.Parse(link)
		if !own || err != nil || roundabout.MatchString(address.Path) || download.MatchString(address.Path) {
			continue
		}
		_, fragment, _ := strings.Cut(route, "#")
		route = "/" + routePath(route)
		if strings.HasPrefix(strings.TrimPrefix(fragment, "!"), "/") {
			route += "#" + routePath(fragment)
		}
		if whole.Site == "" || isPage(whole.at(route).File) {
			// The page wrote this text, so a ${NAME} in it must not read the environment.
			routes = append(routes, v.request.Conceal(strings.ReplaceAll(route, "${", "$%7B")))
		}
	}
	return routes
}

// addLoaded notes the files that the visits read or missed.
func (s FileSet) addLoaded(visits []visit, d *disk) {
	for _, v := range visits {
		for _, file := range filter(v.loaded, func(file api.Loaded) bool { return file.Path != "" }) {
			name, digest := file.Path, file.SHA256[:min(len(file.SHA256), digestLength)]
			if digest == "" {
				name = v.request.Conceal(name)
			}
			if digest == "" && d.upload(name) == withheld {
				digest = withheld
			}
			if earlier, seen := s.Loaded[name]; seen && earlier != digest {
				digest = editedMeanwhile
			}
			s.Loaded[name] = digest
		}
	}
	for _, rival := range d.unknownRivals(s) {
		s.Loaded[rival] = d.upload(rival)
	}
}
