package site

import (
	"net/url"
	"regexp"
	"strings"
)

// robots is what a robots.txt tells Google's crawler (RFC 9309).
type robots struct {
	rules    []robotRule
	sitemaps []string
}

type robotRule struct {
	pattern *regexp.Regexp
	length  int
	allows  bool
}

func parseRobots(text string) (parsed robots) {
	byAgent := map[string][]robotRule{}
	var agents []string
	inRules := false
	for line := range strings.FieldsFuncSeq(strings.TrimPrefix(text, "\uFEFF"), func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		key, value, _ := strings.Cut(line, ":")
		key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
		switch key {
		case "sitemap":
			parsed.sitemaps = append(parsed.sitemaps, value)
		case "user-agent":
			if inRules {
				agents, inRules = nil, false
			}
			agents = append(agents, strings.ToLower(value))
		case "allow", "disallow":
			inRules = true
			for _, agent := range agents {
				byAgent[agent] = append(byAgent[agent], newRobotRule(value, key == "allow" || value == ""))
			}
		}
	}
	parsed.rules = byAgent["googlebot"]
	if parsed.rules == nil {
		parsed.rules = byAgent["*"]
	}
	return parsed
}

func newRobotRule(written string, allows bool) robotRule {
	start, toEnd := strings.CutSuffix(written, "$")
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(unescaped(start)), `\*`, ".*")
	if toEnd {
		pattern += "$"
	}
	compiled, _ := regexp.Compile(pattern) // nil for one that is too long
	return robotRule{compiled, len(written), allows}
}

// forbids goes by the longest rule that matches, and by Allow where two are as long.
func (r robots) forbids(requestURI string) bool {
	best := robotRule{allows: true}
	for _, rule := range r.rules {
		if (rule.length > best.length || (rule.length == best.length && rule.allows)) && rule.pattern != nil && rule.pattern.MatchString(unescaped(requestURI)) {
			best = rule
		}
	}
	return !best.allows
}

func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		text = plain
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}
