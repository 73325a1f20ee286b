package site

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
)

const (
	// atOnce is as many requests as a browser makes of one host.
	atOnce = 6
	// addressesPerPage bounds the files, redirects and dead ends that are asked for besides the pages.
	addressesPerPage = 20
)

func (c *Crawler) maxAddresses() int { return addressesPerPage * max(c.maxPages, 50) }

func (c *Crawler) unfinished(code api.Code, format string, args ...any) {
	c.Unfinished = cmp.Or(c.Unfinished, &api.Reason{Code: code, Message: fmt.Sprintf(format, args...)})
}

// Crawl reads every page that the sitemap lists or a link leads to. What it had found by an error stands.
func (c *Crawler) Crawl(ctx context.Context) (err error) {
	defer func() {
		if reason, ok := check.ReasonOf(err); ok {
			c.Unfinished = &reason
		}
		c.mergeIndexes()
		c.countUnasked()
	}()
	if err := c.readRules(ctx); err != nil {
		return err
	}
	todo := frontier{layout: c.Layout, seen: map[string]bool{c.Pages[0].Path: true}}
	todo.addLinksOf(c.Pages[0])
	for _, listed := range c.Sitemap.Listed {
		todo.add(c.Within(c.Resolve(c.Pages[0], listed)))
	}
	pages := map[string]bool{withoutIndex(c.Pages[0].Path): true}
	for len(todo.paths) > 0 {
		answers, err := c.askAll(ctx, todo.paths[:min(atOnce, len(todo.paths))])
		if err != nil {
			return err
		}
		for _, answer := range answers {
			path := todo.paths[0]
			if answer.Page != nil {
				pages[withoutIndex(path)] = true
			}
			if len(pages) > c.maxPages || len(c.Answers) >= c.maxAddresses() {
				c.LeftOut = len(todo.paths)
				c.unfinished(api.Unsupported, "The site is larger than max_pages, which is %d, and at least %d addresses were not read; raise it.", c.maxPages, c.LeftOut)
				return nil
			}
			todo.paths = todo.paths[1:]
			if answer.Page != nil {
				if err := c.keep(ctx, path, answer.Page); err != nil {
					return err
				}
				todo.addLinksOf(answer.Page)
			}
			c.Answers[path], c.Unfinished = answer, cmp.Or(c.Unfinished, answer.Doubt)
			todo.add(answer.To, answer.To != "")
		}
		c.job.Progress(len(c.Answers), len(c.Answers)+len(todo.paths))
	}
	return nil
}

func (c *Crawler) keep(ctx context.Context, path string, page *Page) error {
	page.Path = path
	if c.runScripts {
		if err := c.render(ctx, page); err != nil {
			return err
		}
	}
	c.Pages = append(c.Pages, page)
	return nil
}

// countUnasked counts what a search engine may read and this crawler may not. One that a sitemap lists is known to be
// for the index, so the site has not been seen whole.
func (c *Crawler) countUnasked() {
	for _, answer := range c.Answers {
		if answer.Unasked && !answer.Forbidden {
			c.Unasked++
		}
	}
	for _, listed := range c.Sitemap.Listed {
		path, _ := c.Within(c.Resolve(c.Pages[0], listed))
		if answer, _ := c.Follow(path); answer.Unasked && !answer.Forbidden {
			c.Unfinished = cmp.Or(c.Unfinished, keptOut(under(c.Served, path)))
		}
	}
}

// askAll gives the answers in the order of the paths, so that a crawl is the same every time.
func (c *Crawler) askAll(ctx context.Context, paths []string) ([]Answer, error) {
	answers := make([]Answer, len(paths))
	var group errgroup.Group
	for i, path := range paths {
		group.Go(func() (err error) {
			answers[i], err = c.ask(ctx, path)
			return err
		})
	}
	return answers, group.Wait()
}

func (c *Crawler) ask(ctx context.Context, path string) (Answer, error) {
	forbidden := c.forbids(searchAgent, path)
	response, answer, err := c.get(ctx, under(c.Served, path))
	if answer.Unasked {
		return Answer{Unasked: true, Forbidden: forbidden}, nil
	}
	if response == nil {
		return answer, err
	}
	answer = c.read(response)
	answer.Forbidden = forbidden
	switch {
	case !forbidden || answer.Page == nil:
	case c.forbids(ownAgent, path): // an upload, whose links would not be followed on the live site either
		answer.Page = nil
	default:
		answer.Page.Unindexed = disallowed
	}
	// Hosts of plain files serve about.html as /about.
	if c.Uploaded && answer.Status == http.StatusNotFound && !strings.HasSuffix(path, "/") && !strings.HasSuffix(path, ".html") {
		if other, err := c.ask(ctx, path+".html"); err != nil || other.Status == http.StatusOK {
			return Answer{To: path + ".html"}, err
		}
	}
	return answer, nil
}

// mergeIndexes makes a folder's index.html another name of the folder, where both were found.
func (c *Crawler) mergeIndexes() {
	var kept []*Page
	for _, page := range c.Pages {
		if folder := c.Answers[withoutIndex(page.Path)].Page; folder != nil && folder != page {
			c.Answers[page.Path], page = Answer{To: folder.Path}, folder
		}
		if !slices.Contains(kept, page) {
			kept = append(kept, page)
		}
	}
	c.Pages = kept
}

// frontier holds the paths that are yet to be asked for, each once.
type frontier struct {
	layout Layout
	seen   map[string]bool
	paths  []string
}

func (f *frontier) add(path string, inside bool) {
	if inside && !f.seen[path] {
		f.seen[path], f.paths = true, append(f.paths, path)
	}
}

func (f *frontier) addLinksOf(page *Page) {
	for _, link := range page.Links {
		f.add(f.layout.Within(f.layout.Resolve(page, link.Value)))
	}
	for _, canonical := range f.layout.CanonicalsOf(page) {
		f.add(f.layout.Within(f.layout.Resolve(page, canonical)))
	}
}

// redirectOf is nil for an answer that is no redirect.
func redirectOf(response *http.Response) *url.URL {
	if to := Parse(response.Header.Get("Location")); response.StatusCode/100 == 3 && to != nil && to.String() != "" {
		return response.Request.URL.ResolveReference(to)
	}
	return nil
}
