package visual

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mazznoer/csscolorparser"
)

// change is one property's.
type change struct{ name, from, to string }

// changesOf words what differs in one element, and leaves out what only follows from its parent or from its other changes.
func (p pairing) changesOf(was, at int) (words []string) {
	const most = 4
	before, now := p.before.Elements[was], p.now.Elements[at]
	kinds := slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(before.Content)), maps.Keys(now.Content)))))
	for _, kind := range kinds {
		if from, to := before.Content[kind], now.Content[kind]; from != to {
			from, to = aroundChange(from, to)
			words = append(words, fmt.Sprintf("%s %s → %s", kind, quote(from), quote(to)))
		}
	}
	var own []change
	if !slices.Equal(p.before.Styles[before.Style], p.now.Styles[now.Style]) {
		for _, property := range p.now.Properties {
			if c := p.changeOf(was, at, property); c.from != c.to && c.from != "" && !p.follows(c, was, at) {
				own = append(own, c)
			}
		}
	}
	for _, c := range joinSides(own) {
		words = append(words, fmt.Sprintf("%s %s → %s", c.name, readable(c.from), readable(c.to)))
	}
	if len(words) > most {
		return append(words[:most], fmt.Sprintf("and %d more", len(words)-most))
	}
	return words
}

func (p pairing) changeOf(was, at int, property string) change {
	return change{property, p.before.styleOf(was, property), p.now.styleOf(at, property)}
}

var inherited = regexp.MustCompile(
	`^(color|font-.*|line-height|letter-spacing|text-(align|transform|shadow)|white-space|visibility|list-style-type|fill|stroke.*)$`)

// follows says whether a change is inherited, or comes by currentColor or by ems.
func (p pairing) follows(c change, was, at int) bool {
	parents := func(property string) change {
		return p.changeOf(p.before.Elements[was].Parent, p.now.Elements[at].Parent, property)
	}
	color, size := p.changeOf(was, at, "color"), p.changeOf(was, at, "font-size")
	if c.name == "font-size" {
		size = parents("font-size")
	}
	byColor := c.name != "color" && color.from != color.to && strings.ReplaceAll(c.from, color.from, color.to) == c.to
	return (inherited.MatchString(c.name) && c == parents(c.name)) || byColor || math.Abs(size.ratio()-c.ratio()) < 1e-3
}

// ratio is how much a length grew, or NaN for any other change.
func (c change) ratio() float64 {
	from, errFrom := strconv.ParseFloat(strings.TrimSuffix(c.from, "px"), 64)
	to, errTo := strconv.ParseFloat(strings.TrimSuffix(c.to, "px"), 64)
	if errFrom != nil || errTo != nil || from == to {
		return math.NaN()
	}
	return to / from
}

var sideInName = regexp.MustCompile(`-(top|right|bottom|left)`)

// joinSides gives the shorthand where all four sides changed alike.
func joinSides(changes []change) (joined []change) {
	shorthand := func(c change) change { return change{sideInName.ReplaceAllString(c.name, ""), c.from, c.to} }
	sides := map[change]int{}
	for _, c := range changes {
		sides[shorthand(c)]++
	}
	for _, c := range changes {
		if sides[shorthand(c)] == 4 {
			c = shorthand(c)
		}
		joined = append(joined, c)
	}
	return slices.Compact(joined)
}

var opaqueColor = regexp.MustCompile(`rgb\(\d+, \d+, \d+\)`)

// readable writes colours as people do.
func readable(value string) string {
	return opaqueColor.ReplaceAllStringFunc(value, func(written string) string {
		parsed, _ := csscolorparser.Parse(written) // the pattern lets nothing else through
		return parsed.HexString()
	})
}

const mostQuoted = 40 // characters

// aroundChange drops the start that two long texts share, so that the change is within what is quoted.
func aroundChange(from, to string) (string, string) {
	a, b, same := []rune(from), []rune(to), 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	if skipped := same - mostQuoted/2; skipped > 0 && max(len(a), len(b)) > mostQuoted {
		return "…" + string(a[skipped:]), "…" + string(b[skipped:])
	}
	return from, to
}

func quote(text string) string {
	if letters := []rune(text); len(letters) > mostQuoted {
		text = string(letters[:mostQuoted-1]) + "…"
	}
	return strconv.Quote(text)
}
