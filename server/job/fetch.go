package job

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"time"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/egress"
	"github.com/vernier/vernier/server/scene"
)

// fetchPatience is how long one answer may take, its body included.
const fetchPatience = 20 * time.Second

type fetcher struct {
	job     *Job
	proxy   *egress.Proxy
	start   *url.URL
	headers map[string]string
	// own asks the source's origin, and others any other.
	own, others *http.Client
}

// Fetcher asks for addresses without a browser. Its connections end with the job's proxy.
func (j *Job) Fetcher(source api.Source) (scene.Fetcher, error) {
	subject := api.Scene{Source: source}
	at, err := j.locate(subject)
	if err != nil {
		return nil, err
	}
	if at.mediaPath != "" {
		return nil, api.Problemf(api.Unsupported, "this check is for pages and sites, and the source is an image or a video")
	}
	start, err := url.Parse(at.pageURL)
	if err != nil {
		return nil, api.Problemf(api.Invalid, "source: %v", err)
	}
	if err := j.showSite(subject, at); err != nil {
		return nil, err
	}
	jar := jarOf(source.StorageState)
	return &fetcher{
		job: j, proxy: j.proxy, start: start, headers: source.Headers, own: j.newClient(jar, source.IgnoreHTTPSErrors), others: j.newClient(jar, false),
	}, nil
}

// newClient follows no redirect, so one that accepts any certificate never leaves the origin that it is given.
func (j *Job) newClient(jar http.CookieJar, anyCertificate bool) *http.Client {
	return &http.Client{
		Transport: &http.Transport{
			Proxy: http.ProxyURL(&url.URL{Scheme: "http", Host: j.proxy.Address()}), MaxIdleConnsPerHost: 6,
			TLSClientConfig: &tls.Config{InsecureSkipVerify: anyCertificate}, ForceAttemptHTTP2: true,
		},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Jar:           jar,
		Timeout:       fetchPatience,
	}
}

// showSite has the job's proxy, which it starts if need be, serve the uploads as a scene asks.
func (j *Job) showSite(s api.Scene, at location) (err error) {
	if j.proxy == nil {
		if j.proxy, err = egress.Start(j.runner.Policy, j.uploads, j.Note); err != nil {
			return err
		}
	}
	site := egress.Site{
		HTML: s.Source.HTML, Routed: s.Source.SPA || s.Source.Path != "", SPA: s.Source.SPA && s.Source.URL == "", Index: at.upload,
		Isolated: s.View.CrossOriginIsolated,
	}
	if s.View.Clock != api.ClockReal {
		site.Videos = &j.videos
	}
	j.proxy.Show(site)
	return nil
}

func jarOf(state *api.StorageState) http.CookieJar {
	jar, _ := cookiejar.New(nil) // it has no failure
	for _, saved := range cmp.Or(state, &api.StorageState{}).Cookies {
		cookie := &http.Cookie{Name: saved.Name, Value: saved.Value, Path: saved.Path, Secure: saved.Secure}
		host, withSubdomains := strings.CutPrefix(saved.Domain, ".")
		if withSubdomains {
			cookie.Domain = host
		}
		if from, err := url.Parse(cmp.Or(saved.URL, "https://"+host+"/")); err == nil {
			jar.SetCookies(from, []*http.Cookie{cookie})
		}
	}
	return jar
}

func (f *fetcher) Start() *url.URL { return new(*f.start) }

func (f *fetcher) Get(ctx context.Context, address *url.URL) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, api.Problemf(api.LoadFailed, "%s cannot be asked for: %v", address.Redacted(), err)
	}
	request.Header.Set("User-Agent", "Mozilla/5.0 (compatible; Vernier)")
	request.Header.Set("Accept", "text/html,*/*;q=0.8")
	client := f.others
	if address.Scheme == f.start.Scheme && strings.EqualFold(address.Host, f.start.Host) {
		client = f.own
		request.URL.User = cmp.Or(address.User, f.start.User)
		for name, value := range f.headers {
			request.Header.Set(name, value)
		}
	}
	if address.Scheme+"://"+address.Host != egress.Origin {
		f.job.Requested(address.Redacted())
	} else {
		// A crawler follows links as a visitor does, so the uploads' routes answer it.
		request.Header.Set("Sec-Fetch-Mode", "navigate")
		request.Header.Set("Sec-Fetch-Dest", "document")
	}
	f.job.Allow(fetchPatience)
	response, err := client.Do(request)
	switch failure, failed := errors.AsType[*url.Error](err); {
	case !failed:
		return response, err
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case f.proxy.Unreached(address.String()) != nil:
		return nil, f.proxy.Unreached(address.String())
	case failure.Timeout():
		return nil, api.Problemf(api.Timeout, "%s did not answer within %v", address.Redacted(), fetchPatience)
	default:
		return nil, api.Problemf(api.LoadFailed, "%s did not load: %v", address.Redacted(), failure.Err)
	}
}
