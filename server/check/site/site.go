// Package site reads a site as a crawler does, by its sitemap and links, and never leaves it. The seo and share checks share it.
//
// Within a site an address is a path from the site's root, escaped, with any query: "/about/". It is not meant for users.
package site

import (
	"net/url"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/scene"
)

const (
	defaultMaxPages = 500
	mostPages       = 10_000
	maxRedirects    = 10
)

// Validate refuses what is wrong with the options of a crawl.
func Validate(options api.Crawling) error {
	if address, err := url.Parse(options.SiteURL); options.SiteURL != "" && (err != nil || !IsWeb(address)) {
		return api.Problemf(api.Invalid, "site_url is %.100q; give a whole address, such as https://example.com/", options.SiteURL)
	}
	if options.MaxPages == 0 {
		return nil
	}
	return scene.Between("max_pages", float64(options.MaxPages), 1, mostPages)
}

// Site is what a crawl found.
type Site struct {
	Layout
	// Pages are in the order in which they were found, the source's own first.
	Pages []*Page
	// Answers holds what each path that was asked for gave.
	Answers map[string]Answer
	Sitemap Sitemap
	// Unfinished says why there may be more pages, and LeftOut counts the addresses known and not read.
	Unfinished *api.Reason
	LeftOut    int
	// Unasked counts the addresses that robots.txt keeps from this crawler and not from Google's.
	Unasked int
}

// Answer is what a path gave.
type Answer struct {
	Status int
	// Page is nil for anything but HTML that was served with success.
	Page *Page
	// To is the path that it redirects to, or that it is another name of.
	To string
	// Redirected says that a server sent the visitor on, which an upload leaves to its future host.
	Redirected bool
	// Forbidden says that robots.txt keeps Google from it, and Unasked that it kept this crawler from it.
	Forbidden, Unasked bool
	// Fault says why it leads nowhere. Doubt says why that cannot be told.
	Fault string
	Doubt *api.Reason
}

// Follow gives the answer at the end of a path's redirects. known is false if that was never asked for.
func (s *Site) Follow(path string) (last Answer, known bool) {
	redirected := false
	for range maxRedirects {
		last, known = s.Answers[path]
		last.Redirected = last.Redirected || redirected
		if last.To == "" {
			return last, known
		}
		path, redirected = last.To, last.Redirected
	}
	return Answer{Fault: "redirects without end"}, true
}

// Original is the page that this one is a copy of, by its canonical link, or nil. A page with content of its own
// is no copy, whatever it says: a template that names the home page must not excuse a whole site.
func (s *Site) Original(page *Page) *Page {
	canonicals := s.CanonicalsOf(page)
	if len(canonicals) != 1 {
		return nil
	}
	path, inside := s.Within(s.Resolve(page, canonicals[0]))
	target, _ := s.Follow(path)
	other := target.Page
	if !inside || other == nil || other == page {
		return nil
	}
	if bare(other.Path) == bare(page.Path) || (other.Text == page.Text && slices.Equal(other.Titles, page.Titles)) {
		return other
	}
	return nil
}

// Unindexed says why a page is not for search engines, or is "".
func (s *Site) Unindexed(page *Page) string {
	switch original := s.Original(page); {
	case page.Unindexed != "":
		return page.Unindexed
	case original != nil:
		return "is a copy of " + original.Path
	}
	return ""
}

// Indexable gives the pages that are for search engines.
func (s *Site) Indexable() []*Page {
	return slices.DeleteFunc(slices.Clone(s.Pages), func(page *Page) bool { return s.Unindexed(page) != "" })
}
