package page

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/bundle"
	"github.com/vernier/vernier/server/browser"
)

// signIn gives the page what its source brings: cookies, storage, headers, a script and trust in its certificate.
func (p *Page) signIn(ctx context.Context) error {
	source := p.options.Scene.Source
	var commands []sent
	addScript := func(script string) {
		commands = append(commands, browser.Send(p.session, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: script}))
	}
	if state := source.StorageState; state != nil {
		if err := p.setCookies(ctx, state.Cookies); err != nil {
			return err
		}
		if err := p.restoreDatabases(ctx, state.Origins); err != nil {
			return err
		}
		p.noteUnrestored(state)
		addScript(localStorageScript(state.Origins))
	}
	if source.InitScript != "" {
		addScript(source.InitScript)
	}
	if len(source.Headers) > 0 { // Chrome's own extra headers go to every origin
		commands = append(commands, p.interceptRequests())
	}
	if source.IgnoreHTTPSErrors {
		commands = append(commands, p.askAboutCertificates()...)
	}
	return await(ctx, commands...)
}

func localStorageScript(origins []api.OriginStorage) string {
	var local []api.OriginStorage // every frame gets the script, and has no use for the rest
	for _, saved := range origins {
		local = append(local, api.OriginStorage{Origin: saved.Origin, LocalStorage: saved.LocalStorage})
	}
	return fmt.Sprintf("{%s\nrestoreStorage(%s)}", bundle.Join(scriptFiles, "scripts", "storage.js"), asJSON(local))
}

func (p *Page) interceptRequests() sent {
	return browser.Send(p.session, fetch.Enable, fetch.EnableParams{Patterns: []*fetch.RequestPattern{{URLPattern: "*"}}, HandleAuthRequests: new(true)})
}

// logins are the user names and passwords that came in addresses. The watch's lock guards them.
type logins struct {
	byOrigin map[string]*url.Userinfo
	offered  map[fetch.RequestID]bool
}

// takeLogin gives an address without its user:password@, which is kept for when that origin asks.
// A document with one in its own address cannot fetch a relative one.
func (p *Page) takeLogin(ctx context.Context, address string) (string, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.User == nil {
		return address, nil //nolint:nilerr // the browser says what is wrong with it
	}
	p.watch.keepLogin(originOf(address), parsed.User)
	parsed.User = nil
	return parsed.String(), p.interceptRequests().Err(ctx)
}

func (w *watch) keepLogin(origin string, user *url.Userinfo) {
	defer w.lock()()
	w.logins.byOrigin[origin] = user
}

// answer offers an origin its login once for each request. Refusing shows the page the server's own 401.
func (l logins) answer(asked fetch.EventAuthRequired) fetch.ContinueWithAuthParams {
	response := &fetch.AuthChallengeResponse{Response: fetch.AuthChallengeResponseResponseCancelAuth}
	if user := l.byOrigin[originOf(asked.Request.URL)]; user != nil && !l.offered[asked.RequestID] {
		l.offered[asked.RequestID] = true
		response.Response, response.Username = fetch.AuthChallengeResponseResponseProvideCredentials, user.Username()
		response.Password, _ = user.Password()
	}
	return fetch.ContinueWithAuthParams{RequestID: asked.RequestID, AuthChallengeResponse: response}
}

func (p *Page) setCookies(ctx context.Context, cookies []api.Cookie) error {
	for i, cookie := range cookies {
		param := &network.CookieParam{
			Name: cookie.Name, Value: cookie.Value, URL: cookie.URL, Domain: cookie.Domain, Path: cookie.Path,
			Secure: cookie.Secure, HTTPOnly: cookie.HTTPOnly, SameSite: network.CookieSameSite(cookie.SameSite), Expires: cdp.TimeSinceEpoch(max(0, cookie.Expires)),
		}
		if cookie.URL == "" {
			param.Path = cmp.Or(cookie.Path, "/")
		}
		if cookie.PartitionKey != "" {
			param.PartitionKey = &network.CookiePartitionKey{TopLevelSite: cookie.PartitionKey, HasCrossSiteAncestor: cookie.HasCrossSiteAncestor}
		}
		err := browser.Send(p.session, network.SetCookies, network.SetCookiesParams{Cookies: []*network.CookieParam{param}}).Err(ctx)
		if refused(err) {
			return api.Problemf(api.Invalid, "source.storage_state.cookies[%d] (%q) is not a cookie that a browser accepts; check its domain, path and flags",
				i, cookie.Name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// withHeaders lets a paused request go on, with the source's headers if it is for the source's origin.
// A redirect is paused again, so they never follow one elsewhere.
func (p *Page) withHeaders(paused fetch.EventRequestPaused) fetch.ContinueRequestParams {
	params := fetch.ContinueRequestParams{RequestID: paused.RequestID}
	if len(p.options.Scene.Source.Headers) == 0 || originOf(paused.Request.URL) != originOf(p.options.URL) {
		return params
	}
	headers := map[string]string{}
	for name, value := range paused.Request.Headers {
		headers[strings.ToLower(name)] = fmt.Sprint(value)
	}
	for name, value := range p.options.Scene.Source.Headers {
		headers[strings.ToLower(name)] = value
	}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		params.Headers = append(params.Headers, &fetch.HeaderEntry{Name: name, Value: headers[name]})
	}
	return params
}

func originOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	port := cmp.Or(parsed.Port(), map[string]string{"http": "80", "https": "443"}[parsed.Scheme])
	return parsed.Scheme + "://" + strings.ToLower(parsed.Hostname()) + ":" + port
}
