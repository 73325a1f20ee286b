package site

import (
	"cmp"
	"net/netip"
	"net/url"
	"path"
	"strings"
)

// Layout holds a site's two roots, each of which ends in a slash.
type Layout struct {
	// Served is where it is fetched from, and Public is where it says that it is. They are one for a live site.
	Served, Public *url.URL
	// Uploaded says that it is plain files, with no server behind them.
	Uploaded bool
}

// IsWeb says whether an address is a whole http or https one.
func IsWeb(address *url.URL) bool {
	return address != nil && (address.Scheme == "http" || address.Scheme == "https") && address.Host != ""
}

// Parse reads an address as forgivingly as a browser, or gives nil.
func Parse(written string) *url.URL {
	written = strings.NewReplacer("\n", "", "\r", "", "\t", "").Replace(strings.TrimSpace(written))
	address, err := url.Parse(written)
	if err != nil {
		address, _ = url.Parse(strings.ReplaceAll(written, "%", "%25"))
	}
	if address != nil {
		address.RawQuery = strings.ReplaceAll(address.RawQuery, " ", "%20")
	}
	return address
}

// Resolve gives the address that a page means by a reference, once it is published, or nil.
func (l Layout) Resolve(page *Page, reference string) *url.URL {
	at, base, target := under(l.Public, page.Path), Parse(page.Base), Parse(reference)
	if target == nil {
		return nil
	}
	if base != nil {
		at = at.ResolveReference(base)
	}
	return at.ResolveReference(target)
}

// Within gives the path of an address in the site, by either root.
func (l Layout) Within(address *url.URL) (path string, inside bool) {
	if !IsWeb(address) {
		return "", false
	}
	for _, root := range []*url.URL{l.Public, l.Served} {
		if origin(address) != origin(root) || !strings.HasPrefix(address.Path+"/", root.Path) {
			continue
		}
		path = "/" + strings.TrimPrefix(strings.TrimPrefix(address.Path, strings.TrimSuffix(root.Path, "/")), "/")
		within := url.URL{Path: path}
		if !l.Uploaded { // a file is the same whatever the query
			within.RawQuery = address.RawQuery
		}
		// A server may tell %2F from a slash; any other escape is only spelling.
		if strings.Contains(strings.ToUpper(address.RawPath), "%2F") {
			within.RawPath = "/" + strings.TrimPrefix(address.RawPath, root.EscapedPath())
		}
		return within.RequestURI(), true
	}
	return "", false
}

func under(root *url.URL, path string) *url.URL {
	return cmp.Or(Parse(origin(root)+strings.TrimSuffix(root.EscapedPath(), "/")+path), root)
}

func origin(address *url.URL) string {
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[address.Scheme]
	return address.Scheme + "://" + strings.TrimSuffix(strings.ToLower(address.Host), defaultPort)
}

func rootAt(address *url.URL, folder string) *url.URL {
	return &url.URL{Scheme: address.Scheme, Host: address.Host, Path: strings.TrimSuffix(folder, "/") + "/"}
}

func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		text = plain
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

// bare is a path less what tells apart two spellings, or two views, of one page.
func bare(path string) string {
	path, _, _ = strings.Cut(path, "?")
	return strings.TrimSuffix(strings.TrimSuffix(withoutIndex(path), "/"), ".html")
}

func withoutIndex(path string) string {
	if folder, isIndex := strings.CutSuffix(path, "/index.html"); isIndex {
		return folder + "/"
	}
	return path
}

// isLocal is true of an address at which nobody publishes a site.
func isLocal(address *url.URL) bool {
	host := strings.ToLower(address.Hostname())
	_, notAnIP := netip.ParseAddr(host)
	return notAnIP == nil || !strings.Contains(host, ".") || strings.HasSuffix(host, ".localhost")
}

// align gives the folders at which the roots lie, if a page served at one path is published at the other.
func align(served, public string) (servedRoot, publicRoot string) {
	isFolder := func(p string) bool { return strings.HasSuffix(withoutIndex(p), "/") }
	own, claimed := bare(served), bare(public)
	if path.Base(own) != path.Base(claimed) && (!isFolder(served) || (!isFolder(public) && path.Ext(public) != "")) {
		return "/", "/" // it names another page
	}
	for own != "" && claimed != "" && path.Base(own) == path.Base(claimed) {
		own, claimed = own[:strings.LastIndex(own, "/")], claimed[:strings.LastIndex(claimed, "/")]
	}
	return own + "/", claimed + "/"
}
