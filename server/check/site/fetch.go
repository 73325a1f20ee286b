package site

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/scene"
)

const (
	maxPageBytes = 15 << 20 // as much as Google reads
	scriptsMS    = 1000
)

// fetch gives a response, or else an answer that says why there is none. Only the end of the job is an error.
func (c *Crawler) fetch(ctx context.Context, address *url.URL) (*http.Response, Answer, error) {
	response, err := c.fetcher.Get(ctx, address)
	if reason, ok := check.ReasonOf(err); ok && ctx.Err() == nil {
		return nil, Answer{Doubt: &reason}, nil
	}
	return response, Answer{}, err
}

// answerOf goes by a response's head alone.
func (c *Crawler) answerOf(response *http.Response) Answer {
	answer := Answer{Status: response.StatusCode}
	switch to := redirectOf(response); {
	case to != nil:
		answer.To, _ = c.Within(to)
		answer.Redirected = !c.Uploaded
	case answer.Status == http.StatusTooManyRequests:
		answer.Doubt = &api.Reason{Code: api.LoadFailed, Message: response.Request.URL.Redacted() + " answered 429: the server wants fewer requests."}
	case answer.Status == http.StatusNotFound && strings.EqualFold(response.Request.URL.Host, c.Served.Host) && c.Uploaded:
		answer.Fault = "is not among the uploads"
	case answer.Status >= http.StatusBadRequest:
		answer.Fault = fmt.Sprint("answers ", answer.Status)
	}
	return answer
}

// read closes the response, having read its body only if it is a page.
func (c *Crawler) read(response *http.Response) Answer {
	defer func() { _ = response.Body.Close() }()
	answer, contentType := c.answerOf(response), response.Header.Get("Content-Type")
	if mediaType := MediaType(contentType); answer.Status/100 != 2 || (mediaType != "text/html" && mediaType != "application/xhtml+xml") {
		return answer
	}
	content, err := readAtMost(response.Body, maxPageBytes)
	if err == nil {
		encoding, _, _ := charset.DetermineEncoding(content, contentType)
		content, err = encoding.NewDecoder().Bytes(content)
	}
	if err == nil {
		answer.Page, err = ParsePage(bytes.NewReader(bytes.TrimPrefix(content, []byte("\uFEFF"))))
	}
	if err != nil {
		answer.Doubt = unread(response, err)
		return answer
	}
	answer.Page.servedCanonicals = canonicalsIn(response.Header.Values("Link"))
	if slices.ContainsFunc(response.Header.Values("X-Robots-Tag"), saysNoindex) {
		answer.Page.Unindexed = "is served with noindex"
	}
	return answer
}

func unread(response *http.Response, why error) *api.Reason {
	return &api.Reason{Code: api.LoadFailed, Message: fmt.Sprintf("%s could not be read: %v.", response.Request.URL.RequestURI(), why)}
}

// MediaType is a Content-Type without its parameters.
func MediaType(contentType string) string {
	mediaType, _, _ := mime.ParseMediaType(contentType)
	return mediaType
}

// File is what an address gave at the end of its redirects.
type File struct {
	Answer
	MediaType string
	Content   []byte
	// TooLarge says that it is over the limit, and so was not read.
	TooLarge bool
}

// readFile follows redirects within the site.
func (c *Crawler) readFile(ctx context.Context, path string, limit int64) ([]byte, Answer, error) {
	file, err := c.download(ctx, under(c.Served, path), limit, false)
	return file.Content, file.Answer, err
}

// Download gets a file that a page names. One that lies outside the site is asked for where it is.
func (c *Crawler) Download(ctx context.Context, address *url.URL, limit int64) (File, error) {
	if path, inside := c.Within(address); inside {
		return c.download(ctx, under(c.Served, path), limit, true)
	}
	if c.Uploaded && (!c.placed || origin(address) == origin(c.Public)) {
		// The address may be the only place where the upload says where it is published, perhaps in a folder.
		whole := strings.TrimPrefix(address.EscapedPath(), "/")
		for _, path := range slices.Compact([]string{whole, whole[strings.Index(whole, "/")+1:]}) {
			if file, err := c.download(ctx, under(c.Served, "/"+path), limit, false); err != nil || file.Status == http.StatusOK {
				c.job.Note(fmt.Sprintf("%s was taken to be the upload %s; set site_url if that is wrong", address.Redacted(), unescaped(path)))
				return file, err
			}
		}
	}
	return c.download(ctx, address, limit, true)
}

func (c *Crawler) download(ctx context.Context, address *url.URL, limit int64, mayLeave bool) (File, error) {
	for range maxRedirects {
		response, answer, err := c.get(ctx, address)
		if response == nil {
			return File{Answer: answer}, err
		}
		file := File{Answer: c.answerOf(response), MediaType: MediaType(response.Header.Get("Content-Type"))}
		if file.Status == http.StatusOK {
			if file.Content, err = readAtMost(response.Body, limit); err != nil {
				_, file.TooLarge = errors.AsType[overLimitError](err)
				file.Doubt = unread(response, err)
			}
		}
		_ = response.Body.Close()
		switch to := redirectOf(response); {
		case file.To != "":
			address = under(c.Served, file.To)
		case IsWeb(to) && mayLeave:
			address = to
		default:
			return file, nil
		}
	}
	return File{Answer: Answer{Fault: "redirects without end"}}, nil
}

// render replaces what a page says with what it says once its scripts have run.
func (c *Crawler) render(ctx context.Context, page *Page) error {
	subject, address := c.subject, under(c.Served, page.Path)
	subject.Steps, subject.Source.Path = nil, ""
	file, _ := scene.CutQuery(subject.Source.File)
	folder := strings.TrimSuffix(path.Dir("/"+file), "/") + "/"
	switch source := &subject.Source; {
	case !c.Uploaded:
		if start := c.fetcher.Start(); origin(start) == origin(address) {
			address.User = start.User
		} else {
			source.Headers, source.IgnoreHTTPSErrors = nil, false // they are for the source's origin alone
		}
		source.URL = address.String()
	case (source.SPA || c.subject.Source.Path != "") && strings.HasPrefix(address.Path, folder):
		source.Path = (&url.URL{Path: address.Path[len(folder)-1:]}).EscapedPath()
	case source.HTML == "" || address.Path != "/":
		source.HTML, source.File = "", withIndex(strings.TrimPrefix(address.Path, "/"))
	}
	opened, err := c.job.Open(ctx, subject)
	if err != nil {
		return err
	}
	defer opened.Close()
	shown, isPage := opened.(scene.Page)
	if !isPage {
		return nil
	}
	if err := shown.Seek(ctx, scriptsMS); err != nil {
		return err
	}
	var text string
	value, err := shown.Value(ctx, "document.documentElement.outerHTML")
	if err = cmp.Or(err, json.Unmarshal(value, &text)); err != nil {
		return err
	}
	rendered, err := ParsePage(strings.NewReader(text))
	if err != nil {
		return api.Problemf(api.Unsupported, "%s could not be read: %v", page.Path, err)
	}
	rendered.Path, rendered.Unindexed = page.Path, cmp.Or(page.Unindexed, rendered.Unindexed)
	rendered.servedCanonicals = page.servedCanonicals
	*page = *rendered
	return nil
}

func withIndex(name string) string {
	if name == "" || strings.HasSuffix(name, "/") {
		return name + "index.html"
	}
	return name
}
