package api

// Crawling says how a check finds the pages of a site.
type Crawling struct {
	SiteURL  string `json:"site_url,omitempty" ratchet:"same" doc:"The address at which the site is published. Default: for an upload or a local server, what its first page or its sitemap says."`
	MaxPages int    `json:"max_pages,omitempty" ratchet:"free" doc:"Past this many pages there is no verdict. Default: 500; at most 10000."`
}

// SEORequest asks whether a whole site, found by its sitemap and links, is fit for search engines.
type SEORequest struct {
	Scene
	Judging
	Crawling
	RunScripts bool `json:"run_scripts,omitempty" ratchet:"same" doc:"Judge each page as a browser has it after 1 s, not as the server sent it."`
}

// ShareRequest asks about the preview that a link gets.
type ShareRequest struct {
	Scene
	Judging
	Crawling
	Scope   string   `json:"scope,omitempty" ratchet:"to=site" enum:"page,site" doc:"Default: site if the source is the site's home page, else page."`
	Preview *Preview `json:"preview,omitempty" ratchet:"set" doc:"The scene that the source's own preview image should show."`
}

// The values of ShareRequest.Scope.
const (
	ScopePage = "page"
	ScopeSite = "site"
)

// Preview is a scene at one moment.
type Preview struct {
	Source Source  `json:"source,omitzero" doc:"Default: the request's."`
	View   View    `json:"view,omitzero" doc:"Default: the request's, at the image's size."`
	Steps  []Step  `json:"steps,omitempty" doc:"Done before that."`
	AtMS   float64 `json:"at_ms,omitempty" doc:"The moment that the preview shows."`
}

// Traits says that the check crawls.
func (SEORequest) Traits() CheckTraits { return CheckTraits{ReadsWholeSite: true, GuessesPaths: true} }

// Traits says that the check may crawl.
func (ShareRequest) Traits() CheckTraits { return CheckTraits{GuessesPaths: true} }
