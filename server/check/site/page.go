package site

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Page is what a crawler takes from a document.
type Page struct {
	Path string
	// Base is the address in its base element, as written.
	Base   string
	Lang   string
	Titles []string
	// Canonicals are the canonical links in its head. StrayCanonicals lie outside it, where search engines ignore them.
	Canonicals, StrayCanonicals []string
	// Meta holds the contents of meta elements, by their name or property in lower case.
	Meta map[string][]string
	// Tags holds the same in the document's order.
	Tags     []Tag
	Headings []Heading
	JSONLD   []Element
	Links    []Element
	// Text is a hash of the words in its body.
	Text [sha256.Size]byte
	// Unindexed says how it keeps search engines away, or is "".
	Unindexed string
	sitemaps  []string
	// servedCanonicals are from its Link headers.
	servedCanonicals []string
}

// Tag is a meta element.
type Tag struct{ Name, Content string }

// Element is an element's text or address, and a selector that finds it.
type Element struct{ Selector, Value string }

// Heading is one of h1 to h6.
type Heading struct {
	Element
	Level int
}

// First is the first content given under a meta name that is not empty, or "".
func (p *Page) First(name string) string { return cmp.Or(p.Meta[name]...) }

var refreshURL = regexp.MustCompile(`(?i)^\s*0+(?:\.\d*)?\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)`)

// saysNoindex reads a list of robots directives. In a header the name of one crawler may go first.
func saysNoindex(directives string) bool {
	for directive := range strings.SplitSeq(strings.ToLower(directives), ",") {
		name, value, hasValue := strings.Cut(strings.TrimSpace(directive), ":")
		switch {
		case name == "googlebot":
			name = value
		case hasValue && !strings.HasPrefix(name, "max-") && name != "unavailable_after":
			return false // the rest is for another crawler
		}
		if words := strings.Fields(name); slices.Contains(words, "noindex") || slices.Contains(words, "none") {
			return true
		}
	}
	return false
}

// ParsePage reads a document that is in UTF-8.
func ParsePage(text io.Reader) (*Page, error) {
	root, err := html.Parse(text)
	if err != nil {
		return nil, err
	}
	page := &Page{Meta: map[string][]string{}}
	page.walk(root, false)
	if slices.ContainsFunc(slices.Concat(page.Meta["robots"], page.Meta["googlebot"]), saysNoindex) {
		page.Unindexed = "says noindex"
	}
	return page, nil
}

func (p *Page) walk(parent *html.Node, hidden bool) {
	for node := range parent.ChildNodes() {
		if node.Type != html.ElementNode || node.DataAtom == atom.Template {
			continue
		}
		hidden := hidden || slices.ContainsFunc(node.Attr, func(a html.Attribute) bool { return a.Key == "hidden" })
		if node.Namespace == "" || node.DataAtom == atom.A { // an SVG has titles of its own
			p.take(node, hidden)
		}
		p.walk(node, hidden)
	}
}

func (p *Page) take(node *html.Node, hidden bool) {
	href := attribute(node, "href")
	switch node.DataAtom {
	case atom.Html:
		p.Lang = cmp.Or(attribute(node, "lang"), attribute(node, "xml:lang"))
	case atom.Body:
		p.Text = sha256.Sum256([]byte(words(node)))
	case atom.Base:
		p.Base = cmp.Or(p.Base, href)
	case atom.Title:
		p.Titles = append(p.Titles, words(node))
	case atom.Meta:
		p.takeMeta(node)
	case atom.Link:
		switch relations := strings.Fields(strings.ToLower(attribute(node, "rel"))); {
		case slices.Contains(relations, "canonical") && node.Parent.DataAtom != atom.Head:
			p.StrayCanonicals = append(p.StrayCanonicals, href)
		case slices.Contains(relations, "canonical"):
			p.Canonicals = slices.Compact(append(p.Canonicals, href))
		case slices.Contains(relations, "sitemap"):
			p.sitemaps = append(p.sitemaps, href)
		}
	case atom.A, atom.Area:
		if href != "" {
			p.Links = append(p.Links, Element{selectorOf(node), href})
		}
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		if !hidden {
			p.Headings = append(p.Headings, Heading{Element{selectorOf(node), words(node)}, int(node.Data[1] - '0')})
		}
	case atom.Script:
		if strings.HasPrefix(strings.ToLower(attribute(node, "type")), "application/ld+json") {
			p.JSONLD = append(p.JSONLD, Element{selectorOf(node), cmp.Or(node.FirstChild, &html.Node{}).Data})
		}
	}
}

func (p *Page) takeMeta(node *html.Node) {
	content := strings.Join(strings.Fields(attribute(node, "content")), " ")
	for _, name := range slices.Compact(strings.Fields(strings.ToLower(attribute(node, "name") + " " + attribute(node, "property")))) {
		p.Meta[name], p.Tags = append(p.Meta[name], content), append(p.Tags, Tag{name, content})
	}
	if to := refreshURL.FindStringSubmatch(content); to != nil && strings.EqualFold(attribute(node, "http-equiv"), "refresh") {
		p.Unindexed, p.Links = "redirects at once", append(p.Links, Element{selectorOf(node), to[1]})
	}
}

func attribute(node *html.Node, name string) string {
	for _, a := range node.Attr {
		if a.Key == name {
			return strings.TrimSpace(a.Val)
		}
	}
	return ""
}

func words(parent *html.Node) string {
	var text strings.Builder
	for node := range parent.Descendants() {
		if node.Type == html.TextNode && node.Parent.DataAtom != atom.Script && node.Parent.DataAtom != atom.Style {
			text.WriteString(node.Data)
		}
	}
	return strings.Join(strings.Fields(text.String()), " ")
}

var plainName = regexp.MustCompile(`^[A-Za-z][\w-]*$`)

var cssString = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\a `)

// selectorOf names a link by its address, which is what one searches a file for, and anything else by its place.
func selectorOf(node *html.Node) string {
	at := slices.IndexFunc(node.Attr, func(a html.Attribute) bool { return a.Key == "href" })
	switch id := attribute(node, "id"); {
	case at >= 0:
		return fmt.Sprintf(`%s[href="%s"]`, node.Data, cssString.Replace(node.Attr[at].Val))
	case plainName.MatchString(id):
		return "#" + id
	case node.DataAtom == atom.Body, node.DataAtom == atom.Head, node.Parent.Type != html.ElementNode:
		return node.Data
	}
	alike, place := 0, 0
	for sibling := range node.Parent.ChildNodes() {
		if sibling.Type == html.ElementNode && sibling.Data == node.Data {
			alike++
		}
		if sibling == node {
			place = alike
		}
	}
	if alike == 1 {
		return selectorOf(node.Parent) + " > " + node.Data
	}
	return fmt.Sprintf("%s > %s:nth-of-type(%d)", selectorOf(node.Parent), node.Data, place)
}
