package seo

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/site"
)

func judge(s *site.Site, sheet *check.Sheet) {
	pages := s.Indexable()
	judgeTexts(sheet.Rule("title"), pages, "title", "title", func(p *site.Page) string { return cmp.Or(p.Titles...) })
	judgeTexts(sheet.Rule("description"), pages, "description", `meta[name="description"]`, func(p *site.Page) string { return p.First("description") })

	count := func(rule, what string, examined int, items []api.Item) {
		sheet.Rule(rule).Count(check.Tally{Examined: examined, Items: items, Message: what + ": " + check.Amount, Evidence: site.Card(items)})
	}
	var canonicals, headings, languages, blocks []api.Item
	blockCount := 0
	for _, page := range pages {
		canonicals = append(canonicals, canonicalFaults(s, page)...)
		headings = append(headings, headingFaults(page)...)
		languages = append(languages, languageFaults(page)...)
		blocks, blockCount = append(blocks, blockFaults(page)...), blockCount+len(page.JSONLD)
	}
	count("canonical", "Faults in canonical links", len(pages), canonicals)
	count("headings", "Faults in headings", len(pages), headings)
	count("lang", "Pages without a valid language", len(pages), languages)
	count("json-ld", "Blocks of JSON-LD that do not parse", blockCount, blocks)
	links, followed, unfollowed := linkFaults(s)
	count("links", "Broken links", followed, links)
	sheet.Rule("links").Omit(check.Gap{Count: unfollowed, What: "link(s) that the crawl did not follow"})
	count("sitemap", "Faults in the sitemap", max(len(s.Pages), len(s.Sitemap.Listed)), sitemapFaults(s, pages))
	for _, rule := range rules {
		s.LeaveOpen(sheet, rule.Name)
	}
}

// judgeTexts measures a text that each page must have for itself.
func judgeTexts(gauge *check.Gauge, pages []*site.Page, name, selector string, of func(*site.Page) string) {
	first := map[string]*site.Page{}
	for _, page := range pages {
		text := norm.NFC.String(of(page))
		length, message := utf8.RuneCountInString(text), fmt.Sprintf("The %s “%.200s” has %s", name, text, check.Amount)
		switch other := first[strings.ToLower(text)]; {
		case text == "":
			message = fmt.Sprintf("The page has no %s, which counts as %s", name, check.Amount)
		case other != nil:
			length, message = 0, fmt.Sprintf("The %s “%.200s” is also that of %s, so it counts as %s", name, text, other.Path, check.Amount)
		default:
			first[strings.ToLower(text)] = page
		}
		shown := site.Finding(page, selector, "<%s> %s", name, cmp.Or(text, "(none)"))
		gauge.Observe(check.Observation{Value: float64(length), Where: *shown.Where, Message: message, Itemize: true, Evidence: site.Card([]api.Item{shown})})
	}
}

func canonicalFaults(s *site.Site, page *site.Page) []api.Item {
	const selector = `link[rel="canonical"]`
	fault := func(format string, args ...any) []api.Item {
		return []api.Item{site.Finding(page, selector, format, args...)}
	}
	canonicals := s.CanonicalsOf(page)
	switch {
	case cmp.Or(canonicals...) == "" && len(page.StrayCanonicals) > 0:
		return fault("The canonical link lies outside the head, where search engines ignore it. Text or an element such as img or div ends the head early.")
	case cmp.Or(canonicals...) == "":
		return fault("The page has no canonical link.")
	case len(canonicals) > 1:
		return fault("The page has canonical links that disagree: %s.", strings.Join(canonicals, ", "))
	}
	written := canonicals[0]
	path, inside := s.Within(s.Resolve(page, written))
	switch target, known := s.Follow(path); {
	case !inside:
		return fault("The canonical link, %s, lies outside the site.", written)
	case !known || target.Doubt != nil || (target.Unasked && !target.Forbidden):
	case target.Page == nil || target.Forbidden:
		return fault("The canonical link, %s, %s.", written, notAPage(target))
	case target.Page != page:
		return fault("The canonical link names another page, %s, so search engines may drop this one.", written)
	case target.Redirected:
		return fault("The canonical link, %s, redirects; name the address that answers.", written)
	case !site.IsWeb(site.Parse(written)):
		return []api.Item{site.Remark(page, selector, "The canonical link, %s, is relative, so it does not say which host is meant.", written)}
	}
	return nil
}

func headingFaults(page *site.Page) (items []api.Item) {
	mains, previous := 0, 1
	for _, heading := range page.Headings {
		if heading.Level == 1 {
			mains++
			if mains == 2 {
				items = append(items, site.Finding(page, heading.Selector, "“%.80s” is a second h1.", heading.Value))
			}
		}
		if heading.Level > previous+1 {
			items = append(items, site.Finding(page, heading.Selector, "“%.80s” is an h%d with no h%d before it.", heading.Value, heading.Level, heading.Level-1))
		}
		previous = heading.Level
	}
	if mains == 0 {
		items = append(items, site.Finding(page, "body", "The page has no h1."))
	}
	return items
}

func languageFaults(page *site.Page) []api.Item {
	if page.Lang == "" {
		return []api.Item{site.Finding(page, "html", "The html element has no lang.")}
	}
	// Parse forgives an underscore, and browsers do not.
	if _, err := language.Parse(page.Lang); err != nil || strings.Contains(page.Lang, "_") {
		return []api.Item{site.Finding(page, "html", "The lang %.40q is not a language tag, such as en or pt-BR.", page.Lang)}
	}
	return nil
}

func blockFaults(page *site.Page) (items []api.Item) {
	for _, block := range page.JSONLD {
		text := strings.TrimSpace(block.Value)
		if err := json.Unmarshal([]byte(text), new(json.RawMessage)); err != nil {
			items = append(items, site.Finding(page, block.Selector, "The JSON-LD does not parse: %v.", err))
		} else if text[0] != '{' && text[0] != '[' {
			items = append(items, site.Finding(page, block.Selector, "The JSON-LD is %.60s, not an object or a list.", text))
		}
	}
	return items
}
