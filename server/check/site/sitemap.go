package site

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"

	"github.com/vernier/vernier/client/api"
)

const (
	maxSitemapBytes = 50 << 20 // the protocol's own limit
	maxSitemaps     = 100
)

// Sitemap is all of a site's sitemaps together.
type Sitemap struct {
	// Files are the paths of those that were read.
	Files []string
	// Listed are the pages' addresses, as written.
	Listed []string
	// Faults are sentences about files that are missing or cannot be read.
	Faults []string
}

// readSitemaps takes those that robots.txt and the first page name, or else the one at the usual place.
func (c *Crawler) readSitemaps(ctx context.Context) error {
	var queue []string
	name := func(written []string) {
		for _, address := range written {
			if path, inside := c.Within(c.Resolve(c.Pages[0], address)); !inside {
				c.unfinished(api.Unsupported, "The sitemap %s lies outside the site, %s, so it was not read; set site_url if that is wrong.", address, c.Public)
			} else if !slices.Contains(queue, path) {
				queue = append(queue, path)
			}
		}
	}
	if err := c.adoptFolderOf(ctx, c.robots.sitemaps); err != nil {
		return err
	}
	own, ofHost := c.partSitemaps(c.robots.sitemaps)
	name(slices.Concat(own, c.Pages[0].sitemaps))
	guessed := queue == nil
	if guessed {
		queue = []string{"/sitemap.xml"}
	}
	for i := 0; i < len(queue); i++ {
		if i == maxSitemaps || len(c.Sitemap.Listed) > c.maxAddresses() {
			c.unfinished(api.Unsupported, "The site has more sitemaps than are read for max_pages %d.", c.maxPages)
			break
		}
		content, answer, err := c.readFile(ctx, queue[i], maxSitemapBytes)
		switch {
		case err != nil:
			return err
		case answer.Doubt != nil:
			c.Unfinished = cmp.Or(c.Unfinished, answer.Doubt)
			continue
		case answer.Status != http.StatusOK && guessed && i == 0 && ofHost != nil:
			name(ofHost) // they may list the site's pages, so it cannot be said to have none
			continue
		case answer.Status != http.StatusOK:
			c.Sitemap.Faults = append(c.Sitemap.Faults, fmt.Sprintf("The sitemap %s %s.", queue[i], cmp.Or(answer.Fault, fmt.Sprint("answers ", answer.Status))))
			continue
		}
		pages, sitemaps, err := parseSitemap(content)
		if err != nil {
			c.Sitemap.Faults = append(c.Sitemap.Faults, fmt.Sprintf("The sitemap %s cannot be read: %v.", queue[i], err))
			continue
		}
		if err := c.adoptFolderOf(ctx, slices.Concat(pages, sitemaps)); err != nil {
			return err
		}
		c.Sitemap.Files, c.Sitemap.Listed = append(c.Sitemap.Files, queue[i]), append(c.Sitemap.Listed, pages...)
		name(sitemaps)
	}
	return nil
}

// partSitemaps sets apart those that lie on the site's host and outside its folder, since one robots.txt serves the whole host.
func (c *Crawler) partSitemaps(written []string) (own, ofHost []string) {
	for _, each := range written {
		address := c.Resolve(c.Pages[0], each)
		if _, inside := c.Within(address); !inside && IsWeb(address) && (origin(address) == origin(c.Public) || origin(address) == origin(c.Served)) {
			ofHost = append(ofHost, each)
		} else {
			own = append(own, each)
		}
	}
	return own, ofHost
}

// sitemapFile is any of the kinds of XML that search engines take for a sitemap.
type sitemapFile struct {
	XMLName  xml.Name
	Pages    []sitemapEntry `xml:"url"`
	Sitemaps []sitemapEntry `xml:"sitemap"`
	RSS      []feedEntry    `xml:"channel>item"`
	Atom     []feedEntry    `xml:"entry"`
}

type sitemapEntry struct {
	Loc string `xml:"loc"`
}

type feedEntry struct {
	Links []struct {
		Text string `xml:",chardata"`
		Href string `xml:"href,attr"`
		Rel  string `xml:"rel,attr"`
	} `xml:"link"`
}

// page is the address of the entry itself, and not of its comments or enclosures. It is "" if there is none.
func (e feedEntry) page() string {
	for _, link := range e.Links {
		if address := strings.TrimSpace(cmp.Or(link.Href, link.Text)); address != "" && cmp.Or(link.Rel, "alternate") == "alternate" {
			return address
		}
	}
	return ""
}

// parseSitemap reads a list of pages, an index of sitemaps, an RSS or Atom feed, or lines of text, zipped or not.
func parseSitemap(content []byte) (pages, sitemaps []string, err error) {
	if zipped, notZipped := gzip.NewReader(bytes.NewReader(content)); notZipped == nil {
		if content, err = readAtMost(zipped, maxSitemapBytes); err != nil {
			return nil, nil, err
		}
	}
	if bytes.HasPrefix(content, []byte("\xFF\xFE")) || bytes.HasPrefix(content, []byte("\xFE\xFF")) {
		return nil, nil, errors.New("it is in UTF-16, and search engines need UTF-8")
	}
	content = bytes.TrimSpace(bytes.TrimPrefix(content, []byte("\uFEFF")))
	if bytes.HasPrefix(content, []byte("http")) {
		for line := range strings.FieldsFuncSeq(string(content), func(r rune) bool { return r == '\n' || r == '\r' }) {
			if address := strings.TrimSpace(line); address != "" {
				pages = append(pages, address)
			}
		}
		return pages, nil, nil
	}
	var file sitemapFile
	decoder := xml.NewDecoder(bytes.NewReader(content))
	decoder.CharsetReader = charset.NewReaderLabel
	if err := decoder.Decode(&file); err != nil {
		return nil, nil, err
	}
	if root := file.XMLName.Local; !slices.Contains([]string{"urlset", "sitemapindex", "rss", "feed"}, root) {
		return nil, nil, fmt.Errorf("it holds <%s>, not <urlset>, <sitemapindex>, <rss> or <feed>", root)
	}
	for _, page := range file.Pages {
		pages = append(pages, strings.TrimSpace(page.Loc))
	}
	for _, entry := range slices.Concat(file.RSS, file.Atom) {
		if page := entry.page(); page != "" {
			pages = append(pages, page)
		}
	}
	for _, sitemap := range file.Sitemaps {
		sitemaps = append(sitemaps, strings.TrimSpace(sitemap.Loc))
	}
	return pages, sitemaps, nil
}

// overLimitError holds the limit, in bytes.
type overLimitError int64

func (e overLimitError) Error() string { return fmt.Sprintf("it is over %d MiB", e>>20) }

func readAtMost(from io.Reader, limit int64) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(from, limit+1))
	if int64(len(content)) > limit {
		return nil, overLimitError(limit)
	}
	return content, err
}
