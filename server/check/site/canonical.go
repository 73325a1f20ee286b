package site

import (
	"regexp"
	"slices"
	"strings"
)

// The grammar of a Link header (RFC 8288). An address or a quoted value may hold commas and semicolons.
var (
	linkValue     = regexp.MustCompile(`<([^>]*)>((?:"(?:[^"\\]|\\.)*"|[^",])*)`)
	linkParameter = regexp.MustCompile(`;\s*([^\s=;]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s;]*))`)
)

// canonicalsIn gives the addresses that Link headers call canonical. A link with an anchor is about something else.
func canonicalsIn(headers []string) (addresses []string) {
	for _, link := range linkValue.FindAllStringSubmatch(strings.Join(headers, ","), -1) {
		parameters := map[string]string{}
		for _, parameter := range slices.Backward(linkParameter.FindAllStringSubmatch(strings.ToLower(link[2]), -1)) { // the first counts
			parameters[parameter[1]] = parameter[2] + parameter[3]
		}
		if parameters["anchor"] == "" && slices.Contains(strings.Fields(parameters["rel"]), "canonical") {
			addresses = append(addresses, strings.TrimSpace(link[1]))
		}
	}
	return addresses
}

// CanonicalsOf gives the different addresses that a page's head and its headers call canonical, as they are written.
func (l Layout) CanonicalsOf(page *Page) (written []string) {
	references := slices.Clone(page.Canonicals)
	for _, reference := range page.servedCanonicals {
		// A base element has no bearing on a header.
		if address := l.Resolve(&Page{Path: page.Path}, reference); page.Base != "" && address != nil {
			reference = address.String()
		}
		references = append(references, reference)
	}
	seen := map[string]bool{}
	for _, reference := range references {
		meant := reference
		if address := l.Resolve(page, reference); IsWeb(address) {
			meant = origin(address) + normalForm(address.RequestURI())
		}
		if !seen[meant] {
			seen[meant], written = true, append(written, reference)
		}
	}
	return written
}
