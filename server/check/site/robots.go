package site

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The product tokens by which robots.txt addresses this crawler, and the one whose view of a site is judged.
const (
	ownAgent    = "vernier"
	searchAgent = "googlebot"
	anyAgent    = "*"
)

const robotsPath = "/robots.txt"

// robots is a robots.txt, as RFC 9309 reads it. The zero value allows everything.
type robots struct {
	groups   []*robotGroup
	sitemaps []string
}

type robotGroup struct {
	agents []string
	rules  []robotRule
}

type robotRule struct {
	// parts lie between the pattern's wildcards, in normal form. The last must end the address.
	parts  []string
	length int
	allows bool
}

var (
	// robotsLine forgives a missing colon and common misspellings, so that a rule which was meant is obeyed.
	robotsLine   = regexp.MustCompile(`(?i)^(?:(user[- ]?agent)|(allow)|(diss?all?ow)|(site-?map))(?:\s*:|\s)(.*)`)
	productToken = regexp.MustCompile(`^(?:[a-z_-]+|\*(?:\s|$))`)
)

func parseRobots(content []byte) (parsed robots) {
	content, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), content) // neither can fail
	group := &robotGroup{}                                                       // rules ahead of the first user-agent are for nobody
	inRules := true
	for line := range strings.FieldsFuncSeq(string(content), func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		match := robotsLine.FindStringSubmatch(strings.TrimSpace(line))
		if match == nil {
			continue
		}
		isAgent, allows, isSitemap, value := match[1] != "", match[2] != "", match[4] != "", strings.TrimSpace(match[5])
		switch {
		case isSitemap && value != "":
			parsed.sitemaps = append(parsed.sitemaps, value)
		case isSitemap:
		case isAgent:
			if inRules {
				group, inRules = &robotGroup{}, false
				parsed.groups = append(parsed.groups, group)
			}
			group.agents = append(group.agents, strings.TrimSpace(productToken.FindString(strings.ToLower(value))))
		case value == "":
			inRules = true
		default:
			group.rules, inRules = append(group.rules, newRobotRule(value, allows)), true
		}
	}
	return parsed
}

func newRobotRule(pattern string, allows bool) robotRule {
	start, toEnd := strings.CutSuffix(pattern, "$")
	rule := robotRule{parts: strings.Split(start, "*"), allows: allows}
	rule.length = len(pattern) - len(start) + len(rule.parts) - 1
	for i, part := range rule.parts {
		rule.parts[i] = normalForm(part)
		rule.length += len(rule.parts[i])
	}
	if !toEnd {
		rule.parts = append(rule.parts, "")
	}
	return rule
}

func (r robotRule) matches(address string) bool {
	rest, starts := strings.CutPrefix(address, r.parts[0])
	if !starts || len(r.parts) == 1 {
		return starts && rest == ""
	}
	for _, part := range r.parts[1 : len(r.parts)-1] {
		_, after, found := strings.Cut(rest, part)
		if !found {
			return false
		}
		rest = after
	}
	return strings.HasSuffix(rest, r.parts[len(r.parts)-1])
}

// forbids goes by all the groups that name the agent, or else by all those for any. The longest rule that matches
// decides, and Allow where two are as long.
func (r robots) forbids(agent, requestURI string) bool {
	if !slices.ContainsFunc(r.groups, func(group *robotGroup) bool { return slices.Contains(group.agents, agent) }) {
		agent = anyAgent
	}
	best, forms := robotRule{allows: true}, formsOf(requestURI)
	for _, group := range r.groups {
		if !slices.Contains(group.agents, agent) {
			continue
		}
		for _, rule := range group.rules {
			if (rule.length > best.length || (rule.length == best.length && rule.allows)) && slices.ContainsFunc(forms, rule.matches) {
				best = rule
			}
		}
	}
	return !best.allows && requestURI != robotsPath
}

// formsOf gives the spellings of an address that a rule may have. A slash and %2F differ in a path, and not in a query.
func formsOf(requestURI string) []string {
	normal := normalForm(requestURI)
	path, query, hasQuery := strings.Cut(normal, "?")
	if !hasQuery {
		return []string{normal}
	}
	return slices.Compact([]string{normal, path + "?" + strings.ReplaceAll(query, "/", "%2F"), path + "?" + strings.ReplaceAll(query, "%2F", "/")})
}

// normalForm spells each octet in one way, escaped or not, but for the delimiters whose escapes mean something else.
func normalForm(text string) string {
	var normal strings.Builder
	for i := 0; i < len(text); i++ {
		octet, escaped := text[i], false
		if octet == '%' && i+2 < len(text) {
			if value, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				octet, escaped, i = byte(value), true, i+2
			}
		}
		if octet <= ' ' || octet > '~' || octet == '%' || octet == '*' || octet == '$' || (escaped && (octet == '/' || octet == '?')) {
			_, _ = fmt.Fprintf(&normal, "%%%02X", octet)
		} else {
			normal.WriteByte(octet)
		}
	}
	return normal.String()
}
