package needs

import (
	"io"
	"net/url"
	"os"
	"path"
	"strings"
)

// scanBytes bounds how much of a file is searched for references. The job reports any that lie further in.
const scanBytes = 8 << 20

// File is one that may be sent.
type File struct {
	Name string // from the root, with slashes
	Path string // on disk
}

// Finder follows references under a root, and returns each file once.
type Finder struct {
	listing *Listing
	seen    map[string]bool // by AccentKey, since the service takes two spellings of an accent for one name
	// climbs has each name that a file plainly refers to, and whether it did so by a way that leads above the root.
	climbs       map[string]bool
	highestClimb int
	// Crawls has links and sitemaps followed too, for a check that reads a whole site.
	Crawls bool
}

// NewFinder returns a finder that has found nothing yet.
func NewFinder(root Root) *Finder {
	return &Finder{listing: NewListing(root), seen: map[string]bool{}, climbs: map[string]bool{}}
}

// Find returns the named files that the root holds and all that they plainly refer to, less those returned before.
// A name may end in a query, or be that of a folder with an index.html.
func (f *Finder) Find(names []string) []File {
	var found []File
	for _, name := range names {
		bare, _, _ := strings.Cut(name, "?")
		for _, candidate := range []string{name, bare} {
			found = f.visit(found, strings.TrimPrefix(path.Clean(candidate), "/"), "")
		}
	}
	return found
}

// visit takes the document that led here, since a script's fetches count from that and its imports from itself.
func (f *Finder) visit(found []File, name, document string) []File {
	candidates := f.listing.Candidates(name)
	if f.Crawls {
		candidates = append(candidates, f.listing.Candidates(name+".html")...)
	}
	for _, candidate := range candidates {
		if onDisk, ok := f.listing.root.Locate(candidate); ok {
			found = f.visitFile(found, candidate, onDisk, document)
		}
	}
	return found
}

func (f *Finder) visitFile(found []File, name, onDisk, document string) []File {
	if f.seen[AccentKey(name)] {
		return found
	}
	f.seen[AccentKey(name)] = true
	found = append(found, File{name, onDisk})
	if f.Crawls {
		for _, target := range linksIn(name, onDisk) {
			found = f.visit(found, target, "")
		}
	}
	syntax, isText := syntaxes[strings.ToLower(path.Ext(name))]
	if !isText {
		return found
	}
	if syntax.isDocument || document == "" {
		document = name
	}
	text := head(onDisk)
	f.noteClimbs(text)
	for _, ref := range syntax.references(text) {
		base := name
		if ref.fromDocument {
			base = document
		}
		if target, ok := resolve(base, ref.address); ok {
			f.climbs[target] = f.climbs[target] || leadsAbove(base, ref.address)
			found = f.visit(found, strings.TrimSuffix(target, "/"), document)
		}
	}
	return found
}

// head is empty for a file that cannot be read: sending it reports the cause.
func head(onDisk string) string {
	file, err := os.Open(onDisk)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	data, _ := io.ReadAll(io.LimitReader(file, scanBytes))
	return string(data)
}

// resolve gives the upload that an address in the file named base points to.
func resolve(base, address string) (string, bool) {
	ref, err := url.Parse(strings.TrimSpace(address))
	if err != nil || ref.Scheme != "" || ref.Host != "" || ref.Path == "" {
		return "", false
	}
	return strings.TrimPrefix((&url.URL{Path: "/" + base}).ResolveReference(ref).Path, "/"), true
}

func leadsAbove(base, address string) bool {
	address = strings.TrimSpace(address)
	return !strings.HasPrefix(address, "/") && strings.HasPrefix(path.Join(path.Dir(base), address), "../")
}
