package site

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/vernier/vernier/client/api"
)

// maxRobotsBytes is as much of a robots.txt as is read. RFC 9309 asks for at least 500 KiB.
const maxRobotsBytes = 1 << 20

const disallowed = "is disallowed by robots.txt"

// hostRules are what an origin's robots.txt gave.
type hostRules struct {
	robots
	// unreachable says why they are not known, which disallows everything.
	unreachable *api.Reason
}

// rulesAt reads the robots.txt of an address's origin, once.
func (c *Crawler) rulesAt(ctx context.Context, address *url.URL) (hostRules, error) {
	c.rulesLock.Lock()
	defer c.rulesLock.Unlock()
	if rules, known := c.rules[origin(address)]; known {
		return rules, nil
	}
	file := under(rootAt(address, "/"), robotsPath)
	if c.isUpload(address) {
		file = under(c.uploadedHostRoot(), robotsPath)
	}
	parsed, why, err := c.fetchRobots(ctx, file)
	if err != nil {
		return hostRules{}, err
	}
	rules := hostRules{robots: parsed}
	if why != nil {
		rules.unreachable = &api.Reason{
			Code: why.Code, Message: fmt.Sprintf("%s could not be read, so nothing more may be asked of that host: %s", file, why.Message),
		}
	}
	c.rules[origin(address)] = rules
	return rules, nil
}

// uploadedHostRoot is the folder of the uploads that stands for the root of their host. A site that is published in
// a folder, and uploaded without what lies around it, has only its own.
func (c *Crawler) uploadedHostRoot() *url.URL {
	return rootAt(c.Served, strings.TrimSuffix(c.Served.Path, c.Public.Path))
}

// fetchRobots follows redirects to any host. A file that is refused, missing or redirects without end has no rules.
func (c *Crawler) fetchRobots(ctx context.Context, address *url.URL) (parsed robots, unreachable *api.Reason, err error) {
	for range maxRedirects {
		response, answer, err := c.fetch(ctx, address)
		if response == nil {
			return robots{}, answer.Doubt, err
		}
		content, readErr := io.ReadAll(io.LimitReader(response.Body, maxRobotsBytes))
		_ = response.Body.Close()
		switch status, next := response.StatusCode, redirectOf(response); {
		case IsWeb(next):
			address = next
		case status >= http.StatusInternalServerError || status == http.StatusTooManyRequests:
			return robots{}, &api.Reason{Code: api.LoadFailed, Message: fmt.Sprintf("%s answered %d.", address.Redacted(), status)}, nil
		case status/100 != 2:
			return robots{}, nil, nil
		case readErr != nil:
			return robots{}, unread(response, readErr), nil
		case len(content) == maxRobotsBytes: // a rule that is cut short would say something else
			return parseRobots(content[:bytes.LastIndexAny(content, "\r\n")+1]), nil, nil
		default:
			return parseRobots(content), nil, nil
		}
	}
	return robots{}, nil, nil
}

func (c *Crawler) isUpload(address *url.URL) bool {
	return c.Uploaded && origin(address) == origin(c.Served)
}

// get is fetch for what robots.txt lets this crawler have. What a live site keeps crawlers from may log out or
// delete, whereas reading an upload does no harm.
func (c *Crawler) get(ctx context.Context, address *url.URL) (*http.Response, Answer, error) {
	if c.isUpload(address) {
		return c.fetch(ctx, address)
	}
	rules, err := c.rulesAt(ctx, address)
	if err != nil || rules.unreachable != nil {
		return nil, Answer{Doubt: rules.unreachable}, err
	}
	// A server that stands in for a site in a folder has the rules that were written for the public paths.
	path, inside := c.Within(address)
	if rules.forbids(ownAgent, address.RequestURI()) || (inside && c.forbids(ownAgent, path)) {
		return nil, Answer{Unasked: true, Doubt: keptOut(address)}, nil
	}
	return c.fetch(ctx, address)
}

func keptOut(address *url.URL) *api.Reason {
	return &api.Reason{Code: api.Blocked, Message: fmt.Sprintf(
		"robots.txt keeps this crawler from %s, so it was not read; allow it there, under User-agent: Vernier, or check the site's files.", address.Redacted())}
}

// forbids says whether the site's robots.txt keeps a crawler from a path, once that is published.
func (c *Crawler) forbids(agent, path string) bool {
	return c.robots.forbids(agent, under(c.Public, path).RequestURI())
}

// readRules reads the site's own robots.txt and its sitemaps, either of which may say where it is published.
func (c *Crawler) readRules(ctx context.Context) error {
	rules, err := c.rulesAt(ctx, c.Served)
	if err != nil {
		return err
	}
	c.robots, c.Unfinished = rules.robots, cmp.Or(c.Unfinished, rules.unreachable)
	if err := c.readSitemaps(ctx); err != nil {
		return err
	}
	if first := c.Pages[0]; c.forbids(searchAgent, first.Path) {
		first.Unindexed = disallowed
		c.Answers[first.Path] = Answer{Status: http.StatusOK, Page: first, Forbidden: true}
	}
	if c.Uploaded && len(rules.groups) > 0 && !strings.HasSuffix(c.Served.Path, c.Public.Path) {
		c.job.Note(fmt.Sprintf("no crawler reads %s; its rules were taken to be in %s too", under(c.Public, robotsPath), origin(c.Public)+robotsPath))
	}
	return nil
}
