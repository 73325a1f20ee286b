package seo

import (
	"fmt"
	"net/http"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check/site"
)

// linkFaults counts a dead address once for each page that links to it.
func linkFaults(s *site.Site) (items []api.Item, followed, unfollowed int) {
	for _, page := range s.Pages {
		seen := map[string]bool{}
		for _, link := range page.Links {
			path, inside := s.Within(s.Resolve(page, link.Value))
			if !inside || seen[path] {
				continue
			}
			seen[path] = true
			target, known := s.Follow(path)
			if !known || (target.Status == 0 && target.Fault == "") {
				unfollowed++
				continue
			}
			followed++
			if target.Status == http.StatusUnauthorized || target.Status == http.StatusForbidden {
				items = append(items, site.Remark(page, link.Selector, "The link to %s %s, so it may be for those who have signed in.", path, target.Fault))
			} else if target.Fault != "" {
				items = append(items, site.Finding(page, link.Selector, "The link to %s is broken: that %s.", path, target.Fault))
			}
		}
	}
	return items, followed, unfollowed
}

func sitemapFaults(s *site.Site, indexable []*site.Page) (items []api.Item) {
	for _, fault := range s.Sitemap.Faults {
		items = append(items, api.Item{Message: fault})
	}
	listed := map[*site.Page]bool{}
	for _, written := range s.Sitemap.Listed {
		path, inside := s.Within(s.Resolve(s.Pages[0], written))
		target, known := s.Follow(path)
		listed[target.Page] = true
		if inside && (!known || target.Doubt != nil) {
			continue
		}
		if fault := entryFault(s, written, inside, target); fault != "" {
			items = append(items, api.Item{Message: fmt.Sprintf("The sitemap lists %s, which %s.", written, fault), Where: &api.Where{Stage: s.Sitemap.Files[0]}})
		}
	}
	// A page that seems to be lacking may be in a sitemap, or behind an entry, that was not read.
	if len(s.Sitemap.Files) > 0 && s.Unfinished == nil {
		for _, page := range indexable {
			if !listed[page] {
				items = append(items, site.Finding(page, "", "The page is not in the sitemap."))
			}
		}
	}
	for _, page := range s.Pages {
		if why := s.Unindexed(page); why != "" && !listed[page] {
			items = append(items, site.Remark(page, "", "The page %s, so it belongs in no sitemap.", why))
		}
	}
	return items
}

func entryFault(s *site.Site, written string, inside bool, target site.Answer) string {
	switch {
	case !site.IsWeb(site.Parse(written)):
		return "is not a whole address"
	case !inside:
		return "lies outside the site"
	case target.Fault != "" || target.Forbidden || target.Redirected:
		return notAPage(target)
	case target.Page != nil:
		return s.Unindexed(target.Page)
	}
	return "" // a PDF can be indexed too
}

func notAPage(target site.Answer) string {
	switch {
	case target.Fault != "":
		return target.Fault
	case target.Forbidden:
		return "is disallowed by robots.txt"
	case target.Redirected:
		return "redirects"
	}
	return "is not a page"
}
