package egress

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"
	"time"

	"github.com/vernier/vernier/server/upload"
)

const siteHost = "vernier.localhost"

// Origin is where pages find the uploads. A browser holds any name under localhost to be a secure context.
// It is the same for every job, so that a page that shows its address draws the same pixels.
const Origin = "http://" + siteHost

// Site says how the uploads are served to the page that is open.
type Site struct {
	// HTML, if any, is the page at the root.
	HTML string
	// Routed has a navigation to /name find name.html too, as static hosts do.
	Routed bool
	// SPA answers a navigation that finds no file with HTML or, if there is none, with the upload named Index.
	SPA   bool
	Index string
	// Isolated adds COOP and COEP.
	Isolated bool
	// Videos may be nil, and then video elements get the uploads as they are.
	Videos Videos
}

// Videos stands between the uploads and a page's video elements.
type Videos interface {
	// Playable gives the path of the file that an element gets for an upload.
	Playable(ctx context.Context, file upload.File) string
}

// Show sets the site for the next page.
func (p *Proxy) Show(site Site) { p.site.Store(&site) }

// URL is the address of an upload.
func URL(name string) string { return Origin + (&url.URL{Path: "/" + name}).EscapedPath() }

func (p *Proxy) serveSite(w http.ResponseWriter, r *http.Request) {
	site := p.site.Load()
	if site.Isolated {
		w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
		w.Header().Set("Cross-Origin-Embedder-Policy", "require-corp")
	}
	name := strings.TrimPrefix(path.Clean("/"+r.URL.Path), "/")
	index := path.Join(name, "index.html")
	switch {
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "uploads can only be read", http.StatusMethodNotAllowed)
	case name == "" && site.HTML != "":
		serveHTML(w, r, site.HTML)
	case site.Routed && isNavigation(r) && !upload.IsAsset(name) && !p.has(name) && !p.has(index):
		p.serveRoute(w, r, site, name)
	case name == "" || strings.HasSuffix(r.URL.Path, "/"):
		p.serveUpload(w, r, index)
	case !p.has(name) && p.has(index):
		// Without the slash, the folder's relative links would start one level too high.
		http.Redirect(w, r, strings.TrimSuffix(URL(name)+"/?"+r.URL.RawQuery, "?"), http.StatusFound)
	default:
		p.serveUpload(w, r, name)
	}
}

func serveHTML(w http.ResponseWriter, r *http.Request, html string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8") // it came as JSON text, whatever it declares
	http.ServeContent(w, r, "", time.Time{}, strings.NewReader(html))
}

// isNavigation is true of the main document's request, also when a service worker passes it on. A frame's is an asset.
func isNavigation(r *http.Request) bool {
	destination := r.Header.Get("Sec-Fetch-Dest")
	return r.Header.Get("Sec-Fetch-Mode") == "navigate" && (destination == "document" || destination == "empty")
}

// serveRoute answers a navigation to a name that is no file and no folder.
// It records each name that it tried, so that a result expires when a file appears there.
func (p *Proxy) serveRoute(w http.ResponseWriter, r *http.Request, site *Site, name string) {
	w.Header().Set("Cache-Control", "no-store") // a script that fetches the same address must get its 404
	page := name + ".html"
	switch {
	case name == "":
		name, page = "index.html", "index.html"
	case strings.HasSuffix(name, ".html"):
		page = name
	}
	p.uploads.PassOver(name)
	if p.has(page) {
		p.serveUpload(w, r, page)
		return
	}
	p.uploads.PassOver(page)
	switch {
	case !site.SPA:
		p.note(fmt.Sprintf("no file answers /%s; if the site's scripts draw that route, set source.spa (--spa)", name))
		p.serveUpload(w, r, name)
	case site.HTML != "":
		serveHTML(w, r, site.HTML)
	default:
		p.serveUpload(w, r, site.Index)
	}
}

func (p *Proxy) has(name string) bool {
	_, found := p.uploads.Find(name)
	return found
}

func (p *Proxy) serveUpload(w http.ResponseWriter, r *http.Request, name string) {
	file, err := p.uploads.Read(name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	if file.InOtherCapitals(name) {
		p.note(fmt.Sprintf("the page asked for %s and was given %s; a server that minds capitals would answer 404", name, file.Name))
	}
	contentType, err := file.ContentType()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	onDisk, version := file.Path, file.SHA256
	if videos := p.site.Load().Videos; videos != nil && r.Header.Get("Sec-Fetch-Dest") == "video" {
		onDisk = videos.Playable(r.Context(), file)
	}
	if onDisk != file.Path {
		version += "-video"
		w.Header().Set("Cache-Control", "no-store") // a script that fetches the file must get its own bytes
	}
	content, err := os.Open(onDisk)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	defer func() { _ = content.Close() }()
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("ETag", `"`+version+`"`) // the media cache joins ranges only under a strong validator
	http.ServeContent(w, r, "", time.Time{}, content)
}
