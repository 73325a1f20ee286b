package site

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/scene"
)

// Crawler fills a Site.
type Crawler struct {
	Site
	job      scene.Job
	fetcher  scene.Fetcher
	subject  api.Scene
	maxPages int
	// robots is the site's own, once a crawl has begun. rules holds those of every origin that has been asked.
	robots    robots
	rules     map[string]hostRules
	rulesLock sync.Mutex
	// runScripts has each page read from a browser.
	runScripts bool
	// placed says that the public address is settled.
	placed bool
}

// Open reads the source's own page, and learns from it where the site is published.
func Open(ctx context.Context, job scene.Job, subject api.Scene, options api.Crawling, runScripts bool) (*Crawler, error) {
	fetcher, err := job.(scene.FetchingJob).Fetcher(subject.Source)
	if err != nil {
		return nil, err
	}
	if len(subject.Steps) > 0 {
		job.Note("the steps were not done: this check reads pages as a crawler does")
	}
	c := &Crawler{job: job, fetcher: fetcher, subject: subject, maxPages: cmp.Or(options.MaxPages, defaultMaxPages), runScripts: runScripts}
	c.Uploaded, c.rules = subject.Source.URL == "", map[string]hostRules{}
	start := fetcher.Start()
	if c.Uploaded {
		start.Path, start.RawPath = withoutIndex(start.Path), ""
	}
	first, start, err := c.arrive(ctx, start)
	if err != nil {
		return nil, err
	}
	c.Pages, c.placed = []*Page{first}, !isLocal(start)
	first.Path, _ = c.Within(start)
	if runScripts {
		if err := c.render(ctx, first); err != nil {
			return nil, err
		}
	}
	if public := Parse(options.SiteURL); IsWeb(public) {
		c.Public, c.placed = rootAt(public, public.Path), true
		if strings.HasPrefix(start.Path+"/", c.Public.Path) {
			c.Served = rootAt(start, public.Path)
		}
	}
	for _, claim := range slices.Concat(c.CanonicalsOf(first), []string{first.First("og:url")}, first.StrayCanonicals) {
		if err := c.adopt(ctx, start.Path, Parse(claim)); err != nil {
			return nil, err
		}
	}
	first.Path, _ = c.Within(start)
	c.Answers = map[string]Answer{first.Path: {Status: http.StatusOK, Page: first}}
	return c, nil
}

// arrive follows the source's own redirects wherever they lead, as from http to https, and takes the site to be there.
func (c *Crawler) arrive(ctx context.Context, at *url.URL) (*Page, *url.URL, error) {
	for range maxRedirects {
		c.Served, c.Public = rootAt(at, "/"), rootAt(at, "/")
		response, err := c.fetcher.Get(ctx, at)
		if err != nil {
			return nil, nil, err
		}
		answer := c.read(response)
		switch next := redirectOf(response); {
		case answer.Page != nil:
			return answer.Page, at, nil
		case answer.Doubt != nil:
			return nil, nil, api.Problemf(answer.Doubt.Code, "%s", answer.Doubt.Message)
		case IsWeb(next):
			at = next
		case answer.Status >= http.StatusMultipleChoices:
			return nil, nil, api.Problemf(api.LoadFailed, "%s answered with status %d", at.Redacted(), answer.Status)
		default:
			return nil, nil, api.Problemf(api.Unsupported, "the source is not an HTML page: it is served as %q", response.Header.Get("Content-Type"))
		}
	}
	return nil, nil, api.Problemf(api.LoadFailed, "%s redirects without end", at.Redacted())
}

// adopt believes that what is served at a path is published at claim, unless that is settled. Only an upload or
// a local server is believed: a live site that names another host, or this machine, has made a mistake.
func (c *Crawler) adopt(ctx context.Context, servedAt string, claim *url.URL) error {
	if c.placed || !IsWeb(claim) {
		return nil
	}
	c.placed = true
	if origin(claim) == origin(c.Served) {
		return nil
	}
	served, public := align(servedAt, claim.Path)
	if public != "/" && c.Uploaded {
		// A folder that the site itself holds is not its root: the claim is about another page.
		_, answer, err := c.readFile(ctx, rootAt(claim, public).EscapedPath(), maxPageBytes)
		if err != nil {
			return err
		}
		if answer.Status == http.StatusOK {
			served, public = "/", "/"
		}
	} else if !c.Uploaded {
		served, public = "/", "/" // a server has the same paths wherever it runs
	}
	c.Served, c.Public = rootAt(c.Served, served), rootAt(claim, public)
	c.job.Note(fmt.Sprintf("the site was taken to be published at %s; set site_url if that is wrong", c.Public))
	return nil
}

// adoptFolderOf takes the site's root to be the folder of the shortest address.
func (c *Crawler) adoptFolderOf(ctx context.Context, written []string) error {
	if len(written) == 0 {
		return nil
	}
	shortest := Parse(slices.MinFunc(written, func(a, b string) int { return len(a) - len(b) }))
	if !IsWeb(shortest) {
		return nil
	}
	return c.adopt(ctx, "/", shortest.ResolveReference(&url.URL{Path: "./"}))
}
