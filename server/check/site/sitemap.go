package site

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/xml"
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
	if name(slices.Concat(c.robots.sitemaps, c.Pages[0].sitemaps)); queue == nil {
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

// parseSitemap reads a list of pages or an index of sitemaps, in XML or as lines, zipped or not.
func parseSitemap(content []byte) (pages, sitemaps []string, err error) {
	if zipped, notZipped := gzip.NewReader(bytes.NewReader(content)); notZipped == nil {
		if content, err = readAtMost(zipped, maxSitemapBytes); err != nil {
			return nil, nil, err
		}
	}
	content = bytes.TrimSpace(bytes.TrimPrefix(content, []byte("\uFEFF")))
	if bytes.HasPrefix(content, []byte("http")) {
		return strings.Fields(string(content)), nil, nil
	}
	type entry struct {
		Loc string `xml:"loc"`
	}
	var file struct {
		XMLName  xml.Name
		Pages    []entry `xml:"url"`
		Sitemaps []entry `xml:"sitemap"`
	}
	decoder := xml.NewDecoder(bytes.NewReader(content))
	decoder.CharsetReader = charset.NewReaderLabel
	if err := decoder.Decode(&file); err != nil {
		return nil, nil, err
	}
	if root := file.XMLName.Local; root != "urlset" && root != "sitemapindex" {
		return nil, nil, fmt.Errorf("it holds <%s>, not <urlset> or <sitemapindex>", root)
	}
	for _, page := range file.Pages {
		pages = append(pages, strings.TrimSpace(page.Loc))
	}
	for _, sitemap := range file.Sitemaps {
		sitemaps = append(sitemaps, strings.TrimSpace(sitemap.Loc))
	}
	return pages, sitemaps, nil
}

func readAtMost(from io.Reader, limit int64) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(from, limit+1))
	if int64(len(content)) > limit {
		return nil, fmt.Errorf("it is over %d MiB", limit>>20)
	}
	return content, err
}
