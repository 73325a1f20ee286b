package job

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/egress"
	"github.com/vernier/vernier/server/page"
	"github.com/vernier/vernier/server/scene"
)

// fetchPatience is how long one answer may take, its body included.
const fetchPatience = 20 * time.Second

type fetcher struct {
	job            *Job
	proxy          *egress.Proxy
	start          *url.URL
	headers        map[string]string
	anyCertificate bool // of the source's origin
	cookies        cookies

	// mu also keeps the browser to one goroutine.
	mu      sync.Mutex
	clients map[string]*http.Client // by origin
}

// Fetcher asks for addresses without a page, and may not be used while one is open. Its connections end with the job's proxy.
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
	return &fetcher{
		job: j, proxy: j.proxy, start: start, headers: source.Headers, anyCertificate: source.IgnoreHTTPSErrors,
		cookies: cookiesOf(source.StorageState), clients: map[string]*http.Client{},
	}, nil
}

func originOf(address *url.URL) string {
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[address.Scheme]
	return address.Scheme + "://" + strings.TrimSuffix(strings.ToLower(address.Host), defaultPort)
}

// clientFor gives one that follows no redirect, so what it trusts holds for its origin alone.
func (f *fetcher) clientFor(ctx context.Context, origin string) (client *http.Client, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if client = f.clients[origin]; client != nil {
		return client, nil
	}
	trust := &tls.Config{InsecureSkipVerify: f.anyCertificate && origin == originOf(f.start)}
	if strings.HasPrefix(origin, "https:") && !trust.InsecureSkipVerify {
		if trust.RootCAs, err = f.rootsFor(ctx, origin); err != nil {
			return nil, err
		}
	}
	f.clients[origin] = &http.Client{
		Transport: &http.Transport{
			Proxy: http.ProxyURL(&url.URL{Scheme: "http", Host: f.proxy.Address()}), MaxIdleConnsPerHost: 6, TLSClientConfig: trust, ForceAttemptHTTP2: true,
		},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Timeout:       fetchPatience,
	}
	return f.clients[origin], nil
}

// rootsFor leaves it to the browser whether an origin is trusted: it has roots of its own, reads the user's NSS database and
// not the system's bundle, and completes a chain that is cut short. The system's roots serve only an origin that it has not
// refused, and that shows us another certificate than it showed the browser.
func (f *fetcher) rootsFor(ctx context.Context, origin string) (*x509.CertPool, error) {
	b, err := f.job.lease.Browser(ctx, api.CompositorGL)
	if err != nil {
		return nil, api.Problemf(api.BrowserCrashed, "%v", err)
	}
	f.job.Allow(fetchPatience)
	ctx, cancel := context.WithTimeoutCause(ctx, fetchPatience, api.Problemf(api.Timeout, "%s did not answer within %v", origin, fetchPatience))
	defer cancel()
	chain, err := page.TrustedChain(ctx, b, f.proxy.Address(), origin)
	if err != nil {
		return nil, err
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		return nil, err
	}
	for _, certificate := range chain {
		roots.AddCert(certificate)
	}
	return roots, nil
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

func (f *fetcher) Start() *url.URL { return new(*f.start) }

func (f *fetcher) Get(ctx context.Context, address *url.URL) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, api.Problemf(api.LoadFailed, "%s cannot be asked for: %v", address.Redacted(), err)
	}
	request.Header.Set("User-Agent", "Mozilla/5.0 (compatible; Vernier)")
	request.Header.Set("Accept", "text/html,*/*;q=0.8")
	if originOf(address) == originOf(f.start) {
		request.URL.User = cmp.Or(address.User, f.start.User)
		for name, value := range f.headers {
			request.Header.Set(name, value)
		}
	}
	if header := f.cookies.header(address); header != "" {
		request.Header.Set("Cookie", header)
	}
	if address.Scheme+"://"+address.Host != egress.Origin {
		f.job.Requested(address.Redacted())
	} else {
		// A crawler follows links as a visitor does, so the uploads' routes answer it.
		request.Header.Set("Sec-Fetch-Mode", "navigate")
		request.Header.Set("Sec-Fetch-Dest", "document")
	}
	client, err := f.clientFor(ctx, originOf(address))
	if err != nil {
		return nil, err
	}
	f.job.Allow(fetchPatience)
	response, err := client.Do(request)
	switch failure, failed := errors.AsType[*url.Error](err); {
	case !failed:
		f.cookies.keep(response)
		return response, nil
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
